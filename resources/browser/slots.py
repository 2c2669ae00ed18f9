"""Keeps browsers few at a time, across all the processes of a machine that share a data folder."""

import asyncio
import fcntl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import cycle
from pathlib import Path
from weakref import WeakKeyDictionary

MOST_BROWSERS = 2
POLL_SECONDS = 0.1

_lines: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()


@asynccontextmanager
async def browser_slot(home: Path) -> AsyncIterator[None]:
    """A slot is a locked file, and the lock dies with its holder. Only the first in line try for one."""
    home.mkdir(parents=True, exist_ok=True)
    async with _lines.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(MOST_BROWSERS)):
        for number in cycle(range(MOST_BROWSERS)):
            with (home / f"browser-{number}.lock").open("a") as file:
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    await asyncio.sleep(POLL_SECONDS)
                    continue
                yield
                return
