"""One host's politeness: how many requests are in flight, how far apart they are, and its pauses."""

import asyncio
import math
from collections.abc import Callable
from time import monotonic

MOST_IN_FLIGHT = 2


class HostThrottle:
    def __init__(self, delay: float) -> None:
        self.delay = delay
        self.in_flight = asyncio.Semaphore(MOST_IN_FLIGHT)
        self._line = asyncio.Lock()
        self._last_turn = self._last_sent = self._paused_until = -math.inf

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, monotonic() + seconds)

    async def wait(self, check: Callable[[], None]) -> None:
        """Waits for the next turn. `check` raises if the host has since asked to be left alone."""
        async with self._line:
            check()
            while (left := self._next_turn() - monotonic()) > 0:
                await asyncio.sleep(left)
                check()
            self._last_turn = monotonic()

    async def before_sending(self) -> None:
        """Connecting takes a varying time, so the gap is made good again on the open connection."""
        while (left := self._last_sent + self.delay - monotonic()) > 0:
            await asyncio.sleep(left)
        self._last_sent = monotonic()

    def seconds_to_next(self) -> float:
        return max(0.0, self._next_turn() - monotonic())

    def _next_turn(self) -> float:
        return max(self._last_turn + self.delay, self._last_sent + self.delay, self._paused_until)
