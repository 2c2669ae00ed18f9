"""What cars can be searched by. The site's address bar and a watch use the same names and the same tests."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from crawl_assets.vocabulary.makes import name_key

MOST_KM = 1_000_000  # beyond this, a reading is a slip
NEARBY_KM = 50  # `within`, unless it is given
BOTH_DRIVES = "AWD 4x4"  # a car whose page says AWD and whose badge says 4x4
INCLUDES = {"2WD": ("FWD", "RWD"), "4WD": (BOTH_DRIVES,), "AWD": (BOTH_DRIVES,)}

# By the parameters of `FILTERS`, and `near` and `within`. Several values mean any of them.
Filters = Mapping[str, str | int | list[str]]


@dataclass(frozen=True)
class Filter:
    parameter: str
    label: str
    field: str
    test: Literal["is", "has", "min", "max"] = "is"

    def accepting(self, wanted: Any) -> Callable[[Any], bool]:
        """A test of a known value. `TESTS` in filters.js is this, for the browser."""
        match self.test:
            case "is":
                keys = {plain_key(each) for one in each_of(wanted) for each in (one, *INCLUDES.get(one, ()))}
                return lambda value: plain_key(value) in keys
            case "has":
                return lambda value: any(_words(each) <= _words(value) for each in each_of(wanted))
            case "min":
                return lambda value: bool(value >= wanted)
            case "max":
                return lambda value: bool(value <= wanted)


_FILTERS = (
    Filter("make", "Make", "make"),
    Filter("model", "Model", "model"),
    Filter("badge", "Badge", "variant", "has"),
    Filter("min_price", "Price from", "price", "min"),
    Filter("max_price", "Price to", "price", "max"),
    Filter("min_year", "Year from", "year", "min"),
    Filter("max_year", "Year to", "year", "max"),
    Filter("min_km", "Kilometres from", "odometer_km", "min"),
    Filter("max_km", "Kilometres to", "odometer_km", "max"),
    Filter("min_drive_away", "Drive-away from", "drive_away_estimate", "min"),
    Filter("max_drive_away", "Drive-away to", "drive_away_estimate", "max"),
    Filter("body", "Body", "body"),
    Filter("gearbox", "Gearbox", "transmission"),
    Filter("drive", "Drive", "drive"),
    Filter("fuel", "Fuel", "fuel"),
    Filter("condition", "Condition", "condition"),
    Filter("state", "State", "state"),
    Filter("suburb", "Suburb", "suburb"),
    Filter("yard", "Yard", "source_name"),
    Filter("source", "Source", "source"),
    Filter("currency", "Currency", "priced_in"),
    Filter("category", "Category", "category"),
)
FILTERS = {each.parameter: each for each in _FILTERS}


def each_of(wanted: Any) -> list[Any]:
    return wanted if isinstance(wanted, list) else [wanted]


def plain_key(name: str | None) -> str:
    """Names as keys: "CX-5", "cx 5" and "CX5" are one, as are "Škoda" and "skoda". Unknown is ""."""
    return name_key(name or "")


def badge_words(badge: str) -> list[str]:
    return re.split(r"[\s/(),]+", badge)


def _words(badge: str) -> set[str]:
    """Whole words, so that "SR" does not find an SR5."""
    return set(map(plain_key, badge_words(badge))) - {""}
