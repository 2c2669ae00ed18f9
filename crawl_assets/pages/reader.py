"""Bytes to a verdict and a car."""

from collections.abc import Callable

from crawl_assets.model import Reading
from crawl_assets.pages.judging.verdict import judge
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.markup.scanner import scan
from crawl_assets.pages.tree import as_utf8

Reader = Callable[[bytes, str | None, str | None], Reading]


def read_page(body: bytes, url: str | None = None, charset: str | None = None) -> Reading:
    """Reads one page. `charset` is the Content-Type header's, if any. No bytes make it raise."""
    source = as_utf8(body, charset)
    return judge(Outline(scan(source)), source, url)
