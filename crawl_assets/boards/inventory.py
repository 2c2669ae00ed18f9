"""The listings that count now, without their events: enough to value a car or to try a search."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import ColumnElement, Connection, Select, case, func, or_, select

from crawl_assets.boards.catalogue import HISTORY_WINDOW
from crawl_assets.boards.frames import derived, in_order
from crawl_assets.boards.places import state_of, suburb_of
from crawl_assets.boards.prices import usual_currency
from crawl_assets.boards.query_frames import read_frame
from crawl_assets.listings.queries import select_listings
from crawl_assets.model import SourceKind, Status
from crawl_assets.store.tables import listings, sources, traversals
from crawl_assets.vocabulary import normalise

_DRIVE_IN_A_BADGE = re.compile(r"\b(?:4x[24]|[24afr]wd)\b", re.IGNORECASE)
# What the order and the added columns are worked out from.
_ALWAYS_READ = (
    *("source", "url", "status", "listing_id", "vehicle_id"),
    *("currency", "drivetrain", "variant", "location"),
)


@dataclass(frozen=True)
class Inventory:
    """Frames made from `listings` keep its index and few of its columns: a copy of it all is too large."""

    at: datetime
    currency: str  # the usual one, or ""
    sources: pd.DataFrame  # the enabled ones
    listings: pd.DataFrame  # theirs: live, then ended within the history window; each by source, URL and id

    @cached_property
    def live(self) -> pd.DataFrame:
        return self.listings.iloc[: int(self.listings["is_live"].sum())]

    def widened(self, rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
        """These rows of `listings`, with more of its columns."""
        wanted = [name for name in columns if name not in rows]
        if not wanted:
            return rows
        return pd.concat([rows, self.listings[wanted].iloc[rows.index]], axis="columns")


def read_inventory(connection: Connection, at: datetime, only: Collection[str] | None = None) -> Inventory:
    """`only` names the columns that the caller needs, since reading the rest is most of the cost."""
    query = _listings(at)
    if only is not None:
        wanted = (each for name, each in query.selected_columns.items() if name in (*_ALWAYS_READ, *only))
        query = query.with_only_columns(*wanted)
    yards, cars = read_frame(connection, _sources()), read_frame(connection, query)
    cars["is_live"] = cars["status"] == Status.LIVE
    _put_in_order(cars)
    cars["vehicle"] = cars["vehicle_id"].factorize()[0].astype(np.int32)
    currency = usual_currency(cars)
    cars["priced_in"] = cars["currency"].fillna(currency)
    cars["drive"] = derived(cars[["drivetrain", "variant"]], _drive)
    _add_places(cars, yards.set_index("source"))
    return Inventory(at, currency, yards, cars)


def is_current(at: datetime) -> ColumnElement[bool]:
    return or_(listings.c.status == Status.LIVE, listings.c.ended_at >= at - HISTORY_WINDOW)


def _put_in_order(cars: pd.DataFrame) -> None:
    """Here and not in SQL, where the order of text depends on the database. A column at a time, for room."""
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
    public_url = case((sources.c.kind != SourceKind.FEED, sources.c.url))  # a feed's may hold a token
    return (
        select(
            sources.c.key.label("source"),
            *sources.c["name", "kind", "suburb", "state", "postcode"],
            public_url.label("url"),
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
            *listings.c["opening_stock", "last_read_at"], known_before.exists().label("known_before")
        )
        .where(sources.c.enabled, is_current(at))
    )
