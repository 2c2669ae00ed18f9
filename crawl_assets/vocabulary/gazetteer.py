"""Where Australian suburbs and postcodes are, from GeoNames' list (see `geonames/ORIGIN.md`)."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import asin, cos, radians, sin, sqrt
from pathlib import Path

from crawl_assets.vocabulary.places import postcode_of, state_of, suburb_of
from resources.errors import BadInput

CREDIT = "Places are from GeoNames (geonames.org), under CC BY 4.0."
ONE_PLACE_KM = 25  # entries of one name that lie further apart are namesakes
CITY_POSTCODES = 5  # a name with as many at one spot is a city, which people mean before its namesakes

_EARTH_RADIUS_KM = 6371
_SHORT_FORMS = {"saint": "st", "mount": "mt"}


@dataclass(frozen=True, slots=True)
class Place:
    postcode: str
    name: str
    state: str
    latitude: float
    longitude: float

    @property
    def label(self) -> str:
        return f"{self.name} {self.state} {self.postcode}"

    def km_to(self, latitude: float, longitude: float) -> float:
        north, east = radians(latitude - self.latitude), radians(longitude - self.longitude)
        chord = (
            sin(north / 2) ** 2 + cos(radians(self.latitude)) * cos(radians(latitude)) * sin(east / 2) ** 2
        )
        return 2 * _EARTH_RADIUS_KM * asin(sqrt(chord))


@cache
def all_places() -> list[Place]:
    with (Path(__file__).with_name("geonames") / "au-places.csv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    return [Place(code, name, state, float(north), float(east)) for code, name, state, north, east in rows]


def locate(suburb: str | None, state: str | None, postcode: str | None) -> Place | None:
    """None when it is unknown, or could be either of two places."""
    found = _candidates(suburb, state, postcode)
    return found[0] if len(found) == 1 else None


def place_typed(words: str) -> Place:
    """From "Midland", "richmond vic" or "6107"."""
    found = _candidates(suburb_of(words), state_of(words), postcode_of(words))
    if not found:
        raise BadInput(f"No Australian suburb or postcode is called {words!r}.")
    if len(found) > 1:
        raise BadInput(f"{words!r} could be {' or '.join(each.label for each in found)}. Say which.")
    return found[0]


def _candidates(suburb: str | None, state: str | None, postcode: str | None) -> list[Place]:
    named, coded = (
        [each for each in _index().get(key, ()) if state in (None, each.state)]
        for key in (_key(suburb or ""), postcode or "")
    )
    if both := [each for each in named if each.postcode == postcode]:
        return both[:1]
    apart = _far_apart(named)
    return [_most_central(coded)] if coded and len(apart) != 1 else apart


def _far_apart(namesakes: Sequence[Place]) -> list[Place]:
    spots = Counter((each.latitude, each.longitude) for each in namesakes)
    cities = [each for each in namesakes if spots[each.latitude, each.longitude] >= CITY_POSTCODES]
    apart: list[Place] = []
    for place in cities or namesakes:
        if all(place.km_to(each.latitude, each.longitude) > ONE_PLACE_KM for each in apart):
            apart.append(place)
    return apart


def _most_central(places: Sequence[Place]) -> Place:
    return min(places, key=lambda one: sum(one.km_to(each.latitude, each.longitude) for each in places))


@cache
def _index() -> dict[str, list[Place]]:
    """By name and by postcode."""
    index = defaultdict(list)
    for place in all_places():
        index[_key(place.name)].append(place)
        index[place.postcode].append(place)
    return dict(index)


def _key(name: str) -> str:
    return "".join(_SHORT_FORMS.get(word, word) for word in re.findall(r"[a-z]+", name.lower()))
