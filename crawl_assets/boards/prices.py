"""Which prices are real, and which currency they are in."""

import pandas as pd

HOME_CURRENCY = "AUD"

_LEAST_PRICE, _MOST_PRICE = 500, 50_000_000
_PLACEHOLDERS = (1_234, 12_345, 123_456, 1_234_567, 111_111, 999_999, 9_999_999)


def is_real_price(cars: pd.DataFrame, column: str = "price") -> "pd.Series[bool]":
    """Sites that must fill in a price put $1 or $999,999 for "ask us"."""
    return cars[column].between(_LEAST_PRICE, _MOST_PRICE) & ~cars[column].isin(_PLACEHOLDERS)


def usual_currency(cars: pd.DataFrame) -> str:
    """The commonest stated, or "". A few foreign listings do not name the currency of a silent majority."""
    counts = cars["currency"].value_counts().sort_index()
    credible = counts[(counts.index == HOME_CURRENCY) | (counts * 10 >= cars["currency"].isna().sum())]
    return "" if credible.empty else str(credible.idxmax())
