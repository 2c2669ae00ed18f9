"""Finds the regions of a page that hold what the judge read there."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Set
from itertools import islice, pairwise
from typing import Any, NamedTuple, cast

from crawl_assets.pages.markup.attributes import facts_in, words_of_picture
from crawl_assets.pages.markup.places import look_of
from crawl_assets.pages.sense import sense_of
from crawl_assets.pages.template.clues import LONGEST_TEXT, ODOMETER, PRICE, STATUS, TOPICS, clues_in, tidied
from crawl_assets.pages.template.regions import DATA, HEADING, LABELS, LABELS_AFTER, STYLES, Region
from crawl_assets.pages.tree import WITHOUT_TEXT, Element, Tree
from crawl_assets.vocabulary.notices import Notice

Wanted = Mapping[str, Set[Any]]  # by topic: the judge's values

_MOST_TEXTS = _MOST_ELEMENTS = 5000
_LONGEST_VALUE = 120
_HEADINGS = ("h1", "h2", "h3", "h4")
# An attribute's value as far as a serial number, an address, or anything that CSS would need escaped.
_STEADY = re.compile(r'(?:(?!\d{4}|post-\d|url\()[^"\\\x00-\x1f]){0,200}')
_NAME = re.compile(r"[a-z][a-z0-9-]*")


class Text(NamedTuple):
    words: str
    element: Element
    is_aside: bool  # in a menu, a link or another car's card


def texts_of(tree: Tree) -> list[Text]:
    """Each run of text, with the element that holds it."""
    aside: dict[Element | None, bool] = {None: False}
    wrappers = set(next(tree.root.iter("h1"), tree.root).iterancestors())
    for element in tree.root.iter():
        is_marked = not look_of(element).traits.isdisjoint(("menu", "aside", "link"))
        aside[element] = aside[element.getparent()] or (is_marked and element not in wrappers)
    texts = []
    for text in islice(cast("list[Any]", tree.root.xpath("//text()[normalize-space()]")), _MOST_TEXTS):
        element = text.getparent().getparent() if text.is_tail else text.getparent()
        if element is not None and element.tag not in WITHOUT_TEXT and (words := tidied(text[:LONGEST_TEXT])):
            texts.append(Text(words, element, aside[element]))
    return texts


def path_to(element: Element) -> str:
    """A selector that stops matching when the element, or one that holds it, is moved, hidden or restyled."""
    steps = [each for each in (element, *element.iterancestors()) if each.tag not in ("html", "body", "head")]
    return " > ".join(map(_step, reversed(steps))) or "body"


def _step(element: Element) -> str:
    step = str(element.tag) if _NAME.fullmatch(str(element.tag)) else "*"
    for name in ("class", "id", "itemprop", "name", "property", "style", "hidden", "open", "aria-hidden"):
        value = element.get(name)
        if value is None:
            step += f":not([{name}])" if name in ("class", "style", "hidden") else ""
        elif (steady := cast("re.Match[str]", _STEADY.match(value))[0]) == value:
            step += f'[{name}="{value}"]'
        else:
            step += f'[{name}^="{steady}"]' if steady else f"[{name}]"
            step += "".join(f':not([{name}*="{word}"])' for word in ("hid", "none") if word not in value)
    return step


def _says(text: str, field: str, wanted: Wanted) -> bool:
    return any(clue.value in wanted.get(clue.topic, ()) for clue in clues_in(text, field))


def watched_regions(tree: Tree, texts: list[Text], wanted: Wanted) -> Iterator[Region]:
    """Those that can change the judge's mind: names, labels, the price, notices, and marked fields."""
    yield Region("head > title::text", HEADING)
    rows = []
    for (words, element, is_aside), following in pairwise([*texts, Text("", tree.root, True)]):
        sense = sense_of(words)
        if sense.notice not in (None, Notice.AVAILABLE, Notice.OTHER_CARS):
            yield Region(f"{path_to(element)}::text", STATUS)
            if not is_aside and sense.notice is not Notice.POA:
                yield Region('style::text, [class*="sold"]::attr(class)', STYLES)
        if is_aside:
            continue
        for field, _ in sense.loose:
            if field in TOPICS and not wanted.get(TOPICS[field]):
                yield Region(f"{path_to(element)}::text", field)
        if sense.amounts and _says(words, PRICE, wanted):
            yield Region(f"{path_to(element)}::text", PRICE)
        elif sense.pairs and clues_in(words, ""):
            rows.append(element)
        elif sense.label in TOPICS and (
            not wanted.get(TOPICS[sense.label]) or _says(following.words, sense.label, wanted)
        ):
            rows.append(_holding(element, following.element))
    tables = Counter(row.getparent() for row in rows)
    for row in rows:  # each selector costs time on every page, so one serves a whole table
        table = row.getparent()
        yield Region(f"{path_to(table if table is not None and tables[table] > 1 else row)} ::text", LABELS)
    if (heading := next(tree.root.iter("h1"), None)) is not None:
        yield Region(f"{path_to(heading)} ::text", HEADING)
    for region, text in _marked(tree):
        topic = TOPICS.get(region.holds, "")
        if topic == STATUS or not wanted.get(topic) or (topic == PRICE and _says(text, region.holds, wanted)):
            yield region


def other_regions(tree: Tree, texts: list[Text], wanted: Wanted) -> Iterator[Region]:
    """Anywhere that holds one of these values, the likeliest first."""
    for region, text in _marked(tree):
        if region.holds in (DATA, "image_url") or _says(text, region.holds, wanted):
            yield region
    for heading in islice(tree.root.iter(*_HEADINGS), 50):
        if _says(" ".join(map(str, heading.itertext()))[:LONGEST_TEXT], "name", wanted):
            yield Region(f"{path_to(heading)} ::text", HEADING)
    fields = ["odometer" if topic == ODOMETER else topic for topic in wanted]
    for at, (words, element, _) in sorted(enumerate(texts), key=lambda each: each[1].is_aside):
        sense, earlier = sense_of(words), texts[at - 1]
        if sense.label in TOPICS and _says(earlier.words, sense.label, wanted):
            yield Region(f"{path_to(_holding(element, earlier.element))} ::text", LABELS_AFTER)
        if sense.name and _says(words, "name", wanted):
            yield Region(f"{path_to(element)}::text", "name")
        for field in fields if len(words) <= _LONGEST_VALUE or sense.distances else ():
            if _says(words, field, wanted):
                yield Region(f"{path_to(element)}::text", field)


def _marked(tree: Tree) -> Iterator[tuple[Region, str]]:
    """The elements and attributes whose own names say which field they hold, and their text."""
    for element in islice(tree.root.iter(), _MOST_ELEMENTS):
        if attributes := dict(element.items()):
            if element.tag == "img" and words_of_picture("img", attributes) == "Sold":
                yield Region(f"{path_to(element)}::attr(src)", STATUS), ""
            if (field := look_of(element).field) in TOPICS and not len(element):
                yield Region(f"{path_to(element)}::text", field), (element.text or "")[:LONGEST_TEXT]
            for field, value, _ in facts_in(str(element.tag), attributes):
                name = next((name for name, each in attributes.items() if each == value), "")
                if (field in TOPICS or field == DATA) and field != "canonical_url" and _NAME.fullmatch(name):
                    yield Region(f"{path_to(element)}::attr({name})", field), value[:LONGEST_TEXT]


def _holding(one: Element, other: Element) -> Element:
    around = {other, *other.iterancestors()}
    return next(each for each in (one, *one.iterancestors()) if each in around)
