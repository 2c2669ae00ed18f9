"""Everything that the boards need from the database, read at one moment."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import pandas as pd
from sqlalchemy import Boolean, Connection, Integer, Select, func, or_, select

from crawl_assets.boards.catalogue import HISTORY_WINDOW, TURNOVER_WINDOW
from crawl_assets.boards.valuation.valuer import Valuer, currencies
from crawl_assets.listings.queries import select_listings
from crawl_assets.model import EventKind, SourceKind, Status
from crawl_assets.store.tables import Moment, events, listings, sources, traversals
from resources.database import Database

_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Snapshot:
    at: datetime
    sources: pd.DataFrame  # the enabled ones
    listings: pd.DataFrame  # theirs: live, or ended within the history window
    price_changes: pd.DataFrame  # within the turnover window, oldest first

    @cached_property
    def live(self) -> pd.DataFrame:
        return self.listings[self.listings["status"] == Status.LIVE]

    @cached_property
    def valuer(self) -> Valuer:
        return Valuer(self.listings)

    @cached_property
    def appraisals(self) -> pd.DataFrame:
        """An estimate for each live listing, made without its own car's price."""
        return self.valuer.appraise(self.live)


def take_snapshot(database: Database, at: datetime) -> Snapshot:
    with database.read() as connection:
        yards = _frame(connection, _sources())
        cars = _frame(connection, _listings(at))
        delistings = _frame(connection, _events(EventKind.DELISTED, at - HISTORY_WINDOW))
        returns = [
            _frame(connection, _events(kind, at - TURNOVER_WINDOW))["listing_id"]
            for kind in (EventKind.MOVED, EventKind.RELISTED)
        ]
        price_changes = _frame(connection, _events(EventKind.PRICE_CHANGED, at - TURNOVER_WINDOW))
    latest = delistings.drop_duplicates("listing_id", keep="last").set_index("listing_id")
    cars = cars.join(latest[["evidence", "last_alive_at"]], on="listing_id")
    cars = cars.assign(
        moved_or_relisted=cars["listing_id"].isin(pd.concat(returns)),
        priced_in=currencies(cars),
        last_alive_at=cars["last_alive_at"]
        .where(cars["status"] == Status.DELISTED)
        .fillna(cars["last_seen"]),
    )
    return Snapshot(at, yards, cars, price_changes)


def _sources() -> Select[Any]:
    outcome = select(traversals.c.outcome).where(traversals.c.source_id == sources.c.id)
    read_at = select(func.max(listings.c.last_read_at)).where(listings.c.source_id == sources.c.id)
    return (
        select(
            sources.c.key.label("source"),
            *sources.c["name", "kind", "url"],
            outcome.order_by(traversals.c.id.desc()).limit(1).scalar_subquery().label("last_outcome"),
            read_at.scalar_subquery().label("last_read_at"),
        )
        .where(sources.c.enabled)
        .order_by(sources.c.id)
    )


def _listings(at: datetime) -> Select[Any]:
    # Any other listing of the car counts here, however old and wherever it was.
    other = listings.alias("other")
    known_before = select(other.c.id).where(
        other.c.vehicle_id == listings.c.vehicle_id,
        other.c.merged_into.is_(None),
        or_(other.c.first_seen < listings.c.first_seen, other.c.opening_stock),
    )
    return (
        select_listings()
        .add_columns(
            sources.c.name.label("source_name"),
            (sources.c.kind == SourceKind.MARKETPLACE).label("on_marketplace"),
            listings.c.opening_stock,
            known_before.exists().label("known_before"),
        )
        .where(sources.c.enabled)
        .where(or_(listings.c.status == Status.LIVE, listings.c.ended_at >= at - HISTORY_WINDOW))
    )


def _events(kind: EventKind, since: datetime) -> Select[Any]:
    return (
        select(
            func.coalesce(listings.c.merged_into, listings.c.id).label("listing_id"),
            *events.c["at", "evidence", "price", "previous_price", "last_alive_at"],
        )
        .join_from(events, listings, events.c.listing_id == listings.c.id)
        .where(events.c.kind == kind, events.c.at >= since)
        .order_by(events.c.at, events.c.id)
    )


def _frame(connection: Connection, query: Select[Any]) -> pd.DataFrame:
    """Typed from the query and not from its rows, so that an empty or all-null column behaves."""
    dtypes = {str(name): _dtype(column.type) for name, column in query.selected_columns.items()}
    result = connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE))
    parts = [_typed(list(zip(*rows, strict=True)), dtypes) for rows in result.partitions()]
    return pd.concat(parts or [_typed([()] * len(dtypes), dtypes)], ignore_index=True)


def _typed(columns: list[tuple[Any, ...]], dtypes: dict[str, str]) -> pd.DataFrame:
    frame = {}
    for (name, dtype), values in zip(dtypes.items(), columns, strict=True):
        shared: dict[str, str] = {}  # one "Toyota" in memory, not one for each row
        cells = list(map(shared.setdefault, values, values)) if dtype == "str" else list(values)
        frame[name] = pd.Series(cells, dtype=dtype)
    return pd.DataFrame(frame)


def _dtype(kind: object) -> str:
    match kind:
        case Moment():
            return "datetime64[us, UTC]"
        case Boolean():
            return "bool"
        case Integer():
            return "float64"  # so that unknown is NaN, which compares as false
    return "str"
