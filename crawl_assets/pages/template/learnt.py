"""A template: regions to look in, and what the judge made of each arrangement of clues that it has seen.

A *case* is one topic's arrangement: how often the page speaks of it, in which regions, and which of the
values there agree. The template repeats the judge's answer to a case that it knows, and answers no other.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from hashlib import blake2b
from itertools import islice, permutations, product
from typing import Any, Self

import orjson

from crawl_assets.model import CAR_FIELDS, Car, Reading, Verdict
from crawl_assets.pages.judging.figures import LARGEST_REPAYMENT, SMALL_AMOUNT
from crawl_assets.pages.template.clues import CHOICES, ODOMETER, PRICE, STATUS, TOPICS
from crawl_assets.pages.template.finding import Wanted, other_regions, texts_of, watched_regions
from crawl_assets.pages.template.regions import DATA, Glance, Region, Selectors, texts_in
from crawl_assets.pages.tree import Tree
from crawl_assets.vocabulary.finishing import finished
from crawl_assets.vocabulary.normalise import web_address

PAGES_TO_LEARN = 3  # different ones, before the template reads any
PROOF = 16  # agreements that a case owes after one disagreement; four times as many after two
MOST_REGIONS, MOST_CASES = 40, 2000
_MOST_TRIED = 100
_REACT_SPLIT = b"<!-- -->"  # stands inside a text, which lxml joins and frostwork does not
_FIELDS = {
    topic: [name for name in ("verdict", *CAR_FIELDS) if TOPICS[name] == topic]
    for topic in map(TOPICS.__getitem__, CAR_FIELDS)
}
_NAME = ("make", "model", "variant")

# For each field of a topic: which of its distinct values it is, or else the choice, or None.
Answer = list[int | str | bool | None]


@dataclass(slots=True)
class Case:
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


@dataclass(slots=True)
class Look:
    """One page as a template sees it."""

    texts: list[str]
    canonical_url: str | None
    cases: dict[str, tuple[str, list[Any]]]  # by topic: its case's name, and its distinct values


@dataclass
class Template:
    regions: list[Region] = field(default_factory=list)
    cases: dict[str, Case] = field(default_factory=dict)
    pages: list[str] = field(default_factory=list)  # the first that it was learnt from
    splits_text: bool = False

    def __post_init__(self) -> None:
        self._selectors = Selectors(self.regions)

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = orjson.loads(text)
        stored["regions"] = [Region(*each) for each in stored["regions"]]
        stored["cases"] = {name: Case(*case) for name, case in stored["cases"].items()}
        return cls(**stored)

    def to_json(self) -> str:
        cases = {
            name: (case.answer, case.disagreements, case.agreements) for name, case in self.cases.items()
        }
        stored = {
            "regions": [*map(tuple, self.regions)],
            "pages": self.pages,
            "splits_text": self.splits_text,
        }
        return orjson.dumps(stored | {"cases": cases}).decode()

    def look(self, source: bytes, url: str | None) -> Look:
        glance = self._selectors.glance(self._joined(source))
        glance.values["image_url"] = [_address(str(each), url) for each in glance.values["image_url"]]
        cases = {topic: _case(topic, glance) for topic in _FIELDS}
        return Look(glance.texts, glance.canonical and _address(glance.canonical, url), cases)

    def read(self, look: Look) -> Reading | None:
        """A car for sale, or None if anything on the page is a surprise."""
        values: dict[str, Any] = {}
        for topic, (name, said) in look.cases.items():
            case = self.cases.get(name)
            if case is None or case.answer is None or not case.is_proven:
                return None
            for each, answer in zip(_FIELDS[topic], case.answer, strict=True):
                values[each] = said[answer] if type(answer) is int else answer
        if values.pop("verdict") != Verdict.VEHICLE or len(self.pages) < PAGES_TO_LEARN:
            return None
        car = finished(Car(**values))
        has_figures = (car.price or car.poa) and (car.odometer_km or car.condition == "new")
        if not (has_figures and car.year and car.make and car.model):
            return None
        return Reading(Verdict.VEHICLE, car, canonical_url=look.canonical_url)

    def learn(self, look: Look, tree: Tree, url: str | None, reading: Reading) -> None:
        """From the judge's reading of a page."""
        if not reading.car:  # it teaches nothing, unless the template took it for a car
            if self.read(look):
                self._record(look.cases[STATUS][0], None)
            return
        if not self._knows(look, reading.car, reading):
            look = self._extend(look, tree, url, reading.car)
        for topic, answer in _answers(look, reading.car, reading).items():
            self._record(look.cases[topic][0], answer)
        if len(self.pages) < PAGES_TO_LEARN and (page := _digest((url, reading.car))) not in self.pages:
            self.pages.append(page)

    def _knows(self, look: Look, car: Car, reading: Reading) -> bool:
        known = {topic: self.cases.get(name) for topic, (name, _) in look.cases.items()}
        return all(
            (case := known[topic]) and case.answer == each
            for topic, each in _answers(look, car, reading).items()
        )

    def _record(self, name: str, answer: Answer | None) -> None:
        if case := self.cases.get(name):
            case.record(answer)
        elif len(self.cases) < MOST_CASES:
            self.cases[name] = Case(answer)

    def _extend(self, look: Look, tree: Tree, url: str | None, car: Car) -> Look:
        """Adds the regions that this page shows the need of, and looks again."""
        self.splits_text |= _REACT_SPLIT in tree.source
        texts, wanted = texts_of(tree), _wanted(car)
        self._add(watched_regions(tree, texts, wanted), tree, url, {})
        look = self.look(tree.source, url)
        answers = _answers(look, car, Reading(Verdict.VEHICLE))
        if unfound := {topic: wanted[topic] for topic, answer in answers.items() if answer is None}:
            self._add(other_regions(tree, texts, unfound), tree, url, unfound)
            look = self.look(tree.source, url)
        return look

    def _add(self, regions: Iterable[Region], tree: Tree, url: str | None, unfound: Wanted) -> None:
        """With `unfound`, only the first to give each of those values."""
        tried = list(
            dict.fromkeys(islice((each for each in regions if each not in self.regions), _MOST_TRIED))
        )
        missing = {(topic, value) for topic, values in unfound.items() for value in values}
        count = len(self.regions)
        for region, texts in zip(tried, texts_in(tried, self._joined(tree.source)), strict=True):
            clues = list(region.clues_in(texts))
            said = {
                (topic, _address(value, url) if topic == "image_url" else value) for topic, _, value in clues
            }
            is_telling = bool(clues or (texts and region.holds != DATA)) and not _are_cards(clues)
            is_wanted = not missing.isdisjoint(said) if unfound else is_telling
            if is_wanted and len(self.regions) < MOST_REGIONS:
                self.regions.append(region)
                missing -= said
        if len(self.regions) > count:
            self._selectors = Selectors(self.regions)

    def _joined(self, source: bytes) -> bytes:
        return source.replace(_REACT_SPLIT, b"") if self.splits_text else source


def _are_cards(clues: list[Any]) -> bool:
    """Other cars' facts differ from page to page, and would make every page a new case."""
    values = defaultdict(set)
    for topic, kind, value in clues:
        if topic != PRICE:
            values[topic, kind].add(value)
    return any(len(each) > 2 for each in values.values())


_address = lru_cache(maxsize=64)(web_address)


@lru_cache(maxsize=4096)
def _digest(parts: tuple[object, ...]) -> str:
    return blake2b(repr(parts).encode(), digest_size=8).hexdigest()


def _case(topic: str, glance: Glance) -> tuple[str, list[Any]]:
    kinds, values = glance.kinds[topic], glance.values[topic]
    distinct: list[Any] = list(dict.fromkeys(values))
    if topic in (PRICE, ODOMETER):  # the judge weighs figures by their size too
        distinct.sort()
        kinds += [bisect((SMALL_AMOUNT, LARGEST_REPAYMENT), each) for each in distinct]
    elif "series" in kinds:  # a variant may be a badge and its series
        distinct += [f"{one} {other}" for one, other in permutations(distinct[:5], 2) if other not in one]
    return _digest((topic, *kinds, *map(distinct.index, values), len(distinct))), distinct


def _wanted(car: Car) -> Wanted:
    wanted = defaultdict(set)
    for name in CAR_FIELDS:
        if name not in CHOICES and (value := getattr(car, name)) is not None:
            wanted[TOPICS[name]].add(value)
    return {topic: wanted[topic] for topic in _FIELDS}


def _answers(look: Look, car: Car, reading: Reading) -> dict[str, Answer | None]:
    values = asdict(_as_written(look, car)) | {"verdict": reading.verdict.value}
    answers: dict[str, Answer | None] = {}
    for topic, (_, said) in look.cases.items():
        found = [(values[each], each in CHOICES or values[each] is None) for each in _FIELDS[topic]]
        is_found = all(is_plain or value in said for value, is_plain in found)
        answers[topic] = (
            [each if is_plain else said.index(each) for each, is_plain in found] if is_found else None
        )
    return answers


def _as_written(look: Look, car: Car) -> Car:
    """The car as the page names it, before `finished` made its 320i a 3 Series or its Jayco a caravan."""
    said = {name: [*look.cases[name][1], None] for name in _NAME}
    choices = [sorted(said[name], key=lambda each: each != getattr(car, name)) for name in _NAME]
    for category, *name in islice(product(("car", car.category), *choices), 1000):
        written = replace(car, category=category, **dict(zip(_NAME, name, strict=True)))
        if finished(written) == car:
            return written
    return car
