"""The list of watches."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import urlencode

from sqlalchemy import Connection, select

from crawl_assets.market.filters import Filters
from crawl_assets.store.tables.publishing import watch_cars, watch_news, watches
from resources.errors import BadInput

FEEDS = "feeds"  # their folder on the site


@dataclass(frozen=True)
class Watch:
    id: str
    name: str
    filters: Filters
    added_at: datetime
    destinations: Sequence[str] = field(default=(), repr=False)  # in place of the operator's
    has_feed: bool = False

    @property
    def feed(self) -> str | None:
        """Its address on the site, which nothing links to and nobody could guess."""
        return f"{FEEDS}/{self.id}.atom" if self.has_feed else None

    @property
    def search(self) -> str:
        """The same search on the site."""
        return f"search.html?{urlencode(self.filters, doseq=True)}"


def saved_watches(connection: Connection) -> list[Watch]:
    """By name."""
    rows = connection.execute(select(watches)).mappings()
    return sorted((Watch(**row) for row in rows), key=lambda watch: watch.name)


def add_watch(connection: Connection, watch: Watch) -> None:
    for other in saved_watches(connection):
        if other.name.casefold() == watch.name.casefold():
            raise BadInput(f"There is a watch called {other.name!r} already. Remove it, or use another name.")
    connection.execute(watches.insert(), vars(watch))


def remove_watch(connection: Connection, name: str) -> None:
    """What it had yet to tell goes with it."""
    found = [watch.id for watch in saved_watches(connection) if watch.name.casefold() == name.casefold()]
    if not found:
        raise BadInput(f"There is no watch called {name!r}. `yardwatch watch list` names them.")
    # The lock keeps a refresh from adding rows for it in between.
    connection.execute(select(watches.c.id).where(watches.c.id == found[0]).with_for_update())
    for table in (watch_news, watch_cars):
        connection.execute(table.delete().where(table.c.watch_id == found[0]))
    connection.execute(watches.delete().where(watches.c.id == found[0]))
