"""Recognises a stopped crawler, which is one fault however many rules it goes on to break."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, exists, select

from crawl_assets import cadence
from crawl_assets.store.tables import incidents, traversals

ANNOUNCED_BY = "crawl_freshness"
CONSEQUENCES = frozenset({ANNOUNCED_BY, "never_crawled", "page_freshness", "partial_runs", "index_gone_dark"})
# The shortest silence that can make a source late: its last attempt may have opened a long pass.
STOPPED_AFTER = cadence.DEEP_DEADLINE.limit - (cadence.DEEP.budget or timedelta(0))
CATCHING_UP = cadence.PAGE_DEADLINE.slack


def stalled_since(connection: Connection, now: datetime) -> datetime | None:
    """The last attempt before a stop that still lasts, or that the crawler is still catching up on."""
    attempts = select(traversals.c.id, traversals.c.at).where(traversals.c.method != "feed")
    earlier = attempts.where(traversals.c.at < now - CATCHING_UP).order_by(traversals.c.id.desc())
    if (last := connection.execute(earlier.limit(1)).first()) is None:
        return None
    later = attempts.where(traversals.c.id > last.id).order_by(traversals.c.id)
    resumed = connection.execute(later.limit(1)).first()
    if (resumed.at if resumed else now) - last.at <= STOPPED_AFTER:
        return None
    during = incidents.c.closed_at.is_(None) | (incidents.c.closed_at > last.at + STOPPED_AFTER)
    rang = connection.scalar(select(exists().where(incidents.c.rule == ANNOUNCED_BY, during)))
    return last.at if rang else None
