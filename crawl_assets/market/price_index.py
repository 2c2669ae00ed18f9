"""What like cars, newly listed, were asked in each period, for any number of markets at once.

It is the sum of two parts. `common_moves` finds the weeks in which cars already on offer were repriced
together, which each car shows against its own price. `first_asks` finds the rest in what arrivals ask.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from crawl_assets.market.common_moves import WEEK, common_moves
from crawl_assets.market.first_asks import ALLOWED_FOR, weekly_levels
from crawl_assets.market.frames import codes_of
from crawl_assets.market.spells import Offers, days_after, touching

FEWEST_CARS = 15  # in a period
CARS_AT_ONCE = 100_000  # about, in whole markets: fitting takes a kilobyte a car
MARGIN = 2  # standard errors

_OF_THE_LISTING = ("vehicle", "source", "first_seen", "last_seen", "opening_stock", "arrived_unseen")


def price_index(offers: Offers, market: np.ndarray, starts: pd.DatetimeIndex) -> pd.DataFrame:
    """`index`, `index_margin` and `index_cars` by market and period. `market` numbers each listing's."""
    asks = _first_asks(offers, market, starts[0], offers.edges(starts)[-1])
    batch = (np.bincount(market).cumsum() // CARS_AT_ONCE)[asks["market"]]
    batches = (asks.iloc[np.flatnonzero(batch == number)] for number in np.unique(batch).tolist() or [0])
    return pd.concat(_index(each, offers, starts) for each in batches)


def _index(asks: pd.DataFrame, offers: Offers, starts: pd.DatetimeIndex) -> pd.DataFrame:
    edges = offers.edges(starts)
    periods = _periods(asks, edges[:-1])
    shown = periods.index[periods.pop("is_shown")].to_frame(index=False)
    if shown.empty:
        return periods.assign(index=np.nan, index_margin=np.nan)
    row, markets = pd.factorize(shown["market"])
    by_time = asks[["market", "vehicle", "since"]].sort_values("since", kind="stable")
    asks = asks[asks["market"].isin(markets) & ~by_time.duplicated(["market", "vehicle"]).loc[asks.index]]
    asks["market"] = markets.get_indexer(pd.Index(asks["market"]))
    daily = common_moves(asks, offers, starts[0], edges[-1])
    days = np.arange(daily.shape[1])
    weekly, covariance = weekly_levels(
        asks, daily[asks["market"], asks["day"].astype(int)], int(days[-1]) // WEEK + 1
    )
    # Each period's share of each day and of each week.
    first_days = edges[:-1].round().clip(max=days[-1])  # daylight saving moves an edge by an hour
    in_period = first_days.searchsorted(days, side="right") - 1 == np.arange(len(starts))[:, None]
    of_days = in_period / in_period.sum(axis=1, keepdims=True).clip(1)
    of_weeks = np.add.reduceat(of_days, days[::WEEK], axis=1)
    period, base = shown["period"].to_numpy(), shown.groupby("market")["period"].transform("min").to_numpy()
    levels = daily @ of_days.T + weekly @ of_weeks.T
    spread = of_weeks @ covariance @ of_weeks.T
    variance = spread[row, period, period] + spread[row, base, base] - 2 * spread[row, period, base]
    index = 100 * np.exp(levels[row, period] - levels[row, base])
    figures = shown.assign(index=index, index_margin=index * MARGIN * np.sqrt(variance.clip(0)))
    return periods.join(figures.set_index(["market", "period"]))


def _first_asks(offers: Offers, market: np.ndarray, start: pd.Timestamp, now: float) -> pd.DataFrame:
    """A row for each listing that can be compared, with the first price that we saw from `start` on.

    Its times are in days after `start`. `waited` says that the car had been on offer for a while by then.
    """
    cars = offers.listings[[*_OF_THE_LISTING, *ALLOWED_FOR]].assign(market=market)
    cars = cars.dropna(subset=["model", "year", "odometer_km"])
    spells = offers.spells[offers.spells["price"].notna() & (offers.spells["seen_until"] >= start)]
    first = spells.drop_duplicates("listing").set_index("listing")[["since", "price", "price_basis"]]
    cars = cars.join(first, how="inner")
    since, arrived = days_after(start, cars["since"]), days_after(start, cars["first_seen"])
    return cars.assign(
        since=since,
        arrived=arrived,
        day=np.maximum(since, arrived).clip(0, now),
        until=days_after(start, spells.groupby("listing")["seen_until"].max().loc[cars.index]).clip(max=now),
        waited=cars["opening_stock"] | (since < 0) | (since > arrived + 1),
        yard=codes_of(cars[["market", "source"]]),
    )


def _periods(asks: pd.DataFrame, starts: np.ndarray) -> pd.DataFrame:
    """Two periods can be compared only through a source that has cars in both, or a chain of such."""
    ask, period = touching(asks["since"].to_numpy(), asks["until"].to_numpy(), starts)
    seen = asks[["market", "vehicle", "yard"]].take(ask).assign(period=period)
    by_period = seen.groupby(["market", "period"])
    periods = by_period["vehicle"].nunique().to_frame("index_cars")
    if periods.empty:
        return periods.assign(is_shown=False)
    nodes = len(periods) + seen["yard"].max() + 1
    links = (by_period.ngroup().to_numpy(), len(periods) + seen["yard"].to_numpy())
    graph = sparse.coo_array((np.ones(len(seen)), links), shape=(nodes, nodes))
    chain = pd.Series(connected_components(graph, directed=False)[1][: len(periods)], periods.index)
    chain = chain.where(periods["index_cars"] >= FEWEST_CARS)
    return periods.assign(is_shown=chain == chain.groupby("market").transform("first"))
