"""What one walk of a source's index leaves for the next. It says what to ask, and is never a witness."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from crawl_assets.sitemaps.index_files import IndexFile

# Each is a little under its name, so that the pass at the same hour of the day finds it due.
DAILY = timedelta(hours=20)
TWO_DAYS = timedelta(hours=44)
WEEKLY = timedelta(days=6, hours=8)


class Chore(StrEnum):
    FIRST_WALK = "first_walk"
    FETCH_AFRESH = "fetch_afresh"  # every sitemap, without validators
    SEE_SITEMAPS_CHANGE = "see_sitemaps_change"
    SEEK_LISTS = "seek_lists"
    OPEN_LISTS = "open_lists"
    FINISH_LISTS = "finish_lists"


@dataclass(slots=True)
class ListMemory:
    shown: list[str] = field(default_factory=list)  # every car that it has shown and the index still names
    gap: int = 0  # between its stated total and its cars, when it was last read to its end


@dataclass(slots=True)
class Memory:
    files: dict[str, IndexFile] = field(default_factory=dict)
    validators_stuck: bool = False  # a sitemap has changed while its validators did not
    sitemap_digest: int = 0  # of the cars that the sitemaps named
    lists: dict[str, ListMemory] = field(default_factory=dict)
    list_only: list[str] = field(default_factory=list)  # cars that a list showed and no sitemap named
    withdrawn: list[str] = field(default_factory=list)  # cars that a sitemap named and a list had dropped
    stated_cars: int | None = None
    is_short: bool = False  # of that total, or of a list that the sitemaps do not make up for
    moved_to: str | None = None  # the address that the source's own redirects to
    parameters: dict[str, str] = field(default_factory=dict)  # the role of each, in cars' URLs
    times: dict[str, str] = field(default_factory=dict)  # when each chore was last done

    def is_due(self, chore: Chore, period: timedelta, now: datetime) -> bool:
        """A time in the future was written by a wrong clock, and counts for nothing."""
        last = self.times.get(chore)
        return last is None or not timedelta() <= now - datetime.fromisoformat(last) < period

    def done(self, chore: Chore, now: datetime) -> None:
        self.times[chore.value] = now.isoformat()


def memory_from(stored: dict[str, Any]) -> Memory:
    lists = {url: ListMemory(**each) for url, each in stored["lists"].items()}
    return replace(Memory(**stored), lists=lists)
