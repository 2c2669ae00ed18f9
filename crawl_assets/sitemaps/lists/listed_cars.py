"""The cars that one walk's stock lists have shown, whatever kind of list each is."""

import re
from collections.abc import Mapping

from crawl_assets.model import Car
from crawl_assets.sitemaps.lists.car_links import car_links
from crawl_assets.sitemaps.lists.list_page import ListPage, absolute
from crawl_assets.sitemaps.pages_seen import PagesSeen
from crawl_assets.sitemaps.sampling import Sampler
from crawl_assets.sitemaps.scope import Scope, site_name
from crawl_assets.sitemaps.shapes import Shapes
from crawl_assets.sitemaps.shortfalls import Abandoned
from crawl_assets.sitemaps.sitemap_tree import MAX_URL_CHARACTERS, MAX_URLS
from crawl_assets.sitemaps.spellings import Spellings, without_page, without_position
from crawl_assets.sitemaps.url_traits import Promise, split_url, traits_of

MAX_PAGES = 400  # after each list's first, over all lists


class ListedCars:
    def __init__(self, seen: PagesSeen, scope: Scope, sampler: Sampler, spellings: Spellings) -> None:
        self.seen, self.scope, self.sampler, self.spellings = seen, scope, sampler, spellings
        self.entries: dict[str, bool] = {}  # each link that may be a car's, and whether it is taken for one
        self.records: dict[str, Car] = {}
        self.from_cards: set[str] = set()
        self.shapes: Shapes | None = None  # once a car has been found
        self.pages_read = 0
        self._characters = 0
        self._hosts: set[str] = set()  # of the sitemaps' cars
        self._on_path = False  # whether those all lie under the source's path

    @property
    def cars(self) -> list[str]:
        return [url for url, is_car in self.entries.items() if is_car]

    @property
    def in_sitemaps(self) -> bool:
        return bool(self._hosts)

    def go_by(self, named: set[str], shapes: Shapes) -> None:
        """The sitemaps' cars show where the source's own are, as against other dealers' on its lists."""
        self.shapes = shapes
        self._hosts = {site_name(split_url(url)[0]) for url in named}
        self._on_path = bool(self.scope.path) and all(map(self.scope.on_path, named))

    def is_wanted(self, url: str, list_url: str) -> bool:
        if self.sampler.pattern:
            return bool(re.search(self.sampler.pattern, url))
        host = site_name(split_url(url)[0])
        is_near = not self._hosts or host in self._hosts or host == site_name(split_url(list_url)[0])
        return (is_near or self.scope.on_site(url)) and (not self._on_path or self.scope.on_path(url))

    def left_out_of(self, page: ListPage) -> set[str]:
        """The cars on a page that are other branches', or that the source's pattern leaves out."""
        urls = (url for url, _, _ in page.links if not self.is_wanted(url, page.url))
        cars = (url for url in urls if (traits := traits_of(url)).has_id and traits.has_make)
        return {url for url in map(self.spellings.spell, cars) if not self.is_wanted(url, page.url)}

    def may_read_a_page(self) -> bool:
        if allowed := self.pages_read < MAX_PAGES:
            self.pages_read += 1
        return allowed

    def links_of(self, page: ListPage, least: Promise = Promise.PLAIN) -> dict[str, bool]:
        with self.seen.working():
            links = car_links(page, self.scope, least, self.sampler.pattern, self.spellings.steady)
        spelt = ((self.spellings.spell(url), looks) for url, looks in links.items())
        return {url: looks for url, looks in spelt if self.is_wanted(url, page.url)}

    async def take(self, page: ListPage, least: Promise = Promise.PLAIN) -> set[str]:
        """Notes the page's cars, by their links or else by their cards, and gives them."""
        if (cars := await self.take_links(page, least)) or not (cards := self.cards_on(page)):
            return cars
        self.from_cards |= (cars := self.vouch_for(cards))
        return cars

    def cards_on(self, page: ListPage) -> dict[str, Car]:
        """Only where nothing suggests that the site's cars have pages."""
        if self.shapes or self.sampler.pattern or any(self.links_of(page, Promise.POSSIBLE).values()):
            return {}
        with self.seen.working():
            return {without_page(page.url, key): car for key, car in page.cards.items()}

    async def take_links(self, page: ListPage, least: Promise) -> set[str]:
        """Notes the page's links that may be cars', and gives those taken for cars'."""
        links = self.links_of(page, least)
        cars = set(filter(self.shapes.taken_for_car, links)) if self.shapes else set()
        if not cars:
            # Once one list has given cars, another is sampled only for a shape of its own, as demos have.
            promising = [url for url, looks in links.items() if looks or not self.shapes]
            shapes = await self.sampler.find_a_car(promising)
            if cars := set(filter(shapes.taken_for_car, links)):
                self.shapes = shapes
        if records := self._records_on(page):
            # Where cars' pages are empty shells, the list's own data must speak for them.
            cars |= self.vouch_for(
                {url: car for url, car in records.items() if url in cars or self.sampler.found_shells}
            )
        if cars:
            self._keep({url: url in cars for url, looks in links.items() if looks or url in cars})
        return cars

    def vouch_for(self, records: Mapping[str, Car | None]) -> set[str]:
        """Notes the cars of a stock call or file, which need no page to prove what they are."""
        cars = {self.spellings.spell(url): car for url, car in records.items()}
        self._keep(dict.fromkeys(cars, True))
        self.records |= {url: car for url, car in cars.items() if car}
        self.sampler.vouched.update(cars)
        return set(cars)

    def forget(self, urls: set[str]) -> None:
        for url in urls:
            self.entries.pop(url, None)
            self.records.pop(url, None)
            self.shapes = None
        self.sampler.vouched -= urls

    def _records_on(self, page: ListPage) -> dict[str, Car]:
        links = page.stock.links([link.url for link in page.links], page.url) if page.stock.cars else []
        urls = (link and absolute(page.url, link) for link in links)
        return {
            self.spellings.spell(without_position(url)): each.car
            for url, each in zip(urls, page.stock.cars, strict=True)
            if url and each.car and not each.sold and self.is_wanted(url, page.url)
        }

    def _keep(self, links: dict[str, bool]) -> None:
        if len(self.entries) >= MAX_URLS or self._characters >= MAX_URL_CHARACTERS:
            raise Abandoned(
                f"took {len(self.entries):,} of its stock lists' URLs, and there are more (our limit)"
            )
        self._characters += sum(len(url) for url in links if url not in self.entries)
        self.entries |= {url: is_car or self.entries.get(url, False) for url, is_car in links.items()}
