"""The things that every stage speaks of."""

from dataclasses import dataclass, field, fields
from datetime import datetime
from enum import StrEnum

from crawl_assets.reasons import Reason


class SourceKind(StrEnum):
    DEALER = "dealer"
    MARKETPLACE = "marketplace"
    FEED = "feed"


class Outcome(StrEnum):
    """How a walk of an index ended. A partial one proves presence, never absence."""

    COMPLETE = "complete"
    PARTIAL = "partial"
    FAILED = "failed"


class Status(StrEnum):
    LIVE = "live"
    DELISTED = "delisted"
    LAPSED = "lapsed"


class EventKind(StrEnum):
    LISTED = "listed"
    PRICE_CHANGED = "price_changed"  # a seller's cut or rise
    PRICE_FLAPPED = "price_flapped"  # a return to the price before, within two days
    PRICE_SLIPPED = "price_slipped"  # a digit more or less, a stand-in, or the mending of one
    TERMS_CHANGED = "terms_changed"  # to or from POA, another basis or another currency
    DELISTED = "delisted"
    LAPSED = "lapsed"
    RELISTED = "relisted"
    MOVED = "moved"
    CORRECTED = "corrected"  # an identifier was mended, or our own reading changed


class Verdict(StrEnum):
    VEHICLE = "vehicle"
    SOLD = "sold"
    NOT_VEHICLE = "not_vehicle"
    BLOCKED = "blocked"


class PageKind(StrEnum):
    """What a page that is not a vehicle is instead."""

    STOCK_LIST = "stock_list"
    NOT_FOUND = "not_found"  # says, under status 200, that the page does not exist
    ERROR = "error"  # a server error or a maintenance notice
    NEEDS_BROWSER = "needs_browser"  # an empty shell that scripts would fill
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Source:
    id: int
    key: str
    name: str
    url: str | None  # a feed may have none
    kind: SourceKind = SourceKind.DEALER
    enabled: bool = True
    sitemap_url: str | None = None
    url_pattern: str | None = None  # a regular expression that cars' URLs contain
    stock_url: str | None = None  # a stock list, a stock file or a paged JSON call
    group: str | None = None  # dealers of one group may list each other's cars


@dataclass(frozen=True, slots=True)
class Traversal:
    """One walk of one source's index."""

    outcome: Outcome
    method: str  # "sitemap", "stock_list", "feed" or "none"
    urls: int = 0
    car_urls: int = 0  # those taken for cars' pages; 0 is an empty index
    note: str = ""  # in plain words, why it is not complete, with "N of M" for any cap
    stated_cars: int | None = None  # how many the site says it has
    reason: Reason | None = None  # the chief cause in the note


@dataclass(frozen=True, slots=True)
class Car:
    """What a page or a feed says of one car. None is unknown, never a guess."""

    year: int | None = None
    make: str | None = None
    model: str | None = None
    variant: str | None = None  # the badge and series
    condition: str | None = None  # "used", "demo" or "new"
    price: int | None = None  # the headline asking price, in whole units
    currency: str | None = None
    price_basis: str | None = None  # "drive_away" or "excl_charges"
    price_excl_charges: int | None = None
    poa: bool = False  # the seller withholds the price, as against our failing to read one
    odometer_km: int | None = None
    vin: str | None = None
    stock_number: str | None = None
    body: str | None = None
    transmission: str | None = None
    fuel: str | None = None
    drivetrain: str | None = None
    engine: str | None = None
    colour: str | None = None
    location: str | None = None
    image_url: str | None = None
    reserved: bool = False
    written_off: bool = False
    category: str = "car"  # or "motorcycle", "truck", "caravan", "boat" or "other"


CAR_FIELDS = tuple(each.name for each in fields(Car))


@dataclass(frozen=True, slots=True)
class Reading:
    """What one page turned out to be."""

    verdict: Verdict
    car: Car | None = None  # always there for a vehicle; for a sold page, when it still describes the car
    kind: PageKind | None = None  # set when the verdict is not_vehicle
    evidence: str = ""  # the page's own words, or the reason, for any verdict but vehicle
    origins: dict[str, str] = field(default_factory=dict)  # where each field of the car was read
    canonical_url: str | None = None  # what the page says its address is
    edition: str = ""  # of the rules that read it: a change under another edition is our own correction


@dataclass(frozen=True, slots=True)
class Ask:
    """What a seller asked for a car, from one moment on."""

    since: datetime
    price: int | None
    price_basis: str | None = None
    currency: str | None = None
    poa: bool = False


@dataclass(frozen=True, slots=True)
class Listing:
    """One car on offer at one source, over its whole life there."""

    id: str
    source_id: int
    url: str
    status: Status
    car: Car
    first_seen: datetime
    last_seen: datetime
    last_read_at: datetime  # when its page last showed it for sale
    found_in_pass: int = 0
    opening_stock: bool = False  # already on offer when we first crawled the source, so its age is unknown
    ended_at: datetime | None = None
    gone_since: datetime | None = None  # its page looks gone, and that is not settled yet
    gone_read_at: datetime | None = None
    gone_evidence: str | None = None
    gone_readings: int = 0
    says_sold: bool = False  # its page speaks of this very car, or shows another, as against being gone
    unindexed_since: datetime | None = None  # the index named it once, and is complete without it
    held_since: datetime | None = None
    hold_reason: str | None = None  # stays once a held listing is delisted, to show that it was vetted
    merged_into: str | None = None  # it proved to be the new address of an older listing
    doubt: str | None = None  # why its page and its index disagree
    doubt_since: datetime | None = None
    edition: str = ""  # of the rules that last read it
    asks: tuple[Ask, ...] = ()  # its latest few, oldest first, once its price has changed
    imported_at: datetime | None = (
        None  # when an import last said that it is live: no deadline starts earlier
    )


@dataclass(frozen=True, slots=True)
class Event:
    """Every event carries what was asked for the car just after it."""

    listing_id: str
    url: str
    kind: EventKind
    at: datetime
    evidence: str
    price: int | None = None
    previous_price: int | None = None
    previous_url: str | None = None
    last_alive_at: datetime | None = None  # a delisting happened between this and `at`
    price_basis: str | None = None
    currency: str | None = None
    poa: bool = False
    imported: bool = False  # it came from another crawler's records
