"""Which of a source's pages a visit should read, and in what order."""

import math
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from crawl_assets.cadence import REREAD_AFTER, ROTATION_TURNS, SOLD_PAGE_REREAD_AFTER
from crawl_assets.listings.stock import Page, PageVerdict, Stock, Wanted
from crawl_assets.model import Status

FIRST_BACK_OFF = timedelta(hours=1)
LONGEST_BACK_OFF = timedelta(days=28)

_NEVER = datetime.min.replace(tzinfo=UTC)
_URGENCY = {why: place for place, why in enumerate(Wanted)}


def wanted_pages(stock: Stock, now: datetime, *, patient: bool) -> list[Page]:
    """Pages with a reason to be read. Those that keep failing come last and, if `patient`, less often."""
    due = [
        page
        for page in stock.pages.values()
        if (page.wanted or (page.confirm_after and page.confirm_after <= now))
        and (not patient or _has_rested(page, FIRST_BACK_OFF, now))
    ]
    return sorted(
        due, key=lambda page: (page.failures, _URGENCY[page.wanted or Wanted.HELD], page.found_in_pass)
    )


def rotation_pages(stock: Stock, now: datetime) -> list[Page]:
    """The oldest twenty-fourth of the live pages, and any not read for 23 hours."""
    live = sorted(stock.live(), key=lambda each: (stock.page_of(each).tried_at or _NEVER, each.url))
    share = math.ceil(len(live) / ROTATION_TURNS)
    return [
        stock.page_of(listing)
        for place, listing in enumerate(live)
        if place < share or (now - listing.last_read_at >= REREAD_AFTER and not listing.held_since)
    ]


def want_second_looks(stock: Stock, now: datetime, looks_like_a_car: Callable[[str], bool]) -> None:
    """Marks the indexed pages whose last answer may not hold for good."""
    for page in stock.pages.values():
        if (
            page.in_index
            and page.tried_at
            and not page.wanted
            and _needs_another_look(stock, page, now, looks_like_a_car)
        ):
            stock.want(page, Wanted.RETRY)


def _needs_another_look(
    stock: Stock, page: Page, now: datetime, looks_like_a_car: Callable[[str], bool]
) -> bool:
    listing = stock.listing_at(page)
    if listing and listing.status is not Status.DELISTED:
        return False
    if listing or page.verdict in (PageVerdict.GONE, PageVerdict.REDIRECT):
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
