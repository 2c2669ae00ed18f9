"""One row of a stock file as a car."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeVar

from crawl_assets.listings import stock_cells
from crawl_assets.listings.stock_cells import Price
from crawl_assets.model import Car
from crawl_assets.pages import normalise
from crawl_assets.pages.makes import MAKES, name_key
from crawl_assets.pages.models import known_model
from crawl_assets.pages.wording.names import name_in
from crawl_assets.tabular import Row, Table, quoted
from resources.errors import BadInput

_Value = TypeVar("_Value")

_GONE = re.compile(
    r"(?<!not )\b(?:sold|delisted|lapsed|withdrawn|deleted|removed|archived|inactive|unavailable)\b|"
    r"sold.?out|out.?of.?stock|not.?available|^delivered$"
)
_RESERVED = re.compile(r"\breserved|deposit|on.?hold|under.?(?:offer|contract)|pending")
_WRITTEN_OFF = re.compile(r"\bwovr\b|writ(?:ten|e).?off", re.IGNORECASE)
_MANGLED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+")
_WITHOUT_SCHEME = re.compile(r"(?://)?((?:[\w-]+\.)+[a-z]{2,}(?::\d+)?/.*)", re.IGNORECASE)
_TIDY_ADDRESS = re.compile(r"https?://[a-z0-9.-]{1,200}/[!-~]{0,1700}")
_NEXT_ADDRESS = re.compile(r"[\s,;|]+(?=https?://)")
_CONDITION_LETTERS = {"u": "used", "n": "new", "d": "demo"}
_FULL_WIDTH_TO_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_MAKES = frozenset(map(name_key, MAKES))
_LONGEST_VALUE = 500
_MILE_CURRENCIES = ("USD", "GBP")


@dataclass(frozen=True, slots=True)
class StockRow:
    url: str | None
    car: Car
    line: int


class RowReader:
    """An amount or a year that cannot be read stops the file. A word that we do not know is noted."""

    def __init__(self, origin: str, table: Table) -> None:
        self._origin, self._table = origin, table
        self._unknown: dict[str, list[Row]] = {}
        headings = table.headings
        price_headings = " ".join(
            headings.get(column, "") for column in ("price", "drive_away", "sale_price")
        )
        self._currency = stock_cells.currency_in(price_headings)
        self._basis = stock_cells.basis_in(headings.get("price", ""))
        self._unit = stock_cells.unit_in(headings.get("odometer", ""))
        # A column repeats a few values many times.
        self._once: Callable[..., Any] = cache(_apply)

    def notes(self) -> list[str]:
        table = self._table
        notes = [
            f"{len(rows):,} of {len(table.rows):,} values of {quoted(table.headings[column])} were "
            f"not understood and left empty, such as {quoted(rows[0].cells[column])} on line {rows[0].line}."
            for column, rows in self._unknown.items()
        ]
        return notes + [f"Columns not read: {', '.join(map(quoted, table.unread))}."] * bool(table.unread)

    def is_sold(self, row: Row) -> bool:
        cells = row.cells
        if cells.keys().isdisjoint(("status", "sold", "sold_on")):
            return _says_sold(cells.get("price", ""))
        says_so = any(_says_sold(cells.get(column, "")) for column in ("price", "sold"))
        dated = re.search("[1-9]", cells.get("sold_on", ""))
        gone = _GONE.search(cells.get("status", "").lower())
        return bool(says_so or dated or gone or self._exact(row, "sold", stock_cells.flag))

    def read(self, row: Row) -> StockRow:
        cells, word = row.cells, partial(self._word, row)
        titled = name_in(cells["title"]) if "title" in cells else None
        named = self._once(_name, *(cells.get(column) for column in ("make", "model", "variant", "series")))
        if titled and not named[1] and named[0] in (None, titled.make):
            named = titled.make, titled.model, named[2] or titled.variant
        elif not named[0]:
            word("make", normalise.make)
        make, model, variant = named
        price, excl_charges = self._prices(row)
        status = cells.get("status", "").lower()
        car = Car(
            year=self._exact(row, "year", stock_cells.year) or (titled.year if titled else None),
            make=make,
            model=model,
            variant=variant,
            condition=word("condition", _condition) or self._once(normalise.condition, status),
            price=price.amount,
            currency=price.currency,
            price_basis=price.basis,
            price_excl_charges=excl_charges,
            poa=price.poa,
            odometer_km=self._odometer(row, price.currency),
            vin=word("vin", normalise.vin),
            stock_number=self._stock_number(row, described=bool(make or model)),
            body=word("body", normalise.body),
            transmission=word("transmission", normalise.transmission),
            fuel=word("fuel", normalise.fuel),
            drivetrain=word("drivetrain", normalise.drivetrain),
            engine=word("engine", normalise.text),
            colour=word("colour", normalise.colour),
            location=word("location", _long_text),
            image_url=word("image_url", _first_address),
            reserved=bool(self._exact(row, "reserved", stock_cells.flag) or _RESERVED.search(status)),
            written_off=bool(
                self._exact(row, "written_off", stock_cells.flag)
                or _WRITTEN_OFF.search(f"{variant} {cells.get('title')}")
            ),
        )
        return StockRow(word("url", _address), car, row.line)

    def _prices(self, row: Row) -> tuple[Price, int | None]:
        """The headline price, and the one that excludes government charges."""
        read = partial(self._exact, row)
        # "Drive away" heads a price in some feeds, and a yes or no in others.
        flagged = stock_cells.yes_or_no(row.cells.get("drive_away", ""))
        drive_away = read("drive_away", stock_cells.price) if flagged is None else None
        excl = read("price_excl_charges", stock_cells.price)
        stated = [read("sale_price", stock_cells.price), read("price", _price_unless_sold), drive_away, excl]
        prices = [price for price in stated if price]
        headline = next((price for price in prices if price.amount), None)
        withheld = read("poa", stock_cells.flag) or (stated[1] and stated[1].poa)
        if withheld or headline is None:
            return Price(poa=bool(withheld or any(price.poa for price in prices))), None
        basis = headline.basis or self._word(row, "price_basis", stock_cells.basis_in) or self._basis
        if flagged or (drive_away and drive_away.amount == headline.amount):
            basis = basis or "drive_away"
        elif excl and excl.amount == headline.amount:
            basis = basis or "excl_charges"
        currency = headline.currency or read("currency", stock_cells.currency) or self._currency
        excl_amount = headline.amount if basis == "excl_charges" else excl.amount if excl else None
        return Price(headline.amount, currency, basis), excl_amount

    def _odometer(self, row: Row, currency: str | None) -> int | None:
        unit = self._exact(row, "odometer_unit", stock_cells.unit) or self._unit
        unit = unit or (None if currency in _MILE_CURRENCIES else "km")
        return self._exact(row, "odometer", stock_cells.odometer_km, unit)

    def _stock_number(self, row: Row, *, described: bool) -> str | None:
        cell = row.cells.get("stock_number", "")
        if _MANGLED_NUMBER.fullmatch(cell):
            raise self._bad(row, "stock_number", "was rounded by a spreadsheet: format the column as text")
        # Beside a make or a model, whatever this column holds is the dealer's own number, however odd.
        return normalise.stock_number(cell) or (normalise.text(cell) if described else None)

    def _exact(self, row: Row, column: str, read: Callable[..., _Value], *context: object) -> _Value | None:
        if column not in row.cells or stock_cells.is_blank(row.cells[column]):
            return None
        if len(row.cells[column]) > _LONGEST_VALUE:
            raise self._bad(row, column, "is too long to be one value")
        try:
            value: _Value = self._once(read, row.cells[column], *context)
        except ValueError as error:
            raise self._bad(row, column, str(error)) from None
        return value

    def _word(self, row: Row, column: str, read: Callable[[str], str | None]) -> str | None:
        if column not in row.cells:
            return None
        value: str | None = self._once(read, row.cells[column])
        if value is None and self._once(normalise.text, row.cells[column][:80]):
            self._unknown.setdefault(column, []).append(row)
        return value

    def _bad(self, row: Row, column: str, cause: str) -> BadInput:
        heading, cell = self._table.headings[column], row.cells[column]
        return BadInput(f"{self._origin}, line {row.line}: {heading} {quoted(cell)} {cause}.")


def _apply(read: Callable[..., _Value], cell: str | None, *context: object) -> _Value:
    return read(cell if not cell or cell.isascii() else cell.translate(_FULL_WIDTH_TO_PLAIN), *context)


def _name(
    make: str | None, model: str | None, variant: str | None, series: str | None
) -> tuple[str | None, str | None, str | None]:
    """Make, model and variant, wherever the file divides them: "Land", "Rover", "Defender 110"."""
    badge = " ".join(filter(None, map(_long_text, (variant, series)))).split()
    if make and name_key(model or "") and name_key(f"{make}{model}") in _MAKES:
        make, model, badge = f"{make} {model}", " ".join(badge[:1]), badge[1:]
    our_make = normalise.make(make)
    our_model = normalise.model(our_make, model)
    words = [*(our_model or "").split(), *badge]
    if our_model and (known := known_model(our_make, words)):
        our_model, badge = known[0], words[known[1] :]
    return our_make, our_model, " ".join(badge) or None


def _says_sold(cell: str) -> bool:
    return cell.lower().strip("*! ") == "sold"


def _price_unless_sold(cell: str) -> Price:
    return Price() if _says_sold(cell) else stock_cells.price(cell)


def _condition(cell: str) -> str | None:
    return _CONDITION_LETTERS.get(cell.lower()) or normalise.condition(cell)


def _long_text(cell: str | None) -> str | None:
    return normalise.text(cell, 200)


def _address(cell: str) -> str | None:
    if _TIDY_ADDRESS.fullmatch(cell):
        return cell  # parsing two URLs a row would take a third of a large file's time
    bare = _WITHOUT_SCHEME.fullmatch(cell)
    return normalise.web_address(f"https://{bare[1]}" if bare else cell)


def _first_address(cell: str) -> str | None:
    return _address(_NEXT_ADDRESS.split(cell)[0])
