"""Where the crawl stands: each source's health, and each one that is not simply fine."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, func, select

from crawl_assets.listings.holds import hold_rows
from crawl_assets.model import Outcome
from crawl_assets.store.tables import host_waits, pages, passes, publications, sources, traversals, visits

CONCERN_COLUMNS = ("source", "concern", "since", "detail")
HEALTHS = (
    "healthy",
    "held",
    "failed",
    "unreadable",
    "empty",
    "partial",
    "never crawled",
    "imported by hand",
    "disabled",
)
_WORST_FIRST = (
    "held",
    "failed",
    "unreadable",
    "empty",
    "partial",
    "unread pages",
    "asked to wait",
    "deferred",
    "never crawled",
)


@dataclass(frozen=True, slots=True)
class SourcesStatus:
    health: dict[str, int]  # every source is counted once
    concerns: list[dict[str, Any]]  # the worst kind first, then by source key


def sources_status(connection: Connection, now: datetime) -> SourcesStatus:
    holds = {hold["source"]: hold for hold in hold_rows(connection)}
    found = [
        (key, "held", hold["held_since"], f"{hold['cars']:,} cars look gone: {hold['reason']}")
        for key, hold in holds.items()
    ]
    rows = _sources(connection)
    fetched = [row for row in rows if row.enabled and row.url]
    found += [concern for row in fetched for concern in _concerns(row)]
    found += _waits(connection, fetched, now)
    found.sort(key=lambda concern: (_WORST_FIRST.index(concern[1]), concern[0]))
    counts = Counter(_health(row, held=row.key in holds) for row in rows)
    return SourcesStatus(
        {health: counts[health] for health in HEALTHS if counts[health]},
        [dict(zip(CONCERN_COLUMNS, each, strict=True)) for each in found],
    )


def recorded_runs(connection: Connection) -> dict[str, tuple[datetime, str]]:
    """When each job's work last began, and how that stands, by the work's own record."""
    latest = (
        select(func.max(passes.c.id)).where(passes.c.job.in_(("deep", "rotation"))).group_by(passes.c.job)
    )
    found = {
        row.job: (row.started_at, "succeeded" if row.finished_at else "running")
        for row in connection.execute(select(passes).where(passes.c.id.in_(latest)))
    }
    published = connection.scalar(select(func.max(publications.c.at)))
    return found | ({"boards": (published, "succeeded")} if published else {})


def _health(row: Row[Any], *, held: bool = False) -> str:
    if not row.enabled:
        return "disabled"
    if held:
        return "held"
    if not row.url:
        return "imported by hand"
    if row.outcome == Outcome.COMPLETE and 2 * (row.unread or 0) > row.car_urls > 0:
        return "unreadable"
    if row.outcome == Outcome.COMPLETE:
        return "healthy" if row.car_urls else "empty"
    return row.outcome or "never crawled"


def _concerns(row: Row[Any]) -> Iterator[tuple[str, str, datetime | None, str]]:
    if (health := _health(row)) != "healthy":
        yield row.key, health, row.at or row.enabled_at, row.note or ""
    if row.walk_owed or row.pages_owed:
        left = row.deferred if row.walk_owed or row.pages_left == row.pages_owed else None
        yield row.key, "deferred", row.last_visited_at, left or f"{row.pages_owed:,} pages are left"
    if row.unread:
        yield row.key, "unread pages", row.last_visited_at, f"{row.unread:,} gave no clear answer"


def _waits(
    connection: Connection, rows: Sequence[Row[Any]], now: datetime
) -> list[tuple[str, str, None, str]]:
    waiting = connection.execute(select(host_waits).where(host_waits.c.not_before > now))
    if not (waits := {row.host: row.not_before for row in waiting}):
        return []
    from resources.fetcher import host_of  # only now: the fetcher is slow to import

    return [
        (row.key, "asked to wait", None, f"until {until:%Y-%m-%d %H:%M} UTC")
        for row in rows
        if (until := waits.get(host_of(row.url)))
    ]


def _sources(connection: Connection) -> Sequence[Row[Any]]:
    walks = traversals.alias()
    last_walk = select(func.max(walks.c.id)).where(walks.c.source_id == sources.c.id).scalar_subquery()
    last_deep = select(func.max(passes.c.id)).where(passes.c.job == "deep").scalar_subquery()
    unread = (
        select(pages.c.source_id, func.count().label("unread"))
        .where(pages.c.failures > 0, pages.c.verdict.is_(None) | pages.c.listing_id.is_not(None))
        .group_by(pages.c.source_id)
        .subquery()
    )
    return connection.execute(
        select(sources, unread.c.unread, visits.c.deferred, visits.c.pages_left)
        .add_columns(traversals.c.outcome, traversals.c.at, traversals.c.note, traversals.c.car_urls)
        .select_from(sources)
        .outerjoin(unread, unread.c.source_id == sources.c.id)
        .outerjoin(traversals, traversals.c.id == last_walk)
        .outerjoin(visits, (visits.c.source_id == sources.c.id) & (visits.c.pass_id == last_deep))
        .where(sources.c.removed_at.is_(None))
        .order_by(sources.c.id)
    ).all()
