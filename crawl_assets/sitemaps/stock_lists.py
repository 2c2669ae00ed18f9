"""Finds a site's stock lists and walks their pages, for a site whose sitemap names no cars."""

import re
from collections.abc import Iterable

from crawl_assets.model import PageKind
from crawl_assets.sitemaps import paging
from crawl_assets.sitemaps.car_links import car_links
from crawl_assets.sitemaps.list_page import ListPage, absolute, read_list_page
from crawl_assets.sitemaps.pages_seen import Abandoned, PagesSeen, SeenPage
from crawl_assets.sitemaps.paging import Link
from crawl_assets.sitemaps.sampling import Sampler
from crawl_assets.sitemaps.scope import Scope, site_name
from crawl_assets.sitemaps.shapes import Shapes
from crawl_assets.sitemaps.sitemap_tree import MAX_URL_CHARACTERS, MAX_URLS
from crawl_assets.sitemaps.url_traits import Promise, is_stock_list_url, split_url

MAX_LISTS = 20
MAX_PAGES = 400  # after each list's first
USUAL_ADDRESSES = ("/stock", "/used-cars", "/inventory", "/vehicles", "/cars")

_LIST_LABEL = re.compile(
    r"((view|browse|search|see|shop|our|all|current|the|in|quality) )*"
    r"((used|pre-?owned|demo|second[ -]hand)( (cars?|vehicles?|stock|inventory))?"
    r"|stock( list)?|inventory|showroom|cars|vehicles)( (for sale|in stock))?",
    re.IGNORECASE,
)


class StockLists:
    def __init__(self, seen: PagesSeen, scope: Scope, sampler: Sampler) -> None:
        self.entries: dict[str, None] = {}
        self.lists: list[str] = []  # those that showed cars, or said that they have none
        self.problems: list[str] = []  # each leaves the list of cars short
        self.doubts: list[str] = []  # each is a problem if no list shows a car
        self.pages_read = 0
        self._seen, self._scope, self._sampler = seen, scope, sampler
        self._cars: set[str] = set()
        self._characters = 0
        self._shapes: Shapes | None = None  # once a car has been found
        self._candidates: dict[str, None] = {}
        self._tried: set[tuple[str, str, str]] = set()

    async def walk(self, hints: Iterable[str]) -> None:
        """`hints` are URLs from the sitemap, which may name the list."""
        front, page = await self._read(self._scope.url)
        if front.trouble and not (front.needs_browser or front.forbidden):
            self.problems.append(f"{front.url} {front.trouble}")
            return
        if page:
            self._scope.adopt(page.url)
        if is_list := is_stock_list_url(front.url) or self._scope.by_query:
            self._candidates[front.url] = None
        self._offer([*(page.links if page else []), *map(Link, hints)])
        await self._walk_candidates()
        if not self.lists and not is_list and page:
            await self._walk_front_page(front, page)
        if not self.lists and not self.doubts and not self.problems:
            await self._guess()
        if front.trouble and not self.lists:
            self.problems.append(f"{front.url} {front.trouble}")

    async def _read(self, url: str) -> tuple[SeenPage, ListPage | None]:
        """The page and, unless it is missing or in trouble, what it holds."""
        page = await self._seen.page(url)
        if not (page.reply and page.reading) or page.missing or (page.trouble and not page.needs_browser):
            return page, None
        with self._seen.working():
            contents = read_list_page(page.reply)
        if contents.problem:
            self.problems.append(f"{url} {contents.problem}")
        return page, None if page.needs_browser and not contents.embedded.cars else contents

    def _offer(self, links: Iterable[Link]) -> None:
        scope = self._scope
        for url, text, _ in () if scope.by_query else links:
            is_list = is_stock_list_url(url) or (_LIST_LABEL.fullmatch(text) and _identity(url)[1])
            if is_list and scope.on_site(url) and scope.on_path(url) and (paging.page_number(url) or 1) <= 1:
                self._candidates[url] = None

    async def _walk_candidates(self) -> None:
        walked = 0
        while (waiting := self._waiting()) and not self._sampler.is_rebuffed:
            if walked == MAX_LISTS:
                self.problems.append(f"walked {walked} of {walked + len(waiting)} stock lists (our limit)")
                return
            walked += 1
            await self._walk_list(waiting[0])

    def _waiting(self) -> list[str]:
        """The lists still to walk, the broadest first, less those that only filter one that was walked."""
        whole = [url for url in self.lists if "?" not in url]
        waiting = {
            _identity(url): url
            for url in self._candidates
            if _identity(url) not in self._tried and not any(_filters(url, each) for each in whole)
        }
        return sorted(waiting.values(), key=lambda url: ("?" in url, not _is_plain_list(url), len(url)))

    async def _guess(self) -> None:
        for path in () if self._scope.by_query else USUAL_ADDRESSES:
            url = absolute(self._scope.url, self._scope.path + path)
            if url and _identity(url) not in self._tried and not self.lists:
                await self._walk_list(url, guessed=True)

    async def _walk_front_page(self, front: SeenPage, page: ListPage) -> None:
        """A small yard's stock may all be on its front page; a larger one's shows only a few."""
        cars = await self._take(page, Promise.POSSIBLE)
        if not cars:
            return
        if page.total != len(cars) and not paging.next_page(page.links, page.url, 1):
            await self._guess()
            if self.lists:
                return
            shown_as_list = front.reading is not None and front.reading.kind is PageKind.STOCK_LIST
            if page.total is None and (self._candidates or not shown_as_list):
                self.problems.append(f"found no stock list, only {len(cars)} cars on the front page")
        self.lists.append(page.url)
        await self._follow_pages(page, cars)

    async def _walk_list(self, url: str, *, guessed: bool = False) -> None:
        self._tried.add(_identity(url))
        first, page = await self._read(url)
        if page is None and first.trouble and not guessed:
            # Sites keep robots out of their word search, which has a stock list's address.
            is_word_search = first.forbidden and "search" in url
            (self.doubts if is_word_search else self.problems).append(f"{url} {first.trouble}")
        if page is None or first.is_car or self._is_walked_or_front(url, page):
            return
        cars_before = set(self._cars)
        cars = await self._take(page, Promise.LIKELY if page.total == 0 else Promise.PLAIN)
        is_a_menu = not cars and page.total is None
        self._offer(link for link in page.links if is_a_menu or _is_plain_list(link.url))
        if cars:
            self.lists.append(page.url)
            is_a_selection = cars <= cars_before and page.total and page.total <= len(cars_before)
            if _is_plain_list(url) or not is_a_selection:
                await self._follow_pages(page, cars)
        elif stated := page.total or len(page.embedded.cars):
            linked = any(car_links(page, self._scope, Promise.LIKELY, self._sampler.pattern))
            why = "its links do not read as cars' pages" if linked else "it may need a browser"
            self.problems.append(f"{url} leads to 0 of its {stated:,} cars: {why}")
        elif paging.says_empty(page.text) or page.total == 0:
            self.lists.append(page.url)
        elif page.has_scripts and not guessed:
            self.doubts.append(f"{url} shows no cars, nor says that it has none, so it may need a browser")

    def _is_walked_or_front(self, url: str, page: ListPage) -> bool:
        """Whether the list redirected to one already walked, or the site answers anything with its front."""
        if (final := _identity(page.url)) != _identity(url):
            if final in self._tried or not final[1]:
                return True
            self._tried.add(final)
        front, this = self._seen.pages[self._scope.url].reply, self._seen.pages[url].reply
        return url != self._scope.url and front is not None and this is not None and front.body == this.body

    async def _follow_pages(self, first: ListPage, first_cars: set[str]) -> None:
        total, cars = first.total, set(first_cars)
        page, number, shortfall = first, 1, ""
        trail = {first.url, self._scope.url}
        ever_linked = False
        while True:
            linked = paging.next_page(page.links, first.url, number)
            linked = None if linked in trail else linked
            ever_linked |= linked is not None
            promised = linked is not None or (len(cars) < total if total else page.promises_more)
            # A list that loads as one scrolls may give no sign of its next page, so we ask.
            if not promised and (total or ever_linked):
                break
            if self.pages_read >= MAX_PAGES:
                shortfall = f"we read {number} of {number + 1} or more pages (our limit is {MAX_PAGES})"
                break
            url = linked or paging.guessed_page(page.url, number + 1)
            trail.add(url)
            self.pages_read += 1
            fetched, following = await self._read(url)
            del self._seen.pages[url]  # hundreds of bodies would add up
            found = await self._take(following) if following else set()
            if following is None or found <= cars:
                # Past its end, a list that did page may show nothing, or its last page again.
                ran_out = number > 1 and not fetched.trouble and not found & first_cars
                if not ran_out and (promised or (number > 1 and fetched.trouble)):
                    words = fetched.trouble or (
                        "repeats its cars: it ignores paging" if found else "has no cars"
                    )
                    shortfall = f"{url} {words}"
                break
            page, number = following, number + 1
            cars |= found
        self._report_shortfall(first, len(cars), shortfall)

    def _report_shortfall(self, first: ListPage, cars: int, why: str) -> None:
        if first.total and cars < first.total:
            shown = f"{first.url} shows {cars:,} of its stated {first.total:,} cars"
            self.problems.append(f"{shown}: {why}" if why else shown)
        elif why and cars != first.total:
            self.problems.append(f"{first.url} shows {cars:,} cars and goes on, but {why}")

    async def _take(self, page: ListPage, least: Promise = Promise.PLAIN) -> set[str]:
        """Notes the page's links that may be cars', and gives those taken for cars'."""
        if len(self.entries) >= MAX_URLS or self._characters >= MAX_URL_CHARACTERS:
            raise Abandoned(
                f"took {len(self.entries):,} of its stock lists' URLs, and there are more (our limit)"
            )
        with self._seen.working():
            links = car_links(page, self._scope, least, self._sampler.pattern)
        cars = set(filter(self._shapes.taken_for_car, links)) if self._shapes else set()
        if not cars:
            # Once one list has given cars, another is sampled only for a shape of its own, as demos have.
            promising = [url for url, looks in links.items() if looks or not self._shapes]
            shapes = await self._sampler.find_a_car(promising)
            if cars := set(filter(shapes.taken_for_car, links)):
                self._shapes = shapes
        if cars:
            self._cars |= cars
            self._characters += sum(
                len(url) for url in links if url not in self.entries and (links[url] or url in cars)
            )
            self.entries |= {url: None for url, looks in links.items() if looks or url in cars}
        return cars


def _is_plain_list(url: str) -> bool:
    return "?" not in url and is_stock_list_url(url, strict=True)


def _filters(url: str, list_url: str) -> bool:
    (host, path, _), (list_host, list_path, _) = _identity(url), _identity(list_url)
    below = path.startswith(f"{list_path}/") and not is_stock_list_url(url, strict=True)
    return host == list_host and (path == list_path or below)


def _identity(url: str) -> tuple[str, str, str]:
    host, path, query = split_url(url)
    return site_name(host), path.rstrip("/"), query
