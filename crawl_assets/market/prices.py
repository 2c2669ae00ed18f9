"""Which prices are real, and which currency they are in."""

import pandas as pd

from crawl_assets.listings.asks import LEAST_PRICE, MOST_PRICE, PLACEHOLDERS

HOME_CURRENCY = "AUD"


def is_real_price(cars: pd.DataFrame, column: str = "price") -> "pd.Series[bool]":
    """Sites that must fill in a price put $1 or $999,999 for "ask us"."""
    return cars[column].between(LEAST_PRICE, MOST_PRICE) & ~cars[column].isin(PLACEHOLDERS)


def usual_currency(cars: pd.DataFrame) -> str:
    """The commonest stated, or "". A few foreign listings do not name the currency of a silent majority."""
    counts = cars["currency"].value_counts().sort_index()
    credible = counts[(counts.index == HOME_CURRENCY) | (counts * 10 >= cars["currency"].isna().sum())]
    return "" if credible.empty else str(credible.idxmax())
