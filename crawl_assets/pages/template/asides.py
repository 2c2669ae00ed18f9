"""The boxes on a page that the judge sets aside: menus and other cars."""

from collections.abc import Iterable
from itertools import filterfalse

from crawl_assets.pages.judging.subject import Subject
from crawl_assets.pages.markup.places import Look, look_of
from crawl_assets.pages.template.paths import around, path_to, with_holders
from crawl_assets.pages.tree import Element

_MOST_BOXES = 50


class Asides:
    def __init__(self, subject: Subject) -> None:
        self._pieces = subject.page.pieces
        self._own = {each for at in subject.own for each in with_holders(self._pieces[at].element)}
        self._own_paths: dict[Look, str] = {}  # a line each
        self._other_cars = {*self._boxes(subject.sidelines), *(cards := self._boxes(subject.cards))}
        # A banner could be taken for a card that is only a <div>.
        self.cards = [one for one in cards if (one.get("class") or one.tag != "div") and self._is_apart(one)]

    def box_around(self, element: Element) -> Element | None:
        """The outermost one."""
        for box in filterfalse(self._own.__contains__, reversed(with_holders(element))):
            is_marked = box in self._other_cars or look_of(box).traits & {"menu", "aside"}
            if is_marked and self._is_apart(box):
                return box
        return None

    def _boxes(self, spans: Iterable[range]) -> list[Element]:
        ends = [(self._pieces[span[0]], self._pieces[span[-1]]) for span in spans if span]
        return [around(first.element, last.element) for first, last in ends[:_MOST_BOXES]]

    def _is_apart(self, box: Element) -> bool:
        """Whether its selector finds nothing of the page's own car."""
        if (look := look_of(box)) not in self._own_paths:
            alike = (each for each in self._own if each.tag == box.tag and look_of(each) == look)
            self._own_paths[look] = "".join(f" {path_to(each)}\n" for each in alike)
        return f" {path_to(box)}\n" not in self._own_paths[look]
