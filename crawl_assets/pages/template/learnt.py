"""A template: regions to look in, and what the judge made of each arrangement of clues that it has seen.

A *case* is one topic's arrangement: how often the page speaks of it, in which regions, and which of the
values there agree. The template repeats the judge's answer to a case that it knows, and answers no other.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from hashlib import blake2b
from itertools import islice, permutations, product
from typing import Any, Self

import orjson

from crawl_assets.model import CAR_FIELDS, Car, Reading, Verdict
from crawl_assets.pages.judging.figures import LARGEST_REPAYMENT, SMALL_AMOUNT
from crawl_assets.pages.template.clues import CHOICES, ODOMETER, PRICE, STATUS, TOPICS, Clue
from crawl_assets.pages.template.finding import Finder, Wanted
from crawl_assets.pages.template.regions import DATA, Glance, Region, Selectors, texts_in
from crawl_assets.pages.tree import Tree
from crawl_assets.vocabulary.finishing import finished
from crawl_assets.vocabulary.normalise import web_address

PAGES_TO_LEARN = 3  # different ones, before the template reads any
PROOF = 16  # agreements that a case owes after one disagreement; four times as many after two
MOST_REGIONS, MOST_CASES = 40, 2000
_MOST_TRIED = _MOST_WAITING = 100
_REACT_SPLIT = b"<!-- -->"  # stands inside a text, which lxml joins and frostwork does not
_FIELDS = {TOPICS[each]: [name for name in CAR_FIELDS if TOPICS[name] == TOPICS[each]] for each in CAR_FIELDS}
_NAME, _IMAGE = ("make", "model", "variant"), "image_url"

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
    waiting: list[str] = field(default_factory=list)  # regions that only one page has needed so far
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
        stored = {each.name: getattr(self, each.name) for each in fields(self)}
        stored["regions"] = [tuple(region) for region in self.regions]
        stored["cases"] = {name: (c.answer, c.disagreements, c.agreements) for name, c in self.cases.items()}
        return orjson.dumps(stored).decode()

    def look(self, source: bytes, url: str | None) -> Look:
        glance = self._selectors.glance(self._joined(source))
        glance.values[_IMAGE] = [_address(str(each), url) for each in glance.values[_IMAGE]]
        cases = {topic: _case(topic, glance) for topic in _FIELDS}
        return Look(glance.texts, glance.canonical and _address(glance.canonical, url), cases)

    def read(self, look: Look) -> Reading | None:
        """A car for sale, or None if anything on the page is a surprise."""
        if len(self.pages) < PAGES_TO_LEARN:
            return None
        values: dict[str, Any] = {}
        for topic, (name, said) in look.cases.items():
            case = self.cases.get(name)
            if case is None or case.answer is None or not case.is_proven:
                return None
            for each, answer in zip(_FIELDS[topic], case.answer, strict=True):
                values[each] = said[answer] if type(answer) is int else answer
        car = finished(Car(**values))
        has_figures = (car.price or car.poa) and (car.odometer_km or car.condition == "new")
        if not (has_figures and car.year and car.make and car.model):
            return None
        return Reading(Verdict.VEHICLE, car, canonical_url=look.canonical_url)

    def learn(self, look: Look, tree: Tree, url: str | None, reading: Reading) -> None:
        """From the judge's reading of a page."""
        car = reading.car
        if not car or reading.verdict is not Verdict.VEHICLE:
            if car or self.read(look):
                self._record(look.cases[STATUS][0], None)
            return
        answers, is_whole = _answers(look, car), True
        if any(name not in self.cases or self.cases[name].answer != each for name, each in answers.items()):
            look, is_whole = self._extend(tree, url, car)
            answers = _answers(look, car)
        for name, answer in answers.items():
            if is_whole or name in self.cases:  # else its case would not tell this page from others
                self._record(name, answer)
        if len(self.pages) < PAGES_TO_LEARN and (page := _digest((url, car))) not in self.pages:
            self.pages.append(page)

    def _record(self, name: str, answer: Answer | None) -> None:
        if case := self.cases.get(name):
            case.record(answer)
        elif len(self.cases) < MOST_CASES:
            self.cases[name] = Case(answer)

    def _extend(self, tree: Tree, url: str | None, car: Car) -> tuple[Look, bool]:
        """Adds the regions that this page needs, and looks again. Says too whether they were all added."""
        self.splits_text |= _REACT_SPLIT in tree.source
        finder = Finder(tree, wanted := _wanted(car))
        tried = self._tried(finder.watched(), tree)
        is_whole = self._add([region for region, clues in tried if not _are_cards(clues)])
        look = self.look(tree.source, url)
        missing = {
            (topic, each) for topic in wanted for each in wanted[topic] if each not in look.cases[topic][1]
        }
        if unfound := {
            topic: wanted[topic] for topic, _ in missing if _answers(look, car)[look.cases[topic][0]] is None
        }:
            needed = []
            for region, clues in self._tried(finder.holding(unfound), tree):
                said = {(topic, _address(each, url) if topic == _IMAGE else each) for topic, _, each in clues}
                if not missing.isdisjoint(said):
                    needed.append(region)
                    missing -= said
            is_whole &= self._add(needed)
            look = self.look(tree.source, url)
        return look, is_whole

    def _tried(self, regions: Iterable[Region], tree: Tree) -> Iterator[tuple[Region, list[Clue]]]:
        """The new ones that match, with their clues."""
        new = list(islice((each for each in dict.fromkeys(regions) if each not in self.regions), _MOST_TRIED))
        for region, texts in zip(new, texts_in(new, self._joined(tree.source)), strict=True):
            if (clues := list(region.clues_in(texts))) or (texts and region.holds != DATA):
                yield region, clues

    def _add(self, regions: list[Region]) -> bool:
        """Each costs time on every page, so after the first pages it waits until a second page needs it."""
        is_young = len(self.pages) < PAGES_TO_LEARN
        added = [region for region in regions if is_young or _digest(region) in self.waiting]
        self.waiting = [*self.waiting, *(_digest(each) for each in regions if each not in added)][
            -_MOST_WAITING:
        ]
        if added := added[: MOST_REGIONS - len(self.regions)]:
            self.regions += added
            self._selectors = Selectors(self.regions)
        return added == regions

    def _joined(self, source: bytes) -> bytes:
        return source.replace(_REACT_SPLIT, b"") if self.splits_text else source


def _are_cards(clues: list[Clue]) -> bool:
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


def _answers(look: Look, car: Car) -> dict[str, Answer | None]:
    """By the name of each of the page's cases."""
    written = _as_written(look, car)
    return {name: _answer(written, _FIELDS[topic], said) for topic, (name, said) in look.cases.items()}


def _answer(car: Car, names: list[str], said: list[Any]) -> Answer | None:
    answer: Answer = []
    for name in names:
        value = getattr(car, name)
        if name in CHOICES or value is None:
            answer.append(value)
        elif value in said:
            answer.append(said.index(value))
        else:
            return None
    return answer


def _as_written(look: Look, car: Car) -> Car:
    """The car as the page names it, before `finished` made its 320i a 3 Series or its Jayco a caravan."""
    said = {name: [*look.cases[name][1], None] for name in _NAME}
    choices = [sorted(said[name], key=lambda each: each != getattr(car, name)) for name in _NAME]
    for category, *name in islice(product(("car", car.category), *choices), 1000):
        written = replace(car, category=category, **dict(zip(_NAME, name, strict=True)))
        if finished(written) == car:
            return written
    return car
