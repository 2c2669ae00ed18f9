"""Finds the regions of a page that hold what the judge read there."""

from collections.abc import Iterator, Mapping, Set
from itertools import islice, pairwise
from typing import Any, NamedTuple, cast

from crawl_assets.pages.judging.figures import PLAIN, POSSIBLE, figures_in
from crawl_assets.pages.judging.other_values import is_in_another_section
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.pages.markup.attributes import facts_in, words_of_picture
from crawl_assets.pages.markup.places import look_of
from crawl_assets.pages.sense import LONGEST_TEXT, sense_of, tidied
from crawl_assets.pages.template.asides import Asides
from crawl_assets.pages.template.clues import CAPTION, ODOMETER, PRICE, STATUS, TOPICS, clues_in
from crawl_assets.pages.template.paths import PLAIN_NAME, around, path_to, with_holders
from crawl_assets.pages.template.regions import (
    AFTER_A_PRICE,
    ASIDE,
    BEFORE_A_PRICE,
    CARD,
    DATA,
    HEADING,
    LABELS,
    LABELS_AFTER,
    STYLES,
    Region,
)
from crawl_assets.pages.tree import WITHOUT_TEXT, Element, Tree
from crawl_assets.vocabulary.notices import Notice

Wanted = Mapping[str, Set[Any]]  # by topic: the judge's values

_MOST_TEXTS, _MOST_ELEMENTS, _MOST_HEADINGS, _MOST_ROWS = 5000, 10_000, 50, 200
_LONGEST_VALUE = 120


class Text(NamedTuple):
    words: str
    element: Element


def texts_of(tree: Tree) -> list[Text]:
    """Each run of text, with the element that holds it."""
    texts = []
    for text in islice(cast("list[Any]", tree.root.xpath("//text()[normalize-space()]")), _MOST_TEXTS):
        element = text.getparent().getparent() if text.is_tail else text.getparent()
        if element is not None and element.tag not in WITHOUT_TEXT and (words := tidied(text[:LONGEST_TEXT])):
            texts.append(Text(words, element))
    return texts


def words_in(element: Element) -> str:
    return tidied(" ".join(map(str, element.itertext()))[:LONGEST_TEXT])


class Finder:
    def __init__(self, subject: Subject, wanted: Wanted) -> None:
        self._subject, tree = subject, subject.page.tree
        self._wanted, self._texts = wanted, texts_of(tree)
        self._elements = list(islice(tree.root.iter(), _MOST_ELEMENTS))
        headings = sorted(islice(tree.root.iter("h1", "h2", "h3", "h4"), _MOST_HEADINGS), key=lambda h: h.tag)
        self._headings = [each for each in headings if _says(words_in(each), "name", wanted)]
        self._around_the_car = {*with_holders(self._headings[0] if self._headings else tree.root)}
        self._asides = Asides(subject)
        self._in_cards = {each for card in self._asides.cards for each in card.iter()}
        self._aside: set[Element | None] = {*self._in_cards}  # and menus and links, with all that they hold
        for element in self._elements:
            is_marked = not look_of(element).traits.isdisjoint(("menu", "aside", "link"))
            if element.getparent() in self._aside or (is_marked and element not in self._around_the_car):
                self._aside.add(element)

    def watched(self) -> Iterator[Region]:
        """Those that can change the judge's mind: names, notices, the price, labels and marked fields."""
        yield Region("head > title::text", HEADING)
        yield from (_all_in(heading, HEADING) for heading in self._headings[:1])
        yield from self._notices()
        yield from self._set_aside()
        yield from self._prices()
        yield from self._rivals()
        yield from self._labels()
        for region, text, element in self._marked():
            topic = TOPICS.get(region.holds, "")
            is_price = topic == PRICE and _says(text, region.holds, self._wanted)
            if topic == STATUS or (element not in self._aside and (is_price or not self._wanted.get(topic))):
                yield region

    def holding(self, wanted: Wanted) -> Iterator[Region]:
        """Anywhere that has one of these values, the likeliest first."""
        for region, text, element in self._marked():
            if element not in self._aside and (
                region.holds == "image_url" or _says(text, region.holds, wanted)
            ):
                yield region
        yield from (_all_in(heading, HEADING) for heading in self._headings)
        fields = ["odometer" if topic == ODOMETER else topic for topic in wanted]
        pairs = sorted(pairwise(self._texts), key=lambda pair: pair[1].element in self._aside)
        for before, (words, element) in pairs:
            if (label := sense_of(words).label) and _says(before.words, label, wanted):
                yield _both(before.element, element, LABELS_AFTER)
        for words, element in sorted(self._texts, key=lambda text: text.element in self._aside):
            sense = sense_of(words)
            tried = [*fields] if len(words) <= _LONGEST_VALUE or sense.distances else []
            for field in ["name", *tried] if sense.name else tried:
                if _says(words, field, wanted):
                    yield _text_of(element, field)

    def _notices(self) -> Iterator[Region]:
        for words, element in self._texts:
            notice = sense_of(words).notice
            if notice not in (None, Notice.AVAILABLE, Notice.OTHER_CARS) and element not in self._in_cards:
                yield _text_of(element, STATUS)
                if element not in self._aside and notice is not Notice.POA:
                    yield Region('style::text, [class*="sold"]::attr(class)', STYLES)

    def _set_aside(self) -> Iterator[Region]:
        """Cards, and the other boxes with facts that are not this car's."""
        yield from (_all_in(card, CARD) for card in self._asides.cards)
        boxed: set[Element] = set()
        for words, element in self._texts:
            sense = sense_of(words)
            labels_a_gap = sense.label in TOPICS and not self._wanted.get(TOPICS[sense.label])
            is_a_fact = labels_a_gap or sense.amounts or sense.pairs or sense.loose or sense.distances
            if is_a_fact and element not in boxed and (box := self._asides.box_around(element)) is not None:
                boxed.update(box.iter())
                yield _all_in(box, CARD if box in self._asides.cards else ASIDE)
        self._aside |= boxed

    def _prices(self) -> Iterator[Region]:
        """The price, the captions that a page may hide, and its rivals in the same box."""
        own = self._own_texts()
        figures = (text for text in own if sense_of(text.words).amounts or text.words[0].isdigit())
        prices = {element for words, element in figures if _says(words, PRICE, self._wanted)}
        boxes = {element.getparent() for element in prices} - self._around_the_car
        for at, (words, element) in enumerate(own):
            is_rival = sense_of(words).amounts and clues_in(words, PRICE) and element.getparent() in boxes
            if is_rival or element in prices:
                yield _text_of(element, PRICE)
            if element in prices:
                beside = own[max(0, at - BEFORE_A_PRICE) : at + 1 + AFTER_A_PRICE]
                yield from (_text_of(each.element, CAPTION) for each in beside if _is_a_caption(each.words))

    def _rivals(self) -> Iterator[Region]:
        """The amounts and distances that the judge might have taken, had they been of another size."""
        subject, pieces = self._subject, self._subject.page.pieces
        for figure in figures_in(subject):
            if figure.strength >= (POSSIBLE if subject.is_near(figure.at) else PLAIN):
                yield _text_of(pieces[figure.at].element, PRICE)
        for at in subject.own:
            stands_alone = any(alone for _, alone in pieces[at].sense.distances)
            if stands_alone and not is_in_another_section(subject, at):
                yield _text_of(pieces[at].element, "odometer")

    def _labels(self) -> Iterator[Region]:
        """Those that gave a value, and those of fields that this car lacks and another may have."""
        wanted, rows, own = self._wanted, [], self._own_texts()
        for (words, element), following in pairwise([*own, *own[-1:]]):
            sense = sense_of(words)
            for field, _ in sense.loose:
                if field in TOPICS and not wanted.get(TOPICS[field]):
                    yield _text_of(element, field)
            if sense.pairs and not sense.amounts and clues_in(words, ""):
                rows.append((element, element))
            elif sense.label in TOPICS and (
                not wanted.get(TOPICS[sense.label]) or _says(following.words, sense.label, wanted)
            ):
                rows.append((element, following.element))
        tables = [with_holders(around(*row))[:2][-1] for row in rows[:_MOST_ROWS]]
        for row, table in zip(rows, tables, strict=False):
            # Each selector costs time on every page, so one serves a whole table.
            is_table = tables.count(table) > 1 and table not in self._around_the_car
            yield _all_in(table, LABELS) if is_table else _both(*row, LABELS)

    def _own_texts(self) -> list[Text]:
        return [text for text in self._texts if text.element not in self._aside]

    def _marked(self) -> Iterator[tuple[Region, str, Element]]:
        """The elements and attributes whose own names say which field they hold, and their text."""
        for element in self._elements:
            if not (attributes := dict(element.items())):
                continue
            if element.tag == "img" and words_of_picture("img", attributes) == "Sold":
                yield Region(f"{path_to(element)}::attr(src)", STATUS), "", element
            if (field := look_of(element).field) in TOPICS and not len(element):
                yield _text_of(element, field), words_in(element), element
            for field, value, _ in facts_in(str(element.tag), attributes):
                name = next((name for name, each in attributes.items() if each == value), "")
                if (field in TOPICS or field == DATA) and PLAIN_NAME.fullmatch(name):
                    yield Region(f"{path_to(element)}::attr({name})", field), value[:LONGEST_TEXT], element


def _is_a_caption(words: str) -> bool:
    return bool(not sense_of(words).amounts and clues_in(words, CAPTION))


def _says(text: str, field: str, wanted: Wanted) -> bool:
    return any(clue.value in wanted.get(clue.topic, ()) for clue in clues_in(text, field))


def _text_of(element: Element, holds: str) -> Region:
    return Region(f"{path_to(element)}::text", holds)


def _both(one: Element, other: Element, holds: str) -> Region:
    return Region(", ".join(dict.fromkeys(f"{path_to(each)}::text" for each in (one, other))), holds)


def _all_in(element: Element, holds: str) -> Region:
    return Region(f"{path_to(element)} ::text", holds)
