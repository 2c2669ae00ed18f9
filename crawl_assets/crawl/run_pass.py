"""A pass from start to end: the lock, the queue, the shards and the record."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import NamedTuple

from crawl_assets.crawl.pass_records import begin_pass
from crawl_assets.crawl.plan import Assignment, Plan, Tally, Work
from crawl_assets.crawl.queue import source_queue
from crawl_assets.crawl.shards.supervisor import Supervisor
from crawl_assets.listings.paperwork import finish_pass
from crawl_assets.listings.vehicles import link_unless_crawling, link_vehicles
from resources.database import Database
from resources.locks import CRAWL_LOCK, POLL_SECONDS, Locks
from resources.settings import Settings

# A rotation gives way to a crawl, but not to a holder that only needs the lock for a moment.
ROTATION_LOCK_TRIES = 20


class Watcher(NamedTuple):
    on_progress: Callable[[Tally], None] = lambda _: None
    on_wait: Callable[[], None] = lambda: None


_watcher = ContextVar("watcher", default=Watcher())  # noqa: B039


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Lets a caller follow any pass run inside the block, through Dagster or not."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def crawl(database: Database, settings: Settings, work: Work, run_id: str | None = None) -> Tally | None:
    """Gives None when a rotation skips its turn because another crawl is running."""
    if work.urls:  # a few pages need not wait hours for a pass; their sources' own locks keep them safe
        return _run_pass(database, replace(settings, broker_url=None, workers=1), work, run_id)
    if settings.broker_url:
        from crawl_assets.crawl.remote import check_setup

        check_setup(settings)
    with Locks(database) as locks:
        if not work.rotate:
            with locks.holding(CRAWL_LOCK, on_wait=_watcher.get().on_wait):
                return _run_pass(database, settings, work, run_id)
        for _ in range(ROTATION_LOCK_TRIES):
            if locks.try_acquire(CRAWL_LOCK):
                return _run_pass(database, settings, work, run_id)
            time.sleep(POLL_SECONDS)
    return None


def _run_pass(database: Database, settings: Settings, work: Work, run_id: str | None) -> Tally:
    now = settings.clock.now()
    with database.write() as connection:
        plan = Plan(work, begin_pass(connection, work, run_id, now), now + work.budget)
    with database.read() as connection:
        queue = source_queue(connection, work, plan.pass_id)
    tally = _run_shards(database, Assignment(settings, plan, queue))
    (link_unless_crawling if work.urls else link_vehicles)(database)
    with database.write() as connection:
        finish_pass(connection, plan.pass_id, settings.clock.now())
    return tally


def _run_shards(database: Database, whole: Assignment) -> Tally:
    on_progress = _watcher.get().on_progress
    if not whole.settings.broker_url:
        return Supervisor(database, whole, whole.settings.workers, on_progress).run()
    from crawl_assets.crawl.remote.coordinator import run_remotely

    return run_remotely(database, whole, on_progress)
