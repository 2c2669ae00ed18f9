"""Each dealer's cars against their estimates and their rivals, and each yard beside the market."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from crawl_assets.market.frames import in_order
from crawl_assets.market.inventory import Inventory
from crawl_assets.market.prices import is_real_price
from crawl_assets.market.rivals import rivals_of
from crawl_assets.market.valuation.rating import ABOVE_MARKET, BELOW_MARKET
from crawl_assets.market.vehicles import CHOOSING, for_sale

_APPRAISED = ["estimate", "low", "high", "rating", "note"]


@dataclass(frozen=True)
class PricingReport:
    cars: pd.DataFrame  # each source's, on the listings' index: by source, and then the most overpriced first
    rivals: pd.DataFrame  # a row for each `rival` of each `listing`, nearest first
    yards: pd.DataFrame  # by source
    market: "pd.Series[Any]"  # the same figures for every car on sale


def pricing_report(
    inventory: Inventory, appraisals: pd.DataFrame, source: str | None = None
) -> PricingReport:
    """For one source, or all. `appraisals` are those of the live listings."""
    live = inventory.live
    theirs = live[[*CHOOSING, "source", "opening_stock"]]
    theirs = theirs if source is None else theirs[theirs["source"] == source]
    cars = for_sale(theirs, inventory.at, per=["source"]).rename(columns={"days_on_yard": "days_listed"})
    cars = _with_gaps(cars[["source", "days_listed", "at_least"]], inventory, appraisals)
    on_sale = for_sale(live, inventory.at)
    rivals = rivals_of(cars.index, on_sale.index, inventory)
    mine, other = (appraisals["estimate"].loc[rivals[name]].to_numpy() for name in ("listing", "rival"))
    rivals["adjusted"] = (live["price"].loc[rivals["rival"]].to_numpy() * mine / other).round(-1)
    is_cheaper = rivals["adjusted"] < cars["price"].loc[rivals["listing"]].to_numpy()
    cars["cheaper_rivals"] = is_cheaper.groupby(rivals["listing"]).sum().reindex(cars.index, fill_value=0)

    market = _with_gaps(on_sale[[]].assign(days_listed=on_sale["days_on_yard"]), inventory, appraisals)
    whole = _figures(market, pd.Series("", market.index), inventory).reindex([""]).iloc[0]
    yards = _figures(cars, cars["source"], inventory)
    return PricingReport(in_order(cars, "source", "-gap_percent"), rivals, yards, whole)


def _with_gaps(cars: pd.DataFrame, inventory: Inventory, appraisals: pd.DataFrame) -> pd.DataFrame:
    cars = inventory.widened(cars, "price").join(appraisals[_APPRAISED])
    cars["price"] = cars["price"].where(is_real_price(cars))
    gap = cars["price"] - cars["estimate"]
    return cars.assign(gap=gap, gap_percent=100 * gap / cars["estimate"])


def _figures(cars: pd.DataFrame, by: "pd.Series[str]", inventory: Inventory) -> pd.DataFrame:
    cars = inventory.widened(cars, "year", "odometer_km", "priced_in")
    percent = np.where(cars["rating"].notna(), 100, np.nan)
    cars = cars.assign(
        price=cars["price"].where(cars["priced_in"] == inventory.currency),
        above=cars["rating"].isin(ABOVE_MARKET) * percent,
        below=cars["rating"].isin(BELOW_MARKET) * percent,
    )
    medians = ("price", "year", "odometer_km", "days_listed", "gap_percent")
    return cars.groupby(by).agg(
        live_cars=("price", "size"),
        valued_cars=("estimate", "count"),
        **{f"median_{name}": (name, "median") for name in medians},
        above_market_percent=("above", "mean"),
        below_market_percent=("below", "mean"),
    )
