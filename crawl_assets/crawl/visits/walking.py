"""Walks a source's index for one visit, and puts what it says into the stock and on the record."""

from functools import partial

from crawl_assets.crawl.visits.context import VisitContext
from crawl_assets.crawl.visits.index_visit import IndexVisit
from crawl_assets.crawl.visits.page_reader import PageReader
from crawl_assets.crawl.visits.visit_log import VisitLog, file_traversal_of
from crawl_assets.listings import due, ledger
from crawl_assets.listings.attempts import past_attempts
from crawl_assets.listings.indexing import Index, known_verdicts, record_index
from crawl_assets.listings.stock import Page, PageVerdict, Stock, Wanted
from crawl_assets.listings.wrong_clock import rewind
from crawl_assets.model import Outcome
from crawl_assets.sitemaps.walk import Walk
from resources.fetcher import AskedToWait

_AT_EACH_PASS = (Wanted.HELD, Wanted.DOUBT)


class IndexWitness:
    def __init__(self, context: VisitContext, stock: Stock, reader: PageReader, log: VisitLog) -> None:
        self.heard: Index | None = None
        self._context, self._stock, self._reader, self._log = context, stock, reader, log
        self._visit = IndexVisit(context, stock.source, reader.site.read)
        self._opening = False

    async def walk(self) -> None:
        context, stock = self._context, self._stock
        with context.database.read() as connection:
            ledger.widen(connection, stock)
            self._opening = past_attempts(connection, stock.source.id, context.clock.now()).opening
        rewind(stock, context.clock.now())
        expected = [each.url for each in stock.live() if stock.page_of(each).in_index]
        try:
            self._record(await self._visit.walk(known_verdicts(stock), expected))
        except AskedToWait as error:
            self._reader.stopped = str(error)

    async def ask_lists(self, urls: list[str]) -> bool:
        """Has the stock lists read too, if the walk did without them. Gives whether it had."""
        if walk := (await self._visit.ask_lists(urls) if self.heard and urls else None):
            self._record(walk)
        return walk is not None

    def _record(self, walk: Walk) -> None:
        context, stock, traversal = self._context, self._stock, walk.traversal
        complete = traversal.outcome is Outcome.COMPLETE
        self.heard = index = Index(
            context.clock.now(),
            walk.entries,
            complete,
            walk.on_lists,
            walk.withdrawn,
            walk.unasked,
            walk.steady,
        )
        if walk.entries or traversal.outcome is not Outcome.FAILED:
            new_page = partial(Page, found_in_pass=context.plan.pass_id, opening_stock=self._opening)
            record_index(stock, index, new_page=new_page, has_cars=traversal.car_urls > 0)
            due.want_second_looks(stock, index, walk.shapes.expects_car)
        for url in (walk.records.keys() & stock.pages.keys()) - self._reader.tried:
            if stock.pages[url].verdict in (PageVerdict.SHELL, PageVerdict.OTHER):
                stock.want(stock.pages[url], Wanted.CHANGED)
        for url in self._reader.tried & stock.pages.keys():  # once in a visit is enough
            if (page := stock.pages[url]).wanted in _AT_EACH_PASS and not page.failures:
                page.wanted = None
        self._reader.follow(walk)
        with ledger.saving(context.database, [stock]) as connection:
            file_traversal_of(connection, context.plan, self._log, traversal, index.at)
            self._visit.save(connection)
