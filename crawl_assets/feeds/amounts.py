"""Amounts, years and flags in a stock file. A cell in doubt raises ValueError with the cause."""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from crawl_assets.vocabulary import availability, normalise, roles
from crawl_assets.vocabulary.countries import CODES
from crawl_assets.vocabulary.distances import KM_IN, UNIT, unit_named
from crawl_assets.vocabulary.money import CURRENCY_OF_SIGN
from crawl_assets.vocabulary.roles import BASIS_PHRASE
from crawl_assets.vocabulary.values import value_of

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
_DRIVE_AWAY_IN_SHORT = re.compile(r"(?<![a-z])da\b")  # on a page it may be a word
_PRICE = re.compile(
    rf"[\s$]*({_DIGITS})(?:[.,][-–]{{1,2}})?(?:[\s$*().,]|ono|neg(?:otiable)?|inc\w*\.? gst)*"
)
# In a price's cell these say what a page must spell out.
_POA_IN_SHORT = re.compile(
    r"\bp\.?o\.?[ar]\b|on (?:application|request)|^(?:please )?(?:call|contact|enquire|ask)\D*$"
)
_PRICE_COLUMNS = ("price", "sale_price", "list_price", "drive_away", "is_drive_away", "excl_charges")
_WHAT_IT_COVERS = re.compile(r"inc|ex|plus|before|with|\+", re.IGNORECASE)
_IN_THOUSANDS = re.compile(r"000|thousand|^\W*k$", re.IGNORECASE)
_DISTANCE = re.compile(rf"(?:~|approx\.?)? ?({_DIGITS})\s*({UNIT}|kmt|smi)?\.?(?: odo)?")
_NO_DATE = re.compile(r"(?:.{0,14}\D)?(?<![\d:+])(?:0001|1753|1899|190[01]|1969|1970|9999)(?:\d{4})?(?!\d)")
_UNIT_AS_A_WORD = re.compile(rf"\b(?:{UNIT}|kmt|smi)\b")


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
    return bool(_BLANK.fullmatch(cell))


def number(digits: str, *, dot_groups: bool = False) -> float:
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


def price(cell: str, heading: str = "") -> Price | None:
    """The heading may give the currency and the basis. Feeds write 0 for a car that is not priced yet."""
    words = _spelt_out(cell)
    if says_sold(cell):
        return None
    if _POA_IN_SHORT.search(words):
        return Price(poa=True)
    currency, basis = currency_in(words) or currency_in(heading), basis_in(words) or basis_in(heading)
    if not (found := _PRICE.fullmatch(_CURRENCY.sub("", BASIS_PHRASE.sub("", words)))):
        raise ValueError("is not an asking price, such as 19990, $19,990 or POA")
    if (amount := number(found[1], dot_groups=currency == "EUR")) >= HIGHEST_PRICE:
        raise ValueError("is too high for a price")
    return Price(int(amount), currency, basis) if amount >= 1 else None


def is_another_amount(column: str, note: str) -> bool:
    """As under "Price (per week)", "Price (cost)" and "Kms ('000)"."""
    if _IN_THOUSANDS.search(note):
        return True
    if "price" in column and not _WHAT_IT_COVERS.match(note):
        return roles.role_before(f"{note} price") is roles.Role.OTHER or "cost" in note.lower()
    return column in _PRICE_COLUMNS and names_a_period(note)


def says_sold(cell: str) -> bool:
    return cell.lower().strip("*! ") == "sold"


def is_a_date(cell: str) -> bool:
    """Databases write their first or last day, such as 1900-01-01, for none."""
    return bool(re.search("[1-9]", cell)) and not _NO_DATE.match(cell)


def price_or_flag(cell: str, heading: str) -> Price | bool | None:
    """A column headed "Drive away" holds a price in some feeds, and a yes or no in others."""
    answer = yes_or_no(cell)
    return price(cell, heading) if answer is None else answer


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


@lru_cache
def currency_in(text: str) -> str | None:
    found = _CURRENCY.search(text.lower())
    return CURRENCY_OF_SIGN[found[0].upper()] if found else None


def currency(cell: str) -> str:
    if code := currency_in(cell):
        return code
    if re.fullmatch("[A-Za-z]{3}", cell):
        return cell.upper()
    raise ValueError("is not a currency code, such as AUD")


@lru_cache
def basis_in(text: str) -> str | None:
    role = roles.basis_in(_spelt_out(text))
    return role.name.lower() if role else None


def names_a_period(cell: str) -> bool:
    return bool(roles.PERIOD.search(_words(cell)))


def _spelt_out(text: str) -> str:
    return _DRIVE_AWAY_IN_SHORT.sub("drive away", _words(text))


def _words(text: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text).lower()


def is_within(cell: str, today: datetime) -> bool:
    """Google's dates for a sale price: two ISO 8601 times around a slash. A bare last day is included."""
    try:
        first, last = (part.strip() for part in cell.split("/"))
        start, end = (datetime.fromisoformat(part) for part in (first, last))
        end += timedelta(days="T" not in last and ":" not in last)
    except (ValueError, OverflowError):
        raise ValueError("is not two dates, such as 2027-03-01T00:00+0800/2027-03-31T23:59+0800") from None
    return start.replace(tzinfo=start.tzinfo or UTC) <= today <= end.replace(tzinfo=end.tzinfo or UTC)


@lru_cache
def unit_in(text: str) -> str | None:
    """The unit of distance that a heading or a cell names."""
    found = _UNIT_AS_A_WORD.search(_words(text))
    return unit_named(found[0]) if found else None


def unit(cell: str) -> str:
    if named := unit_in(cell):
        return named
    raise ValueError("is not km or miles")


def odometer_km(cell: str, unit: str | None) -> int:
    """`unit` is the one to take if the cell names none."""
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
    return cell in ("x", "X") or availability.yes_or_no(cell)  # in a column, a cross is a tick


def written_off(cell: str) -> bool:
    return value_of("written_off", cell)[1] or (not cell.lower().startswith(("not ", "clear")) and flag(cell))


def flag(cell: str) -> bool:
    if (answer := yes_or_no(cell)) is None:
        raise ValueError("is not yes or no")
    return answer
