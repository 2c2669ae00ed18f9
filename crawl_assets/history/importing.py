"""Stores a history that has been read: all of it in one transaction, a source at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, fields
from datetime import datetime

from sqlalchemy import Connection, exists, func, literal, select

from crawl_assets.history.merging import Merger, Records
from crawl_assets.history.reading import History
from crawl_assets.history.sources import EntriesBySource, sort_by_source
from crawl_assets.listings import ledger
from crawl_assets.listings.queries import SURVIVOR
from crawl_assets.listings.stock import Stock
from crawl_assets.listings.vehicles import link_vehicles
from crawl_assets.model import Event, EventKind, Outcome, Source
from crawl_assets.sources.editing import import_sources
from crawl_assets.sources.health_record import record_health
from crawl_assets.sources.queries import get_source
from crawl_assets.store.tables import Moment, corroborations, events, listings, sources, traversals
from crawl_assets.store.tables.publishing import watch_cars, watches
from crawl_assets.store.writing import upsert_rows
from resources.database import Database
from resources.locks import CRAWL_LOCK, Locks
from resources.process import allow_open_files

SPARE_FILES = 256  # besides a lock for each source

_EVENT_FIELDS = tuple(each.name for each in fields(Event))


@dataclass
class Report:
    sources: int = 0
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


def import_history(
    database: Database, history: History, dry_run: bool, on_wait: Callable[[], None]
) -> Report:
    with _holding_locks(database, on_wait):
        with database.write() as connection:
            found = sort_by_source(connection, history.entries)
            history.entries.clear()
            report = _store(connection, found, history.now)
            if dry_run:
                connection.rollback()
                return report
        link_vehicles(database)
    record_health(database, history.now)
    return report


@contextmanager
def _holding_locks(database: Database, on_wait: Callable[[], None]) -> Iterator[None]:
    """Every lock comes before the transaction, since a source's holder may be waiting to write."""
    with Locks(database) as locks, locks.holding(CRAWL_LOCK, on_wait=on_wait), ExitStack() as held:
        with database.read() as connection:  # a source with no stock has no holder but a crawl or a new feed
            stocked = exists().where(listings.c.source_id == sources.c.id)
            ids = connection.scalars(select(sources.c.id).where(stocked).order_by(sources.c.id)).all()
        allow_open_files(len(ids) + SPARE_FILES)
        for source_id in ids:
            held.enter_context(locks.holding(ledger.SOURCE_LOCK, source_id, on_wait))
        yield


def _store(connection: Connection, found: EntriesBySource, now: datetime) -> Report:
    import_sources(connection, list(found.new.values()), now)
    report = Report(len(found.by_key), sorted(found.new), sorted(found.removed))
    for key in sorted(found.by_key):
        source = get_source(connection, key)
        stock = ledger.load(connection, source, None)
        merger = Merger(stock, _records(connection, source), now)
        merger.merge(found.by_key.pop(key))
        ledger.write(connection, stock)
        _hide_from_watches(connection, stock, merger.brought_up_to_date)
        report.counts += merger.counts
    _corroborate(connection, now)
    return report


def _records(connection: Connection, source: Source) -> Records:
    recorded = defaultdict(list)
    its_events = (
        select(SURVIVOR, *events.c[_EVENT_FIELDS[1:]])
        .join_from(events, listings, listings.c.id == events.c.listing_id)
        .where(events.c.source_id == source.id)
        .order_by(events.c.at, events.c.id)
    )
    for listing_id, url, kind, *rest in connection.execute(its_events):
        recorded[listing_id].append(Event(listing_id, url, EventKind(kind), *rest))
    stocked = (traversals.c.source_id == source.id, traversals.c.car_urls > 0)
    whole = func.max(traversals.c.at).filter(traversals.c.outcome == Outcome.COMPLETE)
    first, last = connection.execute(select(func.min(traversals.c.at), whole).where(*stocked)).one()
    return Records(recorded, first, last, _IdsInUse(connection))


class _IdsInUse:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def __contains__(self, listing_id: object) -> bool:
        return bool(self._connection.scalar(select(listings.c.id).where(listings.c.id == listing_id)))


def _hide_from_watches(connection: Connection, stock: Stock, listing_ids: list[str]) -> None:
    """A watch has no news of a car that it remembers without a name."""
    changed = [stock.listings[each] for each in set(listing_ids)]
    wanted = [each for each in changed if not each.ended_at or stock.changes.listings[each.id]]
    rows = (
        (watch, each.id, each.id, "", None, "", False)
        for watch in connection.scalars(select(watches.c.id)).all()
        for each in wanted
    )
    columns = ("watch_id", "listing_id", "vehicle_id", "name", "price", "priced_in", "lost")
    upsert_rows(connection, watch_cars, columns, rows)


def _corroborate(connection: Connection, now: datetime) -> None:
    """No traversal of ours can vouch for what happened before we came."""
    unvouched = select(events.c.id, literal(now, Moment), literal("imported history")).where(
        events.c.kind == EventKind.DELISTED,
        events.c.imported,
        ~exists().where(corroborations.c.event_id == events.c.id),
    )
    connection.execute(corroborations.insert().from_select(["event_id", "at", "how"], unvouched))
