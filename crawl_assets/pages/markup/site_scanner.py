"""Scans one site's pages, learning the markup that they share so as not to scan it again.

The scanner is a pure function of a position and some bytes. So when a page has, at the same position, the
very bytes that an earlier page had, the earlier result is the result, whichever site that page was on.
Nothing is assumed about the rest: a sold banner is new bytes, and is scanned like any others.
"""

from collections.abc import Iterator

from crawl_assets.pages.data.scripts import Script
from crawl_assets.pages.markup import lists, memory
from crawl_assets.pages.markup.memory import LONG_TOKEN, Passage, run_of
from crawl_assets.pages.markup.scanner import (
    MOST_TOKENS,
    START,
    TOKEN,
    Piece,
    bytes_seen_past,
    scan_into,
    step,
)

MOST_BYTES_EACH = 6 * 2**20
# A lesson is a page learnt with room to spare. After a few, a new long token is a page's own data, and then
# little is new but each car's own values. Later pages are learnt in pairs: a step, then its run.
_LESSONS_WITH_LONG_TOKENS, _LESSONS, _THEN_LEARN_EVERY = 3, 5, 32
_LONGEST_RUN = 128
_MOST_EXPECTED = 3
_LOOK_FOR_LISTS_EVERY = 48  # tokens that were not expected

Met = list[tuple[int, Passage]]  # the known passages on a page, each with where it ends


class SiteScanner:
    def __init__(self) -> None:
        self._memory = memory.MEMORY
        self._memory.readers.add(self)
        self.skipped_other_cars = False  # on the latest page
        self._pages = self._lessons = self._bytes_added = 0
        # What has come next on this site, past any values of the page's own. It spares looking that up.
        self._expected: dict[Passage | None, tuple[Passage, ...]] = {}

    def scan(self, page: bytes, *, skip_other_cars: bool) -> list[Piece | Script]:
        """What `scanner.scan` gives, less the middles of long lists. It is one loop because calls cost."""
        found: list[Piece | Script] = []
        met: Met = []
        size, has, expected_after = len(page), page.startswith, self._expected.get
        self._memory.turn_page()
        self._pages, self.skipped_other_cars = self._pages + 1, False
        learns = self._lessons < _LESSONS or self._pages % _THEN_LEARN_EVERY < 2
        longest = size if self._lessons < _LESSONS_WITH_LONG_TOKENS else LONG_TOKEN
        keeps_steps = learns and self._memory.has_room_for_steps
        at, left, position, expected = 0, MOST_TOKENS, START, expected_after(None, ())
        surprises, list_start = 0, None
        while left > 0 and at < size:
            passage: Passage | None
            for passage in expected:
                if has(passage.source, at) and passage.before == position:
                    break
            else:
                token = TOKEN.match(page, at)
                assert token  # any bytes begin with one
                opening = position, hash(token[0])
                for passage in self._memory.passages.get(opening, ()):
                    if has(passage.source, at):
                        break
                else:
                    passage, among_other_cars = None, skip_other_cars and position[0].other_cars
                    if among_other_cars and (stop := lists.end_of_items(page, at)) > at:
                        at, left, self.skipped_other_cars = stop, left - 1, True
                        continue
                if passage is None or passage.tokens == 1:
                    surprises += 1
                    if not surprises % _LOOK_FOR_LISTS_EVERY:
                        list_start = lists.start_near(page, at)
                        if list_start and list_start > at:  # a run might overshoot it
                            position = scan_into(found, page[at:list_start], position)
                            at, expected = list_start, ()
                            continue
                if passage is None or (at == list_start and passage.length < LONG_TOKEN):
                    before, start = position, at
                    if at == list_start:
                        at, position, more, tokens = lists.skim(page, at, position, left)
                    else:
                        at, (position, more), tokens = token.end(), step(position, token), 1
                    found += more
                    left -= tokens
                    keeps = keeps_steps and left > 0 and at - start < longest
                    # A token that the page's end cut short would run on in another page.
                    if keeps and (reach := at + bytes_seen_past(token)) < size:
                        source = page[start:reach]
                        self._keep(Passage(opening, before, source, at - start, tokens, position, more))
                    continue
            at, left, position = at + passage.length, left - passage.tokens, passage.after
            found += passage.found
            passage.used, expected = True, expected_after(passage, expected)
            if learns:
                met.append((at, passage))
        if learns and self._pages > 1:  # a first page's steps have not yet been seen to come again
            self._expect(self._joined(met, page))
        self._lessons += self._memory.has_room_for_steps
        return found

    def _keep(self, passage: Passage) -> bool:
        added = self._memory.keep(passage) if self._bytes_added < MOST_BYTES_EACH else 0
        self._bytes_added += added
        return bool(added)

    def _joined(self, met: Met, page: bytes) -> Iterator[Passage]:
        """Makes runs of the steps that stand together. A step by itself is one of the page's own values."""
        steps: list[Passage] = []
        stop = 0
        for end, passage in met:
            # A long token stays by itself, so that its bytes are held once whatever stands around it.
            joins = passage.tokens == 1 and passage.length < LONG_TOKEN
            if steps and (not joins or end - passage.length > stop or len(steps) == _LONGEST_RUN):
                yield from self._run_of(steps, page, stop)
                steps = []
            if joins:
                steps.append(passage)
            else:
                yield passage
            stop = end
        yield from self._run_of(steps, page, stop)

    def _run_of(self, steps: list[Passage], page: bytes, stop: int) -> Iterator[Passage]:
        if len(steps) > 1 and self._keep(run := run_of(steps, page, stop)):
            yield run
        elif len(steps) == 1 and not steps[0].found:
            yield steps[0]

    def _expect(self, passages: Iterator[Passage]) -> None:
        last = None
        for passage in passages:
            others = self._expected.get(last, ())
            if passage not in others:
                self._expected[last] = (passage, *others[: _MOST_EXPECTED - 1])
            last = passage
