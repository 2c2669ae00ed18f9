"""Serves a market on 127.0.0.1, one port a yard, for as long as a `with` block lasts."""

import csv
import os
import subprocess
import sys
import threading
from collections import Counter
from datetime import datetime
from multiprocessing import Pipe
from pathlib import Path
from typing import Any, Self

from crawl_assets.practice.addresses import car_path
from crawl_assets.practice.cars import PracticeCar
from crawl_assets.practice.faults import Fault
from crawl_assets.practice.market import Market
from crawl_assets.practice.traffic import Traffic
from crawl_assets.practice.yards import Yard
from resources.errors import YardwatchError

__all__ = ["Fault", "PracticeWeb", "Traffic"]


class PracticeWeb:
    def __init__(self, market: Market, page_kb: int = 200, latency: float = 0) -> None:
        """`latency` is the seconds that every reply is held back."""
        self.market = market
        self.now = market.start
        self._setup = (market, page_kb, latency)
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        self.now = self.market.start
        self._redesigns: Counter[int] = Counter()
        self._pipe, childs_end = Pipe()
        with childs_end:
            descriptor = childs_end.fileno()
            self._process = subprocess.Popen(
                [sys.executable, "-m", "crawl_assets.practice.server", str(descriptor), str(os.getpid())],
                cwd=Path(__file__).parents[2],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[descriptor],
                start_new_session=True,  # Ctrl-C is the parent's to handle
            )
        try:
            answer = self._ask(*self._setup)
            if isinstance(answer, Exception):
                raise YardwatchError(f"The practice web cannot open {len(self.market.yards)} ports: {answer}")
        except BaseException:
            self.__exit__()
            raise
        self._origins: list[str] = answer
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        self._pipe.close()

    def url(self, yard: Yard) -> str:
        """The yard's home page."""
        return f"{self._origins[yard.index]}/"

    def car_url(self, yard: Yard, car: PracticeCar) -> str:
        return self._origins[yard.index] + car_path(yard, car, self._redesigns[yard.index])

    def set_time(self, moment: datetime) -> None:
        """The market stands still at that moment until it is set again."""
        if moment.tzinfo is None:
            raise ValueError("the practice web's time needs a time zone")
        self._ask("set_time", moment)
        self.now = moment

    def set_fault(self, yard: Yard, fault: Fault | None, *, car_pages_only: bool = False) -> None:
        """The fault meets every request, robots.txt included, unless it is kept to cars' pages."""
        self._ask("set_fault", yard.index, fault and Fault(fault), car_pages_only)

    def set_latency(self, yard: Yard, seconds: float) -> None:
        self._ask("set_latency", yard.index, seconds)

    def warm(self) -> None:
        """Works out every yard's stock and theme now, so that no timed request has to."""
        self._ask("warm")

    def redesign(self, yard: Yard, redirects: bool) -> None:
        """Changes every car's URL for good. The old ones answer 301 or 404."""
        self._ask("redesign", yard.index, redirects)
        self._redesigns[yard.index] += 1

    def move_domain(self, yard: Yard, keeps_paths: bool) -> None:
        """Gives the site a new port for good. The old one redirects to the same path, or to the home page."""
        self._origins[yard.index] = self._ask("move_domain", yard.index, keeps_paths)

    def write_sources(self, path: Path) -> None:
        """Writes a file for `yardwatch sources import`."""
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(("name", "url", "kind", "group"))
            writer.writerows((yard.name, self.url(yard), yard.kind, yard.group) for yard in self.market.yards)

    def stats(self, reset: bool = False) -> dict[int, Traffic]:
        """Each yard's traffic since the last reset, by the yard's index."""
        counted: dict[int, Traffic] = self._ask("stats", reset)
        return counted

    def cpu_seconds(self) -> float:
        """What serving has cost so far."""
        return float(self._ask("cpu_seconds"))

    def _ask(self, *message: object) -> Any:
        with self._lock:
            try:
                self._pipe.send(message)
                return self._pipe.recv()
            except (EOFError, OSError) as error:
                raise YardwatchError("The practice web has stopped.") from error
