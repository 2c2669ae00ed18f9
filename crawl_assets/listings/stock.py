"""One source's pages and listings in memory, with a note of what has changed since they were saved."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from hashlib import blake2b

from crawl_assets.listings.addresses import name_of
from crawl_assets.listings.lifecycle import ForSale, Held, Newcomer, Sighting, advance, is_settled
from crawl_assets.model import Car, Event, Listing, Source, Status

MOST_PAGES_A_CAR = 6


class Wanted(StrEnum):
    """Why a page is waiting to be read, most pressing first."""

    MISSING = "missing"  # it has just left the index
    RETURNED = "returned"
    NEW = "new"  # before all that can recur at every pass, so that new cars are never starved
    CHANGED = "changed"
    HELD = "held"
    DOUBT = "doubt"
    LAPSED = "lapsed"
    RETRY = "retry"


URGENCY = {why: place for place, why in enumerate(Wanted)}


class PageVerdict(StrEnum):
    CAR = "car"
    GONE = "gone"  # a car's page, and the car is gone
    MISSING = "missing"  # nothing there, and we never saw anything there
    OTHER = "other"
    REDIRECT = "redirect"  # another address of a car's page
    SHELL = "shell"  # a car's page that says nothing without a browser, so the stock list's record is read


@dataclass(slots=True, eq=False)
class Page:
    url: str
    found_in_pass: int
    opening_stock: bool
    in_index: bool = False
    lastmod: str | None = None
    wanted: Wanted | None = None
    verdict: PageVerdict | None = None
    tried_at: datetime | None = None
    failures: int = 0
    note: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    redirects_to: str | None = None
    listing_id: str | None = None
    arrival: ForSale | None = None
    arrival_at: datetime | None = None
    confirm_after: datetime | None = None
    fresh_at: datetime | None = None
    digest: str | None = None
    canonical_url: str | None = None
    position: int | None = None


@dataclass(frozen=True, slots=True)
class Hints:
    """How far a site's validators and lastmods can be trusted."""

    stuck_validators: bool = False  # a page has changed under the same ETag or Last-Modified
    restamps: int = 0  # walks running that gave most of its cars a new lastmod


@dataclass(frozen=True, slots=True)
class Confirmation:
    """Readings of a page that corroborate what was delisted there by `delisted_by`."""

    delisted_by: datetime
    at: datetime
    how: str


@dataclass(slots=True)
class Changes:
    """What the next save must write."""

    pages: dict[str, Page] = field(default_factory=dict)
    forgotten_urls: set[str] = field(default_factory=set)
    listings: dict[str, Listing | None] = field(default_factory=dict)  # as each was before; None if new
    seen_listings: set[str] = field(default_factory=set)  # only their times changed
    events: list[Event] = field(default_factory=list)
    confirmations: dict[str, Confirmation] = field(default_factory=dict)  # by URL
    hints: bool = False

    def __bool__(self) -> bool:
        return bool(self.pages or self.forgotten_urls or self.listings or self.seen_listings or self.hints)


@dataclass(slots=True)
class Stock:
    source: Source
    pass_id: int | None = None  # the pass that is changing it
    pages: dict[str, Page] = field(default_factory=dict)
    listings: dict[str, Listing] = field(default_factory=dict)
    whole: bool = True  # false while ended listings and idle pages are left in the database
    first_pass: int | None = None  # the pass that found its earliest listing
    hints: Hints = Hints()
    may_have_copies: bool = False  # a car has arrived or been read in a new way since copies were looked for
    changes: Changes = field(default_factory=Changes)
    happenings: Counter[str] = field(default_factory=Counter)  # events, holds and doubts since loading
    started_vins: set[str] = field(default_factory=set)  # of the listings begun since loading
    _names: Counter[str] | None = None

    def listing_at(self, page: Page) -> Listing | None:
        return self.listings.get(page.listing_id) if page.listing_id else None

    def page_of(self, listing: Listing) -> Page:
        return self.pages[listing.url]

    def car_at(self, url: str) -> Car | None:
        listing = self.listing_at(self.pages[url]) if url in self.pages else None
        return listing.car if listing and listing.status is Status.LIVE else None

    def shares_its_name(self, url: str) -> bool:
        """With a few other pages, which may be its car's too. An id on more is the dealer's."""
        if self._names is None:
            self._names = Counter(map(name_of, self.pages))
        return 1 < self._names[name_of(url)] <= MOST_PAGES_A_CAR

    def live(self) -> list[Listing]:
        return [
            each for each in self.listings.values() if each.status is Status.LIVE and not each.merged_into
        ]

    def departures(self) -> list[Listing]:
        """Listings that look gone, held or not, by URL."""
        gone = (each for each in self.listings.values() if each.gone_since and not each.merged_into)
        return sorted(gone, key=lambda each: each.url)

    def held(self) -> list[Listing]:
        return [each for each in self.departures() if each.held_since]

    def arrivals(self) -> list[Page]:
        """Pages that show a car with no listing yet, by URL."""
        return sorted((page for page in self.pages.values() if page.arrival), key=lambda page: page.url)

    def touch(self, page: Page) -> None:
        self.pages[page.url] = self.changes.pages[page.url] = page

    def want(self, page: Page, why: Wanted) -> None:
        if page.wanted is None or URGENCY[why] < URGENCY[page.wanted]:
            page.wanted = why
            self.touch(page)

    def forget(self, page: Page) -> None:
        del self.pages[page.url]
        self.changes.pages.pop(page.url, None)
        self.changes.forgotten_urls.add(page.url)

    def revise_hints(self, hints: Hints) -> None:
        self.changes.hints |= hints != self.hints
        self.hints = hints

    def put(self, listing: Listing) -> None:
        self.changes.listings.setdefault(listing.id, self.listings.get(listing.id))
        self.listings[listing.id] = listing

    def see(self, listing: Listing, seen: Sighting, now: datetime) -> Listing:
        updated, events = advance(listing, seen, now)
        if updated is listing:
            return listing
        same_reading = updated.car is listing.car and updated.edition == listing.edition
        if not events and same_reading and is_settled(listing) and is_settled(updated):
            self.listings[listing.id] = updated
            self.changes.seen_listings.add(listing.id)
        else:
            self.put(updated)
            self.happenings["held"] += isinstance(seen, Held)
            self.happenings["doubted"] += bool(updated.doubt and not listing.doubt)
            self._add_events(events)
        return updated

    def start_listing(self, page: Page, seen: ForSale, now: datetime) -> None:
        newcomer = Newcomer(self.new_id(page), self.source.id, page.found_in_pass, page.opening_stock)
        listing, events = advance(newcomer, seen, now)
        self.put(listing)
        self._add_events(events)
        self.first_pass = min(self.first_pass or page.found_in_pass, page.found_in_pass)
        self.started_vins.update(filter(None, [seen.car.vin]))
        self.seat(page, listing)

    def seat(self, page: Page, listing: Listing) -> None:
        page.listing_id, page.arrival, page.arrival_at = listing.id, None, None
        self.touch(page)

    def vacate(self, listing: Listing) -> None:
        """The listing is leaving its page, unless another car has that already."""
        page = self.pages.get(listing.url)
        if page and page.listing_id == listing.id:
            page.listing_id = page.wanted = None
            self.touch(page)

    def merge(self, copy: Listing, keeper: Listing) -> None:
        """Call `end_merging` after the last."""
        self.vacate(copy)
        self.put(replace(copy, merged_into=keeper.id, held_since=None, doubt=None, doubt_since=None))

    def end_merging(self) -> None:
        """Points each merged listing straight at the one that survives."""
        for listing in list(self.listings.values()):
            survivor = listing
            while survivor.merged_into:
                survivor = self.listings[survivor.merged_into]
            if listing.merged_into not in (None, survivor.id):
                self.put(replace(listing, merged_into=survivor.id))

    def _add_events(self, events: list[Event]) -> None:
        for event in events:
            self.changes.events.append(event)
            self.happenings[event.kind] += 1

    def new_id(self, page: Page) -> str:
        """Made from where the car was found, so that a pass gives the same ids however often it is cut."""
        name = f"{self.source.key} {page.url} {page.found_in_pass}"
        prefix = _digest(self.source.key, 2)  # keeps a source's rows together in the database's indexes
        while (listing_id := prefix + _digest(name, 6)) in self.listings:
            name += "+"
        return listing_id


def _digest(text: str, size: int) -> str:
    return blake2b(text.encode(), digest_size=size).hexdigest()
