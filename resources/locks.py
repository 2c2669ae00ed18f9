"""Named locks that die with their holder: file locks beside SQLite, advisory locks on Postgres."""

import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, func, select

from resources.database import Database

POLL_SECONDS = 0.1


class Locks:
    """One holder's locks. Two `Locks` exclude each other, even within a process."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._files: dict[str, FileLock] = {}
        self._session: Connection | None = None

    def try_acquire(self, name: str, number: int = 0) -> bool:
        if not self._database.is_sqlite:
            return bool(self._ask_postgres("pg_try_advisory_lock", name, number))
        lock = FileLock(Path(f"{self._database.url.database}.locks") / f"{name}-{number}", thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return False
        self._files[f"{name}-{number}"] = lock
        return True

    def release(self, name: str, number: int = 0) -> None:
        if self._database.is_sqlite:
            self._files.pop(f"{name}-{number}").release()
        else:
            self._ask_postgres("pg_advisory_unlock", name, number)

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
            self._files.popitem()[1].release()
        if self._session is not None:
            self._session.invalidate()  # ends the session, and so its locks, instead of pooling it
            self._session.close()

    def _ask_postgres(self, function: str, name: str, number: int) -> object:
        if self._session is None:
            self._session = self._database.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        return self._session.scalar(select(getattr(func, function)(zlib.crc32(name.encode()) >> 1, number)))
