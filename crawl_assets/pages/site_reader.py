"""Reads one site's pages, learning the markup that they share so as not to scan it again.

The scanner is a pure function of a position and some bytes. So when a page has, at the same position, the
very bytes that an earlier page had, the earlier result is the result. Nothing is assumed about the rest:
a sold banner is new bytes, and is scanned like any others.
"""

from dataclasses import dataclass, field

from crawl_assets.model import Reading
from crawl_assets.pages.data.scripts import Script
from crawl_assets.pages.judging.verdict import judge
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.markup.scanner import MOST_TOKENS, TOKEN, Found, Piece, Position, Scanner
from crawl_assets.pages.reader import as_utf8

_MOST_REMEMBERED_BYTES = 6 * 2**20
_COST_OF_A_STEP = 400  # bytes, roughly
# After the first pages, a long token that is new is a page's own data, and will not come again.
_PAGES_FOR_LONG_TOKENS, _LONG_TOKEN = 3, 2000
_SHORTEST_RUN = 2
_MOST_RUNS_FROM_A_STEP = 32


@dataclass(slots=True)
class _Run:
    """Tokens that have followed one another before, which one comparison of bytes can pass."""

    source: bytes
    length: int
    tokens: int
    position: Position
    found: Found


@dataclass(slots=True)
class _Step:
    position: Position
    found: Found
    runs: list[_Run] = field(default_factory=list)  # that begin with this token, longest first


class SiteReader:
    """Gives the same answers as `read_page`, sooner. Make one for each visit to a site."""

    def __init__(self) -> None:
        self._forget()

    def read(self, body: bytes, url: str | None = None, charset: str | None = None) -> Reading:
        if self._remembered > _MOST_REMEMBERED_BYTES:
            self._forget()
        self._pages += 1
        source = as_utf8(body, charset)
        return judge(Outline(self._scan(source)), source, url)

    def _forget(self) -> None:
        self._scanner = Scanner()
        self._steps: dict[tuple[Position, bytes], _Step] = {}
        self._remembered = self._pages = 0

    def _scan(self, page: bytes) -> list[Piece | Script]:
        found: list[Piece | Script] = []
        steps, position = self._steps, self._scanner.start
        known: list[tuple[int, _Step]] = []  # the latest tokens and their starts, while all are seen before
        at, left = 0, MOST_TOKENS
        while left and at < len(page) and (token := TOKEN.match(page, at)):
            key = position, token[0]
            step = steps.get(key)
            run = _run_at(page, at, step, left) if step and step.runs else None
            if known and (run or not step):
                self._learn(known, page, at)
                known = []
            if run:
                at, left, position = at + run.length, left - run.tokens, run.position
                found += run.found
                continue
            if step is None:
                step = _Step(*self._scanner.step(position, token))
                if self._pages <= _PAGES_FOR_LONG_TOKENS or len(key[1]) < _LONG_TOKEN:
                    steps[key] = step
                    self._remembered += 2 * len(key[1])
                self._remembered += _COST_OF_A_STEP
            elif self._pages > 1:  # what one page repeats is not what a site's pages share
                known.append((at, step))
            at, left, position = token.end(), left - 1, step.position
            found += step.found
        self._learn(known, page, at)
        return found

    def _learn(self, known: list[tuple[int, _Step]], page: bytes, stop: int) -> None:
        if len(known) <= _SHORTEST_RUN or len(known[0][1].runs) >= _MOST_RUNS_FROM_A_STEP:
            return
        # Where a token ends can depend on the next one, so the last is compared but not passed.
        *passed, (last_start, _) = known
        start, first = passed[0]
        found = tuple(each for _, step in passed for each in step.found)
        first.runs.append(
            _Run(page[start:stop], last_start - start, len(passed), passed[-1][1].position, found)
        )
        first.runs.sort(key=lambda run: -run.tokens)
        self._remembered += stop - start + _COST_OF_A_STEP


def _run_at(page: bytes, at: int, step: _Step, most_tokens: int) -> _Run | None:
    for run in step.runs:
        if run.tokens <= most_tokens and page.startswith(run.source, at):
            return run
    return None
