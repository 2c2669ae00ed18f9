"""Lives a listing's history again, by the rules of a crawl, and gives the events that are not yet recorded.

Events are never changed, so those that we have take their places among the entries, and stand.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from crawl_assets.cadence import LAPSE_AFTER
from crawl_assets.history.entries import ENDING_EVENTS, Advert, Entry, Says
from crawl_assets.listings.addresses import form_of
from crawl_assets.listings.asks import in_words
from crawl_assets.listings.lifecycle import (
    ForSale,
    Gone,
    InIndex,
    LooksGone,
    Newcomer,
    Sighting,
    Unseen,
    advance,
)
from crawl_assets.model import Ask, Car, Event, EventKind, Listing, Status

SHOWN = "the imported history shows it for sale"
FIRST_PRICE_ASSUMED = f"{SHOWN}, and does not give its first price"
GONE = "the imported history says that it had gone"
LOST = "the imported history lost sight of it; this is not evidence of a sale"

_PRICED = (Says.READ, Says.LAST_READ, Says.ASKED, Says.CORRECTED, Says.EVENT)
_ORDER_IN_A_MOMENT = {Says.BEGAN: 1, Says.DELISTED: 2, Says.LAPSED: 2}
_UNSAID_BY_A_PRICE = ("reserved", "written_off", "category")


def replay(
    new: Newcomer, entries: Iterable[Entry], recorded: list[Event]
) -> tuple[Listing | None, list[Event]]:
    """No listing, if it was never shown for sale."""
    replayed = _Replay(new, _timeline(entries, recorded))
    listed_at = {each.at for each in recorded if each.kind == EventKind.LISTED}
    events = [each for each in replayed.events if each.kind != EventKind.LISTED or each.at not in listed_at]
    return replayed.listing, events


def ended(listing: Listing, status: Status, at: datetime, evidence: str) -> tuple[Listing, list[Event]]:
    if status is Status.DELISTED:
        return advance(advance(listing, LooksGone(evidence), at)[0], Gone(), at)
    # Another crawler has its own patience.
    lapsed, events = advance(replace(listing, last_seen=at - LAPSE_AFTER, imported_at=None), Unseen(), at)
    return replace(lapsed, last_seen=listing.last_seen), [replace(each, evidence=evidence) for each in events]


def _timeline(entries: Iterable[Entry], recorded: list[Event]) -> list[Entry]:
    """Within a moment come events, then readings, then what is only assumed, and then endings."""
    at_once = Counter(each.at for each in recorded)
    timeline, have = [], set()
    for event in recorded:
        advert = Advert("", event.url, Car(**_terms(event)))
        if event.evidence != FIRST_PRICE_ASSUMED:
            have.add((event.at, event.kind))
        if event.kind != EventKind.LISTED or (
            at_once[event.at] > 1 and event.evidence != FIRST_PRICE_ASSUMED
        ):
            timeline.append(Entry(event.at, Says.EVENT, advert, event, is_stored=True))
        elif at_once[event.at] == 1:  # an earlier history may show that this was not its beginning
            says = Says.BEGAN if event.evidence == FIRST_PRICE_ASSUMED else Says.ASKED
            timeline.append(Entry(event.at, says, advert, event, is_stored=True))
    timeline += (each for each in entries if not each.event or (each.at, each.event.kind) not in have)
    return sorted(
        timeline, key=lambda each: (each.at, _ORDER_IN_A_MOMENT.get(each.says, 0), each.event is None)
    )


class _Replay:
    def __init__(self, new: Newcomer, timeline: list[Entry]) -> None:
        self.listing: Listing | None = None
        self.events: list[Event] = []
        self._new, self._timeline = new, timeline
        told = [each for each in timeline if each.event and each.says is not Says.BEGAN]
        self._told = {each.at for each in told}  # moments of which nothing more is to be said
        self._told_ended = {each.at for each in told if each.event and each.event.kind in ENDING_EVENTS}
        for entry in _without_repeats(timeline):
            if self.listing:
                self._go_on(self.listing, entry)
            elif entry.says is Says.BEGAN or (entry.says in _PRICED and not _is_ending_event(entry)):
                self._begin(entry)

    def _begin(self, entry: Entry) -> None:
        car, evidence = entry.advert.car, SHOWN
        if entry.says is Says.BEGAN:
            priced = next((each for each in self._timeline if each.says in _PRICED), entry)
            if not (entry.is_stored and priced.is_stored):  # what was assumed stands until we learn more
                car, evidence = _asking(car, priced.advert.car), FIRST_PRICE_ASSUMED
        self.listing, events = advance(self._new, ForSale(entry.advert.url, car, evidence), entry.at)
        if entry.event and entry.event.kind == EventKind.LISTED:
            self._keep(entry)
        elif not entry.is_stored:
            self.events += events
            self._keep(entry)
        if entry.says is Says.BEGAN:
            self._mend_first_price(self.listing, entry)

    def _go_on(self, listing: Listing, entry: Entry) -> None:
        at, advert, live = entry.at, entry.advert, listing.status is Status.LIVE
        match entry.says:
            case Says.EVENT if entry.event:
                self._repeat(listing, entry, entry.event)
            case Says.BEGAN if entry.is_stored:
                self._mend_first_price(listing, entry)
            case Says.BEGAN if at > (listing.ended_at or listing.last_read_at) and at not in self._told:
                if not (live and advert.listing_id):  # a later row of its own; ours has only its last price
                    self._read(listing, entry._replace(says=Says.READ))
            case Says.SEEN:
                self._see(listing, InIndex(), at)
            case Says.DELISTED | Says.LAPSED if at not in self._told_ended:
                status, why = (Status.LAPSED, LOST) if entry.says is Says.LAPSED else (Status.DELISTED, GONE)
                self.listing, events = ended(listing, status, at, advert.ended_because or why)
                self.events += events
            case says if says in _PRICED and at in self._told and not entry.event:
                car = _asking(_described(listing, entry), listing.car)
                self.listing = replace(listing, car=advance(listing, ForSale(listing.url, car), at)[0].car)
            case says if says in _PRICED and (live or says is not Says.LAST_READ):
                self._read(listing, entry)

    def _read(self, listing: Listing, entry: Entry) -> None:
        url, car = entry.advert.url, _described(listing, entry)
        if url != listing.url and (entry.is_stored or form_of(url) == form_of(listing.url)):
            listing = replace(listing, url=url)  # it is only written another way
        self._see(listing, ForSale(url, car, SHOWN, by_us=entry.says is Says.CORRECTED), entry.at)

    def _repeat(self, listing: Listing, entry: Entry, event: Event) -> None:
        if status := ENDING_EVENTS.get(event.kind):
            alive = max(listing.last_read_at, event.last_alive_at or listing.last_read_at)
            seen = max(listing.last_seen, alive)
            self.listing = replace(
                listing, status=status, ended_at=event.at, last_read_at=alive, last_seen=seen
            )
        else:
            offer = ForSale(event.url, _described(listing, entry), by_us=event.kind == EventKind.CORRECTED)
            self.listing = advance(listing, offer, event.at)[0]
        self._keep(entry)

    def _mend_first_price(self, listing: Listing, entry: Entry) -> None:
        """A recorded event assumed a price, and this history knows what was asked then."""
        if (event := entry.event) and listing.status is Status.LIVE and event.price != listing.car.price:
            terms = _terms(listing.car)
            evidence = f"a fuller history gives its price then as {in_words(Ask(event.at, **terms))}"
            self.events.append(replace(event, kind=EventKind.CORRECTED, evidence=evidence, **terms))

    def _keep(self, entry: Entry) -> None:
        if entry.event and not entry.is_stored:
            self.events.append(replace(entry.event, listing_id=self._new.id))

    def _see(self, listing: Listing, seen: Sighting, at: datetime) -> None:
        self.listing, events = advance(listing, seen, at)
        self.events += events


def _without_repeats(timeline: list[Entry]) -> Iterator[Entry]:
    """Of a run of like readings, only the first and the last tell anything."""
    last, repeat = None, None
    for entry in timeline:
        if entry.says is Says.READ and last and entry.advert is last.advert and entry.at > last.at:
            repeat = entry
            continue
        if repeat:
            yield repeat
        last, repeat = entry if entry.says is Says.READ else None, None
        yield entry
    if repeat:
        yield repeat


def _is_ending_event(entry: Entry) -> bool:
    return entry.event is not None and entry.event.kind in ENDING_EVENTS


def _described(listing: Listing, entry: Entry) -> Car:
    if entry.says in (Says.READ, Says.LAST_READ):
        return entry.advert.car
    return replace(entry.advert.car, **{name: getattr(listing.car, name) for name in _UNSAID_BY_A_PRICE})


def _asking(car: Car, priced: Car) -> Car:
    if (car.price, car.poa) == (priced.price, priced.poa):
        return car
    return replace(car, price_excl_charges=priced.price_excl_charges, **_terms(priced))


def _terms(asked: Car | Event) -> dict[str, Any]:
    return {name: getattr(asked, name) for name in ("price", "price_basis", "currency", "poa")}
