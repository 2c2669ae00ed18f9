"""Times Yardwatch, Scrapy and Crawlee as whole processes on replayed real pages, and checks every car.

uv run --group peers python -m benchmarks.crawl_speed FOLDER
"""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.replay_web import ReplayedWeb, replayed_web
from benchmarks.replay_yards import SITEMAP_PATH, designs_of, real_sites
from benchmarks.timing import (
    COST_HEADINGS,
    Cost,
    clean_environment,
    machine,
    measure,
    positive,
    print_table,
    verdict,
)
from benchmarks.trial import Trial, add_postgres_option, trial
from benchmarks.truth import Score

PEERS = {"scrapy": "Scrapy", "crawlee": "Crawlee"}
FIRST, NEXT, ROTATION = "Yardwatch: first crawl", "Yardwatch: next deep pass", "Yardwatch: rotation"
TARGETS = {FIRST: 2, NEXT: 6, ROTATION: 2}  # times the speed of the fastest peer's crawl
CHANGED_SHARE = 0.03
# The rotation comes when every page is due.
LATER_JOBS = ((NEXT, "deep", timedelta(hours=12)), (ROTATION, "rotation", timedelta(hours=36)))
WEBS = {
    "shared": "Yards share their real site's template",
    "unshared": "No two yards share a template",
    "tls": "Shared templates, over TLS",
}


@dataclass(frozen=True)
class Result:
    name: str
    cost: Cost
    score: Score
    requests: int


def result_of(name: str, web: ReplayedWeb, cost: Cost, cars: Iterable[Mapping[str, Any]]) -> Result:
    requests, web.requests = web.requests, 0
    print(f"{name}: {cost}", file=sys.stderr)
    return Result(name, cost, web.score(cars), requests)


def crawl_with_peer(peer: str, web: ReplayedWeb) -> Result:
    sites = {yard.origin + SITEMAP_PATH: yard.design.cars.name for yard in web.yards}
    with TemporaryDirectory(prefix="yardwatch-benchmark-") as folder:
        given, cars = Path(folder, "sites.json"), Path(folder, "cars.jsonl")
        given.write_text(json.dumps(sites))
        command = [sys.executable, "-m", f"benchmarks.peers.{peer}_xpath", str(given), str(cars)]
        cost = measure(command, clean_environment() | web.environment, Path(folder, "crawl.out"))
        return result_of(PEERS[peer], web, cost, map(json.loads, cars.read_text().splitlines()))


def yardwatchs_jobs(yardwatch: Trial, web: ReplayedWeb) -> Iterator[tuple[str, str]]:
    """Sets the scene for each of the three crawls, and gives its name and its job."""
    start = datetime.now(UTC)
    yardwatch.environment |= web.environment
    rows = "".join(f"Yard {number},{yard.origin}/\n" for number, yard in enumerate(web.yards))
    (yardwatch.folder / "sources.csv").write_text(f"name,url\n{rows}")
    yardwatch.run("sources", "import", yardwatch.folder / "sources.csv")
    yield FIRST, "deep"
    for name, job, later in LATER_JOBS:
        web.cut_prices(CHANGED_SHARE, (start + later).date())
        yardwatch.set_time(start + later)
        yield name, job


def one_round(web: ReplayedWeb, options: argparse.Namespace) -> Iterator[Result]:
    yield from (crawl_with_peer(peer, web) for peer in PEERS if peer in options.only)
    if "yardwatch" in options.only:
        with trial(options.postgres) as yardwatch:
            for name, job in yardwatchs_jobs(yardwatch, web):
                yield result_of(name, web, yardwatch.run("run", job), yardwatch.live_listings())


def print_results(results: dict[str, Result]) -> None:
    peers = [results[name] for name in PEERS.values() if name in results]
    fastest = min(peers, key=lambda peer: peer.cost.seconds, default=None)
    race = (f"Times {fastest.name}'s speed", "By CPU time", "Target") if fastest else ()
    print_table(
        ("Crawl", *COST_HEADINGS, "Cars right", "Requests", *race),
        (
            [
                name,
                *each.cost.cells,
                each.score,
                f"{each.requests:,}",
                *(_race(each, fastest) if race else ()),
            ]
            for name, each in results.items()
        ),
    )


def _race(ours: Result, peer: Result) -> list[str]:
    ratio, by_cpu = peer.cost.seconds / ours.cost.seconds, peer.cost.cpu_seconds / ours.cost.cpu_seconds
    target = TARGETS.get(ours.name)
    outcome = f"{target}: {verdict(ratio >= target and ours.score.perfect)}" if target else ""
    return [f"{ratio:.1f}", f"{by_cpu:.1f}", outcome]


def add_web_options(parser: argparse.ArgumentParser, yards: int) -> None:
    parser.add_argument("folder", type=_saved_pages, help="real cars' pages, and their manifest.jsonl")
    parser.add_argument("--web", choices=WEBS, default="shared")
    parser.add_argument("--yards", type=positive, default=yards)
    parser.add_argument("--cars", type=positive, default=50, help="in each yard")
    add_postgres_option(parser)


def _saved_pages(text: str) -> Path:
    if not Path(text, "manifest.jsonl").is_file():
        raise argparse.ArgumentTypeError(f"{text} has no manifest.jsonl")
    return Path(text)


@contextmanager
def web_of(options: argparse.Namespace) -> Iterator[ReplayedWeb]:
    if not (sites := real_sites(options.folder)):
        sys.exit(f"{options.folder} has no site that benchmarks/peers/by_hand.py has selectors for.")
    designs = designs_of(sites, options.yards, shared=options.web != "unshared")
    with (
        TemporaryDirectory(prefix="yardwatch-benchmark-") as folder,
        replayed_web(designs, options.cars, Path(folder) if options.web == "tls" else None) as web,
    ):
        yield web


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_web_options(parser, yards=300)
    parser.add_argument("--rounds", type=positive, default=1, help="the round of median time is printed")
    parser.add_argument("--only", nargs="+", choices=[*PEERS, "yardwatch"], default=[*PEERS, "yardwatch"])
    options = parser.parse_args()
    rounds: dict[str, list[Result]] = {}
    for _ in range(options.rounds):
        with web_of(options) as web:
            for result in one_round(web, options):
                rounds.setdefault(result.name, []).append(result)
    print(
        f"{WEBS[options.web]}: {options.yards:,} yards of {options.cars:,} cars; "
        f"{'Postgres' if options.postgres else 'SQLite'}; {machine()}"
    )
    by_time = {name: sorted(each, key=lambda one: one.cost.seconds) for name, each in rounds.items()}
    print_results({name: each[len(each) // 2] for name, each in by_time.items()})
    if wrong := [name for name, each in rounds.items() if not all(one.score.perfect for one in each)]:
        sys.exit(f"Not every car was right: {', '.join(wrong)}.")


if __name__ == "__main__":
    main()
