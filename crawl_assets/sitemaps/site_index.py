"""The sitemaps and stock lists at one address, read as far as a walk asks."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from crawl_assets.model import Source
from crawl_assets.reasons import Reason
from crawl_assets.sitemaps.calls.stock_call import StockCall
from crawl_assets.sitemaps.lists.candidates import is_plain_list
from crawl_assets.sitemaps.lists.given_list import data_list, is_a_page
from crawl_assets.sitemaps.lists.listed_cars import ListedCars
from crawl_assets.sitemaps.lists.paged_list import fetch_list_page
from crawl_assets.sitemaps.lists.stock_lists import StockLists
from crawl_assets.sitemaps.memory import WEEKLY, Chore, Found, Memory
from crawl_assets.sitemaps.own_entries import own_entries
from crawl_assets.sitemaps.pages_seen import PagesSeen
from crawl_assets.sitemaps.sampling import Sampler
from crawl_assets.sitemaps.scope import Scope
from crawl_assets.sitemaps.shapes import Shapes
from crawl_assets.sitemaps.shortfalls import Shortfall
from crawl_assets.sitemaps.sitemap_tree import SitemapTree
from crawl_assets.sitemaps.spellings import Spellings
from crawl_assets.sitemaps.url_traits import is_stock_list_url, split_url

USUAL_ADDRESSES = ("/stock", "/used-cars", "/inventory", "/vehicles", "/cars")


class SiteIndex:
    def __init__(
        self, seen: PagesSeen, source: Source, known: Mapping[str, bool], memory: Memory, *, afresh: bool
    ) -> None:
        self._seen, self.source, self._known, self._memory = seen, source, known, memory
        self.scope = Scope(source.url or source.sitemap_url or source.stock_url or "")
        self.spellings = Spellings(seen, memory.parameters, (url for url, is_car in known.items() if is_car))
        self.sampler = Sampler(seen, known, source.url_pattern, self.spellings.steady)
        self.tree = SitemapTree(seen, self.scope, memory.files, afresh=afresh)
        self.listed = ListedCars(seen, self.scope, self.sampler, self.spellings)
        self._calls = {
            url: StockCall.from_stored(each.call) for url, each in memory.scripts.items() if each.call
        }
        self.lists = StockLists(self.listed, self._calls)
        self.named: set[str] = set()  # the sitemaps' cars
        self.lists_opened = False
        self.stop: Shortfall | None = None  # why the walk ended early
        self._own: dict[str, str | None] | None = None

    @property
    def progress(self) -> str:
        pages = self.listed.pages_read
        return f"{pages} of {pages + 1} or more list pages" if pages else self.tree.progress

    def sitemap_entries(self) -> dict[str, str | None]:
        if self._own is None:
            self._own = own_entries(
                self.tree, self.scope, self._known, by_pattern=bool(self.source.url_pattern)
            )
        return {self.spellings.steady(url): lastmod for url, lastmod in self._own.items()}

    async def read_sitemaps(self) -> None:
        async def read_again() -> Iterable[str]:
            return (await self._read_tree(SitemapTree(self._seen, self.scope, {}, afresh=True))).entries

        await self._read_tree(self.tree)
        await self.spellings.learn(self.sitemap_entries(), read_again)
        entries = self.sitemap_entries()
        shapes = await self.sampler.find_a_car(entries)
        self.named = set(filter(shapes.taken_for_car, entries))
        self.spellings.prefer(self.named or entries.keys())
        if self.named:
            self.listed.go_by(self.named, shapes)

    async def open_lists(self, now: datetime) -> None:
        """Beside sitemaps, the lists are sought only weekly, or when one is no longer where it was."""
        memory, lists, self.lists_opened = self._memory, self.lists, True
        if self.source.stock_url:
            await self._open_given(self.source.stock_url)
            return
        thorough = not self.named or memory.is_due(Chore.SEEK_LISTS, WEEKLY, now)
        # Without a browser, an app's front page leads to none of its lists.
        served = [url for url, each in memory.scripts.items() if each.call or each.found == Found.RENDERED]
        for url in served if thorough else dict.fromkeys([*memory.lists, *served]):
            await lists.open(url)
        if memory.lists and not thorough and (lists.problems or len(lists.lists) >= len(memory.lists)):
            return
        hints = [url for url in self.sitemap_entries() if is_stock_list_url(url, strict=not self.scope.path)]
        if self.named and Chore.OPEN_LISTS not in memory.times and await self._hint_suffices(hints):
            return
        await lists.discover(hints, self._guesses() if thorough else ())
        if thorough:
            memory.done(Chore.SEEK_LISTS, now)

    async def _hint_suffices(self, hints: list[str]) -> bool:
        """On a first visit, a list that bears the sitemaps out puts off the search for others."""
        for url in sorted(filter(is_plain_list, hints), key=len)[:1]:
            await self.lists.open(url)
            await self.lists.open_linked()
        return any(each.stated == len(self.named) for each in self.lists.lists)

    def _guesses(self) -> list[str]:
        """Where a list was, if only scripts link to it, and then the usual addresses."""
        scope = self.scope
        known = [url for url in self._memory.lists if is_plain_list(url) and scope.on_site(url)]
        return known + [scope.origin + scope.path + path for path in USUAL_ADDRESSES]

    async def cars_need_records(self) -> bool | None:
        """Whether cars' pages are empty shells, going by one of them. None if it does not say."""
        url = next((url for url in self.listed.records if "#" not in url), None)
        page = await self._seen.page(url) if url else None
        if page is None or (page.is_car is None and not page.needs_browser):
            return None
        return not page.is_car

    def shapes_of(self, entries: Mapping[str, str | None]) -> Shapes:
        if self.listed.shapes and not self.sampler.vouched and len(entries) == len(self._own or ()):
            return self.listed.shapes
        return self.sampler.shapes_of(entries)

    async def _open_given(self, url: str) -> None:
        fetched, _ = await fetch_list_page(self._seen, url)
        if (reply := fetched.reply) and reply.status == 200 and not is_a_page(reply):
            self.lists.lists.append(await data_list(self.listed, url, reply))
            return
        await self.lists.open(url)
        if not (self.lists.lists or self.lists.problems):
            why = self.lists.doubts[:1] or [Shortfall(Reason.NO_INDEX, f"its stock_url {url} shows no cars")]
            self.lists.problems += why

    async def _read_tree(self, tree: SitemapTree) -> SitemapTree:
        if self.source.sitemap_url:
            await tree.walk_from(self.source.sitemap_url)
        elif not self.scope.by_query:
            robots = await self._seen.fetcher.robots(self.scope.url)
            if robots.url and split_url(robots.url)[1] == "/robots.txt":
                self.scope.adopt(robots.url)
            await tree.discover(robots.sitemaps)
        return tree
