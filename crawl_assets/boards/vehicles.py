"""From listings to physical cars: which listing speaks for a car, and what became of the car."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from crawl_assets.boards.valuation.valuer import is_real_price
from crawl_assets.model import Status


def in_order(rows: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """Sorted by these columns, descending where a name starts with "-", and unknowns last."""
    return rows.sort_values(
        [key.removeprefix("-") for key in keys], ascending=[not key.startswith("-") for key in keys]
    )


def each_car_once(listings: pd.DataFrame, *preferred: str, per: Sequence[str] = ()) -> pd.DataFrame:
    """One listing of each car: the first by `preferred`, else the cheapest, else the dealer's own."""
    car = ["vehicle_id", *per]
    shared = listings.duplicated(car, keep=False)
    rivals = listings[shared].assign(real_price=lambda rows: rows["price"].where(is_real_price(rows)))
    ranked = in_order(rivals, *preferred, "real_price", "on_marketplace", "first_seen", "listing_id")
    return listings.drop(ranked.index[ranked.duplicated(car)])


def with_other_places(cars: pd.DataFrame, listings: pd.DataFrame) -> pd.DataFrame:
    """Adds `also_at`: the URLs of each car's other listings, separated by spaces."""
    shared = listings[listings.duplicated("vehicle_id", keep=False)]
    places = defaultdict(set)
    for vehicle, url in zip(shared["vehicle_id"].tolist(), shared["url"].tolist(), strict=True):
        places[vehicle].add(url.replace(" ", "%20"))
    also_at = [
        " ".join(sorted(places[vehicle] - {url.replace(" ", "%20")})) or None if vehicle in places else None
        for vehicle, url in zip(cars["vehicle_id"].tolist(), cars["url"].tolist(), strict=True)
    ]
    return cars.assign(also_at=pd.Series(also_at, index=cars.index, dtype="str"))


def fates(listings: pd.DataFrame, per: Sequence[str] = ()) -> pd.DataFrame:
    """A row a car, whose status is the car's: live if it is live anywhere, else the last that we knew.

    Adds `since`, when its earliest listing began, and `at_least`, when it was on offer before that.
    """
    car = [listings[name] for name in ("vehicle_id", *per)]
    rows = listings.assign(
        ended=listings["status"] != Status.LIVE,
        # A lapse is dated when we gave up, which says nothing of the car.
        last_news=listings["ended_at"]
        .where(listings["status"] == Status.DELISTED)
        .fillna(listings["last_seen"])
        .where(listings["status"] != Status.LIVE),
        since=listings["first_seen"].groupby(car, sort=False).transform("min"),
        at_least=listings["opening_stock"].groupby(car, sort=False).transform("any"),
        new_to_market=(~listings["known_before"]).groupby(car, sort=False).transform("any"),
    )
    return each_car_once(rows, "ended", "-last_news", per=per)
