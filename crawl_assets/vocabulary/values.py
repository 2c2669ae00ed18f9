"""One raw value, from a label or from data, as the field that it is said to be."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from crawl_assets.vocabulary import distances, normalise
from crawl_assets.vocabulary.availability import KINDS_OF_WRITE_OFF, status_named, yes_or_no
from crawl_assets.vocabulary.categories import category_named
from crawl_assets.vocabulary.countries import CODES
from crawl_assets.vocabulary.entities import unescaped
from crawl_assets.vocabulary.money import amounts_in
from crawl_assets.vocabulary.numbers import NUMBER, PLACEHOLDERS, machine_number, whole
from crawl_assets.vocabulary.roles import basis_in

LEAST_PRICE, MOST_PRICE = 200, 10**9

_NUMBER = re.compile(NUMBER)
_CURRENCY = re.compile(CODES)
_DATE = re.compile(
    r"(?:[\d./ -]{0,6}|[A-Za-z]{3,9}[ ,./-]{1,2}|\d\d? [A-Za-z]{3,9} )(?:19|20)\d\d"
    r"(?!\d| ?(?:km|cc|(?:-|–|to) ?\d{4})).*"
)
_UPHOLSTERY = re.compile(r"(?i)cloth|leather|vinyl|fabric|velour|interior|fas?cia|^(?:black|gr[ae]y|beige)$")
_WRITE_OFF = re.compile(rf"(?i){KINDS_OF_WRITE_OFF}|listed|yes|salvage|rebuilt|cat(?:egory)? [cdns]$")
_STREET = re.compile(r"^[^,]*\d[^,]*,|\b\d{4,5}(?:-\d{4})?$")
_BEFORE_THE_TOWN = re.compile(r"^.*, (?=[^,]*[a-z],? [A-Z]{2,3}$)")


def may_be_a_price(value: int) -> bool:
    return LEAST_PRICE <= value <= MOST_PRICE and value not in PLACEHOLDERS


def _price(raw: object) -> int | None:
    value = machine_number(raw)
    if value is None and isinstance(raw, str):
        if _NUMBER.fullmatch(raw):
            value = whole(raw)
        elif len(amounts := amounts_in(raw)) == 1 and amounts[0].role.name != "OTHER":
            value = amounts[0].value
    return value if value is not None and may_be_a_price(value) else None


def _year(raw: object) -> int | None:
    return normalise.year(raw) if not isinstance(raw, str) or _DATE.fullmatch(raw) else None


def _odometer(unit: str | None) -> Callable[[object], distances.Distance | None]:
    def read(raw: object) -> distances.Distance | None:
        found = distances.reading(raw)
        return found and distances.Distance(found.number, found.unit or unit)

    return read


def _engine(raw: object) -> str | None:
    size = normalise.text(str(raw), 60)
    if size and re.fullmatch(r"\d{3,4}(?:\.0)?|\d\.\d+", size):
        litres = float(size) / 1000 if float(size) > 100 else float(size)
        return f"{litres:.1f}L" if litres else None
    return size if size and re.search(r"[1-9]\d*\D|[a-zA-Z]\d|lectric", size) else None


def _location(raw: object) -> str | None:
    """A town and its state. A street could be a private seller's."""
    place = normalise.text(_BEFORE_THE_TOWN.sub("", _STREET.sub("", str(raw)).strip(" ,")), 60)
    return place if place and not place.islower() and not re.search(r"[\d/@]", place) else None


def _variant(raw: object) -> str | None:
    """The label "Trim" is the upholstery's as often as the badge's."""
    return None if _UPHOLSTERY.search(str(raw)) else normalise.text(raw)


_READERS: dict[str, Callable[[object], Any]] = {
    **dict.fromkeys(("year", "built", "registered", "loose_year"), _year),
    **dict.fromkeys(("price", "list_price", "drive_away", "excl_charges"), _price),
    **dict.fromkeys(("is_drive_away", "poa", "is_sold", "is_active", "reserved"), yes_or_no),
    **dict.fromkeys(("stock_number", "sku"), normalise.stock_number),
    **dict.fromkeys(("model", "series", "id"), normalise.text),
    "variant": _variant,
    "name": lambda raw: normalise.text(raw, 200),
    "sold_on": lambda raw: (normalise.year(raw) or 0) > 2000 or None,  # an earlier date stands for "never"
    "category": category_named,
    **{unit: _odometer(unit) for unit in distances.KM_IN},
    **{"odometer": _odometer(None), "unit": distances.unit_named, "status": status_named},
    "make": normalise.make,
    **normalise.PLAIN_FIELDS,
    **{"engine": _engine, "location": _location, "condition": normalise.condition},
    "basis": lambda raw: basis_in(str(raw).lower().replace("_", " ")),
    "currency": lambda raw: str(raw).upper() if _CURRENCY.fullmatch(str(raw).upper()) else None,
    "written_off": lambda raw: bool(yes_or_no(raw) or _WRITE_OFF.match(str(raw))),
}
_SETTLES_INTO = dict.fromkeys(distances.KM_IN, "odometer")


@lru_cache(maxsize=16384, typed=True)
def value_of(field: str, raw: str | float) -> tuple[str, Any]:
    """The field that it counts towards, and its value there or None."""
    reader = _READERS.get(field)
    if isinstance(raw, str):
        raw = " ".join(unescaped(raw).split())
    value = reader(raw) if reader else None
    # "Type" and "Body" are also where a seller says that this is no car.
    if value is None and field in ("condition", "body") and (kind := category_named(raw)):
        return "category", kind
    return _SETTLES_INTO.get(field, field), value
