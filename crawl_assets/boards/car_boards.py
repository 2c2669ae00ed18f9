"""The boards whose rows are cars. Each gives rows of the snapshot's listings, with the columns it adds."""

import pandas as pd

from crawl_assets.boards.catalogue import ARRIVALS_WINDOW, DROPS_WINDOW, GONE_WINDOW
from crawl_assets.boards.snapshot import Snapshot
from crawl_assets.market.frames import in_order
from crawl_assets.market.prices import is_real_price
from crawl_assets.market.valuation.rating import MOST_SAVING, scores
from crawl_assets.market.vehicles import CHOOSING, each_car_once, with_other_places

LEAST_USED_KM = 100  # less is a new car, or a stand-in for "unknown" that flatters the estimate
WORN_OUT_KM = 250_000
LEAST_SAVING = 0.03  # less than this is haggling room


def new_arrivals(snapshot: Snapshot) -> pd.DataFrame:
    """A moved listing keeps its age, so a move makes no old car new and no new car old."""
    everywhere, live = snapshot.listings, snapshot.live
    this_week = everywhere["first_seen"] >= snapshot.at - ARRIVALS_WINDOW
    arrived = everywhere["vehicle"][this_week & ~everywhere["known_before"] & ~everywhere["relisted"]]
    cars = each_car_once(live[CHOOSING][live["vehicle"].isin(arrived)], "first_seen")
    return in_order(with_other_places(cars, live), "-first_seen")


def standing_cuts(snapshot: Snapshot) -> pd.DataFrame:
    """Live listings whose latest price change was a cut to today's price, with `previous_price` and `at`."""
    latest = snapshot.price_changes.drop_duplicates("listing", keep="last").set_index("listing")
    cars = snapshot.live[CHOOSING].join(latest.rename(columns={"price": "cut_to"}), how="inner").sort_index()
    # A car that has since gone to POA or to another basis no longer shows the price that it was cut to.
    cut = (cars["price"] == cars["cut_to"]) & (cars["price"] < cars["previous_price"])
    return cars[cut & is_real_price(cars) & is_real_price(cars, "previous_price")]


def price_drops(snapshot: Snapshot) -> pd.DataFrame:
    cuts = standing_cuts(snapshot)
    cars = each_car_once(cuts[cuts["at"] >= snapshot.at - DROPS_WINDOW]).rename(columns={"at": "dropped_at"})
    drop = cars["previous_price"] - cars["price"]
    cars = cars.assign(drop=drop, drop_percent=100 * drop / cars["previous_price"])
    return in_order(with_other_places(cars, snapshot.live), "-drop_percent")


def best_value(snapshot: Snapshot) -> pd.DataFrame:
    everywhere, live = snapshot.listings, snapshot.live
    barred = everywhere["vehicle"][
        everywhere["written_off"] | (everywhere["reserved"] & everywhere["is_live"])
    ]
    cars = each_car_once(live[CHOOSING][is_real_price(live) & ~live["vehicle"].isin(barred)])
    share = 1 - cars["price"] / snapshot.appraisals["estimate"].loc[cars.index]
    cars = cars[share.between(LEAST_SAVING, MOST_SAVING)].join(snapshot.appraisals)
    cars = snapshot.widened(cars, "condition", "odometer_km")
    saving = cars["estimate"] - cars["price"]
    cars = cars.assign(saving=saving, saving_percent=100 * saving / cars["estimate"], score=scores(cars))
    km = cars["odometer_km"]
    driven = (cars["condition"] == "demo") | ((cars["condition"] != "new") & (km >= LEAST_USED_KM))
    return in_order(with_other_places(cars[driven & (km < WORN_OUT_KM)], live), "-score")


def for_sale(snapshot: Snapshot) -> pd.DataFrame:
    """Every live car, at its cheapest listing. It has been on offer since its oldest live listing began."""
    live = snapshot.live
    by_car = live[["first_seen", "opening_stock"]].groupby(live["vehicle"])
    since = by_car["first_seen"].transform("min")
    return each_car_once(
        live[CHOOSING].assign(
            since=since,
            days_on_yard=(pd.Timestamp(snapshot.at) - since).dt.days.clip(lower=0),
            at_least=by_car["opening_stock"].transform("any"),
        )
    )


def days_on_yard(snapshot: Snapshot) -> pd.DataFrame:
    ages = for_sale(snapshot).set_index("vehicle")[["days_on_yard", "at_least"]]
    cars = each_car_once(snapshot.live[CHOOSING], "first_seen").join(ages, on="vehicle")
    return in_order(with_other_places(cars, snapshot.live), "first_seen")


def recently_gone(snapshot: Snapshot) -> pd.DataFrame:
    cars = snapshot.cars
    cars = cars[cars["delisted"] & (cars["ended_at"] >= snapshot.at - GONE_WINDOW)]
    cars = cars.assign(days_on_yard=(cars["last_alive_at"] - cars["since"]).dt.days.clip(lower=0))
    return in_order(with_other_places(cars, snapshot.listings), "-ended_at")
