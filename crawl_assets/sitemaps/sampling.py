"""Reads the likeliest of some URLs until one proves to be a car's page."""

from collections.abc import Collection, Mapping

from crawl_assets.sitemaps.pages_seen import PagesSeen, SeenPage
from crawl_assets.sitemaps.shapes import Shapes
from crawl_assets.sitemaps.url_traits import Promise, traits_of

MOST_TROUBLES_RUNNING = 6


class Sampler:
    def __init__(self, seen: PagesSeen, known: Mapping[str, bool], pattern: str | None) -> None:
        self.samples: dict[str, SeenPage] = {}
        self._troubles_running = 0
        self._seen, self._known, self.pattern = seen, known, pattern

    @property
    def is_rebuffed(self) -> bool:
        return self._troubles_running >= MOST_TROUBLES_RUNNING

    def shapes_of(self, urls: Collection[str]) -> Shapes:
        shapes = Shapes(urls, self._known, self.pattern)
        for url, page in self.samples.items():
            if page.is_car is not None:
                shapes.record(url, page.is_car)
        return shapes

    async def find_a_car(self, urls: Collection[str]) -> Shapes:
        """Asks for nothing if a car is already known among the URLs, or a pattern decides."""
        shapes = self.shapes_of(urls)
        if self.pattern or any(self._is_car(url) for url in urls):
            return shapes
        for url in shapes.ranked(url for url in urls if url not in self._known and url not in self.samples):
            if self.is_rebuffed:
                break
            if not shapes.worth_reading(url):
                continue
            page = self.samples[url] = await self._seen.page(url)
            if page.is_car is not None:
                shapes.record(url, page.is_car)
            if not page.forbidden:
                self._troubles_running = self._troubles_running + 1 if page.trouble else 0
            if page.is_car:
                break
        return shapes

    def doubt(self) -> str:
        """Why finding no car does not show that there is none; empty if it does."""
        troubled = [page for page in self.samples.values() if page.trouble]
        promising = [page for page in troubled if traits_of(page.url).promise >= Promise.POSSIBLE]
        nothing_clear = len(troubled) == len(self.samples) and not all(page.forbidden for page in troubled)
        if not promising and not nothing_clear and not self.is_rebuffed:
            return ""
        example = (promising or troubled)[0]
        return (
            f"{len(troubled)} of {len(self.samples)} pages sampled gave no clear answer: "
            f"{example.url} {example.trouble}"
        )

    def _is_car(self, url: str) -> bool:
        return bool(self._known.get(url) or (url in self.samples and self.samples[url].is_car))
