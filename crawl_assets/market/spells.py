"""When some cars were on offer and at what prices, as far as we can tell now."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
from sqlalchemy import ColumnElement, Connection

from crawl_assets.market.asking_prices import ASKED_FROM, AskingPrices, read_asking_prices
from crawl_assets.market.blind_spots import likely_times, read_blind_spots
from crawl_assets.market.filters import Filters
from crawl_assets.market.inventory import read_inventory
from crawl_assets.market.prices import is_real_price
from crawl_assets.market.selection import fields_for, narrowing, passing
from crawl_assets.store.tables import listings

SEEN_FOR = timedelta(days=2)  # how long after a sighting a car and its price are taken to stand
SPECS = ("drive", "transmission", "fuel", "body", "condition")
OF_THE_CAR = (
    *(*ASKED_FROM, "vehicle", "source", "source_added", "state", "opening_stock", "last_seen"),
    *("make", "model", "variant", "year", "odometer_km", *SPECS, "written_off", "priced_in"),
)


@dataclass(frozen=True)
class Offers(AskingPrices):
    """A spell also has `seen_until`, after which we only suppose that it lasted."""

    listings: pd.DataFrame  # with `arrived_unseen` and `went_unseen`, if that was in a blind spot
    blind_spots: pd.DataFrame
    at: datetime
    undecided: int = 0  # listings left out only because they do not state what a filter asks

    def edges(self, starts: pd.DatetimeIndex) -> np.ndarray:
        """Where the periods begin and the last ends, in days after the first begins."""
        return np.append(days_after(starts[0], starts), days_after(starts[0], pd.DatetimeIndex([self.at])))


def read_offers(
    connection: Connection, now: datetime, filters: Filters, since: datetime | None = None
) -> Offers:
    """Of the cars that pass, at any source. Only prices in their commonest currency count."""
    among = narrowing(connection, filters) + ([] if "category" in filters else [listings.c.category == "car"])
    among += [on_offer_since(since)] if since else []
    inventory = read_inventory(connection, now, only=(*OF_THE_CAR, *fields_for(filters)), among=among)
    cars = passing(inventory, inventory.listings, filters)
    cars = cars.assign(priced=cars["priced_in"].isin(cars["priced_in"].mode().head(1)))
    prices = read_asking_prices(connection, cars, among, now)
    possible = passing(inventory, inventory.listings[[]], filters, unknown_passes=True)
    offers = offers_of(connection, cars, prices, inventory.sources["source"], now)
    return replace(offers, undecided=len(possible) - len(cars))


def on_offer_since(moment: datetime) -> ColumnElement[bool]:
    return listings.c.ended_at.is_(None) | (listings.c.ended_at >= moment)


def offers_of(
    connection: Connection, cars: pd.DataFrame, prices: AskingPrices, followed: Iterable[str], now: datetime
) -> Offers:
    """`cars` have `priced`, where their prices count. `followed` are the enabled sources."""
    cars = cars.reset_index(drop=True)
    spots = read_blind_spots(connection, cars)
    arrived = likely_times(cars, "first_seen", spots).mask(cars["opening_stock"])
    went = likely_times(cars, "ended_at", spots).clip(lower=cars["last_seen"])
    cars = cars.assign(arrived_unseen=arrived.notna(), went_unseen=went.notna())
    its = cars[["last_seen"]].assign(
        arrived=arrived,
        went=went,
        priced=cars["priced"] & ~cars["written_off"],
        followed=cars["source"].isin(followed),
    )
    spells = prices.spells
    its = its.take(spells["listing"].to_numpy()).set_index(spells.index)
    is_first, is_last = (~spells["listing"].duplicated(keep) for keep in ("first", "last"))
    since = its["arrived"].where(is_first).fillna(spells["since"])
    until = its["went"].where(is_last & spells["sold"]).fillna(spells["until"])
    last_seen = its["last_seen"].clip(lower=since)
    # Nothing reads a disabled source's pages, so its cars are known only until they were last seen.
    until = until.fillna(last_seen.mask(its["followed"])).clip(lower=since)
    spells = spells.assign(
        since=since,
        until=until,
        seen_until=until.where(spells["sold"], until.fillna(now).clip(upper=last_seen + SEEN_FOR)),
        price=spells["price"].where(is_real_price(spells) & its["priced"]),
    )
    return Offers(spells, prices.changes, cars, spots, now)


def touching(since: np.ndarray, until: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A pair for each stretch of time and each period that it touches, as their places."""
    first = (starts.searchsorted(since, side="right") - 1).clip(0)
    touched = (starts.searchsorted(until, side="right") - first).clip(0)
    stretch = np.repeat(np.arange(len(since)), touched)
    return stretch, np.arange(len(stretch)) - (touched.cumsum() - touched - first)[stretch]


def days_after(start: datetime, moments: "pd.Series[pd.Timestamp] | pd.DatetimeIndex") -> np.ndarray:
    return np.asarray((pd.DatetimeIndex(moments) - start) / pd.Timedelta(days=1))
