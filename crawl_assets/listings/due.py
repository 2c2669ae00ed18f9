"""Which of a source's pages a visit should read, and in what order."""

import math
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from crawl_assets.cadence import (
    DELISTED_PAGE_WATCHED_FOR,
    REREAD_AFTER,
    ROTATION_TURNS,
    SECOND_READING_AFTER,
    SOLD_PAGE_REREAD_AFTER,
)
from crawl_assets.listings.indexing import Index
from crawl_assets.listings.stock import URGENCY, Page, PageVerdict, Stock, Wanted
from crawl_assets.model import Listing, Status

FIRST_BACK_OFF = timedelta(hours=1)
LONGEST_BACK_OFF = timedelta(days=28)

_NEVER = datetime.min.replace(tzinfo=UTC)


def wanted_pages(stock: Stock, now: datetime, *, patient: bool) -> list[Page]:
    """Pages with a reason to be read. Those that keep failing come last and, if `patient`, less often."""
    due = [
        page
        for page in stock.pages.values()
        if (page.wanted or (page.confirm_after and page.confirm_after <= now))
        and (not patient or _has_rested(page, FIRST_BACK_OFF, now))
    ]
    return sorted(
        due, key=lambda page: (page.failures, URGENCY[page.wanted or Wanted.HELD], page.found_in_pass)
    )


def rotation_pages(stock: Stock, now: datetime) -> list[Page]:
    """The oldest twenty-fourth of the live pages, and any not read for 23 hours."""
    live = sorted(stock.live(), key=lambda each: (stock.page_of(each).tried_at or _NEVER, each.url))
    share = math.ceil(len(live) / ROTATION_TURNS)
    due = []
    for place, listing in enumerate(live):
        page = stock.page_of(listing)
        if page.verdict is PageVerdict.SHELL:  # each walk reads it, and reading it now would take one
            is_due = now - (page.tried_at or _NEVER) >= REREAD_AFTER
        else:
            overdue = now - (listing.gone_read_at or listing.last_read_at) >= REREAD_AFTER
            is_due = place < share or (overdue and not listing.held_since)
        due += [page] * is_due
    return due


def want_second_looks(stock: Stock, index: Index, looks_like_a_car: Callable[[str], bool]) -> None:
    """Marks the named pages whose last answer may not hold for good."""
    for page in stock.pages.values():
        if page.url not in index.entries or not page.in_index or not page.tried_at or page.wanted:
            continue
        if listing := stock.listing_at(page):
            _watch_delisted(stock, page, listing, index.at)
        elif _needs_another_look(page, index.at, looks_like_a_car):
            stock.want(page, Wanted.RETRY)


def want_everything(stock: Stock) -> None:
    """The rules for reading the site have changed, so an unchanged page may read differently."""
    for page in stock.pages.values():
        if stock.car_at(page.url) or (page.in_index and page.verdict is PageVerdict.OTHER):
            page.failures = 0
            stock.want(page, Wanted.CHANGED)


def want_sold_pages(stock: Stock, since: datetime) -> None:
    """Pages first read while the site called all its cars sold may be new cars."""
    for page in stock.pages.values():
        if page.verdict is PageVerdict.GONE and not page.listing_id and (page.tried_at or _NEVER) >= since:
            stock.want(page, Wanted.RETRY)


def _watch_delisted(stock: Stock, page: Page, listing: Listing, now: datetime) -> None:
    if listing.status is not Status.DELISTED or listing.ended_at is None:
        return
    recent = now - listing.ended_at < DELISTED_PAGE_WATCHED_FOR
    if now - (page.tried_at or now) >= (SECOND_READING_AFTER if recent else SOLD_PAGE_REREAD_AFTER):
        # No traversal can corroborate a car that it names, so this reading must.
        page.confirm_after = page.confirm_after or now
        stock.want(page, Wanted.RETRY)


def _needs_another_look(page: Page, now: datetime, looks_like_a_car: Callable[[str], bool]) -> bool:
    if page.verdict is PageVerdict.REDIRECT:
        return now - (page.tried_at or now) >= SOLD_PAGE_REREAD_AFTER
    # A car's page may be in the sitemap before it is up, or behind a notice that reads as an ordinary page.
    doubtful = page.verdict in (PageVerdict.MISSING, PageVerdict.OTHER) and looks_like_a_car(page.url)
    return doubtful and _has_rested(page, timedelta(hours=10), now)


def _has_rested(page: Page, step: timedelta, now: datetime) -> bool:
    """A first failure is tried again at once; after that the wait doubles."""
    if page.failures <= 1 or page.tried_at is None:
        return True
    longest = timedelta(days=1) if page.listing_id or page.verdict is None else LONGEST_BACK_OFF
    wait: timedelta = min(step * 2 ** min(page.failures - 2, 16), longest)
    return now - page.tried_at >= wait
