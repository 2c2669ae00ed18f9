"""One hop of a request: its turn at the host, its retries, and the waits that the host asks for."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from time import monotonic
from typing import TYPE_CHECKING

from resources.fetcher.claims import Claims
from resources.fetcher.cookies import Jar, current_jar
from resources.fetcher.errors import AskedToWait, Unreachable
from resources.fetcher.messages import Call
from resources.fetcher.retry_after import seconds_to_wait
from resources.fetcher.throttle import HostThrottle
from resources.fetcher.urls import Target
from resources.settings import Settings

if TYPE_CHECKING:
    from resources.fetcher.wire import Exchange

RETRIES = 2
LONGEST_PAUSE = 30.0  # a longer Retry-After ends the visit
BACK_OFF_SECONDS = (0.02, 4.0)  # the first back-off is the host's delay, kept within these; the next doubles


@dataclass(slots=True)
class Allowance:
    """What one request may still spend, over all its retries and redirects, and the cookies that it has."""

    max_bytes: int
    seconds: float
    paused: float = 0.0
    jar: Jar = field(default_factory=current_jar)


class Sender:
    def __init__(self, settings: Settings, not_before: Mapping[str, datetime], claims: Claims | None) -> None:
        self.waits = dict(not_before)
        self.requests_sent = 0
        self.throttles: defaultdict[str, HostThrottle] = defaultdict(
            lambda: HostThrottle(settings.host_delay)
        )
        self._settings, self._clock, self._claims = settings, settings.clock, claims

    def open(self) -> None:
        from resources.fetcher.wire import Wire  # httpx is slow to load, and most commands fetch nothing

        self.wire = Wire(self._settings.allow_networks)

    async def ask(self, target: Target, call: Call, allowance: Allowance) -> "Exchange":
        attempt = 0
        while True:
            try:
                exchange = await self._send(target, call, allowance, asked=attempt > 0)
            except Unreachable:
                if attempt == RETRIES or allowance.seconds <= 0:
                    raise
            else:
                spent = attempt == RETRIES or allowance.seconds <= 0 or allowance.paused > LONGEST_PAUSE
                if spent or not _is_busy(exchange.reply.status):
                    return exchange
            throttle = self.throttles[target.host]
            throttle.pause(min(max(throttle.delay, BACK_OFF_SECONDS[0]), BACK_OFF_SECONDS[1]) * 2**attempt)
            attempt += 1

    async def _send(self, target: Target, call: Call, allowance: Allowance, *, asked: bool) -> "Exchange":
        host, claims, throttle = target.host, self._claims, self.throttles[target.host]
        async with throttle.in_flight:
            if claims:
                await claims.take(host)
            try:
                await throttle.wait(lambda: self._check_wait(host, asked))
                self.requests_sent += 1
                started = monotonic()
                try:
                    exchange = await self.wire.exchange(
                        target, call.headers, call.method, call.body, allowance, throttle.before_sending
                    )
                finally:
                    allowance.seconds -= monotonic() - started
                pause = self._honour(host, exchange, allowance)
            finally:
                if claims:
                    claims.give_up(host, throttle.seconds_to_next())
        if exchange.location and pause:  # the wait is for the redirected request, whichever host gets it
            await asyncio.sleep(pause)
        return exchange

    def _honour(self, host: str, exchange: "Exchange", allowance: Allowance) -> float:
        if not exchange.retry_after or not (exchange.location or _is_busy(exchange.reply.status)):
            return 0.0
        now = self._clock.now()
        seconds = seconds_to_wait(exchange.retry_after, now) or 0.0
        allowance.paused += seconds
        if (allowance.paused if exchange.location else seconds) > LONGEST_PAUSE:
            self.waits[host] = max(now + timedelta(seconds=seconds), self.waits.get(host, now))
            raise AskedToWait(self.waits[host].astimezone(self._settings.timezone), asked=True)
        self.throttles[host].pause(seconds)
        return seconds

    def _check_wait(self, host: str, asked: bool) -> None:
        if (until := self.waits.get(host)) and until > self._clock.now():
            raise AskedToWait(until.astimezone(self._settings.timezone), asked)


def _is_busy(status: int) -> bool:
    return status == 429 or 500 <= status < 600
