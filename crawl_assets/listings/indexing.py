"""The index as a witness: what a walk says of each listing, and the pages that it gets read."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

from crawl_assets.listings.addresses import domain_of
from crawl_assets.listings.hints import changed_pages
from crawl_assets.listings.lifecycle import InIndex, OutOfIndex, is_settled
from crawl_assets.listings.stock import Page, PageVerdict, Stock, Wanted
from crawl_assets.model import Listing, SourceKind, Status

MOST_HOPS = 5  # from one address of a car to the next


class Word(Enum):
    """What the index says of one listing."""

    ON_A_LIST = auto()  # a stock list shows it
    NAMED = auto()
    UNASKED = auto()  # the part that named it was not read this time
    UNKNOWN = auto()  # the index cannot be had whole, and no part that was read names it
    DROPPED = auto()  # it is complete without it, but also without most cars that are for sale
    ABSENT = auto()  # it is complete without it


NAMING = (Word.ON_A_LIST, Word.NAMED)


@dataclass(frozen=True, slots=True)
class Index:
    """What one visit has learnt of a source's index."""

    at: datetime
    entries: Mapping[str, str | None]  # each URL, with its lastmod
    complete: bool = False
    on_lists: Collection[str] = ()
    withdrawn: Collection[str] = ()  # in a sitemap, but gone from a whole list that showed them before
    unasked: Collection[str] = ()
    steady: Callable[[str], str] = str  # a URL less the site's session and tracking values
    walked: bool = True

    @classmethod
    def not_walked(cls, stock: Stock, now: datetime) -> "Index":
        """What it named at the last walk cannot be delisted on its page's word, and is not seen either."""
        return cls(now, {}, unasked={url for url, page in stock.pages.items() if page.in_index}, walked=False)

    def words(self, stock: Stock) -> dict[str, Word]:
        """By listing id, for each listing that has a page. Any address of a car names the car."""
        aliases = _aliases(stock)
        return {
            listing.id: self._word(listing, [url, *aliases.get(url, ())])
            for url, page in stock.pages.items()
            if (listing := stock.listing_at(page))
        }

    def _word(self, listing: Listing, urls: list[str]) -> Word:
        if named := [url for url in urls if url in self.entries]:
            if any(url in self.on_lists for url in named):
                return Word.ON_A_LIST
            # Many lists hide a reserved car.
            reserved = (
                listing.car.reserved and listing.status is not Status.DELISTED and not listing.gone_since
            )
            return Word.NAMED if reserved or any(url not in self.withdrawn for url in named) else Word.ABSENT
        if any(url in self.unasked for url in urls):
            return Word.UNASKED
        return Word.ABSENT if self.complete else Word.UNKNOWN


def record_index(stock: Stock, index: Index, *, new_page: Callable[[str], Page], has_cars: bool) -> None:
    """Marks pages to read, and delists nothing."""
    for page in changed_pages(stock, index.entries):
        stock.want(page, Wanted.CHANGED)
    for url, lastmod in index.entries.items():
        _record_entry(stock, stock.pages.get(url) or new_page(url), lastmod)
    if index.complete:
        _drop_unnamed_pages(stock, index, forget=has_cars)
    domains = {domain_of(url) for url in index.entries}
    for page, listing in consult(stock, index):
        if why := _reason_to_read(stock, page, listing, index, domains):
            stock.want(page, why)


def consult(stock: Stock, index: Index) -> list[tuple[Page, Listing]]:
    """Tells each listing the index's word. Call it again once readings have changed what a URL stands for."""
    told = []
    for listing_id, word in index.words(stock).items():
        listing = stock.listings[listing_id]
        page = stock.page_of(listing)
        if word in NAMING:
            if not page.in_index and listing.status is not Status.LIVE:
                page.failures = 0
                stock.want(page, Wanted.RETURNED)
            if listing.last_seen < index.at or listing.unindexed_since:
                listing = stock.see(listing, InIndex(), index.at)
        elif word is Word.ABSENT and page.in_index:
            listing = stock.see(listing, OutOfIndex(), index.at)
        if word in (*NAMING, Word.ABSENT) and page.in_index != (word in NAMING):
            page.in_index = word in NAMING
            stock.touch(page)
        told.append((page, listing))
    return told


def known_verdicts(stock: Stock) -> dict[str, bool]:
    """Whether each page that has given a clear answer is a car's."""
    return {
        url: page.verdict is not PageVerdict.OTHER
        for url, page in stock.pages.items()
        if page.verdict and page.verdict is not PageVerdict.MISSING
    }


def _aliases(stock: Stock) -> dict[str, list[str]]:
    """The other addresses of each page. One that has a listing of its own leads to another car."""
    leads_to = {url: page.redirects_to for url, page in stock.pages.items() if not page.listing_id}
    aliases = defaultdict(list)
    for url, target in leads_to.items():
        if target:
            for _ in range(MOST_HOPS):
                target = leads_to.get(target) or target
            aliases[target].append(url)
    return aliases


def _record_entry(stock: Stock, page: Page, lastmod: str | None) -> None:
    if page.url not in stock.pages:
        stock.want(page, Wanted.NEW)
    if not page.in_index and not page.listing_id:
        if page.verdict:
            page.failures = 0
            stock.want(page, Wanted.RETURNED)
        page.in_index = True
        stock.touch(page)
    if lastmod and lastmod != page.lastmod:
        page.lastmod = lastmod
        stock.touch(page)


def _drop_unnamed_pages(stock: Stock, index: Index, *, forget: bool) -> None:
    """An index with no cars is more often a fault than the truth, so it must not wipe what was learnt."""
    for url, page in list(stock.pages.items()):
        if page.listing_id or url in index.entries or url in index.unasked:
            continue
        if forget and not page.arrival and not page.confirm_after:
            stock.forget(page)
        elif page.in_index:
            page.in_index = False
            stock.touch(page)


def _reason_to_read(
    stock: Stock, page: Page, listing: Listing, index: Index, domains: set[str]
) -> Wanted | None:
    if listing.held_since:
        return Wanted.HELD
    if listing.status is Status.DELISTED:
        return None
    if listing.status is Status.LAPSED and not listing.gone_since:
        unread = listing.ended_at is None or page.tried_at is None or page.tried_at <= listing.ended_at
        worthwhile = page.url in index.entries or stock.source.kind is SourceKind.DEALER
        return Wanted.LAPSED if worthwhile and (unread or not listing.unindexed_since) else None
    if is_settled(listing):
        return None
    # A domain that the index has left may be dead, and must not use up the visit's patience.
    just_left = listing.unindexed_since == index.at and domain_of(page.url) in domains
    return Wanted.MISSING if just_left else Wanted.DOUBT
