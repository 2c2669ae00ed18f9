"""What `status` says of the sources: each one's health, and all that is not simply fine."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, func, select

from crawl_assets.reasons import Reason
from crawl_assets.sources.health import Health, diagnose_crawl, in_order_of_need, rows_of
from crawl_assets.sources.standings import Standing, standings
from crawl_assets.store.tables import passes, visits
from crawl_assets.store.views import waits_in_force
from resources.counts import counted

_COVERAGE = ("live_listings", "stated_cars", "price_share", "odometer_share", "vin_share", "platform")


class Concern(NamedTuple):
    concern: str
    since: datetime | None
    detail: str
    reason: str | None = None


CONCERN_COLUMNS = ("source", *Concern._fields, *_COVERAGE)


@dataclass(frozen=True, slots=True)
class SourcesStatus:
    sources: list[dict[str, Any]]  # their `SOURCE_COLUMNS`, worst first
    concerns: list[dict[str, Any]]  # `CONCERN_COLUMNS`, in the same order

    @property
    def health(self) -> dict[Health, int]:
        counts = Counter(row["health"] for row in self.sources)
        return {health: counts[health] for health in Health if counts[health]}


def sources_status(connection: Connection, now: datetime, zone: tzinfo = UTC) -> SourcesStatus:
    found = {each.key: each for each in standings(connection)}
    rows = in_order_of_need(rows_of(connection, list(found.values())))
    deferrals, waits = _last_deferrals(connection), _waits(connection, list(found.values()), now)
    concerns = []
    for row in rows:
        standing = found[row["key"]]
        its_own = []
        if row["health"] == Health.HELD:
            its_own.append(Concern(Health.HELD, standing.held_since, row["trouble"], Reason.HELD))
        if standing.enabled and standing.url:
            its_own += _of_the_crawl(standing, row["since"], deferrals.get(standing.id))
            if until := waits.get(standing.id):
                its_own.append(Concern("asked to wait", None, f"until {until.astimezone(zone):%F %R %Z}"))
        coverage = {name: row[name] for name in _COVERAGE}
        concerns += [{"source": standing.key, **each._asdict(), **coverage} for each in its_own]
    return SourcesStatus(rows, concerns)


def _of_the_crawl(row: Standing, since: datetime | None, deferral: Row[Any] | None) -> Iterator[Concern]:
    found = diagnose_crawl(row)
    if found.health is not Health.HEALTHY:
        since = since or row.last_attempt_at or row.enabled_at
        yield Concern(found.health, since, found.trouble or "", found.reason)
    if row.cars_in_doubt and found.health is not Health.IN_DOUBT:
        detail = f"{counted(row.cars_in_doubt, 'car')} may have gone"
        yield Concern(Health.IN_DOUBT, row.last_visited_at, detail, Reason.IN_DOUBT)
    if row.walk_owed or row.pages_owed:
        still_so = deferral and (row.walk_owed or deferral.pages_left == row.pages_owed)
        left = "its index is yet to be walked" if row.walk_owed else f"{counted(row.pages_owed, 'page')} left"
        yield Concern("deferred", row.last_visited_at, deferral.deferred if deferral and still_so else left)
    if row.unreadable_pages:
        detail = f"{row.unreadable_pages:,} gave no clear answer"
        yield Concern("unread pages", row.last_visited_at, detail, Reason.UNREADABLE_PAGES)


def _last_deferrals(connection: Connection) -> dict[int, Row[Any]]:
    last_deep = select(func.max(passes.c.id)).where(passes.c.job == "deep").scalar_subquery()
    deferred = select(visits).where(visits.c.pass_id == last_deep, visits.c.deferred.is_not(None))
    return {row.source_id: row for row in connection.execute(deferred)}


def _waits(connection: Connection, rows: Sequence[Standing], now: datetime) -> dict[int, datetime]:
    if not (waits := waits_in_force(connection, now)):
        return {}
    from resources.fetcher import host_of  # only now: the fetcher is slow to import

    return {row.id: until for row in rows if row.url and (until := waits.get(host_of(row.url)))}
