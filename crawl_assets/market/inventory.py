"""The listings that count now, without their events: enough to value a car or to try a search."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute
from sqlalchemy import ColumnElement, Connection, Select, case, func, or_, select

from crawl_assets.cadence import DOUBT_PATIENCE
from crawl_assets.listings.queries import select_listings
from crawl_assets.market.duty import ESTIMATED_FROM, drive_away_estimates
from crawl_assets.market.filters import BOTH_DRIVES
from crawl_assets.market.frames import derived
from crawl_assets.market.locating import add_places
from crawl_assets.market.prices import commonest_currency, usual_currency
from crawl_assets.market.query_frames import read_frame
from crawl_assets.market.windows import HISTORY_WINDOW, UNREAD_AFTER
from crawl_assets.model import SourceKind, Status
from crawl_assets.store.tables import listings, sources, traversals
from crawl_assets.vocabulary import normalise

_DRIVE_IN_A_BADGE = re.compile(r"\b(?:4 ?x ?[24]|[24afr]wd)\b", re.IGNORECASE)
# What the order and the added columns are worked out from.
_ALWAYS_READ = (
    *("source", "url", "status", "listing_id", "vehicle_id"),
    *("currency", "drivetrain", "variant", "location"),
    *("doubt_since", "last_seen", "last_read_at"),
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


def read_inventory(
    connection: Connection,
    at: datetime,
    only: Collection[str] | None = None,
    among: Sequence[ColumnElement[bool]] | None = None,
) -> Inventory:
    """`only` names the columns that the caller needs, since reading the rest is most of the cost.

    `among` chooses other listings than the enabled sources' current cars.
    """
    current = (sources.c.enabled, listings.c.category == "car", is_current(at))
    query = _listings().where(*(current if among is None else among))
    with_estimates = only is None or "drive_away_estimate" in only
    if only is not None:
        read = (*_ALWAYS_READ, *only, *(ESTIMATED_FROM if with_estimates else ()))
        query = query.with_only_columns(
            *(each for name, each in query.selected_columns.items() if name in read)
        )
    yards, cars = read_frame(connection, _sources(in_full=only is None)), read_frame(connection, query)
    if "url" in yards:  # the site shows it, and a query may hold a token
        yards["url"] = yards["url"].str.replace(r"\?.*", "", regex=True)
    cars["is_live"] = cars["status"] == Status.LIVE
    _put_in_order(cars)
    cars["vehicle"] = cars["vehicle_id"].factorize()[0].astype(np.int32)
    # A few chosen cars may not show the market's currency.
    counts = {} if among is None else _currency_counts(connection, current)
    currency = commonest_currency(counts) if counts else usual_currency(cars)
    cars["priced_in"] = cars["currency"].fillna(currency)
    cars["drive"] = derived(cars[["drivetrain", "variant"]], _drive_searched)
    add_places(cars, yards.set_index("source"))
    cars["source_added"] = cars["source"].map(yards.set_index("source")["added_at"].dt.floor("D").rank())
    # A marketplace's pages are seldom read again, so there its index must serve.
    cars["unread"] = at - cars["last_read_at"].mask(cars["on_marketplace"], cars["last_seen"]) > UNREAD_AFTER
    cars["unsure"] = cars["is_live"] & (cars["unread"] | cars["doubt_since"].notna())
    cars["long_in_doubt"] = at - cars["doubt_since"] >= DOUBT_PATIENCE
    if with_estimates:
        cars["drive_away_estimate"] = drive_away_estimates(cars, at)
    return Inventory(at, currency, yards[yards.pop("enabled")].reset_index(drop=True), cars)


def is_current(at: datetime) -> ColumnElement[bool]:
    return or_(listings.c.status == Status.LIVE, listings.c.ended_at >= at - HISTORY_WINDOW)


def _currency_counts(connection: Connection, among: Sequence[ColumnElement[bool]]) -> dict[str, int]:
    query = select_listings().with_only_columns(listings.c.currency, func.count()).where(*among)
    return {currency or "": count for currency, count in connection.execute(query.group_by("currency"))}


def _put_in_order(cars: pd.DataFrame) -> None:
    """Here and not in SQL, where the order of text depends on the database. A column at a time, for room."""
    keys = pa.Table.from_pandas(cars[["source", "url", "listing_id"]].assign(ended=~cars["is_live"]))
    order = compute.sort_indices(
        keys, [(name, "ascending") for name in ("ended", "source", "url", "listing_id")]
    )
    rows = np.asarray(order, int)
    for name in cars.columns:
        cars[name] = cars[name].array.take(rows)


def drive_of(drivetrain: str | None, variant: str | None) -> str | None:
    """Many a listing says "4x4" only in its badge."""
    found = _DRIVE_IN_A_BADGE.search(variant or "")
    return drivetrain or (normalise.drivetrain(found[0]) if found else None)


def _drive_searched(drivetrain: str | None, variant: str | None) -> str | None:
    """An all-wheel drive that is titled "4X4" is found as either."""
    is_both = drivetrain == "AWD" and drive_of(None, variant) == "4WD"
    return BOTH_DRIVES if is_both else drive_of(drivetrain, variant)


def _sources(*, in_full: bool) -> Select[Any]:
    query = select(
        sources.c.key.label("source"),
        *sources.c["name", "kind", "suburb", "state", "postcode", "group", "added_at", "enabled"],
    ).order_by(sources.c.id)
    if not in_full:
        return query
    outcome = select(traversals.c.outcome).where(traversals.c.source_id == sources.c.id)
    read_at = select(func.max(listings.c.last_read_at)).where(listings.c.source_id == sources.c.id)
    return query.add_columns(
        case((sources.c.kind != SourceKind.FEED, sources.c.url)).label("url"),  # a feed's may hold a token
        outcome.order_by(traversals.c.id.desc()).limit(1).scalar_subquery().label("last_outcome"),
        read_at.scalar_subquery().label("last_read_at"),
    )


def _listings() -> Select[Any]:
    # Any other listing of the car counts here, however old and wherever it was.
    other = listings.alias("other")
    known_before = select(other.c.id).where(
        other.c.vehicle_id == listings.c.vehicle_id,
        other.c.merged_into.is_(None),
        or_(other.c.first_seen < listings.c.first_seen, other.c.opening_stock),
    )
    return select_listings().add_columns(
        *listings.c["opening_stock", "last_read_at"], known_before.exists().label("known_before")
    )
