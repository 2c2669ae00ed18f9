"""A whole board as a CSV file for spreadsheets and a JSON file for programs."""

import csv
from datetime import tzinfo
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pandas as pd

from crawl_assets.boards.building import Built
from crawl_assets.boards.frames import plain_values
from crawl_assets.spreadsheet import safe_cell


def write_downloads(folder: Path, name: str, board: Built, zone: tzinfo) -> None:
    names = list(board.columns)
    # The byte order mark is what makes Excel read "Škoda" as UTF-8.
    with (
        (folder / f"{name}.csv").open("w", encoding="utf-8-sig", newline="") as sheet,
        (folder / f"{name}.json").open("wb") as lines,
    ):
        writer = csv.writer(sheet)
        writer.writerow(names)
        lines.write(b"[")
        for number, part in enumerate(board.parts()):
            exact, safe = zip(*(_cells(part[column], zone) for column in names), strict=True)
            writer.writerows(zip(*safe, strict=True))
            rows = (script_safe_json(dict(zip(names, row, strict=True))) for row in zip(*exact, strict=True))
            lines.write((b",\n" if number else b"\n") + b",\n".join(rows))
        lines.write(b"\n]\n")


def script_safe_json(value: Any) -> bytes:
    """JSON that cannot end a script element, or be taken for markup by a browser that is served it."""
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).replace(b"<", b"\\u003c")


def _cells(column: "pd.Series[Any]", zone: tzinfo) -> tuple[list[Any], list[Any]]:
    """A column's values for JSON and for CSV. Each distinct value is converted once."""
    codes, uniques = column.factorize()
    distinct = plain_values(pd.Series(uniques))
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        distinct = [moment.astimezone(zone).isoformat() for moment in distinct]
        for_sheet = [moment[:19] + moment[-6:] for moment in distinct]  # to the second
    else:
        for_sheet = [safe_cell(value) for value in distinct]
    # An unknown value has the code -1, and so takes the None at the end.
    exact = np.array([*distinct, None], dtype=object)
    safe = np.array([*for_sheet, None], dtype=object)
    return exact[codes].tolist(), safe[codes].tolist()
