"""Keeps the rows that can be followed from one file to the next, each by its URL, VIN or stock number."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from crawl_assets.feeds.records import Sheet
from crawl_assets.feeds.stock import Skipped, StockRow, on_lines
from crawl_assets.model import Car
from crawl_assets.tabular import quoted
from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.names import name_in

_TOTAL = re.compile(r"\W*(?:(?:grand |sub.?)?totals?|sum|count|average|avg)(?![a-z\d-])", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"\S*\d\S*")  # as against "Error 500"
_ERROR_MESSAGE = re.compile(r"error|exception|fatal|warning|timed? ?out|traceback|<\w+[ />]", re.IGNORECASE)


def summary_rows(sheet: Sheet) -> list[bool]:
    """Totals and footers. Each says that it is a total, or holds only amounts, or only some words."""
    table = sheet.table
    names = [table.columns[name] for name in table.ranked("model", "make", "name")[:2]]
    marks = [table.columns[name] for name in table.ranked("vin", "url", "stock_number", "id", "sku")]

    def is_summary(at: int) -> bool:
        cells = [cells[at] for cells in table.columns.values() if cells[at]]
        if any(_TOTAL.match(cell) and not name_in(cell) for cell in cells[:2]):
            return not any(normalise.vin(cell) or "://" in cell for cell in cells)
        if len(cells) == 1 and " " in cells[0]:
            return not (
                name_in(cells[0]) or _ERROR_MESSAGE.search(cells[0]) or normalise.stock_number(cells[0])
            )
        only_figures = bool(cells) and not re.search(r"[^\W\d]", "".join(cells))
        return bool(names) and only_figures and not any(cells[at] for cells in marks)

    if len(names) < 2:
        return list(map(is_summary, range(len(table.lines))))
    # A total may stand under one of the name's headings, but not under two.
    return [not all(name) and is_summary(at) for at, name in enumerate(zip(*names, strict=True))]


def ends_in_an_error(sheet: Sheet) -> bool:
    """A script that dies prints its error where the next car would have been."""
    filled = [cells[-1] for cells in sheet.table.columns.values() if cells[-1]]
    return len(filled) == 1 and bool(_ERROR_MESSAGE.search(filled[0])) and not filled[0].startswith("http")


def followable(rows: list[StockRow], notes: list[str], place: str) -> tuple[list[StockRow], list[Skipped]]:
    skipped = [
        Skipped(row.line, "it has no valid VIN, stock number or URL to follow it by", car=row.car)
        for row in rows
        if not _is_marked(row.url, row.car)
    ]
    rows = [row for row in rows if _is_marked(row.url, row.car)]
    rows = _without_repeats(rows, notes, place)
    rows = _without_shared(rows, "URL", notes, place)
    rows = _without_shared(rows, "VIN", notes, place)
    lines: dict[tuple[str, str], list[int]] = {}
    for row in rows:
        lines.setdefault(_mark(row), []).append(row.line)
    for row in rows:
        label, mark = _mark(row)
        if len(both := lines[label, mark]) > 1:
            other = both[both[0] == row.line]
            cause = f"the {label} {quoted(mark)} is on {place} {other} too, for another car"
            skipped.append(Skipped(row.line, cause, text=mark))
    return [row for row in rows if len(lines[_mark(row)]) == 1], skipped


def _is_marked(url: str | None, car: Car) -> bool:
    number = car.stock_number
    return bool(url or car.vin or (number and (car.make or car.model or _BARE_NUMBER.fullmatch(number))))


def _mark(row: StockRow) -> tuple[str, str]:
    if row.url:
        return "URL", row.url
    return ("VIN", row.car.vin) if row.car.vin else ("stock number", (row.car.stock_number or "").upper())


def _without_repeats(rows: Sequence[StockRow], notes: list[str], place: str) -> list[StockRow]:
    """A group's file may list one car once for each of its branches."""
    firsts: dict[tuple[object, ...], StockRow] = {}
    repeats = []
    for row in rows:
        car = row.car
        key = (_mark(row), car.vin or car.stock_number, car.year, car.make, car.model, car.odometer_km)
        if firsts.setdefault(key, row) is not row:
            repeats.append(row.line)
    if repeats:
        notes.append(
            f"{len(repeats):,} of {len(rows):,} cars repeat an earlier row, and count once: "
            f"{on_lines(repeats, place)}."
        )
    return list(firsts.values())


def _without_shared(rows: list[StockRow], label: str, notes: list[str], place: str) -> list[StockRow]:
    """A home page's URL, or a pasted VIN, is nobody's, as long as the car has something else to go by."""
    uses = Counter(map(_mark, rows))
    changed = {}
    for row in rows:
        if (mark := _mark(row))[0] == label and uses[mark] > 1:
            without = replace(row, url=None) if row.url else replace(row, car=replace(row.car, vin=None))
            if _is_marked(None, without.car):
                changed[row.line] = without
    if changed:
        notes.append(
            f"{len(changed):,} rows share their {label} with another car, so it was left empty: "
            f"{on_lines(list(changed), place)}."
        )
    return [changed.get(row.line, row) for row in rows]
