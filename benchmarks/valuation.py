"""Measures the valuation on listings that it has not seen.

    uv run python -m benchmarks.valuation PRICES.csv

The file is a stock file with prices. Each tenth of it is valued from the other nine, with its prices hidden.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd

from crawl_assets.feeds.reading import read_cars
from crawl_assets.market.valuation.comparables import closest_of
from crawl_assets.market.valuation.evidence import car_frame
from crawl_assets.market.valuation.features import SPECS
from crawl_assets.market.valuation.rating import ABOVE_MARKET, BELOW_MARKET
from crawl_assets.market.valuation.valuer import Valuer

FOLDS = 10
LARGE_MARKET = 100_000
SMALL_MARKETS = (2_000, 500)


def like_for_like(held: pd.DataFrame, unseen: pd.DataFrame) -> pd.DataFrame:
    """The baseline: the median price of the same make, model and year."""
    alike = ["make", "model", "year"]
    return unseen[alike].join(held.groupby(alike)["price"].median().rename("estimate"), on=alike)[
        ["estimate"]
    ]


def ridge(held: pd.DataFrame, unseen: pd.DataFrame) -> pd.DataFrame:
    return Valuer(held).appraise(unseen)


def ridge_told_little(held: pd.DataFrame, unseen: pd.DataFrame) -> pd.DataFrame:
    return ridge(held, unseen.assign(**dict.fromkeys(("variant", "condition", "state", *SPECS))))


def seconds_to_value(cars: pd.DataFrame) -> float:
    """On a large market made of these cars, each drawn many times with noise on its price and odometer."""
    chance = np.random.default_rng(0)
    many = cars.sample(LARGE_MARKET, replace=True, random_state=0, ignore_index=True)
    noisy = {
        name: (many[name] * chance.lognormal(0, 0.05, len(many))).round() for name in ("price", "odometer_km")
    }
    many = many.assign(**noisy, stock_number=many.index.astype("str"))
    started = time.process_time()
    Valuer(many).appraise_first(len(many))
    return time.process_time() - started


def report_agreement(cars: pd.DataFrame) -> None:
    """With every car listed, as on the site."""
    values = Valuer(cars).appraise_first(len(cars))
    closest = closest_of(values)
    rated = cars.join(values).join(closest.groupby("listing")["adjusted"].agg(["min", "max"]))
    rated = rated.dropna(subset="rating")
    against = rated["rating"].isin(BELOW_MARKET) & (rated["price"] >= rated["max"])
    against |= rated["rating"].isin(ABOVE_MARKET) & (rated["price"] <= rated["min"])
    matching = (closest["differs"] == "").mean()
    print(
        f"\nOf {len(rated):,} rated cars, {against.sum():,} are rated against all of their comparables and "
        f"{rated['min'].isna().sum():,} have none. {matching:.1%} of comparables match."
    )


def held_out(
    cars: pd.DataFrame, method, most_held: int | None = None, any_condition: bool = False
) -> pd.DataFrame:
    """Every used car that has a price, or every car, with what `method` made of it."""
    fold = np.random.default_rng(0).permutation(len(cars)) % FOLDS
    judged = cars["price"].notna() & (any_condition | (cars["condition"] == "used"))
    parts = []
    for number in range(FOLDS):
        held, unseen = cars[fold != number], cars[(fold == number) & judged]
        if most_held:
            held = held.sample(min(most_held, len(held)), random_state=number)
        parts.append(unseen.join(method(held, unseen.assign(price=np.nan))))
    return pd.concat(parts)


def report(label: str, cars: pd.DataFrame) -> None:
    valued = cars.dropna(subset="estimate")
    error = (valued["estimate"] / valued["price"] - 1).abs().median()
    inside = f"{valued['price'].between(valued['low'], valued['high']).mean():.1%}" if "low" in cars else ""
    print(
        f"| {label} | {len(cars):,} | {len(valued) / max(len(cars), 1):.1%} | {error:.2%} | {inside} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("prices", type=Path)
    cars = car_frame(row.car for row in read_cars(parser.parse_args().prices))

    print("| Method | Cars | Valued | Median error | Inside the range |\n|---|--:|--:|--:|--:|")
    report("Median of the make, model and year", held_out(cars, like_for_like))
    results = held_out(cars, ridge, any_condition=True)
    report("Yardwatch, with new and demo cars", results)
    results = results[results["condition"] == "used"]
    report("Yardwatch", results)
    for most in (15_000, 10_000):
        report(f"… cars asking under {most:,}", results[results["price"] < most])
    report("… cars asking over 60,000", results[results["price"] > 60_000])
    report("… cars with under 10 comparables", results[results["comparables"] < 10])
    report("Not told the state", held_out(cars.assign(state=cars["state"][:0]), ridge))
    report("Told only the year, make, model and odometer", held_out(cars, ridge_told_little))
    for size in SMALL_MARKETS:
        report(f"Holding only {size:,} listings", held_out(cars, ridge, size))
    report_agreement(cars)
    print(f"{seconds_to_value(cars):.1f} s of CPU to train on {LARGE_MARKET:,} cars and value them all.")


if __name__ == "__main__":
    main()
