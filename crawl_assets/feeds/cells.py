"""Reads a table a column at a time, and keeps account of the cells that it could not read."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple, TypeVar

from crawl_assets.feeds import amounts
from crawl_assets.tabular import Table, quoted
from crawl_assets.vocabulary import normalise

_Value = TypeVar("_Value")

_FULL_WIDTH_TO_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_LONGEST_VALUE = 500


class Fault(NamedTuple):
    heading: str
    cell: str
    cause: str

    def __str__(self) -> str:
        return f"{self.heading} {quoted(self.cell)} {self.cause}"


class Cells:
    """Several columns may give one field. Each row takes the most telling that has a value for it."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.unreadable: dict[str, dict[int, Fault]] = {}  # by field and row: amounts, years and flags
        self.unknown: dict[str, dict[int, Fault]] = {}  # and words

    def columns(self, *fields: str) -> Iterator[tuple[str, list[str]]]:
        for name in self.table.ranked(*fields):
            cells = self.table.columns[name]
            plain = [cell if cell.isascii() else cell.translate(_FULL_WIDTH_TO_PLAIN) for cell in cells]
            yield self.table.headings[name], plain

    def first(self, read: Callable[[str], _Value | None], *fields: str) -> list[_Value | None]:
        """What `read` makes of the first cell in each row that it makes something of."""
        values: list[_Value | None] = [None] * len(self.table.lines)
        reading = cache(read)
        for _, cells in self.columns(*fields):
            values = [
                value or (reading(cell) if cell else None) for value, cell in zip(values, cells, strict=True)
            ]
        return values

    def words(self, read: Callable[[str], str | None], *fields: str) -> list[str | None]:
        """As `first`, and a row that has words there, but none that we know, is noted."""
        values = self.first(read, *fields)
        has_words = cache(lambda cell: normalise.text(cell[:80]))
        for heading, cells in self.columns(*fields):
            for at, cell in enumerate(cells):
                if cell and not values[at] and has_words(cell):
                    fault = Fault(heading, cell, "is not understood")
                    self.unknown.setdefault(fields[0], {}).setdefault(at, fault)
        return values

    def exact(
        self,
        read: Callable[..., _Value | None],
        *fields: str,
        given: Callable[[str], list[Any]] | None = None,
    ) -> list[_Value | None]:
        """`read` raises ValueError with the cause. `given` has, for a heading, each row's other argument."""

        def attempt(cell: str, *context: Any) -> _Value | ValueError | None:
            try:
                if len(cell) > _LONGEST_VALUE:
                    raise ValueError("is too long to be one value")
                return None if amounts.is_blank(cell) else read(cell, *context)
            except ValueError as error:
                return error.with_traceback(None)

        values: list[_Value | None] = [None] * len(self.table.lines)
        faults = self.unreadable.setdefault(fields[0], {})
        for heading, cells in self.columns(*fields):
            read_all = map(cache(attempt), cells, *([given(heading)] if given else []))
            for at, value in enumerate(read_all):
                if value is None or values[at] is not None or at in faults:
                    continue
                if isinstance(value, ValueError):
                    faults[at] = Fault(heading, cells[at], str(value))
                else:
                    values[at] = value
        return values
