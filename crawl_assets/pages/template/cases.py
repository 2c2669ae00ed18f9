"""A *case* is how a page speaks of one topic: how often, in which regions, and which of the values agree.

The judge's answer to a case is kept as which value won, so it serves any page that has the same case.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import blake2b
from itertools import islice, permutations, product
from typing import Any, NamedTuple

from crawl_assets.model import CAR_FIELDS, Car
from crawl_assets.pages.judging.sizes import DISTANCES, PRICES, SHORT_WAY
from crawl_assets.pages.template.clues import CHOICES, ODOMETER, PRICE, STATUS, TOPICS
from crawl_assets.pages.template.regions import Glance
from crawl_assets.vocabulary.finishing import finished
from crawl_assets.vocabulary.makes import name_key
from crawl_assets.vocabulary.models import known_model

PROOF = 16  # agreements that a case owes after one disagreement; four times as many after two
FIELDS = {TOPICS[each]: [name for name in CAR_FIELDS if TOPICS[name] == TOPICS[each]] for each in CAR_FIELDS}
_NAME = ("make", "model", "variant")
_IDENTIFIERS = ("make", "vin", "stock_number")
_FAR_APART = 3  # years
_MOST_NAMINGS = 1000
_SCALES = {PRICE: PRICES, ODOMETER: DISTANCES}
_MOST_COMPARED = 16  # a page with more figures than this is a case of its own

# For each field of a topic: which of its distinct values it is, or else the choice, or None.
Answer = list[int | str | bool | None]


class Case(NamedTuple):
    name: str
    values: list[Any]  # this page's distinct ones


@dataclass(slots=True)
class Precedent:
    answer: Answer | None  # None where only the judge can say
    disagreements: int = 0
    agreements: int = 0  # since the last disagreement

    @property
    def is_proven(self) -> bool:
        return self.agreements >= PROOF * self.disagreements**2

    def record(self, answer: Answer | None) -> None:
        if answer != self.answer:
            self.answer, self.agreements, self.disagreements = answer, 0, self.disagreements + 1
        elif not self.is_proven:
            self.agreements += 1


@lru_cache(maxsize=4096)
def digest(parts: tuple[object, ...]) -> str:
    return blake2b(repr(parts).encode(), digest_size=8).hexdigest()


def cases_of(glance: Glance) -> dict[str, Case]:
    """By topic."""
    if min(glance.values[ODOMETER], default=SHORT_WAY) < SHORT_WAY:  # credible only on a new car
        glance.kinds[ODOMETER] += glance.kinds["condition"]
    disputes = _disputes(glance.values)
    # A new case of status must prove harmless, which would be slow to repeat for each dispute.
    return {topic: _case_of(topic, glance, () if topic == STATUS else disputes) for topic in FIELDS}


def _disputes(values: Mapping[str, list[Any]]) -> tuple[object, ...]:
    """Where two parts of a page may be of different cars, the judge may drop all that one of them says."""
    years, make = values["year"] or [0], next(iter(values["make"]), None)
    *marks, price, odometer = (len({*values[topic]}) > 1 for topic in (*_IDENTIFIERS, PRICE, ODOMETER))
    return min(max(years) - min(years), _FAR_APART), _kin(make, values["model"]), *marks, price and odometer


def _kin(make: str | None, models: list[str]) -> tuple[bool, ...]:
    """Of different names for the model, which are listed and which hold another."""
    names = dict(islice({name_key(each): each for each in models}.items(), _MOST_COMPARED))
    listed = (known_model(make, each.split()) is not None for each in names.values() if len(names) > 1)
    return (*listed, *(one in other for one, other in permutations(names, 2)))


def _case_of(topic: str, glance: Glance, disputes: tuple[object, ...]) -> Case:
    kinds, values = glance.kinds[topic], glance.values[topic]
    distinct = list(dict.fromkeys(values))
    if topic in _SCALES:
        distinct.sort()
        kinds += _SCALES[topic].tests_of(distinct) if len(distinct) <= _MOST_COMPARED else distinct
    elif "series" in kinds:  # a variant may be a badge and its series
        distinct += [f"{one} {other}" for one, other in permutations(distinct[:5], 2) if other not in one]
    return Case(digest((topic, disputes, *kinds, *map(distinct.index, values), len(distinct))), distinct)


def answers_of(car: Car, cases: dict[str, Case]) -> dict[str, Answer | None]:
    """By topic. None where the car has a value that is not among the page's."""
    written = _as_written(car, cases)
    return {topic: _answer(written, FIELDS[topic], case.values) for topic, case in cases.items()}


def _answer(car: Car, fields: list[str], values: list[Any]) -> Answer | None:
    answer: Answer = []
    for field in fields:
        value = getattr(car, field)
        if field in CHOICES or value is None:
            answer.append(value)
        elif value in values:
            answer.append(values.index(value))
        else:
            return None
    return answer


def _as_written(car: Car, cases: dict[str, Case]) -> Car:
    """The car as the page gives it, before `finished` made its 320i a 3 Series or its Jayco a caravan."""
    choices = [sorted([*cases[f].values, None], key=lambda each: each != getattr(car, f)) for f in _NAME]
    fuel = car.fuel if car.fuel in cases["fuel"].values else None
    for category, *name in islice(product(("car", car.category), *choices), _MOST_NAMINGS):
        written = replace(car, category=category, fuel=fuel, **dict(zip(_NAME, name, strict=True)))
        if finished(written) == car:
            return written
    return car
