"""Everything that the boards need from the database, read at one moment."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import Boolean, ColumnElement, Connection, Integer, Select, case, func, or_, select

from crawl_assets.boards import vehicles
from crawl_assets.boards.catalogue import ARRIVALS_WINDOW, HISTORY_WINDOW
from crawl_assets.boards.frames import ROWS_AT_ONCE, derived, in_order
from crawl_assets.boards.places import state_of, suburb_of
from crawl_assets.boards.prices import usual_currency
from crawl_assets.boards.valuation.valuer import Valuer
from crawl_assets.listings.queries import select_listings
from crawl_assets.model import EventKind, SourceKind, Status
from crawl_assets.pages import normalise
from crawl_assets.store.tables import Moment, events, listings, sources, traversals
from resources.database import Database

_DRIVE_IN_A_BADGE = re.compile(r"\b(?:4x[24]|[24afr]wd)\b", re.IGNORECASE)
# Only shown or compared, and of few values: a code for each row takes less room than a pointer.
_CODED = (
    *("status", "body", "transmission", "fuel", "drivetrain", "drive", "colour", "location"),
    *("source_name", "evidence"),
)
_OF_ONE_CAR = ("url", "image_url", "vin", "stock_number", "listing_id", "vehicle_id")


@dataclass(frozen=True)
class Snapshot:
    """Frames made from `listings` keep its index and few of its columns: a copy of it all is too large."""

    at: datetime
    currency: str  # the usual one, or ""
    sources: pd.DataFrame  # the enabled ones
    listings: pd.DataFrame  # theirs: live, then ended within the history window; each by source, URL and id
    price_changes: pd.DataFrame  # oldest first; `listing` is an index of `listings`

    @cached_property
    def live(self) -> pd.DataFrame:
        return self.listings.iloc[: int(self.listings["is_live"].sum())]

    @cached_property
    def cars(self) -> pd.DataFrame:
        return vehicles.fates(self.listings)

    @cached_property
    def valuer(self) -> Valuer:
        return Valuer(self.listings)

    @cached_property
    def appraisals(self) -> pd.DataFrame:
        """An estimate for each live listing, made without its own car's price."""
        return self.valuer.appraise_first(len(self.live))

    def widened(self, rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
        """These rows of `listings`, with more of its columns."""
        wanted = [name for name in columns if name not in rows]
        if not wanted:
            return rows
        return pd.concat([rows, self.listings[wanted].iloc[rows.index]], axis="columns")


def take_snapshot(database: Database, at: datetime) -> Snapshot:
    with database.read() as connection:
        yards = _frame(connection, _sources())
        cars = _frame(connection, _listings(at))
        _put_in_order(cars)
        ids = pd.Index(cars["listing_id"])

        def read_events(kind: EventKind, *columns: str, within: ColumnElement[bool]) -> pd.DataFrame:
            def placed(part: pd.DataFrame) -> pd.DataFrame:
                part["listing"] = ids.get_indexer(pd.Index(part.pop("listing_id")))
                return part[part["listing"] >= 0]

            return _frame(connection, _events(kind, columns).where(within), placed)

        recent, this_week = (events.c.at >= at - window for window in (HISTORY_WINDOW, ARRIVALS_WINDOW))
        delistings = read_events(EventKind.DELISTED, "evidence", "last_alive_at", within=recent)
        returns = read_events(EventKind.RELISTED, within=this_week)
        changes = read_events(EventKind.PRICE_CHANGED, "at", "price", "previous_price", within=_current(at))
    latest = delistings.drop_duplicates("listing", keep="last").set_index("listing")
    cars[["evidence", "last_alive_at"]] = latest[["evidence", "last_alive_at"]].reindex(cars.index)
    delisted = cars["status"] == Status.DELISTED
    cars["last_alive_at"] = cars["last_alive_at"].where(delisted).fillna(cars["last_seen"])
    cars["relisted"] = cars.index.isin(returns["listing"])
    cars["vehicle"] = cars["vehicle_id"].factorize()[0].astype(np.int32)
    currency = usual_currency(cars)
    cars["priced_in"] = cars["currency"].fillna(currency)
    cars["drive"] = derived(cars[["drivetrain", "variant"]], _drive)
    _add_places(cars, yards.set_index("source"))
    for name in _CODED:
        cars[name] = cars[name].astype("category")
    return Snapshot(at, currency, yards, cars, changes)


def _put_in_order(cars: pd.DataFrame) -> None:
    """Here and not in SQL, where the order of text depends on the database. A column at a time, for room."""
    cars["is_live"] = cars["status"] == Status.LIVE
    keys = [cars[name].tolist() for name in ("listing_id", "url", "source")]
    order = list(range(len(cars)))
    for key in keys:
        order.sort(key=key.__getitem__)
    rows = in_order(cars[["is_live"]].take(order), "-is_live").index
    for name in cars.columns:
        cars[name] = cars[name].array.take(rows)


def _drive(drivetrain: str | None, variant: str | None) -> str | None:
    """Many a listing says "4x4" only in its badge."""
    found = _DRIVE_IN_A_BADGE.search(variant or "")
    return drivetrain or (normalise.drivetrain(found[0]) if found else None)


def _add_places(cars: pd.DataFrame, yards: pd.DataFrame) -> None:
    cars["source_name"] = cars["source"].map(yards["name"]).astype("str")
    cars["on_marketplace"] = cars["source"].isin(yards.index[yards["kind"] == SourceKind.MARKETPLACE])
    # A marketplace's own address says nothing of where its cars are.
    dealers = yards[yards["kind"] != SourceKind.MARKETPLACE]
    states = derived(dealers[["state", "postcode"]], lambda state, code: state_of(None, state, code))
    suburbs = derived(dealers[["suburb"]], lambda suburb: suburb_of(None, suburb))
    shared = cars["vehicle"].duplicated(keep=False)
    for name, read, of_yard in (("state", state_of, states), ("suburb", suburb_of, suburbs)):
        own = derived(cars[["location"]], read).fillna(cars["source"].map(of_yard).astype("str"))
        cars[name] = own.fillna(own[shared].groupby(cars["vehicle"][shared]).transform("first"))


def _sources() -> Select[Any]:
    outcome = select(traversals.c.outcome).where(traversals.c.source_id == sources.c.id)
    read_at = select(func.max(listings.c.last_read_at)).where(listings.c.source_id == sources.c.id)
    return (
        select(
            sources.c.key.label("source"),
            *sources.c["name", "kind", "suburb", "state", "postcode"],
            case((sources.c.kind != SourceKind.FEED, sources.c.url)).label(
                "url"
            ),  # a feed's may hold a token
            outcome.order_by(traversals.c.id.desc()).limit(1).scalar_subquery().label("last_outcome"),
            read_at.scalar_subquery().label("last_read_at"),
        )
        .where(sources.c.enabled)
        .order_by(sources.c.id)
    )


def _current(at: datetime) -> ColumnElement[bool]:
    return or_(listings.c.status == Status.LIVE, listings.c.ended_at >= at - HISTORY_WINDOW)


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
            *listings.c["opening_stock", "last_read_at"], known_before.exists().label("known_before")
        )
        .where(sources.c.enabled, _current(at))
    )


def _events(kind: EventKind, columns: tuple[str, ...]) -> Select[Any]:
    listing_id = func.coalesce(listings.c.merged_into, listings.c.id).label("listing_id")
    return (
        select(listing_id, *(events.c[name] for name in columns))
        .join_from(events, listings, events.c.listing_id == listings.c.id)
        .where(events.c.kind == kind)
        .order_by(events.c.at, events.c.id)
    )


def _frame(
    connection: Connection, query: Select[Any], each: Callable[[pd.DataFrame], pd.DataFrame] | None = None
) -> pd.DataFrame:
    """Typed from the query and not from its rows, so that an empty or all-null column behaves."""
    dtypes = {str(name): _dtype(column.type) for name, column in query.selected_columns.items()}
    shared: dict[str, str] = {}  # one "Toyota" in memory, not one for each row
    columns: dict[str, list[pd.Series[Any]]] = {}

    def keep(cells: list[tuple[Any, ...]]) -> None:
        part = _typed(cells, dtypes, shared)
        for name, column in (each(part) if each else part).items():
            columns.setdefault(str(name), []).append(column)

    keep([()] * len(dtypes))
    for rows in connection.execute(query.execution_options(yield_per=ROWS_AT_ONCE)).partitions():
        keep(list(zip(*rows, strict=True)))
    whole = {name: pd.concat(columns.pop(name), ignore_index=True) for name in list(columns)}
    return pd.DataFrame(whole, copy=False)


def _typed(columns: list[tuple[Any, ...]], dtypes: dict[str, str], shared: dict[str, str]) -> pd.DataFrame:
    frame = {}
    nearby: dict[str, str] = {}  # most cars go by their one listing's id
    for (name, dtype), values in zip(dtypes.items(), columns, strict=True):
        known = nearby if name in _OF_ONE_CAR else shared
        cells = list(map(known.setdefault, values, values)) if dtype == "str" else list(values)
        frame[name] = pd.Series(cells, dtype=dtype)
    return pd.DataFrame(frame, copy=False)


def _dtype(kind: object) -> str:
    match kind:
        case Moment():
            return "datetime64[us, UTC]"
        case Boolean():
            return "bool"
        case Integer():
            return "float64"  # so that unknown is NaN, which compares as false
    return "str"
