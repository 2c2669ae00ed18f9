"""Worker processes, seen from the process that holds the crawl lock."""

import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from crawl_assets.crawl.plan import Assignment, Report
from resources.errors import YardwatchError

_warm: list["Worker"] = []


class WorkerLost(Exception):
    """A worker died before the end of its shard. What it had saved stands, and another can carry on."""


class Worker:
    def __init__(self) -> None:
        # Not multiprocessing: its children would import the parent's main module, and with it Dagster.
        command = [sys.executable, "-P", "-m", "crawl_assets.crawl.shards.worker_main"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def run(self, assignment: Assignment, report: Report) -> None:
        """Raises YardwatchError if the database or the disk failed it, and WorkerLost if it died."""
        assert self._process.stdin and self._process.stdout
        with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
            pickle.dump(assignment, self._process.stdin)
            self._process.stdin.flush()
            while not isinstance(word := pickle.load(self._process.stdout), str):
                report(word)
            raise YardwatchError(word)
        if status := self._process.wait():
            raise WorkerLost(f"a worker process ended with status {status}")

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        with suppress(BrokenPipeError), self._process:
            self.kill()


def take_worker() -> Worker:
    return _warm.pop() if _warm else Worker()


@contextmanager
def warming(count: int) -> Iterator[None]:
    """Starts workers ahead of need, so that they load on other cores while this process loads Dagster."""
    if count > 1:  # a lone shard runs in this process
        _warm.extend(Worker() for _ in range(count))
    try:
        yield
    finally:
        while _warm:
            _warm.pop().close()
