"""A whole board as a CSV file for spreadsheets and a JSON file for programs."""

import re
from datetime import tzinfo
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pandas as pd

from crawl_assets.boards.building import Built
from crawl_assets.boards.site.script_values import script_safe
from crawl_assets.market.frames import rounded
from crawl_assets.spreadsheet import safe_cell

_NEEDS_QUOTES = re.compile(r'[",\r\n]')


def write_downloads(folder: Path, name: str, board: Built, zone: tzinfo) -> None:
    names = list(board.columns)
    # The byte order mark is what makes Excel read "Škoda" as UTF-8.
    with (
        (folder / f"{name}.csv").open("w", encoding="utf-8-sig", newline="") as sheet,
        (folder / f"{name}.json").open("wb") as lines,
    ):
        sheet.write(",".join(names) + "\r\n")
        lines.write(b"[")
        for number, part in enumerate(board.parts()):
            exact, safe = zip(*(_cells(part[column], zone) for column in names), strict=True)
            sheet.write("\r\n".join(map(",".join, zip(*safe, strict=True))) + "\r\n")
            rows = map(orjson.dumps, map(dict, map(zip, repeat(names), zip(*exact, strict=True))))
            lines.write((b",\n" if number else b"\n") + script_safe(b",\n".join(rows)))
        lines.write(b"\n]\n")


def _cells(column: "pd.Series[Any]", zone: tzinfo) -> tuple[list[Any], list[str]]:
    """A column's values for JSON and for CSV. Each distinct value is converted once.

    That is why the `csv` module is not used: quoting every cell afresh was a tenth of a publication.
    """
    codes, uniques = rounded(column).factorize()
    if isinstance(uniques, pd.DatetimeIndex):
        distinct = orjson.loads(orjson.dumps(uniques.tz_convert(zone).to_pydatetime().tolist()))
        for_sheet = [moment[:19] + moment[-6:] for moment in distinct]  # to the second
    else:
        distinct = uniques.tolist()
        for_sheet = list(map(str if column.dtype.kind in "if" else _sheet_cell, distinct))
    # An unknown value has the code -1, and so takes the last.
    exact = np.array([*distinct, None], dtype=object)
    safe = np.array([*for_sheet, ""], dtype=object)
    return exact[codes].tolist(), safe[codes].tolist()


def _sheet_cell(value: Any) -> str:
    cell = value if isinstance(value, str) and value[:1].isalnum() else str(safe_cell(value))
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
