"""Reads of the source list."""

from typing import Any

from sqlalchemy import Connection, Row, func, literal_column, select

from crawl_assets.model import Source, SourceKind, Status
from crawl_assets.store.tables import listings, sources, traversals
from resources.errors import BadInput

SOURCE_COLUMNS = (
    *("key", "name", "url", "kind", "enabled", "last_outcome", "live_listings"),
    *("last_attempt_at", "last_note", "sitemap_url", "url_pattern", "added_at"),
)


def to_source(row: Row[Any]) -> Source:
    return Source(
        id=row.id,
        key=row.key,
        name=row.name,
        url=row.url,
        kind=SourceKind(row.kind),
        enabled=row.enabled,
        sitemap_url=row.sitemap_url,
        url_pattern=row.url_pattern,
    )


def get_source(connection: Connection, key: str) -> Source:
    # No key holds a control character or an undecodable byte, and the drivers refuse some of them.
    row = (
        connection.execute(select(sources).where(sources.c.key == key)).first() if key.isprintable() else None
    )
    if row is None:
        raise BadInput(f"No source has the key {key!r}. `yardwatch sources list` shows the keys.")
    if row.removed_at:
        raise BadInput(f"The source {key!r} was removed. `yardwatch sources add` restores it.")
    return to_source(row)


def source_rows(connection: Connection) -> list[dict[str, Any]]:
    """Every source that has not been removed, ordered by key."""
    # Grouping by the bare column makes SQLite jump about the table by index; one pass over it is faster.
    source_id = listings.c.source_id + literal_column("0")
    live = (
        select(source_id.label("source_id"), func.count().label("listings"))
        .where(listings.c.status == Status.LIVE, listings.c.merged_into.is_(None))
        .group_by(source_id)
        .subquery()
    )
    attempts = traversals.alias()
    last_attempt = select(func.max(attempts.c.id)).where(attempts.c.source_id == sources.c.id)
    query = (
        select(
            sources,
            traversals.c.outcome.label("last_outcome"),
            traversals.c.at.label("last_attempt_at"),
            func.nullif(traversals.c.note, "").label("last_note"),
            func.coalesce(live.c.listings, 0).label("live_listings"),
        )
        .select_from(sources)
        .outerjoin(traversals, traversals.c.id == last_attempt.correlate(sources).scalar_subquery())
        .outerjoin(live, live.c.source_id == sources.c.id)
        .where(sources.c.removed_at.is_(None))
    )
    rows = [{name: row[name] for name in SOURCE_COLUMNS} for row in connection.execute(query).mappings()]
    return sorted(rows, key=lambda row: row["key"])  # here, since each database has its own collation
