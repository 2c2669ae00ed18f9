"""The boards whose rows sum up many cars: a model's, or a yard's."""

from datetime import datetime

import pandas as pd

from crawl_assets.boards.catalogue import TURNOVER_WINDOW
from crawl_assets.boards.snapshot import Snapshot
from crawl_assets.market.frames import in_order
from crawl_assets.market.model_trends import model_keys
from crawl_assets.market.prices import is_real_price
from crawl_assets.market.vehicles import fates
from crawl_assets.market.windows import HISTORY_WINDOW

FEWEST_FOR_A_RATE = 5  # a time to go, or a standing against the market, from fewer cars is an anecdote

_COUNTS = ["live_cars", "arrived", "gone", "lapsed"]


def market(snapshot: Snapshot) -> pd.DataFrame:
    cars = snapshot.widened(snapshot.cars, "make", "model", "priced_in", "written_off", "year", "odometer_km")
    cars = cars.assign(group=model_keys(cars), seen_arriving=cars["new_to_market"])
    live = cars[["group", "year", "odometer_km"]][cars["is_live"]]
    priced = cars[["group", "price"]][_is_priced(cars)]
    prices = priced.groupby("group")["price"]
    rows = _turnover(cars, snapshot.at).assign(
        make=_commonest(cars, "make"),
        model=_commonest(cars, "model"),
        currency=_commonest(cars, "priced_in").replace("", None),
        median_price=prices.median(),
        low_price=prices.quantile(0.25),
        high_price=prices.quantile(0.75),
        median_year=live.groupby("group")["year"].median(),
        median_odometer_km=live.groupby("group")["odometer_km"].median(),
    )
    rows = rows[rows[_COUNTS].any(axis="columns")].join(snapshot.model_trends.lately)
    rows = rows.fillna({"index_cars": 0, "supply_cars": 0})
    return in_order(rows.rename_axis("group").reset_index(), "-live_cars", "group")


def yards(snapshot: Snapshot) -> pd.DataFrame:
    cars = snapshot.widened(fates(snapshot.listings, per=["source"]), "priced_in", "written_off")
    cars = cars.assign(group=cars["source"], seen_arriving=~cars["at_least"])
    priced = cars[["group", "price", "priced_in"]][_is_priced(cars)]
    currency = _commonest(priced, "priced_in")
    in_currency = priced[priced["priced_in"] == priced["group"].map(currency)]
    ratios = (priced["price"] / snapshot.appraisals["estimate"].loc[priced.index]).groupby(priced["group"])
    figures = _turnover(cars, snapshot.at).assign(
        currency=currency.replace("", None),
        median_price=in_currency.groupby("group")["price"].median(),
        against_market_percent=(100 * (ratios.median() - 1)).where(ratios.count() >= FEWEST_FOR_A_RATE),
    )
    rows = snapshot.sources.join(figures, on="source").fillna(dict.fromkeys(_COUNTS, 0))
    return in_order(rows, "-live_cars", "source")


def _is_priced(cars: pd.DataFrame) -> "pd.Series[bool]":
    return cars["is_live"] & is_real_price(cars) & ~cars["written_off"]


def _turnover(cars: pd.DataFrame, at: datetime) -> pd.DataFrame:
    ended_lately = cars["ended_at"] >= at - TURNOVER_WINDOW
    counts = pd.DataFrame(
        {
            "live_cars": cars["is_live"],
            "arrived": cars["seen_arriving"] & (cars["since"] >= at - TURNOVER_WINDOW),
            "gone": cars["delisted"] & ended_lately,
            "lapsed": ~cars["delisted"] & ~cars["is_live"] & ended_lately,
        }
    )
    is_followed = cars["seen_arriving"] & (cars["since"] >= at - HISTORY_WINDOW)
    followed = cars[["group", "delisted", "since", "last_alive_at", "ended_at"]][is_followed]
    counts = counts.assign(followed=is_followed, followed_gone=is_followed & cars["delisted"])
    return counts.groupby(cars["group"]).sum().assign(median_days_to_go=_median_days_to_go(followed))


def _median_days_to_go(cars: pd.DataFrame) -> "pd.Series[float]":
    """Kaplan-Meier, since a median of only the cars that have gone would count only the quick ones.

    A live or lapsed car counts as waiting until it was last seen.
    """
    gone = cars["delisted"]
    unseen = (cars["ended_at"] - cars["last_alive_at"]).where(gone, pd.Timedelta(0))
    days = (cars["last_alive_at"] - cars["since"] + unseen / 2).dt.total_seconds() / 86_400
    spells = in_order(cars[["group"]].assign(days=days, gone=gone), "days", "-gone")
    groups = spells.groupby("group")
    waiting = groups.cumcount(ascending=False) + 1
    still_there = (1 - spells["gone"] / waiting).groupby(spells["group"]).cumprod()
    enough = groups["gone"].transform("sum") >= FEWEST_FOR_A_RATE
    return spells[enough & (still_there.round(9) <= 0.5)].groupby("group")["days"].first()


def _commonest(cars: pd.DataFrame, column: str) -> "pd.Series[str]":
    counts = cars.groupby(["group", column]).size().reset_index(name="cars")
    return in_order(counts, "-cars", column).drop_duplicates("group").set_index("group")[column]
