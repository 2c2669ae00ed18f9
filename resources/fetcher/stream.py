"""An open socket as httpcore reads it, with each reply's head tidied as a browser would."""

import asyncio
import re
from typing import cast

import httpcore

from resources.fetcher.errors import BadReply, TooSlow, Unreachable

SILENCE_SECONDS = 20.0
LONGEST_HEAD = 100 * 1024
BUFFER_BYTES = 256 * 1024
DROPPED = "the connection dropped before the reply was whole"

_HEAD_END = re.compile(rb"\n\r?\n")
_NAME = rb"[\w!#$%&'*+.^`|~-]++"
_SPACE_BEFORE_COLON = re.compile(rb"(\n%b)[ \t]+:" % _NAME)
_NO_HEADER = re.compile(rb"\n(?!%b:|[ \t])[^\n]*|\n(?i:transfer-encoding:\s*(?:identity|none))\r?" % _NAME)
_CHUNKED_AGAIN = re.compile(rb"\ntransfer-encoding: *chunked\r?(?=\n)", re.IGNORECASE)


class Stream(asyncio.Protocol, httpcore.AsyncNetworkStream):
    def __init__(self) -> None:
        self.awaits_reply = False
        self.ended = False  # the reader has been told that nothing more will come
        self._buffer = bytearray()
        self._news = asyncio.Event()
        self._closed = self._broken = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        self._news.set()
        if len(self._buffer) > BUFFER_BYTES:
            self.transport.pause_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        self._closed, self._broken = True, exc is not None
        self._news.set()

    @property
    def is_quiet(self) -> bool:
        return not (self._buffer or self._closed or self.transport.is_closing())

    def expect_reply(self) -> None:
        # A site that speaks before it is asked, as some do to close an idle connection, is not answering us.
        if not self.is_quiet:
            raise Unreachable(DROPPED)
        self.awaits_reply = True

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        if buffer and not self.transport.is_closing():
            self.transport.write(buffer)

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        if self.awaits_reply:
            await self._tidy_head()
            self.awaits_reply = False
        while not self._buffer and not self._closed:
            await self._more()
        if not self._buffer:
            self.ended = True
            if self._broken:
                raise Unreachable(DROPPED)
        data = bytes(self._buffer[:max_bytes])
        del self._buffer[:max_bytes]
        return data

    async def aclose(self) -> None:
        self.close()

    def close(self) -> None:
        self.transport.abort()  # a polite close of TLS would wait for the site

    async def _more(self) -> None:
        self._news.clear()
        if not self.transport.is_closing():
            self.transport.resume_reading()
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                await self._news.wait()
        except TimeoutError:
            raise TooSlow(f"the site sent nothing for {SILENCE_SECONDS:g} s") from None

    async def _tidy_head(self) -> None:
        searched = 0
        while not (end := _HEAD_END.search(self._buffer, searched, LONGEST_HEAD)):
            if len(self._buffer) >= LONGEST_HEAD:
                raise BadReply(f"the reply's headers are larger than our limit of {LONGEST_HEAD:,} bytes")
            if self._closed:
                return
            searched = max(0, len(self._buffer) - 2)
            await self._more()
        head = _SPACE_BEFORE_COLON.sub(rb"\1:", bytes(self._buffer[: end.start()]).lstrip())
        head = _NO_HEADER.sub(b"", head) + b"\n"
        if (repeats := len(_CHUNKED_AGAIN.findall(head)) - 1) > 0:
            head = _CHUNKED_AGAIN.sub(b"", head, repeats)
        self._buffer[: end.start() + 1] = head
