"""Was every source asked, and did it answer? "We did not ask" is never "they did not answer"."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, ScalarSelect, func, select

from crawl_assets.cadence import Deadline
from crawl_assets.integrity.survey import Result, Survey, Watched
from crawl_assets.model import Outcome
from crawl_assets.store.tables import host_waits, passes, source_syncs, sources, traversals, visits

DARK_AFTER_ATTEMPTS = 2


def queue_complete(survey: Survey) -> Result:
    read = survey.connection
    finished = select(passes).where(passes.c.job == "deep", passes.c.finished_at.is_not(None))
    if (last := read.execute(finished.order_by(passes.c.id.desc()).limit(1)).first()) is None:
        return Result("No deep pass has finished yet.")
    attempted = select(traversals.c.source_id).where(traversals.c.pass_id == last.id)
    deferred = select(visits.c.source_id).where(visits.c.pass_id == last.id, visits.c.deferred.is_not(None))
    accounted = set(read.scalars(attempted.union(deferred)))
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
    attempts = _last_attempts(survey)
    untried = {
        source: source.enabled_at
        for source in survey.crawled.values()
        if source.id not in attempts or attempts[source.id] < source.enabled_at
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
    attempts = _last_attempts(survey)
    tried = {source: attempts[source.id] for source in survey.crawled.values() if source.id in attempts}
    waiting = _after_host_waits(survey, {source: max(at, source.enabled_at) for source, at in tried.items()})
    late = survey.late(waiting, deadline)
    return Result(
        f"{len(late):,} of {len(survey.crawled):,} sources are overdue for their next attempt.",
        late,
        notes={source.key: f"last attempt {survey.local(at)}" for source, at in tried.items()},
        oldest=min(waiting.values(), default=None),
    )


def index_gone_dark(survey: Survey, deadline: Deadline) -> Result:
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
    query = select(
        lit.c.id, over_the_dark(func.count()), over_the_dark(func.min(walk.c.at)), last_note.scalar_subquery()
    )
    waiting, notes = {}, {}
    for source_id, attempts, first, note in survey.connection.execute(query.order_by(lit.c.id)):
        if attempts >= DARK_AFTER_ATTEMPTS and (source := survey.crawled.get(source_id)):
            waiting[source.key] = first
            notes[source.key] = (
                f"{attempts:,} attempts since {survey.local(first)}: {note or 'no cars listed'}"
            )
    late = survey.late(waiting, deadline)
    return Result(
        f"{len(late):,} of {len(survey.crawled):,} sources had stock, and now keep failing or list none.",
        late,
        notes=notes,
        oldest=min(waiting.values(), default=None),
    )


def _last_attempts(survey: Survey) -> dict[int, datetime]:
    last = select(traversals.c.at).where(traversals.c.source_id == sources.c.id)
    query = select(sources.c.id, last.order_by(traversals.c.id.desc()).limit(1).scalar_subquery())
    return {source_id: at for source_id, at in survey.connection.execute(query.order_by(sources.c.id)) if at}


def _after_host_waits(survey: Survey, since: dict[Watched, datetime]) -> dict[str, datetime]:
    """Staying away from a host that asked us to is not lateness."""
    waits = {row.host: row.not_before for row in survey.connection.execute(select(host_waits))}
    if not waits:
        return {source.key: at for source, at in since.items()}
    from resources.fetcher import host_of  # only now: the HTTP stack is slow to import

    return {source.key: max(at, waits.get(host_of(source.url or ""), at)) for source, at in since.items()}
