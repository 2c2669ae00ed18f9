"""When a walk turns to the browser, and what it remembers of that."""

import re
from dataclasses import replace
from datetime import datetime

from crawl_assets.reasons import Reason
from crawl_assets.sitemaps.calls.browsing import Browsed, browse
from crawl_assets.sitemaps.calls.called_list import CalledList
from crawl_assets.sitemaps.lists.listed_cars import ListedCars
from crawl_assets.sitemaps.lists.stock_list import End
from crawl_assets.sitemaps.lists.stock_lists import StockLists
from crawl_assets.sitemaps.memory import DAILY, WEEKLY, Found, ListMemory, Memory, ScriptMemory, has_passed
from crawl_assets.sitemaps.shortfalls import Shortfall, stopped_by
from resources.browser import BrowserMissing
from resources.fetcher import AskedToWait, FetchError

MOST_PAGES_BROWSED = 4  # in one walk
MOST_PAGES_REMEMBERED = 20
PAGE_SIZES = (9, 10, 12, 15, 16, 18, 20, 24, 25, 30, 36, 40, 48, 50, 60, 100)

_USED = re.compile("//[^/]*/.*(used|owned)", re.IGNORECASE)


class ScriptedLists:
    def __init__(
        self, lists: StockLists, listed: ListedCars, memory: Memory, now: datetime, *, sitemaps_suffice: bool
    ) -> None:
        self._lists, self._listed, self._scripts, self._now = lists, listed, memory.scripts, now
        self._sitemaps_suffice, self._earlier = sitemaps_suffice, memory.lists

    async def read(self) -> None:
        met: dict[str, ScriptMemory | None] = {}
        browsed = 0
        while url := next((url for url in self._wanted() if url not in met), None):
            met[url] = self._scripts.get(url)
            if browsed < MOST_PAGES_BROWSED and self._is_due(url):
                browsed += 1
                met[url] = await self._browse(url)
        for url, last in met.items():
            if last and last.why:
                why = Shortfall(Reason(last.reason), last.why)
                self._lists.explain(url, why)
                if last.found == Found.RENDERED and (static := self._lists.at(url)) and not static.shortfall:
                    static.end, static.why = End.SHORT, why  # it has had more than its page shows
                self._doubt_a_full_page(url, why)
            elif last and last.found == Found.NOTHING_MORE:
                self._believe_the_page(url)
        for each in self._lists.lists:
            if isinstance(each, CalledList) and (last := self._scripts.get(each.url)):
                self._scripts[each.url] = replace(last, call=each.call.stored())  # it may have learnt to page
        for url in sorted(self._scripts, key=lambda url: self._scripts[url].at)[:-MOST_PAGES_REMEMBERED]:
            del self._scripts[url]

    def _wanted(self) -> list[str]:
        """Beside sitemaps that lack nothing, a browser is worth starting only to gain a second witness."""
        lists, has_cars, lacks_cars = self._lists, self._lists.has_cars, not self._sitemaps_suffice
        unproven = [
            each.url
            for each in lists.lists
            if each.has_scripts
            and not (each is lists.featured and (has_cars or not lacks_cars))
            and not (each.is_whole and has_cars)
            and not (each.why and each.why.reason in (Reason.OUR_LIMIT, Reason.RATE_LIMITED))
            and (lacks_cars or not has_cars or isinstance(each, CalledList))
        ]
        empty = [
            url
            for url, why in lists.scripted.items()
            if (lacks_cars and (why in lists.problems or not has_cars or self._may_have_more(url)))
            or (not has_cars and (why or url in self._scripts))
        ]
        return empty + unproven

    def _may_have_more(self, url: str) -> bool:
        """Than the other lists: it is for used cars, or they are only its parts."""
        return bool(_USED.search(url)) or any(each.url.startswith(url) for each in self._lists.lists)

    def _doubt_a_full_page(self, url: str, why: Shortfall) -> None:
        """A list that loads as one scrolls always begins with as many cars, and a yard's stock varies."""
        static, last = self._lists.at(url), self._earlier.get(url, ListMemory())
        if not static or static.total or static.end is not End.QUIET or len(static.cars) not in PAGE_SIZES:
            return
        if not last.varies_with(static.cars):
            words = f"{url} has always shown {len(static.cars)} cars, as a first page would:"
            self._lists.problems.append(why.after(words))

    def _is_due(self, url: str) -> bool:
        last, static = self._scripts.get(url), self._lists.at(url)
        if last is None or last.found == Found.RENDERED:
            return True
        if last.found == Found.FAILURE:
            is_urgent = not self._sitemaps_suffice and last.reason != Reason.ROBOTS
            return is_urgent or has_passed(DAILY, last.at, self._now)
        is_short = static is not None and static.shortfall is not None
        if static and last.call and (static.why or (is_short and last.found == Found.WHOLE_CALL)):
            return True
        is_lacking = not self._sitemaps_suffice and not last.call and (is_short or not self._lists.has_cars)
        return has_passed(DAILY if is_lacking else WEEKLY, last.at, self._now)

    async def _browse(self, url: str) -> ScriptMemory:
        last = self._scripts.get(url) or ScriptMemory(Found.FAILURE, "", None)
        found = Found.RENDERED if last.found == Found.RENDERED else Found.FAILURE
        outcome = ScriptMemory(found, self._now.isoformat(), last.call)
        try:
            browsed = await browse(self._listed, url)
        except AskedToWait:
            raise
        except FetchError as error:
            outcome = _failed(outcome, stopped_by(error).discreet())
            if not isinstance(error, BrowserMissing):  # so that one is used as soon as it is installed
                self._scripts[url] = outcome
            return outcome
        outcome = self._scripts[url] = self._take(browsed, outcome)
        # An app's menu is there only once its scripts have run.
        if not (browsed.best.cars and self._lists.has_cars):
            await self._lists.open_linked(browsed.pages)
            await self._lists.read_on()
        return outcome

    def _take(self, browsed: Browsed, unchanged: ScriptMemory) -> ScriptMemory:
        best, static = browsed.best, self._lists.at(browsed.best.url)
        if isinstance(best, CalledList):
            self._lists.replace(best)
            return replace(
                unchanged, found=Found.WHOLE_CALL if best.is_whole else Found.CALL, call=best.call.stored()
            )
        if best.cars and (static is None or unchanged.call or not best.cars <= static.cars):
            self._lists.replace(best)
            return replace(unchanged, found=Found.RENDERED, call=None)
        if best.why:
            return _failed(unchanged, best.why)
        if not best.cars and any(page.says_empty for page in browsed.pages):
            self._lists.replace(best)
            if not static or static.shortfall:  # only a browser can see that the yard is empty
                return replace(unchanged, found=Found.RENDERED, call=None)
        return unchanged if unchanged.call else replace(unchanged, found=Found.NOTHING_MORE)

    def _believe_the_page(self, url: str) -> None:
        """Its scripts add no car. That is no sign of an empty yard, so it counts only beside cars."""
        if self._lists.has_cars:
            self._lists.excuse(url)
        if (static := self._lists.at(url)) and static.cars and not (static.total and static.total.shown_to):
            static.end, static.why = End.REAL, None


def _failed(outcome: ScriptMemory, why: Shortfall) -> ScriptMemory:
    return replace(outcome, reason=why.reason, why=why.words)
