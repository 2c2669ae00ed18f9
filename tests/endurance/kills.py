"""Kills `yardwatch run deep` at random points, and compares the outcome with an undisturbed pass.

python -m tests.endurance.kills --rounds 50
"""

import argparse
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from random import Random

from crawl_assets.practice.market import Market
from crawl_assets.practice.web import PracticeWeb
from crawl_assets.store.opening import open_store
from resources.clock import Clock
from resources.settings import Settings
from tests.endurance.truth import stored

YARDWATCH = [sys.executable, "-c", "from crawl_assets.cli.main import main; main()"]
_TIMES = ("first_seen", "last_seen", "ended_at", "at", "last_alive_at", "corroborated_at")


class Trial:
    def __init__(self, folder, web):
        self.folder, self.web = folder, web

    def start(self, home, *arguments):
        environment = os.environ | {
            "YARDWATCH_HOME": str(self.folder / home),
            "DAGSTER_HOME": str(self.folder / "dagster"),
            "YARDWATCH_ALLOW_NETWORKS": "127.0.0.1/32",
            "YARDWATCH_HOST_DELAY": "0",
            "YARDWATCH_WORKERS": "2",
            "YARDWATCH_CLOCK_OFFSET": str(self.clock.offset.total_seconds()),
        }
        return subprocess.Popen(
            [*YARDWATCH, *arguments], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )

    def set_time(self, moment):
        self.web.set_time(moment)
        self.clock = Clock.showing(moment)

    def finish(self, home, *arguments):
        """Gives the number of requests made."""
        self.web.stats(reset=True)
        assert self.start(home, *arguments).wait() == 0
        return self.requests()

    def kill_after(self, home, requests, rng):
        """Gives whether the pass was cut short, as against having ended first."""
        self.web.stats(reset=True)
        with self.start(home, "run", "deep") as process:
            while process.poll() is None and self.requests() < requests:
                time.sleep(0.005)
            time.sleep(rng.uniform(0, 0.03))
            process.kill()
        with closing(sqlite3.connect(self.folder / home / "yardwatch.db")) as connection:
            return bool(connection.execute("SELECT 1 FROM passes WHERE finished_at IS NULL").fetchone())

    def requests(self):
        return sum(each.requests for each in self.web.stats().values())

    def copy(self, home, to):
        shutil.rmtree(self.folder / to, ignore_errors=True)
        shutil.copytree(self.folder / home, self.folder / to)

    def outcome(self, home):
        """Listings, and each one's events in order, less their times and traversals' numbers."""
        with open_store(Settings(home=self.folder / home)) as database:
            listings, events = stored(database)
        events.sort(key=lambda event: event["listing_id"])
        unstable = (*_TIMES, "corroboration")
        return [
            [
                {name: bool(value) if name in unstable else value for name, value in row.items()}
                for row in rows
            ]
            for rows in (listings, events)
        ]


def differences(folder, rounds, *, seed=1, yards=24, say=lambda words: None):
    """Half of the rounds kill a first pass. The rest kill a pass full of sales, moves, cuts and a hold."""
    market, rng = Market(seed, yards, cars=24, mean_stay_days=20), Random(seed)
    found, kills = [], 0
    with PracticeWeb(market, page_kb=60, latency=0.02) as web:
        trial = Trial(folder, web)
        trial.set_time(market.start)
        web.write_sources(folder / "sources.csv")
        trial.finish("before", "sources", "import", str(folder / "sources.csv"))
        for stage, stage_rounds in enumerate((rounds // 2, rounds - rounds // 2)):
            if stage:
                trial.copy("calm", "before")
                trial.set_time(market.start + timedelta(days=7))
                for yard in market.yards[:6]:
                    web.redesign(yard, redirects=yard.index % 2)
            trial.copy("before", "calm")
            requests = trial.finish("calm", "run", "deep")
            for _ in range(stage_rounds):
                points = _cut_pass(trial, requests, rng)
                kills += len(points)
                trial.finish("cut", "run", "deep")
                odd = [
                    row
                    for calm, cut in zip(_expected(trial), trial.outcome("cut"), strict=True)
                    if calm != cut
                    for row in [each for each in (*calm, *cut) if calm.count(each) != cut.count(each)]
                    or ["order"]
                ]
                say(f"killed after {points} of {requests} requests: {len(odd)} rows differ")
                found += odd
    return found, kills


def _expected(trial):
    """A resumed visit may need a witness that the calm one did not, and so see that car's cut sooner."""
    calm, cut = (
        {event["url"] for event in trial.outcome(home)[1] if event["kind"] == "price_changed"}
        for home in ("calm", "cut")
    )
    trial.copy("calm", "asked")
    for url in cut - calm:
        trial.finish("asked", "reread", url)
    return trial.outcome("asked")


def _cut_pass(trial, requests, rng):
    """Kills a pass, and sometimes the run that resumes it too. Gives the points at which it died."""
    while True:
        trial.copy("before", "cut")
        points = [rng.randint(1, requests)]
        if rng.random() < 0.3:
            points.append(rng.randint(1, max(1, (requests - points[0]) // 2)))
        if all(trial.kill_after("cut", point, rng) for point in points):
            return points


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        found, kills = differences(
            Path(folder), options.rounds, seed=options.seed, say=lambda words: print(words, flush=True)
        )
    print(f"{options.rounds} passes, {kills} kills, {len(found)} rows differ", *found[:20], sep="\n")
    raise SystemExit(bool(found))


if __name__ == "__main__":
    main()
