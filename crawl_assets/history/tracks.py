"""Gathers a source's entries by car, and finds the listing that we already have of each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from operator import attrgetter

from crawl_assets.history.adverts import lasting_url
from crawl_assets.history.entries import ENDINGS, Entry
from crawl_assets.listings.addresses import plain
from crawl_assets.listings.identity import Mark, are_different, is_replacement, marks
from crawl_assets.listings.moves import MOST_WITH_A_MARK
from crawl_assets.listings.stock import Stock
from crawl_assets.model import Car, Event, Listing

_ENDINGS = frozenset(ENDINGS.values())


@dataclass(eq=False)
class Track:
    """All that a history says of one listing."""

    car: Car  # as last described
    listing_id: str | None = None  # in an export of ours
    entries: list[Entry] = field(default_factory=list)  # oldest first
    addresses: set[str] = field(default_factory=set)
    known: Listing | None = None

    @property
    def start(self) -> datetime:
        return self.entries[0].at

    @property
    def last_alive(self) -> datetime:
        return next((each.at for each in reversed(self.entries) if each.says not in _ENDINGS), self.start)

    def take(self, later: "Track") -> None:
        """That the old address has gone is no ending of a car that has moved."""
        kept = (each for each in self.entries if each.at < later.start or each.says not in _ENDINGS)
        self.entries = sorted([*kept, *later.entries], key=attrgetter("at"))
        self.addresses |= later.addresses
        self.car = later.car


def tracks_of(entries: list[Entry], stock: Stock, recorded: Mapping[str, list[Event]]) -> list[Track]:
    """`recorded` has the stock's events, by listing."""
    tracks = list(_with_moves(_by_address(sorted(entries, key=attrgetter("at")))))
    finder = _ListingFinder(stock, recorded, {address for each in tracks for address in each.addresses})
    by_listing: dict[object, Track] = {}
    for track in tracks:
        track.known = finder.listing_of(track)
        if (first := by_listing.setdefault(track.known.id if track.known else track, track)) is not track:
            first.take(track)
    return list(by_listing.values())


def address_of(url: str) -> str:
    return plain(lasting_url(url))


def _by_address(entries: list[Entry]) -> list[Track]:
    """By their starts. A site may give a sold car's address to another."""
    tracks: list[Track] = []
    by_address: dict[str, list[Track]] = defaultdict(list)
    by_advert: dict[int, Track] = {}
    for entry in entries:
        advert = entry.advert
        if (track := by_advert.get(id(advert))) is None:
            address = address_of(advert.url)
            there = by_address[advert.listing_id or address]
            fitting = (
                each
                for each in reversed(there[-MOST_WITH_A_MARK:])
                if advert.listing_id or not is_replacement(each.car, advert.car)
            )
            if (track := next(fitting, None)) is None:
                there.append(track := Track(advert.car, advert.listing_id))
                tracks.append(track)
            track.car = advert.car if advert.car.make or advert.car.vin else track.car
            track.addresses.add(address)
            by_advert[id(advert)] = track
        track.entries.append(entry)
    return tracks


def _with_moves(tracks: list[Track]) -> Iterator[Track]:
    """The same car at a new address, once it was no longer seen at the old one."""
    by_mark: dict[Mark, Track] = {}
    for track in tracks:
        its_marks = () if track.listing_id else marks(track.car).values()
        marked = (by_mark[mark] for mark in its_marks if mark in by_mark)
        left = (each for each in marked if each.last_alive < track.start)
        if earlier := next((each for each in left if not are_different(each.car, track.car)), None):
            earlier.take(track)
        else:
            yield track
        by_mark |= dict.fromkeys(its_marks, earlier or track)


class _ListingFinder:
    def __init__(self, stock: Stock, recorded: Mapping[str, list[Event]], claimed: set[str]) -> None:
        """A listing at one of the `claimed` addresses is that address's car, and no twin's."""
        self._listings = stock.listings
        self._by_address: dict[str, dict[str, Listing]] = defaultdict(dict)
        self._by_mark: dict[Mark, list[Listing]] = defaultdict(list)
        aliases = defaultdict(list)
        for page in stock.pages.values():
            aliases[page.redirects_to].append(page.url)
        for listing in stock.listings.values():
            if listing.merged_into:
                continue
            urls = {listing.url, *aliases[listing.url], *(each.url for each in recorded.get(listing.id, ()))}
            addresses = set(map(address_of, urls))
            for address in addresses:
                self._by_address[address][listing.id] = listing
            for mark in marks(listing.car).values() if claimed.isdisjoint(addresses) else ():
                self._by_mark[mark].append(listing)

    def listing_of(self, track: Track) -> Listing | None:
        if same := self._listings.get(track.listing_id or ""):
            return self._listings[same.merged_into or same.id]
        there = (each for address in track.addresses for each in self._by_address.get(address, {}).values())
        marked = (each for mark in marks(track.car).values() for each in self._by_mark.get(mark, ()))
        found = _nearest(track, (each for each in there if not is_replacement(track.car, each.car)))
        return found or _nearest(track, (each for each in marked if not are_different(track.car, each.car)))


def _nearest(track: Track, listings: Iterable[Listing]) -> Listing | None:
    def distance(listing: Listing) -> tuple[timedelta, str]:
        gap = max(listing.first_seen - track.start, track.start - listing.last_seen, timedelta(0))
        return gap, listing.id

    return min(listings, key=distance, default=None)
