"""One source's visit: walk its index, read its pages, settle what they said, and file the paperwork."""

import asyncio
from collections.abc import Coroutine, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from sqlalchemy import Connection

from crawl_assets.crawl.plan import Stop, Tally
from crawl_assets.crawl.visits.agenda import Agenda, is_unread
from crawl_assets.crawl.visits.asking_around import ask_around
from crawl_assets.crawl.visits.context import VisitContext
from crawl_assets.crawl.visits.page_reader import PageReader
from crawl_assets.crawl.visits.sitemap_copies import remember_files, remembered_files
from crawl_assets.crawl.visits.visit_log import OUT_OF_TIME, VisitLog, file_traversal_of, file_visit
from crawl_assets.listings import due, ledger
from crawl_assets.listings.indexing import known_verdicts, record_index
from crawl_assets.listings.paperwork import Paperwork, corroborate_by_traversal, paperwork_of
from crawl_assets.listings.settlement import settle
from crawl_assets.listings.stock import Page
from crawl_assets.model import EventKind, Outcome, SourceKind
from crawl_assets.sitemaps.shapes import Shapes
from crawl_assets.sitemaps.walk import walk_index
from resources.fetcher import AskedToWait, host_of


class SiteVisit:
    """Make it under the source's lock. Its stock may be saved at any `await`, and the next run carries on."""

    def __init__(self, context: VisitContext, stop: Stop, connection: Connection) -> None:
        """Loads what it needs through `connection`, and does not keep it."""
        self._context, self._plan, self._stop, self._source = context, context.plan, stop, stop.source
        whole = stop.walk or bool(self._plan.work.urls)
        self.stock = ledger.load(connection, stop.source, self._plan.pass_id, whole=whole)
        self.reader = PageReader(context, self.stock)
        self._log = VisitLog(stop, context.clock.now())
        self._agenda: Agenda | None = None
        self._paperwork: Paperwork | None = None

    async def run(self) -> Tally:
        await self._until(self._plan.reading_ends_at, self._walk_and_read())
        if self._plan.work.read and (self.stock.departures() or self.stock.arrivals()):
            await self._settle()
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
        work = self._plan.work
        if self._stop.walk:
            await self._walk()
        if not work.read:
            return
        if work.urls:
            await self.reader.read_all(self._afresh(url for url in work.urls if url in self.stock.pages))
        elif work.reread:
            await self._read(self._afresh(listing.url for listing in self.stock.live()))
        else:
            held = self.stock.held()
            await self._read(due.rotation_pages(self.stock, self._context.clock.now()) if work.rotate else [])
            if len(still_held := self.stock.held()) < len(held):  # the site is back, so the rest may be too
                await self._read([*map(self.stock.page_of, still_held)])
        doubts = any(not each.held_since for each in self.stock.departures())
        if doubts and not self._stop.walk and self._source.kind is SourceKind.DEALER:
            # A car that looks gone may be at a new address, which only the index can show.
            await self._walk()
            await self._read([])

    def _afresh(self, urls: Iterable[str]) -> list[Page]:
        pages = [self.stock.pages[url] for url in urls]
        for page in pages:
            page.etag = page.last_modified = None
        return pages

    async def _walk(self) -> None:
        context, stock, source = self._context, self.stock, self._source
        with context.database.read() as connection:
            paperwork = self._load_for_settling(connection)
            remembered = remembered_files(connection, source.id)
        try:
            walk = await walk_index(
                context.fetcher, source, known_verdicts(stock), remembered, self.reader.site.read
            )
        except AskedToWait as error:
            self.reader.stopped = str(error)
            return
        now = context.clock.now()
        new_page = partial(Page, found_in_pass=self._plan.pass_id, opening_stock=paperwork.opening)
        record_index(stock, walk.traversal, walk.entries, now, new_page=new_page)
        if walk.entries:
            due.want_second_looks(stock, now, walk.shapes.expects_car)
            self.reader.shapes, self.reader.in_hand = walk.shapes, walk.fetched
        with ledger.saving(context.database, [stock]) as connection:
            file_traversal_of(connection, self._plan, self._log, walk.traversal, now)
            remember_files(connection, source.id, remembered, walk.files)
        if self._log.answered:
            self.reader.trust()
        if walk.traversal.outcome is Outcome.COMPLETE:
            self._paperwork = replace(paperwork, last_complete_at=now, only_partial=False)
        else:
            self._paperwork = None

    async def _read(self, routine: list[Page]) -> None:
        stock, reader = self.stock, self.reader
        await reader.read_all([stock.pages[url] for url in reader.in_hand])
        pages = due.wanted_pages(stock, self._context.clock.now(), patient=self._plan.work.rotate) + routine
        if reader.shapes:  # the walk has offered every unread URL to them again
            pages += [
                page for page in stock.pages.values() if page.in_index and is_unread(page) and not page.wanted
            ]
        elif any(map(is_unread, pages)):
            with self._context.database.read() as connection:
                ledger.widen(connection, stock)
            indexed = [page.url for page in stock.pages.values() if page.in_index]
            reader.shapes = Shapes(indexed, known_verdicts(stock), self._source.url_pattern)
        self._agenda = Agenda(stock, pages, reader.shapes, reader.tried)
        await reader.read_all(self._agenda)
        while not reader.stopped and (more := self._agenda.left()):
            await reader.read_all(more)

    async def _settle(self) -> None:
        with self._context.database.read() as connection:
            paperwork = self._load_for_settling(connection)
        self._log.cut_short = self._log.cut_short or self.reader.stopped
        self.reader.try_again()
        asking = ask_around(self.stock, self.reader, self._context.clock)
        asked = await self._until(self._plan.ends_at, asking) and not self.reader.stopped
        settle(self.stock, paperwork, self._context.clock.now(), asked_witnesses=asked)

    def _load_for_settling(self, connection: Connection) -> Paperwork:
        ledger.widen(connection, self.stock)
        if self._paperwork is None:
            self._paperwork = paperwork_of(connection, self._source.id, self._context.clock.now())
        return self._paperwork

    def _finish(self) -> Tally:
        log, reader, now = self._log, self.reader, self._context.clock.now()
        log.cut_short = log.cut_short or reader.stopped
        log.pages_read, log.unanswered, log.yields = len(reader.tried), reader.unanswered, reader.yields
        log.pages_left = len(self._agenda.left()) if self._agenda and log.cut_short else 0
        log.hosts = {*map(host_of, reader.tried)}
        with ledger.saving(self._context.database, [self.stock]) as connection:
            if log.traversal and self.stock.happenings[EventKind.DELISTED]:
                corroborate_by_traversal(connection, self._source.id, log.traversal_id, log.traversal, now)
            file_visit(connection, self._plan, log)
        return log.tally(self.stock.happenings)
