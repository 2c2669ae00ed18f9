"""One stock list as a walk has read it, and how far it can be believed."""

from collections.abc import Set
from enum import Enum, auto

from crawl_assets.reasons import Reason
from crawl_assets.sitemaps.lists.totals import Total
from crawl_assets.sitemaps.shortfalls import Shortfall

NEARLY_ALL = 0.8


class End(Enum):
    UNREAD = auto()  # only its first page has been read
    SHORT = auto()  # it goes on, and we could not follow
    QUIET = auto()  # it shows no sign of more, though a script might load some
    REAL = auto()  # its pages ran out, or it is a file


class StockList:
    def __init__(self, url: str, cars: set[str], total: Total | None = None, end: End = End.UNREAD) -> None:
        self.url, self.cars, self.total, self.end = url, cars, total, end
        self.why: Shortfall | None = None  # why it ended where it did
        self.has_scripts = False
        self.miscounts = False  # its total has proved to count something else

    async def read_on(self) -> None:
        """To its end, which it sets."""

    @property
    def stated(self) -> int | None:
        return self.total.cars if self.total and not self.miscounts else None

    @property
    def gap(self) -> int:
        return max(self.total.cars - len(self.cars), 0) if self.total else 0

    @property
    def is_whole(self) -> bool:
        """Whether it proves that a car which it does not show is not on it."""
        if self.stated is None:
            return self.end is End.REAL
        return not self.gap and (self.end in (End.QUIET, End.REAL) or len(self.cars) == self.stated)

    @property
    def shortfall(self) -> Shortfall | None:
        why = self.why
        if self.is_whole:
            return None
        if self.stated is not None and self.gap:
            words = f"{self.url} shows {len(self.cars):,} of its stated {self.stated:,} cars"
            return why.after(f"{words}:") if why else Shortfall(Reason.SHORT_OF_TOTAL, words)
        if why and not self.cars:
            return why.after(f"{self.url} gave no cars:")
        if why and self.end is End.SHORT:
            return why.after(f"{self.url} shows {len(self.cars):,} cars and goes on, but")
        return None

    def weigh_total(self, in_sitemaps: Set[str], last_gap: int) -> None:
        """A total may count new cars, other branches' or cars without a page, and is then never met."""
        if not (self.total and self.gap and self.cars and self.end in (End.QUIET, End.REAL)):
            return
        steadily_just_short = self.gap == last_gap and len(self.cars) >= NEARLY_ALL * self.total.cars
        ran_out = self.end is End.REAL and (steadily_just_short or not self.total.is_a_count)
        self.miscounts = ran_out or self.cars == in_sitemaps
