"""Reads one site's pages, learning the markup that they share so as not to scan it again.

The scanner is a pure function of a position and some bytes. So when a page has, at the same position, the
very bytes that an earlier page had, the earlier result is the result, whichever site that page was on.
Nothing is assumed about the rest: a sold banner is new bytes, and is scanned like any others.
"""

import weakref

from crawl_assets.model import Reading
from crawl_assets.pages.data.scripts import Script
from crawl_assets.pages.judging.verdict import judge
from crawl_assets.pages.markup.memory import LONG_TOKEN, OPENING, RUNS, STEPS, Passage, Share
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.markup.scanner import MOST_TOKENS, START, TOKEN, Piece, reach_of, scan_on, step
from crawl_assets.pages.reader import as_utf8

# After the first pages, a long token that is new is a page's own data, and will not come again.
_PAGES_FOR_LONG_TOKENS = 3
# By then little is new but each car's own values. Later pages learn in pairs: a step, then its run.
_PAGES_TO_LEARN, _THEN_LEARN_EVERY = 8, 32
_LONGEST_RUN = 128
# Where a page has this many new tokens, it is bulk that never repeats. Looking it up would only add to its
# cost, so it is scanned in stretches, with a look between them for the site's own markup to resume.
_MANY_NEW_TOKENS, _STRETCH, _LOOK = 400, 160, 10


class SiteReader:
    """Gives the same answers as `read_page`, sooner. Make one for each visit to a site."""

    def __init__(self) -> None:
        self._share = Share()
        weakref.finalize(self, self._share.give_back).atexit = False

    def read(self, body: bytes, url: str | None = None, charset: str | None = None) -> Reading:
        source = as_utf8(body, charset)
        self._share.turn_page()
        return judge(Outline(self._scan(source)), source, url)

    def _scan(self, page: bytes) -> list[Piece | Script]:
        found: list[Piece | Script] = []
        share, size = self._share, len(page)
        known: list[Passage] = []  # the latest passages, while all have been seen before
        at, left, position, follows_long = 0, MOST_TOKENS, START, False
        patience = MOST_TOKENS if share.pages == 1 and share.has_room else _MANY_NEW_TOKENS
        learns = share.pages <= _PAGES_TO_LEARN or share.pages % _THEN_LEARN_EVERY < 2
        learns |= share.is_short_of_room  # it learns a little on each page, as runs make room
        while left and at < size:
            if not patience:  # the last token was new, so no run is under way
                at, position = scan_on(page, at, position, min(left, _STRETCH), found)
                left, patience = max(0, left - _STRETCH), _LOOK
                continue
            for passage in RUNS.get((position, page[at : at + OPENING]), ()):
                if passage.tokens <= left and page.startswith(passage.source, at):
                    passage.used, joins = True, passage.length < LONG_TOKEN
                    break
            else:
                token = TOKEN.match(page, at)
                assert token  # any bytes begin with one
                source = token[0]
                if seen := STEPS.get((position, source)):
                    # A token that the page's end cut short would run on in another page.
                    passage, seen.used, joins = seen, True, at + seen.reach < size
                else:
                    after, more = step(position, token)
                    passage = Passage(position, source, len(source), reach_of(token), 1, after, more)
                    joins, patience = False, patience - 1
                    if (
                        learns
                        and share.has_room
                        and (len(source) < LONG_TOKEN or share.pages <= _PAGES_FOR_LONG_TOKENS)
                    ):
                        share.keep_step(passage)
            # A long passage stays by itself, so that its bytes are held once whatever stands around it.
            is_long = passage.length >= LONG_TOKEN
            if known and (is_long or follows_long or not joins or len(known) == _LONGEST_RUN):
                share.keep_run(known, page, at)
                known = []
            if joins and learns:
                known.append(passage)
                follows_long = is_long
            at, left, position = at + passage.length, left - passage.tokens, passage.after
            found += passage.found
        if known:
            share.keep_run(known, page, at)
        return found
