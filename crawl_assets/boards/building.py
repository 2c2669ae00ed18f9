"""Builds a board from a snapshot, and turns its frame into plain Python values."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from crawl_assets.boards import car_boards, summary_boards
from crawl_assets.boards.catalogue import BOARDS
from crawl_assets.boards.snapshot import Snapshot

Row = dict[str, Any]

_BUILDERS = {
    "new_arrivals": car_boards.new_arrivals,
    "price_drops": car_boards.price_drops,
    "best_value": car_boards.best_value,
    "days_on_yard": car_boards.days_on_yard,
    "recently_gone": car_boards.recently_gone,
    "market": summary_boards.market,
    "yards": summary_boards.yards,
}
_ROWS_AT_ONCE = 20_000


def build(name: str, snapshot: Snapshot) -> pd.DataFrame:
    return rounded(_BUILDERS[name](snapshot)[list(BOARDS[name].columns)])


def rounded(frame: pd.DataFrame) -> pd.DataFrame:
    """Percentages keep one decimal, and other numbers are whole."""
    frame = frame.reset_index(drop=True)
    for column in frame.select_dtypes("number"):
        numbers = frame[column]
        # Adding zero turns -0.0 into 0.0.
        frame[column] = (
            numbers.round(1) + 0.0 if str(column).endswith("_percent") else numbers.round().astype("Int64")
        )
    return frame


def plain_values(column: "pd.Series[Any]") -> list[Any]:
    values = column.dt.to_pydatetime() if isinstance(column.dtype, pd.DatetimeTZDtype) else column
    cells = values.to_numpy(dtype=object, copy=True)
    cells[column.isna().to_numpy()] = None
    return list(cells)


def in_parts(frame: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """A large board is never held as Python objects all at once."""
    return (frame.iloc[start : start + _ROWS_AT_ONCE] for start in range(0, len(frame), _ROWS_AT_ONCE))


def plain_rows(frame: pd.DataFrame) -> Iterator[Row]:
    names = list(frame.columns)
    for part in in_parts(frame):
        for cells in zip(*(plain_values(part[name]) for name in names), strict=True):
            yield dict(zip(names, cells, strict=True))
