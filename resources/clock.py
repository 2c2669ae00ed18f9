"""The one source of the time of day, so that a month can be simulated in seconds."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta


@dataclass(frozen=True, slots=True)
class Clock:
    """The system's time plus an offset, which processes share through their settings."""

    offset: timedelta = timedelta(0)

    @classmethod
    def showing(cls, moment: datetime) -> "Clock":
        """A clock that shows `moment` now, and runs on from there."""
        return cls(moment - datetime.now(UTC))

    def now(self) -> datetime:
        return datetime.now(UTC) + self.offset
