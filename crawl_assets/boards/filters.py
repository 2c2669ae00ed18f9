"""What cars can be searched by. The site's address bar and a watch use the same names and the same tests."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from crawl_assets.vocabulary.makes import name_key

MOST_KM, MOST_PRICE = 1_000_000, 10**9  # beyond these, a figure is a slip


@dataclass(frozen=True)
class Filter:
    parameter: str
    label: str
    field: str
    test: Literal["is", "has", "min", "max"] = "is"

    def passes(self, value: Any, wanted: Any) -> bool:
        """For a known value: an unknown one passes no filter. `TESTS` in rows.js is this, for the browser."""
        match self.test:
            case "is":
                return plain_key(value) == plain_key(wanted)
            case "has":
                return _words(wanted) <= _words(value)
            case "min":
                return bool(value >= wanted)
            case "max":
                return bool(value <= wanted)


CAR_FILTERS = (
    Filter("make", "Make", "make"),
    Filter("model", "Model", "model"),
    Filter("badge", "Badge", "variant", "has"),
    Filter("body", "Body", "body"),
    Filter("min_year", "Year from", "year", "min"),
    Filter("max_year", "Year to", "year", "max"),
    Filter("min_price", "Price from", "price", "min"),
    Filter("max_price", "Price to", "price", "max"),
    Filter("min_km", "Kilometres from", "odometer_km", "min"),
    Filter("max_km", "Kilometres to", "odometer_km", "max"),
    Filter("gearbox", "Gearbox", "transmission"),
    Filter("drive", "Drive", "drive"),
    Filter("fuel", "Fuel", "fuel"),
    Filter("state", "State", "state"),
    Filter("suburb", "Suburb", "suburb"),
    Filter("yard", "Yard", "source_name"),
    Filter("currency", "Currency", "priced_in"),
)


def plain_key(name: str | None) -> str:
    """Names as keys: "CX-5", "cx 5" and "CX5" are one, as are "Škoda" and "skoda". Unknown is ""."""
    return name_key(name or "")


def _words(badge: str) -> set[str]:
    """Whole words, so that "SR" does not find an SR5."""
    return {plain_key(word) for word in re.split(r"[\s/(),]+", badge)} - {""}
