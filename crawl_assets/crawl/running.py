"""A pass from start to end: the lock, the queue, the shards and the record."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple

from crawl_assets.crawl import passes
from crawl_assets.crawl.plan import Plan, Tally, Work
from crawl_assets.crawl.queue import divide, source_queue
from crawl_assets.crawl.shard import Assignment, run_shard
from crawl_assets.crawl.workers import take_worker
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
        return _run_pass(database, settings, work, run_id)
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
        plan = Plan(work, passes.begin(connection, work, run_id, now), now + work.budget)
    with database.read() as connection:
        queue = source_queue(connection, work, plan.pass_id)
    tally = _run_shards([Assignment(settings, plan, stops) for stops in divide(queue, settings.workers)])
    (link_unless_crawling if work.urls else link_vehicles)(database)
    with database.write() as connection:
        finish_pass(connection, plan.pass_id, settings.clock.now())
    return tally


def _run_shards(assignments: list[Assignment]) -> Tally:
    """The first shard runs here, and each of the others in a worker."""
    latest = [Tally() for _ in assignments]
    watcher = _watcher.get()

    def total() -> Tally:
        tally = Tally(sources=sum(len(each.stops) for each in assignments))
        for each in latest:
            tally.add(each)
        return tally

    def report(shard: int, tally: Tally) -> None:
        latest[shard] = tally
        watcher.on_progress(total())

    with ExitStack() as stack:
        workers = [stack.enter_context(closing(take_worker())) for _ in assignments[1:]]
        threads = stack.enter_context(ThreadPoolExecutor(len(assignments)))
        running = []
        for shard, worker in enumerate(workers, 1):
            stack.callback(worker.kill)  # or an error here would wait for the worker's whole shard
            running.append(threads.submit(worker.run, assignments[shard], partial(report, shard)))
        run_shard(assignments[0], partial(report, 0))
        for each in running:
            each.result()
    return total()
