"""Reads of the source list."""

from dataclasses import dataclass, fields
from datetime import datetime
from difflib import get_close_matches

from sqlalchemy import Connection, select

from crawl_assets.model import Source, SourceKind
from crawl_assets.store.rows import to_source
from crawl_assets.store.tables import sources
from resources.errors import BadInput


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
    stock_url: str | None = None
    url_pattern: str | None = None
    group: str | None = None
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
        hint = "".join(f" Did you mean {each}?" for each in get_close_matches(key.lower(), listed, 1, 0.7))
        raise BadInput(
            f"No source has the key {key!r}.{hint} "
            "`yardwatch sources list` and the source_health asset show the keys."
        )
    if row.removed_at and not even_removed:
        raise BadInput(f"The source {key!r} was removed. Only `yardwatch sources add` lists it again.")
    return to_source(row)
