"""One request and its reply, through httpx."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing
from http.cookiejar import CookieJar
from typing import NamedTuple

import httpx

from resources.fetcher.body import Body
from resources.fetcher.connecting import Connector
from resources.fetcher.errors import FetchError, TooSlow, Unreachable
from resources.fetcher.messages import Reply
from resources.fetcher.sending import Allowance
from resources.fetcher.transport import Transport
from resources.fetcher.urls import Target, escaped
from resources.settings import Network

LONGEST_VALIDATOR = 512

_REDIRECTS = (301, 302, 303, 307, 308)


class Exchange(NamedTuple):
    reply: Reply
    location: str | None  # of a redirect
    retry_after: str | None


class Wire:
    def __init__(self, allowed: Sequence[Network]) -> None:
        self.connector = Connector(allowed)
        self._client = httpx.AsyncClient(
            transport=Transport(self.connector),
            cookies=_NoCookies(),
            event_hooks={"response": [_set_headers_aside]},
            trust_env=False,  # a proxy would make the connection, out of the address check's sight
        )

    async def aclose(self) -> None:
        await self._client.aclose()

    async def exchange(
        self,
        target: Target,
        headers: Mapping[str, str],
        method: str,
        content: bytes,
        allowance: Allowance,
        before_sending: Callable[[], Awaitable[None]],
    ) -> Exchange:
        body, response = Body(allowance.max_bytes), None
        try:
            request = httpx.Request(
                method,
                target.url,
                headers=headers,
                content=content,
                extensions={"origin": target.origin, "before_sending": before_sending},
            )
        except (httpx.InvalidURL, UnicodeError):
            raise Unreachable(f"{target.url[:200]!r} is not a usable web address") from None
        allowance.jar.add_to(request)
        try:
            async with asyncio.timeout(allowance.seconds):
                async with aclosing(await self._client.send(request, stream=True)) as response:
                    received: dict[str, str] = response.extensions["headers"]
                    if "set-cookie" in received:
                        allowance.jar.take_from(response)
                    body.expect(received.get("content-encoding", ""))
                    async for chunk in response.aiter_raw():  # httpx would unpack without a cap
                        body.add(chunk)
                    body.finish()
        except (FetchError, TimeoutError) as error:
            # Only a page needs its body whole: any other status speaks for itself.
            if response is None or response.is_success:
                late = TooSlow("the site did not finish its reply in time")
                failure = error if isinstance(error, FetchError) else late
                failure.partial = bytes(body)
                raise failure from None
        return _exchange(target.url, response.status_code, received, bytes(body))


class _NoCookies(CookieJar):
    """The client serves every visit, so it must keep no cookies of its own."""

    def extract_cookies(self, response: object, request: object) -> None:
        pass


async def _set_headers_aside(response: httpx.Response) -> None:
    """httpx raises on a Location that it dislikes, even one that it is not to follow, so it sees none."""
    headers: dict[str, str] = {}
    for raw_name, raw_text in response.headers.raw:
        name = raw_name.decode().lower()
        text = escaped(raw_text) if name == "location" else raw_text.decode("latin-1")
        headers[name] = f"{headers[name]}\n{text}" if name in headers else text
    response.extensions["headers"] = headers
    if "location" in headers:
        del response.headers["location"]


def _exchange(url: str, status: int, headers: dict[str, str], body: bytes) -> Exchange:
    def first(name: str) -> str:
        return headers.get(name, "").partition("\n")[0]

    def storable(name: str) -> str | None:
        text = first(name)
        return text if 0 < len(text) <= LONGEST_VALIDATOR and text.isascii() and text.isprintable() else None

    parameters = (storable("content-type") or "").lower().partition(";")[2]
    charset = parameters.partition("charset=")[2].partition(";")[0].strip("\"' ")
    return Exchange(
        Reply(url, status, body, charset or None, storable("etag"), storable("last-modified"), (), headers),
        (first("location") or None) if status in _REDIRECTS else None,
        storable("retry-after"),
    )
