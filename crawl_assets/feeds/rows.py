"""The rows of a stock file as cars."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress, repeat
from operator import itemgetter, not_
from typing import Any, TypeVar

from crawl_assets.feeds import amounts, words
from crawl_assets.model import CAR_FIELDS, Car
from crawl_assets.tabular import Table, quoted, unread_notes
from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.names import Name, name_in
from resources.errors import BadInput

_Value = TypeVar("_Value")

_GONE = re.compile(
    r"(?<!not )\b(?:sold|delisted|lapsed|withdrawn|deleted|removed|archived|inactive|unavailable)\b|"
    r"sold.?out|out.?of.?stock|not.?available|not.?for.?sale|^delivered$",
    re.IGNORECASE,
)
_RESERVED = re.compile(r"\breserved|deposit|on.?hold|under.?(?:offer|contract)|pending", re.IGNORECASE)
_WRITTEN_OFF = re.compile(r"\bwovr\b|writ(?:ten|e).?off", re.IGNORECASE)
_FULL_WIDTH_TO_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_LONGEST_VALUE = 500
_SAMPLE_ROWS, _SHARE_DISTINCT = 5000, 0.9
_MILE_CURRENCIES = ("USD", "GBP")


@dataclass(slots=True)
class StockRow:
    url: str | None
    car: Car
    line: int


class RowReader:
    """An amount or a year that cannot be read stops the file. A word that we do not know is noted.

    It works a column at a time, and reads each distinct value once: most columns repeat a few.
    """

    def __init__(self, origin: str, table: Table) -> None:
        self._origin, self._table = origin, table
        self._notes: list[str] = []
        self._narrowed = {column: _narrowed(cells) for column, cells in table.columns.items()}
        self._no_cells = [""] * len(table.lines)

    def notes(self) -> list[str]:
        return self._notes + unread_notes(self._table.unread)

    def sold(self) -> list[bool]:
        return _any(
            self._each("price", amounts.says_sold),
            self._each("sold_on", re.compile("[1-9]").search),
            self._each("status", _GONE.search),
            self._exact("sold", lambda cell: amounts.says_sold(cell) or amounts.flag(cell)),
        )

    def rows(self) -> list[StockRow]:
        word, exact = self._word, self._exact
        titles = self._each("title", name_in)
        makes, models, variants = _columns(self._names(titles), 3)
        prices, currencies, bases, excl_charges, poas = _columns(self._prices(), 5)
        fields: dict[str, Iterable[Any]] = {
            "year": _first(exact("year", amounts.year), [title and title.year for title in titles]),
            "make": makes,
            "model": models,
            "variant": variants,
            "condition": _first(
                word("condition", words.condition), self._each("status", normalise.condition)
            ),
            "category": ["car"] * len(makes),
            "price": prices,
            "currency": currencies,
            "price_basis": bases,
            "price_excl_charges": excl_charges,
            "poa": poas,
            "odometer_km": self._odometers(currencies),
            "stock_number": self._stock_numbers(_first(makes, models)),
            **{column: word(column, read) for column, read in words.READERS.items()},
            "reserved": _any(exact("reserved", amounts.flag), self._each("status", _RESERVED.search)),
            "written_off": _any(
                exact("written_off", amounts.flag),
                *(self._each(column, _WRITTEN_OFF.search) for column in ("variant", "series", "title")),
            ),
        }
        cars = map(Car, *(fields[name] for name in CAR_FIELDS))
        return list(map(StockRow, word("url", words.address), cars, self._table.lines))

    def _names(self, titles: Sequence[Name | None]) -> list[words.Naming]:
        self._word("make", normalise.make)  # for the notes alone
        self._word("variant", words.long_text)
        stated = map(cache(words.naming), *map(self._cells, ("make", "model", "variant", "series")))
        return [
            (title.make, title.model, name[2] or title.variant)
            if title and not name[1] and name[0] in (None, title.make)
            else name
            for name, title in zip(stated, titles, strict=True)
        ]

    def _prices(self) -> list[amounts.Asking]:
        exact, headings = self._exact, self._table.headings
        titles = " ".join(headings.get(column, "") for column in ("price", "drive_away", "sale_price"))
        basis, currency = amounts.basis_in(headings.get("price", "")), amounts.currency_in(titles)
        return list(
            map(
                cache(amounts.asking),
                exact("sale_price", amounts.price),
                exact("price", amounts.price_unless_sold),
                exact("drive_away", amounts.price_or_flag),
                exact("price_excl_charges", amounts.price),
                exact("poa", amounts.flag),
                _first(self._word("price_basis", amounts.basis_in), repeat(basis)),
                _first(exact("currency", amounts.currency), repeat(currency)),
            )
        )

    def _odometers(self, currencies: Iterable[str | None]) -> list[int | None]:
        headed = amounts.unit_in(self._table.headings.get("odometer", ""))
        units = [
            unit or headed or (None if currency in _MILE_CURRENCIES else "km")
            for unit, currency in zip(self._exact("odometer_unit", amounts.unit), currencies, strict=True)
        ]
        return self._exact("odometer", amounts.odometer_km, units)

    def _stock_numbers(self, names: Iterable[str | None]) -> list[str | None]:
        # Beside a make or a model, whatever this column holds is the dealer's own number, however odd.
        numbers = self._exact("stock_number", words.stock_number)
        return [
            number or (normalise.text(cell) if name and cell else None)
            for number, cell, name in zip(numbers, self._cells("stock_number"), names, strict=True)
        ]

    def _cells(self, column: str) -> list[str]:
        return self._narrowed.get(column) or self._no_cells

    def _each(self, column: str, read: Callable[..., _Value], *context: list[Any]) -> list[_Value | None]:
        """What `read` makes of each filled cell, given the row's item of each `context` list."""
        cells = self._cells(column)
        if cells is self._no_cells:
            return [None] * len(cells)
        sample = cells[:_SAMPLE_ROWS]
        if len(set(sample)) < len(sample) * _SHARE_DISTINCT:  # else remembering costs more than it saves
            read = cache(read)
        if all(cells):
            return list(map(read, cells, *context))
        values = map(read, compress(cells, cells), *(compress(each, cells) for each in context))
        return [next(values) if cell else None for cell in cells]

    def _exact(self, column: str, read: Callable[..., _Value], *context: list[Any]) -> list[_Value | None]:
        def checked(cell: str, *given: Any) -> _Value | None:
            try:
                if len(cell) > _LONGEST_VALUE:
                    raise ValueError("is too long to be one value")
                return None if amounts.is_blank(cell) else read(cell, *given)
            except ValueError as error:
                asked = list(zip(self._cells(column), *context, strict=True))
                line, heading = self._table.lines[asked.index((cell, *given))], self._table.headings[column]
                raise BadInput(f"{self._origin}, line {line}: {heading} {quoted(cell)} {error}.") from None

        return self._each(column, checked, *context)

    def _word(self, column: str, read: Callable[[str], str | None]) -> list[str | None]:
        cells, values = self._cells(column), self._each(column, read)
        if cells is self._no_cells or all(values):
            return values
        left_empty = set(compress(cells, map(not_, values)))
        if unknown := {cell for cell in left_empty if normalise.text(cell[:80])}:
            rows = [at for at, cell in enumerate(cells) if cell in unknown]
            self._notes.append(
                f"{len(rows):,} of {len(cells):,} values of {quoted(self._table.headings[column])} were not "
                f"understood and left empty, such as {quoted(cells[rows[0]])} on line "
                f"{self._table.lines[rows[0]]}."
            )
        return values


def _narrowed(cells: list[str]) -> list[str]:
    if "".join(cells).isascii():
        return cells
    return [cell if cell.isascii() else cell.translate(_FULL_WIDTH_TO_PLAIN) for cell in cells]


def _columns(rows: Sequence[tuple[Any, ...]], width: int) -> list[list[Any]]:
    return [list(map(itemgetter(at), rows)) for at in range(width)]


def _first(values: Iterable[Any], fallbacks: Iterable[Any]) -> list[Any]:
    return [value or fallback for value, fallback in zip(values, fallbacks, strict=False)]


def _any(*signs: Iterable[object]) -> list[bool]:
    return list(map(any, zip(*signs, strict=True)))
