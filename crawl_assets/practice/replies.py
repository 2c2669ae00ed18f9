"""HTTP replies as bytes, cheaply: text that many pages share is deflated once and spliced in."""

import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus

from isal.isal_zlib import crc32

HTML = "text/html; charset=utf-8"

_GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03"
_LAST_BLOCK = b"\x03\x00"
_LARGEST_STORED_BLOCK = 0xFFFF


class Packed:
    """Text with its deflate blocks, which end on a byte and refer to nothing before them."""

    def __init__(self, text: str) -> None:
        self.plain = text.encode()
        compressor = zlib.compressobj(wbits=-zlib.MAX_WBITS)
        self.deflated = compressor.compress(self.plain) + compressor.flush(zlib.Z_FULL_FLUSH)


Body = Sequence[Packed | str]


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    body: Body | bytes = b""  # bytes are sent as they are
    content_type: str = HTML
    etag: str | None = None
    location: str | None = None
    retry_after: int | None = None

    def encode(self, accepts_gzip: bool, head_only: bool = False) -> bytes:
        head = f"HTTP/1.1 {self.status} {HTTPStatus(self.status).phrase}\r\n"
        head += f"Content-Type: {self.content_type}\r\n"
        if isinstance(self.body, bytes):
            chunks = [self.body]
        elif accepts_gzip:
            chunks = _gzip_chunks(self.body)
            head += "Content-Encoding: gzip\r\nVary: Accept-Encoding\r\n"
        else:
            chunks = [piece.encode() if isinstance(piece, str) else piece.plain for piece in self.body]
        if self.etag:
            head += f"ETag: {self.etag}\r\n"
        if self.location:
            head += f"Location: {self.location}\r\n"
        if self.retry_after:
            head += f"Retry-After: {self.retry_after}\r\n"
        if self.status != 304:
            head += f"Content-Length: {sum(map(len, chunks))}\r\n"
        return b"".join((head.encode(), b"\r\n", *(() if head_only else chunks)))


def _gzip_chunks(body: Body) -> list[bytes]:
    """One gzip member. The little text that is a page's own goes in stored blocks, which cost nothing."""
    chunks = [_GZIP_HEADER]
    checksum = size = 0
    for piece in body:
        if isinstance(piece, Packed):
            plain = piece.plain
            chunks.append(piece.deflated)
        else:
            plain = piece.encode()
            for start in range(0, len(plain), _LARGEST_STORED_BLOCK):
                block = plain[start : start + _LARGEST_STORED_BLOCK]
                chunks += struct.pack("<BHH", 0, len(block), len(block) ^ 0xFFFF), block
        checksum = crc32(plain, checksum)
        size += len(plain)
    chunks += _LAST_BLOCK, struct.pack("<II", checksum, size)
    return chunks
