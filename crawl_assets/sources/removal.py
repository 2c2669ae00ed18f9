"""Erases a source that has opted out. Only its key, name, URL and kind stay, so that imports know it."""

import shutil
from datetime import datetime
from pathlib import Path

from sqlalchemy import ColumnElement, Connection, Table, delete, false, or_, select, update

from crawl_assets.model import Source
from crawl_assets.store.archive import EVIDENCE
from crawl_assets.store.tables import listings, metadata, sources, unlinked
from crawl_assets.store.tables.publishing import watch_cars
from resources.database import Database
from resources.errors import YardwatchError


def erase_rows(connection: Connection, source: Source, now: datetime) -> None:
    """Hold the source's lock. Safe to repeat."""
    # First, since the trigger on events lets only a removed source's go.
    connection.execute(update(sources).where(sources.c.id == source.id).values(_tombstone(now)))
    own = listings.alias()
    shared = select(own.c.vehicle_id).where(own.c.source_id == source.id)
    # Other yards' listings may have been taken for one car only through this one's.
    others = select(listings.c.id, false(), false()).where(
        listings.c.vehicle_id.in_(shared), listings.c.source_id != source.id
    )
    connection.execute(unlinked.insert().from_select(["listing_id", "is_new", "taken"], others))
    its_cars = select(listings.c.id).where(listings.c.source_id == source.id)
    connection.execute(delete(watch_cars).where(watch_cars.c.listing_id.in_(its_cars)))
    for table in reversed(metadata.sorted_tables):
        if (owned := _owned(table, source)) is not None:
            connection.execute(delete(table).where(owned))


def erase_saved_pages(home: Path, source: Source) -> None:
    for folder in home.glob(f"{EVIDENCE}/*/{source.id}"):
        try:
            shutil.rmtree(folder)
        except OSError as error:
            raise YardwatchError(f"Cannot erase {folder}: {error.strerror}. Run the command again.") from None


def scrub(database: Database) -> None:
    """SQLite leaves deleted rows in free pages and in its log. Postgres vacuums by itself."""
    if not database.is_sqlite:
        return
    with database.engine.connect() as connection:
        connection.exec_driver_sql("VACUUM")
        if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
            raise YardwatchError(
                "The rows are erased, but a long read keeps them in SQLite's log. Run the command again."
            )


def _tombstone(now: datetime) -> dict[str, object]:
    blank = {
        column.name: getattr(column.default, "arg", None)
        for column in sources.c
        if column.name != "url" and (column.nullable or column.default is not None)
    }
    return blank | {"enabled": False, "removed_at": now}


def _owned(table: Table, source: Source) -> ColumnElement[bool] | None:
    """The rows that name the source, or that hang from one that does."""
    if "source_id" in table.c:
        return table.c.source_id == source.id
    hanging = [
        key.parent.in_(select(key.column).where(owned))
        for key in table.foreign_keys
        if key.column.table is not table and (owned := _owned(key.column.table, source)) is not None
    ]
    return or_(*hanging) if hanging else None
