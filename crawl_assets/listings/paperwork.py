"""Passes, their traversals, and the corroboration of delistings that those provide."""

from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Integer, Select, Text, bindparam, case, exists, func, select

from crawl_assets.cadence import LAPSE_AFTER, SECOND_READING_AFTER
from crawl_assets.model import EventKind, Outcome, Status, Traversal
from crawl_assets.store.tables import Moment, corroborations, events, listings, passes, traversals

# Cars that a source's partial traversals turn up within this time were most likely there all along.
OPENING_PERIOD = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Paperwork:
    """What a source's traversals can vouch for."""

    last_complete_at: datetime | None = None
    only_partial: bool = False  # no complete traversal can be expected, so a second reading must serve
    opening: bool = False  # its stock has never been seen whole, so what is found now is not newly arrived


def _when(extreme: Any, condition: Any) -> Any:
    return extreme(case((condition, traversals.c.at)))


_COMPLETE, _STOCKED = traversals.c.outcome == Outcome.COMPLETE, traversals.c.car_urls > 0
_HISTORY = select(
    _when(func.max, _COMPLETE),
    _when(func.max, traversals.c.outcome == Outcome.PARTIAL),
    _when(func.min, _STOCKED),
    _when(func.min, _STOCKED & _COMPLETE),
).where(traversals.c.source_id == bindparam("source"))


def paperwork_of(connection: Connection, source_id: int, now: datetime) -> Paperwork:
    complete, partial, first_stocked, first_whole = connection.execute(_HISTORY, {"source": source_id}).one()
    return Paperwork(
        last_complete_at=complete,
        only_partial=partial is not None and (complete is None or partial - complete > LAPSE_AFTER),
        opening=first_whole is None and (first_stocked is None or now - first_stocked < OPENING_PERIOD),
    )


def uncorroborated(*columns: Any, kind: ColumnElement[str] = events.c.kind) -> Select[Any]:
    """The `delisted` events that stand, and have no paperwork yet."""
    return (
        select(*columns)
        .join_from(listings, events, events.c.listing_id == listings.c.id)
        .where(listings.c.status == Status.DELISTED, listings.c.ended_at == events.c.at)
        .where(kind == EventKind.DELISTED, ~exists().where(corroborations.c.event_id == events.c.id))
    )


def _filing(*conditions: Any) -> Any:
    values = (
        bindparam("at", type_=Moment),
        bindparam("traversal", type_=Integer),
        bindparam("how", type_=Text),
    )
    # Given the bare column, SQLite would go through every source's delistings by its index, for each source.
    unindexed = events.c.kind.concat("")
    found = uncorroborated(events.c.id, *values, kind=unindexed).where(
        listings.c.source_id == bindparam("source"), *conditions
    )
    return corroborations.insert().from_select(["event_id", "at", "traversal_id", "how"], found)


_ADD_TRAVERSAL = traversals.insert().returning(traversals.c.id)
_FILE_ALL = _filing()
_FILE_AT_TIME = _filing(events.c.at == bindparam("when", type_=Moment))
_FILE_AT_URL = _filing(listings.c.url == bindparam("page"), events.c.at <= bindparam("before", type_=Moment))


def record_pass(connection: Connection, job: str, now: datetime, run_id: str | None = None) -> int:
    row = {"job": job, "run_id": run_id, "started_at": now}
    pass_id: int = connection.execute(passes.insert().returning(passes.c.id), row).scalar_one()
    return pass_id


def finish_pass(connection: Connection, pass_id: int, now: datetime) -> None:
    connection.execute(passes.update().where(passes.c.id == pass_id).values(finished_at=now))


def file_traversal(
    connection: Connection, source_id: int, pass_id: int, traversal: Traversal, at: datetime
) -> int:
    """Gives its id. A complete one corroborates every delisting that stands."""
    row = asdict(traversal) | {"source_id": source_id, "pass_id": pass_id, "at": at}
    traversal_id: int = connection.execute(_ADD_TRAVERSAL, row).scalar_one()
    corroborate_by_traversal(connection, source_id, traversal_id, traversal, at)
    return traversal_id


def corroborate_by_traversal(
    connection: Connection, source_id: int, traversal_id: int, traversal: Traversal, at: datetime
) -> None:
    if traversal.outcome is Outcome.COMPLETE:
        how = f"complete traversal {traversal_id} ({traversal.method}, {traversal.urls:,} URLs)"
        connection.execute(_FILE_ALL, {"source": source_id, "at": at, "traversal": traversal_id, "how": how})


def corroborate_by_reading(connection: Connection, source_id: int, url: str, at: datetime) -> None:
    how = "a second reading of its page, since the source's traversals are only ever partial"
    where = {"source": source_id, "page": url, "before": at - SECOND_READING_AFTER}
    connection.execute(_FILE_AT_URL, where | {"at": at, "traversal": None, "how": how})


def corroborate_by_operator(connection: Connection, source_id: int, at: datetime) -> None:
    how = "the operator released the hold"
    connection.execute(
        _FILE_AT_TIME, {"source": source_id, "when": at, "at": at, "traversal": None, "how": how}
    )
