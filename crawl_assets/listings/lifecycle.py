"""A listing's life: one pure function from what was known and what was seen to events."""

from dataclasses import dataclass, fields, replace
from datetime import datetime
from operator import attrgetter
from typing import Any

from crawl_assets.cadence import LAPSE_AFTER
from crawl_assets.model import CAR_FIELDS, Car, Event, EventKind, Listing, Status


@dataclass(slots=True)
class Newcomer:
    """All that is known of a listing before it is first seen."""

    id: str
    source_id: int
    found_in_pass: int = 0
    opening_stock: bool = False


@dataclass(slots=True)
class ForSale:
    """This listing's car is on offer at `url`."""

    url: str
    car: Car
    evidence: str = "its page shows it for sale"


@dataclass(slots=True)
class Unchanged:
    """Its page answered 304."""


@dataclass(slots=True)
class InIndex:
    """Its URL is in the source's index."""


@dataclass(slots=True)
class LooksGone:
    """Its page says that it is gone, which counts once moves and holds are settled."""

    evidence: str


@dataclass(slots=True)
class Held:
    reason: str


@dataclass(slots=True)
class Gone:
    """It looks gone, has not moved, and is not held any longer."""

    remark: str = ""


@dataclass(slots=True)
class Dismissed:
    """The operator says that it only looked gone."""


@dataclass(slots=True)
class Unseen:
    """Nothing but time has passed."""


Sighting = ForSale | Unchanged | InIndex | LooksGone | Held | Gone | Dismissed | Unseen

_NO_DOUBT: dict[str, Any] = dict.fromkeys(
    ("gone_since", "gone_read_at", "gone_evidence", "held_since", "hold_reason")
)
_FIELDS = [each.name for each in fields(Listing)]
_before_the_times = attrgetter(*_FIELDS[: _FIELDS.index("last_seen")])
_after_the_times = attrgetter(*_FIELDS[_FIELDS.index("last_read_at") + 1 :])
_PRICE_FIELDS = ("price", "price_basis", "price_excl_charges", "poa")
BASIS_WORDS = {"drive_away": " drive away", "excl_charges": " excluding government charges"}


def advance(known: Listing | Newcomer, seen: Sighting, now: datetime) -> tuple[Listing, list[Event]]:
    """A reply that says nothing either way, such as a 503, is no sighting and never comes here."""
    if isinstance(known, Newcomer):
        if not isinstance(seen, ForSale):
            raise ValueError("A listing begins with a car for sale.")
        return _begin(known, seen, now)
    live = known.status is Status.LIVE
    match seen:
        case ForSale():
            return _continue(known, seen, now)
        case Unchanged() if live and not known.gone_since:
            return _seen(known, now, now), []
        case InIndex() if live and not known.gone_since:
            return _seen(known, now, known.last_read_at), []
        case LooksGone(evidence) if known.status is not Status.DELISTED:
            since = known.gone_since or now
            return replace(known, gone_since=since, gone_read_at=now, gone_evidence=evidence), []
        case Held(reason) if known.gone_since and not known.held_since:
            return replace(known, held_since=now, hold_reason=reason), []
        case Gone(remark) if known.gone_since:
            return _delist(known, remark, now)
        case Dismissed() if known.gone_since:
            return replace(known, **_NO_DOUBT), []
        case Unseen() if live and now - known.last_seen >= LAPSE_AFTER:
            evidence = f"not seen for {(now - known.last_seen).days} days; this is not evidence of a sale"
            lapsed = replace(known, status=Status.LAPSED, ended_at=now, **_NO_DOUBT)
            return lapsed, [_event(lapsed, EventKind.LAPSED, now, evidence)]
    return known, []


def _seen(known: Listing, last_seen: datetime, last_read_at: datetime) -> Listing:
    """As `replace`, in half the time: every pass does this to every car."""
    values: Any = (*_before_the_times(known), last_seen, last_read_at, *_after_the_times(known))
    return Listing(*values)


def _begin(new: Newcomer, seen: ForSale, now: datetime) -> tuple[Listing, list[Event]]:
    listing = Listing(
        id=new.id,
        source_id=new.source_id,
        url=seen.url,
        status=Status.LIVE,
        car=seen.car,
        first_seen=now,
        last_seen=now,
        last_read_at=now,
        found_in_pass=new.found_in_pass,
        opening_stock=new.opening_stock,
    )
    return listing, [_event(listing, EventKind.LISTED, now, seen.evidence)]


def _continue(known: Listing, seen: ForSale, now: datetime) -> tuple[Listing, list[Event]]:
    listing = Listing(  # which leaves out its end, and every doubt
        id=known.id,
        source_id=known.source_id,
        url=seen.url,
        status=Status.LIVE,
        car=_updated(known.car, seen.car),
        first_seen=known.first_seen,
        last_seen=now,
        last_read_at=now,
        found_in_pass=known.found_in_pass,
        opening_stock=known.opening_stock,
        merged_into=known.merged_into,
    )
    events = []
    if seen.url != known.url:
        evidence = f"was at {known.url}; {seen.evidence}"
        events.append(_event(listing, EventKind.MOVED, now, evidence, previous_url=known.url))
    if known.status is not Status.LIVE:
        events.append(_event(listing, EventKind.RELISTED, now, seen.evidence))
    if _price_changed(known.car, seen.car):
        basis = BASIS_WORDS.get(seen.car.price_basis or "", "")
        evidence = f"the asking price went from {known.car.price:,} to {seen.car.price:,}{basis}"
        events.append(_event(listing, EventKind.PRICE_CHANGED, now, evidence, previous_price=known.car.price))
    return listing, events


def _delist(known: Listing, remark: str, now: datetime) -> tuple[Listing, list[Event]]:
    parts = [known.gone_evidence, remark]
    if known.status is Status.LAPSED:
        parts.append(f"it went at an unknown time after {known.last_read_at:%Y-%m-%d %H:%M} UTC")
    settled: dict[str, Any] = _NO_DOUBT | {"hold_reason": known.hold_reason}
    listing = replace(known, status=Status.DELISTED, ended_at=now, **settled)
    evidence = "; ".join(filter(None, parts))
    return listing, [_event(listing, EventKind.DELISTED, now, evidence, last_alive_at=known.last_read_at)]


def _event(listing: Listing, kind: EventKind, now: datetime, evidence: str, **details: Any) -> Event:
    return Event(listing.id, listing.url, kind, now, evidence, price=listing.car.price, **details)


def _price_changed(old: Car, new: Car) -> bool:
    if old.price is None or new.price is None or old.price == new.price:
        return False
    same_currency = old.currency == new.currency or None in (old.currency, new.currency)
    return same_currency and old.price_basis == new.price_basis


def _updated(old: Car, new: Car) -> Car:
    """What could not be read this time keeps its last good value."""
    if new == old:
        return old
    kept = {
        name: was
        for name in CAR_FIELDS
        if getattr(new, name) is None and (was := getattr(old, name)) is not None
    }
    if new.price is None and not new.poa:
        kept |= {name: getattr(old, name) for name in _PRICE_FIELDS}
    elif new.price != old.price:
        # A price's basis and its twin figure belong to that price alone.
        kept = {name: value for name, value in kept.items() if name not in _PRICE_FIELDS}
    return replace(new, **kept) if kept else new
