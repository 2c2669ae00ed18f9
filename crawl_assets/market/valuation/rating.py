"""An asking price against its estimate: as a score, and in words."""

import numpy as np
import pandas as pd

from crawl_assets.market.prices import is_real_price

MOST_SAVING = 0.4  # more than this is a deposit, a typing slip, or damage that the listing does not state

# Each rating starts at a score, and runs up to the one before it.
_RATINGS = {"well below market": 100, "below market": 40, "around market": -40, "above market": -100}
_TOO_LOW, _DEAREST = "too low to believe", "well above market"
BELOW_MARKET, ABOVE_MARKET = ("well below market", "below market"), ("above market", _DEAREST)


def scores(cars: pd.DataFrame) -> "pd.Series[float]":
    """0 at the estimate, 100 at `low` and -100 at `high`: a vague estimate needs a larger gap to count."""
    end = cars["low"].where(cars["price"] < cars["estimate"], cars["high"])
    gap = np.log(cars["estimate"] / cars["price"].where(is_real_price(cars)))
    return pd.Series(100 * gap / np.abs(np.log(cars["estimate"] / end)).clip(1e-6), index=cars.index)


def ratings(cars: pd.DataFrame) -> "pd.Series[str]":
    score = scores(cars)
    too_low = cars["price"] < cars["estimate"] * (1 - MOST_SAVING)
    tests = [score.isna(), too_low, *(score >= least for least in _RATINGS.values())]
    words = np.array([None, _TOO_LOW, *_RATINGS, _DEAREST], dtype=object)
    return pd.Series(words[np.select(tests, list(range(len(tests))), -1)], index=cars.index, dtype="str")
