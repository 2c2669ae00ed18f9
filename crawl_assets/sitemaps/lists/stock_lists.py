"""Finds a site's stock lists, and reads the first page of each."""

from collections.abc import Iterable, Mapping, Sequence

from crawl_assets.model import PageKind
from crawl_assets.reasons import Reason
from crawl_assets.sitemaps.calls.called_list import CalledList
from crawl_assets.sitemaps.calls.stock_call import StockCall
from crawl_assets.sitemaps.lists import paging
from crawl_assets.sitemaps.lists.candidates import Candidates, is_list_route, is_plain_list, parts_of
from crawl_assets.sitemaps.lists.found_lists import FoundLists
from crawl_assets.sitemaps.lists.list_page import ListPage, absolute
from crawl_assets.sitemaps.lists.listed_cars import ListedCars
from crawl_assets.sitemaps.lists.paged_list import PagedList, fetch_list_page, list_page_of
from crawl_assets.sitemaps.lists.paging import Link, is_later_page
from crawl_assets.sitemaps.lists.stock_list import End, StockList
from crawl_assets.sitemaps.lists.totals import Total
from crawl_assets.sitemaps.pages_seen import SeenPage
from crawl_assets.sitemaps.parameters import has_values
from crawl_assets.sitemaps.shortfalls import Shortfall
from crawl_assets.sitemaps.spellings import without_position
from crawl_assets.sitemaps.url_traits import Promise, is_stock_list_url

MAX_LISTS = 20
MOST_FRAMES = 3  # of one page
MOST_PARTS_TRIED = 3


class StockLists(FoundLists):
    def __init__(self, listed: ListedCars, calls: Mapping[str, StockCall]) -> None:
        """`calls` are those learnt before, by the page that makes each."""
        super().__init__()
        self._listed, self._seen, self._scope = listed, listed.seen, listed.scope
        self._calls = calls
        self._holders: list[str] = []  # pages whose list is in a frame, or will come by script
        self._candidates = Candidates(listed.scope, listed.spellings.steady)
        self._guesses: tuple[str, ...] = ()

    async def discover(self, hints: Iterable[str], guesses: Iterable[str]) -> None:
        """`hints` are URLs from the sitemap, which may name a list. `guesses` are tried if no link does."""
        self._guesses = () if self._scope.by_query else tuple(guesses)
        front, page = await fetch_list_page(self._seen, self._scope.url)
        if front.trouble and not (front.needs_browser or front.forbidden):
            self.problems.append(front.trouble.after(front.url))
            return
        if page and not self._scope.on_site(page.url):
            return  # the site has moved, and its walk starts again
        if is_list := is_stock_list_url(front.url) or self._scope.by_query:
            self._candidates.urls[front.url] = None
        self._candidates.offer([*(page.links if page else []), *map(Link, hints)])
        del page  # its tree takes a megabyte, and a thousand visits may be waiting here
        await self._open_candidates()
        if not self.lists:
            await self._seek_unlinked(front, is_list=is_list)
        if (
            self._guesses
            and not (self._listed.in_sitemaps or self.problems)
            and (page := list_page_of(front))
        ):
            await self._try_the_menu(page)

    async def _seek_unlinked(self, front: SeenPage, *, is_list: bool) -> None:
        """When no link led to a list: the front page itself, and then the usual addresses."""
        page = list_page_of(front)
        if page and not is_list and not await self._open_call(page):
            await self._open_front_page(front, page)
        if not (self.lists or self.doubts or self.problems):
            await self._guess()
        if self.lists:
            return
        if why := front.trouble and front.trouble.after(front.url):
            self.problems.append(why)
        if page and page.has_scripts:
            self.scripted.setdefault(self._listed.spellings.steady(page.url), why)

    async def open(self, url: str, *, guessed: bool = False, framed: bool = False) -> None:
        self._candidates.tried.add(self._candidates.identity(url))
        first, page = await fetch_list_page(self._seen, url)
        if page is None and first.trouble and not guessed:
            # Sites keep robots out of their word search, which has a stock list's address.
            is_word_search = first.forbidden and "search" in url
            (self.doubts if is_word_search or framed else self.problems).append(first.trouble.after(url))
        if page is None or self._is_opened_or_front(url, page):
            return
        if await self._open_call(page):
            return
        if first.is_car and not self._is_a_short_list(page):
            return
        is_empty = first.needs_browser or (page.total is not None and page.total.cars == 0)
        cars = await self._take_first(url, page, Promise.LIKELY if is_empty else Promise.PLAIN)
        if not framed and self._scope.on_site(page.url):
            is_a_menu = not cars and page.total is None
            self._candidates.offer(link for link in page.links if is_a_menu or is_plain_list(link.url))
        if cars:
            self.lists.append(PagedList(self._listed, first, page, cars))
        elif not framed and await self._open_frames(page):
            self._holders.append(url)
        elif first.needs_browser and guessed and self._is_like_front(first):
            # An app answers so at any address, but may yet link to this one.
            self._candidates.tried.remove(self._candidates.identity(url))
        else:
            is_a_hub = not framed and page.total is None and await self._offer_parts(page)
            self._holders += [url] if first.needs_browser and not is_a_hub else []
            self._explain_no_cars(first, page, guessed=guessed)

    async def open_linked(self, pages: Sequence[ListPage] = ()) -> None:
        """Opens the lists that these pages, and the lists already open, link to."""
        routes = (link for page in pages for link in page.routes if is_list_route(link))
        for url in [link.url for link in routes if not self.at(link.url)]:
            if url not in self.scripted:
                self.doubts.append(why := Shortfall(Reason.NEEDS_BROWSER, f"{url} needs a browser"))
                self.scripted[url] = why
        self._candidates.offer(link for page in pages for link in page.links)
        await self._open_candidates()

    async def _open_call(self, page: ListPage) -> bool:
        url = self._listed.spellings.steady(page.url)
        if url in self._calls and not self.at(url):
            self.lists.append(called := CalledList(self._listed, url, self._calls[url]))
            await called.open(page)
        return url in self._calls

    def _is_a_short_list(self, page: ListPage) -> bool:
        """A list of a car or two may read as a car's page."""
        return len(self._listed.links_of(page, Promise.LIKELY)) == 1 or bool(self._listed.cards_on(page))

    async def _take_first(self, url: str, page: ListPage, least: Promise) -> set[str]:
        async def links_again() -> list[str]:
            kept = self._seen.pages.pop(url)
            _, again = await fetch_list_page(self._seen, url)
            self._seen.pages[url] = kept
            return _links_with_values(again) if again else []

        with self._seen.working():
            if page.problem:
                self.problems.append(Shortfall(Reason.OUR_LIMIT, f"{url} {page.problem}"))
            links = _links_with_values(page)
        await self._listed.spellings.learn(links, links_again)
        return await self._listed.take(page, least)

    async def _open_frames(self, page: ListPage) -> bool:
        """Whether one of the page's frames is a list."""
        lists = len(self.lists)
        for url in page.frames[:MOST_FRAMES]:
            if self._candidates.is_new(url):
                await self.open(url, framed=True)
        return len(self.lists) > lists

    async def _offer_parts(self, page: ListPage) -> bool:
        """Whether the page only leads to lists beneath it, such as one for each model."""
        parts = parts_of(page.url, page.links)
        for url in parts[:MOST_PARTS_TRIED]:
            part, _ = await fetch_list_page(self._seen, url)
            if part.reading and part.reading.kind is PageKind.STOCK_LIST:
                self._candidates.urls |= dict.fromkeys(parts)
                return True
        return False

    def _explain_no_cars(self, first: SeenPage, page: ListPage, *, guessed: bool) -> None:
        url, total, why = self._listed.spellings.steady(page.url), page.total, None
        if (total and total.cars and total.is_a_count) or page.stock.cars:
            empty = StockList(url, set(), total or Total(len(page.stock.cars)), End.SHORT)
            empty.why = Shortfall(Reason.NEEDS_BROWSER, "it may need a browser")
            if self._listed.links_of(page, Promise.LIKELY) and not self._listed.sampler.found_shells:
                empty.why = Shortfall(Reason.UNREADABLE_PAGES, "its links do not read as cars' pages")
        elif not first.trouble and (page.says_empty or (total and not total.cars)):
            empty = StockList(url, set(), total, End.QUIET)
        else:
            if first.trouble and not guessed:
                self.problems.append(why := first.trouble.after(url))
            elif (page.has_scripts or total) and not guessed:
                words = f"{url} shows no cars, nor says that it has none, so it may need a browser"
                self.doubts.append(why := Shortfall(Reason.NEEDS_BROWSER, words))
            if page.has_scripts:
                self.scripted[url] = why
            return
        empty.has_scripts = page.has_scripts  # which may yet put cars where it says "0 vehicles"
        self.lists.append(empty)

    async def _open_candidates(self) -> None:
        opened = 0
        while waiting := self._candidates.waiting([*(each.url for each in self.lists), *self._holders]):
            if self._listed.sampler.is_rebuffed:
                return
            if opened == MAX_LISTS:
                words = f"walked {opened} of {opened + len(waiting)} stock lists (our limit)"
                self.problems.append(Shortfall(Reason.OUR_LIMIT, words))
                return
            opened += 1
            await self.open(waiting[0])

    async def _guess(self) -> None:
        for url in self._guesses:
            if self._candidates.is_new(url) and not self.lists:
                await self.open(url, guessed=True)

    async def _try_the_menu(self, front: ListPage) -> None:
        """A yard's list may go by any name, and beside it there may be others, such as "Utes"."""
        on_front = self.at(self._listed.spellings.steady(front.url))
        has_list = bool(self.doubts) or any(each is not on_front or each.total for each in self.lists)
        if has_list and not self.has_cars:  # it is empty, or waits for the browser
            return
        links = (url for url in self._listed.links_of(front) if url not in self._listed.entries)
        for url in self._candidates.in_menu(links, only_sections=has_list):
            shown = set(self._listed.cars)
            if not self._listed.sampler.is_rebuffed:
                await self.open(url, guessed=True)
            if (found := self.at(url)) and found.cars <= shown:  # any page may feature a few cars
                self.lists.remove(found)
            elif found:
                self.featured = on_front

    async def _open_front_page(self, front: SeenPage, page: ListPage) -> None:
        """A small yard's stock may all be on its front page; a larger one's shows only a few."""
        cars = await self._take_first(front.url, page, Promise.POSSIBLE)
        if not cars:
            await self._open_frames(page)
            return
        found = PagedList(self._listed, front, page, cars)
        if found.stated != len(cars) and not paging.next_page(page.links, page.url, 1):
            await self._guess()
            if self.lists:
                return
            shown_as_list = front.reading is not None and front.reading.kind is PageKind.STOCK_LIST
            if page.total is None and (self._candidates.urls or not shown_as_list):
                self.featured = found
        self.lists.append(found)

    def _is_opened_or_front(self, url: str, page: ListPage) -> bool:
        """Whether the list redirected to one already open, or the site answers anything with its front."""
        if (final := self._candidates.identity(page.url)) != self._candidates.identity(url):
            if final in self._candidates.tried or not final[1]:
                return True
            self._candidates.tried.add(final)
        this = self._seen.pages[url]
        # An app serves one shell at every address, and only its scripts tell them apart.
        return (
            url != self._scope.url
            and not this.needs_browser
            and url not in self._calls
            and self._is_like_front(this)
        )

    def _is_like_front(self, page: SeenPage) -> bool:
        front = self._seen.pages.get(self._scope.url)
        return bool(front and front.head and front.packed == page.packed)


def _links_with_values(page: ListPage) -> list[str]:
    in_data = (absolute(page.url, car.link) for car in page.stock.cars if car.link)
    urls = [*(link.url for link in page.links), *filter(None, in_data)]
    return [without_position(url) for url in urls if has_values(url) and not is_later_page(url, page.url)]
