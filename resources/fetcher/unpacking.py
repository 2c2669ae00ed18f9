"""Unpacks gzip, deflate, Brotli and zstd in bounded pieces, and tells a cut stream from a whole one."""

from collections.abc import Callable, Iterator
from typing import Protocol

import brotli  # type: ignore[import-untyped]
from backports import zstd
from isal import isal_zlib

GZIP_MAGIC = b"\x1f\x8b"
PIECE_BYTES = 256 * 1024
MOST_MEMBERS = 10_000  # packers that start one every 64 KiB need 1,600 for our largest file
ZSTD_WINDOW_BITS = 23  # the 8 MiB that RFC 9659 allows on the web


class Damaged(Exception):
    """The stream is corrupt, so what it has already given may be wrong too."""


class Unpacking(Protocol):
    @property
    def whole(self) -> bool: ...

    def feed(self, data: bytes) -> Iterator[bytes]: ...


class Unpacker:
    """For gzip and deflate."""

    def __init__(self, encoding: str = "gzip") -> None:
        self._is_gzip = encoding != "deflate"
        self._stream: isal_zlib.Decompress | None = None
        self._waiting = b""
        self._members = 0

    @property
    def whole(self) -> bool:
        return self._stream is not None and self._stream.eof and self._waiting != GZIP_MAGIC[:1]

    def feed(self, data: bytes) -> Iterator[bytes]:
        data, self._waiting = self._waiting + data, b""
        while True:
            if self._stream is None or self._stream.eof:
                # A gzip file may have several members, and caches add a footer of plain text after the last.
                if len(data) < 2 or (self._stream and not data.startswith(GZIP_MAGIC)):
                    self._waiting = data[:2]
                    return
                self._members += 1
                if self._members > MOST_MEMBERS:
                    raise Damaged
                self._stream = isal_zlib.decompressobj(self._window_bits(data))
            try:
                piece = self._stream.decompress(data, PIECE_BYTES)
            except isal_zlib.error as error:  # type: ignore[misc]  # its stubs call the class an instance
                raise Damaged from error
            yield piece
            data = self._stream.unused_data if self._stream.eof else self._stream.unconsumed_tail
            if not data and len(piece) < PIECE_BYTES:
                return

    def _window_bits(self, start: bytes) -> int:
        if self._is_gzip:
            return 31
        return 15 if start[0] & 0x0F == 8 else -15  # "deflate" is sent with and without its zlib wrapper


class _Brotli:
    def __init__(self) -> None:
        self._stream = brotli.Decompressor()

    @property
    def whole(self) -> bool:
        return bool(self._stream.is_finished())

    def feed(self, data: bytes) -> Iterator[bytes]:
        try:
            while not self.whole and (piece := self._stream.process(data, output_buffer_limit=PIECE_BYTES)):
                yield piece
                data = b""
        except brotli.error as error:
            raise Damaged from error


class _Zstd:
    def __init__(self) -> None:
        self._frames = 0
        self._stream = self._next_frame()

    @property
    def whole(self) -> bool:
        return self._stream.eof

    def feed(self, data: bytes) -> Iterator[bytes]:
        while data or not (self._stream.eof or self._stream.needs_input):
            if self._stream.eof:
                self._stream = self._next_frame()
            try:
                yield self._stream.decompress(data, PIECE_BYTES)
            except zstd.ZstdError as error:
                raise Damaged from error
            data = self._stream.unused_data

    def _next_frame(self) -> zstd.ZstdDecompressor:
        self._frames += 1
        if self._frames > MOST_MEMBERS:
            raise Damaged
        return zstd.ZstdDecompressor(options={zstd.DecompressionParameter.window_log_max: ZSTD_WINDOW_BITS})


UNPACKERS: dict[str, Callable[[], Unpacking]] = {
    "gzip": Unpacker,
    "x-gzip": Unpacker,
    "deflate": lambda: Unpacker("deflate"),
    "br": _Brotli,
    "zstd": _Zstd,
}
