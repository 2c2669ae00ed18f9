"""A whole board as a CSV file for spreadsheets and a JSON file for programs."""

import csv
from datetime import tzinfo
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pandas as pd

from crawl_assets.boards.building import Built
from crawl_assets.boards.site.script_values import script_safe
from crawl_assets.market.frames import plain_values, rounded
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
            rows = map(orjson.dumps, map(dict, map(zip, repeat(names), zip(*exact, strict=True))))
            lines.write((b",\n" if number else b"\n") + script_safe(b",\n".join(rows)))
        lines.write(b"\n]\n")


def _cells(column: "pd.Series[Any]", zone: tzinfo) -> tuple[list[Any], list[Any]]:
    """A column's values for JSON and for CSV. Each distinct value is converted once."""
    codes, uniques = rounded(column).factorize()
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
