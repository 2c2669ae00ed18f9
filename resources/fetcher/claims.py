"""Keeps processes off each other's hosts, so that a host's limits hold however a crawl is divided."""

import asyncio
import fcntl
import os
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from resources.locks import Locks

HOST_LOCK = "host"
POLL_SECONDS = 0.05


class Claims:
    """A process claims a host by locking one byte of a shared file, and the lock dies with the process."""

    def __init__(self, path: Path, shared: "Locks | None" = None) -> None:
        """Processes on several machines use the `shared` locks of their database instead."""
        self._shared = shared
        self._file: int | None = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        self._users: dict[int, int] = {}

    async def take(self, host: str) -> None:
        byte = _byte_of(host)
        while byte not in self._users and self._file is not None:
            if self._try_lock(self._file, byte):
                break
            await asyncio.sleep(POLL_SECONDS)
        self._users[byte] = self._users.get(byte, 0) + 1

    def give_up(self, host: str, after_seconds: float) -> None:
        asyncio.get_running_loop().call_later(after_seconds, self._release, _byte_of(host))

    def close(self) -> None:
        if self._file is not None:
            os.close(self._file)
            self._file = None

    def _release(self, byte: int) -> None:
        self._users[byte] -= 1
        if not self._users[byte] and self._file is not None:
            del self._users[byte]
            self._unlock(self._file, byte)

    def _try_lock(self, file: int, byte: int) -> bool:
        if self._shared:
            return self._shared.try_acquire(HOST_LOCK, byte)
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, byte)
        except (BlockingIOError, PermissionError):
            return False
        return True

    def _unlock(self, file: int, byte: int) -> None:
        if self._shared:
            self._shared.release(HOST_LOCK, byte)
        else:
            fcntl.lockf(file, fcntl.LOCK_UN, 1, byte)


def _byte_of(host: str) -> int:
    return zlib.crc32(host.encode()) >> 1  # a lock's number has 31 bits
