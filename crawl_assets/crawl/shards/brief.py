"""What a pass and a worker agree on: a shard's brief, its tally, and the locks that show each to be alive."""

from dataclasses import dataclass, replace
from datetime import timedelta

from pydantic import TypeAdapter

from crawl_assets.crawl.plan import Assignment, Plan, QueuedSource, Tally
from resources.locks import Locks
from resources.settings import Settings

# Each is numbered with the shard's id.
OFFERED_LOCK = "shard offered"  # the pass holds it for as long as it wants the shard run
TAKEN_LOCK = "shard taken"  # the worker holds it for as long as it might send a request

_AGREED = ("host_delay", "contact", "evidence_mb", "clock_offset")


@dataclass(frozen=True, slots=True)
class Brief:
    """An assignment with only the settings that must be the same on every machine. None is a secret."""

    plan: Plan
    queue: list[QueuedSource]
    host_delay: float
    contact: str | None
    evidence_mb: float
    clock_offset: timedelta

    @classmethod
    def of(cls, assignment: Assignment) -> "Brief":
        agreed = {name: getattr(assignment.settings, name) for name in _AGREED}
        return cls(assignment.plan, assignment.queue, **agreed)

    def assignment(self, own: Settings) -> Assignment:
        agreed = {name: getattr(self, name) for name in _AGREED}
        return Assignment(replace(own, **agreed), self.plan, self.queue)


BRIEF_JSON = TypeAdapter(Brief)
TALLY_JSON = TypeAdapter(Tally)


def is_held(locks: Locks, name: str, shard_id: int) -> bool:
    """By someone else."""
    if free := locks.try_acquire(name, shard_id):
        locks.release(name, shard_id)
    return not free
