"""Puts one source's history into its stock. From when we first read a listing, our own readings stand."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from operator import attrgetter

from crawl_assets.history.entries import Advert, Entry, Says
from crawl_assets.history.replay import LOST, ended, replay
from crawl_assets.history.silence import Silences
from crawl_assets.history.tracks import Track, tracks_of
from crawl_assets.listings.lifecycle import Newcomer
from crawl_assets.listings.stock import Page, Stock, Wanted
from crawl_assets.model import Event, EventKind, Listing, SourceKind, Status

# Listings are ranked by the pass that found them, and a vehicle is named for the first of its own.
BEFORE_ANY_PASS, FIRST_OF_ITS_VEHICLE = -1, -2
FEWEST_OPENING_CARS = 5  # so many on a history's first day did not all arrive on it
OPENING_DAY = timedelta(hours=20)  # short of the next daily crawl

_OUR_ID = re.compile(r"[0-9a-f]{16}")
_CURRENT_STATE = attrgetter("url", "status", "car", "last_seen", "last_read_at", "ended_at", "doubt")


@dataclass(frozen=True)
class Records:
    """What the store holds of a source, besides its stock."""

    events: Mapping[str, list[Event]]  # by surviving listing, oldest first
    first_crawled: datetime | None
    last_walked_whole: datetime | None
    ids_in_use: Container[str]


class Merger:
    def __init__(self, stock: Stock, records: Records, now: datetime) -> None:
        self.counts: Counter[str] = Counter()
        self.brought_up_to_date: list[str] = []  # the listings whose present the history has changed
        self._stock, self._records, self._now = stock, records, now
        self._begun: list[str] = []  # those with a new beginning, and no word on whether it was an arrival

    def merge(self, entries: list[Entry]) -> None:
        stock = self._stock
        tracks = tracks_of(entries, stock, self._records.events)
        silences = Silences(tracks, self._records.last_walked_whole)
        lapses = {}
        for track in tracks:
            if track.known and self._is_crawled(track.known):
                self._extend_backwards(track, track.known)
            elif (listing := self._take(track)) and listing.status is Status.LIVE:
                is_named = listing.url in stock.pages and not stock.pages[listing.url].listing_id
                lapses[listing.id] = None if is_named else silences.lapse_of(track, listing)
        self._end_the_replaced()
        for listing_id, at in lapses.items():
            if at and stock.listings[listing_id].status is Status.LIVE:
                self._end(stock.listings[listing_id], Status.LAPSED, at, LOST)
        self._attach_pages()
        self._mark_opening_stock()

    def _is_crawled(self, listing: Listing) -> bool:
        page, events = self._stock.pages.get(listing.url), self._records.events.get(listing.id, ())
        has_answered = page is not None and page.listing_id == listing.id and page.verdict is not None
        return has_answered or any(not each.imported and each.kind != EventKind.LAPSED for each in events)

    def _extend_backwards(self, track: Track, known: Listing) -> None:
        """Adds what came before our own first reading, and whatever had changed by then."""
        recorded = self._records.events.get(known.id, [])
        own = next((each for each in recorded if not each.imported), None)
        until = own.at if own else known.last_read_at
        earlier = [each for each in recorded if each.at <= until]
        if not own or own.kind != EventKind.LISTED:
            until = min(until, self._records.first_crawled or until)
        entries = [each for each in track.entries if each.at < until.replace(microsecond=0)]
        lived, events = replay(_newcomer(known), entries + ([] if own else [_last_reading(known)]), earlier)
        if lived and entries and (events or lived.first_seen < known.first_seen):
            self._store(track, replace(known, first_seen=min(lived.first_seen, known.first_seen)), events)

    def _take(self, track: Track) -> Listing | None:
        known = track.known
        if known:
            recorded = self._records.events.get(known.id, [])
            listing, events = replay(_newcomer(known), [_last_reading(known), *track.entries], recorded)
        else:
            listing, events = replay(self._new(track), track.entries, [])
        if listing is None:
            self.counts["never_for_sale"] += 1
            return None
        listing = _as_it_stands(listing, track)
        if not known or _CURRENT_STATE(listing) != _CURRENT_STATE(known):
            self.brought_up_to_date.append(listing.id)
            self._store(track, replace(listing, imported_at=self._now), events)
        elif events or _opening_stock(track) not in (None, known.opening_stock):
            self._store(track, replace(known, first_seen=listing.first_seen), events)
        return listing

    def _new(self, track: Track) -> Newcomer:
        stock, wanted = self._stock, track.listing_id or ""
        if not _OUR_ID.fullmatch(wanted) or wanted in self._records.ids_in_use:
            wanted = stock.new_id(Page(track.entries[0].advert.url, BEFORE_ANY_PASS, False))
        is_first = track.listing_id and any(each.advert.names_the_vehicle for each in track.entries)
        return Newcomer(wanted, stock.source.id, FIRST_OF_ITS_VEHICLE if is_first else BEFORE_ANY_PASS)

    def _store(self, track: Track, listing: Listing, events: list[Event]) -> None:
        if (opening := _opening_stock(track)) is not None:
            listing = replace(listing, opening_stock=opening)
        elif not track.known or listing.first_seen < track.known.first_seen:
            self._begun.append(listing.id)
        self.counts["extended" if track.known else "new"] += 1
        self._put(listing, events)

    def _put(self, listing: Listing, events: list[Event]) -> None:
        self._stock.put(listing)
        self._stock.changes.events += (replace(each, imported=True) for each in events)
        self.counts["events"] += len(events)

    def _end(self, listing: Listing, status: Status, at: datetime, evidence: str) -> None:
        self._put(*ended(listing, status, max(at, listing.last_seen), evidence))
        self.brought_up_to_date.append(listing.id)

    def _end_the_replaced(self) -> None:
        """A page shows one car: the one that we read there, or else the last to be seen."""
        at_url = defaultdict(list)
        for listing in self._stock.listings.values():
            if not listing.merged_into and (listing.status is Status.LIVE or listing.gone_since):
                at_url[listing.url].append(listing)
        for rivals in at_url.values():
            *others, keeper = sorted(rivals, key=lambda each: (self._is_crawled(each), each.last_seen))
            for other in (each for each in others if not self._is_crawled(each)):
                if other.last_seen <= keeper.first_seen:
                    self._end(
                        other, Status.DELISTED, keeper.first_seen, "its page then showed a different car"
                    )
                else:
                    self._end(other, Status.LAPSED, other.last_seen, LOST)

    def _attach_pages(self) -> None:
        """The next crawl reads each live one. An ended one keeps no page, or it would be read too."""
        stock = self._stock
        changed = [stock.listings[each] for each in dict.fromkeys(self.brought_up_to_date)]
        for listing in changed:
            before = stock.changes.listings[listing.id]
            page = stock.pages.get(before.url) if before else None
            if page and page.listing_id == listing.id:
                stock.forget(page)
        for listing in (each for each in changed if each.status is Status.LIVE):
            page = stock.pages.get(listing.url) or Page(listing.url, BEFORE_ANY_PASS, False, in_index=True)
            page.verdict = page.redirects_to = None
            stock.seat(page, listing)
            if stock.source.kind is not SourceKind.FEED:
                stock.want(page, Wanted.CHANGED)

    def _mark_opening_stock(self) -> None:
        stock = self._stock
        starts = sorted(each.first_seen for each in stock.listings.values())
        many = starts[FEWEST_OPENING_CARS - 1 : FEWEST_OPENING_CARS]
        for listing in (stock.listings[each] for each in self._begun):
            is_opening = bool(many) and max(listing.first_seen, *many) - starts[0] < OPENING_DAY
            if is_opening != listing.opening_stock:
                stock.put(replace(listing, opening_stock=is_opening))


def _newcomer(known: Listing) -> Newcomer:
    return Newcomer(known.id, known.source_id, known.found_in_pass, known.opening_stock)


def _last_reading(known: Listing) -> Entry:
    return Entry(known.last_read_at, Says.READ, Advert("", known.url, known.car), is_stored=True)


def _opening_stock(track: Track) -> bool | None:
    stated = (each.advert.opening_stock for each in track.entries) if track.listing_id else iter(())
    return next((each for each in stated if each is not None), None)


def _as_it_stands(listing: Listing, track: Track) -> Listing:
    """A doubt, and when the car was last seen, go with its last reading. No event records them."""
    if (known := track.known) and known.last_read_at == listing.last_read_at:
        listing = replace(
            listing, last_seen=known.last_seen, doubt=known.doubt, doubt_since=known.doubt_since
        )
    elif known:
        listing = replace(listing, last_seen=max(listing.last_seen, known.last_seen))
    readings = (each for each in reversed(track.entries) if each.says is Says.READ)
    if (last := next(readings, None)) and last.at == listing.last_read_at:
        said = {each.says: each.at for each in track.entries if each.advert is last.advert}
        listing = replace(listing, last_seen=said.get(Says.SEEN, max(listing.last_seen, last.at)))
        if Says.DOUBTED in said:
            listing = replace(listing, doubt=last.advert.doubt, doubt_since=said[Says.DOUBTED])
    return listing if listing.status is Status.LIVE else replace(listing, doubt=None, doubt_since=None)
