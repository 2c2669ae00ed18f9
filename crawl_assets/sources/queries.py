"""Reads of the source list."""

from dataclasses import dataclass, fields
from datetime import datetime
from difflib import get_close_matches
from typing import Any

from sqlalchemy import Connection, RowMapping, func, literal_column, select

from crawl_assets.model import Outcome, Source, SourceKind, Status
from crawl_assets.store.rows import to_source
from crawl_assets.store.tables import listings, sources, traversals
from resources.errors import BadInput

SOURCE_COLUMNS = (
    *("key", "name", "url", "kind", "enabled", "last_outcome", "live_listings"),
    *("health", "last_attempt_at", "last_note", "suburb", "state", "postcode"),
    *("sitemap_url", "url_pattern", "added_at"),
)


@dataclass(frozen=True, slots=True)
class Listed:
    """What the list itself says of a source."""

    id: int
    key: str
    name: str
    url: str | None = None
    kind: str = SourceKind.DEALER.value
    enabled: bool = True
    sitemap_url: str | None = None
    url_pattern: str | None = None
    suburb: str | None = None
    state: str | None = None
    postcode: str | None = None
    removed_at: datetime | None = None


def whole_list(connection: Connection) -> list[Listed]:
    """Every source, the removed ones too, oldest first."""
    query = select(*(sources.c[each.name] for each in fields(Listed))).order_by(sources.c.id)
    return [Listed(*row) for row in connection.execute(query)]


def get_source(connection: Connection, key: str, *, even_removed: bool = False) -> Source:
    # No key holds a control character or an undecodable byte, and the drivers refuse some of them.
    row = (
        connection.execute(select(sources).where(sources.c.key == key)).first() if key.isprintable() else None
    )
    if row is None:
        listed = connection.scalars(select(sources.c.key).where(sources.c.removed_at.is_(None))).all()
        hint = "".join(f" Did you mean {each}?" for each in get_close_matches(key.lower(), listed, 1, 0.8))
        raise BadInput(f"No source has the key {key!r}.{hint} `yardwatch sources list` shows the keys.")
    if row.removed_at and not even_removed:
        raise BadInput(f"The source {key!r} was removed. Only `yardwatch sources add` lists it again.")
    return to_source(row)


def source_rows(connection: Connection) -> list[dict[str, Any]]:
    """Every source that has not been removed, ordered by key."""
    # Grouping by the bare column makes SQLite jump about the table by index; one pass over it is faster.
    source_id = listings.c.source_id + literal_column("0")
    live = (
        select(source_id.label("source_id"), func.count().label("listings"))
        .add_columns(func.count(listings.c.held_since).label("held"))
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
            live.c.held,
        )
        .select_from(sources)
        .outerjoin(traversals, traversals.c.id == last_attempt.correlate(sources).scalar_subquery())
        .outerjoin(live, live.c.source_id == sources.c.id)
        .where(sources.c.removed_at.is_(None))
    )
    rows = [
        {name: _health(row) if name == "health" else row[name] for name in SOURCE_COLUMNS}
        for row in connection.execute(query).mappings()
    ]
    return sorted(rows, key=lambda row: row["key"])  # here, since each database has its own collation


def _health(row: RowMapping) -> str:
    """The first thing that its last attempt leaves the operator to know."""
    if not row["enabled"]:
        return "disabled"
    if row["last_outcome"] is None:
        return "new"
    if row["last_outcome"] == Outcome.FAILED:
        return "failed"
    if row["held"]:
        return "held"
    if row["last_outcome"] == Outcome.PARTIAL:
        return "partial"
    return "ok" if row["live_listings"] else "empty"
