"""Undoes the times that a pass left while its clock was ahead, which would put off every reading."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from crawl_assets.cadence import REREAD_AFTER
from crawl_assets.listings.lifecycle import Misdated
from crawl_assets.listings.stock import Stock
from crawl_assets.model import Status

SKEW = timedelta(minutes=10)  # between machines that are both about right

_LISTING_TIMES = (
    *("first_seen", "last_seen", "last_read_at", "gone_since", "gone_read_at"),
    *("held_since", "unindexed_since", "doubt_since", "ended_at"),
)


def rewind(stock: Stock, now: datetime) -> None:
    """What is stamped in the future happened by now, and each such page is due again."""
    future, overdue = now + SKEW, now - REREAD_AFTER
    for page in stock.pages.values():
        if page.tried_at and page.tried_at > future:
            page.tried_at, page.fresh_at = overdue, None
            page.arrival_at, page.confirm_after = page.arrival_at and now, page.confirm_after and now
            stock.touch(page)
    for listing in list(stock.listings.values()):
        times: dict[str, Any] = {
            name: overdue if name == "last_read_at" else now
            for name in _LISTING_TIMES
            if (moment := getattr(listing, name)) and moment > future
        }
        if listing.status is Status.DELISTED:  # its corroboration finds its event by this time
            times.pop("ended_at", None)
        if times:
            asks = tuple(replace(each, since=min(each.since, now)) for each in listing.asks)
            stock.put(rewound := replace(listing, asks=asks, **times))
            # Events cannot be changed, but a history puts none after one that was written later.
            if asks != listing.asks or "first_seen" in times:
                stock.see(rewound, Misdated(), now)
