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
_SHORTEST_RUN = 4
_MOST_RUNS_FROM_A_STEP = 12


@dataclass(slots=True)
class _Run:
    """Tokens that have followed one another before, which one comparison of bytes can pass."""

    source: bytes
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
        source = as_utf8(body, charset)
        return judge(Outline(self._scan(source)), source, url)

    def _forget(self) -> None:
        self._scanner = Scanner()
        self._steps: dict[tuple[Position, bytes], _Step] = {}
        self._remembered = 0

    def _scan(self, page: bytes) -> list[Piece | Script]:
        found: list[Piece | Script] = []
        steps, position = self._steps, self._scanner.start
        known: list[_Step] = []  # the latest tokens, while all have been seen before
        at = known_from = 0
        left = MOST_TOKENS
        while left and at < len(page) and (token := TOKEN.match(page, at)):
            key = position, token[0]
            step = steps.get(key)
            run = _run_at(page, at, step, left) if step and step.runs else None
            if known and (run or not step):
                self._learn(known, page, known_from, at)
                known = []
            if run:
                at, left, position = at + len(run.source), left - run.tokens, run.position
                found += run.found
                continue
            if step is None:
                step = steps[key] = _Step(*self._scanner.step(position, token))
                self._remembered += 2 * len(key[1]) + _COST_OF_A_STEP
            elif token.end() < len(page):  # a page's last token may be one that was cut short
                known_from = known_from if known else at
                known.append(step)
            elif known:
                self._learn(known, page, known_from, at)
            at, left, position = token.end(), left - 1, step.position
            found += step.found
        return found

    def _learn(self, steps: list[_Step], page: bytes, start: int, stop: int) -> None:
        runs = steps[0].runs
        if len(steps) >= _SHORTEST_RUN and len(runs) < _MOST_RUNS_FROM_A_STEP:
            found = tuple(each for step in steps for each in step.found)
            runs.append(_Run(page[start:stop], len(steps), steps[-1].position, found))
            runs.sort(key=lambda run: -run.tokens)
            self._remembered += stop - start + _COST_OF_A_STEP


def _run_at(page: bytes, at: int, step: _Step, most_tokens: int) -> _Run | None:
    for run in step.runs:
        if run.tokens <= most_tokens and page.startswith(run.source, at):
            return run
    return None
