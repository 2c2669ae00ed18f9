"""One request and its reply, over aiohttp."""

import asyncio
import os
import socket
import ssl
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextvars import ContextVar
from functools import cache, partial
from typing import NamedTuple

import aiohttp
import certifi
from aiohttp.connector import Connection
from aiohttp.http import HttpProcessingError
from yarl import URL

from resources.fetcher.addresses import NotPublic, guarded_socket
from resources.fetcher.body import Body
from resources.fetcher.errors import BadReply, FetchError, Refused, TooSlow, Unreachable
from resources.fetcher.reply import Reply
from resources.fetcher.resolver import Resolver
from resources.fetcher.urls import escaped
from resources.settings import Network

CONNECT_SECONDS = 15.0
SILENCE_SECONDS = 20.0
IDLE_SECONDS = 5.0  # then a connection is closed, or those of finished visits would use up the open files
LONGEST_HEADER = 64 * 1024  # content security policies outgrow aiohttp's 8 KB
LONGEST_VALIDATOR = 512

_TO_CONNECT = aiohttp.ClientTimeout(connect=CONNECT_SECONDS)
_TO_CONNECT_AND_HEAR = aiohttp.ClientTimeout(connect=CONNECT_SECONDS, sock_read=SILENCE_SECONDS)

# aiohttp has no way to hand a value on to the request that it builds.
_before_sending: ContextVar[Callable[[], Awaitable[None]]] = ContextVar("before_sending")


class Exchange(NamedTuple):
    reply: Reply
    location: str | None
    retry_after: str | None


class Wire:
    """Make it in a running event loop. It keeps no cookies, follows no redirects and knows no proxy."""

    def __init__(self, allowed: Sequence[Network]) -> None:
        self._resolver = Resolver()
        connector = aiohttp.TCPConnector(
            limit=0,
            resolver=self._resolver,
            ttl_dns_cache=300,
            keepalive_timeout=IDLE_SECONDS,
            socket_factory=partial(guarded_socket, allowed),
        )
        self._session = aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            request_class=_PacedRequest,
            middlewares=(_once_only,),
            auto_decompress=False,
            max_line_size=LONGEST_HEADER,
            max_field_size=LONGEST_HEADER,
        )

    async def aclose(self) -> None:
        await self._session.close()
        await self._resolver.close()

    async def exchange(
        self,
        url: str,
        headers: Mapping[str, str],
        max_bytes: int,
        seconds: float,
        before_sending: Callable[[], Awaitable[None]],
    ) -> Exchange:
        _before_sending.set(before_sending)
        body, status = Body(max_bytes), None
        try:
            async with asyncio.timeout(seconds):
                response = await self._session.get(
                    URL(url, encoded=True),
                    headers=headers,
                    allow_redirects=False,
                    # Listening for silence costs a timer a packet, and a short deadline comes first anyway.
                    timeout=_TO_CONNECT_AND_HEAR if seconds > SILENCE_SECONDS else _TO_CONNECT,
                    ssl=_tls_context() if url.startswith("https:") else True,
                )
                status, heard = response.status, {name.lower(): text for name, text in response.raw_headers}
                await _read(response, heard.get(b"content-encoding"), body)
        except Exception as error:
            # Only a page needs its body whole: any other status speaks for itself.
            if status is None or 200 <= status < 300:
                failure = _in_plain_words(error)
                failure.partial = bytes(body)
                raise failure from None
        return _exchange(url, status, heard, bytes(body))


class _PacedRequest(aiohttp.ClientRequest):
    async def send(self, conn: Connection) -> aiohttp.ClientResponse:
        await _before_sending.get()()
        return await super().send(conn)


async def _once_only(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp would repeat a dropped request at once, out of turn."""
    try:
        return await send(request)
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise _in_plain_words(error) from None


@cache
def _tls_context() -> ssl.SSLContext:
    file, folder = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
    return ssl.create_default_context(cafile=file or (None if folder else certifi.where()), capath=folder)


async def _read(response: aiohttp.ClientResponse, encoding: bytes | None, body: Body) -> None:
    content = response.content
    try:
        if encoding:
            body.expect(encoding.decode("latin-1"))
        while chunk := await content.readany():
            body.add(chunk)
        body.finish()
    except (aiohttp.ClientError, HttpProcessingError):
        # When a connection drops, aiohttp raises before it gives up the bytes that did arrive.
        body.add(b"".join(content._buffer)[content._buffer_offset :])
        raise
    finally:
        response.release()  # closes the connection, unless the reply was read to its end


def _exchange(url: str, status: int, headers: Mapping[bytes, bytes], body: bytes) -> Exchange:
    parameters = (_text(headers.get(b"content-type")) or "").lower().partition(";")[2]
    charset = parameters.partition("charset=")[2].partition(";")[0].strip("\"' ")
    etag, last_modified = _text(headers.get(b"etag")), _text(headers.get(b"last-modified"))
    location = headers.get(b"location")
    return Exchange(
        Reply(url, status, body, charset or None, etag, last_modified),
        escaped(location) if location else None,
        _text(headers.get(b"retry-after")),
    )


def _text(value: bytes | None) -> str | None:
    """A header that is safe to store and to send back."""
    if not value:
        return None
    text = value.decode("latin-1")
    return text if len(text) <= LONGEST_VALIDATOR and text.isascii() and text.isprintable() else None


def _in_plain_words(error: BaseException) -> FetchError:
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
        case aiohttp.InvalidURL():
            return Unreachable("the URL is not a usable web address")
    return BadReply("the reply is not valid HTTP")
