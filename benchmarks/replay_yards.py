"""Whole dealers' sites made of replayed pages, and the truth about each car."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import Any

from lxml import html
from parsel import Selector

from benchmarks.peers.by_hand import PATHS, car_of, read_texts
from benchmarks.replay import ReplayedSite

SITEMAP_PATH, LIST_PATH = "/sitemap.xml", "/used-cars"
CARS_A_LIST_PAGE, CARS_FEATURED = 24, 4
PRICE_CUT = 500
FIRST_LASTMOD = date(2026, 1, 1)

_BEFORE_FACTS = b"\0"
_CLASSES = re.compile(rb"""\bclass=["'][^"'<>]*""")
_CANONICAL = re.compile(rb"""<link[^<>]*rel=["']canonical[^<>]*>""")
_MEANS_STOCK = re.compile(r"cars|vehicles|stock|inventory|used|pre-?owned|demo|showroom", re.IGNORECASE)
# What speaks of the saved page's own car, or would send a browser to another host.
_NOT_FURNITURE = "//meta | //link | //img | //iframe | //form | //script[@src or contains(., 'rice')]"


class RealSite:
    """Its saved pages, each followed by its facts, so that replaying a page changes the facts alike."""

    def __init__(self, name: str, prices: dict[Path, int]) -> None:
        self.name, self._pages = name, []
        for file, price in prices.items():
            page = file.read_bytes()
            facts = read_texts(Selector(body=page), name)
            if car_of(facts)["price"] != price:
                raise ValueError(f"The selectors for {name} do not give {file.name} its labelled price.")
            facts = json.dumps(facts, ensure_ascii=False).encode()
            self._pages.append(_CANONICAL.sub(b"<!--canonical-->", page) + _BEFORE_FACTS + facts)
        self._furniture = _furniture(self._pages[0].rpartition(_BEFORE_FACTS)[0], name)

    def design(self, theme: bytes = b"") -> "Design":
        """A theme is a class on every element that has any, so no template fits two themes."""
        pages = [*self._pages, self._furniture]
        if theme:
            pages = [_CLASSES.sub(rb"\g<0> " + theme, page) for page in pages]
        return Design(ReplayedSite(self.name, pages[:-1]), pages[-1].decode())


@dataclass(frozen=True)
class Design:
    cars: ReplayedSite
    furniture: str  # a page with `<main></main>` for its content


@dataclass
class Yard:
    design: Design
    origin: str
    numbers: range  # its cars'
    cuts: dict[int, date] = field(default_factory=dict)  # when each car's price was cut
    truth: dict[int, dict[str, Any]] = field(default_factory=dict)

    def car_pages(self, numbers: list[int] | range) -> Iterator[tuple[str, bytes]]:
        for number in numbers:
            replayed, path = self.design.cars.page(number), _car_path(number)
            if number in self.cuts:
                price = self.truth[number]["price"]
                for form in ("{:,}", "{}"):
                    old, new = (form.format(each).encode() for each in (price, price - PRICE_CUT))
                    replayed = re.sub(rb"(?<!\d)%b(?!\d)" % old, new, replayed)
            page, _, facts = replayed.rpartition(_BEFORE_FACTS)
            self.truth[number] = {"url": self.origin + path, **car_of(json.loads(facts))}
            link = f'<link rel="canonical" href="{self.origin}{path}">'
            yield path, page.replace(b"<!--canonical-->", link.encode(), 1)

    def other_pages(self) -> Iterator[tuple[str, bytes]]:
        yield "/robots.txt", f"User-agent: *\nDisallow: /admin\nSitemap: {self.origin}{SITEMAP_PATH}".encode()
        entries = "".join(
            f"<url><loc>{self.origin}{_car_path(number)}</loc>"
            f"<lastmod>{self.cuts.get(number, FIRST_LASTMOD)}</lastmod></url>"
            for number in self.numbers
        )
        namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
        yield SITEMAP_PATH, f'<urlset xmlns="{namespace}">{entries}</urlset>'.encode()
        welcome = f'<h1>Welcome</h1><a href="{LIST_PATH}">Used cars</a>'
        yield "/", self._page(welcome, self.numbers[:CARS_FEATURED])
        for page, start in enumerate(range(0, len(self.numbers), CARS_A_LIST_PAGE), 1):
            top = f"<h1>Used cars</h1><p>{len(self.numbers)} vehicles found</p>"
            if start + CARS_A_LIST_PAGE < len(self.numbers):
                top += f'<a rel="next" href="{LIST_PATH}?page={page + 1}">Next</a>'
            path = f"{LIST_PATH}?page={page}" if start else LIST_PATH
            yield path, self._page(top, self.numbers[start : start + CARS_A_LIST_PAGE])

    def _page(self, top: str, numbers: range) -> bytes:
        cards = "".join(
            f'<li class="card"><a href="{car["url"]}"><h3>{car["title"]}</h3></a>'
            f"<p>${car['price']:,}</p><p>{car['odometer_km']:,} km</p></li>"
            for car in map(self.truth.get, numbers)
        )
        return self.design.furniture.replace("<main></main>", f"<main>{top}<ul>{cards}</ul></main>").encode()


def real_sites(folder: Path) -> list[RealSite]:
    """Those of the folder's `manifest.jsonl` that the peers have selectors for."""
    entries = [json.loads(line) for line in (folder / "manifest.jsonl").read_text("utf-8").splitlines()]
    prices = {
        name: {folder / each["file"]: each["price"] for each in entries if each.get("site") == name}
        for name in PATHS
    }
    return [RealSite(name, labelled) for name, labelled in prices.items() if labelled]


def designs_of(sites: list[RealSite], yards: int, *, shared: bool) -> list[Design]:
    """One for each yard, of each site in turn."""
    usual, chance = [site.design() for site in sites], Random(1)
    return [
        usual[yard % len(sites)]
        if shared
        else sites[yard % len(sites)].design(f"t-{''.join(chance.choices(ascii_lowercase, k=6))}".encode())
        for yard in range(yards)
    ]


def _car_path(number: int) -> str:
    return f"/used/car-{1_000_000 + number}"


def _furniture(page: bytes, site: str) -> bytes:
    """A car's page without the car, to hold a yard's home page and stock list. No link leaves the yard."""
    tree = html.document_fromstring(page)
    content = tree.xpath(PATHS[site].content)[0]
    content.getparent().replace(content, html.Element("main"))
    for element in tree.xpath(_NOT_FURNITURE):
        element.drop_tree()
    tree.find(".//title").text = "Used cars"
    for number, link in enumerate(tree.iter("a")):
        link.set("href", LIST_PATH if _MEANS_STOCK.search(link.text_content()) else f"/about/{number}")
    return html.tostring(tree)
