"""Stores each source's health for the `source_health` view."""

from datetime import datetime
from typing import Any

from sqlalchemy import select

from crawl_assets.sources.health import source_rows
from crawl_assets.store.tables import health_records, sources
from crawl_assets.store.writing import upsert_rows
from resources.database import Database

_JUDGED = health_records.c.keys()[1:-1]


def record_health(database: Database, now: datetime) -> list[dict[str, Any]]:
    """Gives every source's row too, worst first."""
    with database.read() as connection:
        rows = source_rows(connection, worst_first=True)
    with database.write() as connection:
        listed = select(sources.c.key, sources.c.id).where(sources.c.removed_at.is_(None))
        ids = dict(connection.execute(listed.order_by(sources.c.id).with_for_update(read=True)).all())
        records = ((ids[row["key"]], *map(row.get, _JUDGED), now) for row in rows if row["key"] in ids)
        upsert_rows(connection, health_records, health_records.c.keys(), sorted(records))
    return rows
