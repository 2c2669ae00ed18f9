"""What a new reading changes in a listing's car, and which of that goes on its record."""

from dataclasses import dataclass, replace
from datetime import datetime

from crawl_assets.listings.asks import ask_of, classify, continues, in_words
from crawl_assets.model import CAR_FIELDS, Ask, Car, EventKind, Listing

ASKS_KEPT = 6  # enough to reach back over POA, a slip and a flap

_PRICE_FIELDS = ("price", "price_basis", "price_excl_charges", "poa")
_IDENTIFIERS = {"vin": "VIN", "stock_number": "stock number"}
_MAIN_FACTS = {**_IDENTIFIERS, "year": "year", "make": "make", "model": "model", "odometer_km": "odometer"}
_PRICE_REMARKS = {
    EventKind.PRICE_FLAPPED: ", as it was less than two days before",
    EventKind.PRICE_SLIPPED: ", and one of those looks like a slip",
}


@dataclass(frozen=True, slots=True)
class Revision:
    kind: EventKind
    evidence: str
    previous_price: int | None = None


def updated(old: Car, new: Car) -> Car:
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


def revise(known: Listing, car: Car, now: datetime, *, ours: bool) -> tuple[tuple[Ask, ...], list[Revision]]:
    """Gives the asks to remember too. `ours` says that our reading has changed, and not the advert."""
    mended = _mended(known.car, car, _MAIN_FACTS if ours else _IDENTIFIERS)
    revisions = [Revision(EventKind.CORRECTED, mended)] if mended else []
    *older, last = known.asks or (ask_of(known.car, known.first_seen),)
    ask = ask_of(car, now)
    if continues(last, ask):
        return ((*older, replace(ask, since=last.since)) if known.asks else ()), revisions
    if ours:
        kind, before, asks = EventKind.CORRECTED, last, [ask]
        evidence = f"we read {in_words(before)} before, and by our present rules read {in_words(ask)}"
    else:
        (kind, before), asks = classify([*older, last], ask), [*older, last, ask]
        evidence = f"the asking price went from {in_words(before)} to {in_words(ask)}"
        evidence += _PRICE_REMARKS.get(kind, "")
    if before.currency not in (None, ask.currency):
        evidence += f", and from {before.currency} to {ask.currency}"
    revisions.append(Revision(kind, evidence, before.price if before.price != ask.price else None))
    return tuple(asks[-ASKS_KEPT:]), revisions


def _mended(old: Car, new: Car, facts: dict[str, str]) -> str:
    pairs = ((word, getattr(old, name), getattr(new, name)) for name, word in facts.items())
    return "; ".join(
        f"its {word} was {was} and is now {value}"
        for word, was, value in pairs
        if was is not None and str(was).casefold() != str(value).casefold()
    )
