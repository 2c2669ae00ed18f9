"""Reads one source's pages into its stock, two at a time, for as long as the site answers."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterable, Iterator

from crawl_assets.crawl.visits.context import VisitContext
from crawl_assets.crawl.visits.judging import judge, judge_error
from crawl_assets.listings import ledger
from crawl_assets.listings.answers import Answer, Said, record, validators
from crawl_assets.listings.stock import Page, PageVerdict, Stock
from crawl_assets.model import Listing, Reading, Status
from crawl_assets.pages.site_reader import SiteReader
from crawl_assets.sitemaps.pages_seen import SeenPage
from crawl_assets.sitemaps.shapes import Shapes
from resources.fetcher import AskedToWait, Disallowed, FetchError, Reply, TooSlow
from resources.fetcher.turns import MOST_IN_FLIGHT

PATIENCE = 24  # unanswered pages running that end a visit
FIRST_PATIENCE = 8  # until the site has answered something, since it may be blocking us
STRAIN_COST = 6  # of that patience, for a timeout or a 429: the site is better left alone

_log = logging.getLogger(__name__)


class PageReader:
    def __init__(self, context: VisitContext, stock: Stock) -> None:
        self.shapes: Shapes | None = None
        self.in_hand: dict[str, SeenPage] = {}  # fetched and read already, by the walk
        self.tried: set[str] = set()
        self.unanswered = 0
        self.yields: Counter[str] = Counter()
        self.stopped: str | None = None
        self._context, self._stock = context, stock
        self.site = SiteReader()
        self._patience = FIRST_PATIENCE

    async def read_all(self, pages: Iterable[Page]) -> None:
        """Draws on `pages` only as it goes, so that they can depend on what has been read."""
        queue = iter(pages)
        readers = [asyncio.ensure_future(self._work_through(queue)) for _ in range(MOST_IN_FLIGHT)]
        try:
            await asyncio.gather(*readers)
        finally:
            for reader in readers:
                reader.cancel()

    async def read(self, page: Page) -> Said:
        seen = self.in_hand.pop(page.url, None)
        reply, reading = (seen.reply, seen.reading) if seen else (None, None)
        try:
            etag, last_modified = validators(self._stock, page)
            reply = reply or await self._context.fetcher.get(page.url, etag=etag, last_modified=last_modified)
        except AskedToWait as error:
            self.stopped = str(error)
            if not error.asked:
                return Said.UNKNOWN
            answer, cost = Answer(Said.UNKNOWN, str(error)), 0
        except FetchError as error:
            answer = judge_error(page.url, error)
            cost = STRAIN_COST if isinstance(error, TooSlow) else int(not isinstance(error, Disallowed))
        else:
            answer, cost = self._judge(page, reply, reading), STRAIN_COST if reply.status == 429 else 1
        self._record(page, answer, reply)
        self._patience = self._patience - cost if answer.said is Said.UNKNOWN else PATIENCE
        if self._patience <= 0:
            self.stopped = f"the site stopped answering ({answer.evidence})"
        return answer.said

    def trust(self) -> None:
        """The site's index has just answered."""
        self._patience = PATIENCE

    def try_again(self) -> None:
        """For the few pages that settle a visit. A host that asked us to wait is still sent nothing."""
        self.stopped, self._patience = None, PATIENCE

    async def _work_through(self, queue: Iterator[Page]) -> None:
        while not self.stopped and (page := next(queue, None)):
            await self.read(page)

    def _judge(self, page: Page, reply: Reply, reading: Reading | None) -> Answer:
        read = (lambda *_: reading) if reading else self.site.read
        try:
            return judge(self._stock.source, page.url, reply, read)
        except Exception as error:
            _log.exception("Could not read %s", page.url)
            return Answer(Said.UNKNOWN, f"a fault in Yardwatch while reading it: {error!r}")

    def _record(self, page: Page, answer: Answer, reply: Reply | None) -> None:
        stock, now = self._stock, self._context.clock.now()
        if not stock.whole and (answer.moved_to or not page.listing_id):
            with self._context.database.read() as connection:
                ledger.widen(connection, stock)
        before = stock.listing_at(page)
        self._count_yield(answer, before)
        first_answer = page.verdict is None
        record(stock, page, answer, now)
        self.tried.update((page.url, answer.moved_to or page.url))
        self.unanswered += answer.said is Said.UNKNOWN or (answer.said is Said.OTHER and before is not None)
        if self.shapes and answer.said in (Said.CAR, Said.SOLD, Said.OTHER) and (first_answer or answer.car):
            self.shapes.record(page.url, answer.said is not Said.OTHER)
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
        if car:
            self.yields["readings"] += 1
            self.yields["cars"] += 1
            self.yields["prices"] += car.price is not None or car.poa
            self.yields["odometers"] += car.odometer_km is not None
        elif before and before.status is Status.LIVE and answer.said is Said.OTHER:
            self.yields["readings"] += 1
