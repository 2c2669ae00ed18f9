"""Reads the likeliest of some URLs until one proves to be a car's page."""

from collections.abc import Callable, Collection, Mapping

from crawl_assets.sitemaps.pages_seen import PagesSeen, SeenPage
from crawl_assets.sitemaps.shapes import Shapes
from crawl_assets.sitemaps.shortfalls import Shortfall
from crawl_assets.sitemaps.url_traits import Promise, traits_of

MOST_TROUBLES_RUNNING = 6
MOST_SHELLS = 3


class Sampler:
    def __init__(
        self, seen: PagesSeen, known: Mapping[str, bool], pattern: str | None, steady: Callable[[str], str]
    ) -> None:
        self.samples: dict[str, SeenPage] = {}
        self.vouched: set[str] = set()  # by a record in a stock call or file, whatever their pages show
        self._troubles_running = self._shells = 0
        self._seen, self._known, self.pattern, self._steady = seen, known, pattern, steady

    @property
    def is_rebuffed(self) -> bool:
        return self._troubles_running >= MOST_TROUBLES_RUNNING

    @property
    def found_shells(self) -> bool:
        return bool(self._shells)

    def shapes_of(self, urls: Collection[str]) -> Shapes:
        self._known = {self._steady(url): is_car for url, is_car in self._known.items()}  # more may be learnt
        shapes = Shapes(urls, self._known, self.pattern)
        for url, page in self.samples.items():
            if page.is_car is not None:
                shapes.record(self._steady(url), page.is_car)
        for url in self.vouched:
            shapes.record(url, True)
        return shapes

    async def find_a_car(self, urls: Collection[str]) -> Shapes:
        """Asks for nothing if a car is already known among the URLs, or a pattern decides."""
        shapes = self.shapes_of(urls)
        if self.pattern or any(self._is_car(url) for url in urls):
            return shapes
        most_shells = self._shells + MOST_SHELLS
        for url in shapes.ranked(url for url in urls if url not in self._known and url not in self.samples):
            if self.is_rebuffed or self._shells >= most_shells:
                break
            if not shapes.worth_reading(url):
                continue
            page = self.samples[url] = await self._seen.page(url)
            if page.is_car is not None:
                shapes.record(url, page.is_car)
            self._shells += page.needs_browser and traits_of(url).promise >= Promise.POSSIBLE
            if not page.forbidden and not page.needs_browser:
                self._troubles_running = self._troubles_running + 1 if page.trouble else 0
            if page.is_car:
                break
        return shapes

    def doubt(self) -> Shortfall | None:
        """Why finding no car does not show that there is none."""
        troubles = {url: page.trouble for url, page in self.samples.items() if page.trouble}
        promising = [url for url in troubles if traits_of(url).promise >= Promise.POSSIBLE]
        forbidden = all(page.forbidden for page in self.samples.values())
        if not promising and not self.is_rebuffed and (forbidden or len(troubles) < len(self.samples)):
            return None
        url = (promising or list(troubles))[0]
        return troubles[url].after(
            f"{len(troubles)} of {len(self.samples)} pages sampled gave no clear answer: {url}"
        )

    def _is_car(self, url: str) -> bool:
        return bool(
            url in self.vouched or self._known.get(url) or (url in self.samples and self.samples[url].is_car)
        )
