"""Is what we say of each listing recent, and backed by its paperwork?"""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import ColumnElement, Select, bindparam, case, func, literal_column, select

from crawl_assets.cadence import Deadline
from crawl_assets.integrity.survey import Result, Survey, Watched
from crawl_assets.model import EventKind, SourceKind, Status
from crawl_assets.store.tables import Moment, corroborations, events, listings

_UNMERGED = listings.c.merged_into.is_(None)
_LIVE = (listings.c.status == Status.LIVE) & _UNMERGED
# Grouping by the bare column makes SQLite jump about the table by index; one pass over it is faster.
_SOURCE_ID = listings.c.source_id + literal_column("0")
_CUTOFF = bindparam("cutoff", type_=Moment)


def _awaiting_paperwork() -> Select[int, str, datetime]:
    # Sorted, so that SQLite merges the two lists instead of looking up each delisting there has ever been.
    delistings = select(events.c.id).where(events.c.kind == EventKind.DELISTED)
    ids = (
        delistings.except_(select(corroborations.c.event_id)).order_by("id").cte().prefix_with("MATERIALIZED")
    )
    # Materialised, so that only the few without paperwork are looked up in the listings.
    unfiled = (
        select(events.c.id, events.c.listing_id, events.c.at)
        .where(events.c.id.in_(select(ids.c.id)))
        .cte()
        .prefix_with("MATERIALIZED")
    )
    its_last_delisting = select(func.max(case((events.c.kind == EventKind.DELISTED, events.c.id)))).where(
        events.c.listing_id == unfiled.c.listing_id
    )
    return (
        select(listings.c.source_id, listings.c.url, unfiled.c.at)
        .join_from(unfiled, listings, listings.c.id == unfiled.c.listing_id)
        .where(listings.c.status == Status.DELISTED, _UNMERGED)
        .where(unfiled.c.id == its_last_delisting.scalar_subquery())
        .order_by(unfiled.c.id)
    )


_AWAITING_PAPERWORK = _awaiting_paperwork()


def partial_runs(survey: Survey, deadline: Deadline) -> Result:
    waiting = [
        (source, url, max(at, source.enabled_at))
        for source_id, url, at in survey.connection.execute(_AWAITING_PAPERWORK)
        if (source := survey.with_pages.get(source_id))
    ]
    late = [(source, url) for source, url, since in waiting if since < survey.cutoff(deadline)]
    return _late_listings(
        f"{len(late):,} of the {len(waiting):,} delistings that await corroboration are overdue.",
        late,
        min((since for _, _, since in waiting), default=None),
    )


_ITS_OWN = _LIVE & (listings.c.source_id == bindparam("source"))
_LIVE_AND_OLDEST = select(func.count(), func.min(listings.c.last_seen)).where(_ITS_OWN)
_UNSEEN = select(listings.c.url).where(_ITS_OWN, listings.c.last_seen < _CUTOFF).order_by(listings.c.id)


def marketplace_freshness(survey: Survey, deadline: Deadline) -> Result:
    cutoff, live, waiting, late = survey.cutoff(deadline), 0, [], []
    for source in survey.enabled.values():
        if source.kind != SourceKind.MARKETPLACE:
            continue
        count, oldest = survey.connection.execute(_LIVE_AND_OLDEST, {"source": source.id}).one()
        if count:
            live += count
            waiting.append(max(oldest, source.enabled_at))
            if waiting[-1] < cutoff:
                unseen = survey.connection.scalars(_UNSEEN, {"source": source.id, "cutoff": cutoff})
                late += [(source, url) for url in unseen]
    return _late_listings(
        f"{len(late):,} of {live:,} live marketplace listings have gone unseen and have not lapsed.",
        late,
        min(waiting, default=None),
    )


# A page that looks gone was read. The hold, if there is one, has a rule of its own.
_READ_AT: ColumnElement[datetime] = case(
    (listings.c.gone_since.is_(None), listings.c.last_read_at),
    else_=func.coalesce(listings.c.gone_read_at, listings.c.gone_since),
)
_READINGS = (
    select(_SOURCE_ID, func.count(), func.count(case((_READ_AT < _CUTOFF, 1))), func.min(_READ_AT))
    .where(_LIVE, listings.c.held_since.is_(None))
    .group_by(_SOURCE_ID)
)


def page_freshness(survey: Survey, deadline: Deadline) -> Result:
    waiting, notes = {}, {}
    readings = survey.connection.execute(_READINGS, {"cutoff": survey.cutoff(deadline)})
    for source_id, live, stale, oldest in readings:
        if (source := survey.enabled.get(source_id)) and source.kind == SourceKind.DEALER:
            waiting[source.key] = max(oldest, source.enabled_at)
            if stale:
                notes[source.key] = f"{stale:,} of {live:,} pages, the oldest read {survey.local(oldest)}"
    late = survey.late(waiting, deadline)
    return Result(
        f"{len(late):,} of {len(waiting):,} dealers with stock have pages overdue for a reading.",
        late,
        notes=notes,
        oldest=min(waiting.values(), default=None),
    )


_HOLDS = (
    select(_SOURCE_ID, func.count(), func.min(listings.c.held_since), func.min(listings.c.hold_reason))
    .where(listings.c.held_since.is_not(None), listings.c.status != Status.DELISTED, _UNMERGED)
    .group_by(_SOURCE_ID)
)


def mass_delisting(survey: Survey, deadline: Deadline) -> Result:
    waiting, notes = {}, {}
    for source_id, held, since, reason in survey.connection.execute(_HOLDS):
        if source := survey.enabled.get(source_id):
            waiting[source.key] = max(since, source.enabled_at)
            notes[source.key] = f"{held:,} held since {survey.local(since)}: {reason or 'they look gone'}"
    late = survey.late(waiting, deadline)
    return Result(
        f"{len(late):,} of the {len(waiting):,} sources with a hold have waited too long for it to settle.",
        late,
        notes=notes,
        oldest=min(waiting.values(), default=None),
        unsettled=notes.keys(),
    )


def _late_listings(summary: str, late: Iterable[tuple[Watched, str]], oldest: datetime | None) -> Result:
    owners = {url: source.key for source, url in late}
    return Result(summary, list(owners), owners=owners, notes=owners, oldest=oldest)
