"""What a stock list's own words say of its size."""

import re
from typing import NamedTuple


class Total(NamedTuple):
    cars: int
    is_a_count: bool = True  # of this list's results, as against a banner that may count any stock
    shown_to: int | None = None  # the 24 of "Showing 13 to 24 of 137"


_DIGITS = r"[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,6}"
_NUMBER = rf"(?<![0-9$£€.,])(?P<cars>{_DIGITS})(?![0-9+]|,[0-9])"
_UP_TO = rf"(?<![0-9,])(?P<to>{_DIGITS})"
_QUALITIES = r"(?:(?:quality|used|new|demo|pre-owned|matching|and|&) ){0,4}"
_RESULTS = r"(?:results?|matches|listings?)"
_CARS = rf"{_QUALITIES}(?:cars?|vehicles?|{_RESULTS})"
_NOT_A_BOAST = r"(?<!over )(?<!than )(?<!up to )(?<!about )(?<!around )"
_NOT_ELSEWHERE = (
    r"(?!\s(?:sold|delivered)\b|[^\n.]{0,30}\b(?:across|\w+wide|group|network|locations|branches))"
)
_NOT_A_YEAR = r"(?!(?:19|20)[0-9]{2}\b)"


def _patterns(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE | re.MULTILINE) for pattern in patterns]


# The surest first. A line is the text of one element.
_COUNTS = _patterns(
    rf"\b(?:showing|displaying|viewing|results)\s(?:[0-9,]+\s?(?:[–—-]|to)\s?)?{_UP_TO}\s"
    rf"(?:{_CARS}\s)?(?:out )?of\s{_NUMBER}",
    rf"{_UP_TO}\s(?:out )?of\s{_NUMBER}\s{_CARS}\b",
    rf"{_NOT_A_BOAST}{_NUMBER}\s{_CARS}\s(?:found|match)",
    rf"\b(?:found|showing all)\s{_NUMBER}\s{_CARS}\b",
    rf"^\(?{_NUMBER}\s{_RESULTS}\)?$",
)
_BANNERS = _patterns(
    rf"{_NOT_A_BOAST}{_NUMBER}\s{_CARS}\s(?:available|in stock|for sale){_NOT_ELSEWHERE}",
    rf"\b(?:we have|there are)\s{_NUMBER}\s{_CARS}\b{_NOT_ELSEWHERE}",
    rf"^total (?:units|stock|{_CARS}):?\s{_NUMBER}$",
    rf"^{_NOT_A_YEAR}\(?{_NUMBER} {_CARS}\)?${_NOT_ELSEWHERE}",
)
_NO_CARS = re.compile(
    rf"\bno (?:{_CARS}|stock)\s(?:(?:are|is|were|currently|right now) ){{0,3}}"
    r"(?:found|available|in stock|for sale|listed|match|at (?:the|this) (?:moment|time))"
    r"|(?:currently|have) no (?:cars|vehicles|stock)",
    re.IGNORECASE,
)


def stated_total(text: str) -> Total | None:
    for pattern in (*_COUNTS, *_BANNERS):
        if match := pattern.search(text):
            numbers = {name: int(digits.replace(",", "")) for name, digits in match.groupdict().items()}
            return Total(numbers["cars"], pattern in _COUNTS, numbers.get("to"))
    return None


def says_empty(text: str) -> bool:
    return bool(_NO_CARS.search(text))
