"""What a rule is given to look at, and what it hands back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from sqlalchemy import Connection, select

from crawl_assets.cadence import Deadline
from crawl_assets.model import SourceKind
from crawl_assets.store.tables import sources
from resources.settings import Settings


@dataclass(frozen=True, slots=True)
class Watched:
    id: int
    key: str
    url: str | None
    kind: str
    enabled_at: datetime


@dataclass(frozen=True, slots=True)
class Result:
    summary: str
    offenders: Sequence[str] = ()
    sources: Sequence[str] = ()  # whose the offenders are, where those are listings
    notes: Mapping[str, str] = field(default_factory=dict)  # what is known of each offender
    oldest: datetime | None = None  # when the longest wait began, late or not


@dataclass
class Survey:
    """One snapshot of the database at one time. It reads the sources itself, and trusts no crawl's queue."""

    connection: Connection
    settings: Settings
    now: datetime

    @cached_property
    def enabled(self) -> dict[int, Watched]:
        query = (
            select(sources.c.id, sources.c.key, sources.c.url, sources.c.kind, sources.c.enabled_at)
            .where(sources.c.enabled, sources.c.removed_at.is_(None))
            .order_by(sources.c.id)
        )
        return {row.id: Watched(*row) for row in self.connection.execute(query)}

    @cached_property
    def crawled(self) -> dict[int, Watched]:
        """Feeds have no schedule, so they cannot be late for one."""
        return {source.id: source for source in self.enabled.values() if source.kind != SourceKind.FEED}

    def cutoff(self, deadline: Deadline) -> datetime:
        """What has waited since before this is late."""
        return self.now - deadline.limit

    def late(self, waiting: Mapping[str, datetime], deadline: Deadline) -> list[str]:
        cutoff = self.cutoff(deadline)
        return [name for name, since in waiting.items() if since < cutoff]

    def local(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.settings.timezone):%Y-%m-%d %H:%M}"
