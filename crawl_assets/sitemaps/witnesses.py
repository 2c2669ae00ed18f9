"""What a source's sitemaps and stock lists come to together, and when the lists must be asked. No I/O."""

from collections.abc import Sequence, Set
from datetime import datetime
from zlib import crc32

from crawl_assets.reasons import Reason
from crawl_assets.sitemaps.lists.stock_list import End, StockList
from crawl_assets.sitemaps.memory import DAILY, TWO_DAYS, WEEKLY, Chore, ListMemory, Memory
from crawl_assets.sitemaps.shortfalls import Shortfall


def sitemaps_are_suspect(memory: Memory, expected: Set[str]) -> bool:
    """Whether the last walk found them capped or stale. `expected` are the source's live cars."""
    return memory.is_short or bool(memory.list_only) or not expected.isdisjoint(memory.withdrawn)


def lists_are_due(memory: Memory, named: Set[str], expected: Set[str], now: datetime) -> bool:
    return (
        memory.is_due(Chore.OPEN_LISTS, DAILY, now)
        or sitemaps_are_suspect(memory, expected)
        or not expected <= named
    )


def digest_of(named: Set[str]) -> int:
    return sum(crc32(url.encode()) for url in named)


class Witnesses:
    def __init__(
        self,
        named: Set[str],
        lists: Sequence[StockList],
        faults: Sequence[Shortfall],
        before: Memory,
        *,
        expected: Set[str],
        ended: Set[str],
    ) -> None:
        """`named` are the sitemaps' cars, and `faults` are of the lists that did not open.

        `expected` are the source's live cars, and `ended` the pages that have been read and are not.
        """
        self._named, self._lists, self._before = named, lists, before
        for each in lists:
            each.weigh_total(named, before.lists.get(each.url, ListMemory()).gap)
        self.shown = frozenset().union(*(each.cars for each in lists))
        self._faults = [
            *faults,
            *filter(None, (each.shortfall for each in lists if each.end is not End.UNREAD)),
        ]
        self._all_read = (
            bool(lists) and not self._faults and all(each.end is not End.UNREAD for each in lists)
        )
        self._list_only = set(before.list_only) - named - self.shown - ended
        self.beyond_sitemaps = self.shown - named - ended  # lists also link to cars lately sold
        self._has_lost_a_car = not expected <= named | self.shown
        self._totals = [each.stated for each in lists if each.stated is not None]
        self._for_sale = named - (set(before.withdrawn) - self.shown)

    @property
    def agree(self) -> bool:
        """Whether the sitemaps account for every car and total that the lists' first pages give."""
        totals, cars = self._totals, len(self._for_sale)
        if self._list_only or self.beyond_sitemaps:
            return False
        return cars in (max(totals), self._sum_of_totals()) if totals else not self._has_lost_a_car

    def _sum_of_totals(self) -> int:
        """Less those of lists that share a car with a longer one."""
        total, counted = 0, set[str]()
        for each in sorted(self._lists, key=lambda each: -(each.stated or 0)):
            if counted.isdisjoint(each.cars):
                total += each.stated or 0
                counted |= each.cars
        return total

    def needs_whole_lists(self, memory: Memory, now: datetime) -> bool:
        """A frozen sitemap can match a total by chance, so agreement is not trusted for long."""
        if not self.agree or (not self._totals and Chore.FINISH_LISTS not in memory.times):
            return True
        is_frozen = memory.is_due(Chore.SEE_SITEMAPS_CHANGE, TWO_DAYS, now)
        last = Chore.FINISH_LISTS if Chore.FINISH_LISTS in memory.times else Chore.FIRST_WALK
        return memory.is_due(last, TWO_DAYS if is_frozen else WEEKLY, now)

    @property
    def stated_cars(self) -> int | None:
        """Lists may overlap, as "all" and "used" do, or add up, as "used" and "demo" do."""
        if not self._totals:
            return None
        cars = self._for_sale if self.agree and not self._all_read else self.shown
        return min(sum(self._totals), max(len(cars), *self._totals))

    @property
    def unasked(self) -> frozenset[str]:
        return frozenset(() if self._all_read or not self._named else self._list_only)

    @property
    def withdrawn(self) -> frozenset[str]:
        dropped = set(self._before.withdrawn)
        for each in self._lists if not self._faults else ():
            if each.is_whole and each.cars and each.url in self._before.lists:
                dropped.update(self._before.lists[each.url].shown)
        return frozenset(dropped & self._named - self.shown)

    @property
    def shortfalls(self) -> list[Shortfall]:
        """A list that fails leaves a sound sitemap complete."""
        stated, cars = self.stated_cars, len(self._named | self.shown)
        if not self._named:
            return self._faults
        if stated is not None and cars >= stated:
            return []
        if stated is not None and (cars := cars + len(self.unasked)) < stated:
            reason = self._faults[0].reason if self._faults else Reason.SHORT_OF_TOTAL
            return [Shortfall(reason, f"found {cars:,} of the {stated:,} cars that it states"), *self._faults]
        if self.unasked and not self._lists and not self._faults:
            words = f"{len(self.unasked):,} of its cars were only on a stock list, which is not found now"
            return [Shortfall(Reason.BROKEN_INDEX, words)]
        return self._faults if self.unasked or self.beyond_sitemaps else []

    def remember(self, memory: Memory) -> None:
        memory.list_only = sorted((self.shown - self._named) | self.unasked) if self._named else []
        memory.withdrawn = sorted(self.withdrawn)
        memory.is_short = bool(self._named and self.shortfalls)
        memory.stated_cars = self.stated_cars
        memory.lists = dict(self._before.lists) if self._faults or not self._lists else {}
        for each in self._lists:
            last = self._before.lists.get(each.url, ListMemory())
            shown = each.cars | (self._named & set(last.shown))
            if self.agree and each.stated == len(self._for_sale):  # so its other pages hold the rest
                shown |= self._for_sale
            memory.lists[each.url] = ListMemory(
                sorted(shown), last.gap if each.end is End.UNREAD else each.gap, last.varies_with(each.cars)
            )
