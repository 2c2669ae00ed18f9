"""What a template saves, on pages replayed from real ones.

uv run --group peers python -m benchmarks.real_pages FOLDER...
"""

import time
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

from lxml import html

from benchmarks.replay import ReplayedSite, replayed_sites
from benchmarks.timing import machine, positive, print_table
from crawl_assets.pages.reader import read_page
from crawl_assets.pages.site_reader import SiteReader


def print_template_times(sites: list[ReplayedSite], hosts: int, cars: int) -> None:
    """Each real site is replayed as so many hosts. The first of them starts with no template."""
    print(f"CPU ms a page, for {hosts} hosts of {cars} cars each, replayed from each real site:")
    headings = (
        "Site",
        "lxml's tree",
        "Judge",
        "First host",
        "Later hosts",
        "Learnt",
        "To the judge",
        "Differ",
    )
    print_table(headings, (_replayed(site, hosts, cars) for site in sites))


def _replayed(site: ReplayedSite, hosts: int, cars: int) -> list[object]:
    """A learnt site is one on its second visit, with new cars. Its time includes what goes to the judge."""

    def timed(read: Callable[[bytes, str], Any], host: int, first_car: int) -> tuple[float, list[Any]]:
        pages = [
            (site.page(car), f"https://{host}.{site.name}/{car}")
            for car in range(first_car, first_car + cars)
        ]
        started = time.process_time()
        results = [read(*page) for page in pages]
        return 1000 * (time.process_time() - started) / cars, results

    readers = [SiteReader() for _ in range(hosts)]
    first = [timed(reader.read, host, host * cars)[0] for host, reader in enumerate(readers)]
    judged = sum(reader.pages_judged for reader in readers)
    rounds = []
    for host, reader in enumerate(readers):
        start = (hosts + host) * cars
        (learnt, ours), (whole, right) = timed(reader.read, host, start), timed(read_page, host, start)
        tree = timed(lambda body, _: len(html.document_fromstring(body)), host, start)[0]
        differ = sum((a.verdict, a.car) != (b.verdict, b.car) for a, b in zip(ours, right, strict=True))
        rounds.append((tree, whole, learnt, differ))
    tree, whole, learnt, _ = map(mean, zip(*rounds, strict=True))
    share = (sum(reader.pages_judged for reader in readers) - judged) / (hosts * cars)
    times = (f"{each:.2f}" for each in (tree, whole, first[0], mean(first[1:] or first), learnt))
    return [site.name, *times, f"{share:.1%}", sum(each[-1] for each in rounds)]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="Saved pages, each with its manifest.jsonl.")
    parser.add_argument("--hosts", type=positive, default=6)
    parser.add_argument("--cars", type=positive, default=50)
    given = parser.parse_args()
    print(machine())
    print_template_times(replayed_sites(*given.folders), given.hosts, given.cars)


if __name__ == "__main__":
    main()
