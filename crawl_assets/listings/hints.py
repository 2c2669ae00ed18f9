"""Validators and lastmods save requests, for as long as a site keeps them honest."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from crawl_assets.cadence import FRESH_READ_AFTER
from crawl_assets.listings.lifecycle import is_settled
from crawl_assets.listings.stock import Page, PageVerdict, Stock
from crawl_assets.model import Status

RESTAMPS_FORGIVEN = 2  # a site may rebuild itself, or reprice all its stock
LEAST_RESTAMP = 5  # cars

Validators = tuple[str | None, str | None]


def is_routine(stock: Stock, page: Page, now: datetime) -> bool:
    """Whether "unchanged" would do for an answer: nothing hints at a change, and it was read lately."""
    listing = stock.listing_at(page)
    live = listing is not None and listing.status is Status.LIVE and is_settled(listing)
    return live and page.verdict is PageVerdict.CAR and not page.wanted and is_fresh(page, now)


def validators(stock: Stock, page: Page) -> Validators:
    return (None, None) if stock.hints.stuck_validators else (page.etag, page.last_modified)


def digest(body: bytes) -> str:
    """The validator of a site that gives none."""
    return f"{len(body):x}-{zlib.crc32(body):x}"


def is_fresh(page: Page, now: datetime) -> bool:
    return page.fresh_at is not None and now - page.fresh_at < FRESH_READ_AFTER


def note_change(stock: Stock, page: Page, given: Validators) -> None:
    """The page says something new. If its validators do not, the site loses them."""
    if any(given) and given == (page.etag, page.last_modified):
        stock.revise_hints(replace(stock.hints, stuck_validators=True))


def changed_pages(stock: Stock, lastmods: Mapping[str, str | None]) -> list[Page]:
    """The cars' pages whose lastmod is new, unless the site stamps them all at every walk."""
    dated = [
        page
        for page in stock.pages.values()
        if page.verdict in (PageVerdict.CAR, PageVerdict.GONE) and page.lastmod and lastmods.get(page.url)
    ]
    changed = [page for page in dated if page.lastmod != lastmods[page.url]]
    if changed:
        most = len(changed) >= LEAST_RESTAMP and 2 * len(changed) > len(dated)
        restamps = min(stock.hints.restamps, RESTAMPS_FORGIVEN) + 1 if most else 0
        stock.revise_hints(replace(stock.hints, restamps=restamps))
    return changed if stock.hints.restamps <= RESTAMPS_FORGIVEN else []
