"""Every model's price index and days' supply, worked out together."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import pandas as pd

from crawl_assets.market.filters import plain_key
from crawl_assets.market.frames import derived
from crawl_assets.market.price_index import price_index
from crawl_assets.market.spells import Offers
from crawl_assets.market.trend import comings_and_goings, cut_into_periods, days_supply

INDEX_WINDOW = timedelta(weeks=26)
TREND_WEEKS = 4


@dataclass(frozen=True)
class ModelTrends:
    """Both go by `model_keys`."""

    weekly: pd.DataFrame  # `group`, `period`, and the index's columns
    lately: pd.DataFrame  # `price_trend_percent`, `days_supply`, and their `index_cars` and `supply_cars`


def model_keys(cars: pd.DataFrame) -> "pd.Series[str]":
    """One for each model and currency, however they are spelt."""
    return derived(cars[["make", "model", "priced_in"]], lambda *names: " ".join(map(plain_key, names)))


def model_trends(offers: Offers, weeks: pd.DatetimeIndex, supply_since: datetime) -> ModelTrends:
    model, keys = model_keys(offers.listings).factorize()
    index = price_index(offers, model, weeks).reset_index()
    weekly = index.assign(group=keys.take(index.pop("market").to_numpy()))
    now, then = (
        weekly[weekly["period"] == len(weeks) - 1 - ago].set_index("group") for ago in (0, TREND_WEEKS)
    )

    recent = replace(offers, spells=offers.spells[~(offers.spells["until"] < supply_since)])
    cars, parts = comings_and_goings(recent), cut_into_periods(recent, pd.DatetimeIndex([supply_since]))
    gone = (
        pd.Series(model[cars["listing"][cars["sold"]]]).value_counts().reindex(range(len(keys)), fill_value=0)
    )
    supply = days_supply(parts.assign(model=model[parts["listing"]])[parts["seen_days"] >= 0], "model", gone)
    lately = pd.DataFrame({"days_supply": supply, "supply_cars": gone}).sort_index().set_axis(keys)
    moved = 100 * (now["index"] / then["index"] - 1)
    # A change is no surer than its thinner week, however many cars a new source has brought since.
    cars_then = then["index_cars"].where(moved.notna()).reindex(now.index)
    return ModelTrends(
        weekly, lately.assign(price_trend_percent=moved, index_cars=now["index_cars"].clip(upper=cars_then))
    )
