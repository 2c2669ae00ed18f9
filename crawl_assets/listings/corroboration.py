"""Files the second witness of each delisting: a traversal without the car, more readings, or the operator."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Integer, Select, Text, bindparam, exists, select

from crawl_assets.listings.stock import Confirmation
from crawl_assets.model import EventKind, Outcome, Status, Traversal
from crawl_assets.store.tables import Moment, corroborations, events, listings, pages


def uncorroborated(*columns: Any, kind: ColumnElement[str] = events.c.kind) -> Select[Any]:
    """The `delisted` events that stand, and have no second witness yet."""
    return (
        select(*columns)
        .join_from(listings, events, events.c.listing_id == listings.c.id)
        .where(listings.c.status == Status.DELISTED, listings.c.ended_at == events.c.at)
        .where(listings.c.merged_into.is_(None))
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


_IS_NAMED = exists().where(
    pages.c.source_id == listings.c.source_id,
    pages.c.url == listings.c.url,
    pages.c.listing_id == listings.c.id,
    pages.c.in_index,
)
_FILE_UNNAMED = _filing(~_IS_NAMED)
_FILE_AT_TIME = _filing(events.c.at == bindparam("when", type_=Moment))
_FILE_AT_URL = _filing(listings.c.url == bindparam("page"), events.c.at <= bindparam("before", type_=Moment))


def corroborate_by_traversal(
    connection: Connection, source_id: int, traversal_id: int, traversal: Traversal, at: datetime
) -> None:
    """Save the stock first. A traversal that names a car corroborates nothing about it."""
    if traversal.outcome is Outcome.COMPLETE:
        how = f"complete traversal {traversal_id} ({traversal.method}, {traversal.urls:,} URLs)"
        filing = {"source": source_id, "at": at, "traversal": traversal_id, "how": how}
        connection.execute(_FILE_UNNAMED, filing)


def corroborate_by_reading(connection: Connection, source_id: int, url: str, readings: Confirmation) -> None:
    where = {"source": source_id, "page": url, "before": readings.delisted_by}
    connection.execute(_FILE_AT_URL, where | {"at": readings.at, "traversal": None, "how": readings.how})


def corroborate_by_operator(connection: Connection, source_id: int, at: datetime) -> None:
    how = "the operator released the hold"
    connection.execute(
        _FILE_AT_TIME, {"source": source_id, "when": at, "at": at, "traversal": None, "how": how}
    )
