"""An httpx transport: httpcore's HTTP/1.1 connections, on checked sockets, kept by origin.

httpx's own has no place for the address check, and each request searches the connections of every host.
"""

import asyncio
import re
from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import dataclass

import httpcore
import httpx

from resources.fetcher.connecting import Connector
from resources.fetcher.errors import BadReply, FetchError, Unreachable
from resources.fetcher.stream import DROPPED, Stream

IDLE_SECONDS = 5.0  # then a connection is closed, or those of finished visits would use up the open files

_PARSERS_WORDS = re.compile(r"[A-Za-z][A-Za-z /,-]{0,80}")  # before it quotes the site


@dataclass(eq=False, slots=True)
class _Connection:
    origin: str
    stream: Stream
    http: httpcore.AsyncHTTP11Connection


class Transport(httpx.AsyncBaseTransport):
    """A request's extensions give its `origin`, and what to await `before_sending` on the open connection."""

    def __init__(self, connector: Connector) -> None:
        self._connector = connector
        self._idle: defaultdict[str, dict[_Connection, asyncio.TimerHandle]] = defaultdict(dict)
        self._overrunning: set[str] = set()  # origins that send more than a reply states

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url, origin = request.url, request.extensions["origin"]
        address = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        kept = self._take_idle(origin)
        connection = kept or await self._connect(origin, address)
        stream = connection.stream
        try:
            await request.extensions["before_sending"]()
            stream.expect_reply()
            response = await connection.http.handle_async_request(
                httpcore.Request(
                    request.method, address, headers=request.headers.raw, content=request.content
                )
            )
            if stream.awaits_reply:
                raise httpcore.RemoteProtocolError("it was sent before we asked")
        except BaseException as error:
            stream.close()
            if not isinstance(error, httpcore.ProtocolError):
                raise
            if kept and not stream.ended:  # what the last reply left behind is no answer to this request
                self._overrunning.add(origin)
                raise Unreachable(DROPPED) from None
            raise _in_plain_words(error, stream) from None
        return httpx.Response(
            response.status, headers=response.headers, stream=_Content(self, connection, response)
        )

    async def aclose(self) -> None:
        for idle in self._idle.values():
            for connection in list(idle):
                self._close_idle(connection)
        self._connector.close()
        await asyncio.sleep(0)  # the loop closes a socket at its next turn

    def release(self, connection: _Connection) -> None:
        if connection.http.is_idle() and connection.origin not in self._overrunning:
            timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._close_idle, connection)
            self._idle[connection.origin][connection] = timer
        else:
            connection.stream.close()

    async def _connect(self, origin: str, address: httpcore.URL) -> _Connection:
        stream = await self._connector.connect(origin)
        return _Connection(origin, stream, httpcore.AsyncHTTP11Connection(address.origin, stream))

    def _take_idle(self, origin: str) -> _Connection | None:
        while self._idle[origin]:
            connection, timer = self._idle[origin].popitem()
            timer.cancel()
            if connection.stream.is_quiet:
                return connection
            connection.stream.close()
        return None

    def _close_idle(self, connection: _Connection) -> None:
        self._idle[connection.origin].pop(connection).cancel()
        connection.stream.close()


class _Content(httpx.AsyncByteStream):
    def __init__(self, transport: Transport, connection: _Connection, response: httpcore.Response) -> None:
        self._transport, self._connection, self._response = transport, connection, response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            async for chunk in self._response.aiter_stream():
                yield chunk
        except httpcore.ProtocolError as error:
            raise _in_plain_words(error, self._connection.stream) from None

    async def aclose(self) -> None:
        try:
            await self._response.aclose()
        finally:
            self._transport.release(self._connection)


def _in_plain_words(error: Exception, stream: Stream) -> FetchError:
    if stream.ended:
        return Unreachable(DROPPED)
    cause = _PARSERS_WORDS.search(str(error))
    return BadReply("the reply is not valid HTTP" + (f" ({cause[0].strip()})" if cause else ""))
