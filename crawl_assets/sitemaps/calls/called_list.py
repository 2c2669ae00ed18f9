"""A stock list that is read by repeating a call, page by page."""

from dataclasses import replace
from itertools import islice

from crawl_assets.reasons import Reason
from crawl_assets.sitemaps.calls.batches import Batch, read_batch
from crawl_assets.sitemaps.calls.record_links import url_of
from crawl_assets.sitemaps.calls.stock_call import StockCall
from crawl_assets.sitemaps.calls.turning import Paging, guessed_pagings
from crawl_assets.sitemaps.lists.list_page import ListPage
from crawl_assets.sitemaps.lists.listed_cars import ListedCars
from crawl_assets.sitemaps.lists.paged_list import no_new_cars, too_many_pages
from crawl_assets.sitemaps.lists.stock_list import End, StockList
from crawl_assets.sitemaps.lists.totals import Total
from crawl_assets.sitemaps.pages_seen import page_of
from crawl_assets.sitemaps.shortfalls import Shortfall, answered, not_read
from resources.fetcher import AskedToWait, Call, FetchError, Reply

MOST_GUESSES = 4

_PAST_THE_END = {answered(status) for status in (400, 404, 416, 422)}


class CalledList(StockList):
    def __init__(self, listed: ListedCars, url: str, call: StockCall) -> None:
        super().__init__(url, set())
        self.call, self.has_scripts = call, True
        self._listed = listed
        self.left_out: set[str] = set()  # sold, or not the source's
        self._last: Batch | None = None

    async def open(self, page: ListPage | None = None, reply: Reply | None = None) -> None:
        """Takes the first cars from the list's page, or from the first call, if need be as `reply`."""
        if not self.call.first:
            assert page
            self.cars, self.total = await self._listed.take(page), page.total
            self._last = Batch(None, page.stock, page, page.total)
            return
        if page and self.call.is_a_script and self.call.first.url not in page.scripts:
            self._stop(Shortfall(Reason.BROKEN_INDEX, "is no longer made"))
            return
        batch = self._read(reply) if reply else await self._ask(self.call.first)
        if isinstance(batch, Shortfall):
            self._stop(batch)
        elif not await self._take(batch) and not (self.total and not self.total.cars):
            self._stop(Shortfall(Reason.BROKEN_INDEX, "gave no cars"))

    async def read_on(self) -> None:
        first, last = self.call.first, self._last
        if self.call.paging:
            await self._turn_pages(self.call.paging)
        elif first and last and self.cars and (self.gap or not self.total or last.stock.has_more):
            cars = len(self.cars)
            for paging in islice(guessed_pagings(first, last), MOST_GUESSES):
                self.end, self.why = End.UNREAD, None
                await self._turn_pages(paging)
                if len(self.cars) > cars:
                    self.call = replace(self.call, paging=paging)
                    return
                self._last = last
            self.end, self.why = End.QUIET, None
            if self.gap or last.stock.has_more:
                self._stop(Shortfall(Reason.SHORT_OF_TOTAL, "could not be made to turn a page"))
        else:
            self.end = End.QUIET

    async def _turn_pages(self, paging: Paging) -> None:
        number = 1
        # A total that only equals the first page may be that page's own count.
        while self._last and not (number > 1 and self.total and not self.gap):
            if (call := paging.call_for(number + 1, self._last)) is None:
                break
            if not self._listed.may_read_a_page():
                self.end, self.why = End.SHORT, too_many_pages(number)
                return
            batch = await self._ask(call)
            if isinstance(batch, Shortfall):
                if batch in _PAST_THE_END and not self.gap:
                    break
                self._stop(batch)
                return
            if not await self._take(batch):
                # Where the page holds the first cars, nothing else shows that the call still works.
                if number == 1 and not self.total and (batch.keys or not self.call.first):
                    self._stop(no_new_cars(batch.keys))
                    return
                break
            number += 1
        self.end = End.REAL if number > 1 else End.QUIET

    async def _ask(self, call: Call) -> Batch | Shortfall:
        try:
            return self._read(await self._listed.seen.fetcher.call(call))
        except AskedToWait:
            raise
        except FetchError as error:
            return not_read(error).discreet()

    def _read(self, reply: Reply) -> Batch | Shortfall:
        if reply.status not in (200, 201, 204, 206):
            return answered(reply.status)
        with self._listed.seen.working():
            batch = read_batch(reply, self.url, self.call.currency)
        if batch.keys:
            return batch
        if batch.data is None and batch.cards and (trouble := page_of(self.url, reply).trouble):
            return trouble
        was_json = self._last is not None and self._last.data is not None
        if batch.is_an_error or (was_json and batch.data is None and reply.body.strip()):
            return Shortfall(Reason.BROKEN_INDEX, "gave an error in place of cars")
        return batch

    async def _take(self, batch: Batch) -> bool:
        """Whether it had any car that is new to the list."""
        had = len(self.cars) + len(self.left_out)
        if batch.cards:
            self.cars |= await self._listed.take(batch.cards)
        records = {url_of(each, self.call.link, self.url): each for each in batch.stock.cars}
        cars = {
            url: each.car
            for url, each in records.items()
            if not each.sold and self._listed.is_wanted(url, self.url)
        }
        self.left_out |= records.keys() - cars
        self.cars |= self._listed.vouch_for(cars)
        grew = len(self.cars) + len(self.left_out) > had
        if batch.total and (grew or not had):
            counts_its_page = had and batch.total.cars <= len(batch.keys) < len(self.cars)
            self.total = None if counts_its_page else Total(max(batch.total.cars - len(self.left_out), 0))
        self._last = batch
        return grew

    def _stop(self, why: Shortfall) -> None:
        self.end, self.why = End.SHORT, why.after("its stock call")
