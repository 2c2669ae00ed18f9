"""One request and its reply, over httpx's aiohttp transport. Nothing else in the fetcher knows either."""

import asyncio
import os
import socket
import ssl
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, partial

import aiohttp
import httpx
from aiohttp.connector import Connection
from httpx_aiohttp import AiohttpTransport

from resources.fetcher.addresses import NotPublic, guarded_socket
from resources.fetcher.body import Body
from resources.fetcher.errors import BadReply, FetchError, Refused, TooSlow, Unreachable
from resources.fetcher.reply import Reply
from resources.fetcher.resolver import Resolver
from resources.fetcher.urls import escaped
from resources.settings import Network

CONNECT_SECONDS = 15.0
SILENCE_SECONDS = 20.0
LONGEST_HEADER = 64 * 1024  # content security policies outgrow aiohttp's 8 KB
LONGEST_VALIDATOR = 512


@dataclass(slots=True)
class _Call:
    """What passes between an exchange and its aiohttp hooks, which the transport has no way to hand on."""

    before_sending: Callable[[], Awaitable[None]]
    content: aiohttp.StreamReader | None = None


_call: ContextVar[_Call] = ContextVar("call")


@dataclass(frozen=True, slots=True)
class Answer:
    reply: Reply
    location: str | None
    retry_after: str | None


class Wire(AiohttpTransport):
    """The bare transport: httpx's client would add only cookies, redirects and CPU time."""

    def __init__(self, allowed: Sequence[Network]) -> None:
        super().__init__(verify=_tls_context())
        self._allowed = allowed
        self._resolver = Resolver()

    def get_client(self) -> aiohttp.ClientSession:
        connector = aiohttp.TCPConnector(
            limit=0,
            resolver=self._resolver,
            ttl_dns_cache=300,
            socket_factory=partial(guarded_socket, self._allowed),
        )
        return aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            request_class=_PacedRequest,
            middlewares=(_once_only,),
            max_line_size=LONGEST_HEADER,
            max_field_size=LONGEST_HEADER,
        )

    async def aclose(self) -> None:
        await super().aclose()
        await self._resolver.close()

    async def exchange(
        self,
        url: str,
        headers: Mapping[str, str],
        max_bytes: int,
        seconds: float,
        before_sending: Callable[[], Awaitable[None]],
    ) -> Answer:
        _call.set(_Call(before_sending))
        timeouts = {"connect": CONNECT_SECONDS, "read": SILENCE_SECONDS}
        body, response = Body(max_bytes), None
        try:
            async with asyncio.timeout(seconds):
                request = httpx.Request("GET", url, headers=headers, extensions={"timeout": timeouts})
                response = await self.handle_async_request(request)
                await _read(response, body)
        except Exception as error:
            # Only a page needs its body whole: any other status speaks for itself.
            if response is None or response.is_success:
                failure = _in_plain_words(error)
                failure.partial = bytes(body)
                raise failure from None
        return _answer(url, response, bytes(body))


class _PacedRequest(aiohttp.ClientRequest):
    async def send(self, conn: Connection) -> aiohttp.ClientResponse:
        await _call.get().before_sending()
        return await super().send(conn)


async def _once_only(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp would repeat a dropped request at once, out of turn."""
    try:
        response = await send(request)
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise _in_plain_words(error) from None
    _call.get().content = response.content
    response.reason = None  # unused, and the transport fails on one that is not UTF-8
    return response


@cache
def _tls_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()


async def _read(response: httpx.Response, body: Body) -> None:
    try:
        body.expect(response.headers.get("content-encoding", ""))
        assert isinstance(response.stream, httpx.AsyncByteStream)
        async for chunk in response.stream:
            body.add(chunk)
        body.finish()
    except httpx.TransportError:
        # When a connection drops, aiohttp raises before it gives up the bytes that did arrive.
        if content := _call.get().content:
            body.add(b"".join(content._buffer)[content._buffer_offset :])
        raise
    finally:
        await response.aclose()


def _answer(url: str, response: httpx.Response, body: bytes) -> Answer:
    headers = {name.lower(): value for name, value in response.headers.raw}
    media_type, _, parameters = (_text(headers.get(b"content-type")) or "").lower().partition(";")
    charset = parameters.partition("charset=")[2].partition(";")[0].strip("\"' ")
    etag, last_modified = _text(headers.get(b"etag")), _text(headers.get(b"last-modified"))
    reply = Reply(
        url, response.status_code, body, charset or None, media_type.strip() or None, etag, last_modified
    )
    location = headers.get(b"location")
    return Answer(reply, escaped(location) if location else None, _text(headers.get(b"retry-after")))


def _text(value: bytes | None) -> str | None:
    """A header that is safe to store and to send back."""
    text = (value or b"").decode("latin-1")
    return text if 0 < len(text) <= LONGEST_VALIDATOR and text.isascii() and text.isprintable() else None


def _in_plain_words(error: BaseException) -> FetchError:
    if isinstance(error, httpx.HTTPError) and error.__cause__:
        error = error.__cause__
    if isinstance(error, aiohttp.ClientConnectorError) and error.__cause__:
        error = error.__cause__
    match error:
        case FetchError():
            return error
        case NotPublic():
            return Refused(f"{error.address} is not a public address, nor in YARDWATCH_ALLOW_NETWORKS")
        case aiohttp.ConnectionTimeoutError():
            return TooSlow(f"the site did not accept a connection within {CONNECT_SECONDS:g} s")
        case aiohttp.SocketTimeoutError():
            return TooSlow(f"the site sent nothing for {SILENCE_SECONDS:g} s")
        case TimeoutError():
            return TooSlow("the site did not finish its reply in time")
        case socket.gaierror():
            return Unreachable("the site's name could not be looked up")
        case ssl.SSLCertVerificationError():
            return Unreachable(f"the site's certificate is not valid ({error.verify_message})")
        case ssl.SSLError():
            return Unreachable("a secure connection could not be made")
        case aiohttp.ClientConnectionError() | aiohttp.ClientPayloadError():
            return Unreachable("the connection dropped before the reply was whole")
        case OSError():
            return Unreachable(
                f"could not connect ({os.strerror(error.errno or 0).lower()})"
                if error.errno
                else "could not connect"
            )
        case httpx.InvalidURL() | aiohttp.InvalidURL():
            return Unreachable("the URL is not a usable web address")
    return BadReply("the reply is not valid HTTP")
