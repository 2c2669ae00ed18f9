"""One visit's dealings with a source's index."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection

from crawl_assets.crawl.visits.context import VisitContext
from crawl_assets.crawl.visits.index_memory import load_memory, save_memory
from crawl_assets.model import Source
from crawl_assets.pages.reader import Reader
from crawl_assets.sitemaps.walk import Walk
from crawl_assets.sitemaps.walker import Walker


class IndexVisit:
    def __init__(self, context: VisitContext, source: Source, read: Reader) -> None:
        self._context, self._source, self._read = context, source, read

    async def walk(self, known: Mapping[str, bool], expected: Collection[str] = ()) -> Walk:
        """`known` says whether each page read so far was a car's. `expected` are the live cars last named."""
        context = self._context
        with context.database.read() as connection:
            memory = load_memory(connection, self._source)
        self._stored_files = memory.files
        self._walker = Walker(context.fetcher, self._source, memory, context.clock.now(), self._read)
        return await self._walker.walk(known, expected)

    async def ask_lists(self, urls: Collection[str]) -> Walk | None:
        """The walk again, with the stock lists' word on cars that look gone. None if it had that already."""
        return await self._walker.ask_lists(urls)

    def save(self, connection: Connection) -> None:
        save_memory(connection, self._source, self._walker.memory, self._stored_files)
        self._stored_files = self._walker.memory.files
