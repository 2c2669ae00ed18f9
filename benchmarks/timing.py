"""What a command costs as a whole: wall time, and the CPU time and memory of every process that it starts."""

import ctypes
import os
import platform
import resource
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]

_PR_SET_CHILD_SUBREAPER = 36
_SAMPLE_SECONDS = 0.05
_SAMPLES_A_SEARCH = 10  # finding a process's children costs far more than asking its size


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float  # the most that its processes had resident at once

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.cpu_seconds:.2f} CPU s, {self.peak_mb:,.0f} MB"

    @property
    def cells(self) -> list[str]:
        return [f"{self.seconds:.1f}", f"{self.cpu_seconds:.1f}", f"{self.peak_mb:,.0f}"]


COST_HEADINGS = ("Seconds", "CPU seconds", "Peak MB")


def measure(
    command: Sequence[str], environment: dict[str, str], out: Path, statuses: Collection[int] = (0,)
) -> Cost:
    """Runs a command to its end, with its output in `out`. Any other status ends the benchmark."""
    if sys.platform == "linux":  # an orphan's CPU time is counted only if someone waits for it
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the command is not left running
    log, ended, sizes = out.with_suffix(".log"), threading.Event(), [0]
    cpu_before, started = _childrens_cpu(), time.perf_counter()
    with out.open("wb") as stdout, log.open("wb") as stderr:
        process = subprocess.Popen(
            command, cwd=ROOT, env=environment, stdout=stdout, stderr=stderr, process_group=0
        )
    threading.Thread(target=_sample, args=(psutil.Process(process.pid), ended, sizes), daemon=True).start()
    try:
        status = process.wait()
    except KeyboardInterrupt:
        os.killpg(process.pid, signal.SIGKILL)
        raise
    seconds = time.perf_counter() - started
    ended.set()
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-process.pid, 0)
    if status not in statuses:
        sys.exit(f"{log.read_text()[-2000:]}\n{' '.join(command)} ended with status {status}.")
    return Cost(seconds, _childrens_cpu() - cpu_before, max(sizes) / 1e6)


def _sample(root: psutil.Process, ended: threading.Event, sizes: list[int]) -> None:
    family = [root]
    for number in count(1):
        if ended.wait(_SAMPLE_SECONDS):
            return
        if number % _SAMPLES_A_SEARCH == 0:
            with suppress(psutil.Error):
                family = [root, *root.children(recursive=True)]
        size = 0
        for process in family:
            with suppress(psutil.Error):
                size += process.memory_info().rss
        sizes.append(size)


def _childrens_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def clean_environment() -> dict[str, str]:
    theirs = ("YARDWATCH_", "DAGSTER_", "SCRAPY_", "CRAWLEE_")
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(theirs) and not name.lower().endswith("_proxy")
    }


def machine() -> str:
    return (
        f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()}"
    )


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, a row as soon as it is known."""
    print(f"\n| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def verdict(holds: bool) -> str:
    return "met" if holds else "MISSED"


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)
