"""Times Yardwatch and other crawlers, as whole processes, on one practice web.

Run it with `uv run --group peers python benchmarks/crawl_speed.py`.
"""

import argparse
import ctypes
import json
import os
import platform
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin, urlsplit

from crawl_assets.practice.addresses import STOCK_LIST_PATH
from crawl_assets.practice.indexes import SITEMAP_PATHS
from crawl_assets.practice.market import Market
from crawl_assets.practice.web import PracticeWeb
from crawl_assets.practice.yards import SITEMAP_STYLES

CRAWLERS = {
    "scrapy_extruct": "Scrapy and extruct",
    "scrapy_xpath": "Scrapy, XPath for each style",
    "crawlee_xpath": "Crawlee, XPath for each style",
    "yardwatch": "Yardwatch",
}
_ROOT = Path(__file__).resolve().parents[1]
_PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float


@dataclass(frozen=True)
class Result:
    cost: Cost
    right_prices: int
    most_in_flight: int


def run(command: list[str], environment: dict[str, str], out: Path) -> Cost:
    """Runs a command to its end. The CPU time includes that of every process that it starts."""
    log = out.with_suffix(".log")
    cpu_before, started = _childrens_cpu(), time.perf_counter()
    with out.open("wb") as stdout, log.open("wb") as stderr:
        process = subprocess.Popen(
            command, cwd=_ROOT, env=environment, stdout=stdout, stderr=stderr, process_group=0
        )
    try:
        status = process.wait()
    except KeyboardInterrupt:
        os.killpg(process.pid, signal.SIGKILL)
        raise
    seconds = time.perf_counter() - started
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-process.pid, 0)
    if status:
        sys.exit(f"{log.read_text()[-2000:]}\n{' '.join(command)} ended with status {status}.")
    return Cost(seconds, _childrens_cpu() - cpu_before)


def _childrens_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def adopt_orphans() -> None:
    """A worker's CPU time is counted only if someone waits for it, and nobody waits for a fork server."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def clean_environment() -> dict[str, str]:
    theirs = ("YARDWATCH_", "DAGSTER_", "SCRAPY_", "CRAWLEE_")
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(theirs) and not name.lower().endswith("_proxy")
    }


def crawl_with_peer(name: str, web: PracticeWeb, folder: Path, cars: Path) -> Cost:
    sites = {urljoin(web.url(yard), SITEMAP_PATHS[yard.index_style]): yard.style for yard in web.market.yards}
    (folder / "sites.json").write_text(json.dumps(sites))
    command = [sys.executable, "-m", f"benchmarks.peers.{name}", str(folder / "sites.json"), str(cars)]
    return run(command, clean_environment(), folder / "crawl.out")


def crawl_with_yardwatch(web: PracticeWeb, folder: Path, cars: Path) -> Cost:
    environment = clean_environment() | {
        "YARDWATCH_HOME": str(folder / "home"),
        "DAGSTER_HOME": str(folder / "dagster"),
        "YARDWATCH_ALLOW_NETWORKS": "127.0.0.1/32",
        "YARDWATCH_HOST_DELAY": "0",
    }
    yardwatch = str(Path(sys.executable).with_name("yardwatch"))
    web.write_sources(folder / "sources.csv")
    run([yardwatch, "sources", "import", str(folder / "sources.csv")], environment, folder / "import.out")
    cost = run([yardwatch, "run", "deep"], environment, folder / "crawl.out")
    run([yardwatch, "export", "listings", "--format", "jsonl"], environment, cars)
    return cost


def measure(name: str, web: PracticeWeb, prices: dict[str, int | None]) -> Result:
    web.stats(reset=True)
    with TemporaryDirectory(prefix="crawl-speed-") as temporary:
        folder = Path(temporary)
        cars = folder / "cars.jsonl"
        if name == "yardwatch":
            cost = crawl_with_yardwatch(web, folder, cars)
        else:
            cost = crawl_with_peer(name, web, folder, cars)
        found = {row["url"]: row["price"] for row in map(json.loads, cars.read_text().splitlines())}
    right = sum(url in found and found[url] == price for url, price in prices.items())
    return Result(cost, right, max(traffic.most_in_flight for traffic in web.stats().values()))


def warm(web: PracticeWeb) -> None:
    """The server works out each yard on its first visit, which the first crawler should not pay for."""
    for yard in web.market.yards:
        connection = HTTPConnection(urlsplit(web.url(yard)).netloc)
        connection.request("GET", STOCK_LIST_PATH)
        connection.getresponse().read()
        connection.close()


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--yards", type=count, default=100)
    parser.add_argument("--cars", type=count, default=50, help="in each yard")
    parser.add_argument("--page-kb", type=count, default=200)
    parser.add_argument("--rounds", type=count, default=1, help="the round of median time is printed")
    parser.add_argument("--only", nargs="+", choices=CRAWLERS, default=list(CRAWLERS))
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    market = Market(options.seed, options.yards, options.cars, even=True, index_styles=SITEMAP_STYLES)
    adopt_orphans()
    results: dict[str, list[Result]] = {name: [] for name in options.only}
    with PracticeWeb(market, page_kb=options.page_kb) as web:
        prices = {
            web.car_url(yard, car): car.price_at(market.start)
            for yard in market.yards
            for car in market.stock(yard, market.start)
        }
        warm(web)
        cpu_before = web.cpu_seconds()
        for number in range(1, options.rounds + 1):
            for name, rounds in results.items():
                print(f"Round {number} of {options.rounds}: {CRAWLERS[name]}", file=sys.stderr)
                rounds.append(measure(name, web, prices))
        serving = (web.cpu_seconds() - cpu_before) / (options.rounds * len(results))

    print(
        f"{options.yards} yards of {options.cars} cars, {options.page_kb} KB pages, seed {options.seed}; "
        f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()}\n"
    )
    print("| Crawler | Seconds | Pages/s | CPU ms a page | Right price | Most in flight a host |")
    print("|---|--:|--:|--:|--:|--:|")
    pages = len(prices)
    for name, rounds in results.items():
        result = sorted(rounds, key=lambda each: each.cost.seconds)[len(rounds) // 2]
        print(
            f"| {CRAWLERS[name]} | {result.cost.seconds:.1f} | {pages / result.cost.seconds:.0f} "
            f"| {1000 * result.cost.cpu_seconds / pages:.2f} | {result.right_prices / pages:.2%} "
            f"| {result.most_in_flight} |"
        )
    print(f"\nThe practice web used {1000 * serving / pages:.2f} CPU ms a page, on the same cores.")


if __name__ == "__main__":
    main()
