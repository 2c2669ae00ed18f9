"""Loads a source's stock from the database and saves what changed. Hold the source's lock around both."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, Row, bindparam, or_, select

from crawl_assets.listings.paperwork import corroborate_by_reading
from crawl_assets.listings.stock import Changes, Page, PageVerdict, Stock, Wanted
from crawl_assets.listings.vehicles import first_vehicle_id
from crawl_assets.model import CAR_FIELDS, Car, Event, Listing, Source, Status
from crawl_assets.store.tables import events, listings, pages
from crawl_assets.store.writing import upsert
from resources.database import Database
from resources.locks import Locks

SOURCE_LOCK = "source"

_PAGE_FIELDS = tuple(each.name for each in fields(Page))
_LISTING_FIELDS = tuple(each.name for each in fields(Listing) if each.name != "car")
_EVENT_FIELDS = tuple(each.name for each in fields(Event))
_page_values, _listing_values = attrgetter(*_PAGE_FIELDS), attrgetter(*_LISTING_FIELDS)
_car_values, _event_values = attrgetter(*CAR_FIELDS), attrgetter(*_EVENT_FIELDS)

_SOURCE: Any = bindparam("source")
_ALL_PAGES = (
    select(*(pages.c[name] for name in _PAGE_FIELDS))
    .where(pages.c.source_id == _SOURCE)
    .order_by(pages.c.url)
)
_ALL_LISTINGS = (
    select(*(listings.c[name] for name in (*CAR_FIELDS, *_LISTING_FIELDS)))
    .where(listings.c.source_id == _SOURCE)
    .order_by(listings.c.id)
)
_IS_OPEN = or_(listings.c.status == Status.LIVE, listings.c.gone_since.is_not(None))
_OPEN_LISTINGS = _ALL_LISTINGS.where(_IS_OPEN)
_ACTIVE_PAGES = _ALL_PAGES.where(
    or_(
        pages.c.wanted.is_not(None),
        pages.c.arrival_at.is_not(None),
        pages.c.confirm_after.is_not(None),
        pages.c.listing_id.in_(select(listings.c.id).where(listings.c.source_id == _SOURCE, _IS_OPEN)),
    )
)
_MARK_SEEN = listings.update().where(listings.c.id == bindparam("listing"))
_FORGET = pages.delete().where(pages.c.source_id == _SOURCE, pages.c.url == bindparam("forgotten"))


def load(connection: Connection, source: Source, pass_id: int | None, *, whole: bool = True) -> Stock:
    """Unless `whole`, only what routine re-reading needs, so that its cost does not grow with the history."""
    stock = Stock(source, pass_id, whole=False)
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
            _write(connection, stock)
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
    for row in connection.execute(page_query, source):
        if row.url not in stock.pages:
            stock.pages[row.url] = _to_page(row)
    for row in connection.execute(listing_query, source):
        if row.id not in stock.listings:
            stock.listings[row.id] = _to_listing(row)


def _to_page(row: Any) -> Page:
    page = Page(*row)
    page.wanted = row.wanted and Wanted(row.wanted)
    page.verdict = row.verdict and PageVerdict(row.verdict)
    page.arrival = row.arrival and Car(**row.arrival)
    return page


def _to_listing(row: Row[Any]) -> Listing:
    listing_id, source_id, url, status, *rest = row[len(CAR_FIELDS) :]
    return Listing(listing_id, source_id, url, Status(status), Car(*row[: len(CAR_FIELDS)]), *rest)


def _write(connection: Connection, stock: Stock) -> None:
    changes, source_id = stock.changes, stock.source.id
    if changes.forgotten_urls:
        connection.execute(
            _FORGET, [{"source": source_id, "forgotten": url} for url in changes.forgotten_urls]
        )
    upsert(connection, pages, [_page_row(source_id, page) for page in changes.pages.values()])
    rows = [_listing_row(stock.listings[each]) for each in sorted(changes.listings)]
    upsert(connection, listings, rows, keep=("vehicle_id",))
    if seen := [stock.listings[each] for each in sorted(changes.seen_listings - changes.listings)]:
        times = [
            {"listing": each.id, "last_seen": each.last_seen, "last_read_at": each.last_read_at}
            for each in seen
        ]
        connection.execute(_MARK_SEEN, times)
    if changes.events:
        shared = {"source_id": source_id, "pass_id": stock.pass_id}
        rows = [
            dict(zip(_EVENT_FIELDS, _event_values(each), strict=True), **shared) for each in changes.events
        ]
        connection.execute(events.insert(), rows)
    for url, at in changes.confirmed_urls.items():
        corroborate_by_reading(connection, source_id, url, at)


def _page_row(source_id: int, page: Page) -> dict[str, Any]:
    row = dict(zip(_PAGE_FIELDS, _page_values(page), strict=True))
    return row | {"source_id": source_id, "arrival": page.arrival and asdict(page.arrival)}


def _listing_row(listing: Listing) -> dict[str, Any]:
    row = dict(zip(_LISTING_FIELDS, _listing_values(listing), strict=True))
    row.update(zip(CAR_FIELDS, _car_values(listing.car), strict=True))
    return row | {"vehicle_id": first_vehicle_id(listing), "linked": False}
