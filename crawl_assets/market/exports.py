"""The rows of listings, prices and events that an export asks for. Only filters load pandas."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import islice, zip_longest
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, case, select

from crawl_assets.listings.price_history import History, histories
from crawl_assets.listings.queries import (
    LISTING_COLUMNS,
    changed_when,
    event_rows,
    listing_rows,
    select_events,
    select_listings,
)
from crawl_assets.market.filters import Filters
from crawl_assets.market.rewind import as_at, undone
from crawl_assets.model import Status
from crawl_assets.store.tables import events, listings

Row = Mapping[Any, Any]

_ITS_ENDING = (
    select(events.c.evidence)
    .where(events.c.listing_id == listings.c.id, events.c.at == listings.c.ended_at)
    .order_by(events.c.id.desc())
    .limit(1)
)
_BEYOND_THE_BOARDS = (
    *listings.c["last_read_at", "opening_stock"],
    case((listings.c.ended_at.is_not(None), _ITS_ENDING.scalar_subquery())).label("ended_because"),
)
EXPORTED_LISTING_COLUMNS = (*LISTING_COLUMNS, *(str(each.name) for each in _BEYOND_THE_BOARDS))
_OF_THE_CAR = ("source", "url", "year", "make", "model", "variant", "odometer_km")
_OF_THE_PRICE = ("price", "price_basis", "currency", "poa", "began_at", "ended_at", "ended_as")
_IDS = ("vehicle_id", "listing_id")
PRICE_COLUMNS = (*_OF_THE_CAR, *_OF_THE_PRICE, "slip", "corrected", *_IDS)
LISTINGS_AT_ONCE = 25_000  # SQLite takes 32,766 values in a query


@dataclass(frozen=True)
class Export:
    connection: Connection
    now: datetime
    filters: Filters = field(default_factory=dict)
    since: datetime | None = None

    def listings(self, at: datetime | None = None) -> Iterable[Row]:
        query = select_listings().add_columns(*_BEYOND_THE_BOARDS)
        query, earlier = (as_at(query, at), undone(self.connection, at)) if at else (query, {})
        rows = self._passing(self._candidates(query, at), earlier)
        return (
            {**row, **earlier[row["listing_id"]]} if row["listing_id"] in earlier else row for row in rows
        )

    def events(self) -> Iterable[Row]:
        query = select_events().where(events.c.at >= self.since) if self.since else select_events()
        return self._passing(event_rows(self.connection, query))

    def prices(self) -> Iterator[Row]:
        """In the order of the listings, and each one's oldest first."""
        query = select_listings()
        query = query.with_only_columns(*query.selected_columns[*_OF_THE_CAR, *_IDS])
        remaining = iter(self._passing(self._candidates(query)))
        while cars := {car["listing_id"]: car for car in islice(remaining, LISTINGS_AT_ONCE)}:
            found = {each.listing_id: each for each in histories(self.connection, listings.c.id.in_(cars))}
            for listing_id, car in cars.items():
                for price in _prices(dict(car), found[listing_id]):
                    if not self.since or (price["ended_at"] or price["began_at"]) >= self.since:
                        yield price

    def on_board(self, rows: Iterable[Row]) -> Iterable[Row]:
        if self.since:
            changed = select(listings.c.id).where(changed_when(events.c.at >= self.since))
            ids = set(self.connection.scalars(changed))
            rows = (row for row in rows if row["listing_id"] in ids)
        return self._passing(rows)

    def _candidates(self, query: Select[Any], at: datetime | None = None) -> Iterator[Row]:
        """The listings that SQL alone cannot rule out."""
        if self.since:
            query = query.where(changed_when(events.c.at >= self.since, *([events.c.at <= at] if at else [])))
        return listing_rows(self.connection, query.where(*self._narrowing))

    @cached_property
    def _narrowing(self) -> list[ColumnElement[bool]]:
        if not self.filters:
            return []
        from crawl_assets.market.selection import narrowing

        return narrowing(self.connection, self.filters)

    def _passing(self, rows: Iterable[Row], earlier: Mapping[str, Row] = {}) -> Iterable[Row]:
        if not self.filters:
            return rows
        from crawl_assets.market.selection import passing_ids

        ids = passing_ids(self.connection, self.now, self.filters, self._narrowing, earlier)
        return (row for row in rows if row["listing_id"] in ids)


def _prices(car: dict[str, Any], history: History) -> Iterator[Row]:
    for spell, following in zip_longest(history.spells, history.spells[1:]):
        if spell.status is Status.LIVE:
            ask, status = spell.ask, following and following.status.value
            yield car | {
                "price": ask.price,
                "price_basis": ask.price_basis,
                "currency": ask.currency,
                "poa": ask.poa,
                "began_at": spell.since,
                "ended_at": spell.until,
                "ended_as": "repriced" if status == Status.LIVE else status,
                "slip": history.is_slip(spell),
                "corrected": spell.corrected,
            }
