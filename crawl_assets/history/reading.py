"""Reads a history whole, before anything is stored. A row that repeats another's car is read once."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from functools import lru_cache, partial
from itertools import chain
from math import ceil
from pathlib import Path

from crawl_assets.feeds import amounts
from crawl_assets.feeds.records import Sheet
from crawl_assets.feeds.sifting import summary_rows
from crawl_assets.feeds.stock import on_lines
from crawl_assets.history import dates
from crawl_assets.history.adverts import read_adverts
from crawl_assets.history.columns import TIME_COLUMNS
from crawl_assets.history.entries import Advert, Entry, entries_of
from crawl_assets.sources.addresses import without_secrets
from crawl_assets.tabular import Layout, Table, quoted, unread_notes
from crawl_assets.tabular.batches import object_batches, read_batches
from resources.errors import BadInput

MOST_ROWS = 5_000_000
ADVERTS_AT_ONCE = 20_000

_BETWEEN_CELLS = "\x00"  # which no cell holds


@dataclass
class History:
    """Any number of files, by what their rows call the source."""

    now: datetime
    zone: tzinfo
    date_order: dates.DateOrder | None = None
    rows: int = 0
    entries: defaultdict[str, list[Entry]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)

    def read_file(self, path: Path, layout: Layout) -> None:
        self._read(str(path), read_batches(path, layout))

    def read_postgrest(self, url: str, key: str | None, order: str | None, layout: Layout) -> None:
        from resources.postgrest import IncompleteRead, read_pages

        where = without_secrets(url)
        rows = (row for page in read_pages(url, key, order, MOST_ROWS) for row in page.rows)
        try:
            self._read(where, object_batches(where, enumerate(rows, 1), layout))
        except IncompleteRead as error:
            raise type(error)(f"Cannot read {where} whole: {error}.") from None

    def _read(self, origin: str, tables: Iterable[Table]) -> None:
        rows = _Rows(origin)
        for table in tables:
            rows.add(table)
            if self.rows + len(rows.lines) > MOST_ROWS:
                raise BadInput(f"An import takes at most {MOST_ROWS:,} rows. Divide them by source or date.")
        if not rows.lines:
            raise BadInput(f"{origin} has no rows.")
        adverts = list(rows.adverts(self.now, self.notes))
        unanswered = []
        for line, number, times in zip(rows.lines, rows.numbers, self._times(rows), strict=True):
            if (advert := adverts[number]) is None:
                unanswered.append(line)
                continue
            try:
                self.entries[advert.source] += entries_of(advert, times)
            except ValueError as error:
                raise BadInput(f"{origin}, line {line}: {error}.") from None
        self.rows += len(rows.lines)
        for lines, what in ((unanswered, "Failed requests"), (rows.summaries, "Totals and footers")):
            if lines:
                self.notes.append(f"{what} say nothing of a car: {on_lines(lines, 'line')}.")
        self.notes += unread_notes(list(rows.unread))

    def _times(self, rows: "_Rows") -> Iterator[dict[str, datetime | None]]:
        order = self.date_order or dates.order_of(chain.from_iterable(rows.times.values()))
        moment = lru_cache(4096)(partial(dates.moment, order=order, zone=self.zone, now=self.now))
        for line, *cells in zip(rows.lines, *rows.times.values(), strict=True):
            times = {}
            for column, cell in zip(rows.times, cells, strict=True):
                try:
                    times[column] = moment(cell)
                except ValueError as error:
                    heading = rows.headings[column]
                    raise BadInput(f"{rows.origin}, line {line}: {heading} {quoted(cell)} {error}.") from None
            yield times


class _Rows:
    """Each row as its line, its times, and the number of its other cells among the distinct ones."""

    def __init__(self, origin: str) -> None:
        self.origin = origin
        self.lines, self.numbers = array("L"), array("L")
        self.times: dict[str, list[str]] = {}
        self.headings: dict[str, str] = {}  # in the order of a distinct row's cells
        self.unread: dict[str, None] = {}
        self.summaries: list[int] = []
        self._distinct: dict[str, int] = {}
        self._first_lines = array("L")

    def add(self, table: Table) -> None:
        table = self._checked(table)
        self.headings |= table.headings
        self.unread |= dict.fromkeys(table.unread)
        blank = [""] * len(table.lines)
        for column in self.headings.keys() & TIME_COLUMNS:
            if column not in self.times:
                self.times[column] = [""] * len(self.lines)
            self.times[column] += table.columns.get(column, blank)
        others = (table.columns.get(column, blank) for column in self._other_columns())
        for line, cells in zip(table.lines, map(_BETWEEN_CELLS.join, zip(*others, strict=True)), strict=True):
            number = self._distinct.setdefault(cells, len(self._distinct))
            self.numbers.append(number)
            if number == len(self._first_lines):
                self._first_lines.append(line)
        self.lines.extend(table.lines)

    def adverts(self, now: datetime, notes: list[str]) -> Iterator[Advert | None]:
        """In even batches, since a batch that is mostly unreadable is refused."""
        waiting, columns = list(self._distinct), self._other_columns()
        self._distinct.clear()
        size = ceil(len(waiting) / ceil(len(waiting) / ADVERTS_AT_ONCE))
        for start in range(0, len(waiting), size):
            rows = [row.split(_BETWEEN_CELLS) for row in waiting[start : start + size]]
            waiting[start : start + size] = [""] * len(rows)
            cells = {
                column: [row[at] if at < len(row) else "" for row in rows]
                for at, column in enumerate(columns)
            }
            table = Table(list(self._first_lines[start : start + size]), cells, self.headings, [])
            yield from read_adverts(self.origin, table, now, notes)

    def _other_columns(self) -> list[str]:
        return [column for column in self.headings if column not in TIME_COLUMNS]

    def _checked(self, table: Table) -> Table:
        """Less its totals, and the less telling columns of times."""
        if not table.ranked("seen_at", "first_seen", "began_at"):
            raise BadInput(
                f"{self.origin} has no column named seen_at or first_seen. "
                "Name the one that dates its rows, as in --columns seen_at=created_at."
            )
        if not table.ranked("url", "vin", "stock_number"):
            raise BadInput(f"{self.origin} has no column named url. Name it, as in --columns url=href.")
        spare = [name for name in table.ranked(*TIME_COLUMNS) if name not in TIME_COLUMNS]
        table = replace(
            table,
            columns={name: cells for name, cells in table.columns.items() if name not in spare},
            headings={name: heading for name, heading in table.headings.items() if name not in spare},
            unread=[*table.unread, *(table.headings[name] for name in spare)],
        )
        if all(table.columns.get("url", [""])):
            return table
        urls = table.columns.get("url") or [""] * len(table.lines)
        found = zip(summary_rows(Sheet(table)), urls, strict=True)
        summaries = [is_summary and amounts.is_blank(url) for is_summary, url in found]
        self.summaries += table.only(summaries).lines
        return table.only([not each for each in summaries])
