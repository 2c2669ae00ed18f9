"""Which listings pass some filters."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import ColumnElement, Connection, select

from crawl_assets.market.duty import drive_away_estimates
from crawl_assets.market.filters import FILTERS, NEARBY_KM, Filters, each_of
from crawl_assets.market.inventory import Inventory, read_inventory
from crawl_assets.market.prices import is_real_price
from crawl_assets.store.tables import listings, sources
from crawl_assets.vocabulary.gazetteer import place_typed

_PRICES = ("price", "drive_away_estimate")


def passing(
    inventory: Inventory, rows: pd.DataFrame, filters: Filters, *, unknown_passes: bool = False
) -> pd.DataFrame:
    """Those of `rows`, which are some of the inventory's listings. A price is in the usual currency."""

    def where(column: "pd.Series[Any]", test: Callable[[Any], bool]) -> pd.DataFrame:
        """It tests each distinct value once."""
        codes, values = column.factorize()
        return rows.iloc[np.flatnonzero(np.array([*map(test, values), unknown_passes])[codes])]

    if any(FILTERS[name].field in _PRICES for name in filters.keys() & FILTERS):
        rows = rows[is_real_price(inventory.widened(rows, "price"))]
        filters = {"currency": inventory.currency, **filters}
    for name in filters.keys() & FILTERS:
        test = FILTERS[name].accepting(filters[name])
        rows = where(inventory.widened(rows, FILTERS[name].field)[FILTERS[name].field], test)
    if "near" in filters:
        places = [place_typed(str(each)) for each in each_of(filters["near"])]
        within = int(each_of(filters.get("within", NEARBY_KM))[0])
        spots = inventory.widened(rows, "latitude", "longitude")
        rows = where(
            spots["latitude"] + 1j * spots["longitude"],
            lambda spot: any(place.km_to(spot.real, spot.imag) <= within for place in places),
        )
    return rows


def fields_for(filters: Filters) -> list[str]:
    """The columns of the inventory that `passing` will look at."""
    return ["price", *(FILTERS[name].field for name in filters.keys() & FILTERS)]


def narrowing(connection: Connection, filters: Filters) -> list[ColumnElement[bool]]:
    """Conditions on `listings` that leave unread those which a source, a model or a make rules out."""

    def passes(name: str, column: ColumnElement[str]) -> ColumnElement[bool]:
        spellings = connection.scalars(select(column).where(column.is_not(None)).distinct())
        return column.in_(list(filter(FILTERS[name].accepting(filters[name]), spellings)))

    if "source" in filters:
        chosen = select(sources.c.id).where(passes("source", sources.c.key)).correlate(None)
        return [listings.c.source_id.in_(chosen)]
    name = next((each for each in ("model", "make") if each in filters), None)
    return [passes(name, listings.c[name])] if name else []


def passing_ids(
    connection: Connection,
    at: datetime,
    filters: Filters,
    among: Sequence[ColumnElement[bool]],
    earlier: Mapping[str, Mapping[str, Any]],
) -> set[str]:
    """Of listings of any age and source. `earlier` has the prices to go by, where those are not today's."""
    inventory = read_inventory(connection, at, fields_for(filters), among)
    cars = inventory.listings
    if (is_rewound := cars["listing_id"].isin(earlier.keys())).any():
        for name in {"price", "price_basis"} & {*cars}:
            as_then = [earlier[each][name] for each in cars["listing_id"][is_rewound]]
            cars[name] = cars[name].mask(
                is_rewound, pd.Series(as_then, cars.index[is_rewound], cars[name].dtype)
            )
        if "drive_away_estimate" in cars:
            cars["drive_away_estimate"] = drive_away_estimates(cars, at)
    return set(passing(inventory, cars[["listing_id"]], filters)["listing_id"])
