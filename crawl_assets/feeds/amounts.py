"""Amounts, years and flags in a stock file. A cell in doubt raises ValueError with the cause."""

import re
from functools import lru_cache
from typing import NamedTuple

from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.distances import KM_IN
from crawl_assets.vocabulary.money import CODES, CURRENCY_OF_SIGN

HIGHEST_PRICE = 10**10
HIGHEST_ODOMETER_KM = 5_000_000

_BLANK = re.compile(
    r"[\s\-–—/?.$]*|#?n/?a|nan|null|none|nil|unknown|tb[acd]|tmu|exempt|not (?:available|specified|stated)",
    re.IGNORECASE,
)
_DIGITS = r"\d(?:[\d.,'’\s]*\d)?(?:e\+\d\d?)?"
_SCIENTIFIC = re.compile(r"(\d)[.,](\d+)e\+(\d+)")
_GROUPED = re.compile(r"(\d{1,3}(?:([.,'’\s])\d{3})(?:\2\d{3})*|\d\d?(?:,\d\d)+,\d{3})(?:(?!\2)[.,](\d+))?")
_UNGROUPED = re.compile(r"(\d+)(?:[.,](\d+))?")
_DOT_AND_THREE_DIGITS = re.compile(r"[1-9]\d{0,2}\.\d{3}")

_CURRENCY = re.compile(rf"(?<![a-z])(?:{CODES.lower()})(?![a-z])|(?<![a-z])(?:au?|nz|us|ca?)\$|[£€]")
_BASES = {
    "drive_away": re.compile(r"drive.?away|\bd/?a\b|\bdap\b"),
    "excl_charges": re.compile(
        r"\be\.?g\.?c\b|(?:\bex(?:cl?|cluding|cludes)?[._]?|plus|\+) ?"
        r"(?:gov\w*\.?(?: charges)?|charges|on.?roads?(?: costs)?|orcs?)"
    ),
}
_PRICE = re.compile(
    rf"[\s$]*({_DIGITS})(?:[.,][-–]{{1,2}})?(?:[\s$*().,]|ono|neg(?:otiable)?|inc\w*\.? gst)*"
)
_POA = re.compile(
    r"\bp\.?o\.?[ar]\b|on (?:application|request)|^(?:please )?(?:call|contact|enquire|ask)\D*$"
)
_KILOMETRES, _MILES = r"kilomet(?:re|er)s?|kl?m'?s?|kmt", r"miles?|mi|mls|smi"
_DISTANCE = re.compile(rf"({_DIGITS})\s*({_KILOMETRES}|{_MILES})?\.?")
_USUAL_DISTANCE = re.compile(r"(\d{1,6}|\d{1,3},\d{3})( ?kms?)?")
_YES_OR_NO = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "x", "✓", "✔"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0"), False),
}


class Price(NamedTuple):
    amount: int | None = None
    currency: str | None = None
    basis: str | None = None
    poa: bool = False


class Asking(NamedTuple):
    """What a row's prices come to."""

    amount: int | None = None
    currency: str | None = None
    basis: str | None = None
    excl_charges: int | None = None
    poa: bool = False


def is_blank(cell: str) -> bool:
    return not cell[:1].isdecimal() and bool(_BLANK.fullmatch(cell))


def number(digits: str, *, dot_groups: bool = False) -> float:
    if digits.isdecimal():
        return float(digits)
    if scientific := _SCIENTIFIC.fullmatch(digits):
        if len(scientific[2]) < int(scientific[3]):
            raise ValueError("was rounded by a spreadsheet: format the column as a plain number")
        return float(digits.replace(",", "."))
    if _DOT_AND_THREE_DIGITS.fullmatch(digits) and not dot_groups:
        raise ValueError(f"could mean thousands or decimals: write {digits.replace('.', '')} for thousands")
    if grouped := _GROUPED.fullmatch(digits):
        whole, fraction = grouped[1].replace(grouped[2] or ",", ""), grouped[3]
    elif plain := _UNGROUPED.fullmatch(digits):
        whole, fraction = plain[1], plain[2]
    else:
        raise ValueError("is not one number")
    return float(f"{whole}.{fraction or 0}")


def price(cell: str) -> Price:
    if cell.isdecimal() and int(cell) < HIGHEST_PRICE:
        return Price(int(cell) or None)
    words = cell.lower()
    if _POA.search(words):
        return Price(poa=True)
    currency, basis = currency_in(words), basis_in(words)
    rest = _CURRENCY.sub("", _BASES[basis].sub("", words) if basis else words)
    if not (found := _PRICE.fullmatch(rest)):
        raise ValueError("is not an asking price, such as 19990, $19,990 or POA")
    if (amount := number(found[1], dot_groups=currency == "EUR")) >= HIGHEST_PRICE:
        raise ValueError("is too high for a price")
    return Price(int(amount) or None, currency, basis)  # feeds write 0 for a car not yet priced


def says_sold(cell: str) -> bool:
    return cell.lower().strip("*! ") == "sold"


def price_unless_sold(cell: str) -> Price:
    return Price() if says_sold(cell) else price(cell)


def price_or_flag(cell: str) -> Price | bool:
    """A column headed "Drive away" holds a price in some feeds, and a yes or no in others."""
    answer = yes_or_no(cell)
    return price(cell) if answer is None else answer


def asking(
    sale: Price | None,
    usual: Price | None,
    drive_away: Price | bool | None,
    excl: Price | None,
    poa: bool | None,
    basis: str | None,
    currency: str | None,
) -> Asking:
    """The headline is the first of the four that has an amount."""
    prices = [price for price in (sale, usual, drive_away, excl) if isinstance(price, Price)]
    headline = next((price for price in prices if price.amount), None)
    withheld = poa or (usual and usual.poa)
    if withheld or headline is None:
        return Asking(poa=bool(withheld or any(price.poa for price in prices)))
    basis = headline.basis or basis
    if drive_away is True or (isinstance(drive_away, Price) and drive_away.amount == headline.amount):
        basis = basis or "drive_away"
    elif excl and excl.amount == headline.amount:
        basis = basis or "excl_charges"
    excl_amount = headline.amount if basis == "excl_charges" else excl.amount if excl else None
    return Asking(headline.amount, headline.currency or currency, basis, excl_amount)


def currency_in(text: str) -> str | None:
    found = _CURRENCY.search(text.lower())
    return CURRENCY_OF_SIGN[found[0].upper()] if found else None


def currency(cell: str) -> str:
    if code := currency_in(cell):
        return code
    if re.fullmatch("[A-Za-z]{3}", cell):
        return cell.upper()
    raise ValueError("is not a currency code, such as AUD")


def basis_in(text: str) -> str | None:
    return next((basis for basis, words in _BASES.items() if words.search(text.lower())), None)


@lru_cache
def unit_in(text: str) -> str | None:
    """The unit of distance that a heading or a cell names."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text).lower()
    if re.search(rf"\b(?:{_KILOMETRES})\b", words):
        return "km"
    return "miles" if re.search(rf"\b(?:{_MILES})\b", words) else None


def unit(cell: str) -> str:
    if named := unit_in(cell):
        return named
    raise ValueError("is not km or miles")


def odometer_km(cell: str, unit: str | None) -> int:
    """`unit` is the one to take if the cell names none."""
    if (usual := _USUAL_DISTANCE.fullmatch(cell)) and (usual[2] or unit == "km"):
        return int(usual[1].replace(",", ""))
    if not (found := _DISTANCE.fullmatch(cell.lower())):
        raise ValueError("is not a distance, such as 85000, 85,000 km or 52000 miles")
    if not (unit := unit_in(found[2]) if found[2] else unit):
        raise ValueError("could be miles or kilometres: add the unit to it or to its heading")
    if (km := number(found[1]) * KM_IN[unit]) > HIGHEST_ODOMETER_KM:
        raise ValueError("is too high for an odometer")
    return round(km)


def year(cell: str) -> int:
    # A spreadsheet that groups every number writes 2,019.
    if found := normalise.year(re.sub(r"^([12])[,.'’\s](\d{3})\b", r"\1\2", cell)):
        return found
    raise ValueError("is not a year of four digits")


def yes_or_no(cell: str) -> bool | None:
    return _YES_OR_NO.get(cell.lower())


def flag(cell: str) -> bool:
    if (answer := yes_or_no(cell)) is None:
        raise ValueError("is not yes or no")
    return answer
