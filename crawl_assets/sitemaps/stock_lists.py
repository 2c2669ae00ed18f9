"""Finds a site's stock lists and walks their pages, for a site whose sitemap names no cars."""

import re
from collections.abc import Iterable

from crawl_assets.model import PageKind
from crawl_assets.sitemaps import paging
from crawl_assets.sitemaps.list_page import ListPage, absolute, car_address, read_list_page
from crawl_assets.sitemaps.pages_seen import Page, PagesSeen
from crawl_assets.sitemaps.paging import Link
from crawl_assets.sitemaps.sampling import Sampler
from crawl_assets.sitemaps.scope import Scope, site_name
from crawl_assets.sitemaps.shapes import Shapes
from crawl_assets.sitemaps.url_traits import Promise, is_stock_list_url, split_url, traits_of

MAX_LISTS = 8
MAX_PAGES = 400
USUAL_ADDRESSES = ("/stock", "/used-cars", "/inventory", "/vehicles", "/cars")

_LIST_LABEL = re.compile(
    r"((view|browse|search|see|shop|our|all|current|the|in|quality) )*"
    r"((used|pre-?owned|demo|second[ -]hand)( (cars?|vehicles?|stock|inventory))?"
    r"|stock( list)?|inventory|showroom|cars|vehicles)"
    r"( (for sale|in stock))?",
    re.IGNORECASE,
)


class StockLists:
    def __init__(self, seen: PagesSeen, scope: Scope, sampler: Sampler) -> None:
        self.entries: dict[str, None] = {}
        self.cars: set[str] = set()
        self.lists: list[str] = []  # those that showed cars, or said that they have none
        self.problems: list[str] = []  # each leaves the list of cars short
        self.pages_read = 0
        self._seen, self._scope, self._sampler = seen, scope, sampler
        self._shapes: Shapes | None = None  # once a car has been found
        self._candidates: list[str] = []
        self._tried: set[tuple[str, str, str]] = set()
        self._doubts: list[str] = []  # they matter only if no list shows a car

    async def walk(self, hints: Iterable[str]) -> None:
        """`hints` are URLs from the sitemap, which may name the list."""
        front = await self._seen.page(self._scope.url)
        if front.trouble and not (front.needs_browser or front.forbidden):
            self.problems.append(f"{front.url} {front.trouble}")
            return
        page = _contents(front)
        if page:
            self._scope.adopt(page.url)
        is_list = is_stock_list_url(front.url) or self._scope.by_query
        self._offer([Link(front.url)] if is_list else [], anywhere=True)
        self._offer([*(page.links if page else []), *map(Link, hints)])
        await self._walk_candidates()
        if not self.lists and not is_list and page:
            await self._walk_front_page(front, page)
        if not self.lists and not self._doubts and not self.problems:
            await self._guess(page.url if page and not self._scope.path else self._scope.origin)
        if not self.cars:
            self.problems += self._doubts
            if front.trouble and not self.lists:
                self.problems.append(f"{front.url} {front.trouble}")

    def _offer(self, links: Iterable[Link], *, anywhere: bool = False) -> None:
        for link in links:
            labelled = _LIST_LABEL.fullmatch(link.text) and split_url(link.url)[1].strip("/")
            if anywhere or ((labelled or is_stock_list_url(link.url)) and self._may_hold_stock(link)):
                self._candidates.append(link.url)

    def _may_hold_stock(self, link: Link) -> bool:
        scope = self._scope
        later_page = (paging.page_number(link.url) or 1) > 1
        return scope.on_site(link.url) and scope.on_path(link.url) and not scope.by_query and not later_page

    async def _walk_candidates(self) -> None:
        walked = 0
        while waiting := self._waiting():
            if walked == MAX_LISTS:
                self.problems.append(f"walked {walked} of {walked + len(waiting)} stock lists (our limit)")
                return
            walked += 1
            await self._walk_list(waiting[0])

    def _waiting(self) -> list[str]:
        """The lists still to walk, the broadest first, less those that only filter one that was walked."""
        whole = [_identity(url) for url in self.lists if "?" not in url]
        waiting = {}
        for url in self._candidates:
            host, path, _ = identity = _identity(url)
            filtered = any(
                host == each[0]
                and (
                    path == each[1]
                    or (path.startswith(f"{each[1]}/") and not is_stock_list_url(url, strict=True))
                )
                for each in whole
            )
            if identity not in self._tried and not filtered:
                waiting[identity] = url
        return sorted(
            waiting.values(), key=lambda url: ("?" in url, not is_stock_list_url(url, strict=True), len(url))
        )

    async def _guess(self, site_url: str) -> None:
        for path in USUAL_ADDRESSES:
            url = absolute(site_url, self._scope.path + path)
            if url and _identity(url) not in self._tried and not self.lists and not self._scope.by_query:
                await self._walk_list(url, guessed=True)

    async def _walk_front_page(self, front: Page, page: ListPage) -> None:
        """A small yard's stock may all be on its front page; a larger one's shows only a few."""
        if not await self._take(page, promising_only=True):
            return
        shown_as_list = front.reading is not None and front.reading.kind is PageKind.STOCK_LIST
        if _total_of(page) is None and not paging.next_page(page.links, page.url, 1):
            await self._guess(page.url)
            if self.lists:
                return
            if not shown_as_list or self._doubts:
                self.problems.append(f"found no stock list, only {len(self.cars)} cars on the front page")
        self.lists.append(page.url)
        await self._follow_pages(page)

    async def _walk_list(self, url: str, *, guessed: bool = False) -> None:
        self._tried.add(_identity(url))
        first = await self._seen.page(url)
        page = _contents(first)
        if first.trouble and not (first.needs_browser and page and page.embedded.cars):
            if not guessed:
                (self._doubts if first.needs_browser else self.problems).append(f"{url} {first.trouble}")
            return
        if page is None or first.is_car or self._is_walked_or_front(url, page):
            return
        cars, total = await self._take(page), _total_of(page)
        self._offer(link for link in page.links if not cars or is_stock_list_url(link.url, strict=True))
        if cars:
            self.lists.append(page.url)
            await self._follow_pages(page)
        elif total or page.embedded.cars:
            stated = total or len(page.embedded.cars)
            self.problems.append(f"{url} leads to 0 of its {stated:,} cars, so it may need a browser")
        elif paging.says_empty(page.text) or total == 0:
            self.lists.append(page.url)
        elif page.has_scripts and not guessed:
            self._doubts.append(
                f"{url} shows no cars and does not say that it has none, so it may need a browser"
            )

    def _is_walked_or_front(self, url: str, page: ListPage) -> bool:
        """Whether the list redirected to one already walked, or the site answers any address with its front."""
        if _identity(page.url) != _identity(url):
            if _identity(page.url) in self._tried or not split_url(page.url)[1].strip("/"):
                return True
            self._tried.add(_identity(page.url))
        front, this = self._seen.pages[self._scope.url].reply, self._seen.pages[url].reply
        return url != self._scope.url and front is not None and this is not None and front.body == this.body

    async def _follow_pages(self, first: ListPage) -> None:
        total = _total_of(first)
        page, number, cars = first, 1, await self._take(first)
        shortfall, trail = "", {first.url}
        while True:
            linked = paging.next_page(page.links, first.url, number)
            linked = linked if linked not in trail else None
            expects_more = (
                len(cars) < total if total else paging.promises_more(page.text) or page.embedded.has_more
            )
            if not linked and not expects_more:
                break
            if self.pages_read >= MAX_PAGES:
                shortfall = (
                    f"we stopped after {number} of {number + 1} or more pages (our limit is {MAX_PAGES})"
                )
                break
            url = linked or paging.guessed_page(page.url, number + 1)
            trail.add(url)
            self.pages_read += 1
            fetched = await self._seen.page(url)
            following = _contents(fetched)
            if fetched.trouble or following is None:
                shortfall = f"{url} {fetched.trouble or 'does not exist'}"
                break
            found = await self._take(following)
            if found <= cars:
                if number == 1 or not linked or found & await self._take(first):
                    shortfall = "it ignores paging" if found else f"{url} shows no cars"
                break
            page, number, cars = following, number + 1, cars | found
        if total and len(cars) < total:
            self.problems.append(
                f"{first.url} shows {len(cars):,} of its stated {total:,} cars"
                + (f": {shortfall}" if shortfall else "")
            )
        elif shortfall and not (total and len(cars) == total):
            self.problems.append(f"{first.url} shows {len(cars):,} cars and goes on, but {shortfall}")

    async def _take(self, page: ListPage, *, promising_only: bool = False) -> set[str]:
        """Notes the page's links that may be cars', and gives those taken for cars'."""
        links = self._car_links(page, Promise.POSSIBLE if promising_only else Promise.PLAIN)
        shapes = self._shapes or await self._sampler.find_a_car(links)
        cars = {url for url in links if shapes.taken_for_car(url)}
        if not cars and self._shapes and any(traits_of(url).promise is Promise.LIKELY for url in links):
            shapes = await self._sampler.find_a_car(links)  # demo cars may have a shape of their own
            cars = {url for url in links if shapes.taken_for_car(url)}
        if cars:
            self._shapes = shapes
            self.cars |= cars
            self.entries |= {url: None for url, promising in links.items() if promising or url in cars}
        return cars

    def _car_links(self, page: ListPage, least: Promise) -> dict[str, bool]:
        """Each link that may be a car's, and whether it looks like one."""
        shown = [
            car_address(link.url) for link in page.links if not link.text.isdigit() and not link.marked_next
        ]
        embedded = [absolute(page.url, link) for link in page.embedded.addresses(shown, page.url)]
        stated = {car_address(url): True for url in embedded if url}
        links = {}
        for url in (*shown, *stated):
            promise, on_site = traits_of(url).promise, self._scope.on_site(url)
            listing = is_stock_list_url(url, strict=True) or paging.is_later_page(url, page.url)
            if url in stated or (promise >= (least if on_site else Promise.LIKELY) and not listing):
                links[url] = url in stated or promise >= Promise.POSSIBLE
        with_id = {url.rstrip("/") for url in links if traits_of(url).has_id}
        # A car's card also links to its enquiry form and its gallery, below the car's own address.
        return {url: each for url, each in links.items() if url.rstrip("/").rpartition("/")[0] not in with_id}


def _contents(page: Page) -> ListPage | None:
    return read_list_page(page.reply) if page.reply and page.reading and not page.missing else None


def _total_of(page: ListPage) -> int | None:
    stated = [paging.stated_total(page.text), page.embedded.total]
    return max((total for total in stated if total is not None), default=None)


def _identity(url: str) -> tuple[str, str, str]:
    host, path, query = split_url(url)
    return site_name(host), path.rstrip("/"), query
