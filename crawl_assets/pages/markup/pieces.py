"""One walk of the tree, which gives its runs of text and the facts in its attributes, in order."""

import re
from dataclasses import dataclass
from itertools import islice

from lxml import etree

from crawl_assets.pages.data.scripts import Script
from crawl_assets.pages.markup.attributes import (
    PLAIN_ATTRIBUTES,
    TAGS_WITH_FACTS,
    facts_in,
    words_of_icon,
    words_of_picture,
)
from crawl_assets.pages.markup.places import TOP, Look, Place, look_of, place_inside
from crawl_assets.pages.sense import LONGEST_TEXT, NO_SENSE, Sense, sense_of, tidied
from crawl_assets.pages.tree import WITHOUT_TEXT, Element
from crawl_assets.vocabulary.normalise import one_line

MOST_ELEMENTS = 30_000
SORTING = "sorting"  # the field of a menu that orders a list
_PASSED_OVER = WITHOUT_TEXT | {"nav"}  # a menu says nothing of the car, and can be most of a page
# A footnote's mark would part a label from its value.
_FOOTNOTE = re.compile(r"\[[A-Z]?\d{0,2}\]")
_RAISED_FOOTNOTE = re.compile(r"[*^#†~]*\d\d?(?:[, ]+\d\d?)*")
# As in {{#sold}} or {% if sold %}: a script that we do not run decides whether what follows shows.
_OPENS_A_CONDITION = re.compile(r"\{\{ ?[#^]|\{%-? ?if |\{\{if ")
_SORTS = re.compile(r"(?i)(?<!re)sort|order[-_]?by")  # in a menu's name, id or class
_HIDDEN = frozenset(["hidden"])
_WORDIEST_LINE = 7  # of a label, a price or a card
_SAYS_SOMETHING = re.compile(r"[\w$£€₹]")


@dataclass(slots=True)
class Piece:
    """One run of text, or one fact from an attribute."""

    text: str
    place: Place
    sense: Sense
    element: Element  # that holds it
    field: str | None = None  # for a fact
    origin: str | None = None  # for a fact

    @property
    def is_set_as_a_label(self) -> bool:
        """By a colon or a cell, whether or not we know its words."""
        return self.text.endswith(":") or self.place.tag == "td" or self.place.is_a_term

    @property
    def is_prose(self) -> bool:
        return len(self.text.split()) > _WORDIEST_LINE


class Walk:
    def __init__(self, root: Element) -> None:
        self.pieces: list[Piece] = []
        self.common_ancestor_depths: list[int] = []  # of each piece with the one before
        self.data: list[Script] = []  # JSON held in attributes
        self._open: list[Element] = []
        self._places = [TOP]  # of the open elements, as far down as any text has needed
        self._common_depth = 0
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in islice(walk, 2 * MOST_ELEMENTS):
            if event == "end":
                if len(self._places) > len(self._open):
                    self._common_depth = min(self._common_depth, self._places.pop().depth - 1)
                self._open.pop()
                text = element.tail
            else:
                self._open.append(element)
                tag, text = str(element.tag), element.text
                if tag in _PASSED_OVER and not self._enters(tag, element):
                    walk.skip_subtree()
                    continue
                if tag in TAGS_WITH_FACTS or not PLAIN_ATTRIBUTES.issuperset(element.keys()):
                    self._add_attributes(tag, dict(element.items()))
            if text and not text.isspace():
                self._add_text(text)

    def _enters(self, tag: str, element: Element) -> bool:
        if tag == "title" and (title := _words(element.text or "")):
            self._add(title, NO_SENSE, "page_title", "title")
        if tag == "svg":
            uses = (value for use in element.iterchildren("use") for value in use.values())
            if words := words_of_icon(" ".join([element.get("class", ""), *uses])[:200]):
                self._add_text(words)
        if tag == "select" and any(map(_SORTS.search, element.values())):
            self._add("", NO_SENSE, SORTING, "form field")
        return tag == "nav" and next(element.iter("h1", "main"), None) is not None

    def _add_attributes(self, tag: str, attributes: dict[str, str]) -> None:
        for field, value, origin in facts_in(tag, attributes):
            if field == "data":
                self.data.append(Script("application/json", value.encode()))
            else:
                self._add(one_line(value[:LONGEST_TEXT]), NO_SENSE, field, origin)
        if words := words_of_picture(tag, attributes):
            self._add_text(words)

    def _add_text(self, text: str) -> None:
        place = self._place()
        if "{" in text and place.parent and _OPENS_A_CONDITION.search(text):
            place = self._places[-1] = place_inside(place.parent, Look(place.tag, traits=_HIDDEN))
        in_menu_link = place.link > place.menu > 0 and place.heading != 1 and "+" not in text
        is_raised_mark = place.tag == "sup" and _RAISED_FOOTNOTE.fullmatch(text.strip()[:20])
        if not (in_menu_link or is_raised_mark) and (words := _words(text)):
            self._add(words, sense_of(words))

    def _add(self, text: str, sense: Sense, field: str | None = None, origin: str | None = None) -> None:
        self.pieces.append(piece := Piece(text, self._place(), sense, self._open[-1], field, origin))
        self.common_ancestor_depths.append(self._common_depth)
        self._common_depth = piece.place.depth

    def _place(self) -> Place:
        places = self._places
        for element in self._open[len(places) - 1 :]:
            places.append(place_inside(places[-1], look_of(element)))
        return places[-1]


def _words(text: str) -> str:
    words = tidied(text.strip()[: 4 * LONGEST_TEXT])[:LONGEST_TEXT]
    return words if _SAYS_SOMETHING.search(words) and not _FOOTNOTE.fullmatch(words) else ""
