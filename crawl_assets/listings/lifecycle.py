"""A listing's life: one pure function from what was known and what was seen to events."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from crawl_assets.cadence import LAPSE_AFTER
from crawl_assets.listings.revisions import revise, updated
from crawl_assets.model import Car, Event, EventKind, Listing, Status

NOT_IN_INDEX = "its page shows it for sale, but the index no longer names it"


@dataclass(frozen=True, slots=True)
class Newcomer:
    """All that is known of a listing before it is first seen."""

    id: str
    source_id: int
    found_in_pass: int = 0
    opening_stock: bool = False


@dataclass(frozen=True, slots=True)
class ForSale:
    """This listing's car is on offer at `url`."""

    url: str
    car: Car
    evidence: str = "its page shows it for sale"
    edition: str = ""
    by_us: bool | None = None  # whether a new price is our own doing; None leaves that to the edition


class Unchanged:
    """Its page answered 304."""


class InIndex:
    """The source's index names it."""


class OutOfIndex:
    """The index named it before, and is complete without it."""


@dataclass(frozen=True, slots=True)
class LooksGone:
    """Its page says that it is gone, which counts once the index, moves and holds are settled."""

    evidence: str
    says_sold: bool = False


@dataclass(frozen=True, slots=True)
class Doubted:
    """Its two witnesses disagree."""

    reason: str


@dataclass(frozen=True, slots=True)
class Held:
    reason: str


@dataclass(frozen=True, slots=True)
class Gone:
    """It looks gone, has not moved, and has its second witness."""

    remark: str = ""


class Dismissed:
    """The site was at fault when it looked gone."""


class Unseen:
    """Nothing but time has passed."""


class Misdated:
    """Its last events were stamped by a clock that was ahead."""


Sighting = (
    ForSale
    | Unchanged
    | InIndex
    | OutOfIndex
    | LooksGone
    | Doubted
    | Held
    | Gone
    | Dismissed
    | Unseen
    | Misdated
)

_NO_DOUBT: dict[str, Any] = {"doubt": None, "doubt_since": None}
_NOT_GONE: dict[str, Any] = {
    **dict.fromkeys(("gone_since", "gone_read_at", "gone_evidence", "held_since", "hold_reason")),
    **{"gone_readings": 0, "says_sold": False},
    **_NO_DOUBT,
}


def advance(known: Listing | Newcomer, seen: Sighting, now: datetime) -> tuple[Listing, list[Event]]:
    """A reply that says nothing either way, such as a 503, is no sighting and never comes here."""
    if isinstance(known, Newcomer):
        if not isinstance(seen, ForSale):
            raise ValueError("A listing begins with a car for sale.")
        return _begin(known, seen, now)
    live, standing = known.status is Status.LIVE, known.status is not Status.DELISTED
    match seen:
        case ForSale():
            return _continue(known, seen, now)
        case Unchanged() if live and is_settled(known):
            return replace(known, last_seen=now, last_read_at=now), []
        case InIndex() if live and not known.gone_since:
            return replace(known, last_seen=now, unindexed_since=None, **_NO_DOUBT), []
        case InIndex() if known.unindexed_since:
            return replace(known, unindexed_since=None), []
        case OutOfIndex() if not known.unindexed_since:
            return replace(known, unindexed_since=now), []
        case LooksGone() if standing and known.gone_read_at != now:
            return _look_gone(known, seen, now), []
        case Doubted(reason) if standing and reason != known.doubt:
            return replace(known, doubt=reason, doubt_since=known.doubt_since or now), []
        case Held(reason) if known.gone_since and not known.held_since:
            return replace(known, held_since=now, hold_reason=reason), []
        case Gone(remark) if known.gone_since:
            return _delist(known, remark, now)
        case Dismissed() if known.gone_since:
            return replace(known, **_NOT_GONE), []
        case Misdated():
            evidence = "our clock was ahead, so whatever is dated after this had happened by now"
            return replace(known), [_event(known, EventKind.CORRECTED, now, evidence)]
        case Unseen() if (
            live and now - max(known.last_seen, known.imported_at or known.last_seen) >= LAPSE_AFTER
        ):
            evidence = f"not seen for {(now - known.last_seen).days} days; this is not evidence of a sale"
            lapsed = replace(known, status=Status.LAPSED, ended_at=now, **_NOT_GONE)
            return lapsed, [_event(lapsed, EventKind.LAPSED, now, evidence)]
    return known, []


def is_settled(listing: Listing) -> bool:
    """Neither witness says that it has gone."""
    return not (listing.gone_since or listing.unindexed_since)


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
        edition=seen.edition,
    )
    return listing, [_event(listing, EventKind.LISTED, now, seen.evidence)]


def _look_gone(known: Listing, seen: LooksGone, now: datetime) -> Listing:
    return replace(
        known,
        gone_since=known.gone_since or now,
        gone_read_at=now,
        gone_evidence=seen.evidence,
        gone_readings=known.gone_readings + 1,
        says_sold=seen.says_sold,
        **({} if known.gone_since else _NO_DOUBT),
    )


def _continue(known: Listing, seen: ForSale, now: datetime) -> tuple[Listing, list[Event]]:
    moved = seen.url != known.url
    unindexed_since = None if moved else known.unindexed_since
    state: dict[str, Any] = _NOT_GONE | {"status": Status.LIVE, "ended_at": None, "last_seen": now}
    if unindexed_since and known.status is Status.LAPSED:  # it returns only with the index
        return replace(known, last_read_at=now, **_NOT_GONE), []
    if unindexed_since:
        state |= {"doubt": NOT_IN_INDEX, "doubt_since": known.doubt_since or now}
        state["last_seen"] = known.last_seen if known.status is Status.LIVE else now
    car = updated(known.car, seen.car)
    listing = replace(
        known,
        url=seen.url,
        car=car,
        last_read_at=now,
        unindexed_since=unindexed_since,
        edition=seen.edition,
        **state,
    )
    events = []
    if moved:
        evidence = f"was at {known.url}; {seen.evidence}"
        events.append(_event(listing, EventKind.MOVED, now, evidence, previous_url=known.url))
    if known.status is not Status.LIVE:
        events.append(_event(listing, EventKind.RELISTED, now, seen.evidence))
    if car is not known.car:
        ours = seen.edition != known.edition if seen.by_us is None else seen.by_us
        asks, revisions = revise(known, car, now, ours=ours)
        listing = replace(listing, asks=asks)
        events += [
            _event(listing, each.kind, now, each.evidence, previous_price=each.previous_price)
            for each in revisions
        ]
    return listing, events


def _delist(known: Listing, remark: str, now: datetime) -> tuple[Listing, list[Event]]:
    parts = [known.gone_evidence, remark]
    if known.status is Status.LAPSED:
        parts.append(f"it went at an unknown time after {known.last_read_at:%Y-%m-%d %H:%M} UTC")
    settled: dict[str, Any] = _NOT_GONE | {"hold_reason": known.hold_reason}
    listing = replace(known, status=Status.DELISTED, ended_at=now, **settled)
    evidence = "; ".join(filter(None, parts))
    return listing, [_event(listing, EventKind.DELISTED, now, evidence, last_alive_at=known.last_read_at)]


def _event(listing: Listing, kind: EventKind, now: datetime, evidence: str, **details: Any) -> Event:
    car = listing.car
    terms: dict[str, Any] = {"price_basis": car.price_basis, "currency": car.currency, "poa": car.poa}
    return Event(listing.id, listing.url, kind, now, evidence, car.price, **terms, **details)
