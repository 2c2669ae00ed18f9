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
    varies: bool = False  # in how many cars it shows

    def varies_with(self, cars: set[str]) -> bool:
        return self.varies or len(self.shown) not in (0, len(cars))


class Found(StrEnum):
    """What came of opening a page in a browser."""

    WHOLE_CALL = "whole_call"
    CALL = "call"  # that could not be shown to give every car
    RENDERED = "rendered"  # more cars, by no call that can be repeated
    NOTHING_MORE = "nothing_more"
    FAILURE = "failure"


@dataclass(frozen=True, slots=True)
class ScriptMemory:
    found: str
    at: str
    call: dict[str, Any] | None = field(repr=False)
    reason: str = ""  # for a failure, and in words
    why: str = ""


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
    scripts: dict[str, ScriptMemory] = field(default_factory=dict)  # by the page that was opened
    needs_records: bool = False  # its cars' pages are empty shells
    times: dict[str, str] = field(default_factory=dict)  # when each chore was last done

    def is_due(self, chore: Chore, period: timedelta, now: datetime) -> bool:
        return chore not in self.times or has_passed(period, self.times[chore], now)

    def done(self, chore: Chore, now: datetime) -> None:
        self.times[chore.value] = now.isoformat()


def has_passed(period: timedelta, since: str, now: datetime) -> bool:
    """A time in the future was written by a wrong clock, and counts for nothing."""
    return not timedelta() <= now - datetime.fromisoformat(since) < period


def memory_from(stored: dict[str, Any]) -> Memory:
    lists = {url: ListMemory(**each) for url, each in stored["lists"].items()}
    scripts = {url: ScriptMemory(**each) for url, each in stored["scripts"].items()}
    return replace(Memory(**stored), lists=lists, scripts=scripts)
