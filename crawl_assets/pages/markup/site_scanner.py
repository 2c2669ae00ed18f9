"""Scans one site's pages, learning the markup that they share so as not to scan it again.

The scanner is a pure function of a position and some bytes. So when a page has, at the same position, the
very bytes that an earlier page had, the earlier result is the result, whichever site that page was on.
Nothing is assumed about the rest: a sold banner is new bytes, and is scanned like any others.
"""

import weakref
from collections.abc import Iterator

from crawl_assets.pages.data.scripts import Script
from crawl_assets.pages.markup import lists
from crawl_assets.pages.markup.memory import LONG_TOKEN, PASSAGES, Passage, Share
from crawl_assets.pages.markup.scanner import (
    MOST_TOKENS,
    START,
    TOKEN,
    Piece,
    bytes_seen_past,
    scan_into,
    step,
)

# After the first pages, a long token that is new is a page's own data, and will not come again.
_PAGES_FOR_LONG_TOKENS = 3
# By then little is new but each car's own values. Later pages learn in pairs: a step, then its run.
_PAGES_TO_LEARN, _THEN_LEARN_EVERY = 6, 32
_LONGEST_RUN = 128
_MOST_EXPECTED = 3
_LOOK_FOR_LISTS_EVERY = 48  # tokens that were not expected

Met = list[tuple[int, Passage]]  # the known passages on a page, each with where it ends


class SiteScanner:
    def __init__(self) -> None:
        self._share = Share()
        # What has come next on this site, past any values of the page's own. It spares looking that up.
        self._expected: dict[Passage | None, tuple[Passage, ...]] = {}
        weakref.finalize(self, self._share.give_back).atexit = False

    def scan(self, page: bytes, *, past_other_cars: bool) -> list[Piece | Script]:
        """What `scanner.scan` gives, less the middles of long lists. It is one loop because calls cost."""
        found: list[Piece | Script] = []
        met: Met = []
        share, size, has, expected_after = self._share, len(page), page.startswith, self._expected.get
        share.turn_page()
        learns = share.pages <= _PAGES_TO_LEARN or share.pages % _THEN_LEARN_EVERY < 2
        learns |= share.is_short_of_room  # it learns a little on each page, as runs make room
        longest = size if share.pages <= _PAGES_FOR_LONG_TOKENS else LONG_TOKEN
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
                for passage in PASSAGES.get(opening, ()):
                    if has(passage.source, at):
                        break
                else:
                    passage, among_other_cars = None, past_other_cars and position[0].other_cars
                    if among_other_cars and (stop := lists.end_of_items(page, at)) > at:
                        at, left = stop, left - 1
                        continue
                if passage is None or passage.tokens == 1:
                    surprises += 1
                    if not surprises % _LOOK_FOR_LISTS_EVERY:
                        list_start = lists.start_near(page, at)
                        if list_start and list_start > at:  # a run might overshoot it
                            at, position = list_start, scan_into(found, page[at:list_start], position)
                            continue
                    if at == list_start:
                        passage = None
                if passage is None:
                    before, start = position, at
                    if at == list_start:
                        at, position, more, tokens = lists.skim(page, at, position, left)
                    else:
                        at, (position, more), tokens = token.end(), step(position, token), 1
                    found += more
                    left -= tokens
                    keeps = learns and share.has_room and left > 0 and at - start < longest
                    # A token that the page's end cut short would run on in another page.
                    if keeps and (reach := at + bytes_seen_past(token)) < size:
                        source = page[start:reach]
                        share.keep_step(Passage(opening, before, source, at - start, tokens, position, more))
                    continue
            at, left, position = at + passage.length, left - passage.tokens, passage.after
            found += passage.found
            passage.used, expected = True, expected_after(passage, expected)
            if learns:
                met.append((at, passage))
        if learns and share.pages > 1:
            self._expect(self._joined(met, page))
        return found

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
        if len(steps) > 1 and (run := self._share.keep_run(steps, page, stop)):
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
