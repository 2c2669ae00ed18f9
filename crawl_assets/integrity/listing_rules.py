"""Is what we say of each listing recent, and backed by its paperwork?"""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import ColumnElement, case, exists, func, literal_column, select

from crawl_assets.cadence import Deadline
from crawl_assets.integrity.survey import Result, Survey, Watched
from crawl_assets.model import EventKind, SourceKind, Status
from crawl_assets.store.tables import corroborations, events, listings

_UNMERGED = listings.c.merged_into.is_(None)
_LIVE = (listings.c.status == Status.LIVE) & _UNMERGED
# Grouping by the bare column makes SQLite jump about the table by index; one pass over it is faster.
_SOURCE_ID = listings.c.source_id + literal_column("0")


def partial_runs(survey: Survey, deadline: Deadline) -> Result:
    # Materialised, so that only the few delistings without paperwork are looked up in the listings.
    unfiled = (
        select(events.c.id, events.c.listing_id, events.c.at)
        .where(events.c.kind == EventKind.DELISTED, ~exists().where(corroborations.c.event_id == events.c.id))
        .cte()
        .prefix_with("MATERIALIZED")
    )
    its_last_delisting = select(func.max(case((events.c.kind == EventKind.DELISTED, events.c.id)))).where(
        events.c.listing_id == unfiled.c.listing_id
    )
    query = (
        select(listings.c.source_id, listings.c.url, unfiled.c.at)
        .join_from(unfiled, listings, listings.c.id == unfiled.c.listing_id)
        .where(listings.c.status == Status.DELISTED, _UNMERGED)
        .where(unfiled.c.id == its_last_delisting.scalar_subquery())
        .order_by(unfiled.c.id)
    )
    waiting = [
        (source, url, max(at, source.enabled_at))
        for source_id, url, at in survey.connection.execute(query)
        if (source := survey.crawled.get(source_id))
    ]
    late = [(source, url) for source, url, since in waiting if since < survey.cutoff(deadline)]
    return _late_listings(
        f"{len(late):,} of the {len(waiting):,} delistings that await corroboration are overdue.",
        late,
        min((since for _, _, since in waiting), default=None),
    )


def marketplace_freshness(survey: Survey, deadline: Deadline) -> Result:
    cutoff, live, waiting, late = survey.cutoff(deadline), 0, [], []
    for source in survey.crawled.values():
        if source.kind != SourceKind.MARKETPLACE:
            continue
        its_own = _LIVE & (listings.c.source_id == source.id)
        totals = select(func.count(), func.min(listings.c.last_seen)).where(its_own)
        count, oldest = survey.connection.execute(totals).one()
        if count:
            live += count
            waiting.append(max(oldest, source.enabled_at))
            if waiting[-1] < cutoff:
                unseen = select(listings.c.url).where(its_own, listings.c.last_seen < cutoff)
                late += [(source, url) for url in survey.connection.scalars(unseen.order_by(listings.c.id))]
    return _late_listings(
        f"{len(late):,} of {live:,} live marketplace listings have gone unseen and have not lapsed.",
        late,
        min(waiting, default=None),
    )


def page_freshness(survey: Survey, deadline: Deadline) -> Result:
    # A page that looks gone was read. The hold, if there is one, has a rule of its own.
    read_at: ColumnElement[datetime] = case(
        (listings.c.gone_since.is_(None), listings.c.last_read_at),
        else_=func.coalesce(listings.c.gone_read_at, listings.c.gone_since),
    )
    unread = func.count(case((read_at < survey.cutoff(deadline), 1)))
    query = select(_SOURCE_ID, func.count(), unread, func.min(read_at)).where(
        _LIVE, listings.c.held_since.is_(None)
    )
    waiting, notes = {}, {}
    for source_id, live, stale, oldest in survey.connection.execute(query.group_by(_SOURCE_ID)):
        if (source := survey.crawled.get(source_id)) and source.kind == SourceKind.DEALER:
            waiting[source.key] = max(oldest, source.enabled_at)
            notes[source.key] = f"{stale:,} of {live:,} pages, the oldest read {survey.local(oldest)}"
    late = survey.late(waiting, deadline)
    return Result(
        f"{len(late):,} of {len(waiting):,} dealers with stock have pages overdue for a reading.",
        late,
        notes=notes,
        oldest=min(waiting.values(), default=None),
    )


def mass_delisting(survey: Survey, deadline: Deadline) -> Result:
    query = (
        select(_SOURCE_ID, func.count(), func.min(listings.c.held_since), func.min(listings.c.hold_reason))
        .where(listings.c.held_since.is_not(None), listings.c.status != Status.DELISTED, _UNMERGED)
        .group_by(_SOURCE_ID)
    )
    waiting, notes = {}, {}
    for source_id, held, since, reason in survey.connection.execute(query):
        if source := survey.enabled.get(source_id):
            waiting[source.key] = max(since, source.enabled_at)
            notes[source.key] = f"{held:,} held since {survey.local(since)}: {reason or 'they look gone'}"
    late = survey.late(waiting, deadline)
    return Result(
        f"{len(late):,} of the {len(waiting):,} sources with a hold have waited too long for it to settle.",
        late,
        notes=notes,
        oldest=min(waiting.values(), default=None),
    )


def _late_listings(summary: str, late: Iterable[tuple[Watched, str]], oldest: datetime | None) -> Result:
    owners = {url: source.key for source, url in late}
    return Result(summary, list(owners), sources=sorted(set(owners.values())), notes=owners, oldest=oldest)
