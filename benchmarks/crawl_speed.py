"""Times Yardwatch, Scrapy and Crawlee as whole processes on one practice web, and checks every car.

uv run --group peers python -m benchmarks.crawl_speed [--real-pages FOLDER]
"""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

from benchmarks import real_pages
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
from benchmarks.trial import add_postgres_option, trial
from benchmarks.truth import Score, moment_when_changed, score
from crawl_assets.cadence import REREAD_AFTER
from crawl_assets.practice.indexes import SITEMAP_PATHS
from crawl_assets.practice.market import Market
from crawl_assets.practice.web import Bulk, PracticeWeb
from crawl_assets.practice.yards import SITEMAP_STYLES
from tests.pages.labelled import LabelledPage

PEERS = {"scrapy": "Scrapy", "crawlee": "Crawlee"}
FIRST, ROTATION, NEXT = "Yardwatch: first crawl", "Yardwatch: rotation", "Yardwatch: next deep pass"
TARGETS = {FIRST: 2, NEXT: 6, ROTATION: 5}  # times the speed of the fastest peer's crawl
TARGET_OVER_SCRAPY = 3
CHANGED_SHARE = 0.03
REAL_BULK_ONE_IN = 5  # yards


@dataclass(frozen=True)
class Result:
    name: str
    cost: Cost
    score: Score
    requests: int
    not_modified: int
    most_in_flight: int


def result_of(name: str, web: PracticeWeb, cost: Cost, found: Score) -> Result:
    traffic = web.stats(reset=True).values()
    requests, not_modified = (
        sum(each.requests for each in traffic),
        sum(each.not_modified for each in traffic),
    )
    return Result(name, cost, found, requests, not_modified, max(each.most_in_flight for each in traffic))


def crawl_with_peer(peer: str, web: PracticeWeb) -> Result:
    sites = {urljoin(web.url(yard), SITEMAP_PATHS[yard.index_style]): yard.style for yard in web.market.yards}
    with TemporaryDirectory(prefix="yardwatch-benchmark-") as folder:
        given, cars = Path(folder, "sites.json"), Path(folder, "cars.jsonl")
        given.write_text(json.dumps(sites))
        command = [sys.executable, "-m", f"benchmarks.peers.{peer}_xpath", str(given), str(cars)]
        cost = measure(command, clean_environment(), Path(folder, "crawl.out"))
        return result_of(PEERS[peer], web, cost, score(web, map(json.loads, cars.read_text().splitlines())))


def crawl_with_yardwatch(web: PracticeWeb, postgres: str | None) -> Iterator[Result]:
    start = web.market.start
    with trial(postgres) as yardwatch:
        yardwatch.follow(web)
        yield result_of(FIRST, web, yardwatch.run("run", "deep"), score(web, yardwatch.live_listings()))

        # Every page is due, and the market has stood still.
        yardwatch.set_time(start + REREAD_AFTER + timedelta(minutes=30))
        yield result_of(
            ROTATION, web, yardwatch.run("run", "rotation"), score(web, yardwatch.live_listings())
        )

        web.set_time(moment_when_changed(web.market, CHANGED_SHARE))
        web.warm()
        yardwatch.set_time(start + timedelta(hours=24))
        yield result_of(NEXT, web, yardwatch.run("run", "deep"), score(web, yardwatch.live_listings(), start))
        web.set_time(start)


def one_round(web: PracticeWeb, options: argparse.Namespace) -> Iterator[Result]:
    yield from (crawl_with_peer(peer, web) for peer in PEERS if peer in options.only)
    if "yardwatch" in options.only:
        yield from crawl_with_yardwatch(web, options.postgres)


def print_results(results: dict[str, Result], pages: int) -> None:
    print_table(
        ("Crawl", *COST_HEADINGS, "Cars a second", "Cars right", "Requests", "304s", "Most in flight a host"),
        (
            [
                name,
                *each.cost.cells,
                f"{pages / each.cost.seconds:,.0f}",
                each.score,
                f"{each.requests:,}",
                f"{each.not_modified:,}",
                each.most_in_flight,
            ]
            for name, each in results.items()
        ),
    )
    peers = [results[name] for name in PEERS.values() if name in results]
    if not peers or FIRST not in results:
        return
    fastest = min(peers, key=lambda peer: peer.cost.seconds)
    races = [(results[name], fastest, target) for name, target in TARGETS.items()]
    if PEERS["scrapy"] in results:
        races.insert(1, (results[FIRST], results[PEERS["scrapy"]], TARGET_OVER_SCRAPY))
    print_table(
        ("Work", "Against", "Times as fast", "By CPU time", "Target", ""), (_race(*race) for race in races)
    )


def _race(ours: Result, peer: Result, target: int) -> list[object]:
    ratio, by_cpu = peer.cost.seconds / ours.cost.seconds, peer.cost.cpu_seconds / ours.cost.cpu_seconds
    return [
        ours.name,
        peer.name,
        f"{ratio:.1f}",
        f"{by_cpu:.1f}",
        target,
        verdict(ratio >= target and ours.score.perfect),
    ]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--yards", type=positive, default=300)
    parser.add_argument("--cars", type=positive, default=50, help="in each yard")
    parser.add_argument("--page-kb", type=positive, default=200)
    parser.add_argument("--rounds", type=positive, default=1, help="the round of median time is printed")
    parser.add_argument("--only", nargs="+", choices=[*PEERS, "yardwatch"], default=[*PEERS, "yardwatch"])
    parser.add_argument(
        "--real-pages",
        type=Path,
        metavar="FOLDER",
        help=f"saved pages and their manifest.jsonl: one yard in {REAL_BULK_ONE_IN} gets their bulk",
    )
    add_postgres_option(parser)
    options = parser.parse_args()
    if options.real_pages and not (options.real_pages / "manifest.jsonl").is_file():
        parser.error(f"{options.real_pages} has no manifest.jsonl")
    return options


def market_with_etags(seed: int, yards: int, cars: int) -> Market:
    market = Market(seed, yards, cars, even=True, index_styles=SITEMAP_STYLES)
    market.yards = [replace(yard, has_etags=True) for yard in market.yards]
    return market


def bulk_by_yard(saved: list[LabelledPage], yards: int, page_kb: int) -> dict[int, Bulk]:
    bulks = [real_pages.bulk_of(page, 900 * page_kb) for page in saved]
    return dict(zip(range(0, yards, REAL_BULK_ONE_IN), cycle(bulks), strict=False))


def main() -> None:
    options = parse_arguments()
    market = market_with_etags(options.seed, options.yards, options.cars)
    saved = real_pages.car_pages(options.real_pages) if options.real_pages else []
    bulk = bulk_by_yard(saved, options.yards, options.page_kb)
    rounds: dict[str, list[Result]] = {}
    with PracticeWeb(market, page_kb=options.page_kb, bulk=bulk) as web:
        web.warm()
        cpu_before = web.cpu_seconds()
        for _ in range(options.rounds):
            for result in one_round(web, options):
                print(f"{result.name}: {result.cost}", file=sys.stderr)
                rounds.setdefault(result.name, []).append(result)
        serving = web.cpu_seconds() - cpu_before

    everything = [result for results in rounds.values() for result in results]
    print(
        f"{options.yards:,} yards of {options.cars} cars, {options.page_kb} KB pages, seed {options.seed}; "
        f"{len(bulk)} yards in real pages' bulk; {'Postgres' if options.postgres else 'SQLite'}; {machine()}"
    )
    print_results(
        {
            name: sorted(each, key=lambda one: one.cost.seconds)[len(each) // 2]
            for name, each in rounds.items()
        },
        options.yards * options.cars,
    )
    each_request = 1000 * serving / sum(result.requests for result in everything)
    print(f"\nThe practice web used {each_request:.2f} CPU ms a request, on the same cores.")
    if saved:
        real_pages.print_reading_times(saved)
    if wrong := {result.name for result in everything if not result.score.perfect}:
        sys.exit(f"Not every car was right: {', '.join(sorted(wrong))}.")


if __name__ == "__main__":
    main()
