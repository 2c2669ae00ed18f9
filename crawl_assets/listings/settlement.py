"""Decides, for a whole visit at once, what moved, what is new, what is delisted and what is held."""

from datetime import datetime

from crawl_assets.cadence import HOLD_AT_LEAST, MASS_DELISTING_WINDOW, MOVE_PATIENCE, SECOND_READING_AFTER
from crawl_assets.listings.answers import for_sale
from crawl_assets.listings.lifecycle import Gone, Held
from crawl_assets.listings.moves import Pairing, apply_move, pair
from crawl_assets.listings.paperwork import Paperwork
from crawl_assets.listings.stock import Page, PageVerdict, Stock, Wanted
from crawl_assets.model import Listing, SourceKind, Status

MASS_DELISTING_LEAST = 10
WITNESSES = 5


def settle(stock: Stock, paperwork: Paperwork, now: datetime, *, asked_witnesses: bool = True) -> None:
    """What cannot be decided yet stays as it is, for the next visit."""
    pairing = pair(stock, now)
    unread = [page for page in stock.pages.values() if page.wanted is Wanted.NEW]
    fresh = [
        each for each in pairing.leavers if not (each.held_since or _may_be_at(unread, stock, each, now))
    ]
    held = [each for each in pairing.leavers if each.held_since]
    if fresh:
        witnessed = stock.source.kind is SourceKind.FEED or _has_witness(stock, fresh)
        reason = _mass_delisting(stock, len(fresh) + len(held), now)
        if reason or (asked_witnesses and not witnessed):
            for listing in fresh:
                stock.see(listing, Held(reason or "none of the source's other cars still read as a car"), now)
        elif witnessed and not _too_much_unread(stock, len(fresh) + len(held), now):
            for listing in fresh:
                _delist(stock, listing, paperwork, now)
    for listing in held:
        if _hold_is_over(listing, paperwork):
            _delist(stock, listing, paperwork, now, f"held first, because {listing.hold_reason}")
    _seat_arrivals(stock, pairing, now)


def release(stock: Stock, remark: str, now: datetime) -> None:
    """Delists what is held, without waiting for corroboration."""
    pairing = pair(stock, now)
    for listing in pairing.leavers:
        if listing.held_since:
            _delist(stock, listing, Paperwork(), now, f"held first, because {listing.hold_reason}; {remark}")
    _seat_arrivals(stock, pairing, now)


def _delist(stock: Stock, listing: Listing, paperwork: Paperwork, now: datetime, remark: str = "") -> None:
    stock.see(listing, Gone(remark), now)
    page = stock.page_of(listing)
    page.wanted = None
    if paperwork.only_partial:
        page.confirm_after = now + SECOND_READING_AFTER
    stock.touch(page)


def questions(stock: Stock, now: datetime) -> list[Page]:
    """Pages to read before settling: the other addresses of cars that may have moved."""
    gone_since = {each.url: each.gone_since for each in stock.departures() if not each.held_since}
    aliases = [
        page
        for page in stock.pages.values()
        if page.in_index
        and (since := gone_since.get(page.redirects_to or ""))
        and not _tried_since(page, since)
    ]
    return aliases + pair(stock, now).questions


def witnesses(stock: Stock, now: datetime) -> list[Page]:
    """A few other cars' pages, to ask whether the site still shows cars; none if nothing hangs on it."""
    if all(each.held_since for each in pair(stock, now).leavers):
        return []
    others = [stock.page_of(each) for each in stock.live() if not each.gone_since] + stock.arrivals()
    return sorted(others, key=lambda page: (page.failures, not page.in_index, page.url))[:WITNESSES]


def _tried_since(page: Page, moment: datetime) -> bool:
    return page.tried_at is not None and page.tried_at >= moment


def _has_witness(stock: Stock, gone: list[Listing]) -> bool:
    """A car read before the others looked gone proves nothing: the site may have broken in between."""
    since = max(each.gone_read_at for each in gone if each.gone_read_at)
    return any(
        page.verdict is PageVerdict.CAR and not page.failures and _tried_since(page, since)
        for page in stock.pages.values()
    )


def _may_be_at(unread: list[Page], stock: Stock, listing: Listing, now: datetime) -> bool:
    """Whether a new page that we could not read yet might be this car's."""
    if stock.source.kind is not SourceKind.DEALER or now - (listing.gone_since or now) >= MOVE_PATIENCE:
        return False
    labels = [
        each.casefold() for each in (listing.car.vin, listing.car.stock_number) if each and len(each) > 3
    ]
    return any(
        page.tried_at is None or any(label in page.url.casefold() for label in labels)
        for page in unread
        if page.found_in_pass > listing.found_in_pass
    )


def _too_much_unread(stock: Stock, gone: int, now: datetime) -> bool:
    """A visit that was cut short must not delist the first few of what may be a mass."""
    unread = sum(page.wanted is Wanted.MISSING and not page.failures for page in stock.pages.values())
    return unread > 0 and _mass_delisting(stock, gone + unread, now) is not None


def _mass_delisting(stock: Stock, gone: int, now: datetime) -> str | None:
    current = [each for each in stock.listings.values() if not each.merged_into]
    lately = sum(
        each.status is Status.DELISTED
        and not each.hold_reason
        and now - (each.ended_at or now) < MASS_DELISTING_WINDOW
        for each in current
    )
    gone += lately
    total = lately + sum(each.status is Status.LIVE or each.gone_since is not None for each in current)
    if gone >= MASS_DELISTING_LEAST and 2 * gone > total:
        return f"{gone} of its {total} cars looked gone within a day"
    return None


def _hold_is_over(listing: Listing, paperwork: Paperwork) -> bool:
    assert listing.held_since and listing.gone_read_at
    earliest = listing.held_since + HOLD_AT_LEAST
    complete = paperwork.last_complete_at is not None and paperwork.last_complete_at >= earliest
    return listing.gone_read_at >= earliest and (complete or paperwork.only_partial)


def _seat_arrivals(stock: Stock, pairing: Pairing, now: datetime) -> None:
    """A page is free once its last car is delisted or moves on; cars may swap pages among themselves."""

    def is_free(page: Page, leaving: set[str]) -> bool:
        last = stock.listing_at(page)
        return last is None or last.status is Status.DELISTED or last.id in leaving

    moves = pairing.moves
    while True:
        leaving = {move.listing.id for move in moves}
        possible = [move for move in moves if move.twin or is_free(move.page, leaving)]
        if len(possible) == len(moves):
            break
        moves = possible
    for move in moves:
        apply_move(stock, move, now)
    for page in pairing.newcomers:
        if page.arrival and is_free(page, leaving):
            stock.start_listing(page, for_sale(stock, page.url, page.arrival), now)
