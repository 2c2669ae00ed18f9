"""Which prices are real, and which currency they are in."""

from collections.abc import Mapping

import pandas as pd

from crawl_assets.listings.asks import LEAST_PRICE, MOST_PRICE, PLACEHOLDERS

HOME_CURRENCY = "AUD"


def is_real_price(cars: pd.DataFrame, column: str = "price") -> "pd.Series[bool]":
    """Sites that must fill in a price put $1 or $999,999 for "ask us"."""
    return cars[column].between(LEAST_PRICE, MOST_PRICE) & ~cars[column].isin(PLACEHOLDERS)


def usual_currency(cars: pd.DataFrame) -> str:
    counts = cars["currency"].fillna("").value_counts()
    return commonest_currency(dict(zip(counts.index, counts, strict=True)))


def commonest_currency(counts: Mapping[str, int]) -> str:
    """Or "", which counts the unstated. A few foreign listings do not name a silent majority's currency."""
    unstated = counts.get("", 0)
    credible = [
        each for each in counts.keys() - {""} if each == HOME_CURRENCY or counts[each] * 10 >= unstated
    ]
    return max(sorted(credible), key=counts.__getitem__, default="")
