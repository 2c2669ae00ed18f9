"""Reads one site's pages."""

from crawl_assets.model import Reading
from crawl_assets.pages.reader import read_page


class SiteReader:
    """Make one for each visit to a site."""

    def read(self, body: bytes, url: str | None = None, charset: str | None = None) -> Reading:
        return read_page(body, url, charset)
