"""What a page has shown so far, kept so that nothing is lost when a step replaces it."""

from collections.abc import Hashable
from dataclasses import dataclass

from resources.fetcher import Reply

MOST_BYTES = 100 * 1024 * 1024
FEW = 2  # a counter or a button's label changes this much, with no car coming or going


@dataclass(frozen=True, slots=True)
class View:
    page: Reply
    links: frozenset[str]
    lines: frozenset[str]


class Snapshots:
    def __init__(self) -> None:
        self.links_left = False  # in the last view
        self._views: list[View] = []
        self._places: dict[Hashable, int] = {}  # of each frame's latest view
        self._links: set[str] = set()
        self._lines: set[str] = set()

    @property
    def pages(self) -> tuple[Reply, ...]:
        return tuple(view.page for view in self._views)

    @property
    def is_full(self) -> bool:
        return sum(len(view.page.body) for view in self._views) > MOST_BYTES

    def add(self, frame: Hashable, view: View) -> bool:
        """True if it shows something new."""
        last = self._views[self._places[frame]] if frame in self._places else None
        self.links_left = last is not None and len(last.links - view.links) > FEW
        if last and len(last.links - view.links) + len(last.lines - view.lines) <= FEW:
            self._views[self._places[frame]] = view
        else:
            self._places[frame] = len(self._views)
            self._views.append(view)
        is_new = not view.links <= self._links or len(view.lines - self._lines) > FEW
        self._links |= view.links
        self._lines |= view.lines
        return is_new
