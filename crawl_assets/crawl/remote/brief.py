"""What a pass and a worker agree on: a shard's brief, its tally, and the locks that show each to be alive."""

from dataclasses import dataclass, replace
from datetime import timedelta

from pydantic import TypeAdapter

from crawl_assets.crawl.plan import Assignment, Plan, Stop, Tally
from resources.settings import Settings

# Each is numbered with the shard's id.
OFFERED_LOCK = "shard offered"  # the pass holds it for as long as it wants the shard run
TAKEN_LOCK = "shard taken"  # the worker holds it for as long as it might send a request


@dataclass(frozen=True, slots=True)
class Brief:
    """An assignment with only the settings that must be the same on every machine. None is a secret."""

    plan: Plan
    stops: list[Stop]
    host_delay: float
    contact: str | None
    evidence_mb: float
    clock_offset: timedelta

    @classmethod
    def of(cls, assignment: Assignment) -> "Brief":
        return cls(
            assignment.plan, assignment.stops, *(getattr(assignment.settings, name) for name in _AGREED)
        )

    def assignment(self, own: Settings) -> Assignment:
        return Assignment(
            replace(own, **{name: getattr(self, name) for name in _AGREED}), self.plan, self.stops
        )


_AGREED = ("host_delay", "contact", "evidence_mb", "clock_offset")

BRIEF_JSON = TypeAdapter(Brief)
TALLY_JSON = TypeAdapter(Tally)
