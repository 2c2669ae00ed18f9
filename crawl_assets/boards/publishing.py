"""Publishes the boards, and reads them back as published. Only building a board loads pandas."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

import orjson

from crawl_assets.boards.catalogue import BOARD_NAMES, BOARDS, Published, Row
from crawl_assets.boards.editions import erase_other_editions, next_edition
from crawl_assets.store.tables import publications
from crawl_assets.store.writing import upsert
from resources.database import Database
from resources.errors import YardwatchError
from resources.locks import Locks
from resources.settings import Settings

_TIMES = ("first_seen", "last_seen", "ended_at", "dropped_at", "last_alive_at", "last_read_at", "doubt_since")


def publish(
    database: Database, settings: Settings, names: Sequence[str] = BOARD_NAMES, *, erase_earlier: bool = False
) -> dict[str, Published]:
    """Builds these boards from one snapshot and replaces the site. Other boards stay as they were.

    The reports are always written, and are among the results if they are named.

    The edition before stays for its last readers, unless `erase_earlier`. What the watches have to tell is
    stored for `watches.sending.send_news`.
    """
    from crawl_assets.boards.site.writing import write_site
    from crawl_assets.boards.snapshot import take_snapshot
    from crawl_assets.boards.watches.atom import write_feeds
    from crawl_assets.boards.watches.news import record_news

    site = settings.home / "site"
    # The snapshot is taken under the lock, so that an older one never replaces a newer.
    with Locks(database) as locks, locks.holding("publication"):
        snapshot = take_snapshot(database, settings.clock.now(), settings.timezone)
        record_news(database, snapshot, operator_listens=bool(settings.notify))
        try:
            with next_edition(site) as folder:
                with database.read() as connection:
                    write_feeds(connection, folder, snapshot.at)
                published = write_site(folder, names, snapshot, settings.timezone, previous=site)
            if erase_earlier:
                erase_other_editions(site)
        except OSError as error:
            raise YardwatchError(f"Cannot publish the boards in {site}: {error.strerror}.") from error
        # Recorded last: a kill just before this leaves boards that look older than they are, never fresher.
        with database.write() as connection:
            boards = [name for name in names if name in BOARDS]
            records = [{"board": name, "at": snapshot.at, "rows": published[name].rows} for name in boards]
            upsert(connection, publications, records)
    return {name: each for name, each in published.items() if name in names}


def board_rows(database: Database, settings: Settings, name: str) -> Iterable[Row]:
    """Every row of the board as last published, or as it stands now if it never was."""
    published = settings.home / "site" / f"{name}.json"
    if published.exists():
        return _read_rows(published, BOARDS[name].columns)
    from crawl_assets.boards.building import build
    from crawl_assets.boards.snapshot import take_snapshot

    return build(name, take_snapshot(database, settings.clock.now(), settings.timezone)).plain_rows()


def _read_rows(path: Path, columns: Sequence[str]) -> Iterator[Row]:
    """The file is one JSON array with a row on each line, so that it need not be held whole."""
    times = [name for name in columns if name in _TIMES]
    with path.open("rb") as lines:
        for line in lines:
            if line.startswith(b"{"):
                # An older version may have had fewer columns.
                row = dict.fromkeys(columns) | orjson.loads(line.rstrip(b",\n"))
                for name in times:
                    row[name] = row[name] and datetime.fromisoformat(row[name]).astimezone(UTC)
                yield row
