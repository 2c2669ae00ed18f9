"""The markup that a process has scanned. Any site's reader may use what another's has learnt.

When it is full it takes no more, and it keeps only what goes on being used. Forgetting is always safe: it
costs a scan and nothing else.
"""

from dataclasses import dataclass
from sys import getsizeof
from weakref import WeakSet

from crawl_assets.pages.markup.scanner import Found, Piece, Position

MOST_BYTES = 90 * 2**20
LONG_TOKEN = 2000
_PART_FOR_STEPS = 0.7  # the rest is kept for the runs that they will make
_PART_FOR_LONG_TOKENS = 0.4  # byte for byte, remembering a script or a style sheet saves the least
_MOST_WITH_AN_OPENING = 16
_SIFT_EVERY = 2048  # pages, or as soon as every reader has had two turns if room is short
_COST_OF_A_PASSAGE, _COST_OF_A_PIECE = 550, 350  # bytes, roughly, with their places and senses

Opening = tuple[Position, int]  # where a passage begins, and the hash of its first token


@dataclass(slots=True, eq=False)
class Passage:
    """What some bytes gave. A step is one token; a run is tokens that one comparison of bytes can pass."""

    opening: Opening
    before: Position | None  # None once it is forgotten
    source: bytes  # all that the scanner looked at, which may reach past its length
    length: int
    tokens: int
    after: Position
    found: Found
    used: bool = True  # since the last sifting


def run_of(steps: list[Passage], page: bytes, stop: int) -> Passage:
    """Joins the steps that end at `stop`."""
    length = reach = 0
    for step in steps:
        reach, length = max(reach, length + len(step.source)), length + step.length
    first, source = steps[0], page[stop - length : stop - length + reach]
    found = tuple([each for step in steps for each in step.found])
    return Passage(first.opening, first.before, source, length, len(steps), steps[-1].after, found)


class Memory:
    def __init__(self) -> None:
        self.passages: dict[Opening, tuple[Passage, ...]] = {}  # longest first
        self.readers: WeakSet[object] = WeakSet()
        self._costs: dict[Passage, int] = {}
        self._held = self._pages = 0

    @property
    def has_room_for_steps(self) -> bool:
        return self._held < MOST_BYTES * _PART_FOR_STEPS

    def turn_page(self) -> None:
        self._pages += 1
        turns = 2 * len(self.readers)
        if self._pages >= (max(turns, _SIFT_EVERY) if self.has_room_for_steps else turns):
            self._sift()

    def keep(self, passage: Passage) -> int:
        """Gives the bytes that it took, or 0 if there was no room."""
        cost = _COST_OF_A_PASSAGE + len(passage.source)
        for each in passage.found:
            cost += _COST_OF_A_PIECE + (getsizeof(each.text) if isinstance(each, Piece) else each.size)
        part = _PART_FOR_STEPS if passage.length < LONG_TOKEN else _PART_FOR_LONG_TOKENS
        if self._held + cost > MOST_BYTES * (part if passage.tokens == 1 else 1):
            return 0
        self._costs[passage] = cost
        self._held += cost
        if alike := self.passages.get(passage.opening):
            # The longest make way, and stay known only to the readers that expect them.
            ranked = sorted((passage, *alike), key=lambda each: -each.length)
            self.passages[passage.opening] = tuple(ranked[-_MOST_WITH_AN_OPENING:])
        else:
            self.passages[passage.opening] = (passage,)
        return cost

    def _sift(self) -> None:
        self._pages = 0
        for passage in list(self._costs):
            if not passage.used:
                self._forget(passage)
            passage.used = False

    def _forget(self, passage: Passage) -> None:
        self._held -= self._costs.pop(passage)
        if rest := tuple([each for each in self.passages.pop(passage.opening, ()) if each is not passage]):
            self.passages[passage.opening] = rest
        passage.before, passage.source, passage.found = None, b"", ()  # readers may still expect it


MEMORY = Memory()
