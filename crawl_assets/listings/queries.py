"""Whole reads of listings and events, each in a stated, unique order."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, RowMapping, Select, func, select

from crawl_assets.model import CAR_FIELDS, Status
from crawl_assets.store.tables import corroborations, events, listings, sources

_TIMES = ("first_seen", "last_seen", "ended_at")
_DOUBT = ("doubt", "doubt_since")
LISTING_COLUMNS = ("source", "url", "status", *CAR_FIELDS, *_TIMES, *_DOUBT, "vehicle_id", "listing_id")
_EVENT_FIELDS = ("url", "kind", "at", "evidence", "price", "previous_price", "previous_url", "last_alive_at")
_LATER_FIELDS = ("price_basis", "currency", "poa", "imported")
EVENT_COLUMNS = ("source", *_EVENT_FIELDS, "corroborated_at", "corroboration", "listing_id", *_LATER_FIELDS)
SURVIVOR = func.coalesce(listings.c.merged_into, listings.c.id)  # a merged listing's events are its heir's


def select_listings() -> Select[Any]:
    """The public listing fields, of rows that have not been merged into another."""
    own = (listings.c[name] for name in LISTING_COLUMNS[1:-1])
    return (
        select(sources.c.key.label("source"), *own, listings.c.id.label("listing_id"))
        .join_from(listings, sources)
        .where(listings.c.merged_into.is_(None))
    )


def select_events() -> Select[Any]:
    """The public event fields, in the order that they happened."""
    return (
        select(
            sources.c.key.label("source"),
            *(events.c[name] for name in _EVENT_FIELDS),
            corroborations.c.at.label("corroborated_at"),
            corroborations.c.how.label("corroboration"),
            SURVIVOR.label("listing_id"),
            *(events.c[name] for name in _LATER_FIELDS),
        )
        .join_from(events, sources)
        .join(listings, listings.c.id == events.c.listing_id)
        .outerjoin(corroborations, corroborations.c.event_id == events.c.id)
        .order_by(events.c.at, events.c.id)
    )


def changed_when(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """A listing that has such an event."""
    owners = select(SURVIVOR).join_from(events, listings, listings.c.id == events.c.listing_id)
    return listings.c.id.in_(owners.where(*conditions).correlate(None))


def listing_rows(connection: Connection, query: Select[Any] | None = None) -> Iterator[RowMapping]:
    """Every listing, by source key, URL and age."""
    order = (sources.c.key, listings.c.url, listings.c.first_seen, listings.c.id)
    return _streamed(connection, (select_listings() if query is None else query).order_by(*order))


def event_rows(connection: Connection, query: Select[Any] | None = None) -> Iterator[RowMapping]:
    return _streamed(connection, select_events() if query is None else query)


def status_counts(connection: Connection) -> dict[str, int]:
    counted = select(listings.c.status, func.count()).where(listings.c.merged_into.is_(None))
    found = dict(connection.execute(counted.group_by(listings.c.status)).all())
    return {status.value: found.get(status, 0) for status in Status}


def _streamed(connection: Connection, query: Select[Any]) -> Iterator[RowMapping]:
    return iter(connection.execute(query.execution_options(yield_per=5000)).mappings())
