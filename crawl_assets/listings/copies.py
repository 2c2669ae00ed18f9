"""Makes one listing of a car that a site shows at several forms of one address."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime

from crawl_assets.listings.addresses import form_of, layout_of, name_of, path_of, plain
from crawl_assets.listings.identity import are_copies, is_replacement, marks
from crawl_assets.listings.indexing import Index
from crawl_assets.listings.lifecycle import ForSale
from crawl_assets.listings.moves import Move, apply_move, make_alias
from crawl_assets.listings.stock import Page, Stock
from crawl_assets.model import Car, Listing, Status


@dataclass(frozen=True, slots=True)
class _Copy:
    """A listing, or a car that has been read and has none yet."""

    url: str
    car: Car
    listing: Listing | None
    page: Page | None  # while it is this car's
    offer: ForSale | None  # while that page shows it for sale


Likeness = Callable[[_Copy, _Copy], bool]


def fold_copies(stock: Stock, index: Index, now: datetime) -> None:
    """Copies differ in a session or tracking value, give one canonical link, or share a path, name or VIN."""
    steady = index.steady

    def canonical(copy: _Copy) -> str:
        return plain(steady((copy.page and copy.page.canonical_url) or copy.url))

    def name(copy: _Copy) -> str:
        return name_of(copy.url) if stock.shares_its_name(copy.url) else copy.url

    def vin(copy: _Copy) -> str:
        return (copy.offer and copy.car.vin) or copy.url

    ways: list[tuple[Callable[[_Copy], str], Likeness]] = [
        (lambda copy: plain(steady(copy.url)), lambda old, new: not is_replacement(old.car, new.car)),
        (canonical, _agree),
        (lambda copy: path_of(copy.url), _agree),
        (name, lambda one, other: bool(marks(one.car)) and _agree(one, other)),
        # Two addresses of one layout are two adverts, even of one car.
        (vin, lambda one, other: layout_of(one.url) != layout_of(other.url) and _agree(one, other)),
    ]
    copies = None
    for address_of, are_alike in ways:
        copies = copies or _copies(stock)
        by_address = defaultdict(list)
        for copy in copies:
            by_address[address_of(copy)].append(copy)
        for address, some in by_address.items():
            for one_car in _by_car(some, are_alike):
                _fold(stock, one_car, address, index, now)
                copies = None


def _agree(one: _Copy, other: _Copy) -> bool:
    return are_copies(one.car, other.car)


def _copies(stock: Stock) -> list[_Copy]:
    """Oldest first."""
    copies = []
    for listing in sorted(stock.listings.values(), key=lambda each: (each.found_in_pass, each.first_seen)):
        if listing.merged_into:
            continue
        page = stock.pages.get(listing.url)
        page = page if page and page.listing_id == listing.id else None
        shown = page and listing.status is Status.LIVE and not listing.gone_since
        offer = ForSale(listing.url, listing.car, edition=listing.edition) if shown else None
        copies.append(_Copy(listing.url, listing.car, listing, page, offer))
    # A page that has another car's listing is not free until that is settled.
    free = (page for page in stock.arrivals() if not page.listing_id)
    return copies + [
        _Copy(page.url, page.arrival.car, None, page, page.arrival) for page in free if page.arrival
    ]


def _by_car(copies: list[_Copy], are_alike: Likeness) -> Iterator[list[_Copy]]:
    """Where cars share an address, as at /car?id=7 or under one canonical link, each needs a mark too."""
    if len(copies) < 2:
        return
    if all(are_alike(copies[0], each) for each in copies[1:]):
        yield copies
        return
    by_mark = defaultdict(list)
    for copy in copies:
        if found := marks(copy.car):
            by_mark[next(iter(found.values())), copy.car.stock_number].append(copy)
    for first, *rest in by_mark.values():
        if alike := [each for each in rest if are_alike(first, each)]:
            yield [first, *alike]


def _fold(stock: Stock, copies: list[_Copy], address: str, index: Index, now: datetime) -> None:
    oldest, *younger = copies
    shown = [each for each in copies if each.offer]
    home = _home(shown, oldest, address, index) if shown else None
    keeper = oldest.listing
    for copy in younger:
        if keeper and copy.listing and copy is not home:
            stock.merge(copy.listing, keeper)
    if home is None or home.page is None or home.offer is None:
        return
    if keeper and home is not oldest:
        apply_move(stock, Move(keeper, home.page, home.offer, "the same car", home.listing), now)
    for copy in shown:
        if copy.page and copy.page is not home.page:
            make_alias(stock, copy.page, home.page)


def _home(shown: list[_Copy], oldest: _Copy, address: str, index: Index) -> _Copy:
    """A listing keeps a URL that works, unless the index has a better one than the same with other values."""

    def rank(copy: _Copy) -> tuple[bool, bool, bool, int, str]:
        failing = bool(copy.page and copy.page.failures)
        named = copy.url in index.entries or copy.url in index.unasked
        return failing, not named, plain(copy.url) != address, len(copy.url), copy.url

    best = min(shown, key=rank)
    if not oldest.listing or not oldest.offer:
        return best
    works, as_named = rank(oldest)[0] <= rank(best)[0], rank(oldest)[1] <= rank(best)[1]
    return oldest if works and (as_named or form_of(oldest.url) == form_of(best.url)) else best
