"""The boards whose rows are cars. Each gives rows of the snapshot's listings, with the columns it adds."""

import pandas as pd

from crawl_assets.boards.catalogue import ARRIVALS_WINDOW, DROPS_WINDOW, GONE_WINDOW
from crawl_assets.boards.snapshot import Snapshot
from crawl_assets.market.frames import derived, in_order
from crawl_assets.market.prices import is_real_price
from crawl_assets.market.valuation.badges import badge_of
from crawl_assets.market.valuation.comparables import closest_of
from crawl_assets.market.valuation.evidence import is_hardly_driven
from crawl_assets.market.valuation.rating import MOST_SAVING, scores
from crawl_assets.market.vehicles import with_other_places

LEAST_USED_KM = 100  # less is a new car, or a stand-in for "unknown" that flatters the estimate
LEAST_KM_A_YEAR = 2_000  # less may be true, but is more often a reading with a digit missing
WORN_OUT_KM = 250_000
LEAST_SAVING = 0.03  # less than this is haggling room
LEAST_UNDERCUT = 0.75  # of its comparables: one other bargain among them does not spoil it
FEWEST_MATCHES = 2  # comparables of its own badge, drive, gearbox and condition


def new_arrivals(snapshot: Snapshot) -> pd.DataFrame:
    """A moved listing keeps its age, so a move makes no old car new and no new car old."""
    everywhere, cars = snapshot.listings, snapshot.for_sale
    this_week = everywhere["first_seen"] >= snapshot.at - ARRIVALS_WINDOW
    arrived = everywhere["vehicle"][this_week & ~everywhere["known_before"] & ~everywhere["relisted"]]
    followed = snapshot.live["vehicle"][~snapshot.live["long_in_doubt"]]
    cars = cars[cars["vehicle"].isin(arrived) & cars["vehicle"].isin(followed)]
    return in_order(with_other_places(cars, snapshot.live), "-first_seen")


def price_drops(snapshot: Snapshot) -> pd.DataFrame:
    """A cut counts when it led to the car's lowest price, at whichever of its listings."""
    cuts = _standing_cuts(snapshot).sort_values("drop").drop_duplicates(["vehicle", "price"], keep="last")
    cars = snapshot.for_sale.join(cuts.set_index(["vehicle", "price"]), ["vehicle", "price"]).dropna(
        subset="drop"
    )
    before = cars["price"] + cars["drop"]
    cars = cars.assign(previous_price=before, drop_percent=100 * cars["drop"] / before)
    return in_order(with_other_places(cars, snapshot.live), "-drop_percent")


def _standing_cuts(snapshot: Snapshot) -> pd.DataFrame:
    """Each live listing's cuts within the window and since its last rise, added up."""
    changes = snapshot.price_changes[snapshot.price_changes["at"] >= snapshot.at - DROPS_WINDOW].iloc[::-1]
    drop = changes["previous_price"] - changes["price"]
    cuts = changes.assign(drop=drop)[(drop > 0).groupby(changes["listing"]).cummin().astype(bool)]
    totals = cuts.groupby("listing").agg(
        drop=("drop", "sum"), cut_to=("price", "first"), dropped_at=("at", "max")
    )
    cars = snapshot.live[["vehicle", "price"]].join(totals, how="inner")
    # A car that has since gone to POA or to another basis no longer shows the price that it was cut to.
    return cars[cars["price"] == cars.pop("cut_to")]


def best_value(snapshot: Snapshot) -> pd.DataFrame:
    everywhere, appraisals = snapshot.listings, snapshot.appraisals
    barred = everywhere["vehicle"][
        everywhere["written_off"] | (everywhere["reserved"] & everywhere["is_live"])
    ]
    cars = snapshot.for_sale
    cars = cars[is_real_price(cars) & ~cars["unsure"] & ~cars["vehicle"].isin(barred)]
    cars = cars[cars["price"] < appraisals["low"].loc[cars.index]].join(appraisals)
    cars = snapshot.widened(cars, "year", "make", "model", "variant", "condition", "odometer_km")
    saving = cars["estimate"] - cars["price"]
    cars = cars.assign(saving=saving, saving_percent=100 * saving / cars["estimate"], score=scores(cars))
    believable = (
        (saving / cars["estimate"]).between(LEAST_SAVING, MOST_SAVING)
        & _has_ordinary_wear(cars, snapshot.at.year)
        & _has_its_badge(cars, snapshot.live)
        & _undercuts_its_matches(cars)
    )
    return in_order(with_other_places(cars[believable], snapshot.live), "-score")


def _has_ordinary_wear(cars: pd.DataFrame, this_year: int) -> "pd.Series[bool]":
    km = cars["odometer_km"]
    driven = (cars["condition"] == "demo") | ((cars["condition"] != "new") & (km >= LEAST_USED_KM))
    return driven & (km < WORN_OUT_KM) & ~is_hardly_driven(cars, this_year, LEAST_KM_A_YEAR)


def _has_its_badge(cars: pd.DataFrame, live: pd.DataFrame) -> "pd.Series[bool]":
    """A car that states none is probably the cheapest badge, unless its model mostly has none."""
    badged = derived(live[["variant"]], badge_of).notna()
    usual = badged.groupby([live["make"], live["model"]]).transform("mean") >= 0.5
    return (badged | ~usual).loc[cars.index]


def _undercuts_its_matches(cars: pd.DataFrame) -> "pd.Series[bool]":
    closest = closest_of(cars)
    matches = closest["listing"][closest["differs"] == ""].value_counts().reindex(cars.index)
    is_dearer = closest["adjusted"] > closest["listing"].map(cars["price"])
    undercut = is_dearer.groupby(closest["listing"]).mean().reindex(cars.index)
    return (matches >= FEWEST_MATCHES) & (undercut >= LEAST_UNDERCUT)


def days_on_yard(snapshot: Snapshot) -> pd.DataFrame:
    return in_order(with_other_places(snapshot.for_sale, snapshot.live), "first_seen")


def recently_gone(snapshot: Snapshot) -> pd.DataFrame:
    cars = snapshot.cars
    cars = cars[cars["delisted"] & (cars["ended_at"] >= snapshot.at - GONE_WINDOW)]
    cars = cars.assign(days_on_yard=(cars["last_alive_at"] - cars["since"]).dt.days.clip(lower=0))
    return in_order(with_other_places(cars, snapshot.listings), "-ended_at")
