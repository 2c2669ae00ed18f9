"""From listings to physical cars: which listing speaks for a car, and what became of the car."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

import pandas as pd

from crawl_assets.market.frames import in_order
from crawl_assets.market.prices import is_real_price
from crawl_assets.model import Status

CHOOSING = ["vehicle", "price", "on_marketplace", "first_seen", "unsure"]  # what `each_car_once` reads


def each_car_once(listings: pd.DataFrame, *preferred: str, per: Sequence[str] = ()) -> pd.DataFrame:
    """One listing of each car: the first by `preferred`, else the cheapest that we are sure of."""
    car = ["vehicle", *per]
    shared = listings.duplicated(car, keep=False)
    repeats = listings[shared].assign(real_price=lambda rows: rows["price"].where(is_real_price(rows)))
    ranked = in_order(repeats, *preferred, "unsure", "real_price", "on_marketplace", "first_seen")
    return listings.drop(ranked.index[ranked.duplicated(car)])


def for_sale(live: pd.DataFrame, at: datetime, per: Sequence[str] = ()) -> pd.DataFrame:
    """Every live car as every board has it. It was first seen when its oldest live listing was."""
    cars, by_car = each_car_once(live[[*CHOOSING, *per]], per=per), live.groupby(["vehicle", *per])
    since = by_car["first_seen"].transform("min").loc[cars.index]
    return cars.assign(
        first_seen=since,
        days_on_yard=(pd.Timestamp(at) - since).dt.days.clip(lower=0),
        at_least=by_car["opening_stock"].transform("any").loc[cars.index],
    )


def with_other_places(cars: pd.DataFrame, listings: pd.DataFrame) -> pd.DataFrame:
    """Adds `also_at`: the URLs of each car's other listings, separated by spaces."""
    others = listings["vehicle"].isin(cars["vehicle"]) & ~listings.index.isin(cars.index)
    places = defaultdict(set)
    for vehicle, url in zip(listings["vehicle"][others].tolist(), listings["url"][others], strict=True):
        places[vehicle].add(url.replace(" ", "%20"))
    also_at = {vehicle: " ".join(sorted(urls)) for vehicle, urls in places.items()}
    return cars.assign(also_at=cars["vehicle"].map(also_at).astype("str"))


def fates(listings: pd.DataFrame, per: Sequence[str] = ()) -> pd.DataFrame:
    """A row a car, whose status is the car's: live if it is live anywhere, else the last that we knew.

    Adds `since`, when its earliest listing began, and `at_least`, when it was on offer before that.
    """
    car = listings.groupby(["vehicle", *per], sort=False).ngroup()
    delisted = listings["status"] == Status.DELISTED
    rows = listings[[*CHOOSING, *per, "is_live", "ended_at", "last_alive_at"]].assign(
        delisted=delisted,
        # A lapse is dated when we gave up, which says nothing of the car.
        last_known=listings["ended_at"]
        .where(delisted)
        .fillna(listings["last_seen"])
        .mask(listings["is_live"]),
        since=listings["first_seen"].groupby(car).transform("min"),
        at_least=listings["opening_stock"].groupby(car).transform("any"),
        new_to_market=(~listings["known_before"]).groupby(car).transform("any"),
    )
    return each_car_once(rows, "-is_live", "-last_known", per=per).drop(columns="last_known")
