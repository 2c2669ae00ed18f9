"""Which of a site's URLs are worth reading, learnt from what pages of the same shape turned out to be."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

from crawl_assets.sitemaps.url_traits import Promise, Traits, is_car_section, traits_of

NAMED_SECTIONS = 12  # smaller folders share one shape, so that a folder a suburb is not a sample a suburb
EXPLORED_A_PASS = 2  # for each degree of promise, among the shapes given up on


class Patience(NamedTuple):
    a_shape: int  # pages read without a car, over all passes, before the shape is given up on
    a_pass: int  # such pages in one pass, over all shapes of this promise


PATIENCE = {
    Promise.LIKELY: Patience(20, 24),
    Promise.POSSIBLE: Patience(10, 10),
    Promise.PLAIN: Patience(4, 6),
    Promise.UNLIKELY: Patience(2, 3),
    Promise.NONE: Patience(0, 0),
}
# Until a site has given a car, its cars must be hiding among the pages that look like nothing.
PATIENCE_WITHOUT_CARS = PATIENCE | {Promise.POSSIBLE: Patience(30, 30), Promise.PLAIN: Patience(24, 24)}


@dataclass(slots=True, eq=False)
class _Shape:
    traits: Traits
    cars: int = 0
    earlier_misses: int = 0
    spent: int = 0  # asked for in this pass, whatever came of it


class Shapes:
    """One site's shapes for one pass. `known` says whether each URL read so far was a car's page."""

    def __init__(self, urls: Iterable[str], known: Mapping[str, bool], pattern: str | None = None) -> None:
        self._pattern = re.compile(pattern) if pattern else None
        self._verdicts = dict(known)
        self._shuffle = len(known)  # so that each pass samples other pages
        self._asked: set[str] = set()
        self._spent: Counter[Promise] = Counter()
        self._explored: Counter[Promise] = Counter()
        self._car_folders: set[tuple[str, str, int]] = set()
        self._car_marks: set[tuple[int, tuple[bool, bool, bool]]] = set()
        self._shapes: dict[Traits, _Shape] = {}

        traits = {} if self._pattern else {url: traits_of(url) for url in urls}
        sections = Counter(each.section for each in traits.values())
        self._sections = {name for name, count in sections.most_common(NAMED_SECTIONS) if count > 1}
        self._by_url = {url: self._shape_with(each) for url, each in traits.items()}
        self._has_cars = any(is_car and url in traits for url, is_car in known.items())
        for url, is_car in () if self._pattern else known.items():
            if is_car:
                self._prove(self._shape_of(url))
            else:
                self._shape_of(url).earlier_misses += 1
        self._earlier_waste: Counter[Promise] = Counter()
        for shape in set(self._shapes.values()):
            self._earlier_waste[self._promise(shape)] += 0 if shape.cars else shape.earlier_misses

    def ranked(self, urls: Iterable[str]) -> list[str]:
        """The likeliest cars first. Shapes of like promise take turns, and each is sampled from all over."""
        if pattern := self._pattern:
            return sorted(urls, key=lambda url: not pattern.search(url))
        members: dict[_Shape, list[str]] = {}
        for url in urls:
            members.setdefault(self._shape_of(url), []).append(url)
        places: dict[tuple[int, int], list[str]] = {}
        for shape in sorted(members, key=lambda shape: -sum(_marks(shape.traits))):
            if shape.cars:
                places.setdefault((-100, 0), []).extend(members[shape])
                continue
            given_up = self._given_up(shape)
            standing = -(_standing(shape.traits) - 50 * given_up)
            for turn, url in enumerate(sorted(members[shape], key=self._lot), shape.earlier_misses):
                places.setdefault((standing, min(turn, shape.earlier_misses + 64)), []).append(url)
        return [url for place in sorted(places) for url in places[place]]

    def worth_reading(self, url: str) -> bool:
        """A yes for a shape that has given no car spends one of its samples, once for each URL."""
        if self._pattern:
            return bool(self._pattern.search(url))
        shape = self._shape_of(url)
        if shape.cars or url in self._asked:
            return True
        promise, patience = self._promise(shape), self._patience(shape)
        if self._given_up(shape):
            allowed = promise > Promise.NONE and self._explored[promise] < EXPLORED_A_PASS
        else:
            allowed = shape.earlier_misses + shape.spent < patience.a_shape
            allowed &= self._spent[promise] < patience.a_pass
        if allowed:
            self._spend(url, shape)
        return allowed

    def record(self, url: str, is_car: bool) -> None:
        self._verdicts[url] = is_car
        if self._pattern:
            return
        shape = self._shape_of(url)
        if is_car:
            self._has_cars = True
            self._prove(shape)
        elif not shape.cars and url not in self._asked:
            self._spend(url, shape)

    def taken_for_car(self, url: str) -> bool:
        """Whether the page was a car's or, if it is unread, is shaped like those that were."""
        if self._pattern:
            return bool(self._pattern.search(url))
        if url in self._verdicts:
            return self._verdicts[url]
        shape = self._shape_of(url)
        traits = shape.traits
        if shape.cars or shape.earlier_misses or traits.promise < Promise.POSSIBLE or not traits.has_id:
            return bool(shape.cars)
        alike = traits.promise is Promise.LIKELY and (traits.depth, _marks(traits)) in self._car_marks
        return alike or _folder(traits) in self._car_folders

    def expects_car(self, url: str) -> bool:
        """Whether a page here that showed no car is a surprise, and so worth another look."""
        if self._pattern:
            return bool(self._pattern.search(url))
        shape = self._shape_of(url)
        if self._has_cars:
            return shape.cars >= max(1, shape.earlier_misses)
        return shape.traits.promise >= Promise.POSSIBLE

    def _shape_of(self, url: str) -> _Shape:
        if (shape := self._by_url.get(url)) is None:
            shape = self._by_url[url] = self._shape_with(traits_of(url))
        return shape

    def _shape_with(self, traits: Traits) -> _Shape:
        if (shape := self._shapes.get(traits)) is None:
            named = traits.section in self._sections or is_car_section(traits.section)
            general = traits if named else traits._replace(section="*")
            shape = self._shapes[traits] = self._shapes.setdefault(general, _Shape(general))
        return shape

    def _prove(self, shape: _Shape) -> None:
        if not shape.cars:
            self._spent[self._promise(shape)] -= shape.spent  # they were not wasted after all
            self._car_marks.add((shape.traits.depth, _marks(shape.traits)))
            if shape.traits.section not in ("", "*"):
                self._car_folders.add(_folder(shape.traits))
        shape.cars += 1

    def _spend(self, url: str, shape: _Shape) -> None:
        given_up = self._given_up(shape)
        (self._explored if given_up else self._spent)[self._promise(shape)] += 1
        shape.spent += not given_up
        self._asked.add(url)

    def _promise(self, shape: _Shape) -> Promise:
        """Whatever lies in the same folder as cars may well be one."""
        beside_cars = shape.traits.promise > Promise.UNLIKELY and _folder(shape.traits) in self._car_folders
        return max(Promise.POSSIBLE, shape.traits.promise) if beside_cars else shape.traits.promise

    def _given_up(self, shape: _Shape) -> bool:
        promise, patience = self._promise(shape), self._patience(shape)
        # A site with dozens of unpromising shapes is not worth a full sample of each.
        wasteful = (
            self._has_cars
            and promise < Promise.LIKELY
            and self._earlier_waste[promise] >= 2 * patience.a_pass
        )
        return shape.earlier_misses >= (min(patience.a_shape, 1) if wasteful else patience.a_shape)

    def _patience(self, shape: _Shape) -> Patience:
        return (PATIENCE if self._has_cars else PATIENCE_WITHOUT_CARS)[self._promise(shape)]

    def _lot(self, url: str) -> int:
        return (crc32(url.encode("utf-8", "replace")) + self._shuffle) * 2654435761 % 2**32


def _marks(traits: Traits) -> tuple[bool, bool, bool]:
    return traits.has_year, traits.has_make, traits.has_id


def _folder(traits: Traits) -> tuple[str, str, int]:
    return traits.host, traits.section, traits.depth


def _standing(traits: Traits) -> int:
    return 2 * traits.promise + all(_marks(traits))
