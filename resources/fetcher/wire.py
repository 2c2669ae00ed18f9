"""One request and its reply, over aiohttp's connections and parser.

Its ClientSession would double the CPU time, for cookies, redirects and repeats that we must not have.
"""

import asyncio
import os
import re
import socket
import ssl
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

import aiohttp
import certifi
from aiohttp.connector import Connection
from aiohttp.http import HttpProcessingError, RawResponseMessage
from yarl import URL

from resources.fetcher.addresses import NotPublic, guarded_socket
from resources.fetcher.body import Body
from resources.fetcher.errors import BadReply, FetchError, Refused, TooSlow, Unreachable
from resources.fetcher.reply import Reply
from resources.fetcher.resolver import Resolver
from resources.fetcher.urls import Target, escaped
from resources.settings import Network

CONNECT_SECONDS = 15.0
SILENCE_SECONDS = 20.0
IDLE_SECONDS = 5.0  # then a connection is closed, or those of finished visits would use up the open files
LONGEST_HEADER = 64 * 1024  # content security policies outgrow aiohttp's 8 KB
MOST_HEADERS = 512
LONGEST_VALIDATOR = 512

_PARSERS_WORDS = re.compile(r"[A-Za-z][A-Za-z /,-]{0,80}")  # before it quotes the site
_TO_CONNECT = aiohttp.ClientTimeout(connect=CONNECT_SECONDS)


class Exchange(NamedTuple):
    reply: Reply
    location: str | None
    retry_after: str | None


class Wire:
    """Make it in a running event loop."""

    def __init__(self, allowed: Sequence[Network]) -> None:
        self._resolver = Resolver()
        self._connector = aiohttp.TCPConnector(
            limit=0,
            resolver=self._resolver,
            ttl_dns_cache=300,
            keepalive_timeout=IDLE_SECONDS,
            socket_factory=partial(guarded_socket, allowed),
        )
        self._sites: dict[str, aiohttp.ClientRequest] = {}  # by origin, as the connector wants one named

    async def aclose(self) -> None:
        await self._connector.close()
        await self._resolver.close()

    async def exchange(
        self,
        target: Target,
        headers: Mapping[str, str],
        max_bytes: int,
        seconds: float,
        before_sending: Callable[[], Awaitable[None]],
    ) -> Exchange:
        """The headers must be printable ASCII."""
        body, head, connection = Body(max_bytes), None, None
        try:
            async with asyncio.timeout(seconds):
                site = self._sites.get(target.origin) or self._add_site(target.origin)
                connection = await self._connect(site)
                await before_sending()
                request = _request(target.url.removeprefix(target.origin), site.headers["Host"], headers)
                head, content = await _ask(connection, request, seconds)
                await _read(head, content, body)
                connection.release()
        except Exception as error:
            # Only a page needs its body whole: any other status speaks for itself.
            if head is None or 200 <= head.code < 300:
                failure = _in_plain_words(error)
                failure.partial = bytes(body)
                raise failure from None
        finally:
            if connection:
                connection.close()  # unless it was released, for the next request to use
        return _exchange(target.url, head, bytes(body))

    def _add_site(self, origin: str) -> aiohttp.ClientRequest:
        tls = _tls_context() if origin.startswith("https:") else True
        self._sites[origin] = aiohttp.ClientRequest("GET", URL(origin, encoded=True), ssl=tls)
        return self._sites[origin]

    async def _connect(self, site: aiohttp.ClientRequest) -> Connection:
        try:
            return await self._connector.connect(site, [], _TO_CONNECT)
        except TimeoutError:
            raise TooSlow(f"the site did not accept a connection within {CONNECT_SECONDS:g} s") from None


@cache
def _tls_context() -> ssl.SSLContext:
    file, folder = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
    return ssl.create_default_context(cafile=file or (None if folder else certifi.where()), capath=folder)


def _request(path: str, host: str, headers: Mapping[str, str]) -> bytes:
    lines = "".join([f"{name}: {text}\r\n" for name, text in headers.items()])
    return f"GET {path} HTTP/1.1\r\nHost: {host}\r\n{lines}\r\n".encode("ascii")


async def _ask(
    connection: Connection, request: bytes, seconds: float
) -> tuple[RawResponseMessage, aiohttp.StreamReader]:
    protocol, transport = connection.protocol, connection.transport
    # A site that speaks before it is asked, as some do to close an idle connection, is not answering us.
    if protocol is None or transport is None or transport.is_closing() or protocol.should_close:
        raise aiohttp.ServerDisconnectedError
    protocol.set_response_params(
        read_until_eof=True,
        auto_decompress=False,
        # Listening for silence costs a timer a packet, and a short deadline comes first anyway.
        read_timeout=SILENCE_SECONDS if seconds > SILENCE_SECONDS else None,
        max_line_size=LONGEST_HEADER,
        max_field_size=LONGEST_HEADER,
        max_headers=MOST_HEADERS,
    )
    transport.write(request)
    while True:
        protocol.start_timeout()
        head, content = await protocol.read()
        if not 100 <= head.code < 200 or head.code == 101:  # as against an early hint
            return head, content


async def _read(head: RawResponseMessage, content: aiohttp.StreamReader, body: Body) -> None:
    if encodings := head.headers.getall("Content-Encoding", ()):
        body.expect(",".join(encodings))
    try:
        while chunk := await content.readany():
            body.add(chunk)
    except (aiohttp.ClientError, HttpProcessingError):
        # When a connection drops, aiohttp raises before it gives up the bytes that did arrive.
        body.add(b"".join(content._buffer)[content._buffer_offset :])
        raise
    body.finish()


def _exchange(url: str, head: RawResponseMessage, body: bytes) -> Exchange:
    header = head.headers.get
    parameters = (_text(header("Content-Type")) or "").lower().partition(";")[2]
    charset = parameters.partition("charset=")[2].partition(";")[0].strip("\"' ")
    location = header("Location")
    return Exchange(
        Reply(url, head.code, body, charset or None, _text(header("ETag")), _text(header("Last-Modified"))),
        escaped(location.encode(errors="surrogateescape")) if location else None,
        _text(header("Retry-After")),
    )


def _text(header: str | None) -> str | None:
    """Only what is safe to store and to send back."""
    is_safe = header and len(header) <= LONGEST_VALIDATOR and header.isascii() and header.isprintable()
    return header if is_safe else None


def _in_plain_words(error: BaseException) -> FetchError:
    if isinstance(error, aiohttp.ClientConnectorError) and error.__cause__:
        error = error.__cause__
    match error:
        case FetchError():
            return error
        case NotPublic():
            return Refused(f"{error.address} is not a public address, nor in YARDWATCH_ALLOW_NETWORKS")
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
        case HttpProcessingError() if cause := _PARSERS_WORDS.search(error.message):
            return BadReply(f"the reply is not valid HTTP ({cause[0].strip()})")
    return BadReply("the reply is not valid HTTP")
