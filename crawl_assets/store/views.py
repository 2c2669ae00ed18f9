"""Parts of queries that several packages share, so that they count alike."""

from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Subquery, func, literal_column, select

from crawl_assets.model import Outcome, Status
from crawl_assets.store.tables import host_waits, listings, pages, source_syncs, traversals

ANSWERED = traversals.c.outcome != Outcome.FAILED
STOCKED = ANSWERED & (traversals.c.car_urls > 0)
COMPLETE = traversals.c.outcome == Outcome.COMPLETE
PARTIAL = traversals.c.outcome == Outcome.PARTIAL
LAST_WHOLE_SYNC = select(func.coalesce(func.max(source_syncs.c.id), 0)).where(source_syncs.c.whole)
SINCE_WHOLE_SYNC = source_syncs.c.id > LAST_WHOLE_SYNC.correlate(None).scalar_subquery()


def holds() -> Subquery:
    """A row for each source that has cars held."""
    return (
        select(
            unindexed(listings.c.source_id).label("source_id"),
            func.count().label("cars"),
            func.min(listings.c.held_since).label("held_since"),
            func.min(listings.c.hold_reason).label("reason"),
            func.min(listings.c.gone_evidence).label("example"),
        )
        .where(listings.c.held_since.is_not(None), listings.c.merged_into.is_(None))
        .where(listings.c.status != Status.DELISTED)
        .group_by(unindexed(listings.c.source_id))
        .subquery()
    )


def waits_in_force(connection: Connection, now: datetime) -> dict[str, datetime]:
    """The hosts that have asked to be left alone, and until when."""
    waiting = connection.execute(select(host_waits).where(host_waits.c.not_before > now))
    return {row.host: row.not_before for row in waiting}


def is_unreadable() -> ColumnElement[bool]:
    """A page whose last try gave no clear answer, and that is or may be a car's."""
    return (pages.c.failures > 0) & (pages.c.verdict.is_(None) | pages.c.listing_id.is_not(None))


def unindexed(number: ColumnElement[int]) -> ColumnElement[int]:
    """To group by. Given the bare column, SQLite would jump about the whole table by its index."""
    return number + literal_column("0")
