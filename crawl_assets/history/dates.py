"""Times as other programs and spreadsheets write them. A cell in doubt raises ValueError with the cause."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from enum import StrEnum
from functools import lru_cache

from crawl_assets.feeds import amounts
from crawl_assets.listings.wrong_clock import SKEW

EARLIEST = datetime(1995, 1, 1, tzinfo=UTC)

_EXCEL_DAY_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001 (a spreadsheet's times have no zone)
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, None)
}
_ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "awst": 8, "acst": 9.5, "acdt": 10.5, "aest": 10, "aedt": 11}
_NUMBER = re.compile(r"(?!\d\d?\.\d\d?\.|\d{4}\.\d\d?\.)[\d.,'’ \xa0\u202f]{1,25}(?:e\+\d+)?")
_WRITTEN = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<day>.+?)"
    r"(?:(?:,? (?:at )?|t)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?P<half>[ap]m)?"
    rf" ?(?P<zone>{'|'.join(_ZONE_HOURS)})? ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?)?"
)
_IN_FIGURES = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](?:\d{4}|\d\d)(?!\d)")
_NOT_A_TIME = "is not a date such as 2026-03-05, 2026-03-05T17:00+08:00 or 5/3/2026"


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


def order_of(cells: Iterable[str]) -> DateOrder | None:
    """What the first date that can be read only one way shows. A file is taken to keep to one."""
    for found in filter(None, map(_IN_FIGURES.search, (cell[:20] for cell in cells if cell[4:5] != "-"))):
        if not found.string[: found.start()][-1:].isdigit() and max(map(int, found.groups())) > 12:
            return DateOrder.DAY_FIRST if int(found[1]) > 12 else DateOrder.MONTH_FIRST
    return None


def moment(cell: str, order: DateOrder | None, zone: tzinfo, now: datetime) -> datetime | None:
    """In UTC, to the second. `zone` is for a time that names none, and a bare date is its first moment."""
    if amounts.is_blank(cell) or cell == "NaT":
        return None
    try:
        found = _parsed(cell, order)
        found = (found if found.tzinfo else found.replace(tzinfo=zone)).astimezone(UTC)
    except (OverflowError, OSError):
        raise ValueError(_NOT_A_TIME) from None
    if found < EARLIEST:
        raise ValueError(f"is before {EARLIEST.year}")
    if found > now + SKEW:
        raise ValueError(f"is in the future ({found.astimezone(zone):%-d %B %Y %H:%M %Z})")
    return min(found, now).replace(microsecond=0)


def _parsed(cell: str, order: DateOrder | None) -> datetime:
    if cell[4:5] == "-":
        try:
            return datetime.fromisoformat(cell)
        except ValueError:
            pass
    words = " ".join(cell[:80].lower().split())
    if _NUMBER.fullmatch(words):
        return _from_number(amounts.number(words, dot_groups=True))
    if not (found := _WRITTEN.fullmatch(words)):
        raise ValueError(_NOT_A_TIME)
    hour, minute, second, hours, minutes = (
        int(found[part] or 0) for part in ("hour", "minute", "second", "hours", "minutes")
    )
    if found["half"] and hour <= 12:
        hour = hour % 12 + 12 * (found["half"] == "pm")
    offset = timedelta(hours=hours, minutes=minutes) * (-1 if found["sign"] == "-" else 1)
    offset = offset if found["sign"] else timedelta(hours=_ZONE_HOURS.get(found["zone"], 0))
    if hour > 23 or minute > 59 or second > 59 or hours > 14:
        raise ValueError("has a time of day that does not exist")
    zone = timezone(offset) if found["sign"] or found["zone"] else None
    return datetime.combine(_day(found["day"], order), time(hour, minute, second), zone)


def _from_number(number: float) -> datetime:
    """Excel's days, 20260305, or the seconds or their fractions since 1970. No two ranges overlap."""
    if number < 100_000:
        return _EXCEL_DAY_ZERO + timedelta(seconds=round(number * 86_400))
    if number >= 10**19:
        raise ValueError(_NOT_A_TIME)
    if number < 10**8:
        return datetime.combine(_day(re.sub(r"(....)(..)", r"\1-\2-", f"{number:.0f}"), None), time())
    number = next(number / unit for unit in (1, 10**3, 10**6, 10**9) if number / unit < 10**10)
    return datetime.fromtimestamp(number, UTC)


@lru_cache(maxsize=4096)
def _day(words: str, order: DateOrder | None) -> date:
    parts = re.findall(r"\d+|[a-z]+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", words))
    named = [_MONTH_NUMBERS[part] for part in parts if part in _MONTH_NUMBERS]
    figures = [int(part) for part in parts if part.isdecimal()]
    if len(parts) != 3 or len(named) > 1 or len(named) + len(figures) != 3:
        raise ValueError(_NOT_A_TIME)
    if figures[0] > 999:
        year, month, day = figures[0], (named or figures[1:])[0], figures[-1]
    elif named:
        (day, year), month = figures, named[0]
    elif order is None and figures[0] != figures[1]:
        raise ValueError("could be day first or month first: pass --dates day-first or --dates month-first")
    else:
        day, month, year = figures
        day, month = (month, day) if order is DateOrder.MONTH_FIRST else (day, month)
    try:
        return date(year + 2000 * (year < 100), month, day)
    except ValueError:
        read_as = f", read {order} like the others" if order and not named and figures[0] < 100 else ""
        raise ValueError(f"is not a date{read_as}") from None
