"""How each source stands, and the one word for that which `status` and `sources list` both give."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Row, func, select

from crawl_assets.model import Outcome, Status
from crawl_assets.store import views
from crawl_assets.store.tables import listings, pages, sources, traversals

SOURCE_COLUMNS = (
    *("key", "name", "url", "kind", "enabled", "last_outcome", "live_listings"),
    *("health", "last_attempt_at", "last_note", "suburb", "state", "postcode"),
    *("sitemap_url", "url_pattern", "added_at"),
)


class Health(StrEnum):
    HEALTHY = "healthy"
    HELD = "held"
    FAILED = "failed"
    UNREADABLE = "unreadable"
    EMPTY = "empty"
    PARTIAL = "partial"
    NEVER_CRAWLED = "never crawled"
    BY_HAND = "imported by hand"
    DISABLED = "disabled"


def health_of(standing: Row[Any]) -> Health:
    """The first thing that the operator should know of it."""
    if not standing.enabled:
        return Health.DISABLED
    if standing.held_cars:
        return Health.HELD
    return health_of_crawl(standing) if standing.url else Health.BY_HAND


def health_of_crawl(standing: Row[Any]) -> Health:
    if standing.last_outcome is None:
        return Health.NEVER_CRAWLED
    if standing.last_outcome != Outcome.COMPLETE:
        return Health(standing.last_outcome)
    if 2 * standing.unreadable_pages > standing.car_urls > 0:
        return Health.UNREADABLE
    has_cars = standing.car_urls and (standing.live_listings or standing.pages_owed)
    return Health.HEALTHY if has_cars else Health.EMPTY


def source_rows(connection: Connection) -> list[dict[str, Any]]:
    """`SOURCE_COLUMNS` of every source that has not been removed, ordered by key."""
    return [
        {name: health_of(row).value if name == "health" else getattr(row, name) for name in SOURCE_COLUMNS}
        for row in standings(connection)
    ]


def standings(connection: Connection) -> Sequence[Row[Any]]:
    """Every source that has not been removed, with its last attempt and its counts, ordered by key."""
    live = (
        select(views.unindexed(listings.c.source_id).label("source_id"), func.count().label("number"))
        .where(listings.c.status == Status.LIVE, listings.c.merged_into.is_(None))
        .group_by(views.unindexed(listings.c.source_id))
        .subquery()
    )
    unreadable = (
        select(pages.c.source_id, func.count().label("number"))
        .where(views.is_unreadable())
        .group_by(pages.c.source_id)
        .subquery()
    )
    holds, attempts = views.holds(), traversals.alias()
    last_attempt = select(func.max(attempts.c.id)).where(attempts.c.source_id == sources.c.id)
    query = (
        select(
            sources,
            traversals.c.outcome.label("last_outcome"),
            traversals.c.at.label("last_attempt_at"),
            func.nullif(traversals.c.note, "").label("last_note"),
            traversals.c.car_urls,
            func.coalesce(live.c.number, 0).label("live_listings"),
            func.coalesce(unreadable.c.number, 0).label("unreadable_pages"),
            holds.c.cars.label("held_cars"),
            holds.c.held_since,
            holds.c.reason.label("hold_reason"),
        )
        .select_from(sources)
        .outerjoin(traversals, traversals.c.id == last_attempt.correlate(sources).scalar_subquery())
        .where(sources.c.removed_at.is_(None))
    )
    for counts in (live, unreadable, holds):
        query = query.outerjoin(counts, counts.c.source_id == sources.c.id)
    return sorted(connection.execute(query), key=lambda row: row.key)  # each database has its own collation
