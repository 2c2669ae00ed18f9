"""Text whose cells are divided by commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from crawl_assets.tabular.table import HEADER_WITHIN, Broken, Layout, Table, filled, header_among, table_of
from resources.errors import BadInput

_SEPARATORS = ",;\t|"
_MOST_BROKEN = 1000  # each has the lines after it read again


def separated_table(origin: str, text: str, layout: Layout) -> Table:
    def fit(separator: str) -> tuple[int, int]:
        opening = filled(_records(origin, text[:100_000], separator, None), HEADER_WITHIN)
        return max([(len(layout.locate(cells)), len(cells)) for _, cells in opening], default=(0, 0))

    broken: list[Broken] = []
    records = filled(_records(origin, text, max(_SEPARATORS, key=fit), broken))
    table = table_of(origin, records, layout, broken)
    if text.endswith(("\n", "\r")):
        return table
    if broken and broken[-1].line > records[-1][0]:
        return replace(table, cut_off=True)
    *earlier, last = (len(cells) for _, cells in records[header_among(records, layout) or 0 :])
    return replace(table, cut_off=last < min(earlier, default=0))


def _records(
    origin: str, text: str, separator: str, broken: list[Broken] | None
) -> Iterator[tuple[int, list[str]]]:
    """A line with a stray quotation mark goes to `broken`, and reading goes on from the next line."""
    if '" ' in text:  # spaces after a closing quote are harmless, and would trip the check for one left open
        text = re.sub(rf'"(?<!"") +(?=[{re.escape(separator)}\r\n]|\Z)', '"', text)
    lines = io.StringIO(text, newline="").readlines()
    done = 0
    while done < len(lines):
        start, rest = done, islice(lines, done, None)
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=broken is not None)
        try:
            for cells in reader:
                yield done + 1, cells
                done = start + reader.line_num
        except csv.Error as error:
            cause = f"a quotation mark is unmatched or misplaced ({error})"
            if broken is not None:
                broken.append(Broken(done + 1, cause, lines[done]))
                if len(broken) > _MOST_BROKEN:
                    raise BadInput(f"{origin}, line {broken[0].line}: {broken[0].cause}.") from None
            done += 1
