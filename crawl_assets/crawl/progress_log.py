"""Tells a log how a pass is going, in a few lines however many sources it has."""

import time
from logging import Logger

from crawl_assets.crawl.plan import WORKERS, Tally
from resources.counts import counted, first_few

FIRST_GAP_SECONDS = 2.0  # each gap is half as long again as the last
LONGEST_GAP_SECONDS = 60.0
MOST_PROBLEMS = 50  # in one message
MOST_VISITS = 5


class ProgressLog:
    def __init__(self, log: Logger) -> None:
        self._log = log
        self._gap, self._last_at = FIRST_GAP_SECONDS, time.monotonic()
        self._problems: dict[str, str] = {}
        self._tracebacks: set[str] = set()

    def hear(self, tally: Tally) -> None:
        for name in tally.tracebacks.keys() - self._tracebacks:
            self._log.error(f"Yardwatch failed on {name}:\n{tally.tracebacks[name]}")
            self._tracebacks.add(name)
        if not tally.sources or time.monotonic() - self._last_at < self._gap:
            return
        self._gap, self._last_at = min(self._gap * 1.5, LONGEST_GAP_SECONDS), time.monotonic()
        self._tell_new_problems(tally)
        visiting = f" Visiting {first_few(tally.visiting, MOST_VISITS)}." if tally.visiting else ""
        self._log.info(
            f"{tally.counts['done']:,} of {counted(tally.sources, 'source')} done, and "
            f"{counted(tally.counts['pages'], 'page')} asked for.{visiting}"
        )

    def finish(self, tally: Tally) -> None:
        self._tell_new_problems(tally)
        self._log.info(" ".join(tally.lines()))
        if troubled := len(tally.problems.keys() - {WORKERS}):
            self._log.warning(
                f"{troubled:,} of {counted(tally.sources, 'source')} had problems. "
                "The source_health asset lists them, worst first."
            )

    def _tell_new_problems(self, tally: Tally) -> None:
        new = sorted(tally.problems.items() - self._problems.items())
        self._problems = dict(tally.problems)
        if new:
            self._log.warning(first_few([f"{key}: {words}" for key, words in new], MOST_PROBLEMS, "\n"))
