"""Reads the likeliest of some URLs until one proves to be a car's page."""

from collections.abc import Collection, Mapping

from crawl_assets.sitemaps.pages_seen import Page, PagesSeen
from crawl_assets.sitemaps.shapes import Shapes
from crawl_assets.sitemaps.url_traits import Promise, traits_of

MOST_TROUBLES_RUNNING = 6


class Sampler:
    def __init__(self, seen: PagesSeen, known: Mapping[str, bool], pattern: str | None) -> None:
        self.samples: dict[str, Page] = {}
        self._seen, self._known, self._pattern = seen, known, pattern

    def shapes_of(self, urls: Collection[str]) -> Shapes:
        shapes = Shapes(urls, self._known, self._pattern)
        for url, page in self.samples.items():
            if page.is_car is not None:
                shapes.record(url, page.is_car)
        return shapes

    async def find_a_car(self, urls: Collection[str]) -> Shapes:
        """Asks for nothing if a car is already known among the URLs, or a pattern decides."""
        shapes = self.shapes_of(urls)
        if self._pattern or any(self._is_car(url) for url in urls):
            return shapes
        troubles = 0
        for url in shapes.ranked(url for url in urls if url not in self._known and url not in self.samples):
            if not shapes.worth_reading(url):
                continue
            page = self.samples[url] = await self._seen.page(url)
            if page.is_car is not None:
                shapes.record(url, page.is_car)
            troubles = troubles + 1 if page.trouble else 0
            if page.is_car or troubles >= MOST_TROUBLES_RUNNING:
                break
        return shapes

    def doubt(self) -> str:
        """Why finding no car does not show that there is none; empty if it does."""
        troubled = [page for page in self.samples.values() if page.trouble]
        promising = [page for page in troubled if traits_of(page.url).promise >= Promise.POSSIBLE]
        nothing_clear = len(troubled) == len(self.samples) and not all(page.forbidden for page in troubled)
        if not promising and not nothing_clear:
            return ""
        example = (promising or troubled)[0]
        return (
            f"{len(troubled)} of {len(self.samples)} pages sampled gave no clear answer: "
            f"{example.url} {example.trouble}"
        )

    def _is_car(self, url: str) -> bool:
        return bool(self._known.get(url) or (url in self.samples and self.samples[url].is_car))
