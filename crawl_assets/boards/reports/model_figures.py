"""What the models' pages show of the cars now for sale, worked out for all models together."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from crawl_assets.boards.snapshot import Snapshot
from crawl_assets.market.filters import FILTERS, badge_words, plain_key
from crawl_assets.market.frames import Row, codes_of, derived, in_order, plain_rows
from crawl_assets.market.model_trends import model_keys
from crawl_assets.market.prices import is_real_price
from crawl_assets.market.valuation.badges import badge_of

MOST_BADGES = 8
FEWEST_FOR_DEPRECIATION = 10
OLDEST_YEARS = 15  # older cars lose little, and some gain
WIDEST_MARGIN = 3  # points a year


@dataclass(frozen=True)
class ModelFigures:
    """All go by `model_keys`."""

    cars: pd.DataFrame  # `price` is null where it says nothing of the market; `rank` is its badge's, or -1
    badges: dict[str, list[Row]]  # the commonest first
    depreciation: dict[str, Row]


def model_figures(snapshot: Snapshot) -> ModelFigures:
    facts = ("make", "model", "priced_in", "variant", "year", "odometer_km", "written_off", "condition")
    cars = snapshot.widened(snapshot.for_sale[["price"]], *facts)
    cars = cars.assign(
        group=model_keys(cars),
        badge=derived(cars[["variant"]], badge_of),
        price=cars["price"].where(is_real_price(cars) & ~cars["written_off"]),
    )
    badges = _commonest_badges(cars)
    cars["rank"] = cars.join(badges["rank"], on=["group", "badge"])["rank"].fillna(-1)
    rates = plain_rows(_depreciation(cars, snapshot.at.year).reset_index())
    return ModelFigures(cars, _with_searches(badges, cars), {row["group"]: row for row in rates})


def _commonest_badges(cars: pd.DataFrame) -> pd.DataFrame:
    badges = cars.groupby(["group", "badge"]).agg(
        cars=("price", "size"),
        variant=("variant", "first"),
        **{name: (name, "median") for name in ("price", "year", "odometer_km")},
    )
    badges = in_order(badges, "-cars")
    badges["rank"] = badges.groupby("group").cumcount()
    return badges[badges["rank"] < MOST_BADGES]


def _with_searches(badges: pd.DataFrame, cars: pd.DataFrame) -> dict[str, list[Row]]:
    """Adds each badge's `name`, and the cars `found` by a search for it, which takes in longer badges too."""
    variants = defaultdict(list)
    for group, variant, count in cars.groupby(["group", "variant"]).size().reset_index().to_numpy():
        variants[group].append((variant, plain_key(variant), count))
    by_model = defaultdict(list)
    for badge in plain_rows(badges.reset_index()):
        own = set(badge["badge"].split())
        words = badge_words(badge["variant"])
        words = [word for word in words if own & set((badge_of(word) or "").split())] or words
        passes, clue = FILTERS["badge"].accepting(" ".join(words)), plain_key(words[0])
        found = sum(count for name, key, count in variants[badge["group"]] if clue in key and passes(name))
        by_model[badge["group"]].append(badge | {"name": " ".join(words), "found": found})
    return by_model


def _depreciation(cars: pd.DataFrame, this_year: int) -> pd.DataFrame:
    """The slope of log price on year within each badge, so it includes a year's usual driving."""
    cars = cars[
        cars["price"].notna() & (cars["year"] >= this_year - OLDEST_YEARS) & (cars["condition"] != "new")
    ]
    (model, groups), badge = cars["group"].factorize(), codes_of(cars[["group", "badge"]])
    has_a_peer = np.bincount(badge)[badge] > 1
    weight = np.ones(len(cars))
    for _ in range(3):
        year, price = (
            values - (np.bincount(badge, weight * values) / np.bincount(badge, weight))[badge]
            for values in (cars["year"].to_numpy(), np.log(cars["price"].to_numpy()))
        )
        spread = np.bincount(model, weight * year**2).clip(1e-9)
        slope = np.bincount(model, weight * year * price) / spread
        errors = np.abs(price - slope[model] * year)
        typical = pd.Series(errors).where(has_a_peer).groupby(model).median().fillna(0).to_numpy()
        scatter = (1.5 * typical).clip(0.03)
        weight = (2.5 * scatter[model] / errors.clip(2.5 * scatter[model])) ** 2
    counts, margin = np.bincount(model, has_a_peer), 200 * scatter / np.sqrt(spread)
    rates = pd.DataFrame(
        {"cars": counts, "loss_percent": 100 * (1 - np.exp(-slope))}, pd.Index(groups, name="group")
    )
    is_sound = (counts >= FEWEST_FOR_DEPRECIATION) & (margin <= WIDEST_MARGIN)
    return rates.assign(loss_percent=rates["loss_percent"].where(is_sound))
