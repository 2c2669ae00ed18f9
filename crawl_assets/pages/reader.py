"""Bytes to a verdict and a car."""

from collections.abc import Callable

from w3lib.encoding import html_encoding, to_unicode

from crawl_assets.model import Reading
from crawl_assets.pages.judging.verdict import judge
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.markup.scanner import scan

Reader = Callable[[bytes, str | None, str | None], Reading]


def read_page(body: bytes, url: str | None = None, charset: str | None = None) -> Reading:
    """Reads one page. `charset` is the Content-Type header's, if any. No bytes make it raise."""
    source = as_utf8(body, charset)
    return judge(Outline(scan(source)), source, url)


def as_utf8(body: bytes, charset: str | None) -> bytes:
    """The scanner reads UTF-8, and decodes only the text that it keeps."""
    encoding = html_encoding(f"text/html; charset={charset}" if charset else None, body)
    if encoding == "utf-8" or (encoding == "cp1252" and _is_utf8(body)):  # servers say Latin-1 by default
        return body
    return to_unicode(body, encoding).encode(errors="replace")


def _is_utf8(body: bytes) -> bool:
    return body.decode(errors="replace").encode() == body
