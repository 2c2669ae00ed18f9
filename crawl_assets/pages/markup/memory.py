"""The markup that a process has scanned, and each reader's share of the room for it.

Any reader may use what another has learnt. Forgetting is always safe: it costs a scan and nothing else.
"""

from dataclasses import dataclass
from sys import getsizeof

from crawl_assets.pages.markup.scanner import Found, Piece, Position

MOST_BYTES = 90 * 2**20  # for all readers together
MOST_BYTES_EACH = 6 * 2**20
LONG_TOKEN = 2000
_MOST_WITH_AN_OPENING = 16
_PART_FOR_STEPS = 0.7  # the rest is kept for the runs that they will make
_PART_FOR_LONG_TOKENS = 0.25  # byte for byte, remembering a script or a style sheet saves the least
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
    used: bool = False  # since its keeper last sifted

    @property
    def is_long_token(self) -> bool:
        return self.length >= LONG_TOKEN and self.tokens == 1


PASSAGES: dict[Opening, tuple[Passage, ...]] = {}  # longest first


@dataclass(slots=True)
class _Pool:
    shares: set["Share"]
    held: int = 0


_POOL = _Pool(set())


class Share:
    """What one reader has added. When it is full it adds no more, and keeps what is of use."""

    def __init__(self) -> None:
        self.pages = self.held = 0
        self.has_room = False  # for steps
        self.is_short_of_room = False  # or ever has been
        self._most = self._in_long_tokens = 0
        self._kept: dict[Passage, int] = {}  # each with its cost
        _POOL.shares.add(self)

    def turn_page(self) -> None:
        self.pages += 1
        equal = MOST_BYTES // len(_POOL.shares)
        # While room is plentiful a reader may exceed its equal part, and keep that until room is scarce.
        plentiful, scarce = _POOL.held < MOST_BYTES / 2, _POOL.held > MOST_BYTES * 0.95
        most = min(MOST_BYTES_EACH, MOST_BYTES if plentiful else equal if scarce else max(equal, self.held))
        # Every other page: one to learn a step, and one to show whether it comes again.
        if self.pages % 2 and (not self.has_room or self.held > most):
            self._sift(most)
        self._most = min(most, self.held + MOST_BYTES - _POOL.held)
        self._count(0)

    def keep_step(self, step: Passage) -> None:
        self._keep(step)
        self.is_short_of_room |= not self.has_room

    def keep_run(self, parts: list[Passage], page: bytes, stop: int) -> Passage | None:
        """Joins the passages that end at `stop`, if there is room."""
        length = reach = tokens = 0
        for part in parts:
            reach = max(reach, length + len(part.source))
            length, tokens = length + part.length, tokens + part.tokens
        first, source = parts[0], page[stop - length : stop - length + reach]
        found = tuple([each for part in parts for each in part.found])
        run = Passage(first.opening, first.before, source, length, tokens, parts[-1].after, found, used=True)
        if not self.has_room:  # the run stands in for its parts, and costs less
            for part in self._kept.keys() & parts:
                self._forget(part)
        return run if self._keep(run) else None

    def give_back(self) -> None:
        for passage in list(self._kept):
            self._forget(passage)
        _POOL.shares.discard(self)

    def _keep(self, passage: Passage) -> bool:
        cost = _COST_OF_A_PASSAGE + len(passage.source)
        for each in passage.found:
            cost += _COST_OF_A_PIECE + (getsizeof(each.text) if isinstance(each, Piece) else each.size)
        if self.held + cost > self._most:
            return False
        if passage.is_long_token:
            if self._in_long_tokens + cost > self._most * _PART_FOR_LONG_TOKENS:
                return False
            self._in_long_tokens += cost
        self._kept[passage] = cost
        self._count(cost)
        if alike := PASSAGES.get(passage.opening):
            # The longest make way, and stay known only to the reader that made them.
            ranked = sorted((passage, *alike), key=lambda each: -each.length)
            PASSAGES[passage.opening] = tuple(ranked[-_MOST_WITH_AN_OPENING:])
        else:
            PASSAGES[passage.opening] = (passage,)
        return True

    def _count(self, cost: int) -> None:
        self.held += cost
        _POOL.held += cost
        self.has_room = self.held < self._most * _PART_FOR_STEPS

    def _sift(self, most: int) -> None:
        for passage in list(self._kept):
            if not passage.used:
                self._forget(passage)
            passage.used = False
        while self.held > most:
            self._forget(next(reversed(self._kept)))

    def _forget(self, passage: Passage) -> None:
        cost = self._kept.pop(passage)
        self._count(-cost)
        self._in_long_tokens -= cost if passage.is_long_token else 0
        if rest := tuple([each for each in PASSAGES.pop(passage.opening, ()) if each is not passage]):
            PASSAGES[passage.opening] = rest
        passage.before, passage.source, passage.found = None, b"", ()  # readers may still expect it
