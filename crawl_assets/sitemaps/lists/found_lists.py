"""The stock lists that one walk has opened, and the faults of those that it could not."""

from crawl_assets.reasons import Reason
from crawl_assets.sitemaps.lists.candidates import is_plain_list
from crawl_assets.sitemaps.lists.stock_list import End, StockList
from crawl_assets.sitemaps.shortfalls import Shortfall

_FOR_A_BROWSER = (Reason.NEEDS_BROWSER, Reason.SHORT_OF_TOTAL)


class FoundLists:
    def __init__(self) -> None:
        self.lists: list[StockList] = []  # those that showed cars, or said that they have none
        self.problems: list[Shortfall] = []  # each leaves the lists' cars short
        self.doubts: list[Shortfall] = []  # each is a problem if no list shows a car
        self.remarks: list[str] = []
        self.scripted: dict[str, Shortfall | None] = {}  # pages that scripts may fill, and what that costs
        self.featured: StockList | None = None  # the front page, when it may show only a few of the cars

    @property
    def has_cars(self) -> bool:
        """In any list but the front page's few."""
        return any(each.cars for each in self.lists if each is not self.featured)

    @property
    def faults(self) -> list[Shortfall]:
        if self.has_cars:
            return self.problems
        faults = [*self.problems, *self.doubts]
        if self.featured:
            words = f"found no stock list, only {len(self.featured.cars)} cars on the front page"
            faults.append(Shortfall(Reason.NO_INDEX, words))
        return faults

    async def read_on(self) -> None:
        """Every list to its end, less those that only select from what has been read."""
        whole: set[str] = set()
        for each in list(self.lists):
            is_a_selection = each.cars <= whole and 0 < (each.stated or 0) <= len(whole)
            if each.end is End.UNREAD and is_a_selection and not is_plain_list(each.url):
                self.lists.remove(each)
            elif each.end is End.UNREAD:
                await each.read_on()
            whole |= each.cars

    def at(self, url: str) -> StockList | None:
        return next((each for each in self.lists if each.url == url), None)

    def replace(self, better: StockList) -> None:
        """With what a browser made of the same page."""
        self.excuse(better.url)
        if self.featured and self.featured.url == better.url:
            self.featured = better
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
        elif static and static.cars and not static.is_whole:
            self.remarks.append(f"scripts may add cars to {url}, which states no total: {failure.words}")
        elif why := self.scripted.get(url):
            self.scripted[url] = both(why)
            self.problems = [both(why) if each == why else each for each in self.problems]
            self.doubts = [both(why) if each == why else each for each in self.doubts]
