"""The rows of a stock file as cars."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from itertools import repeat
from typing import Any

from crawl_assets.feeds import amounts, words
from crawl_assets.feeds.cells import Cells
from crawl_assets.feeds.records import Sheet
from crawl_assets.feeds.stock import StockRow, on_lines
from crawl_assets.model import CAR_FIELDS, Car
from crawl_assets.tabular import quoted, unread_notes
from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.availability import says_gone, says_reserved
from crawl_assets.vocabulary.categories import category_named
from crawl_assets.vocabulary.countries import CURRENCIES_OF_MILES
from crawl_assets.vocabulary.families import Naming
from crawl_assets.vocabulary.finishing import finished
from crawl_assets.vocabulary.names import Name, name_in
from resources.errors import BadInput

_WRITTEN_OFF = re.compile(r"\bwovr\b|writ(?:ten|e).?off", re.IGNORECASE)
_PRICE_FIELDS = ("price", "currency", "price_basis", "price_excl_charges", "poa")
_ODOMETERS = ("km", "odometer", "miles")
# The fields of a car that an unreadable cell puts in doubt, where they are not simply its column's.
_IN_DOUBT = {
    **dict.fromkeys(("price", "sale_price", "sale_dates"), _PRICE_FIELDS),
    "excl_charges": ("price_excl_charges",),
    "km": ("odometer_km",),
    "make": ("make", "model", "variant"),
}


def sold_rows(sheet: Sheet) -> list[bool]:
    cells = Cells(sheet.table)
    return _any(
        cells.first(amounts.says_sold, "price"),
        cells.first(amounts.is_a_date, "sold_on"),
        cells.first(says_gone, "status"),
        cells.first(lambda cell: amounts.says_sold(cell) or amounts.yes_or_no(cell), "is_sold"),
        *(
            [amounts.yes_or_no(cell) is False for cell in column]
            for _, column in cells.columns("in_stock")
            # Such a heading may as well stand over dates, or counts of days.
            if all(amounts.yes_or_no(cell) is not None for cell in set(column) if cell)
        ),
    )


class RowReader:
    """A cell that cannot be read costs only itself, unless most of its column is the same."""

    def __init__(self, origin: str, sheet: Sheet, today: datetime, base: str | None = None) -> None:
        self._origin, self._sheet, self._today, self._base = origin, sheet, today, base
        self._cells, self._lines = Cells(sheet.table), sheet.table.lines
        self._assumed: list[str] = []

    def rows(self) -> list[StockRow]:
        urls = self._cells.words(partial(words.address, base=self._base), "url")
        fields = self._fields(urls)
        self._refuse_if_mostly_unreadable()
        rows = list(map(StockRow, urls, map(Car, *(fields[name] for name in CAR_FIELDS)), self._lines))
        for faults in (self._cells.unreadable, self._cells.unknown):
            for column, by_row in faults.items():
                for at in by_row:
                    rows[at].unread |= _in_doubt(column, rows[at].car)
        for row in rows:
            found = self._sheet.found.get(row.line)
            row.car = finished(_filled_from(found, row) if found else row.car)
        return rows

    def notes(self) -> list[str]:
        """Call it after `rows`."""
        return [*self._fault_notes(), *self._assumed, *unread_notes(self._sheet.table.unread)]

    def _fields(self, urls: Sequence[str | None]) -> dict[str, Iterable[Any]]:
        cells = self._cells
        titles = cells.first(name_in, "name")
        makes, models, variants = _columns(self._names(titles), 3)
        prices = dict(zip(_PRICE_FIELDS, _columns(self._prices(), 5), strict=True))
        simple = {field: cells.words(read, field) for field, read in normalise.PLAIN_FIELDS.items()}
        cells.exact(lambda cell: amounts.says_sold(cell) or amounts.flag(cell), "is_sold")  # for the notes
        cells.words(words.status, "status")  # for the notes too
        return {
            **simple,
            **prices,
            "year": _first(
                cells.exact(amounts.year, "year", "built"), [each and each.year for each in titles]
            ),
            "make": makes,
            "model": models,
            "variant": variants,
            "condition": _first(
                cells.words(words.condition, "condition"), cells.first(normalise.condition, "status")
            ),
            "category": _first(cells.first(category_named, "category", "condition", "body"), repeat("car")),
            "odometer_km": self._odometers(prices["currency"]),
            "stock_number": self._stock_numbers(_first(makes, models), _first(urls, simple["vin"])),
            "fuel": _first(simple["fuel"], cells.first(words.fuel_alone, "engine")),
            "engine": cells.first(words.engine, "engine"),
            "location": map(
                words.place, cells.words(words.town, "location"), cells.first(words.state, "state")
            ),
            "image_url": cells.words(words.first_address, "image_url"),
            "reserved": _any(cells.exact(amounts.flag, "reserved"), cells.first(says_reserved, "status")),
            "written_off": _any(
                cells.exact(amounts.written_off, "written_off"),
                cells.first(_WRITTEN_OFF.search, "variant", "series", "name"),
            ),
        }

    def _names(self, titles: Sequence[Name | None]) -> list[Naming]:
        cells = self._cells
        cells.words(normalise.make, "make")  # for the notes alone
        stated = map(
            cache(words.naming),
            cells.first(str, "make"),
            cells.first(words.long_text, "model"),
            cells.words(words.long_text, "variant"),
            cells.first(words.long_text, "series"),
        )
        return [
            (title.make, title.model, name[2] or title.variant)
            if title and not name[1] and name[0] in (None, title.make)
            else name
            for name, title in zip(stated, titles, strict=True)
        ]

    def _prices(self) -> list[amounts.Asking]:
        cells = self._cells
        exact = partial(cells.exact, given=lambda heading: [heading] * len(self._lines))
        headings = " ".join(heading for heading, _ in cells.columns("price", "drive_away", "sale_price"))
        # In JSON a list price is left to the finder, which knows where else the real one may be.
        in_force = cells.exact(partial(amounts.is_within, today=self._today), "sale_dates")
        sales = zip(exact(amounts.price, "sale_price"), in_force, strict=True)
        usual = exact(amounts.price, "price", *(() if self._sheet.found else ("list_price",)))
        prices = list(
            map(
                cache(amounts.asking),
                [None if now is False else sale for sale, now in sales],
                usual,
                exact(amounts.price_or_flag, "drive_away", "is_drive_away"),
                exact(amounts.price, "excl_charges"),
                cells.exact(amounts.flag, "poa"),
                cells.words(amounts.basis_in, "basis"),
                _first(cells.exact(amounts.currency, "currency"), repeat(amounts.currency_in(headings))),
            )
        )
        for at, fault in list(cells.unknown.get("basis", {}).items()):
            if amounts.names_a_period(fault.cell):
                del cells.unknown["basis"][at]
                cells.unreadable["price"][at] = fault._replace(cause="makes the price a repayment")
                prices[at] = amounts.Asking()
        return prices

    def _odometers(self, currencies: Sequence[str | None]) -> list[int | None]:
        stated = self._cells.exact(amounts.unit, "unit")
        in_doubt = self._cells.unreadable["unit"]

        def units(heading: str) -> list[str | None]:
            headed = amounts.unit_in(heading)
            return [
                unit or headed or (None if currency in CURRENCIES_OF_MILES or at in in_doubt else "km")
                for at, (unit, currency) in enumerate(zip(stated, currencies, strict=True))
            ]

        for heading, cells in self._cells.columns("odometer"):
            has_a_clue = amounts.unit_in(heading) or any(stated) or any(currencies)
            if "mil" in heading.lower() and not has_a_clue and any(cell[-1:].isdigit() for cell in cells):
                self._assumed.append(
                    f"{quoted(heading)} names no unit, and was taken as kilometres. "
                    "If it is miles, head it 'Mileage (miles)'."
                )
        return self._cells.exact(amounts.odometer_km, *_ODOMETERS, given=units)

    def _stock_numbers(self, names: Sequence[str | None], marks: Sequence[str | None]) -> list[str | None]:
        cells, columns = self._cells, ("stock_number", "id", "sku")
        numbers = cells.exact(words.stock_number, *columns)
        if all(numbers):
            return numbers
        # Beside a make or a model, whatever these columns hold is the dealer's own number, however odd. An
        # import with no VIN is known by its chassis number.
        odd, chassis = cells.first(normalise.text, *columns), cells.first(words.chassis_number, "vin")
        for at, number in enumerate(numbers):
            if not number and names[at] and at not in cells.unreadable["stock_number"]:
                numbers[at] = odd[at] or (None if marks[at] else chassis[at])
                if numbers[at] and numbers[at] == chassis[at]:
                    cells.unknown.get("vin", {}).pop(at, None)
        return numbers

    def _refuse_if_mostly_unreadable(self) -> None:
        for faults in self._cells.unreadable.values():
            if len(faults) * 2 > len(self._lines):
                at = min(faults)
                raise BadInput(
                    f"{self._origin}, {self._sheet.place} {self._lines[at]}: {faults[at]}. "
                    f"{len(faults):,} of {len(self._lines):,} values there cannot be read."
                )

    def _fault_notes(self) -> Iterator[str]:
        for faults in filter(None, (*self._cells.unreadable.values(), *self._cells.unknown.values())):
            first, lines = faults[min(faults)], [self._lines[at] for at in sorted(faults)]
            yield (
                f"{len(faults):,} of {len(self._lines):,} values of {quoted(first.heading)} were not read, "
                f"on {on_lines(lines, self._sheet.place)}: {quoted(first.cell)} {first.cause}."
            )


def _in_doubt(column: str, car: Car) -> frozenset[str]:
    if column in ("drive_away", "excl_charges") and not car.price:
        return frozenset(_PRICE_FIELDS)
    return frozenset(_IN_DOUBT.get(column, (column,))).intersection(CAR_FIELDS)


def _filled_from(found: Car, row: StockRow) -> Car:
    """Search services nest their facts in ways that only the finder of cars in JSON follows."""
    wanting = {field for field in CAR_FIELDS if getattr(row.car, field) is None} - {*_PRICE_FIELDS}
    if row.car.odometer_km == 0:  # which such a service writes for "not given"
        wanting.add("odometer_km")
    if row.car.price is None and not row.car.poa:
        wanting.update(_PRICE_FIELDS)
    return replace(row.car, **{field: getattr(found, field) for field in wanting - row.unread})


def _columns(rows: Sequence[tuple[Any, ...]], width: int) -> list[list[Any]]:
    return [[row[at] for row in rows] for at in range(width)]


def _first(values: Iterable[Any], fallbacks: Iterable[Any]) -> list[Any]:
    return [value or fallback for value, fallback in zip(values, fallbacks, strict=False)]


def _any(*signs: Iterable[object]) -> list[bool]:
    return list(map(any, zip(*signs, strict=True)))
