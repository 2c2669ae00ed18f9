"""What a walk of the index does to a source's stock: it marks pages to read, and delists nothing."""

from collections.abc import Callable, Mapping
from datetime import datetime

from crawl_assets.listings.lifecycle import InIndex
from crawl_assets.listings.stock import Page, PageVerdict, Stock, Wanted
from crawl_assets.model import Outcome, SourceKind, Status, Traversal


def record_index(
    stock: Stock,
    traversal: Traversal,
    entries: Mapping[str, str | None],
    now: datetime,
    *,
    new_page: Callable[[str], Page],
) -> None:
    """`entries` maps each URL in the index to its lastmod. A walk that failed on its pages still has them."""
    if traversal.outcome is Outcome.FAILED and not entries:
        return
    present = _with_redirect_targets(stock, entries)
    for url, lastmod in present.items():
        _record_presence(stock, stock.pages.get(url) or new_page(url), lastmod, now)
    for page in [page for page in stock.pages.values() if page.url not in present]:
        _record_absence(stock, page, traversal)


def known_verdicts(stock: Stock) -> dict[str, bool]:
    """Whether each page that has given a clear answer is a car's."""
    return {
        url: page.verdict is not PageVerdict.OTHER
        for url, page in stock.pages.items()
        if page.verdict and page.verdict is not PageVerdict.MISSING
    }


def _with_redirect_targets(stock: Stock, entries: Mapping[str, str | None]) -> Mapping[str, str | None]:
    """An index that names a car by an address that redirects still names that car."""
    targets = {}
    for page in stock.pages.values():
        if page.redirects_to and page.redirects_to in stock.pages and page.url in entries:
            listing = stock.listing_at(page)
            if listing is None or listing.status is not Status.DELISTED:  # else it leads to another car
                targets[page.redirects_to] = entries[page.url]
    return {**targets, **entries} if targets else entries


def _record_presence(stock: Stock, page: Page, lastmod: str | None, now: datetime) -> None:
    listing = stock.listing_at(page)
    if page.url not in stock.pages:
        stock.want(page, Wanted.NEW)
    elif not page.in_index and page.verdict:
        page.etag = page.last_modified = None
        page.failures = 0
        stock.want(page, Wanted.RETURNED)
    elif lastmod and page.lastmod and lastmod != page.lastmod and _holds_a_car(page):
        stock.want(page, Wanted.CHANGED)
    if not page.in_index or (lastmod and lastmod != page.lastmod):
        page.in_index, page.lastmod = True, lastmod or page.lastmod
        stock.touch(page)
    if listing:
        stock.see(listing, InIndex(), now)
        if listing.held_since:
            stock.want(page, Wanted.HELD)
        elif listing.status is Status.LAPSED:
            stock.want(page, Wanted.LAPSED)


def _holds_a_car(page: Page) -> bool:
    # Many sites stamp every URL with today's date, which is no reason to read their articles again.
    return page.verdict in (PageVerdict.CAR, PageVerdict.GONE)


def _record_absence(stock: Stock, page: Page, traversal: Traversal) -> None:
    listing = stock.listing_at(page)
    if traversal.outcome is Outcome.COMPLETE:
        # An index with no cars is more often a fault than the truth, so it wipes nothing that was learnt.
        if not listing and not page.arrival and not page.confirm_after and traversal.car_urls:
            stock.forget(page)
            return
        if page.in_index:
            page.in_index = False
            stock.touch(page)
    if listing is None:
        return
    if listing.held_since:
        stock.want(page, Wanted.HELD)
    elif listing.status is Status.LIVE and not page.in_index:
        stock.want(page, Wanted.MISSING)
    elif listing.status is Status.LAPSED and stock.source.kind is SourceKind.DEALER:
        stock.want(page, Wanted.LAPSED)
