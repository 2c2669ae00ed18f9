"""A stock list that is web pages, followed by their links or by asking for the next number."""

from crawl_assets.model import Reading
from crawl_assets.pages.reader import read_tree
from crawl_assets.pages.tree import Tree, load
from crawl_assets.reasons import Reason
from crawl_assets.sitemaps.lists import listed_cars, paging
from crawl_assets.sitemaps.lists.car_links import FEWEST_CARS_ELSEWHERE
from crawl_assets.sitemaps.lists.list_page import ListPage
from crawl_assets.sitemaps.lists.listed_cars import ListedCars
from crawl_assets.sitemaps.lists.stock_list import End, StockList
from crawl_assets.sitemaps.pages_seen import PagesSeen, SeenPage
from crawl_assets.sitemaps.shortfalls import Shortfall

MOST_REPEATED = 0.2  # of a list's cars, as featured ones are

_PASSING = (Reason.SERVER_ERROR, Reason.BLOCKED)


class PagedList(StockList):
    def __init__(self, listed: ListedCars, fetched: SeenPage, first: ListPage, cars: set[str]) -> None:
        super().__init__(listed.spellings.steady(first.url), cars, first.total)
        self.has_scripts = first.has_scripts
        self._listed, self._first = listed, fetched  # a tree would hold a megabyte for the whole visit
        self._left_out: set[str] = set()
        self._skipped: Shortfall | None = None
        self._leaves_out_more(first)

    async def read_on(self) -> None:
        await self._turn_pages()
        if self._skipped:
            self.end, self.why, self.has_scripts = End.SHORT, self._skipped, False

    async def _fetch(self, url: str, number: int, *, linked: bool) -> tuple[int, SeenPage, ListPage | None]:
        """That page or, if it fails, the one after it, so that one bad page does not hide all the rest."""
        seen = self._listed.seen
        fetched, page = await fetch_list_page(seen, url)
        del seen.pages[url]  # hundreds of bodies would add up
        why = fetched.trouble
        if not page and why and why.reason in _PASSING and linked and paging.page_number(url) == number:
            self._skipped = self._skipped or why.after(url)
            return await self._fetch(paging.guessed_page(url, number + 1), number + 1, linked=False)
        return number, fetched, page

    async def _turn_pages(self) -> None:
        listed, steady = self._listed, self._listed.spellings.steady
        page = list_page_of(self._first)
        assert page
        first_url, number, first_cars = page.url, 1, set(self.cars)
        trail = {self.url, listed.scope.url}
        ever_linked, repeats = False, set[str]()
        while True:
            linked = paging.next_page(page.links, first_url, number)
            linked = None if linked and steady(linked) in trail else linked
            ever_linked |= linked is not None
            promised = linked is not None or (bool(self.gap) if self.total else page.promises_more)
            # A list that loads as one scrolls may give no sign of its next page, so we ask.
            if not promised and (self.total or ever_linked):
                break
            if not listed.may_read_a_page():
                self.end, self.why = End.SHORT, too_many_pages(number)
                return
            url = linked or paging.guessed_page(page.url, number + 1)
            trail.add(steady(url))
            reached, fetched, following = await self._fetch(url, number + 1, linked=bool(linked))
            found = await listed.take(following) if following else set()
            if following and following.problem:
                self.end, self.why = End.SHORT, Shortfall(Reason.OUR_LIMIT, f"{url} {following.problem}")
                return
            if following is None or not (self._leaves_out_more(following) or found - self.cars):
                # Past its end, a list that did page may show nothing, or its last page again.
                ran_out = number > 1 and not fetched.trouble and not found & first_cars
                if not ran_out and (promised or (number > 1 and fetched.trouble)):
                    self.why = (fetched.trouble or no_new_cars(found)).after(url)
                    self.has_scripts &= not (linked and fetched.trouble)  # a browser would fare no better
                    # Nothing but its total may have said that there is more.
                    if linked or page.promises_more or (number > 1 and not ever_linked):
                        self.end = End.SHORT
                        return
                break
            page, number = following, reached
            if not self.cars <= found:  # some lists add each page to those before
                repeats |= found & self.cars
            self.cars |= found
        stops_early = page.total and (page.total.shown_to or page.total.cars) < page.total.cars and self.gap
        # Pages that overlap are in no steady order, and so may have skipped cars too.
        is_orderly = number > 1 and len(repeats) <= MOST_REPEATED * len(self.cars)
        self.end = End.SHORT if stops_early else End.REAL if is_orderly else End.QUIET

    def _leaves_out_more(self, page: ListPage) -> bool:
        """Whether it shows more cars that are not the source's, which its total will count too."""
        had = len(self._left_out)
        self._left_out |= self._listed.left_out_of(page)
        if len(self._left_out) >= FEWEST_CARS_ELSEWHERE:
            self.total = None
        return len(self._left_out) > had


async def fetch_list_page(seen: PagesSeen, url: str) -> tuple[SeenPage, ListPage | None]:
    """The page and, unless it is missing or in trouble, what it holds."""
    trees: list[Tree] = []

    def read(body: bytes, final_url: str | None, charset: str | None) -> Reading:
        trees.append(load(body, charset))
        return read_tree(trees[0], final_url)

    page = await seen.page(url, read)
    return page, list_page_of(page, *trees)


def list_page_of(page: SeenPage, tree: Tree | None = None) -> ListPage | None:
    is_sound = page.reading and not page.missing and (page.needs_browser or not page.trouble)
    return ListPage(reply, tree) if is_sound and (reply := page.reply) else None


def too_many_pages(number: int) -> Shortfall:
    words = f"we read {number} of {number + 1} or more pages (our limit is {listed_cars.MAX_PAGES})"
    return Shortfall(Reason.OUR_LIMIT, words)


def no_new_cars(found: set[str]) -> Shortfall:
    return Shortfall(Reason.SHORT_OF_TOTAL, "repeats its cars: it ignores paging" if found else "has no cars")
