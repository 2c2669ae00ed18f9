"""One process's share of a pass: up to a thousand visits at once, saved as they go."""

import asyncio
from collections import Counter
from contextlib import closing, suppress

import uvloop
from sqlalchemy.exc import InterfaceError, OperationalError

from crawl_assets.crawl.plan import Assignment, QueuedSource, Report, Tally
from crawl_assets.crawl.redaction import traceback_of
from crawl_assets.crawl.shards.admission import Admission
from crawl_assets.crawl.visits.context import VisitContext
from crawl_assets.crawl.visits.site_visit import SiteVisit
from crawl_assets.crawl.visits.visit_log import file_fault
from crawl_assets.listings import ledger
from crawl_assets.listings.evidence import Evidence
from crawl_assets.model import SourceKind
from crawl_assets.store.tables import host_waits
from crawl_assets.store.views import waits_in_force
from crawl_assets.store.writing import upsert
from resources.database import Database
from resources.fetcher import Fetcher, own_cookies
from resources.fetcher.claims import Claims
from resources.locks import POLL_SECONDS, Locks
from resources.process import allow_open_files, collecting_seldom

VISITS_AT_ONCE = 1024
FILES_A_VISIT = 5
SAVE_EVERY_SECONDS = 0.5
MOST_TRACEBACKS = 20  # every fault is still on its source's record

_OUR_TROUBLE = (OperationalError, InterfaceError, OSError)  # the database or the disk, and not one source


def run_shard(assignment: Assignment, report: Report) -> None:
    with Database(assignment.settings) as database, Locks(database) as locks:
        visit_all(assignment, database, locks, report)


def visit_all(assignment: Assignment, database: Database, locks: Locks, report: Report) -> None:
    """`report` hears the shard's running total, twice a second and at the end. It may raise, to stop it."""
    with collecting_seldom():
        uvloop.run(_crawl(assignment, database, locks, report))


async def _crawl(assignment: Assignment, database: Database, locks: Locks, report: Report) -> None:
    settings = assignment.settings
    with database.read() as connection:
        not_before = waits_in_force(connection, settings.clock.now())
    # A redirect or a sitemap can lead to a host that the host map gave to another shard.
    with closing(Claims(settings.home / "hosts.lock", locks if settings.broker_url else None)) as claims:
        async with Fetcher(settings, not_before, claims) as fetcher:
            context = VisitContext(assignment.plan, database, fetcher, settings.clock, Evidence(settings))
            await _Shard(context, locks, report).run(assignment.queue)
    context.evidence.prune()


class _Shard:
    def __init__(self, context: VisitContext, locks: Locks, report: Report) -> None:
        self._context, self._locks, self._report = context, locks, report
        self._tally = Tally()
        self._active: dict[SiteVisit, str] = {}  # with its source's key
        self._saved_waits = dict(context.fetcher.waits)
        self._admission = Admission(allow_open_files(FILES_A_VISIT * VISITS_AT_ONCE) // FILES_A_VISIT)

    async def run(self, queue: list[QueuedSource]) -> None:
        self._tally.sources = len(queue)
        try:
            async with asyncio.TaskGroup() as tasks:
                saver = tasks.create_task(self._save_as_we_go())
                await asyncio.gather(*(tasks.create_task(self._take_turn(queued)) for queued in queue))
                saver.cancel()
        except BaseExceptionGroup as errors:
            raise errors.exceptions[0] from None
        self._save()

    async def _take_turn(self, queued: QueuedSource) -> None:
        context = self._context
        async with self._admission.turn(queued.hosts[0]):
            while not self._locks.try_acquire(ledger.SOURCE_LOCK, queued.source.id):
                await asyncio.sleep(POLL_SECONDS)
            try:
                with own_cookies():
                    tally = await self._visit(queued)
            except _OUR_TROUBLE:
                raise
            except Exception as error:
                if len(self._tally.tracebacks) < MOST_TRACEBACKS:
                    self._tally.tracebacks[queued.source.key] = traceback_of(error)
                with context.database.write() as connection:
                    tally = file_fault(connection, context.plan, queued, error, context.clock.now())
            self._locks.release(ledger.SOURCE_LOCK, queued.source.id)
            self._tally.add(tally)

    async def _visit(self, queued: QueuedSource) -> Tally:
        with self._context.database.read() as connection:
            if not ledger.is_enabled(connection, queued.source):
                return Tally(counts=Counter(done=1))
            is_feed = queued.source.kind is SourceKind.FEED
            visit = None if is_feed else SiteVisit(self._context, queued, connection)
        if visit is None:
            from crawl_assets.crawl.visits.feed_visit import visit_feed  # slow to load, and few have one

            return await visit_feed(self._context, queued)
        self._active[visit] = queued.source.key
        try:
            return await visit.run()
        finally:
            del self._active[visit]

    async def _save_as_we_go(self) -> None:
        while True:
            await asyncio.sleep(SAVE_EVERY_SECONDS)
            self._save()

    def _save(self) -> None:
        database, waits = self._context.database, self._context.fetcher.waits
        if waits != self._saved_waits:
            rows = [
                {"host": host, "not_before": at} for host, at in waits.items() - self._saved_waits.items()
            ]
            with database.write() as connection:
                upsert(connection, host_waits, rows)
            self._saved_waits = dict(waits)
        try:
            ledger.save(database, *(visit.stock for visit in self._active))
        except _OUR_TROUBLE:
            raise
        except Exception:
            # One source has something that cannot be stored. Its own visit will fail on it; the rest go on.
            for visit in self._active:
                with suppress(Exception):
                    ledger.save(database, visit.stock)
        running = Tally(self._tally.sources, visiting=list(self._active.values()))
        running.add(self._tally)
        running.counts["pages"] += sum(len(visit.reader.tried) for visit in self._active)
        self._report(running)
