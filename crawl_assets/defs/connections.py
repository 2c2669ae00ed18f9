"""Dagster connects to its storage afresh for each event. These make that cheap, and brief when it fails."""

import logging
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from typing import Any, TextIO, cast

from sqlalchemy import Dialect, Engine, event

from resources.errors import YardwatchError

HOLD_SECONDS = 0.25
PATIENCE_SECONDS = 3


@contextmanager
def holding_sqlite_open(folder: Path) -> Iterator[None]:
    """The last connection to leave a file copies the write-ahead log into it, and waits for the disk.

    One more connection saves that for a burst of events. It is held briefly, since the UI follows a run
    by watching the file.
    """
    held: dict[str, sqlite3.Connection] = {}
    lock, ended = threading.Lock(), threading.Event()

    def connect(dialect: Dialect, _: object, arguments: list[str], options: dict[str, Any]) -> Any:
        if dialect.name != "sqlite" or not Path(path := arguments[0]).is_relative_to(folder):
            return None
        with lock:
            if path not in held:
                held[path] = _connect_sqlite(path, check_same_thread=False)
                held[path].execute("PRAGMA journal_mode = WAL").fetchall()
        return _connect_sqlite(path, **options)

    def let_go() -> None:
        while True:
            is_last = ended.wait(HOLD_SECONDS)
            with lock:
                while held:
                    held.popitem()[1].close()
            if is_last:
                return

    thread = threading.Thread(target=let_go, daemon=True)
    thread.start()
    try:
        with _connecting_by(connect):
            yield
    finally:
        ended.set()
        thread.join()


def _connect_sqlite(path: str, **options: Any) -> sqlite3.Connection:
    connection: sqlite3.Connection = sqlite3.connect(path, **options)
    connection.execute("PRAGMA synchronous = NORMAL")
    return connection


@contextmanager
def giving_up_on_a_lost_database() -> Iterator[None]:
    """Dagster would retry for six seconds at each event of a failing run, and print every try."""
    failure: Exception | None = None
    failing_since = 0.0

    def connect(dialect: Dialect, _: object, arguments: list[str], options: dict[str, Any]) -> Any:
        nonlocal failure, failing_since
        if dialect.name != "postgresql":
            return None
        began = time.monotonic()
        if failure and began - failing_since > PATIENCE_SECONDS:
            raise YardwatchError("The database is lost.") from failure
        try:
            connection = dialect.connect(*arguments, **options)
        except dialect.loaded_dbapi.OperationalError as error:
            failure, failing_since = error, failing_since if failure else began
            raise
        failure = None
        return connection

    logging.getLogger().addFilter(_is_not_a_retry)
    with _connecting_by(connect), redirect_stderr(cast(TextIO, _WithoutLostEvents(sys.stderr))):
        yield


def _is_not_a_retry(record: logging.LogRecord) -> bool:
    return not str(record.msg).startswith("Retrying failed database")


class _WithoutLostEvents:
    """Standard error, less the SQL that Dagster prints for each event that its storage refuses."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        is_lost_event = text.startswith("Exception while writing logger call")
        return len(text) if is_lost_event else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def _connecting_by(connect: Callable[..., Any]) -> Iterator[None]:
    """For every engine in this process. When it gives None, SQLAlchemy connects as usual."""
    event.listen(Engine, "do_connect", connect)
    try:
        yield
    finally:
        event.remove(Engine, "do_connect", connect)
