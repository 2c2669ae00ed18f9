"""A look at a page with no tree: the clues in a template's regions, and a count of all the others."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from operator import ne
from typing import Any, NamedTuple
from zlib import crc32

import frostwork

from crawl_assets.pages.data.records import MOST_RECORDS
from crawl_assets.pages.data.scripts import Script, joined, records_of
from crawl_assets.pages.sense import LONGEST_TEXT
from crawl_assets.pages.template import clues
from crawl_assets.pages.template.clues import COUNTRY, MASK, PRICE, STATUS, TOPICS, Clue, Clues, clues_in
from crawl_assets.vocabulary.notices import Notice

# What a region may hold, besides one field.
LABELS, LABELS_AFTER, HEADING = "labels", "labels after values", "heading"
DATA = "data"  # JSON in an attribute
ASIDE = "menus or other cars"  # where only a notice counts
CARD = "another car"  # where only a sentence does
STYLES = "styles"  # which may be all that hides a "Sold" ribbon
BEFORE_A_PRICE, AFTER_A_PRICE, _MOST_PRICES = 2, 4, 16  # texts that can be its captions
_MOST_SCRIPTS, _MOST_SHOWINGS = 500, 16
_MARKS = {Clue(STATUS, each.name) for each in (Notice.SOLD_MARK, Notice.RESERVED, Notice.AVAILABLE)}
_NOT_DATA = '[type*="ld+json" i], [type*="template" i], [type*="html" i]'
_ON_EVERY_PAGE = {
    "texts": "*:not(script, style, option)::text",
    "attributes": "meta::attr(content), link[itemprop]::attr(href), img::attr(alt), img::attr(title)",
    "pictures": 'img[src*="/sold"]::attr(src)',
    "json-ld": 'script[type*="ld+json" i]::text',
    "scripts": f"script:not({_NOT_DATA})::text",
    "canonical": 'link[rel="canonical" i]::attr(href)',
}


class Region(NamedTuple):
    selector: str
    holds: str

    @property
    def brief(self) -> str:
        """The end of its selector, for people."""
        return " > ".join(re.sub(r":not\(.*?\)", "", self.selector).split(" > ")[-3:])

    def clues_in(self, texts: list[str]) -> Iterable[Clue]:
        if self.holds == HEADING:
            return clues_in(" ".join(texts)[:LONGEST_TEXT], "name")
        if self.holds in (ASIDE, CARD):
            return ()
        if self.holds == STYLES:
            return [Clue(STATUS, str(crc32("".join(texts).encode())))]
        if self.holds == DATA:
            return _clues_in_data(Script("application/json", text.encode()) for text in texts)
        texts = _filled(texts)
        if self.holds in (LABELS, LABELS_AFTER):
            return _labelled(texts if self.holds == LABELS else texts[::-1])
        return [clue for text in texts for clue in clues_in(text, self.holds)]


@dataclass(slots=True)
class Glance:
    texts: list[str]  # all of the page's
    kinds: defaultdict[str, list[object]]  # by topic: where and how the page speaks of it
    values: defaultdict[str, list[Any]]  # by topic: what it says there
    canonical: str | None

    def add(self, place: object, found: Iterable[Clue]) -> None:
        for topic, kind, value in found:
            self.kinds[topic] += place, kind
            if value is not None:
                self.values[topic].append(value)


class Selectors:
    """A template's regions, compiled."""

    def __init__(self, regions: Sequence[Region]) -> None:
        self._regions = list(regions)
        self._without_cars: set[int] = set()  # a site repeats most of its scripts on every page
        self._page = frostwork.Page()
        for name, selector in _ON_EVERY_PAGE.items():
            self._page = self._page.field_all(name, selector)
        selectors = defaultdict(list)
        for at, region in enumerate(regions):  # asides may be nested, and one selector gives each text once
            for name in {CARD: (CARD, ASIDE), ASIDE: (ASIDE,)}.get(region.holds, (str(at),)):
                selectors[name].append(region.selector)
        for name, its in selectors.items():
            self._page = self._page.field_all(name, ", ".join(its))

    def glance(self, source: bytes) -> Glance:
        found = self._page.extract(source, encoding="utf-8").to_dict()
        texts = _filled(found["texts"])
        masked = _masked(texts)
        glance = Glance(texts, defaultdict(list), defaultdict(list), next(iter(found["canonical"]), None))
        kinds = Counter(_kinds(clues.kinds_in, masked))
        kinds.update(_kinds(clues.kinds_in_attribute, _masked(_filled(found["attributes"]))))
        kinds.subtract(clue for clue in _said(found.get(ASIDE)) if clue.topic != STATUS)
        kinds.subtract(clue for clue in _said(found.get(CARD)) if clue in _MARKS)
        prices: list[str] = []
        for at, region in enumerate(self._regions):
            if not (own := found.get(str(at))):
                continue
            priced = len(glance.values[PRICE])
            is_paired = region.holds in (LABELS, LABELS_AFTER)
            glance.add((at, _displaced(_filled(own), texts)) if is_paired else at, region.clues_in(own))
            if region.holds == STATUS:
                glance.kinds[STATUS] += at, len(own)
            elif region.holds in (PRICE, LABELS) and len(glance.values[PRICE]) > priced:
                prices += own
        glance.kinds[PRICE] += _captions(_filled(prices), texts, masked)
        countries = Counter({clue.kind: count for clue, count in kinds.items() if clue.topic == COUNTRY})
        glance.kinds[PRICE] += [country for country, count in countries.most_common() if count]
        glance.kinds[STATUS].append(len(found["pictures"]))
        for (topic, kind, _), count in sorted(kinds.items()):
            glance.kinds[topic] += (kind, count) if count else ()
        self._add_scripts(glance, found["json-ld"], found["scripts"])
        return glance

    def _add_scripts(self, glance: Glance, json_ld: list[str], others: list[str]) -> None:
        scripts = [Script("ld+json", text.encode()) for text in json_ld]
        for script in joined(scripts + [Script("", text.encode()) for text in others]):
            if (digest := hash(script)) not in self._without_cars:
                glance.add(script.media_type, its_clues := tuple(_clues_in_data([script])))
                if not its_clues and len(self._without_cars) < _MOST_SCRIPTS:
                    self._without_cars.add(digest)


def texts_in(regions: Sequence[Region], source: bytes) -> list[list[str]]:
    """A selector that frostwork does not support finds nothing."""
    return frostwork.extract(source, [region.selector for region in regions], "utf-8", strict=False)


def _filled(texts: list[str]) -> list[str]:
    filled = list(filter(None, map(str.strip, texts)))
    is_short = max(map(len, filled), default=0) <= LONGEST_TEXT
    return filled if is_short else [text[:LONGEST_TEXT] for text in filled]


def _masked(texts: list[str]) -> list[bytes]:
    return "\0".join(texts).encode().translate(MASK).split(b"\0")


def _kinds(kinds_in: Callable[[bytes], Clues], masked: list[bytes]) -> Iterator[Clue]:
    return chain.from_iterable(filter(None, map(kinds_in, masked)))


def _said(texts: list[str] | None) -> Iterable[Clue]:
    return _kinds(clues.kinds_in, _masked(_filled(texts))) if texts else ()


def _labelled(texts: list[str]) -> Iterator[Clue]:
    labelled = zip(texts, map(clues.label_in, _masked(texts)), strict=False)
    for (text, label), (value, its_label) in pairwise([*labelled, ("", None)]):
        if label == "":
            yield from clues_in(text, "")
        elif label == clues.A_NAME.kind:  # which may make the rows around it another car's
            yield clues.A_NAME
        elif label in TOPICS:  # a value may read like the next label, as the badge "Style" does
            yield Clue(TOPICS[label], f"{label} {its_label}")
            yield from clues_in(value, label)


def _displaced(own: list[str], texts: list[str]) -> int:
    """How many of a region's texts are moved along by others, which may part a label from its value."""
    runs = (texts[at : at + len(own)] for first in own[:1] for at in _showings(first, texts))
    return min((sum(map(ne, run, own)) for run in runs), default=0)


def _showings(text: str, texts: list[str]) -> Iterator[int]:
    at = -1
    for _ in range(min(texts.count(text), _MOST_SHOWINGS)):
        yield (at := texts.index(text, at + 1))


def _clues_in_data(scripts: Iterable[Script]) -> Iterator[Clue]:
    return clues.clues_in_records(list(islice(records_of(scripts), MOST_RECORDS)))


def _captions(own: list[str], texts: list[str], masked: list[bytes]) -> Iterator[tuple[int, str]]:
    """Those around each showing of a price, with how far before or after it they stand."""
    masks = dict(zip(own, _masked(own), strict=False))
    prices = (text for text, mask in masks.items() if clues_in(mask.decode(), PRICE))
    for text in islice(prices, _MOST_PRICES):
        for at in _showings(text, texts):
            for near in range(max(0, at - BEFORE_A_PRICE), min(len(masked), at + 1 + AFTER_A_PRICE)):
                if caption := clues.as_caption(masked[near]):
                    yield near - at, caption
