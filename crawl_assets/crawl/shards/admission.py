"""Decides when a shard takes on another source."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

from resources.fetcher import MOST_IN_FLIGHT

BUSY_ROUND_SECONDS = 0.004


class Admission:
    """In queue order, for as long as the process has time to spare.

    Past that, another visit only makes every reply wait longer, and crowds the others out of the CPU's cache.
    """

    def __init__(self, most_at_once: int) -> None:
        self._running = 0
        self._line = asyncio.Lock()
        self._slots = asyncio.Semaphore(most_at_once)
        # Many sources on one host must not take every slot just to queue for it.
        self._host_slots: defaultdict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(MOST_IN_FLIGHT)
        )

    @asynccontextmanager
    async def turn(self, host: str) -> AsyncIterator[None]:
        async with self._host_slots[host], self._slots:
            async with self._line:
                while self._running and await _is_busy():
                    pass
            self._running += 1
            try:
                yield
            finally:
                self._running -= 1


async def _is_busy() -> bool:
    """Whether other tasks fill a few rounds of the event loop. A request takes several to come back."""
    began = monotonic()
    for _ in range(4):
        await asyncio.sleep(0)
    return monotonic() - began > BUSY_ROUND_SECONDS
