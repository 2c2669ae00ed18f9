"""One walk of the tree, which gives its runs of text and the facts in its attributes, in order."""

import re
from dataclasses import dataclass
from itertools import islice

from lxml import etree

from crawl_assets.pages.data.scripts import Script
from crawl_assets.pages.markup.attributes import facts_in, words_of_picture
from crawl_assets.pages.markup.places import Place, look_of
from crawl_assets.pages.sense import NO_SENSE, Sense, sense_of
from crawl_assets.pages.tree import WITHOUT_TEXT, Element
from crawl_assets.vocabulary.normalise import one_line

MOST_ELEMENTS = 30_000
_LONGEST_TEXT = 1500
_SAYS_SOMETHING = re.compile(r"[\w$£€₹]")


@dataclass(slots=True)
class Piece:
    """One run of text, or one fact from an attribute."""

    text: str
    place: Place
    common_depth: int  # of the deepest element that holds both this and the piece before
    sense: Sense = NO_SENSE
    field: str | None = None  # for a fact
    origin: str | None = None  # for a fact


class Walk:
    def __init__(self, root: Element) -> None:
        self.pieces: list[Piece] = []
        self.data: list[Script] = []  # JSON held in attributes
        self._open: list[Element] = []
        self._places = [Place()]  # of the open elements, as far down as any text has needed
        self._common_depth = 0
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in islice(walk, 2 * MOST_ELEMENTS):
            if event == "end":
                self._close(element)
            elif not self._enter(element):
                walk.skip_subtree()

    def _enter(self, element: Element) -> bool:
        """Says whether to go on to what it holds."""
        self._open.append(element)
        tag = str(element.tag)
        if tag == "title" and (title := _words(element.text or "")):
            self._add(title, NO_SENSE, "page_title", "title")
        # A menu says nothing of the car, and can be most of a page.
        if tag in WITHOUT_TEXT or (tag == "nav" and next(element.iter("h1", "main"), None) is None):
            return False
        if attributes := dict(element.items()):
            for field, value, origin in facts_in(tag, attributes):
                if field == "data":
                    self.data.append(Script("application/json", value.encode()))
                else:
                    self._add(one_line(value[:_LONGEST_TEXT]), NO_SENSE, field, origin)
            self._add_text(words_of_picture(tag, attributes))
        self._add_text(element.text)
        return True

    def _close(self, element: Element) -> None:
        self._open.pop()
        depth = len(self._open)
        del self._places[depth + 1 :]
        if depth < self._common_depth:
            self._common_depth = depth
        self._add_text(element.tail)

    def _add_text(self, text: str | None) -> None:
        if text and not text.isspace():
            place = self._place()
            in_menu_link = place.link > place.menu > 0 and place.heading != 1 and "+" not in text
            if not in_menu_link and (words := _words(text)):
                self._add(words, sense_of(words))

    def _add(self, text: str, sense: Sense, field: str | None = None, origin: str | None = None) -> None:
        place = self._place()
        self.pieces.append(Piece(text, place, self._common_depth, sense, field, origin))
        self._common_depth = place.depth

    def _place(self) -> Place:
        places = self._places
        for element in self._open[len(places) - 1 :]:
            places.append(places[-1].inside(look_of(element)))
        return places[-1]


def _words(text: str) -> str:
    words = one_line(text.strip()[: 4 * _LONGEST_TEXT]).lstrip(":•|· ")[:_LONGEST_TEXT]
    return words if words[:1].isalnum() or _SAYS_SOMETHING.search(words) else ""
