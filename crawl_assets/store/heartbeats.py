"""When the daemon was last heard, and when retention last caught up."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, select

from crawl_assets.store.tables import heartbeats
from crawl_assets.store.writing import upsert

DAEMON, RETENTION = "daemon", "retention"
DAEMON_PERIOD = timedelta(seconds=30)
DAEMON_SILENCE = DAEMON_PERIOD + timedelta(seconds=90)  # a busy machine delays a tick


def beat(connection: Connection, name: str, now: datetime) -> None:
    upsert(connection, heartbeats, [{"name": name, "at": now}])


def last_beat(connection: Connection, name: str) -> datetime | None:
    at: datetime | None = connection.scalar(select(heartbeats.c.at).where(heartbeats.c.name == name))
    return at
