"""The boards whose rows are cars."""

import numpy as np
import pandas as pd

from crawl_assets.boards.catalogue import ARRIVALS_WINDOW, DROPS_WINDOW, GONE_WINDOW
from crawl_assets.boards.snapshot import Snapshot
from crawl_assets.boards.valuation.valuer import is_real_price
from crawl_assets.boards.vehicles import each_car_once, fates, in_order, with_other_places
from crawl_assets.model import Status

LEAST_USED_KM = 100  # less is a new car, or a stand-in for "unknown" that flatters the estimate
WORN_OUT_KM = 250_000
LEAST_SAVING = 0.03  # less than this is haggling room
MOST_SAVING = 0.4  # more than this is a deposit, a typing slip, or damage that the listing does not state

_TIE_BREAK = ("source", "url", "listing_id")


def new_arrivals(snapshot: Snapshot) -> pd.DataFrame:
    everywhere, live = snapshot.listings, snapshot.live
    firsts = everywhere[
        ~everywhere["known_before"] & (everywhere["first_seen"] >= snapshot.at - ARRIVALS_WINDOW)
    ]
    arrived = firsts.loc[~firsts["moved_or_relisted"], "vehicle_id"]
    cars = each_car_once(live[live["vehicle_id"].isin(arrived)], "first_seen")
    return in_order(with_other_places(cars, live), "-first_seen", *_TIE_BREAK)


def price_drops(snapshot: Snapshot) -> pd.DataFrame:
    latest = snapshot.price_changes.drop_duplicates("listing_id", keep="last")
    cuts = latest[(latest["at"] >= snapshot.at - DROPS_WINDOW) & (latest["price"] < latest["previous_price"])]
    cuts = cuts[is_real_price(cuts) & is_real_price(cuts, "previous_price")]
    # Joining on the price too leaves out a car that has since gone to POA or to another basis.
    standing = snapshot.live.merge(
        cuts[["listing_id", "price", "previous_price", "at"]], on=["listing_id", "price"]
    )
    cars = each_car_once(standing).rename(columns={"at": "dropped_at"})
    drop = cars["previous_price"] - cars["price"]
    cars = cars.assign(drop=drop, drop_percent=100 * drop / cars["previous_price"])
    return in_order(with_other_places(cars, snapshot.live), "-drop_percent", *_TIE_BREAK)


def best_value(snapshot: Snapshot) -> pd.DataFrame:
    live = snapshot.live
    everywhere = snapshot.listings
    barred = pd.concat([everywhere[everywhere["written_off"]], live[live["reserved"]]])["vehicle_id"]
    cars = each_car_once(live[is_real_price(live) & ~live["vehicle_id"].isin(barred)]).join(
        snapshot.appraisals
    )
    share = 1 - cars["price"] / cars["estimate"]
    cars = cars.assign(
        saving=cars["estimate"] - cars["price"],
        saving_percent=100 * share,
        # 100 is the low end of the car's range, so a vague estimate needs a larger discount to rank.
        score=100 * np.log(cars["estimate"] / cars["price"]) / np.log(cars["estimate"] / cars["low"]),
    )
    km = cars["odometer_km"]
    driven = (cars["condition"] == "demo") | ((cars["condition"] != "new") & (km >= LEAST_USED_KM))
    fair = share.between(LEAST_SAVING, MOST_SAVING) & driven & (km < WORN_OUT_KM)
    return in_order(with_other_places(cars[fair], live), "-score", *_TIE_BREAK)


def days_on_yard(snapshot: Snapshot) -> pd.DataFrame:
    live = snapshot.live
    cars = each_car_once(live, "first_seen")
    cars = cars.assign(
        days_on_yard=(pd.Timestamp(snapshot.at) - cars["first_seen"]).dt.days.clip(lower=0),
        at_least=cars["vehicle_id"].isin(live.loc[live["opening_stock"], "vehicle_id"]),
    )
    return in_order(with_other_places(cars, live), "first_seen", *_TIE_BREAK)


def recently_gone(snapshot: Snapshot) -> pd.DataFrame:
    cars = fates(snapshot.listings)
    cars = cars[(cars["status"] == Status.DELISTED) & (cars["ended_at"] >= snapshot.at - GONE_WINDOW)]
    cars = cars.assign(days_on_yard=(cars["last_alive_at"] - cars["since"]).dt.days.clip(lower=0))
    return in_order(with_other_places(cars, snapshot.listings), "-ended_at", *_TIE_BREAK)
