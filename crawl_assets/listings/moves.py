"""Finds the cars that have only changed their address, so that they are neither delisted nor new."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from crawl_assets.cadence import MOVE_PATIENCE
from crawl_assets.listings.addresses import ids_of
from crawl_assets.listings.identity import BY_ODOMETER, Mark, are_different, marks, odometers_are_close
from crawl_assets.listings.lifecycle import ForSale, OutOfIndex, is_settled
from crawl_assets.listings.stock import Page, PageVerdict, Stock, Wanted
from crawl_assets.model import Car, Listing, SourceKind, Status

BY_REDIRECT = "the same car"
MOST_WITH_A_MARK = 50  # a mark that more listings share is a pasted one, and tells nothing


@dataclass(frozen=True, slots=True)
class Move:
    listing: Listing
    page: Page
    offer: ForSale
    likeness: str
    twin: Listing | None = None  # the listing that the new page was given while both pages were up


@dataclass(slots=True)
class Pairing:
    moves: list[Move] = field(default_factory=list)
    newcomers: list[Page] = field(default_factory=list)
    leavers: list[Listing] = field(default_factory=list)  # their pages look gone
    strays: list[Listing] = field(default_factory=list)  # only the index is without them
    questions: list[Page] = field(default_factory=list)  # reading these would settle what is left out above


def pair(stock: Stock, now: datetime) -> Pairing:
    """Sorts arrivals and departures into moves, new cars, cars that left, and those that must wait."""
    pairing = Pairing()
    arrivals = stock.arrivals()
    strays = [each for each in stock.live() if each.unindexed_since and not each.gone_since]
    departures = stock.departures() + sorted(strays, key=lambda each: each.url)
    if not arrivals and not departures:
        return pairing
    finder = _Finder(stock)
    taken: set[str] = set()
    for page in arrivals:
        _place_arrival(stock, page, finder, taken, pairing, now)
    # Where cars have changed places, one whose page was taken may be at a page that has yet to answer.
    in_flux = bool(pairing.questions)
    for listing in departures:
        if listing.id not in taken and not (in_flux and stock.page_of(listing).arrival):
            _place_departure(stock, listing, finder, taken, pairing, now)
    return pairing


def not_awaited(stock: Stock, gone: list[Listing], now: datetime) -> list[Listing]:
    """Less those that may be at a new page which has shown no car yet. Each waits a day at most."""
    if stock.source.kind is not SourceKind.DEALER:
        return gone
    unasked: set[int] = set()  # the passes that found such pages
    by_id: dict[str, set[int]] = defaultdict(set)
    for page in stock.pages.values():
        if page.wanted is Wanted.NEW and (not page.tried_at or page.found_in_pass == stock.pass_id):
            unasked.add(page.found_in_pass)
        elif page.wanted is Wanted.NEW or (page.in_index and page.verdict is PageVerdict.MISSING):
            for each in ids_of(page.url):
                by_id[each].add(page.found_in_pass)
    uses = Counter(each for listing in stock.live() for each in ids_of(listing.url))

    def is_awaited(listing: Listing) -> bool:
        ids = ids_of(f"{listing.url} {listing.car.vin} {listing.car.stock_number}")
        passes = unasked.union(*(by_id[each] for each in ids if uses[each] <= 1))  # else it is the dealer's
        is_patient = now - (listing.gone_since or now) < MOVE_PATIENCE
        return is_patient and any(each > listing.found_in_pass for each in passes)

    return [each for each in gone if not is_awaited(each)]


def apply_move(stock: Stock, move: Move, now: datetime) -> None:
    """Of a listing and its twin, the older goes on."""
    listing, twin = move.listing, move.twin
    old_page = stock.pages.get(listing.url)
    if twin and twin.found_in_pass < listing.found_in_pass:
        stock.merge(listing, twin)
    else:
        if twin:
            stock.merge(twin, listing)
        stock.vacate(listing)
        evidence = "; ".join(filter(None, (listing.gone_evidence, f"the new page shows {move.likeness}")))
        moved = stock.see(listing, replace(move.offer, evidence=evidence), now)
        if twin and twin.unindexed_since:
            moved = stock.see(moved, OutOfIndex(), twin.unindexed_since)
        stock.seat(move.page, moved)
    if old_page and old_page.verdict is PageVerdict.CAR and not (old_page.listing_id or old_page.arrival):
        make_alias(stock, old_page, move.page)


def make_alias(stock: Stock, page: Page, home: Page) -> None:
    page.verdict, page.redirects_to, page.failures = PageVerdict.REDIRECT, home.url, 0
    page.listing_id = page.wanted = page.arrival = page.arrival_at = None
    stock.touch(page)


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
            for mark in [*marks(listing.car).values(), ("id", ids_of(listing.url))]:
                self._by_mark[mark].append(listing)

    def same_car(self, car: Car, url: str) -> Iterator[tuple[Listing, str]]:
        for likeness, mark in {BY_REDIRECT: ("redirect", url), **marks(car)}.items():
            if len(marked := self._by_mark.get(mark, [])) <= MOST_WITH_A_MARK:
                yield from ((each, likeness) for each in marked if not are_different(each.car, car))
        # An id that several listings have is the dealer's, or a model's.
        if (ids := ids_of(url)) and len(marked := self._by_mark.get(("id", ids), [])) == 1:
            old = marked[0].car
            if old.year == car.year and odometers_are_close(old, car) and not are_different(old, car):
                yield marked[0], "the same year, make and model, under the same id"


def _place_arrival(
    stock: Stock, page: Page, finder: _Finder, taken: set[str], pairing: Pairing, now: datetime
) -> None:
    assert page.arrival and page.arrival_at
    found = [each for each in finder.same_car(page.arrival.car, page.url) if each[0].id not in taken]
    left = [each for each in found if not is_settled(each[0]) or each[0].status is not Status.LIVE]
    if left:
        listing, likeness = min(left, key=lambda each: each[0].status is not Status.LIVE)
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
    since = listing.gone_since or listing.unindexed_since
    assert since
    for twin, likeness in _twins(stock, listing, finder):
        if twin.id in taken or not is_settled(twin) or twin.status is not Status.LIVE:
            continue
        if twin.last_read_at >= since:
            taken.add(twin.id)
            offer = ForSale(twin.url, twin.car, edition=twin.edition)
            pairing.moves.append(Move(listing, stock.page_of(twin), offer, likeness, twin))
            return
        if now - since < MOVE_PATIENCE:
            pairing.questions.append(stock.page_of(twin))
            return
    (pairing.leavers if listing.gone_since else pairing.strays).append(listing)


def _twins(stock: Stock, listing: Listing, finder: _Finder) -> Iterator[tuple[Listing, str]]:
    """Other listings of this car. One that only looks like it must have come later."""
    target = stock.pages.get(stock.page_of(listing).redirects_to or "")
    if target and (twin := stock.listing_at(target)) and not are_different(listing.car, twin.car):
        yield twin, BY_REDIRECT
    for twin, likeness in finder.same_car(listing.car, ""):
        if likeness != BY_ODOMETER or twin.found_in_pass > listing.found_in_pass:
            yield twin, likeness
