"""Was every source asked, and did it answer? "We did not ask" is never "they did not answer"."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, ScalarSelect, Select, bindparam, func, select

from crawl_assets.cadence import Deadline
from crawl_assets.integrity.survey import Result, Survey, Watched
from crawl_assets.model import Outcome
from crawl_assets.store.tables import source_syncs, sources, traversals, visits

DARK_AFTER_ATTEMPTS = 2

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
    due = [source for source in survey.crawled.values() if source.enabled_at <= last.started_at]
    missed = [source.key for source in due if source.id not in accounted]
    return Result(
        f"The deep pass of {survey.local(last.started_at)} left out {len(missed):,} of {len(due):,} sources.",
        missed,
    )


def source_sync(survey: Survey, deadline: Deadline) -> Result:
    if survey.settings.postgrest_url is None:
        return Result("No PostgREST list is configured.")
    last_whole = select(func.coalesce(func.max(source_syncs.c.id), 0)).where(source_syncs.c.whole)
    since_then = select(source_syncs).where(source_syncs.c.id > last_whole.correlate(None).scalar_subquery())
    failures = survey.connection.execute(since_then.order_by(source_syncs.c.id)).all()
    if not failures:
        return Result("No read of the PostgREST list is outstanding.")
    return Result(
        f"Every sync since {survey.local(failures[0].at)} has failed. {failures[-1].note}",
        survey.late({"YARDWATCH_POSTGREST_URL": failures[0].at}, deadline),
        oldest=failures[0].at,
    )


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
        notes={source.key: f"enabled {survey.local(source.enabled_at)}" for source in untried},
        oldest=min(waiting.values(), default=None),
    )


def crawl_freshness(survey: Survey, deadline: Deadline) -> Result:
    tried = {source: source.attempted_at for source in survey.crawled.values() if source.attempted_at}
    waiting = _after_host_waits(survey, {source: max(at, source.enabled_at) for source, at in tried.items()})
    late = set(survey.late(waiting, deadline))
    return Result(
        f"{len(late):,} of {len(survey.crawled):,} sources are overdue for their next attempt.",
        list(late),
        notes={
            each.key: f"last attempt {survey.local(at)}" for each, at in tried.items() if each.key in late
        },
        oldest=min(waiting.values(), default=None),
    )


def _dark_spells() -> Select[int, int, datetime, str]:
    """For each source, its attempts since it last showed stock: how many, the first, and the last's note."""
    walk = traversals.alias()
    with_stock = (
        select(walk.c.id)
        .where(walk.c.source_id == sources.c.id, walk.c.outcome != Outcome.FAILED, walk.c.car_urls > 0)
        .order_by(walk.c.id.desc())
        .limit(1)
    )
    # Materialised, so that each source's history is read backwards only as far as its last stock.
    lit = (
        select(sources.c.id, sources.c.enabled_at, with_stock.scalar_subquery().label("last_stock"))
        .where(sources.c.enabled)
        .cte()
        .prefix_with("MATERIALIZED")
    )

    def over_the_dark(figure: ColumnElement[Any]) -> ScalarSelect[Any]:
        since = (walk.c.source_id == lit.c.id, walk.c.id > lit.c.last_stock, walk.c.at >= lit.c.enabled_at)
        return select(figure).select_from(walk).where(*since).scalar_subquery()

    last_note = select(walk.c.note).where(walk.c.source_id == lit.c.id).order_by(walk.c.id.desc()).limit(1)
    return select(
        lit.c.id, over_the_dark(func.count()), over_the_dark(func.min(walk.c.at)), last_note.scalar_subquery()
    ).order_by(lit.c.id)


_DARK_SPELLS = _dark_spells()


def index_gone_dark(survey: Survey, deadline: Deadline) -> Result:
    waiting, notes = {}, {}
    for source_id, attempts, first, note in survey.connection.execute(_DARK_SPELLS):
        if attempts and (source := survey.crawled.get(source_id)):
            notes[source.key] = (
                f"{attempts:,} attempts since {survey.local(first)}: {note or 'no cars listed'}"
            )
            if attempts >= DARK_AFTER_ATTEMPTS:
                waiting[source.key] = first
    late = survey.late(waiting, deadline)
    return Result(
        f"{len(late):,} of {len(survey.crawled):,} sources had stock, and now keep failing or list none.",
        late,
        notes=notes,
        oldest=min(waiting.values(), default=None),
        unsettled=notes.keys(),
    )


def _after_host_waits(survey: Survey, since: dict[Watched, datetime]) -> dict[str, datetime]:
    """Staying away from a host that asked us to is not lateness."""
    if not since or not (waits := survey.host_waits):
        return {source.key: at for source, at in since.items()}
    from resources.fetcher import host_of  # only now, since `check` is a light command

    return {source.key: max(at, waits.get(host_of(source.url or ""), at)) for source, at in since.items()}
