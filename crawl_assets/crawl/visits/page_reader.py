"""Reads one source's pages into its stock, two at a time, for as long as the site answers."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from crawl_assets.crawl.visits.context import VisitContext
from crawl_assets.crawl.visits.replies import interpret, interpret_error, was_repriced
from crawl_assets.listings import hints, ledger
from crawl_assets.listings.answers import Answer, Said, record
from crawl_assets.listings.stock import Page, PageVerdict, Stock
from crawl_assets.model import Listing, Outcome, Reading, Status
from crawl_assets.pages.site_reader import SiteReader
from crawl_assets.sitemaps.pages_seen import SeenPage
from crawl_assets.sitemaps.shapes import Shapes
from crawl_assets.sitemaps.walk import Walk
from resources.fetcher import MOST_IN_FLIGHT, AskedToWait, Disallowed, FetchError, Reply, TooSlow

PATIENCE = 24  # unanswered pages running that end a visit
FIRST_PATIENCE = 8  # until the site has answered something, since it may be blocking us
STRAIN_COST = 6  # of that patience, for a timeout or a 429: the site is better left alone
RECORD_EDITION = "record"  # a stock list's record and a page are read by different rules

_NOT_A_CAR = (Said.OTHER, Said.SHELL)
_log = logging.getLogger(__name__)


class PageReader:
    def __init__(self, context: VisitContext, stock: Stock, site: SiteReader) -> None:
        self.site, site.known_car = site, stock.car_at
        self.shapes: Shapes | None = None
        self.in_hand: dict[str, SeenPage] = {}  # fetched and read already, by the walk
        self.tried: set[str] = set()
        self.unanswered = 0
        self.yields: Counter[str] = Counter()
        self.stopped: str | None = None
        self.home_is_sound = False
        self._context, self._stock = context, stock
        self._walk: Walk | None = None
        self._patience = FIRST_PATIENCE

    def follow(self, walk: Walk) -> None:
        self._walk, self.site.listed = walk, walk.on_lists or None
        if walk.entries:
            self.shapes = walk.shapes
            self.in_hand = {url: page for url, page in walk.fetched.items() if url not in self.tried}
        if walk.traversal.outcome is not Outcome.FAILED:
            self._patience = PATIENCE

    async def read_all(self, pages: Iterable[Page]) -> None:
        """Draws on `pages` only as it goes, so that they can depend on what has been read."""
        queue = iter(pages)
        readers = [asyncio.ensure_future(self._work_through(queue)) for _ in range(MOST_IN_FLIGHT)]
        try:
            await asyncio.gather(*readers)
        finally:
            for reader in readers:
                reader.cancel()

    async def read(self, page: Page) -> None:
        now = self._context.clock.now()
        has_no_page, is_shell = (
            "#" in page.url,
            page.verdict is PageVerdict.SHELL and hints.is_fresh(page, now),
        )
        if has_no_page or (is_shell and self._from_record(page)):
            self._record(
                page, self._from_record(page) or Answer(Said.UNKNOWN, "the stock list gave no record")
            )
            return
        seen = self.in_hand.pop(page.url, None)
        reply, reading = (seen.reply, seen.reading) if seen else (None, None)
        routine = hints.is_routine(self._stock, page, now)
        try:
            etag, last_modified = hints.validators(self._stock, page) if routine else (None, None)
            reply = reply or await self._context.fetcher.get(page.url, etag=etag, last_modified=last_modified)
        except AskedToWait as error:
            self.stopped = str(error)
            if not error.asked:
                return
            answer, cost = Answer(Said.UNKNOWN, str(error)), 0
        except FetchError as error:
            answer = interpret_error(page.url, error)
            cost = STRAIN_COST if isinstance(error, TooSlow) else int(not isinstance(error, Disallowed))
        else:
            digest = hints.digest(reply.body)
            same_bytes = routine and reply.status == 200 and not reply.redirects and digest == page.digest
            if same_bytes or (reply.status == 304 and (etag or last_modified)):
                answer = Answer(Said.UNCHANGED)
            else:
                answer = replace(self._interpret(page, reply, reading), digest=digest)
            cost = STRAIN_COST if reply.status == 429 else 1
        self._record(page, answer, reply)
        self._patience = self._patience - cost if answer.said is Said.UNKNOWN else PATIENCE
        if self._patience <= 0:
            self.stopped = f"the site stopped answering ({answer.evidence})"

    async def read_home(self) -> None:
        source = self._stock.source
        with suppress(FetchError):
            reply = await self._context.fetcher.get(source.url or "")
            said = interpret(source, reply.url, replace(reply, redirects=()), self.site.read).said
            self.home_is_sound = said not in (Said.UNKNOWN, Said.NOTHING_THERE)

    def try_again(self) -> None:
        """For the few pages that settle a visit. A host that asked us to wait is still sent nothing."""
        self.stopped, self._patience = None, PATIENCE

    async def _work_through(self, queue: Iterator[Page]) -> None:
        while not self.stopped and (page := next(queue, None)):
            await self.read(page)

    def _interpret(self, page: Page, reply: Reply, reading: Reading | None) -> Answer:
        read = (lambda *_: reading) if reading else self.site.read
        try:
            answer = interpret(self._stock.source, page.url, reply, read)
        except Exception as error:
            _log.exception("Could not read %s", page.url)
            return Answer(Said.UNKNOWN, f"a fault in Yardwatch while reading it: {error!r}")
        listing = self._stock.listing_at(page)
        # We may have misjudged a car's page, so this counts only once the index has dropped the car.
        if answer.is_a_list and listing and listing.unindexed_since:
            return Answer(Said.NOTHING_THERE, "its page is now a stock list")
        # Not every shell is known for one, but a page that has shown its car is none.
        if answer.said is Said.SHELL or (answer.said is Said.OTHER and page.verdict is not PageVerdict.CAR):
            page.fresh_at = self._context.clock.now()
            return self._from_record(page) or answer
        if answer.moved_to and self._walk:
            answer = replace(answer, moved_to=self._walk.steady(answer.moved_to))
        if listing and was_repriced(listing, answer, reply.body):
            answer = replace(answer, repriced=True)
        return answer

    def _from_record(self, page: Page) -> Answer | None:
        """What the stock list says of a car whose page says nothing. As in a feed, absence is evidence."""
        if self._walk and (car := self._walk.records.get(page.url)):
            return Answer(Said.CAR, car=car, edition=RECORD_EDITION, from_record=True)
        listing = self._stock.listing_at(page)
        if self._walk and listing and listing.unindexed_since and listing.edition == RECORD_EDITION:
            return Answer(Said.NOTHING_THERE, "it is no longer in the stock list, and its page says nothing")
        return None

    def _record(self, page: Page, answer: Answer, reply: Reply | None = None) -> None:
        stock, now = self._stock, self._context.clock.now()
        if not stock.whole and (answer.moved_to or not page.listing_id):
            with self._context.database.read() as connection:
                ledger.widen(connection, stock)
        before = stock.listing_at(page)
        self._count_yield(answer, before)
        first_answer = page.verdict is None
        record(stock, page, answer, now)
        self.tried.update((page.url, answer.moved_to or page.url))
        self.unanswered += answer.said is Said.UNKNOWN or (answer.said in _NOT_A_CAR and before is not None)
        if self.shapes and answer.said in (Said.CAR, Said.SOLD, *_NOT_A_CAR) and (first_answer or answer.car):
            self.shapes.record(page.url, answer.said not in _NOT_A_CAR)
        if reply and reply.body:
            self._keep_evidence(page, reply.body)

    def _keep_evidence(self, page: Page, body: bytes) -> None:
        listing = self._stock.listing_at(page)
        source_id = self._stock.source.id
        if listing and listing.gone_read_at == page.tried_at:
            self._context.evidence.keep("gone", source_id, page.url, body)
        elif page.failures and (listing or self._should_be_a_car(page)):
            self._context.evidence.keep("unread", source_id, page.url, body)

    def _should_be_a_car(self, page: Page) -> bool:
        if page.verdict is PageVerdict.OTHER:
            return self.shapes is not None and self.shapes.expects_car(page.url)
        return page.verdict is None

    def _count_yield(self, answer: Answer, before: Listing | None) -> None:
        """A 304 counts as what it stands for, or a site's few broken pages would be all of its readings."""
        car = before.car if before and answer.said is Said.UNCHANGED else answer.car
        if car and answer.said is not Said.SOLD:
            self.yields["readings"] += 1
            self.yields["cars"] += 1
            self.yields["prices"] += car.price is not None or car.poa
            self.yields["odometers"] += car.odometer_km is not None
        elif before and before.status is Status.LIVE and answer.said in _NOT_A_CAR:
            self.yields["readings"] += not before.unindexed_since  # a sold car's page may be left blank
