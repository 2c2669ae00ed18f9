"""Finds the header among a file's records, and sets the cells below it in columns."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, islice
from operator import itemgetter
from typing import NamedTuple

from resources.errors import BadInput

MOST_ROWS = 1_000_000
HEADER_WITHIN = 50  # rows

_FORMULA_GUARD = re.compile(r"'(?=[\t\r\n]|\s*[=+\-@＝＋－＠])")  # as spreadsheet.safe_cell writes it
_BRACKETED = re.compile(r"\([^()]*\)|\[(?!\d+\])[^\[\]]*\]")  # a note, which the 1 of "image[1]" is not
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")

Record = tuple[int, tuple[str, ...]]  # a line number and its cells


class Broken(NamedTuple):
    """A row whose cells cannot be put under their headings."""

    line: int
    cause: str
    text: str


@dataclass(frozen=True)
class Layout:
    """The columns that a reader wants."""

    columns: Mapping[str, Sequence[str]]  # each one's headings, the most telling first
    needs: Sequence[str]  # a header has at least one of these
    bare_column: str | None = None  # what a plain list with no header holds
    takes_all: bool = False  # the reader also wants broken rows, and the columns under less telling headings
    # Whether a heading's note in brackets makes it something other than that column.
    is_other: Callable[[str, str], bool] = lambda _column, _note: False

    @cached_property
    def _ranks(self) -> dict[str, tuple[str, int]]:
        return {
            _plain(heading): (column, rank)
            for column, headings in self.columns.items()
            for rank, heading in enumerate(headings)
        }

    def renamed(self, headings: Mapping[str, str]) -> "Layout":
        """With these columns under these headings alone."""
        taken = set(map(_plain, headings.values()))
        usual = {
            column: [heading for heading in known if _plain(heading) not in taken]
            for column, known in self.columns.items()
        }
        return replace(self, columns=usual | {column: [heading] for column, heading in headings.items()})

    def meaning(self, heading: str) -> tuple[str, int] | None:
        """A heading's column, and its rank among that column's headings."""
        if known := self._ranks.get(_plain(heading)):
            return known
        known = self._ranks.get(_plain(_BRACKETED.sub("", heading)))
        if known and any(self.is_other(known[0], note[1:-1]) for note in _BRACKETED.findall(heading)):
            return None
        return known

    def locate(self, headings: Sequence[str]) -> dict[str, list[tuple[int, int]]]:
        """Each column's ranks and positions, the most telling first; empty if this is no header."""
        found: dict[str, list[tuple[int, int]]] = {}
        for position, heading in enumerate(headings):
            if known := self.meaning(heading):
                found.setdefault(known[0], []).append((known[1], position))
        if not any(column in found for column in self.needs):
            return {}
        return {column: sorted(places) for column, places in found.items()}


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, str]  # by column, stripped, with the empty ones left out


@dataclass(frozen=True, slots=True)
class Table:
    lines: list[int]  # where each row starts
    columns: dict[str, list[str]]  # a stripped cell for each row; a second price is "price 2"
    headings: dict[str, str]  # each column's heading as written, which may state a unit
    unread: list[str]  # the other headings
    cut_off: bool = False  # the file seems to stop in the middle of its last row
    broken: list[Broken] = field(default_factory=list)

    @property
    def rows(self) -> list[Row]:
        return [
            Row(line, {column: cell for column, cell in zip(self.columns, cells, strict=True) if cell})
            for line, *cells in zip(self.lines, *self.columns.values(), strict=True)
        ]

    def ranked(self, *columns: str) -> list[str]:
        """Those of these columns that are here, each followed by its less telling ones."""
        return [name for column in columns for name in self.columns if name.partition(" ")[0] == column]

    def only(self, kept: Sequence[bool]) -> "Table":
        columns = {column: list(compress(cells, kept)) for column, cells in self.columns.items()}
        return replace(self, lines=list(compress(self.lines, kept)), columns=columns)


def quoted(value: str) -> str:
    """A cell's value, short enough for a one-line message."""
    return repr(value if len(value) <= 80 else f"{value[:79]}…")


def unread_notes(headings: Sequence[str]) -> list[str]:
    return [f"Columns not read: {', '.join(map(quoted, headings))}."] if headings else []


def filled(records: Iterable[tuple[int, Iterable[str]]], most: int | None = None) -> list[Record]:
    """The records that are not empty, stripped. By default it stops at one more than the limit."""
    stripped = ((line, row) for line, cells in records if any(row := tuple(map(str.strip, cells))))
    return list(islice(stripped, most or MOST_ROWS + 1))


def header_among(records: Sequence[Record], layout: Layout) -> int | None:
    """The index of the first of the rows that name the most columns."""
    named = [len(layout.locate(cells)) for _, cells in records[:HEADER_WITHIN]]
    return named.index(max(named)) if any(named) else None


def table_of(origin: str, records: Sequence[Record], layout: Layout, broken: Sequence[Broken] = ()) -> Table:
    """Every row below the header, in order. `origin` names the file in messages."""
    if len(records) > MOST_ROWS:
        raise BadInput(f"{origin} has more than {MOST_ROWS:,} rows, which is the limit.")
    if not records:
        raise BadInput(f"{origin} is empty.")
    if (header := header_among(records, layout)) is not None:
        table = _table(origin, records[header], records[header + 1 :], layout)
        table = replace(table, broken=sorted([*table.broken, *broken]))
        if table.broken and not layout.takes_all:
            raise BadInput(f"{origin}, line {table.broken[0].line}: {table.broken[0].cause}.")
        return table
    if broken:
        raise BadInput(f"{origin}, line {broken[0].line}: {broken[0].cause}.")
    listed = [(line, cells) for line, cells in records if not cells[0].startswith("#")]
    if layout.bare_column and sum(sum(map(bool, cells)) == 1 for _, cells in listed) * 2 > len(listed):
        values = [", ".join(filter(None, cells)) for _, cells in listed]
        return Table([line for line, _ in listed], {layout.bare_column: values}, {}, [])
    line, cells = max(records[:HEADER_WITHIN], key=lambda record: sum(map(bool, record[1])))
    raise BadInput(
        f"{origin} has no header with a column named {' or '.join(layout.needs)}. "
        f"Line {line} reads {quoted(', '.join(cells))}."
    )


def _plain(heading: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", heading.casefold())


def _positions(origin: str, header: Record, layout: Layout) -> dict[str, int]:
    line, headings = header
    positions = {}
    for column, ((rank, first), *others) in layout.locate(headings).items():
        if others and others[0][0] == rank and (column in layout.needs or not layout.takes_all):
            both = f"{quoted(headings[first])} and {quoted(headings[others[0][1]])}"
            raise BadInput(f"{origin}, line {line}: the columns {both} both give the {column}. Keep one.")
        positions[column] = first
        if layout.takes_all:
            positions |= {f"{column} {number}": at for number, (_, at) in enumerate(others, 2)}
    return positions


def _table(origin: str, header: Record, records: Sequence[Record], layout: Layout) -> Table:
    headings, positions = header[1], _positions(origin, header, layout)
    width = len(headings)
    broken = [
        Broken(
            line,
            f"{len(cells)} cells stand under {width} headings. "
            "Put quotation marks round a value that holds the separator",
            "\t".join(cells),
        )
        for line, cells in records
        if len(cells) > width and any(cells[width:])
    ]
    # Lists pasted together, or printed pages, repeat the header.
    records = [record for record in records if record[1] != headings and not any(record[1][width:])]
    rows = [cells if len(cells) >= width else cells + ("",) * width for _, cells in records]
    return Table(
        lines=[line for line, _ in records],
        columns={column: _unguarded(map(itemgetter(at), rows)) for column, at in positions.items()},
        headings={column: headings[at] for column, at in positions.items()},
        unread=[heading for at, heading in enumerate(headings) if heading and at not in positions.values()],
        broken=broken,
    )


def _unguarded(cells: Iterable[str]) -> list[str]:
    return [cell[1:].strip() if "'" in cell and _FORMULA_GUARD.match(cell) else cell for cell in cells]
