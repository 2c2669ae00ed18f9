"""Holds on cars that look gone, and the operator's two answers to one."""

from collections.abc import Callable, Sequence

from sqlalchemy import Connection, RowMapping, select

from crawl_assets.listings import ledger
from crawl_assets.listings.corroboration import corroborate_by_operator
from crawl_assets.listings.settlement import dismiss, release
from crawl_assets.listings.stock import Stock
from crawl_assets.listings.vehicles import link_unless_crawling
from crawl_assets.model import EventKind, Listing, Source
from crawl_assets.store import views
from crawl_assets.store.tables import sources
from resources.clock import Clock
from resources.database import Database
from resources.errors import BadInput

HOLD_COLUMNS = ("source", "cars", "held_since", "reason", "example")


def hold_rows(connection: Connection) -> Sequence[RowMapping]:
    """A row for each source with a hold, by key."""
    holds = views.holds()
    query = (
        select(sources.c.key.label("source"), *(holds.c[name] for name in HOLD_COLUMNS[1:]))
        .join_from(holds, sources, sources.c.id == holds.c.source_id)
        .order_by(sources.c.key)
    )
    return connection.execute(query).mappings().all()


def release_hold(database: Database, clock: Clock, source: Source, on_wait: Callable[[], None]) -> int:
    """The cars are really gone. Gives how many were delisted."""
    with ledger.editing(database, source, on_wait) as stock:
        _held(stock)
        now = clock.now()
        release(stock, "released by the operator", now)
        with ledger.saving(database, [stock]) as connection:
            corroborate_by_operator(connection, source.id, now)
    link_unless_crawling(database)
    return stock.happenings[EventKind.DELISTED]


def dismiss_hold(database: Database, clock: Clock, source: Source, on_wait: Callable[[], None]) -> int:
    """The site was at fault. Gives how many cars were cleared."""
    with ledger.editing(database, source, on_wait) as stock:
        held = _held(stock)
        for listing in held:
            dismiss(stock, listing, clock.now())
        ledger.save(database, stock)
    return len(held)


def _held(stock: Stock) -> list[Listing]:
    if not (held := stock.held()):
        raise BadInput(f"{stock.source.key} has no hold.")
    return held
