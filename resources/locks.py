"""Named locks that die with their holder: file locks beside SQLite, advisory locks on Postgres."""

import fcntl
import os
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, func, select

from resources.database import Database

CRAWL_LOCK = "crawl"
POLL_SECONDS = 0.1


class Locks:
    """One holder's locks. Two `Locks` exclude each other, even within a process."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._files: dict[Path, int] = {}
        self._session: Connection | None = None

    def try_acquire(self, name: str, number: int = 0) -> bool:
        if not self._database.is_sqlite:
            return bool(self._ask_postgres("pg_try_advisory_lock", name, number))
        path = self._path(name, number)
        path.parent.mkdir(exist_ok=True)
        file = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(file)
            return False
        self._files[path] = file
        return True

    def release(self, name: str, number: int = 0, *, for_good: bool = False) -> None:
        """`for_good` is for a name that is used once, so that its file is not left behind."""
        if not self._database.is_sqlite:
            self._ask_postgres("pg_advisory_unlock", name, number)
            return
        path = self._path(name, number)
        if for_good:
            path.unlink(missing_ok=True)
        os.close(self._files.pop(path))

    @contextmanager
    def holding(
        self, name: str, number: int = 0, on_wait: Callable[[], None] | None = None
    ) -> Iterator[None]:
        """Waits for the lock, calling `on_wait` once if it is taken."""
        while not self.try_acquire(name, number):
            if on_wait:
                on_wait()
                on_wait = None
            time.sleep(POLL_SECONDS)
        try:
            yield
        finally:
            self.release(name, number)

    def __enter__(self) -> "Locks":
        return self

    def __exit__(self, *_: object) -> None:
        while self._files:
            os.close(self._files.popitem()[1])
        if self._session is not None:
            self._session.invalidate()  # ends the session, and so its locks, instead of pooling it
            self._session.close()

    def _path(self, name: str, number: int) -> Path:
        return Path(f"{self._database.url.database}.locks", f"{name}-{number}")

    def _ask_postgres(self, function: str, name: str, number: int) -> object:
        if self._session is None:
            self._session = self._database.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        return self._session.scalar(select(getattr(func, function)(zlib.crc32(name.encode()) >> 1, number)))
