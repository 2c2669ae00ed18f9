"""Loads a source's stock from the database and saves what changed. Hold the source's lock around both."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, astuple, fields
from datetime import datetime
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, bindparam, or_, select

from crawl_assets.listings.corroboration import corroborate_by_reading
from crawl_assets.listings.lifecycle import ForSale
from crawl_assets.listings.stock import Changes, Hints, Page, PageVerdict, Stock, Wanted
from crawl_assets.listings.vehicles import TELLING_FIELDS, first_vehicle_id, link_later, may_link_differently
from crawl_assets.model import CAR_FIELDS, Ask, Car, Event, Listing, Source, Status
from crawl_assets.store.tables import events, hints, listings, pages, sources
from crawl_assets.store.writing import insert_rows, update_rows, upsert, upsert_rows
from resources.database import Database
from resources.locks import Locks

SOURCE_LOCK = "source"

_PAGE_FIELDS = tuple(each.name for each in fields(Page))
_PLAIN_PAGE_FIELDS = tuple(name for name in _PAGE_FIELDS if name != "arrival")
_SEEN_FIELDS = ("id", "last_seen", "last_read_at")
_LISTING_FIELDS = tuple(each.name for each in fields(Listing) if each.name not in ("car", "asks"))
_OWN_FIELDS = ("asks", *_LISTING_FIELDS)
_LOADED_FIELDS = (*_OWN_FIELDS, *CAR_FIELDS)
_LISTING_COLUMNS = ("vehicle_id", *_LOADED_FIELDS)
_SETTLED = ("vehicle_id", "source_id")  # which no later save sets
_EVENT_FIELDS = tuple(each.name for each in fields(Event))
_page_values, _listing_values = attrgetter(*_PLAIN_PAGE_FIELDS), attrgetter(*_LISTING_FIELDS)
_car_values, _event_values = attrgetter(*CAR_FIELDS), attrgetter(*_EVENT_FIELDS)

_SOURCE: Any = bindparam("source")
_ALL_PAGES = (
    select(*(pages.c[name] for name in _PAGE_FIELDS))
    .where(pages.c.source_id == _SOURCE)
    .order_by(pages.c.url)
)
_ALL_LISTINGS = (
    select(*(listings.c[name] for name in _LOADED_FIELDS))
    .where(listings.c.source_id == _SOURCE)
    .order_by(listings.c.id)
)
_IS_OPEN = listings.c.merged_into.is_(None) & or_(
    listings.c.status == Status.LIVE, listings.c.gone_since.is_not(None)
)
_OPEN_LISTINGS = _ALL_LISTINGS.where(_IS_OPEN)
_ACTIVE_PAGES = _ALL_PAGES.where(
    or_(
        pages.c.wanted.is_not(None),
        pages.c.arrival_at.is_not(None),
        pages.c.confirm_after.is_not(None),
        pages.c.listing_id.in_(select(listings.c.id).where(listings.c.source_id == _SOURCE, _IS_OPEN)),
    )
)
_HINTS = select(hints.c.stuck_validators, hints.c.restamps).where(hints.c.source_id == _SOURCE)
_IS_ENABLED = select(sources.c.enabled).where(sources.c.id == _SOURCE)
_FORGET = pages.delete().where(pages.c.source_id == _SOURCE, pages.c.url == bindparam("forgotten"))


def is_enabled(connection: Connection, source: Source) -> bool:
    """Ask under the source's lock: the operator may have disabled or erased it since it was looked up."""
    return bool(connection.scalar(_IS_ENABLED, {"source": source.id}))


def load(connection: Connection, source: Source, pass_id: int | None, *, whole: bool = True) -> Stock:
    """Unless `whole`, only what routine re-reading needs, so that its cost does not grow with the history."""
    stock = Stock(source, pass_id, whole=False)
    stock.hints = Hints(*connection.execute(_HINTS, {"source": source.id}).first() or ())
    if whole:
        widen(connection, stock)
    else:
        _add(connection, stock, _ACTIVE_PAGES, _OPEN_LISTINGS)
    return stock


def widen(connection: Connection, stock: Stock) -> None:
    if not stock.whole:
        _add(connection, stock, _ALL_PAGES, _ALL_LISTINGS)
        stock.whole = True
        stock.first_pass = min((each.found_in_pass for each in stock.listings.values()), default=None)


@contextmanager
def saving(database: Database, stocks: Iterable[Stock]) -> Iterator[Connection]:
    """One transaction for the stocks' changes and whatever the block adds after them."""
    changed = [stock for stock in stocks if stock.changes]
    with database.write() as connection:
        for stock in changed:
            write(connection, stock)
        yield connection
    for stock in changed:
        stock.changes = Changes()


def save(database: Database, *stocks: Stock) -> None:
    if any(stock.changes for stock in stocks):
        with saving(database, stocks):
            pass


@contextmanager
def editing(database: Database, source: Source, on_wait: Callable[[], None] | None = None) -> Iterator[Stock]:
    """The source's whole stock, under its lock. The caller saves."""
    with Locks(database) as locks, locks.holding(SOURCE_LOCK, source.id, on_wait):
        with database.read() as connection:
            stock = load(connection, source, None)
        yield stock


def _add(connection: Connection, stock: Stock, page_query: Any, listing_query: Any) -> None:
    """What is in memory is newer than what is stored, and stays."""
    source = {"source": stock.source.id}
    for page in map(_to_page, connection.execute(page_query, source).all()):
        stock.pages.setdefault(page.url, page)
        stock.may_have_copies |= page.arrival is not None
    for listing in map(_to_listing, connection.execute(listing_query, source).all()):
        stock.listings.setdefault(listing.id, listing)


def _to_page(row: Any) -> Page:
    page = Page(*row)
    page.wanted, page.verdict = (
        page.wanted and Wanted(page.wanted),
        page.verdict and PageVerdict(page.verdict),
    )
    if page.arrival_at:
        facts = dict(row.arrival)
        page.arrival = ForSale(page.url, edition=facts.pop("edition", ""), car=Car(**facts))
    return page


def _to_listing(row: Any) -> Listing:
    own = dict(zip(_OWN_FIELDS, row[: len(_OWN_FIELDS)], strict=True))
    car = Car(*row[len(_OWN_FIELDS) :])
    own["status"] = Status(own["status"])
    own["asks"] = tuple(Ask(datetime.fromisoformat(since), *terms) for since, *terms in own["asks"] or ())
    return Listing(car=car, **own)


def write(connection: Connection, stock: Stock) -> None:
    """In the caller's transaction. `saving` also forgets the changes, once they are committed."""
    changes, source_id = stock.changes, stock.source.id
    if forgotten := [{"source": source_id, "forgotten": url} for url in changes.forgotten_urls]:
        connection.execute(_FORGET, forgotten)
    rows = (
        (source_id, page.arrival and _arrival_row(page.arrival), *_page_values(page))
        for page in changes.pages.values()
    )
    upsert_rows(connection, pages, ("source_id", "arrival", *_PLAIN_PAGE_FIELDS), rows)
    _write_listings(connection, stock)
    rows = ((source_id, stock.pass_id, *_event_values(each)) for each in changes.events)
    insert_rows(connection, events, ("source_id", "pass_id", *_EVENT_FIELDS), rows)
    for url, confirmation in changes.confirmations.items():
        corroborate_by_reading(connection, source_id, url, confirmation)
    if changes.hints:
        upsert(connection, hints, [asdict(stock.hints) | {"source_id": source_id}])


def _arrival_row(arrival: ForSale) -> dict[str, Any]:
    return dict(zip(CAR_FIELDS, _car_values(arrival.car), strict=True), edition=arrival.edition)


def _write_listings(connection: Connection, stock: Stock) -> None:
    """Each in the way that touches the fewest indexes."""
    changes = stock.changes
    new, redescribed, changed = [], [], []
    for listing_id, before in changes.listings.items():
        listing = stock.listings[listing_id]
        if before is None:
            new.append(listing)
        elif may_link_differently(before.car, listing.car):
            redescribed.append(listing)
        else:
            changed.append(listing)
    insert_rows(connection, listings, _LISTING_COLUMNS, map(_listing_row, new))
    for some, keep in ((redescribed, _SETTLED), (changed, (*_SETTLED, *TELLING_FIELDS))):
        upsert_rows(connection, listings, _LISTING_COLUMNS, map(_listing_row, some), keep=keep)
    link_later(connection, new, is_new=True)
    link_later(connection, redescribed, is_new=False)
    seen = (stock.listings[each] for each in sorted(changes.seen_listings - changes.listings.keys()))
    update_rows(connection, listings, _SEEN_FIELDS, map(attrgetter(*_SEEN_FIELDS), seen))


def _listing_row(listing: Listing) -> tuple[Any, ...]:
    asks = [[each.since.isoformat(), *astuple(each)[1:]] for each in listing.asks] or None
    return first_vehicle_id(listing), asks, *_listing_values(listing), *_car_values(listing.car)
