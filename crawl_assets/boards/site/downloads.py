"""A whole board as a CSV file for spreadsheets and a JSON file for programs."""

import re
from collections.abc import Sequence
from datetime import tzinfo
from pathlib import Path
from typing import Any

import orjson
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from crawl_assets.boards.building import Built
from crawl_assets.boards.site.script_values import script_safe
from crawl_assets.market.frames import rounded
from crawl_assets.spreadsheet import safe_cell

_NEEDS_QUOTES = re.compile(r'[",\r\n]')


def write_downloads(folder: Path, name: str, board: Built, zone: tzinfo) -> None:
    names = list(board.columns)
    with (folder / f"{name}.csv").open("wb") as sheet, (folder / f"{name}.json").open("wb") as lines:
        # The byte order mark is what makes Excel read "Škoda" as UTF-8.
        sheet.write((",".join(names) + "\r\n").encode("utf-8-sig"))
        lines.write(b"[")
        for number, part in enumerate(board.parts()):
            exact, safe = zip(*(_cells(part[column], zone) for column in names), strict=True)
            sheet.write(b"\r\n".join(_rows(safe)) + b"\r\n")
            lines.write((b",\n{" if number else b"\n{") + script_safe(b"},\n{".join(_rows(exact))) + b"}")
        lines.write(b"\n]\n")


def _rows(columns: Sequence["pa.BinaryArray"]) -> list[Any]:
    commas = pa.array([b","] * len(columns[0]), pa.binary())
    return compute.binary_join_element_wise(*columns, commas).to_pylist()


def _cells(column: "pd.Series[Any]", zone: tzinfo) -> tuple["pa.BinaryArray", "pa.BinaryArray"]:
    """A column as members of JSON objects and as CSV cells. Each distinct value is converted once.

    The `csv` module would convert every cell afresh, which takes a fifth of a publication.
    """
    codes, uniques = rounded(column).factorize()
    if isinstance(uniques, pd.DatetimeIndex):
        distinct = orjson.loads(orjson.dumps(uniques.tz_convert(zone).to_pydatetime().tolist()))
        for_sheet = [moment[:19] + moment[-6:] for moment in distinct]  # to the second
    else:
        distinct = uniques.tolist()
        for_sheet = list(map(str if column.dtype.kind in "if" else _sheet_cell, distinct))
    key = orjson.dumps(column.name) + b":"
    exact = pa.array([key + orjson.dumps(each) for each in (None, *distinct)], pa.binary())
    safe = pa.array(["", *for_sheet], pa.binary())
    return exact.take(codes + 1), safe.take(codes + 1)  # an unknown value has the code -1


def _sheet_cell(value: Any) -> str:
    cell = str(safe_cell(value))
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
