"""One source's visit: walk its index, read its pages, settle what they said, and record it all."""

import asyncio
from collections.abc import Coroutine, Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from crawl_assets.crawl.plan import QueuedSource, Tally
from crawl_assets.crawl.visits.agenda import Agenda, is_unread
from crawl_assets.crawl.visits.confirm_departures import confirm_departures
from crawl_assets.crawl.visits.context import VisitContext
from crawl_assets.crawl.visits.page_reader import PageReader
from crawl_assets.crawl.visits.templates import load_site_reader, save_site_reader
from crawl_assets.crawl.visits.visit_log import OUT_OF_TIME, VisitLog, file_visit
from crawl_assets.crawl.visits.walking import IndexWitness
from crawl_assets.listings import due, ledger
from crawl_assets.listings.attempts import past_attempts
from crawl_assets.listings.corroboration import corroborate_by_traversal
from crawl_assets.listings.indexing import Index, known_verdicts
from crawl_assets.listings.settlement import Inquiry, is_unsettled, settle
from crawl_assets.listings.stock import Page, PageVerdict
from crawl_assets.listings.wrong_clock import rewind
from crawl_assets.model import EventKind, SourceKind
from crawl_assets.sitemaps.shapes import Shapes
from resources.fetcher import host_of


class SiteVisit:
    """Make it under the source's lock. Its stock may be saved at any `await`, and the next run carries on."""

    def __init__(self, context: VisitContext, queued: QueuedSource, connection: Connection) -> None:
        """Loads what it needs through `connection`, and does not keep it."""
        self._context, self._plan, self._queued, self._source = context, context.plan, queued, queued.source
        whole = queued.walk or bool(self._plan.work.urls)
        self.stock = ledger.load(connection, queued.source, self._plan.pass_id, whole=whole)
        self._site = load_site_reader(connection, queued.source.id)
        if self._site.retaught:
            ledger.widen(connection, self.stock)
            due.want_everything(self.stock)
        self.reader = PageReader(context, self.stock, self._site)
        self._log = VisitLog(queued, context.clock.now())
        self._index = IndexWitness(context, self.stock, self.reader, self._log)
        self._agenda: Agenda | None = None

    async def run(self) -> Tally:
        template_text = self._site.text.lines
        await self._until(self._plan.reading_ends_at, self._walk_and_read())
        if self._plan.work.read and is_unsettled(self.stock, walked=self._index.heard is not None):
            await self._settle()
        if template_text - self._site.text.lines:  # words that we passed over may speak of one car after all
            due.want_everything(self.stock)
        return self._finish()

    async def _until(self, moment: datetime, work: Coroutine[Any, Any, None]) -> bool:
        """Whether the work ended in time."""
        if (seconds := (moment - self._context.clock.now()).total_seconds()) > 0:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await work
                    return True
        work.close()
        self._log.cut_short = OUT_OF_TIME
        return False

    async def _walk_and_read(self) -> None:
        work, stock = self._plan.work, self.stock
        if self._queued.walk:
            await self._index.walk()
        else:
            rewind(stock, self._context.clock.now())
        if not work.read:
            return
        held, routine = stock.held(), self._routine_pages()
        # A hold has the site's template learnt again, from the cars that a list shows for sale.
        await self._index.ask_lists([each.url for each in held])
        if shells := [page.url for page in routine if page.verdict is PageVerdict.SHELL]:
            await self._consult_index(shells)  # only a walk has their cars' records
        await (self.reader.read_all(routine) if work.urls else self._read(routine))
        # A car that looks gone may be at a new address, and needs the index as its second witness.
        gone = [
            each for each in stock.departures() if self._index.heard or not (each.held_since or each.doubt)
        ]
        if gone and await self._consult_index([each.url for each in gone]):
            await self._read([])
        await self._read_misjudged()
        if len(stock.held()) < len(held):  # the site is back, so the rest may be too
            self._widen()
            due.want_sold_pages(stock, since=min(each.last_read_at for each in held))
            await self._read([*map(stock.page_of, stock.held())])

    async def _read_misjudged(self) -> None:
        """Those that read as sold before it was known that all the site's pages have those words."""
        urls = self._site.misjudged()
        await self.reader.read_all(_afresh(self.stock.pages[url] for url in urls if url in self.stock.pages))

    def _routine_pages(self) -> list[Page]:
        work, stock = self._plan.work, self.stock
        if work.urls:
            return _afresh(stock.pages[url] for url in work.urls if url in stock.pages)
        if work.reread:
            return _afresh(map(stock.page_of, stock.live()))
        return due.rotation_pages(stock, self._context.clock.now()) if work.rotate else []

    async def _consult_index(self, urls: list[str]) -> bool:
        """Gives whether there is more to read. A marketplace's index is too large to walk out of turn."""
        walk_now = not self._queued.walk and not self._index.heard and self._source.kind is SourceKind.DEALER
        if walk_now:
            await self._index.walk()
        return await self._index.ask_lists(urls) or walk_now

    async def _read(self, routine: list[Page]) -> None:
        stock, reader = self.stock, self.reader
        await reader.read_all([stock.pages[url] for url in reader.in_hand])
        pages = due.wanted_pages(stock, self._context.clock.now(), patient=self._plan.work.rotate) + routine
        if reader.shapes:  # the walk has offered every unread URL to them again
            pages += [
                page for page in stock.pages.values() if page.in_index and is_unread(page) and not page.wanted
            ]
        elif any(map(is_unread, pages)):
            self._widen()
            indexed = [page.url for page in stock.pages.values() if page.in_index]
            reader.shapes = Shapes(indexed, known_verdicts(stock), self._source.url_pattern)
        self._agenda = Agenda(stock, pages, reader.shapes, reader.tried)
        await reader.read_all(self._agenda)
        while not reader.stopped and (more := self._agenda.left()):
            await reader.read_all(more)

    async def _settle(self) -> None:
        stock, reader, clock = self.stock, self.reader, self._context.clock
        with self._context.database.read() as connection:
            ledger.widen(connection, stock)
            only_partial = past_attempts(connection, self._source.id, clock.now()).only_partial
        index = self._index.heard or Index.not_walked(stock, clock.now())
        self._log.cut_short = self._log.cut_short or reader.stopped
        reader.try_again()
        in_time = await self._until(self._plan.ends_at, confirm_departures(stock, index, reader, clock))
        inquiry = Inquiry(in_time and not reader.stopped, reader.home_is_sound, only_partial)
        was_held = bool(stock.held())
        settle(stock, index, inquiry, clock.now())
        if stock.held() and not was_held:
            self._site.relearn()

    def _widen(self) -> None:
        with self._context.database.read() as connection:
            ledger.widen(connection, self.stock)

    def _finish(self) -> Tally:
        log, reader, now = self._log, self.reader, self._context.clock.now()
        log.cut_short = log.cut_short or reader.stopped
        log.pages_read, log.unanswered, log.yields = len(reader.tried), reader.unanswered, reader.yields
        log.pages_left = len(self._agenda.left()) if self._agenda and log.cut_short else 0
        log.hosts = {*map(host_of, reader.tried)}
        log.crawl_delay = self._context.fetcher.delay_of(next(iter(reader.tried), self._source.url or ""))
        with ledger.saving(self._context.database, [self.stock]) as connection:
            if log.traversal and self.stock.happenings[EventKind.DELISTED]:
                corroborate_by_traversal(connection, self._source.id, log.traversal_id, log.traversal, now)
            save_site_reader(connection, self._source.id, self._site)
            file_visit(connection, self._plan, log)
        return log.tally(self.stock.happenings)


def _afresh(pages: Iterable[Page]) -> list[Page]:
    pages = list(pages)
    for page in pages:
        page.fresh_at = None
    return pages
