"""What `status` says of the sources: how many have each health, and each one that is not simply fine."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, func, select

from crawl_assets.sources.health import Health, health_of, health_of_crawl, standings
from crawl_assets.store.tables import passes, visits
from crawl_assets.store.views import waits_in_force
from resources.counts import counted

_AILING = (Health.HELD, Health.FAILED, Health.UNREADABLE, Health.EMPTY, Health.PARTIAL)
_WORST_FIRST = (*_AILING, "unread pages", "asked to wait", "deferred", Health.NEVER_CRAWLED)


class Concern(NamedTuple):
    source: str
    concern: str
    since: datetime | None
    detail: str


@dataclass(frozen=True, slots=True)
class SourcesStatus:
    health: dict[Health, int]  # every source is counted once
    concerns: list[dict[str, Any]]  # `Concern`'s fields; the worst kind first, then by source key


def sources_status(connection: Connection, now: datetime) -> SourcesStatus:
    rows, deferrals = standings(connection), _last_deferrals(connection)
    fetched = [row for row in rows if row.enabled and row.url]
    found = [
        *(_hold(row) for row in rows if row.held_cars),
        *(concern for row in fetched for concern in _concerns(row, deferrals.get(row.id))),
        *_waits(connection, fetched, now),
    ]
    found.sort(key=lambda each: (_WORST_FIRST.index(each.concern), each.source))
    counts = Counter(map(health_of, rows))
    return SourcesStatus(
        {health: counts[health] for health in Health if counts[health]}, [each._asdict() for each in found]
    )


def _hold(row: Row[Any]) -> Concern:
    detail = f"{counted(row.held_cars, 'car looks', 'cars look')} gone: {row.hold_reason}"
    return Concern(row.key, Health.HELD, row.held_since, detail)


def _concerns(row: Row[Any], deferral: Row[Any] | None) -> Iterator[Concern]:
    if (health := health_of_crawl(row)) is not Health.HEALTHY:
        yield Concern(row.key, health, row.last_attempt_at or row.enabled_at, row.last_note or "")
    if row.walk_owed or row.pages_owed:
        still_so = deferral and (row.walk_owed or deferral.pages_left == row.pages_owed)
        why = deferral.deferred if deferral and still_so else f"{counted(row.pages_owed, 'page')} left"
        yield Concern(row.key, "deferred", row.last_visited_at, why)
    if row.unreadable_pages:
        detail = f"{row.unreadable_pages:,} gave no clear answer"
        yield Concern(row.key, "unread pages", row.last_visited_at, detail)


def _last_deferrals(connection: Connection) -> dict[int, Row[Any]]:
    last_deep = select(func.max(passes.c.id)).where(passes.c.job == "deep").scalar_subquery()
    deferred = select(visits).where(visits.c.pass_id == last_deep, visits.c.deferred.is_not(None))
    return {row.source_id: row for row in connection.execute(deferred)}


def _waits(connection: Connection, rows: Sequence[Row[Any]], now: datetime) -> list[Concern]:
    if not (waits := waits_in_force(connection, now)):
        return []
    from resources.fetcher import host_of  # only now: the fetcher is slow to import

    return [
        Concern(row.key, "asked to wait", None, f"until {until:%Y-%m-%d %H:%M} UTC")
        for row in rows
        if (until := waits.get(host_of(row.url)))
    ]
