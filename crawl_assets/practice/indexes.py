"""A practice site's robots.txt and sitemaps."""

import gzip
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from zlib import crc32

from crawl_assets.practice.addresses import STOCK_LIST_PATH
from crawl_assets.practice.articles import ARTICLES
from crawl_assets.practice.cars import PracticeCar
from crawl_assets.practice.faults import Fault
from crawl_assets.practice.habits import SITEMAP_REBUILT_EVERY, Habit
from crawl_assets.practice.market import Market
from crawl_assets.practice.replies import Reply
from crawl_assets.practice.yards import IndexStyle, Yard

SITEMAP_PATHS = {
    IndexStyle.FLAT: "/sitemap-vehicles.xml",
    IndexStyle.NESTED: "/sitemap_index.xml",
    IndexStyle.MIXED: "/sitemap.xml",
    IndexStyle.OPAQUE: "/sitemap.xml",
    IndexStyle.UNANNOUNCED: "/sitemap.xml",
}
_PAGES_CHILD = "/sitemaps/pages.xml.gz"
_STOCK_CHILD = re.compile(r"/sitemaps/stock-(\d{1,4})\.xml\.gz")
_MOST_BAYS_A_CHILD = 2_500
_OTHER_PATHS = ("/", STOCK_LIST_PATH, *ARTICLES)
_XML = "application/xml"


@dataclass(frozen=True, slots=True)
class Index:
    """One site's index at one moment."""

    market: Market
    yard: Yard
    origin: str
    now: datetime
    link_to: Callable[[PracticeCar], str]
    fault: Fault | None

    def reply(self, path: str) -> Reply | None:
        style = self.yard.index_style
        if path == "/robots.txt":
            return self._robots()
        if style is IndexStyle.NESTED:
            return self._nested(path)
        if path != SITEMAP_PATHS.get(style):
            return None
        others = self._other_pages() if style in (IndexStyle.MIXED, IndexStyle.OPAQUE) else []
        cars = self._cars(range(self.yard.size))
        return self._file(self._urlset(others[:6] + cars + others[6:]), _XML)

    def _robots(self) -> Reply:
        text = "User-agent: *\nDisallow: /admin/\nDisallow: /checkout\n"
        if self.yard.index_style not in (IndexStyle.UNANNOUNCED, IndexStyle.STOCK_LIST):
            text += f"\nSitemap: {self.origin}{SITEMAP_PATHS[self.yard.index_style]}\n"
        return Reply(200, text.encode(), "text/plain")

    def _nested(self, path: str) -> Reply | None:
        children = max(2, -(-self.yard.size // _MOST_BAYS_A_CHILD))
        if path == SITEMAP_PATHS[IndexStyle.NESTED]:
            paths = [_PAGES_CHILD, *(f"/sitemaps/stock-{n + 1}.xml.gz" for n in range(children))]
            entries = (f"<sitemap><loc>{self.origin}{child}</loc></sitemap>\n" for child in paths)
            return self._file(_document("sitemapindex", entries), _XML)
        if path == _PAGES_CHILD:
            urls = self._other_pages()
        elif (child := _STOCK_CHILD.fullmatch(path)) and 1 <= int(child[1]) <= children:
            urls = self._cars(range(int(child[1]) - 1, self.yard.size, children))
        else:
            return None
        return self._file(gzip.compress(self._urlset(urls), compresslevel=1, mtime=0), "application/gzip")

    def _other_pages(self) -> list[str]:
        return [f"<url><loc>{self.origin}{path}</loc></url>\n" for path in _OTHER_PATHS]

    def _cars(self, bays: range) -> list[str]:
        yard = self.yard
        listed = self.market.stock if yard.sold_urls_leave_index else self.market.cars
        cars = listed(yard, self._built_at, bays)
        return [
            f"<url><loc>{self.origin}{self.link_to(car)}</loc>"
            + (f"<lastmod>{self._lastmod(car).isoformat()}</lastmod>" if yard.has_lastmod else "")
            + "</url>\n"
            for car in (cars[: len(bays) // 2] if yard.habit is Habit.CAPPED_SITEMAP else cars)
        ]

    @property
    def _built_at(self) -> datetime:
        is_stale = self.yard.habit is Habit.STALE_SITEMAP
        return self.now - (self.now - self.market.start) % SITEMAP_REBUILT_EVERY if is_stale else self.now

    def _lastmod(self, car: PracticeCar) -> datetime:
        match self.yard.habit:
            case Habit.STUCK_VALIDATORS:
                return car.arrived_at
            case Habit.RESTLESS_LASTMOD:
                return self.now
        return car.last_changed(self._built_at)

    def _urlset(self, urls: list[str]) -> bytes:
        if self.fault is Fault.CUT_SITEMAP:
            kept = _document("urlset", urls[: len(urls) // 2 + 1])
            return kept.rpartition(b"</loc>")[0][:-2] or kept.removesuffix(b"</urlset>\n")
        return _document("urlset", [] if self.fault is Fault.EMPTY_SITEMAP else urls)

    def _file(self, content: bytes, content_type: str) -> Reply:
        version = 0 if self.yard.habit is Habit.STUCK_VALIDATORS else crc32(content)
        return Reply(200, content, content_type, f'"{version:08x}"' if self.yard.has_etags else None)


def _document(root: str, entries: Iterable[str]) -> bytes:
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{"".join(entries)}</{root}>\n'
    ).encode()
