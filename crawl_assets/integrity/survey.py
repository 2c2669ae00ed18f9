"""What a rule is given to look at, and what it hands back."""

from collections.abc import Collection, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, func, select

from crawl_assets.cadence import Deadline, Timetable, timetable
from crawl_assets.integrity.mutes import Mute, mutes_in_force
from crawl_assets.model import SourceKind
from crawl_assets.sources.standings import Standing, standings
from crawl_assets.store.tables import host_waits, passes, sources, traversals
from resources.settings import Settings

CLOCKS_MAY_DIFFER_BY = timedelta(hours=1)

_LAST_ATTEMPT = select(traversals.c.at).where(traversals.c.source_id == sources.c.id)
_ENABLED = (
    select(sources.c.id, sources.c.key, sources.c.url, sources.c.kind, sources.c.enabled_at)
    .add_columns(_LAST_ATTEMPT.order_by(traversals.c.id.desc()).limit(1).scalar_subquery())
    .add_columns(sources.c.last_visited_at, sources.c.walk_owed | (sources.c.pages_owed > 0))
    .where(sources.c.enabled, sources.c.removed_at.is_(None))
    .order_by(sources.c.id)
)
_LAST_FINISHED = (
    select(passes)
    .where(passes.c.job == bindparam("job"), passes.c.finished_at.is_not(None))
    .order_by(passes.c.id.desc())
    .limit(1)
)
_DROPPED = select(sources.c.key, sources.c.removed_at).where(~sources.c.enabled)
_HOST_WAITS = select(host_waits)


class Watched(NamedTuple):
    id: int
    key: str
    url: str | None
    kind: str
    enabled_at: datetime
    attempted_at: datetime | None
    visited_at: datetime | None
    has_work_left: bool


@dataclass(frozen=True, slots=True)
class Result:
    summary: str
    offenders: Sequence[str] = ()
    waiting: Mapping[str, datetime] = field(default_factory=dict)  # since when, late or not
    notes: Mapping[str, str] = field(default_factory=dict)  # what is known of each
    reasons: Mapping[str, str | None] = field(default_factory=dict)  # by source, if the fault is the site's
    owners: Mapping[str, str] = field(default_factory=dict)  # each offender's source, if they are listings
    unsettled: Collection[str] = ()  # sources in trouble, whether or not they are late yet


@dataclass
class Survey:
    """One snapshot of the database at one time. It reads the sources itself, and trusts no crawl's queue."""

    connection: Connection
    settings: Settings
    now: datetime
    dead_runs: Collection[str] = ()  # those whose death is not on record yet

    @cached_property
    def timetable(self) -> Timetable:
        return timetable(self.settings)

    @cached_property
    def enabled(self) -> dict[int, Watched]:
        return {
            row.id: Watched._make(self.believed(each) if isinstance(each, datetime) else each for each in row)
            for row in self.connection.execute(_ENABLED).all()
        }

    @cached_property
    def standings(self) -> dict[str, Standing]:
        return {each.key: each for each in standings(self.connection)}

    @cached_property
    def dropped(self) -> dict[str, str]:
        return {key: "removed" if at else "disabled" for key, at in self.connection.execute(_DROPPED)}

    @cached_property
    def crawled(self) -> dict[int, Watched]:
        """A feed that is imported by hand has no schedule, so it cannot be late for one."""
        return {each.id: each for each in self.enabled.values() if each.kind != SourceKind.FEED or each.url}

    @cached_property
    def with_pages(self) -> dict[int, Watched]:
        return {each.id: each for each in self.enabled.values() if each.kind != SourceKind.FEED}

    @cached_property
    def host_waits(self) -> dict[str, datetime]:
        return {row.host: row.not_before for row in self.connection.execute(_HOST_WAITS)}

    @cached_property
    def mutes(self) -> dict[tuple[str, str], Mute]:
        return {(mute.kind, mute.name): mute for mute in mutes_in_force(self.connection, self.now)}

    @cached_property
    def last_deep_pass(self) -> Row[Any] | None:
        return self.last_finished("deep")

    def last_finished(self, job: str) -> Row[Any] | None:
        return self.connection.execute(_LAST_FINISHED, {"job": job}).first()

    @property
    def horizon(self) -> datetime:
        """A stored time beyond this was written while the clock was wrong."""
        return self.now + CLOCKS_MAY_DIFFER_BY

    def believed(self, moment: datetime) -> datetime:
        """A time in the future would blind a rule, so it is taken for when the next pass was due."""
        if moment <= self.horizon:
            return moment
        return min(self.now, self.last_sound_time + self.timetable.deep_deadline.period)

    @cached_property
    def last_sound_time(self) -> datetime:
        """The start of the last pass before the clock jumped, or else of the installation."""
        jumped = select(func.min(passes.c.id)).where(passes.c.started_at > self.horizon).correlate(None)
        before = select(func.max(passes.c.started_at)).where(passes.c.id < jumped.scalar_subquery())
        return self.connection.scalar(before) or self.installed_at or self.now

    @cached_property
    def installed_at(self) -> datetime | None:
        first: datetime | None = self.connection.scalar(select(func.min(sources.c.added_at)))
        return first

    def with_work_since(self, moment: datetime) -> datetime | None:
        """The crawler is not late for a time when it had nothing to crawl."""
        first = min((source.enabled_at for source in self.crawled.values()), default=None)
        return first and max(first, self.believed(moment))

    def cutoff(self, deadline: Deadline) -> datetime:
        """What has waited since before this is late."""
        return self.now - deadline.limit

    def late(self, waiting: Mapping[str, datetime], deadline: Deadline) -> list[str]:
        cutoff = self.cutoff(deadline)
        return [name for name, since in waiting.items() if since < cutoff]

    def local(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.settings.timezone):%F %R %Z}"


def of_sources(late: Sized, troubled: Sized, everyone: Sized, trouble: str) -> str:
    """The summary of a rule that gives a trouble some time to pass."""
    if len(late):
        return f"{len(late):,} of {len(everyone):,} sources {trouble}."
    if len(troubled):
        return (
            f"{len(troubled):,} of {len(everyone):,} sources {trouble}, but not yet for long enough to ring."
        )
    return f"No sources {trouble}."
