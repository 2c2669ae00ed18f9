"""What a stock file comes to: its cars, and the rows that may have been cars."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from crawl_assets.model import Car

_MOST_LINES_NAMED = 20


@dataclass(slots=True)
class StockRow:
    url: str | None
    car: Car
    line: int
    unread: frozenset[str] = frozenset()  # the car's fields whose cells could not be read

    def over(self, known: Car) -> Car:
        """The row's car, with the last good value wherever its own could not be read."""
        if not self.unread:
            return self.car
        return replace(self.car, **{field: getattr(known, field) for field in self.unread})


@dataclass(frozen=True, slots=True)
class Skipped:
    """A row that may be a car for sale, but cannot be taken as one."""

    line: int
    cause: str
    text: str = ""  # holds whatever identifies it
    car: Car | None = None  # what is known of it, when nothing does


class StockRows(list[StockRow]):
    """The cars in the file's order, and a note for whatever in it was not taken."""

    def __init__(
        self,
        rows: Iterable[StockRow],
        notes: list[str],
        skipped: Sequence[Skipped] = (),
        is_part: bool = False,
    ) -> None:
        super().__init__(rows)
        self.notes = notes
        self.skipped = skipped
        self.is_part = is_part  # the file says that there are more cars than it has

    def may_hold(self, url: str, car: Car) -> bool:
        """Whether a car that is in no row may be in the stock all the same."""
        if self.is_part or not self.skipped:
            return self.is_part
        if any(_marks(mark) <= self._marks for mark in (url, car.vin, car.stock_number) if mark):
            return True
        return any(
            (year, make, model) in self._nameless
            for year in (None, car.year)
            for make in (None, car.make)
            for model in (None, car.model)
        )

    @cached_property
    def _marks(self) -> set[str]:
        return _marks(" ".join(row.text for row in self.skipped))

    @cached_property
    def _nameless(self) -> set[tuple[int | None, str | None, str | None]]:
        return {(row.car.year, row.car.make, row.car.model) for row in self.skipped if row.car}


def on_lines(lines: Sequence[int], place: str) -> str:
    """Such as "lines 4, 9"."""
    more = f" and {len(lines) - _MOST_LINES_NAMED:,} more" if lines[_MOST_LINES_NAMED:] else ""
    return f"{place}{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:_MOST_LINES_NAMED]))}{more}"


def _marks(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold())) - {"https"}
