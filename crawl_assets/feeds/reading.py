"""A dealer's stock file, or any list of cars, read row by row."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from crawl_assets.feeds.headings import LAYOUT
from crawl_assets.feeds.rows import RowReader, StockRow
from crawl_assets.model import Car
from crawl_assets.tabular import Table, parse_table, quoted, read_table
from resources.errors import BadInput

__all__ = ["StockRow", "StockRows", "parse_stock", "read_cars", "read_stock_file"]

_BARE_NUMBER = re.compile(r"\S*\d\S*")  # as against "TOTAL" or "Error 500"


class StockRows(list[StockRow]):
    """The cars, and a line for whatever in the file was not taken."""

    def __init__(self, rows: Iterable[StockRow], notes: list[str]) -> None:
        super().__init__(rows)
        self.notes = notes


def read_cars(path: Path) -> StockRows:
    """One car for each row, in order, sold or not."""
    reader = RowReader(str(path), read_table(path, LAYOUT))
    return StockRows(reader.rows(), reader.notes())


def read_stock_file(path: Path) -> StockRows:
    """The cars for sale. No two share a VIN, a stock number or a URL, and each has one of the three."""
    return _stock(read_table(path, LAYOUT), str(path))


def parse_stock(data: bytes, name: str) -> StockRows:
    """As `read_stock_file`, from bytes. Messages leave out the query in `name`, which may hold a token."""
    origin = name.partition("?")[0]
    return _stock(parse_table(data, origin, LAYOUT), origin)


def _stock(table: Table, origin: str) -> StockRows:
    if not {"vin", "stock_number", "url"} & table.headings.keys():
        raise BadInput(
            f"{origin} has no column named vin, stock_number or url, so its cars cannot be followed."
        )
    if not table.lines:
        raise BadInput(f"{origin} lists no cars. To say that all have gone, list them with the status sold.")
    if table.cut_off:
        raise BadInput(f"{origin}, line {table.lines[-1]}: the file stops in mid-row. Was it cut off?")
    reader = RowReader(origin, table)
    if any(sold := reader.sold()):
        reader = RowReader(origin, table.only([not gone for gone in sold]))
    rows = reader.rows()
    notes = reader.notes()
    if any(sold):
        notes.append(f"{sum(sold):,} of {len(sold):,} rows are marked sold or gone, and are not stock.")
    if not _plainly_distinct(rows):
        rows = _without_shared_urls(_without_repeats(rows, notes), notes)
        _check_identities(origin, rows)
    return StockRows(rows, notes)


def _plainly_distinct(rows: Sequence[StockRow]) -> bool:
    """The usual file, which is spared the row-by-row checks."""
    if not all(row.url or row.car.vin or (row.car.stock_number and row.car.make) for row in rows):
        return False
    for field in ("url", "car.vin", "car.stock_number"):
        marks = [mark.casefold() for mark in map(attrgetter(field), rows) if mark]
        if len(set(marks)) < len(marks):
            return False
    return True


def _without_repeats(rows: Sequence[StockRow], notes: list[str]) -> list[StockRow]:
    firsts: dict[tuple[str | None, Car], StockRow] = {}
    repeats = [row for row in rows if firsts.setdefault((row.url, row.car), row) is not row]
    if repeats:
        notes.append(
            f"{len(repeats):,} of {len(rows):,} cars repeat an earlier row, as on line {repeats[0].line}, "
            "and count once."
        )
    return list(firsts.values())


def _without_shared_urls(rows: list[StockRow], notes: list[str]) -> list[StockRow]:
    uses = Counter(row.url for row in rows if row.url)
    shared = {
        row.line for row in rows if row.url and uses[row.url] > 1 and (row.car.vin or row.car.stock_number)
    }
    if shared:
        rows = [replace(row, url=None) if row.line in shared else row for row in rows]
        notes.append(f"{len(shared):,} rows share their URL with another car, so it was left empty.")
    return rows


def _check_identities(origin: str, rows: Iterable[StockRow]) -> None:
    first_lines: dict[tuple[str, str], int] = {}
    for row in rows:
        car = row.car
        marks = {"VIN": car.vin, "stock number": car.stock_number, "URL": row.url}
        if not any(marks.values()):
            raise BadInput(
                f"{origin}, line {row.line}: it has no valid VIN, stock number or URL to follow it by."
            )
        if not (
            car.vin or row.url or car.make or car.model or _BARE_NUMBER.fullmatch(car.stock_number or "")
        ):
            raise BadInput(f"{origin}, line {row.line}: {quoted(car.stock_number or '')} is not a car.")
        for label, mark in marks.items():
            if mark:
                first = first_lines.setdefault((label, mark if label == "URL" else mark.casefold()), row.line)
                if first != row.line:
                    raise BadInput(
                        f"{origin}, line {row.line}: the {label} {quoted(mark)} is on line {first} too."
                    )
