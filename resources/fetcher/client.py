"""A request from start to end: robots.txt, redirects, and a certificate chain that must be completed."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from datetime import datetime
from importlib.metadata import version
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
    Misconfigured,
    RedirectLoop,
    Refused,
    TooLarge,
    UnknownIssuer,
    Unreachable,
)
from resources.fetcher.messages import Call, Reply
from resources.fetcher.refresh import refresh_target
from resources.fetcher.robots import Robots
from resources.fetcher.sending import Allowance, Sender
from resources.fetcher.urls import Target, host_of, target_of
from resources.settings import Settings

if TYPE_CHECKING:
    from resources.fetcher.wire import Exchange

MAX_BYTES = 10 * 1024 * 1024
MAX_CERTIFICATE_BYTES = 64 * 1024
DEADLINE_SECONDS = 20.0
MAX_REDIRECTS = 10

_VALIDATORS = ("if-none-match", "if-modified-since")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
# Who is asking, and how the bytes travel, are not for a site's script to say.
_OUR_HEADERS = re.compile(
    r"user-agent|sec-ch-.*|host|accept-encoding|content-length|transfer-encoding|connection|upgrade|expect|te"
)


class Fetcher:
    """One for each process, used as `async with Fetcher(settings) as fetcher`.

    Any HTTP status is a Reply, and all else is a FetchError. Waits for a turn do not spend a `deadline`.
    """

    def __init__(
        self,
        settings: Settings,
        not_before: Mapping[str, datetime] = MappingProxyType({}),
        claims: Claims | None = None,
    ) -> None:
        self.settings = settings
        self.user_agent = user_agent(settings)
        self._sender = Sender(settings, not_before, claims)
        self.waits = self._sender.waits
        self._robots: dict[str, Robots | FetchError] = {}
        self._robots_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._headers = {"User-Agent": self.user_agent, "accept": "*/*", "Accept-Encoding": "gzip"}

    async def __aenter__(self) -> "Fetcher":
        self._sender.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._sender.wire.aclose()

    @property
    def requests_sent(self) -> int:
        return self._sender.requests_sent

    async def get(
        self,
        url: str,
        *,
        etag: str | None = None,
        last_modified: str | None = None,
        max_bytes: int = MAX_BYTES,
        deadline: float = DEADLINE_SECONDS,
    ) -> Reply:
        validators = {"If-None-Match": etag, "If-Modified-Since": last_modified}
        call = Call(url, headers={name: text for name, text in validators.items() if text})
        return await self._follow(call, Allowance(max_bytes, deadline), crawling=True)

    async def call(
        self, call: Call, *, max_bytes: int = MAX_BYTES, deadline: float = DEADLINE_SECONDS
    ) -> Reply:
        """Its headers and body, which may hold a key, never follow a redirect to another origin."""
        call = replace(call, headers=_sendable(call.headers, without="cookie"))
        return await self._follow(call, Allowance(max_bytes, deadline), crawling=True)

    async def relay(self, call: Call) -> Reply:
        """One hop for a browser, which has its own cookies and asks for a redirect's target itself."""
        target = _usable(call.url)
        await self._check_robots(target)
        call = replace(call, headers=_sendable(call.headers))
        return (await self._ask(target, call, Allowance(MAX_BYTES, DEADLINE_SECONDS))).reply

    async def download(self, url: str, *, max_bytes: int, deadline: float) -> Reply:
        """For a file whose owner gave us its address, to which robots.txt does not speak."""
        return await self._follow(Call(url), Allowance(max_bytes, deadline))

    async def robots(self, url: str) -> Robots:
        """The rules of the URL's host. Raises a FetchError when nothing there may be asked for."""
        return await self._robots_of(_usable(url))

    def delay_of(self, url: str) -> float | None:
        """The Crawl-delay of the URL's host, or None if its robots.txt has not been read."""
        found = self._robots.get(host_of(url))
        return found.crawl_delay if isinstance(found, Robots) else None

    async def _check_robots(self, target: Target, redirects: tuple[tuple[int, str], ...] = ()) -> None:
        if not (await self._robots_of(target)).allows(target.url):
            forbidden = Disallowed(f"robots.txt forbids {target.url[:200]}")
            forbidden.redirects = redirects
            raise forbidden

    async def _robots_of(self, target: Target) -> Robots:
        if target.host not in self._robots:
            async with self._robots_locks[target.host]:
                if target.host not in self._robots:
                    self._keep_robots(target.host, await self._read_robots(f"{target.origin}/robots.txt"))
        found = self._robots[target.host]
        if isinstance(found, FetchError):
            raise copy(found)  # or one traceback would grow with every request
        return found

    async def _read_robots(self, url: str) -> Robots | FetchError:
        try:
            try:
                reply = await self._follow(Call(url), Allowance(robots.MAX_BYTES, DEADLINE_SECONDS))
            except TooLarge as error:
                return Robots.from_start(error.partial, url)
            found = Robots.from_reply(reply)
        except RedirectLoop:
            return Robots()
        except AskedToWait:
            raise
        except (Refused, Disallowed, Misconfigured) as error:
            return error
        except FetchError as error:
            return Disallowed(f"{error} (asking for robots.txt, which comes first)", error.reason)
        final = target_of(reply.url)
        if final.url == f"{final.origin}/robots.txt":  # as when a bare name redirects to www
            self._keep_robots(final.host, found)
        return found

    def _keep_robots(self, host: str, found: Robots | FetchError) -> None:
        self._robots[host] = found
        if isinstance(found, Robots):
            self._sender.throttles[host].delay = max(self.settings.host_delay, found.crawl_delay)

    async def _follow(
        self, call: Call, allowance: Allowance, *, crawling: bool = False, mending: bool = False
    ) -> Reply:
        """`crawling` obeys robots.txt and a page's refresh. `mending` is the request for a certificate."""
        url, target = call.url, _usable(call.url)
        redirects: tuple[tuple[int, str], ...] = ()
        while len(redirects) <= MAX_REDIRECTS:
            if crawling:
                await self._check_robots(target, redirects)
            reply, location, _ = await self._ask(target, call, allowance, mending=mending)
            if location:
                status, onward = reply.status, _redirect_target(target, location)
            elif crawling and (refreshed := refresh_target(reply)):
                status, onward = 302, refreshed
            else:
                return replace(reply, url=reply.url if redirects else url, redirects=redirects)
            call = _redirected(call, status, same_origin=onward.origin == target.origin)
            target, redirects = onward, (*redirects, (status, onward.url))
        raise RedirectLoop(f"it still redirects after {MAX_REDIRECTS} hops")

    async def _ask(
        self, target: Target, call: Call, allowance: Allowance, *, mending: bool = False
    ) -> "Exchange":
        headers = self._headers | {name: text for name, text in call.headers.items() if _is_plain(text)}
        call = Call(target.url, call.method, headers, call.body)
        try:
            return await self._sender.ask(target, call, allowance)
        except UnknownIssuer:
            if mending or not await self._complete_chain(target, allowance):
                raise
        return await self._sender.ask(target, call, allowance)

    async def _complete_chain(self, target: Target, allowance: Allowance) -> bool:
        shared = Allowance(MAX_CERTIFICATE_BYTES, allowance.seconds)

        async def download(url: str) -> bytes:
            return (await self._follow(Call(url), shared, mending=True)).body

        try:
            return await self._sender.wire.connector.complete_chain(target.origin, download)
        finally:
            allowance.seconds = shared.seconds


def user_agent(settings: Settings) -> str:
    contact = f"; +{settings.contact}" if settings.contact else ""
    return f"{robots.PRODUCT_TOKEN}/{version('yardwatch')} (used-car market crawler{contact})"


def _sendable(headers: Mapping[str, str], without: str = "") -> dict[str, str]:
    return {
        name.lower(): text.strip()
        for name, text in headers.items()
        if _HEADER_NAME.fullmatch(name)
        and not _OUR_HEADERS.fullmatch(name.lower())
        and name.lower() != without
    }


def _is_plain(text: str) -> bool:
    return text.isascii() and text.isprintable()


def _redirected(call: Call, status: int, *, same_origin: bool) -> Call:
    repeated = status in (307, 308)
    if not same_origin:
        if repeated and call.body:
            raise BadReply("it redirects to another site, which is not sent what was meant for this one")
        return Call(call.url)
    # A 304 from a redirect's target would hide that the page has moved.
    dropped = _VALIDATORS if repeated else (*_VALIDATORS, "content-type")
    headers = {name: text for name, text in call.headers.items() if name.lower() not in dropped}
    return replace(call, headers=headers) if repeated else Call(call.url, headers=headers)


def _redirect_target(source: Target, location: str) -> Target:
    try:
        return target_of(urljoin(source.url, location))
    except ValueError:
        raise BadReply(f"it redirects to {location[:200]}, which is no web address") from None


def _usable(url: str) -> Target:
    try:
        return target_of(url)
    except ValueError:
        raise Unreachable(f"{url[:200]!r} is not a usable web address") from None
