"""A GET from start to end: robots.txt, turns, retries and redirects."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from importlib.metadata import version
from time import monotonic
from types import MappingProxyType
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from resources.fetcher import robots
from resources.fetcher.claims import Claims
from resources.fetcher.errors import (
    AskedToWait,
    BadReply,
    Disallowed,
    FetchError,
    RedirectLoop,
    Refused,
    TooLarge,
    Unreachable,
)
from resources.fetcher.reply import Reply
from resources.fetcher.retry_after import seconds_to_wait
from resources.fetcher.robots import Robots
from resources.fetcher.turns import Turns
from resources.fetcher.urls import Target, target_of
from resources.settings import Settings

if TYPE_CHECKING:
    from resources.fetcher.wire import Exchange

MAX_BYTES = 10 * 1024 * 1024
DEADLINE_SECONDS = 20.0
MAX_REDIRECTS = 10
RETRIES = 2
LONGEST_PAUSE = 30.0  # a longer Retry-After ends the visit
BACK_OFF_SECONDS = (0.02, 4.0)  # the first back-off is the host's delay, kept within these; the next doubles

_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(slots=True)
class _Allowance:
    """What one GET may still spend, over all its retries and redirects."""

    max_bytes: int
    seconds: float


class Fetcher:
    """One for each process, used as `async with Fetcher(settings) as fetcher`."""

    def __init__(
        self,
        settings: Settings,
        not_before: Mapping[str, datetime] = MappingProxyType({}),
        claims: Claims | None = None,
    ) -> None:
        self._claims = claims
        self.waits = dict(not_before)
        self.requests_sent = 0
        self._settings = settings
        self._clock = settings.clock
        self._turns: defaultdict[str, Turns] = defaultdict(lambda: Turns(settings.host_delay))
        self._robots: dict[str, Robots | Refused | Disallowed] = {}
        self._robots_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._headers = {"User-Agent": user_agent(settings), "Accept": "*/*", "Accept-Encoding": "gzip"}

    async def __aenter__(self) -> "Fetcher":
        # aiohttp takes a sixth of a second to load, which commands that fetch nothing are spared.
        from resources.fetcher.wire import Wire

        self._wire = Wire(self._settings.allow_networks)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._wire.aclose()

    async def get(
        self,
        url: str,
        *,
        etag: str | None = None,
        last_modified: str | None = None,
        max_bytes: int = MAX_BYTES,
        deadline: float = DEADLINE_SECONDS,
    ) -> Reply:
        """Any HTTP status is a Reply; all else is a FetchError. Waits for a turn do not spend `deadline`."""
        validators = {}
        for name, text in (("If-None-Match", etag), ("If-Modified-Since", last_modified)):
            if text and text.isascii() and text.isprintable():
                validators[name] = text
        return await self._follow(url, validators, _Allowance(max_bytes, deadline), obey_robots=True)

    async def download(self, url: str, *, max_bytes: int, deadline: float) -> Reply:
        """For a file whose owner gave us its address, to which robots.txt does not speak."""
        return await self._follow(url, {}, _Allowance(max_bytes, deadline), obey_robots=False)

    async def robots(self, url: str) -> Robots:
        """The rules of the URL's host. Raises a FetchError when nothing there may be asked for."""
        return await self._robots_of(_usable(url))

    async def _robots_of(self, target: Target) -> Robots:
        if target.host not in self._robots:
            async with self._robots_locks[target.host]:
                if target.host not in self._robots:
                    self._keep_robots(target.host, await self._read_robots(f"{target.origin}/robots.txt"))
        found = self._robots[target.host]
        if isinstance(found, FetchError):
            raise type(found)(*found.args)  # afresh, or one traceback would grow with every request
        return found

    async def _read_robots(self, url: str) -> Robots | Refused | Disallowed:
        try:
            try:
                reply = await self._follow(
                    url, {}, _Allowance(robots.MAX_BYTES, DEADLINE_SECONDS), obey_robots=False
                )
            except TooLarge as error:
                return Robots.from_start(error.partial, url)
            found = Robots.from_reply(reply)
        except RedirectLoop:
            return Robots()
        except AskedToWait:
            raise
        except (Refused, Disallowed) as error:
            return error
        except FetchError as error:
            return Disallowed(f"{error} (asking for robots.txt, without which nothing may be crawled)")
        final = target_of(reply.url)
        if final.url == f"{final.origin}/robots.txt":  # as when a bare name redirects to www
            self._keep_robots(final.host, found)
        return found

    def _keep_robots(self, host: str, found: Robots | Refused | Disallowed) -> None:
        self._robots[host] = found
        if isinstance(found, Robots):
            self._turns[host].delay = max(self._settings.host_delay, found.crawl_delay)

    async def _follow(
        self, url: str, validators: dict[str, str], allowance: _Allowance, *, obey_robots: bool
    ) -> Reply:
        target = _usable(url)
        redirects: list[tuple[int, str]] = []
        while len(redirects) <= MAX_REDIRECTS:
            if obey_robots and not (await self._robots_of(target)).allows(target.url):
                forbidden = Disallowed(f"robots.txt forbids {target.url[:200]}")
                forbidden.redirects = tuple(redirects)
                raise forbidden
            # A 304 from a redirect's target would hide that the page has moved.
            headers = self._headers if redirects else self._headers | validators
            reply, location, _ = await self._ask(target, headers, allowance)
            if reply.status not in _REDIRECTS or location is None:
                if redirects:
                    return replace(reply, redirects=tuple(redirects))
                return reply if reply.url == url else replace(reply, url=url)
            try:
                target = target_of(urljoin(target.url, location))
            except ValueError:
                raise BadReply(f"it redirects to {location[:200]}, which is no web address") from None
            redirects.append((reply.status, target.url))
        raise RedirectLoop(f"it still redirects after {MAX_REDIRECTS} hops")

    async def _ask(self, target: Target, headers: Mapping[str, str], allowance: _Allowance) -> "Exchange":
        attempt, paused = 0, 0.0
        while True:
            try:
                exchange = await self._send(target, headers, allowance, asked=attempt > 0)
            except Unreachable:
                if attempt == RETRIES or allowance.seconds <= 0:
                    raise
            else:
                if not _is_busy(exchange.reply.status) or attempt == RETRIES or allowance.seconds <= 0:
                    return exchange
                paused += seconds_to_wait(exchange.retry_after, self._clock.now()) or 0.0
                if paused > LONGEST_PAUSE:
                    return exchange
            turns = self._turns[target.host]
            turns.pause(min(max(turns.delay, BACK_OFF_SECONDS[0]), BACK_OFF_SECONDS[1]) * 2**attempt)
            attempt += 1

    async def _send(
        self, target: Target, headers: Mapping[str, str], allowance: _Allowance, *, asked: bool
    ) -> "Exchange":
        host, claims, turns = target.host, self._claims, self._turns[target.host]
        async with turns.in_flight:
            if claims:
                await claims.take(host)
            try:
                await turns.wait(lambda: self._check_wait(host, asked))
                self.requests_sent += 1
                started = monotonic()
                try:
                    exchange = await self._wire.exchange(
                        target, headers, allowance.max_bytes, allowance.seconds, turns.before_sending
                    )
                finally:
                    allowance.seconds -= monotonic() - started
                if _is_busy(exchange.reply.status):
                    self._honour(host, exchange.retry_after)
                return exchange
            finally:
                if claims:
                    claims.give_up(host, turns.seconds_to_next())

    def _honour(self, host: str, retry_after: str | None) -> None:
        now = self._clock.now()
        seconds = seconds_to_wait(retry_after, now) or 0.0
        if seconds > LONGEST_PAUSE:
            self.waits[host] = max(now + timedelta(seconds=seconds), self.waits.get(host, now))
            raise AskedToWait(self.waits[host], asked=True)
        self._turns[host].pause(seconds)

    def _check_wait(self, host: str, asked: bool) -> None:
        if (until := self.waits.get(host)) and until > self._clock.now():
            raise AskedToWait(until, asked)


def user_agent(settings: Settings) -> str:
    contact = f"; +{settings.contact}" if settings.contact else ""
    return f"{robots.PRODUCT_TOKEN}/{version('yardwatch')} (used-car market crawler{contact})"


def _is_busy(status: int) -> bool:
    return status == 429 or 500 <= status < 600


def _usable(url: str) -> Target:
    try:
        return target_of(url)
    except ValueError:
        raise Unreachable(f"{url[:200]!r} is not a usable web address") from None
