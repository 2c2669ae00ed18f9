"""What one row of a history says of a listing, moment by moment."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

from crawl_assets.model import Car, Event, EventKind, Status


class Says(Enum):
    BEGAN = auto()  # it was for sale by then, at a price that the row does not give
    READ = auto()  # it was for sale, as the row describes it
    LAST_READ = auto()  # as READ, unless it had ended already
    ASKED = auto()  # this price was asked, and the row says little else
    CORRECTED = auto()  # as ASKED, but it was the reading that had changed
    SEEN = auto()  # its source's index named it
    DOUBTED = auto()
    DELISTED = auto()
    LAPSED = auto()
    EVENT = auto()  # one that Yardwatch recorded, here or elsewhere


@dataclass(frozen=True, slots=True)
class Advert:
    """A row less its times. Most readings share theirs with many others."""

    source: str
    url: str
    car: Car
    status: Status | None = None  # as stated
    listing_id: str | None = None  # this and the rest come only from our own exports
    names_the_vehicle: bool = False
    opening_stock: bool | None = None
    doubt: str | None = None
    ended_because: str | None = None
    corrected: bool = False
    event: Event | None = None  # less its times


class Entry(NamedTuple):
    at: datetime
    says: Says
    advert: Advert
    event: Event | None = None
    is_stored: bool = False


ENDINGS = {Status.DELISTED: Says.DELISTED, Status.LAPSED: Says.LAPSED}
ENDING_EVENTS = {EventKind.DELISTED: Status.DELISTED, EventKind.LAPSED: Status.LAPSED}


def entries_of(advert: Advert, times: Mapping[str, datetime | None]) -> Iterator[Entry]:
    """Raises ValueError with the cause."""
    seen, first, ended = times.get("seen_at"), times.get("first_seen"), times.get("ended_at")
    ending = ENDINGS.get(advert.status) if advert.status else None
    if (start := times.get("began_at") or first or seen) is None:
        raise ValueError("it has no date")
    if (ended and ended.date() < start.date() and start is not seen) or (seen and seen < start):
        raise ValueError("it ends, or was last seen, before it was first seen")
    if advert.event:
        event = replace(advert.event, at=start, last_alive_at=times.get("last_alive_at"))
        yield Entry(start, Says.EVENT, advert, event)
    elif times.get("began_at"):
        yield Entry(start, Says.CORRECTED if advert.corrected else Says.ASKED, advert)
        if ended and ending:
            yield Entry(ended, ending, advert)
    elif ending and not ended:
        if first:
            yield from (Entry(first, Says.BEGAN, advert), Entry(seen or first, Says.LAST_READ, advert))
        yield Entry(seen or start, ending, advert)
    else:
        if advert.status is Status.LIVE and ended and seen and ended < seen:  # it has come back since
            ended = None
        yield from _life(advert, first, seen or ended or start, ended and max(ended, first or ended), times)


def _life(
    advert: Advert,
    first: datetime | None,
    seen: datetime,
    ended: datetime | None,
    times: Mapping[str, datetime | None],
) -> Iterator[Entry]:
    """Some crawlers go on seeing a page after its car has sold."""
    seen = min(seen, ended or seen)
    read = times.get("last_read_at") or seen
    read = min(read, ended or read)
    if first:
        yield Entry(first, Says.BEGAN, advert)
    yield Entry(read, Says.READ, advert)
    if seen != read:  # a car that its index has dropped is read, but not seen
        yield Entry(seen, Says.SEEN, advert)
    if advert.doubt and not ended:
        yield Entry(times.get("doubt_since") or seen, Says.DOUBTED, advert)
    if ended:
        yield Entry(ended, Says.LAPSED if advert.status is Status.LAPSED else Says.DELISTED, advert)
