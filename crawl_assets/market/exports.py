"""The rows of listings, prices and events that an export asks for. Only filters load pandas."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from datetime import datetime
from itertools import islice
from typing import Any

from sqlalchemy import Connection, select

from crawl_assets.listings.price_history import histories
from crawl_assets.listings.queries import (
    changed_when,
    event_rows,
    listing_rows,
    select_events,
    select_listings,
)
from crawl_assets.market.filters import Filters
from crawl_assets.market.rewind import select_listings_at, undone
from crawl_assets.model import Status
from crawl_assets.store.tables import events, listings

Row = Mapping[Any, Any]

_OF_THE_CAR = ("source", "url", "year", "make", "model", "variant", "odometer_km", "vehicle_id", "listing_id")
_OF_THE_PRICE = ("price", "price_basis", "currency", "poa", "began_at", "ended_at", "slip", "corrected")
PRICE_COLUMNS = (*_OF_THE_CAR[:-2], *_OF_THE_PRICE, *_OF_THE_CAR[-2:])
LISTINGS_AT_ONCE = 900  # within the oldest SQLite's limit on values


@dataclass(frozen=True)
class Export:
    connection: Connection
    now: datetime
    filters: Filters = field(default_factory=dict)
    since: datetime | None = None

    def listings(self, at: datetime | None = None) -> Iterable[Row]:
        query, earlier = (
            (select_listings_at(at), undone(self.connection, at)) if at else (select_listings(), {})
        )
        if self.since:
            query = query.where(changed_when(events.c.at >= self.since, *([events.c.at <= at] if at else [])))
        rows = self._passing(listing_rows(self.connection, query), earlier)
        return (
            {**row, **earlier[row["listing_id"]]} if row["listing_id"] in earlier else row for row in rows
        )

    def events(self) -> Iterable[Row]:
        query = select_events().where(events.c.at >= self.since) if self.since else select_events()
        return self._passing(event_rows(self.connection, query))

    def prices(self) -> Iterator[Row]:
        """In the order of the listings, and each one's oldest first."""
        remaining = iter(self.listings())
        while some := list(islice(remaining, LISTINGS_AT_ONCE)):
            found = histories(self.connection, listings.c.id.in_([row["listing_id"] for row in some]))
            by_listing = {each.listing_id: each for each in found}
            for row in some:
                history, car = by_listing[row["listing_id"]], {name: row[name] for name in _OF_THE_CAR}
                for spell in history.spells:
                    if spell.status is Status.LIVE and not (
                        self.since and (spell.until or spell.since) < self.since
                    ):
                        times = {"began_at": spell.since, "ended_at": spell.until}
                        yield (
                            car
                            | asdict(spell.ask)
                            | times
                            | {"slip": history.is_slip(spell), "corrected": spell.corrected}
                        )

    def on_board(self, rows: Iterable[Row]) -> Iterable[Row]:
        if self.since:
            changed = select(listings.c.id).where(changed_when(events.c.at >= self.since))
            ids = set(self.connection.scalars(changed))
            rows = (row for row in rows if row["listing_id"] in ids)
        return self._passing(rows)

    def _passing(self, rows: Iterable[Row], earlier: Mapping[str, Row] = {}) -> Iterable[Row]:
        if not self.filters:
            return rows
        from crawl_assets.market.selection import passing_ids

        ids = passing_ids(self.connection, self.now, self.filters, earlier)
        return (row for row in rows if row["listing_id"] in ids)
