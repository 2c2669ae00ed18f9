"""One visit's dealings with a source's index, and what is remembered of it from walk to walk."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection

from crawl_assets.crawl.visits.context import VisitContext
from crawl_assets.crawl.visits.sitemap_copies import remember_files, remembered_files
from crawl_assets.model import Source
from crawl_assets.pages.reader import Reader
from crawl_assets.sitemaps.index_files import IndexFile
from crawl_assets.sitemaps.walk import Walk, walk_index


class IndexVisit:
    def __init__(self, context: VisitContext, source: Source, read: Reader) -> None:
        self._context, self._source, self._read = context, source, read
        self._stored: dict[str, IndexFile] = {}
        self._files: dict[str, IndexFile] = {}

    async def walk(self, known: Mapping[str, bool], expected: Collection[str] = ()) -> Walk:
        """`known` says whether each page read so far was a car's. `expected` are the live cars last named."""
        with self._context.database.read() as connection:
            self._stored = remembered_files(connection, self._source.id)
        walk = await walk_index(self._context.fetcher, self._source, known, self._stored, self._read)
        self._files = walk.files
        return walk

    async def ask_lists(self, urls: Collection[str]) -> Walk | None:
        """The walk again, with the stock lists' word on cars that look gone. None if it had that already."""
        return None

    def save(self, connection: Connection) -> None:
        remember_files(connection, self._source.id, self._stored, self._files)
        self._stored = self._files
