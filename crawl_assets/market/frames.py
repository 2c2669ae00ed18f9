"""What the boards do with frames of a million rows, without a Python call or a new string for each row."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from crawl_assets.market.filters import plain_key

ROWS_AT_ONCE = 10_000

Row = dict[str, Any]


def derived(rows: pd.DataFrame, function: Callable[..., str | None]) -> "pd.Series[str]":
    """`function` of each row's cells, called once for each distinct row."""
    codes, cells = distinct_rows(rows)
    return pd.Series([function(*each) for each in cells], dtype="str").take(codes).set_axis(rows.index)


def distinct_rows(rows: pd.DataFrame) -> tuple[np.ndarray, list[tuple[Any, ...]]]:
    """Each row's place among the distinct ones, and their cells."""
    codes = codes_of(rows)
    firsts = rows.iloc[np.unique(codes, return_index=True)[1]]
    return codes, list(zip(*(plain_values(firsts[name]) for name in rows), strict=True))


def codes_of(rows: pd.DataFrame) -> np.ndarray:
    """The same number for equal rows, counting from 0 as they come."""
    codes = np.zeros(len(rows), np.int64)
    for name in rows:
        own, distinct = rows[name].factorize()
        codes = pd.factorize(codes * (len(distinct) + 1) + own + 1)[0]
    return codes


def plain_keys(names: "pd.Series[Any]") -> "pd.Series[str]":
    return derived(names.to_frame(), plain_key)


def in_order(rows: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """Sorted by these columns, descending where a name starts with "-". Unknowns go last; ties stay put."""
    names, ascending = [key.removeprefix("-") for key in keys], [not key.startswith("-") for key in keys]
    return rows.sort_values(names, ascending=ascending, kind="stable", key=_to_the_second)


def _to_the_second(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """As exports have times, so that boards made from an import are in the same order."""
    return column.dt.floor("s") if isinstance(column.dtype, pd.DatetimeTZDtype) else column


def rounded(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Rates keep one decimal, and other numbers but coordinates are whole."""
    if column.dtype.kind != "f" or column.name in ("latitude", "longitude"):
        return column
    if str(column.name).endswith(("_percent", "index", "index_margin", "days_supply")):
        return column.round(1) + 0.0  # which turns -0.0 into 0.0
    return column.round().astype("Int64")


def plain_values(column: "pd.Series[Any]") -> list[Any]:
    values = column.dt.to_pydatetime() if isinstance(column.dtype, pd.DatetimeTZDtype) else column
    cells = values.to_numpy(dtype=object, copy=True)
    cells[column.isna().to_numpy()] = None
    plain: list[Any] = cells.tolist()
    return plain


def in_parts(frame: pd.DataFrame, size: int = ROWS_AT_ONCE) -> Iterator[pd.DataFrame]:
    return (frame.iloc[start : start + size] for start in range(0, len(frame), size))


def plain_rows(frame: pd.DataFrame) -> Iterator[Row]:
    """Python's own values, rounded, with None for unknown."""
    names = list(frame.columns)
    for part in in_parts(frame):
        for cells in zip(*(plain_values(rounded(part[name])) for name in names), strict=True):
            yield dict(zip(names, cells, strict=True))
