"""CPU time for a page, as docs/reading.md gives it: `python -m tests.pages.timing [FOLDER]`."""

import random
import sys
import time
from pathlib import Path
from statistics import mean, median

import httpx

from crawl_assets.pages.site_reader import SiteReader
from crawl_assets.practice.filler import Filler
from crawl_assets.practice.market import Market
from crawl_assets.practice.web import PracticeWeb
from tests.pages.labelled import labelled_pages
from tests.pages.making import card

PADDING = 190_000
WORDS = "lorem ipsum dolor sit amet quality great drive family comfort service team our the with more"
_random = random.Random(1)


def words(count):
    return " ".join(_random.choices(WORDS.split(), k=count))


def element():
    number = _random.randrange(10_000)
    link = f'<a href="/p/{number}">{words(2)}</a>'
    return f'<div class="c{number}" data-i="{number:x}">{link}<span>{words(5)} {number % 999}</span></div>'


def other_car():
    return card(f"{_random.randrange(2005, 2025)} Mazda CX-5", f"${_random.randrange(9, 60)},500")


BULK = {
    "the same cards on each page": card,
    "cards that never repeat": other_car,
    "scripts that never repeat": lambda: Filler(words(9)).scripts(6000),
    "paragraphs that never repeat": lambda: f"<p>{words(80)}.</p>",
    "small elements that never repeat": element,
}


def practice_sites(yards, cars, page_kb):
    market = Market(1, yards, cars, even=True)
    with PracticeWeb(market, page_kb) as web, httpx.Client(trust_env=False) as client:
        urls = [[web.car_url(yard, car) for car in market.stock(yard, web.now)] for yard in market.yards]
        return [[(client.get(url).content, url) for url in site] for site in urls]


def padded(body, make):
    padding = ""
    while len(padding) < PADDING:
        padding += make()
    return body.replace(b"</main>", b"</main>" + padding.encode())


def milliseconds(read, *page):
    started = time.process_time()
    read(*page)
    return 1000 * (time.process_time() - started)


def mean_over(sites):
    readers = [(SiteReader(), site) for site in sites]
    return mean(milliseconds(reader.read, *page, "utf-8") for reader, site in readers for page in site)


def main():
    print(f"{mean_over(practice_sites(12, 50, 200)):6.1f} ms  practice web")
    [small] = practice_sites(1, 20, 10)
    for name, make in BULK.items():
        print(f"{mean_over([[(padded(body, make), url) for body, url in small]]):6.1f} ms  {name}")
    for folder in sys.argv[1:]:
        cars = [page for page in labelled_pages(Path(folder)) if page.kind == "vehicle"]
        times = [milliseconds(SiteReader().read, page.file.read_bytes(), page.url) for page in cars]
        print(f"{median(times):6.1f} ms  median of {len(cars)} saved cars' pages, each read once")


if __name__ == "__main__":
    main()
