"""A query's rows as a frame, read a part at a time so that they are never all Python tuples at once."""

from typing import Any

import pandas as pd
import pyarrow as pa
from sqlalchemy import Boolean, Connection, Integer, Select, type_coerce
from sqlalchemy.types import NullType

from crawl_assets.market.frames import ROWS_AT_ONCE
from crawl_assets.store.tables import Moment


def read_frame(connection: Connection, query: Select[Any]) -> pd.DataFrame:
    """Typed from the query and not from its rows, so that an empty or all-null column behaves."""
    selected = query.selected_columns.items()
    types = {str(name): _type(column.type) for name, column in selected}
    # As the driver gives them: Arrow converts a column several times faster than SQLAlchemy does its cells.
    raw = query.with_only_columns(
        *(type_coerce(column, NullType()).label(name) for name, column in selected),
        maintain_column_froms=True,
    )
    parts: dict[str, list[Any]] = {name: [pa.array([]).cast(kind)] for name, kind in types.items()}
    for rows in connection.execute(raw.execution_options(yield_per=ROWS_AT_ONCE)).partitions():
        for name, cells in zip(types, zip(*rows, strict=True), strict=True):
            parts[name].append(pa.array(cells).cast(types[name]))
    columns = {}
    for name, kind in types.items():
        column = pa.concat_arrays(parts.pop(name)).to_pandas()
        columns[name] = column.dt.tz_localize("UTC") if pa.types.is_timestamp(kind) else column
    return pd.DataFrame(columns, copy=False)


def _type(kind: object) -> pa.DataType:
    match kind:
        case Moment():
            return pa.timestamp("us")
        case Boolean():
            return pa.bool_()
        case Integer():
            return pa.float64()  # so that unknown is NaN, which compares as false
    return pa.large_string()
