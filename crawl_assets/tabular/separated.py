"""Text whose cells are divided by commas, semicolons, tabs or bars."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from crawl_assets.tabular.table import (
    HEADER_WITHIN,
    Broken,
    Layout,
    Record,
    Table,
    filled,
    header_among,
    table_of,
)
from resources.errors import BadInput

_SEPARATORS = ",;\t|"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_MOST_BROKEN = 1000  # each has the lines after it read again


def separated_table(origin: str, text: str, layout: Layout) -> Table:
    broken: list[Broken] = []
    records = filled(separated_records(origin, text, layout, broken))
    table = table_of(origin, records, layout, broken)
    records = records[header_among(records, layout) :]
    if layout.takes_all:
        table = _without_shifted(table, records)
    return replace(table, cut_off=is_cut_off(text, records, broken))


def is_cut_off(text: str, records: Sequence[Record], broken: Sequence[Broken] = ()) -> bool:
    """Whether the text stops within a row that is broken, or shorter than all the others."""
    if text.endswith(("\n", "\r")):
        return False
    *earlier, last = (len(cells) for _, cells in records)
    return last < min(earlier, default=0) or any(row.line > records[-1][0] for row in broken)


def _without_shifted(table: Table, records: Sequence[Record]) -> Table:
    """A separator too many or too few moves a row's later cells under other headings."""
    (_, headings), *body = records
    widths = Counter(len(cells) for _, cells in body)
    usual = next((width for width, rows in widths.items() if rows * 2 > len(body)), None)
    if usual is None or len(widths) == 1:
        return table
    # Some programs, and people, leave off the empty cells that end a row. A footer has few cells.
    ends_filled = sum(len(cells) == usual and bool(cells[-1]) for _, cells in body) * 2 > widths[usual]
    sound = {usual, len(headings), *range(usual // 2 + 1 if ends_filled else usual)}
    lines = set(table.lines)
    shifted = {
        line: Broken(line, f"it has {len(cells)} cells, where most rows have {usual}", "\t".join(cells))
        for line, cells in body
        if len(cells) not in sound and not usual < len(cells) < len(headings) and line in lines
    }
    table = table.only([line not in shifted for line in table.lines])
    return replace(table, broken=sorted([*table.broken, *shifted.values()]))


def separated_records(
    origin: str, text: str, layout: Layout, broken: list[Broken]
) -> Iterator[tuple[int, list[str]]]:
    """Divided by the separator that gives the best header."""

    def fit(separator: str) -> tuple[int, int]:
        opening = filled(_records(origin, text[:100_000], separator, None), HEADER_WITHIN)
        return max([(len(layout.locate(cells)), len(cells)) for _, cells in opening], default=(0, 0))

    return _records(origin, text, max(_SEPARATORS, key=fit), broken)


def _records(
    origin: str, text: str, separator: str, broken: list[Broken] | None
) -> Iterator[tuple[int, list[str]]]:
    """A line with a stray quotation mark goes to `broken`, and reading goes on from the next line."""
    if '" ' in text:  # spaces after a closing quote are harmless, and would trip the check for one left open
        text = re.sub(rf'"(?<!"") +(?=[{re.escape(separator)}\r\n]|\Z)', '"', text)
    done = start = end = 0  # the lines before the next record, where it starts, and how far the reader is

    def lines() -> Iterator[str]:
        nonlocal end
        for line in _LINE.finditer(text, start):
            end = line.end()
            yield line[0]

    while start < len(text):
        before = done
        reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=broken is not None)
        try:
            for cells in reader:
                yield done + 1, cells
                done, start = before + reader.line_num, end
        except csv.Error as error:
            cause, line = f"a quotation mark is unmatched or misplaced ({error})", next(lines())
            if broken is not None:
                broken.append(Broken(done + 1, cause, line))
                if len(broken) > _MOST_BROKEN:
                    raise BadInput(f"{origin}, line {broken[0].line}: {broken[0].cause}.") from None
            done, start = done + 1, end
