"""Rows to standard output as a table, CSV or JSON lines; words for people to standard error."""

import csv
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, tzinfo
from enum import StrEnum
from typing import Annotated, Any

import orjson
import typer

from crawl_assets.spreadsheet import safe_cell
from resources.plain_text import plain
from resources.settings import Settings

Row = Mapping[Any, Any]


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSONL = "jsonl"


FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the rows.")
]


def say(message: str) -> None:
    print(plain(message), file=sys.stderr, flush=True)


def print_rows(
    rows: Iterable[Row], columns: Sequence[str], output: Format, *, brief: Sequence[str] | None = None
) -> None:
    """Prints every row. A table shows only the `brief` columns, when given, to fit a terminal."""
    zone = Settings.from_env().timezone
    if output is Format.JSONL:
        for row in rows:
            print(orjson.dumps({name: _local(row[name], zone) for name in columns}).decode())
    elif output is Format.CSV:
        writer = csv.writer(sys.stdout)
        writer.writerow(columns)
        writer.writerows([safe_cell(_local(row[name], zone)) for name in columns] for row in rows)
    else:
        shown = brief or columns
        _print_table([list(shown), *([_shown(row[name], zone) for name in shown] for row in rows)])


def _local(value: Any, zone: tzinfo) -> Any:
    return value.astimezone(zone).isoformat(timespec="seconds") if isinstance(value, datetime) else value


def _shown(value: Any, zone: tzinfo) -> str:
    match value:
        case None:
            return "-"
        case bool():
            return "yes" if value else "no"
        case datetime():
            return f"{value.astimezone(zone):%Y-%m-%d %H:%M %Z}"
        case list() | tuple():
            return plain(", ".join(map(str, value)))
        case dict():
            return plain(", ".join(f"{key}: {each}" for key, each in value.items()))
    return plain(str(value))


def _print_table(lines: list[list[str]]) -> None:
    # Plain padding: Rich takes about a millisecond a row, and cuts cells that do not fit.
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())
