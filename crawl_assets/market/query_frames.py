"""A query's rows as a frame, read a part at a time so that they are never all Python tuples at once."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from sqlalchemy import Boolean, Connection, Integer, Select, type_coerce
from sqlalchemy.types import NullType

from crawl_assets.market.frames import ROWS_AT_ONCE
from crawl_assets.store.tables import Moment

_TIME = "datetime64[us]"
_OF_ONE_CAR = ("url", "image_url", "vin", "stock_number", "listing_id", "vehicle_id")


def read_frame(
    connection: Connection, query: Select[Any], each: Callable[[pd.DataFrame], pd.DataFrame] | None = None
) -> pd.DataFrame:
    """Typed from the query and not from its rows, so that an empty or all-null column behaves."""
    selected = query.selected_columns.items()
    dtypes = {str(name): _dtype(column.type) for name, column in selected}
    # As the driver gives them: pandas converts a column several times faster than SQLAlchemy does its cells.
    raw = query.with_only_columns(
        *(type_coerce(column, NullType()).label(name) for name, column in selected),
        maintain_column_froms=True,
    )
    shared: dict[str, str] = {}  # one "Toyota" in memory, not one for each row
    columns: dict[str, list[pd.Series[Any]]] = {}

    def keep(cells: list[tuple[Any, ...]]) -> None:
        part = _typed(cells, dtypes, shared)
        for name, column in (each(part) if each else part).items():
            columns.setdefault(str(name), []).append(column)

    keep([()] * len(dtypes))
    for rows in connection.execute(raw.execution_options(yield_per=ROWS_AT_ONCE)).partitions():
        keep(list(zip(*rows, strict=True)))
    whole = {name: pd.concat(columns.pop(name), ignore_index=True) for name in list(columns)}
    return pd.DataFrame(whole, copy=False)


def _typed(columns: list[tuple[Any, ...]], dtypes: dict[str, str], shared: dict[str, str]) -> pd.DataFrame:
    frame = {}
    nearby: dict[str, str] = {}  # most cars go by their one listing's id
    for (name, dtype), values in zip(dtypes.items(), columns, strict=True):
        known = nearby if name in _OF_ONE_CAR else shared
        cells = list(map(known.setdefault, values, values)) if dtype == "str" else list(values)
        column = pd.Series(cells, dtype=dtype)
        frame[name] = column.dt.tz_localize("UTC") if dtype == _TIME else column
    return pd.DataFrame(frame, copy=False)


def _dtype(kind: object) -> str:
    match kind:
        case Moment():
            return _TIME
        case Boolean():
            return "bool"
        case Integer():
            return "float64"  # so that unknown is NaN, which compares as false
    return "str"
