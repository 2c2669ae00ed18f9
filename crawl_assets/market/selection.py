"""Which listings pass some filters."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import ColumnElement, Connection, select

from crawl_assets.market.filters import FILTERS, NEARBY_KM, Filters, each_of
from crawl_assets.market.inventory import Inventory, read_inventory
from crawl_assets.market.prices import is_real_price
from crawl_assets.store.tables import listings, sources
from crawl_assets.vocabulary.gazetteer import place_typed

_PRICES = ("price", "drive_away_estimate")


def passing(inventory: Inventory, rows: pd.DataFrame, filters: Filters) -> pd.DataFrame:
    """Those of `rows`, which are some of the inventory's listings. A price is in the usual currency."""
    if any(FILTERS[name].field in _PRICES for name in filters.keys() & FILTERS):
        rows = rows[is_real_price(inventory.widened(rows, "price"))]
        filters = {"currency": inventory.currency, **filters}
    for name in filters.keys() & FILTERS:
        test = FILTERS[name].accepting(filters[name])
        rows = _where(rows, inventory.widened(rows, FILTERS[name].field)[FILTERS[name].field], test)
    if "near" in filters:
        places = [place_typed(str(each)) for each in each_of(filters["near"])]
        within = int(each_of(filters.get("within", NEARBY_KM))[0])
        spots = inventory.widened(rows, "latitude", "longitude")
        rows = _where(
            rows,
            spots["latitude"] + 1j * spots["longitude"],
            lambda spot: any(place.km_to(spot.real, spot.imag) <= within for place in places),
        )
    return rows


def fields_for(filters: Filters) -> list[str]:
    """The columns of the inventory that `passing` will look at."""
    return ["price", *(FILTERS[name].field for name in filters.keys() & FILTERS)]


def read_candidates(
    connection: Connection,
    at: datetime,
    filters: Filters,
    columns: Iterable[str] = (),
    *among: ColumnElement[bool],
) -> Inventory:
    """Listings of any age and source, less those that a make, a model or a source rules out unread."""
    stored = {"make": listings.c.make, "model": listings.c.model, "source": sources.c.key}
    narrowing = list(among)
    for name in filters.keys() & stored:
        if name != "make" or "model" not in filters:  # each costs a look at every row
            spellings = connection.scalars(select(stored[name]).where(stored[name].is_not(None)).distinct())
            narrowing.append(
                stored[name].in_(list(filter(FILTERS[name].accepting(filters[name]), spellings)))
            )
    return read_inventory(connection, at, only=[*columns, *fields_for(filters)], among=narrowing)


def _where(rows: pd.DataFrame, column: "pd.Series[Any]", test: Callable[[Any], bool]) -> pd.DataFrame:
    """It tests each distinct value once. An unknown one passes nothing."""
    codes, values = column.factorize()
    return rows.iloc[np.flatnonzero(np.array([*map(test, values), False])[codes])]
