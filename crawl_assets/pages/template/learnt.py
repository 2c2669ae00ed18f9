"""A template: the regions to look in, and the judge's answer to each case that it has seen there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from itertools import islice
from typing import Any, NamedTuple, Self

import orjson

from crawl_assets.model import Car, Reading, Verdict
from crawl_assets.pages.judging.other_cars import subject_of
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.template.cases import FIELDS, Answer, Case, Precedent, answers_of, cases_of, digest
from crawl_assets.pages.template.clues import CHOICES, PRICE, STATUS, Clue
from crawl_assets.pages.template.finding import Finder
from crawl_assets.pages.template.regions import DATA, Region, Selectors, texts_in
from crawl_assets.pages.tree import Tree
from crawl_assets.vocabulary.finishing import finished
from crawl_assets.vocabulary.normalise import web_address

PAGES_TO_LEARN = 3  # different ones, before the template reads any
MOST_REGIONS, MOST_CASES = 50, 2000
_MOST_FOUND, _MOST_WAITING = 500, 100
_MOST_TRIED = 60  # frostwork takes 128 selectors at once, and a region may have two
_TOO_DEEP = "/*" * 80
_REACT_SPLIT = b"<!-- -->"  # stands inside a text, which lxml joins and frostwork does not
_IMAGE = "image_url"


class Look(NamedTuple):
    """One page as a template sees it."""

    texts: list[str]
    canonical_url: str | None
    cases: dict[str, Case]  # by topic


@dataclass
class Template:
    regions: list[Region] = field(default_factory=list)
    precedents: dict[str, Precedent] = field(default_factory=dict)  # by their case's name
    pages: list[str] = field(default_factory=list)  # the first that it was learnt from
    waiting: list[str] = field(default_factory=list)  # regions that only one page has needed so far
    splits_text: bool = False

    def __post_init__(self) -> None:
        self._selectors = Selectors(self.regions)

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = orjson.loads(text)
        stored["regions"] = [Region(*each) for each in stored["regions"]]
        stored["precedents"] = {name: Precedent(**each) for name, each in stored["precedents"].items()}
        return cls(**stored)

    def to_json(self) -> str:
        return orjson.dumps({each.name: getattr(self, each.name) for each in fields(self)}, list).decode()

    def look(self, source: bytes, url: str | None) -> Look:
        glance = self._selectors.glance(self._joined(source))
        glance.values[_IMAGE] = [web_address(each, url) for each in glance.values[_IMAGE]]
        canonical_url = web_address(glance.canonical, url) if glance.canonical else None
        return Look(glance.texts, canonical_url, cases_of(glance))

    def read(self, look: Look) -> Reading | None:
        """A car for sale, or None if anything on the page is a surprise."""
        values: dict[str, Any] = {}
        for topic, case in look.cases.items():
            known = self.precedents.get(case.name)
            if known is None or known.answer is None or not known.is_proven:
                return None
            for name, answer in zip(FIELDS[topic], known.answer, strict=True):
                values[name] = case.values[answer] if type(answer) is int else answer
        car = finished(Car(**values))
        has_figures = (car.price or car.poa) and (car.odometer_km or car.condition == "new")
        if not (has_figures and car.year and car.make and car.model) or self._is_young:
            return None
        return Reading(Verdict.VEHICLE, car, canonical_url=look.canonical_url)

    def learn(self, look: Look, page: Outline, url: str | None, reading: Reading) -> None:
        """From the judge's reading of a page."""
        car = reading.car
        if not car or reading.verdict is not Verdict.VEHICLE:
            if car or self.read(look):
                self._record(look.cases[STATUS], None)
            return
        answers, is_typical = answers_of(car, look.cases), True
        known = {topic: self.precedents.get(case.name) for topic, case in look.cases.items()}
        # Looking for regions costs more than judging, so a case that keeps disagreeing is not looked into.
        if any(not k or (k.answer != answers[topic] and not k.disagreements) for topic, k in known.items()):
            is_typical = not page.tree.root.xpath(_TOO_DEEP)
            if is_typical:
                look, is_typical = self._extend(look, page, url, car)
            answers = answers_of(car, look.cases)
        status = look.cases[STATUS]
        if is_typical and status.name not in self.precedents and not self._is_young:
            self._record(status, None)  # a new notice must prove harmless, as it may count in another row
        for topic, case in look.cases.items():
            if is_typical or case.name in self.precedents:
                self._record(case, answers[topic])
        if self._is_young and (seen := digest((url, car))) not in self.pages:
            self.pages.append(seen)

    @property
    def _is_young(self) -> bool:
        return len(self.pages) < PAGES_TO_LEARN

    def _record(self, case: Case, answer: Answer | None) -> None:
        if known := self.precedents.get(case.name):
            known.record(answer)
        elif len(self.precedents) < MOST_CASES:
            self.precedents[case.name] = Precedent(answer)

    def _extend(self, look: Look, page: Outline, url: str | None, car: Car) -> tuple[Look, bool]:
        """Adds the regions that this page needs. Gives its new look, and whether it may answer new cases.

        While it lacks a region, its cases do not tell it from other pages. And a region that is added late
        gives ordinary pages new cases too, which the odd page that needed it must not answer.
        """
        tree = page.tree
        if _REACT_SPLIT in tree.source and not self.splits_text:
            self.splits_text = True
            look = self.look(tree.source, url)

        def add(regions: list[Region]) -> bool:
            nonlocal look
            if added := self._add(regions):
                look = self.look(tree.source, url)
            return added == regions and (self._is_young or not added)

        wanted = {
            topic: {getattr(car, name) for name in names if name not in CHOICES} - {None}
            for topic, names in FIELDS.items()
        }
        finder = Finder(subject_of(page, url), wanted)
        tried = self._tried(finder.watched(), tree)
        is_typical = add([region for region, clues in tried if not _are_cards(clues)])
        cases = look.cases
        unfound = {topic: wanted[topic] for topic, answer in answers_of(car, cases).items() if answer is None}
        missing = {(topic, each) for topic in unfound for each in wanted[topic] - {*cases[topic].values}}
        needed = []
        for region, clues in self._tried(finder.holding(unfound), tree) if missing else ():
            said = {(topic, web_address(each, url) if topic == _IMAGE else each) for topic, _, each in clues}
            if not missing.isdisjoint(said):
                needed.append(region)
                missing -= said
        is_typical &= add(needed)
        return look, is_typical

    def _tried(self, regions: Iterable[Region], tree: Tree) -> Iterator[tuple[Region, list[Clue]]]:
        """The new ones that match, with their clues."""
        new = [each for each in dict.fromkeys(islice(regions, _MOST_FOUND)) if each not in self.regions]
        for start in range(0, len(new), _MOST_TRIED):
            some = new[start : start + _MOST_TRIED]
            for region, texts in zip(some, texts_in(some, self._joined(tree.source)), strict=True):
                if (clues := list(region.clues_in(texts))) or (texts and region.holds != DATA):
                    yield region, clues

    def _add(self, regions: list[Region]) -> list[Region]:
        """Each costs time on every page, so after the first pages it waits until a second page needs it."""
        added = [region for region in regions if self._is_young or digest(region) in self.waiting]
        self.waiting += [digest(region) for region in regions if region not in added]
        del self.waiting[:-_MOST_WAITING]
        if added := added[: MOST_REGIONS - len(self.regions)]:
            self.regions += added
            self._selectors = Selectors(self.regions)
        return added

    def _joined(self, source: bytes) -> bytes:
        return source.replace(_REACT_SPLIT, b"") if self.splits_text else source


def _are_cards(clues: list[Clue]) -> bool:
    """Other cars' facts differ from page to page, and would make every page a new case."""
    values = defaultdict(set)
    for topic, kind, value in clues:
        if topic != PRICE:
            values[topic, kind].add(value)
    return any(len(each) > 2 for each in values.values())
