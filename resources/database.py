"""Connections to SQLite or Postgres, with transactions that behave alike on both."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from resources.errors import BadInput
from resources.postgres import postgres_engine
from resources.settings import Settings

SQLITE_BUSY_SECONDS = 120
SQLITE_LOG_BYTES = 64 * 1024 * 1024  # what the write-ahead log shrinks to after a large transaction


class Database:
    def __init__(self, settings: Settings) -> None:
        self.url = database_url(settings)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        if self.is_sqlite:
            self.engine = create_engine(
                self.url, hide_parameters=True, connect_args={"timeout": SQLITE_BUSY_SECONDS}
            )
            event.listen(self.engine, "connect", _prepare_sqlite)
        else:
            self.engine = postgres_engine(self.url)

    @property
    def name(self) -> str:
        """For messages: no login, and no query, where a password may stand too."""
        if self.is_sqlite:
            return str(self.url.database)
        return str(
            URL.create("postgresql", host=self.url.host, port=self.url.port, database=self.url.database)
        )

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent snapshot, however many queries read it."""
        with self.engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that commits when the block ends, and rolls back if it raises."""
        with self.engine.begin() as connection:
            if self.is_sqlite:
                # A transaction that reads before it asks to write fails at once instead of waiting its turn.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> "Database":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.home / "yardwatch.db"))
    wrong = BadInput(
        "YARDWATCH_DATABASE_URL must look like postgresql://user@host/name or sqlite:///file.db."
    )
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError):
        raise wrong from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        if "@" in f"{url.host}{url.database}":  # the rest of the password would be shown as the host's name
            raise BadInput("YARDWATCH_DATABASE_URL has an @ in its password. Write it as %40.")
        # dagster-postgres needs psycopg2, and one driver is enough.
        return url.set(drivername="postgresql+psycopg2")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(drivername="sqlite")
    raise wrong


def _prepare_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # `read` and `write` say BEGIN themselves
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA cache_size = -65536")  # KiB; with the default 2 MB a bulk write thrashes
    connection.execute("PRAGMA synchronous = NORMAL")
    # Each commit rewrites many of the same index pages, which a later checkpoint copies only once.
    connection.execute("PRAGMA wal_autocheckpoint = 10000")  # pages of 4 KB
    connection.execute(f"PRAGMA journal_size_limit = {SQLITE_LOG_BYTES}")
