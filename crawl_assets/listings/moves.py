"""Finds the cars that have only changed their address, so that they are neither delisted nor new."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from crawl_assets.cadence import MOVE_PATIENCE
from crawl_assets.listings.identity import Mark, are_different, marks
from crawl_assets.listings.lifecycle import ForSale
from crawl_assets.listings.stock import Page, Stock
from crawl_assets.model import Car, Listing, Status

BY_REDIRECT = "the same car"


@dataclass(frozen=True, slots=True)
class Move:
    listing: Listing
    page: Page
    car: Car
    likeness: str
    twin: Listing | None = None  # the listing that the new page was given while both pages were up


@dataclass(slots=True)
class Pairing:
    moves: list[Move] = field(default_factory=list)
    newcomers: list[Page] = field(default_factory=list)
    leavers: list[Listing] = field(default_factory=list)
    questions: list[Page] = field(default_factory=list)  # reading these would settle what is left out above


def pair(stock: Stock, now: datetime) -> Pairing:
    """Sorts arrivals and departures into moves, new cars, cars that left, and those that must wait."""
    pairing = Pairing()
    arrivals, departures = stock.arrivals(), stock.departures()
    if not arrivals and not departures:
        return pairing
    finder = _Finder(stock)
    taken: set[str] = set()
    for page in arrivals:
        _place_arrival(stock, page, finder, taken, pairing, now)
    for listing in departures:
        if listing.id not in taken:
            _place_departure(stock, listing, finder, taken, pairing, now)
    return pairing


def apply_move(stock: Stock, move: Move, now: datetime) -> None:
    listing, twin = move.listing, move.twin
    old_page = stock.pages.get(listing.url)
    if old_page and old_page.listing_id == listing.id:
        old_page.listing_id = None
        stock.touch(old_page)
    evidence = "; ".join(filter(None, (listing.gone_evidence, f"the new page shows {move.likeness}")))
    moved = stock.see(listing, ForSale(move.page.url, move.car, evidence), now)
    stock.seat(move.page, _merge(stock, moved, twin) if twin else moved)


def _merge(stock: Stock, one: Listing, other: Listing) -> Listing:
    older, younger = sorted((one, other), key=lambda each: (each.found_in_pass, each is one))
    for each in [younger, *(each for each in stock.listings.values() if each.merged_into == younger.id)]:
        stock.put(replace(each, merged_into=older.id))
    return older


class _Finder:
    """Looks up a source's listings by what marks out their cars."""

    def __init__(self, stock: Stock) -> None:
        self._by_mark: dict[Mark, list[Listing]] = defaultdict(list)
        for listing in sorted(stock.listings.values(), key=lambda each: (each.found_in_pass, each.url)):
            if listing.merged_into:
                continue
            page = stock.pages.get(listing.url)
            if page and page.redirects_to and page.listing_id == listing.id:
                self._by_mark["redirect", page.redirects_to].append(listing)
            for mark in marks(listing.car).values():
                self._by_mark[mark].append(listing)

    def same_car(self, car: Car, url: str) -> Iterator[tuple[Listing, str]]:
        for likeness, mark in {BY_REDIRECT: ("redirect", url), **marks(car)}.items():
            for listing in self._by_mark.get(mark, ()):
                if not are_different(listing.car, car):
                    yield listing, likeness


def _place_arrival(
    stock: Stock, page: Page, finder: _Finder, taken: set[str], pairing: Pairing, now: datetime
) -> None:
    assert page.arrival and page.arrival_at
    found = [each for each in finder.same_car(page.arrival, page.url) if each[0].id not in taken]
    left = [each for each in found if each[0].gone_since or each[0].status is not Status.LIVE]
    if left:
        listing, likeness = min(left, key=lambda each: not each[0].gone_since)
        taken.add(listing.id)
        pairing.moves.append(Move(listing, page, page.arrival, likeness))
        return
    unasked = [stock.page_of(listing) for listing, _ in found if listing.last_read_at < page.arrival_at]
    if unasked and now - page.arrival_at < MOVE_PATIENCE:
        pairing.questions += unasked
    else:
        pairing.newcomers.append(page)


def _place_departure(
    stock: Stock, listing: Listing, finder: _Finder, taken: set[str], pairing: Pairing, now: datetime
) -> None:
    assert listing.gone_since
    patient = now - listing.gone_since < MOVE_PATIENCE
    for twin, likeness in _twins(stock, listing, finder):
        if twin.id in taken or twin.gone_since or twin.status is not Status.LIVE:
            continue
        if twin.last_read_at >= listing.gone_since:
            taken.add(twin.id)
            pairing.moves.append(Move(listing, stock.page_of(twin), twin.car, likeness, twin))
            return
        if patient:
            pairing.questions.append(stock.page_of(twin))
            return
    pairing.leavers.append(listing)


def _twins(stock: Stock, listing: Listing, finder: _Finder) -> Iterator[tuple[Listing, str]]:
    """Other listings of this car: the one that its page redirects to, and any at a newer URL."""
    target = stock.pages.get(stock.page_of(listing).redirects_to or "")
    if target and (twin := stock.listing_at(target)) and not are_different(listing.car, twin.car):
        yield twin, BY_REDIRECT
    for twin, likeness in finder.same_car(listing.car, ""):
        if twin.found_in_pass > listing.found_in_pass:
            yield twin, likeness
