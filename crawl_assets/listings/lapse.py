"""Lapses live listings that have not been seen for 14 days. A lapse is never a sale."""

from sqlalchemy import func, select

from crawl_assets.cadence import LAPSE_AFTER
from crawl_assets.listings import ledger
from crawl_assets.listings.lifecycle import Unseen
from crawl_assets.model import EventKind, Status
from crawl_assets.store.rows import to_source
from crawl_assets.store.tables import listings, sources
from resources.clock import Clock
from resources.database import Database


def lapse(database: Database, clock: Clock) -> dict[str, int]:
    """Gives how many lapsed, by source key."""
    stale = select(listings.c.source_id).where(
        listings.c.status == Status.LIVE,
        listings.c.merged_into.is_(None),
        listings.c.last_seen <= clock.now() - LAPSE_AFTER,
        func.coalesce(listings.c.imported_at, listings.c.last_seen) <= clock.now() - LAPSE_AFTER,
    )
    with database.read() as connection:
        rows = connection.execute(select(sources).where(sources.c.id.in_(stale)).order_by(sources.c.id)).all()
    lapsed = {}
    for source in map(to_source, rows):
        # Judged afresh under the source's lock: a crawl may have seen them since, and not have saved yet.
        with ledger.editing(database, source) as stock:
            for listing in stock.live():
                stock.see(listing, Unseen(), clock.now())
            if count := stock.happenings[EventKind.LAPSED]:
                lapsed[source.key] = count
            ledger.save(database, stock)
    return lapsed
