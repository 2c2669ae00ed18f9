"""Where the crawl stands: its last passes, and each source that is not simply fine."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, func, select

from crawl_assets.listings.holds import hold_rows
from crawl_assets.model import Outcome, SourceKind
from crawl_assets.store.tables import host_waits, pages, passes, sources, traversals, visits
from resources.fetcher import host_of

CONCERN_COLUMNS = ("source", "concern", "since", "detail")


def last_passes(connection: Connection) -> Sequence[Row[Any]]:
    latest = (
        select(func.max(passes.c.id)).where(passes.c.job.in_(("deep", "rotation"))).group_by(passes.c.job)
    )
    return connection.execute(select(passes).where(passes.c.id.in_(latest)).order_by(passes.c.job)).all()


def concerns(connection: Connection, now: datetime) -> list[dict[str, Any]]:
    """Holds first, then by source key."""
    found = [
        (hold["source"], "held", hold["held_since"], f"{hold['cars']:,} cars look gone: {hold['reason']}")
        for hold in hold_rows(connection)
    ]
    waiting = connection.execute(select(host_waits).where(host_waits.c.not_before > now))
    waits = {row.host: row.not_before for row in waiting}
    for row in _crawled_sources(connection):
        if row.outcome is None:
            found.append((row.key, "never crawled", row.enabled_at, ""))
        elif row.outcome != Outcome.COMPLETE or not row.car_urls:
            found.append(
                (row.key, "empty" if row.outcome == Outcome.COMPLETE else row.outcome, row.at, row.note)
            )
        if row.walk_owed or row.pages_owed:
            left = row.deferred if row.walk_owed or row.pages_left == row.pages_owed else None
            found.append(
                (row.key, "deferred", row.last_visited_at, left or f"{row.pages_owed:,} pages are left")
            )
        if row.unread:
            found.append(
                (row.key, "unread pages", row.last_visited_at, f"{row.unread:,} gave no clear answer")
            )
        if until := waits.get(host_of(row.url)):
            found.append((row.key, "asked to wait", None, f"until {until:%Y-%m-%d %H:%M} UTC"))
    return [dict(zip(CONCERN_COLUMNS, each, strict=True)) for each in found]


def _crawled_sources(connection: Connection) -> Sequence[Row[Any]]:
    walks = traversals.alias()
    last_walk = select(func.max(walks.c.id)).where(walks.c.source_id == sources.c.id).scalar_subquery()
    last_deep = select(func.max(passes.c.id)).where(passes.c.job == "deep").scalar_subquery()
    unread = select(func.count()).where(
        pages.c.source_id == sources.c.id,
        pages.c.failures > 0,
        pages.c.verdict.is_(None) | pages.c.listing_id.is_not(None),
    )
    return connection.execute(
        select(sources, unread.scalar_subquery().label("unread"), visits.c.deferred, visits.c.pages_left)
        .add_columns(traversals.c.outcome, traversals.c.at, traversals.c.note, traversals.c.car_urls)
        .select_from(sources)
        .outerjoin(traversals, traversals.c.id == last_walk)
        .outerjoin(visits, (visits.c.source_id == sources.c.id) & (visits.c.pass_id == last_deep))
        .where(sources.c.enabled, sources.c.kind != SourceKind.FEED)
        .order_by(sources.c.key)
    ).all()
