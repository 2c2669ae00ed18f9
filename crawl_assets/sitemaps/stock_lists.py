"""Finds a site's stock lists, and reads the first page of each."""

import re
from collections.abc import Iterable, Mapping

from crawl_assets.model import PageKind
from crawl_assets.reasons import Reason
from crawl_assets.sitemaps import paging
from crawl_assets.sitemaps.calls.called_list import CalledList
from crawl_assets.sitemaps.calls.stock_call import StockCall
from crawl_assets.sitemaps.list_page import ListPage, absolute
from crawl_assets.sitemaps.listed_cars import ListedCars
from crawl_assets.sitemaps.paged_list import PagedList, fetch_list_page
from crawl_assets.sitemaps.pages_seen import SeenPage
from crawl_assets.sitemaps.paging import Link
from crawl_assets.sitemaps.scope import site_name
from crawl_assets.sitemaps.shortfalls import Shortfall
from crawl_assets.sitemaps.stock_list import End, StockList
from crawl_assets.sitemaps.totals import Total
from crawl_assets.sitemaps.url_traits import Promise, is_stock_list_url, split_url

MAX_LISTS = 20
MOST_FRAMES = 3  # of one page
USUAL_ADDRESSES = ("/stock", "/used-cars", "/inventory", "/vehicles", "/cars")

_FOR_A_BROWSER = (Reason.NEEDS_BROWSER, Reason.SHORT_OF_TOTAL)
_LIST_LABEL = re.compile(
    r"((view|browse|search|see|shop|our|all|current|the|in|quality) )*"
    r"((used|pre-?owned|demo|second[ -]hand)( (cars?|vehicles?|stock|inventory))?"
    r"|stock( list)?|inventory|showroom|cars|vehicles)( (for sale|in stock))?",
    re.IGNORECASE,
)


class StockLists:
    def __init__(self, listed: ListedCars, calls: Mapping[str, StockCall]) -> None:
        """`calls` are those learnt before, by the page that makes each."""
        self.lists: list[StockList] = []  # those that showed cars, or said that they have none
        self.problems: list[Shortfall] = []  # each leaves the lists' cars short
        self.doubts: list[Shortfall] = []  # each is a problem if no list shows a car
        self.scripted: dict[str, Shortfall | None] = {}  # pages that scripts may fill, and what that costs
        self._listed, self._seen, self._scope = listed, listed.seen, listed.scope
        self._calls = calls
        self._holders: list[str] = []  # pages whose list is in a frame, or will come by script
        self._candidates: dict[str, None] = {}
        self._guesses: tuple[str, ...] = ()
        self._tried: set[tuple[str, str, str]] = set()

    async def discover(self, hints: Iterable[str], *, guess: bool) -> None:
        """`hints` are URLs from the sitemap, which may name the list."""
        self._guesses = USUAL_ADDRESSES if guess and not self._scope.by_query else ()
        front, page = await self._read(self._scope.url)
        if front.trouble and not (front.needs_browser or front.forbidden):
            self.problems.append(front.trouble.after(front.url))
            return
        if page and not self._scope.on_site(page.url):
            return  # the site has moved, and its walk starts again
        if is_list := is_stock_list_url(front.url) or self._scope.by_query:
            self._candidates[front.url] = None
        self._offer([*(page.links if page else []), *map(Link, hints)])
        await self._open_candidates()
        if not self.lists and not is_list and page and not await self._open_call(page):
            await self._open_front_page(front, page)
        if not self.lists and not self.doubts and not self.problems:
            await self._guess()
        why = front.trouble and front.trouble.after(front.url)
        if why and not self.lists:
            self.problems.append(why)
        if page and page.has_scripts and not self.lists:
            self.scripted.setdefault(self._listed.spellings.steady(page.url), why)

    async def open(self, url: str, *, guessed: bool = False, framed: bool = False) -> None:
        self._tried.add(self._identity(url))
        first, page = await self._read(url)
        if page is None and first.trouble and not guessed:
            # Sites keep robots out of their word search, which has a stock list's address.
            is_word_search = first.forbidden and "search" in url
            (self.doubts if is_word_search or framed else self.problems).append(first.trouble.after(url))
        if page is None or self._is_opened_or_front(url, page):
            return
        if await self._open_call(page):
            return
        if first.is_car and len(self._listed.links_of(page, Promise.LIKELY)) != 1:  # as a list of one car has
            return
        is_empty = first.needs_browser or (page.total is not None and page.total.cars == 0)
        cars = await self._take_first(url, page, Promise.LIKELY if is_empty else Promise.PLAIN)
        if not framed and self._scope.on_site(page.url):
            is_a_menu = not cars and page.total is None
            self._offer(link for link in page.links if is_a_menu or _is_plain_list(link.url))
        if cars:
            self.lists.append(PagedList(self._listed, page, cars))
        elif not framed and await self._open_frames(page):
            self._holders.append(url)
        elif first.needs_browser and guessed and self._is_like_front(first):
            self._tried.remove(self._identity(url))  # an app answers so at any address, but may link here
        else:
            self._holders += [url] if first.needs_browser else []
            self._explain_no_cars(first, page, guessed=guessed)

    async def read_on(self) -> None:
        """Every list to its end, less those that only select from what has been read."""
        whole: set[str] = set()
        for each in list(self.lists):
            is_a_selection = each.cars <= whole and 0 < (each.stated or 0) <= len(whole)
            if each.end is End.UNREAD and is_a_selection and not _is_plain_list(each.url):
                self.lists.remove(each)
            elif each.end is End.UNREAD:
                await each.read_on()
            whole |= each.cars

    async def open_linked(self, pages: Iterable[ListPage]) -> None:
        self._offer(link for page in pages for link in page.links)
        await self._open_candidates()

    def at(self, url: str) -> StockList | None:
        return next((each for each in self.lists if each.url == url), None)

    def replace(self, better: StockList) -> None:
        """With what a browser made of the same page."""
        self.excuse(better.url)
        self.lists = [*(each for each in self.lists if each.url != better.url), better]

    def excuse(self, url: str) -> None:
        """It is no longer a fault that scripts may fill this page."""
        why = self.scripted.pop(url, None)
        self.problems = [each for each in self.problems if each != why]
        self.doubts = [each for each in self.doubts if each != why]

    def explain(self, url: str, failure: Shortfall) -> None:
        """Adds why the browser could not help to whatever fault the page already has."""

        def both(why: Shortfall) -> Shortfall:
            return failure.after(f"{why.words};") if why.reason in _FOR_A_BROWSER else why

        if (static := self.at(url)) and static.shortfall:
            static.why = both(static.why) if static.why else failure
        elif why := self.scripted.get(url):
            self.scripted[url] = both(why)
            self.problems = [both(why) if each == why else each for each in self.problems]
            self.doubts = [both(why) if each == why else each for each in self.doubts]

    async def _open_call(self, page: ListPage) -> bool:
        url = self._listed.spellings.steady(page.url)
        if url in self._calls and not self.at(url):
            self.lists.append(called := CalledList(self._listed, url, self._calls[url]))
            await called.open(page)
        return url in self._calls

    async def _read(self, url: str) -> tuple[SeenPage, ListPage | None]:
        fetched, page = await fetch_list_page(self._seen, url)
        if page and page.problem:
            self.problems.append(Shortfall(Reason.OUR_LIMIT, f"{url} {page.problem}"))
        return fetched, page

    async def _take_first(self, url: str, page: ListPage, least: Promise) -> set[str]:
        async def links_again() -> Iterable[str]:
            kept = self._seen.pages.pop(url)
            _, again = await fetch_list_page(self._seen, url)
            self._seen.pages[url] = kept
            return self._listed.links_of(again) if again else ()

        await self._listed.spellings.learn(self._listed.links_of(page), links_again)
        return await self._listed.take(page, least)

    async def _open_frames(self, page: ListPage) -> bool:
        """Whether one of the page's frames is a list."""
        lists = len(self.lists)
        for url in page.frames[:MOST_FRAMES]:
            if self._identity(url) not in self._tried:
                await self.open(url, framed=True)
        return len(self.lists) > lists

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

    def _offer(self, links: Iterable[Link]) -> None:
        scope = self._scope
        for url, text, _ in () if scope.by_query else links:
            is_list = is_stock_list_url(url) or (_LIST_LABEL.fullmatch(text) and self._identity(url)[1])
            if is_list and scope.on_site(url) and scope.on_path(url) and (paging.page_number(url) or 1) <= 1:
                self._candidates[url] = None

    async def _open_candidates(self) -> None:
        opened = 0
        while (waiting := self._waiting()) and not self._listed.sampler.is_rebuffed:
            if opened == MAX_LISTS:
                words = f"walked {opened} of {opened + len(waiting)} stock lists (our limit)"
                self.problems.append(Shortfall(Reason.OUR_LIMIT, words))
                return
            opened += 1
            await self.open(waiting[0])

    def _waiting(self) -> list[str]:
        """The lists still to open, the broadest first, less those that only filter one that is open."""
        urls = [*(each.url for each in self.lists), *self._holders]
        whole = [self._identity(url) for url in urls if "?" not in url]
        waiting = {
            identity: url
            for url in self._candidates
            if (identity := self._identity(url)) not in self._tried
            and not any(_filters(url, identity, each) for each in whole)
        }
        return sorted(waiting.values(), key=lambda url: ("?" in url, not _is_plain_list(url), len(url)))

    async def _guess(self) -> None:
        for path in self._guesses:
            url = absolute(self._scope.url, self._scope.path + path)
            if url and self._identity(url) not in self._tried and not self.lists:
                await self.open(url, guessed=True)

    async def _open_front_page(self, front: SeenPage, page: ListPage) -> None:
        """A small yard's stock may all be on its front page; a larger one's shows only a few."""
        cars = await self._take_first(front.url, page, Promise.POSSIBLE)
        if not cars:
            await self._open_frames(page)
            return
        if not (page.total and page.total.cars == len(cars)) and not paging.next_page(
            page.links, page.url, 1
        ):
            await self._guess()
            if self.lists:
                return
            shown_as_list = front.reading is not None and front.reading.kind is PageKind.STOCK_LIST
            if page.total is None and (self._candidates or not shown_as_list):
                words = f"found no stock list, only {len(cars)} cars on the front page"
                self.problems += [*self.doubts, Shortfall(Reason.NO_INDEX, words)]
        self.lists.append(PagedList(self._listed, page, cars))

    def _is_opened_or_front(self, url: str, page: ListPage) -> bool:
        """Whether the list redirected to one already open, or the site answers anything with its front."""
        if (final := self._identity(page.url)) != self._identity(url):
            if final in self._tried or not final[1]:
                return True
            self._tried.add(final)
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
        return bool(front and front.reply and page.reply and front.reply.body == page.reply.body)

    def _identity(self, url: str) -> tuple[str, str, str]:
        host, path, query = split_url(self._listed.spellings.steady(url))
        return site_name(host), path.rstrip("/"), query


def _is_plain_list(url: str) -> bool:
    return "?" not in url and is_stock_list_url(url, strict=True)


def _filters(url: str, identity: tuple[str, str, str], of_list: tuple[str, str, str]) -> bool:
    (host, path, _), (list_host, list_path, _) = identity, of_list
    below = path.startswith(f"{list_path}/") and not is_stock_list_url(url, strict=True)
    return host == list_host and (path == list_path or below)
