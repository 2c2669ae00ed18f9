"""What a visit must still ask before it settles, and what the answers show."""

from datetime import datetime, timedelta

from crawl_assets.cadence import GONE_FOR
from crawl_assets.listings.indexing import Index
from crawl_assets.listings.moves import Pairing
from crawl_assets.listings.stock import Page, PageVerdict, Stock
from crawl_assets.model import Listing

WITNESSES = 5
FEWEST_OTHER_CARS = 3  # with fewer, all may well have sold


def undecided(leavers: list[Listing], index: Index) -> list[Listing]:
    """Those to judge now. A doubt waits for a visit that hears the index."""
    return [each for each in leavers if not each.held_since and (index.walked or not each.doubt)]


def other_addresses(stock: Stock, pairing: Pairing) -> list[Page]:
    """Pages that would show whether a car that looks gone has moved."""
    gone_since = {each.url: each.gone_since for each in stock.departures() if not each.held_since}
    aliases = [
        page
        for page in stock.pages.values()
        if page.in_index
        and (since := gone_since.get(page.redirects_to or ""))
        and not (page.tried_at and page.tried_at >= since)
    ]
    return aliases + pairing.questions


def other_cars(stock: Stock) -> list[Page]:
    """A few pages to ask whether the site still shows cars."""
    others = [stock.page_of(each) for each in stock.live() if not each.gone_since] + stock.arrivals()
    return sorted(others, key=lambda page: (page.failures, not page.in_index, page.url))[:WITNESSES]


def has_witness(stock: Stock, gone: list[Listing]) -> bool:
    """A car read before the others looked gone proves nothing, and nor does a 304: the site may be broken."""
    since = max(each.gone_read_at for each in gone if each.gone_read_at)
    return any(shown_at and shown_at >= since for shown_at in map(_shown_at, stock.pages.values()))


def is_small_yard(stock: Stock) -> bool:
    return len({each.id for each in stock.live() + stock.departures()}) - 1 < FEWEST_OTHER_CARS


def has_long_looked_gone(listing: Listing, readings: int, span: timedelta = GONE_FOR) -> bool:
    assert listing.gone_since and listing.gone_read_at
    return listing.gone_readings >= readings and listing.gone_read_at - listing.gone_since >= span


def most_cars_read(stock: Stock) -> bool:
    """Whether most of the live cars showed at their last try."""
    live = stock.live()
    read = (not each.gone_since and not stock.page_of(each).failures for each in live)
    return 2 * sum(read) > len(live) - 1


def _shown_at(page: Page) -> datetime | None:
    if page.failures or page.verdict not in (PageVerdict.CAR, PageVerdict.SHELL):
        return None
    return page.fresh_at if page.verdict is PageVerdict.CAR else page.tried_at
