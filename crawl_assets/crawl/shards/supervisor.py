"""Runs a pass's shards in workers, and hands on the sources of any worker that dies."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial

from crawl_assets.crawl.plan import Assignment, Report, Tally
from crawl_assets.crawl.queue import divide
from crawl_assets.crawl.shards.takeover import Takeover
from crawl_assets.crawl.shards.worker_process import Worker, WorkerLost, take_worker
from resources.database import Database
from resources.errors import YardwatchError

MOST_ATTEMPTS = 3  # at one shard; the last is always on this machine
WORKERS = "(workers)"  # stands among the sources' keys in a tally's problems

# Runs a shard on another machine, and says whether any worker took it.
Elsewhere = Callable[[Assignment, Report], bool]


class _Stopped(Exception):
    pass


class Supervisor:
    def __init__(self, database: Database, whole: Assignment, most_shards: int, on_progress: Report) -> None:
        self._assignments = [replace(whole, stops=stops) for stops in divide(whole.stops, most_shards)]
        self._on_progress = on_progress
        self._takeover = Takeover(database, whole.plan)
        self._tallies: list[Tally] = []  # the latest of each attempt
        self._workers: list[Worker] = []
        self._losses: list[str] = []
        self._untaken: list[Assignment] = []
        self._trouble: Exception | None = None
        self._stopping = threading.Event()
        self._counting = threading.Lock()

    def run(self, elsewhere: Elsewhere | None = None) -> Tally:
        """Without `elsewhere`, the workers are processes on this machine."""
        # Dagster raises Ctrl-C and Terminate in this thread, where an event loop would swallow them.
        with ThreadPoolExecutor(len(self._assignments)) as threads:
            try:
                finished = list(threads.map(partial(self._see_through, elsewhere), self._assignments))
            finally:
                self._stop()  # or Ctrl-C would wait for every worker's whole shard
        if self._trouble:
            raise self._trouble
        if not all(finished):
            raise YardwatchError(
                f"{finished.count(False)} of {len(self._assignments)} shards lost {MOST_ATTEMPTS} workers "
                f"each ({self._losses[-1]}). What was read is saved, and the next run carries on."
            )
        self._on_progress(total := self._final_total())
        return total

    def _see_through(self, elsewhere: Elsewhere | None, assignment: Assignment) -> bool:
        try:
            for attempt in range(1, MOST_ATTEMPTS + 1):
                try:
                    self._attempt(assignment, elsewhere if attempt < MOST_ATTEMPTS else None)
                    return True
                except WorkerLost as loss:
                    # The next worker cannot know when this one last asked each host.
                    if self._stopping.wait(assignment.settings.host_delay):
                        break
                    self._losses.append(str(loss))
                assignment = replace(assignment, stops=self._takeover.unfinished(assignment.stops))
                if not assignment.stops:
                    return True
        except Exception as error:
            if not self._stopping.is_set():
                self._trouble = error
                self._stop()
        return False

    def _attempt(self, assignment: Assignment, elsewhere: Elsewhere | None) -> None:
        report = self._reporter()
        if elsewhere:
            if elsewhere(assignment, report):
                return
            self._untaken.append(assignment)
        elif len(self._assignments) == 1 and not self._losses:  # a lone shard needs no process of its own
            from crawl_assets.crawl.shards.visit_loop import run_shard  # slow to load

            run_shard(assignment, report)
            return
        with closing(take_worker()) as worker:
            self._workers.append(worker)
            worker.run(assignment, report)

    def _reporter(self) -> Report:
        with self._counting:
            place = len(self._tallies)
            self._tallies.append(Tally())

        def report(tally: Tally) -> None:
            if self._stopping.is_set():
                raise _Stopped
            with self._counting:
                self._tallies[place] = tally
                self._on_progress(self._total())

        return report

    def _stop(self) -> None:
        self._stopping.set()
        for worker in self._workers:
            worker.kill()

    def _total(self) -> Tally:
        total = Tally(sources=sum(len(each.stops) for each in self._assignments))
        for each in self._tallies:
            total.add(each)
        return total

    def _final_total(self) -> Tally:
        total = self._total()
        notes = [f"{loss}, and its sources were taken over" for loss in self._losses]
        if self._untaken:
            left = len({stop.source.id for each in self._untaken for stop in each.stops})
            notes.append(f"no worker was free for {left:,} of {total.sources:,} sources, so they ran here")
        if self._losses:
            self._takeover.recount(total)
        if notes:
            total.problems[WORKERS] = "; ".join(notes)
        return total
