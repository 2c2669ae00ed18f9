"""Saved pages of real sites: their bulk, to wrap practice cars in, and the time that they take to read."""

import re
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import mean, median
from typing import Any

from lxml import html

from benchmarks.replay import ReplayedSite, replayed_sites
from benchmarks.timing import machine, positive, print_table
from crawl_assets.pages.reader import read_page
from crawl_assets.pages.site_reader import SiteReader
from crawl_assets.pages.tree import as_utf8
from crawl_assets.practice.web import Bulk
from tests.pages.labelled import LabelledPage, labelled_pages

_ROUNDS = 3
_OUTERMOST = "[not(ancestor::nav or ancestor::header or ancestor::footer)][not(.//h1 or .//main)]"
_CAR_DATA = re.compile(r"schema\.org|odometer|mileage|\bvin\b", re.IGNORECASE)


def car_pages(folder: Path) -> list[LabelledPage]:
    return [page for page in labelled_pages(folder) if page.kind == "vehicle" and page.file.suffix == ".html"]


def bulk_of(page: LabelledPage, most_bytes: int) -> Bulk:
    """Its menus, footer, styles and scripts, as far as they fit, less any that speak of its own car."""
    tree = html.document_fromstring(as_utf8(page.file.read_bytes(), None), html.HTMLParser(encoding="utf-8"))
    facts = [
        f"{value:,}" if grouped and isinstance(value, int) else str(value)
        for field in ("price", "vin", "stock_number")
        for value in page.right_values[field]
        for grouped in (False, True)
        if value
    ]
    room = most_bytes

    def take(path: str) -> str:
        nonlocal room
        taken = []
        for element in tree.xpath(path):
            markup = html.tostring(element, encoding="unicode", with_tail=False)
            own = any(fact in markup for fact in facts) or (
                element.tag == "script" and _CAR_DATA.search(markup)
            )
            if not own and (size := len(markup.encode())) <= room:
                taken.append(markup)
                room -= size
        return "".join(taken)

    menus, footer = take(f"(//header | //nav){_OUTERMOST}"), take(f"//footer{_OUTERMOST}")
    styles, scripts = (
        take(f"(//style | //link[@rel='stylesheet']){_OUTERMOST}"),
        take(f"//script{_OUTERMOST}"),
    )
    return Bulk(styles, menus, footer, scripts)


def print_reading_times(pages: list[LabelledPage]) -> None:
    bodies = [(page.file.read_bytes(), page.url) for page in pages]
    size = mean(len(body) for body, _ in bodies) / 1000
    print(f"\nCPU ms to read {len(bodies)} real cars' pages (mean {size:.0f} KB), each as a site's first:")
    readers = {
        "Yardwatch, every field": read_page,
        "lxml, the tree alone": lambda body, _: html.document_fromstring(body),
    }
    print_table(
        ("Reader", "Median", "Mean", "Slowest"),
        ([name, *_times(read, bodies)] for name, read in readers.items()),
    )


def _times(
    read: Callable[[bytes, str | None], object], bodies: Iterable[tuple[bytes, str | None]]
) -> list[str]:
    def once(body: bytes, url: str | None) -> float:
        started = time.process_time()
        read(body, url)
        return 1000 * (time.process_time() - started)

    times = [min(once(*each) for _ in range(_ROUNDS)) for each in bodies]
    return [f"{figure(times):.1f}" for figure in (median, mean, max)]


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
    parser = ArgumentParser(description="What a site's template saves, on pages replayed from real ones.")
    parser.add_argument("folders", nargs="+", type=Path, help="Saved pages, each with its manifest.jsonl.")
    parser.add_argument("--hosts", type=positive, default=6)
    parser.add_argument("--cars", type=positive, default=50)
    given = parser.parse_args()
    print(machine())
    print_template_times(replayed_sites(*given.folders), given.hosts, given.cars)


if __name__ == "__main__":
    main()
