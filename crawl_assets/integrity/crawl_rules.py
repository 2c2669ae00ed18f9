"""Was every source asked, and did it answer? "We did not ask" is never "they did not answer"."""

from datetime import datetime

from sqlalchemy import bindparam, exists, select

from crawl_assets.cadence import Deadline
from crawl_assets.integrity.survey import Result, Survey, Watched, of_sources
from crawl_assets.model import Status
from crawl_assets.sources.health import diagnose_crawl
from crawl_assets.sources.standings import Standing, Streak, streaks_since
from crawl_assets.store.tables import listings, source_syncs, traversals, visits
from crawl_assets.store.views import ANSWERED, SINCE_WHOLE_SYNC, STOCKED
from resources.counts import counted, first_few

DARK_AFTER_ATTEMPTS = 2
MOST_NAMED = 3

_ANY_LAPSED = select(
    exists().where(
        listings.c.source_id == bindparam("source"),
        listings.c.status == Status.LAPSED,
        listings.c.ended_at >= bindparam("since"),
    )
)
_ATTEMPTED_OR_DEFERRED = (
    select(traversals.c.source_id)
    .where(traversals.c.pass_id == bindparam("pass"))
    .union(
        select(visits.c.source_id).where(
            visits.c.pass_id == bindparam("pass"), visits.c.deferred.is_not(None)
        )
    )
)


def queue_complete(survey: Survey) -> Result:
    if (last := survey.last_deep_pass) is None:
        return Result("No deep pass has finished yet.")
    accounted = set(survey.connection.scalars(_ATTEMPTED_OR_DEFERRED, {"pass": last.id}))
    # If its clock was wrong, only a source that was there before can be shown to have been left out.
    began = last.started_at if last.started_at <= survey.horizon else survey.last_sound_time
    due = [source for source in survey.crawled.values() if source.enabled_at <= began]
    missed = [source.key for source in due if source.id not in accounted]
    return Result(
        f"The deep pass of {survey.local(last.started_at)} left out {len(missed):,} of {len(due):,} sources.",
        missed,
    )


def source_sync(survey: Survey, deadline: Deadline) -> Result:
    if survey.settings.postgrest_url is None:
        return Result("No PostgREST list is configured.")
    failed = select(source_syncs).where(SINCE_WHOLE_SYNC).order_by(source_syncs.c.id)
    failures = survey.connection.execute(failed).all()
    if not failures:
        return Result("No read of the PostgREST list is outstanding.")
    waiting = {"YARDWATCH_POSTGREST_URL": survey.believed(failures[0].at)}
    summary = f"Every sync since {survey.local(failures[0].at)} has failed. {failures[-1].note}"
    return Result(summary, survey.late(waiting, deadline), waiting)


def never_crawled(survey: Survey, deadline: Deadline) -> Result:
    untried = {
        source: source.enabled_at
        for source in survey.crawled.values()
        if source.attempted_at is None or source.attempted_at < source.enabled_at
    }
    waiting = _after_host_waits(survey, untried)
    late = survey.late(waiting, deadline)
    return Result(
        f"{len(late):,} of {len(survey.crawled):,} sources are overdue for their first attempt.",
        late,
        waiting,
        {source.key: f"enabled {survey.local(source.enabled_at)}" for source in untried},
    )


def crawl_freshness(survey: Survey, deadline: Deadline) -> Result:
    tried = {source: source.attempted_at for source in survey.crawled.values() if source.attempted_at}
    waiting = _after_host_waits(survey, {source: max(at, source.enabled_at) for source, at in tried.items()})
    late = survey.late(waiting, deadline)
    return Result(
        f"{len(late):,} of {len(survey.crawled):,} sources are overdue for their next attempt.",
        late,
        waiting,
        {source.key: f"last attempt {survey.local(at)}" for source, at in tried.items()},
    )


def index_gone_dark(survey: Survey, deadline: Deadline) -> Result:
    dark, failing = (streaks_since(survey.connection, good) for good in (STOCKED, ANSWERED))
    waiting, notes, reasons = {}, {}, {}
    for source in survey.crawled.values():
        if source.id not in dark or not (standing := survey.standings[source.key]).has_given_a_car:
            continue  # one that has never given a car is `source_coverage`'s
        if streak := (failing if _has_sold_out(survey, standing, dark[source.id]) else dark).get(source.id):
            found = diagnose_crawl(standing)
            attempts = counted(streak.attempts, "attempt")
            notes[source.key] = f"{attempts} since {survey.local(streak.since)}: {found.trouble}"
            reasons[source.key] = found.reason
            if streak.attempts >= DARK_AFTER_ATTEMPTS:
                waiting[source.key] = survey.believed(streak.since)
    late = survey.late(waiting, deadline)
    summary = of_sources(late, notes, survey.crawled, "had stock, and now fail or list none")
    if notes and not waiting:
        summary += f" Each has had one such attempt: {first_few(list(notes), MOST_NAMED)}."
    return Result(summary, late, waiting, notes, reasons, unsettled=notes.keys())


def _has_sold_out(survey: Survey, standing: Standing, dark: Streak) -> bool:
    """Its cars' own pages say that they are gone. Cars that lapsed were only lost sight of."""
    if standing.live_listings > standing.looking_gone:
        return False
    return not survey.connection.scalar(_ANY_LAPSED, {"source": standing.id, "since": dark.since})


def _after_host_waits(survey: Survey, since: dict[Watched, datetime]) -> dict[str, datetime]:
    """Staying away from a host that asked us to is not lateness."""
    if not since or not (waits := survey.host_waits):
        return {source.key: at for source, at in since.items()}
    from resources.fetcher import host_of  # only now, since `check` is a light command

    return {source.key: max(at, waits.get(host_of(source.url or ""), at)) for source, at in since.items()}
