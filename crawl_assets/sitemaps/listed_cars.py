"""The cars that one walk's stock lists have shown, whatever kind of list each is."""

from crawl_assets.model import Car
from crawl_assets.sitemaps.car_links import car_links
from crawl_assets.sitemaps.list_page import ListPage
from crawl_assets.sitemaps.pages_seen import PagesSeen
from crawl_assets.sitemaps.sampling import Sampler
from crawl_assets.sitemaps.scope import Scope
from crawl_assets.sitemaps.shapes import Shapes
from crawl_assets.sitemaps.shortfalls import Abandoned
from crawl_assets.sitemaps.sitemap_tree import MAX_URL_CHARACTERS, MAX_URLS
from crawl_assets.sitemaps.spellings import Spellings
from crawl_assets.sitemaps.url_traits import Promise

MAX_PAGES = 400  # after each list's first, over all lists


class ListedCars:
    def __init__(self, seen: PagesSeen, scope: Scope, sampler: Sampler, spellings: Spellings) -> None:
        self.seen, self.scope, self.sampler, self.spellings = seen, scope, sampler, spellings
        self.entries: dict[str, bool] = {}  # each link that may be a car's, and whether it is taken for one
        self.records: dict[str, Car] = {}
        self.shapes: Shapes | None = None  # once a car has been found
        self.pages_read = 0
        self._characters = 0

    @property
    def cars(self) -> list[str]:
        return [url for url, is_car in self.entries.items() if is_car]

    def may_read_a_page(self) -> bool:
        if allowed := self.pages_read < MAX_PAGES:
            self.pages_read += 1
        return allowed

    def links_of(self, page: ListPage, least: Promise = Promise.PLAIN) -> dict[str, bool]:
        with self.seen.working():
            return car_links(page, self.scope, least, self.sampler.pattern, self.spellings.spell)

    async def take(self, page: ListPage, least: Promise = Promise.PLAIN) -> set[str]:
        """Notes the page's links that may be cars', and gives those taken for cars'."""
        links = self.links_of(page, least)
        cars = set(filter(self.shapes.taken_for_car, links)) if self.shapes else set()
        if not cars:
            # Once one list has given cars, another is sampled only for a shape of its own, as demos have.
            promising = [url for url, looks in links.items() if looks or not self.shapes]
            shapes = await self.sampler.find_a_car(promising)
            if cars := set(filter(shapes.taken_for_car, links)):
                self.shapes = shapes
        if cars:
            self._keep({url: url in cars for url, looks in links.items() if looks or url in cars})
        return cars

    def vouch_for(self, records: dict[str, Car | None]) -> set[str]:
        """Notes the cars of a stock call or file, which need no page to prove what they are."""
        cars = {self.spellings.spell(url): car for url, car in records.items()}
        self._keep(dict.fromkeys(cars, True))
        self.records |= {url: car for url, car in cars.items() if car}
        self.sampler.vouched.update(cars)
        return set(cars)

    def _keep(self, links: dict[str, bool]) -> None:
        if len(self.entries) >= MAX_URLS or self._characters >= MAX_URL_CHARACTERS:
            raise Abandoned(
                f"took {len(self.entries):,} of its stock lists' URLs, and there are more (our limit)"
            )
        self._characters += sum(len(url) for url in links if url not in self.entries)
        self.entries |= {url: is_car or self.entries.get(url, False) for url, is_car in links.items()}
