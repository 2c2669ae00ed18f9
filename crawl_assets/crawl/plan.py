"""What a pass sets out to do, and the count of what it did."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from crawl_assets.model import Source
from resources.settings import Settings

WORKERS = "(workers)"  # stands among the sources' keys in a tally's problems
# What a pass does to listings: each count's name in a tally, and its words.
CHANGES = {
    "listed": "listed",
    "price_changed": "price changed",
    "corrected": "corrected",
    "moved": "moved",
    "relisted": "relisted",
    "delisted": "delisted",
    "doubted": "put in doubt",
    "held": "held back from delisting",
}


@dataclass(frozen=True, slots=True)
class Work:
    """What was asked for."""

    budget: timedelta
    walk: bool = True  # every source's index; otherwise only those that are owed a walk
    read: bool = True  # the pages that are new, changed or missing
    rotate: bool = False  # the oldest live pages too
    reread: bool = False  # every live page too
    keys: tuple[str, ...] = ()  # only these sources
    urls: tuple[str, ...] = ()  # only these pages of theirs, afresh
    only_new: bool = False  # only sources never crawled
    resume: bool = False  # carry on a dead pass, however old

    @property
    def job(self) -> str:
        """A deep pass is a whole one: every source's index, and then its pages. No other counts as fresh."""
        if self.keys or self.only_new:
            return "rerun"
        return "rotation" if self.rotate else "deep" if self.walk and self.read else "rerun"


@dataclass(frozen=True, slots=True)
class Plan:
    work: Work
    pass_id: int
    ends_at: datetime

    @property
    def reading_ends_at(self) -> datetime:
        """The last twentieth of the budget is kept for settling what was read."""
        return self.ends_at - self.work.budget / 20


@dataclass(frozen=True, slots=True)
class QueuedSource:
    """One source's place in the queue."""

    source: Source
    walk: bool
    hosts: tuple[str, ...]  # its own first, then any others that it has led to
    weight: int = 1  # roughly how many requests it will take


@dataclass(frozen=True, slots=True)
class Assignment:
    """All that a process needs to run a pass, or one shard of it."""

    settings: Settings
    plan: Plan
    queue: list[QueuedSource]


@dataclass(slots=True)
class Tally:
    sources: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    problems: dict[str, str] = field(default_factory=dict)  # by source key
    tracebacks: dict[str, str] = field(default_factory=dict)  # of our own faults, by source key or shard
    visiting: list[str] = field(default_factory=list)  # the keys of the visits under way

    def add(self, other: "Tally") -> None:
        self.counts.update(other.counts)
        self.problems |= other.problems
        self.tracebacks |= other.tracebacks
        self.visiting += other.visiting

    def lines(self) -> list[str]:
        """The pass in plain words, with "N of M" for whatever was left."""
        count = self.counts
        walked = count["complete"] + count["partial"] + count["failed"]
        lines = []
        if earlier := count["finished_earlier"]:
            lines.append(f"An earlier run of this pass finished {earlier:,} of {self.sources:,} sources.")
        if owed := walked + count["walks_deferred"]:
            outcomes = ", ".join(f"{count[each]:,} {each}" for each in ("complete", "partial", "failed"))
            lines.append(f"Walked {walked:,} of {owed:,} indexes: {outcomes}.")
        due = count["pages"] + count["pages_left"]
        lines.append(
            f"Asked for {count['pages']:,} of {due:,} pages due; {count['unread']:,} gave no clear answer."
        )
        if changes := ", ".join(f"{count[name]:,} {words}" for name, words in CHANGES.items() if count[name]):
            lines.append(f"Listings: {changes}.")
        if count["deferred"]:
            lines.append(
                f"{count['deferred']:,} of {self.sources:,} sources have work left, and go first next time."
            )
        return lines


Report = Callable[[Tally], None]  # hears a running total
