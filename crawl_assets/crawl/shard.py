"""One process's share of a pass: hundreds of visits at once, saved as they go."""

import asyncio
import resource
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass

import uvloop
from sqlalchemy import select
from sqlalchemy.exc import OperationalError

from crawl_assets.crawl.plan import Plan, Stop, Tally
from crawl_assets.crawl.tools import Tools
from crawl_assets.crawl.visit import Visit
from crawl_assets.listings import ledger
from crawl_assets.listings.evidence import Evidence
from crawl_assets.store.tables import host_waits
from crawl_assets.store.writing import upsert
from resources.database import Database
from resources.fetcher import Fetcher
from resources.fetcher.claims import Claims
from resources.fetcher.turns import MOST_IN_FLIGHT
from resources.locks import POLL_SECONDS, Locks
from resources.settings import Settings

VISITS_AT_ONCE = 256
SAVE_EVERY_SECONDS = 0.5
OPEN_FILES = 8192

Report = Callable[[Tally], None]


@dataclass(frozen=True, slots=True)
class Assignment:
    settings: Settings
    plan: Plan
    stops: list[Stop]


def run_shard(assignment: Assignment, report: Report) -> None:
    """`report` hears the shard's running total, twice a second and at the end."""
    _allow_open_files()
    with Database(assignment.settings) as database, Locks(database) as locks:
        uvloop.run(_crawl(assignment, database, locks, report))


async def _crawl(assignment: Assignment, database: Database, locks: Locks, report: Report) -> None:
    settings = assignment.settings
    with database.read() as connection:
        waiting = connection.execute(select(host_waits).where(host_waits.c.not_before > settings.clock.now()))
        not_before = {row.host: row.not_before for row in waiting}
    # A redirect or a sitemap can lead to a host that the host map gave to another shard.
    with closing(Claims(settings.home / "hosts.lock")) as claims:
        async with Fetcher(settings, not_before, claims) as fetcher:
            tools = Tools(database, fetcher, settings.clock, Evidence(settings))
            await _Shard(tools, assignment.plan, locks, report).run(assignment.stops)
    tools.evidence.prune()


class _Shard:
    def __init__(self, tools: Tools, plan: Plan, locks: Locks, report: Report) -> None:
        self._tools, self._plan, self._locks, self._report = tools, plan, locks, report
        self._tally = Tally()
        self._active: set[Visit] = set()
        self._saved_waits = dict(tools.fetcher.waits)
        self._slots = asyncio.Semaphore(VISITS_AT_ONCE)
        # Many sources on one host must not take every slot just to queue for it.
        self._host_slots: defaultdict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(MOST_IN_FLIGHT)
        )

    async def run(self, stops: list[Stop]) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                saver = tasks.create_task(self._save_as_we_go())
                await asyncio.gather(*(tasks.create_task(self._visit(stop)) for stop in stops))
                saver.cancel()
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        self._save()

    async def _visit(self, stop: Stop) -> None:
        async with self._host_slots[stop.hosts[0]], self._slots:
            while not self._locks.try_acquire(ledger.SOURCE_LOCK, stop.source.id):
                await asyncio.sleep(POLL_SECONDS)
            visit = Visit(self._tools, self._plan, stop)
            self._active.add(visit)
            try:
                self._tally.add(await visit.run())
            finally:
                self._active.remove(visit)
                self._locks.release(ledger.SOURCE_LOCK, stop.source.id)

    async def _save_as_we_go(self) -> None:
        while True:
            await asyncio.sleep(SAVE_EVERY_SECONDS)
            self._save()

    def _save(self) -> None:
        database, waits = self._tools.database, self._tools.fetcher.waits
        if waits != self._saved_waits:
            rows = [
                {"host": host, "not_before": at} for host, at in waits.items() - self._saved_waits.items()
            ]
            with database.write() as connection:
                upsert(connection, host_waits, rows)
            self._saved_waits = dict(waits)
        try:
            ledger.save(database, *(visit.stock for visit in self._active))
        except OperationalError:
            raise
        except Exception:
            # One source has something that cannot be stored. Its own visit will fail on it; the rest go on.
            for visit in self._active:
                with suppress(Exception):
                    ledger.save(database, visit.stock)
        running = Tally(counts=self._tally.counts.copy(), problems=dict(self._tally.problems))
        running.counts["pages"] += sum(len(visit.reader.tried) for visit in self._active)
        self._report(running)


def _allow_open_files() -> None:
    """macOS starts a process with 256, and each visit needs three."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
