"""Rows as a Parquet file. A column has one type, whatever its rows hold and though there are none."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import IO

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from crawl_assets.cli.output import Row

ROWS_A_GROUP = 50_000

_TIME = pa.timestamp("us", "UTC")
_WHOLE_NUMBERS = (
    *("year", "estimate", "low", "high", "comparables", "saving", "drop", "score", "arrived", "gone"),
    *("lapsed", "live_listings", "price_excl_charges", "days_on_yard", "median_days_to_go", "median_year"),
    *("cars_in_doubt", "cars_at_stake", "sources", "undated"),
)
_FLAGS = (
    *("enabled", "poa", "reserved", "written_off", "opening_stock", "at_least"),
    *("slip", "corrected", "imported"),
)
_NAMED: dict[str, pa.DataType] = {
    **dict.fromkeys(_WHOLE_NUMBERS, pa.int64()),
    **dict.fromkeys(("latitude", "longitude", "index", "days_supply"), pa.float64()),
    **dict.fromkeys(_FLAGS, pa.bool_()),
    "period": pa.date32(),
}
_BY_LAST_WORD: dict[str, pa.DataType] = {
    **dict.fromkeys(("at", "seen", "since"), _TIME),
    **dict.fromkeys(("price", "km", "cars", "estimate"), pa.int64()),
    **dict.fromkeys(("percent", "share", "margin"), pa.float64()),
}


def write_parquet(rows: Iterable[Row], columns: Sequence[str], file: IO[bytes]) -> None:
    schema, remaining = pa.schema([(name, _type_of(name)) for name in columns]), iter(rows)
    with ParquetWriter(file, schema) as writer:
        while some := list(islice(remaining, ROWS_A_GROUP)):
            writer.write_table(pa.table({name: [row[name] for row in some] for name in columns}, schema))


def _type_of(column: str) -> pa.DataType:
    return _NAMED.get(column) or _BY_LAST_WORD.get(column.rpartition("_")[2], pa.string())
