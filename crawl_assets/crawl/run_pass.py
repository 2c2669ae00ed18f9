"""A pass from start to end: the lock, the queue, the shards and the record."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import count

from crawl_assets.crawl.pass_records import begin_pass, sources_finished
from crawl_assets.crawl.plan import WORKERS, Assignment, Plan, Tally, Work
from crawl_assets.crawl.queue import divide, source_queue
from crawl_assets.crawl.remote import check_setup
from crawl_assets.crawl.shards.dispatch import Dispatch, Offer
from crawl_assets.crawl.shards.takeover import recount
from crawl_assets.crawl.watching import Watcher, current_watcher
from crawl_assets.listings.attempts import finish_pass
from crawl_assets.listings.vehicles import link_unless_crawling, link_vehicles
from resources.counts import counted
from resources.database import Database
from resources.locks import CRAWL_LOCK, POLL_SECONDS, Locks
from resources.settings import Settings

# A rotation gives way to a crawl, but not to a holder that only needs the lock for a moment.
ROTATION_LOCK_TRIES = 20


class _Stopped(Exception):
    pass


def crawl(database: Database, settings: Settings, work: Work, run_id: str | None = None) -> Tally | None:
    """Gives None when a rotation skips its turn because another crawl is running."""
    if work.urls:  # a few pages need not wait hours for a pass; their sources' own locks keep them safe
        return _run_pass(database, replace(settings, broker_url=None, workers=1), work, run_id)
    if settings.broker_url:
        check_setup(settings)
    watcher = current_watcher()
    with Locks(database) as locks:
        for tries in range(ROTATION_LOCK_TRIES) if work.rotate else count():
            if locks.try_acquire(CRAWL_LOCK):
                tally = _run_pass(database, settings, work, run_id)
                locks.release(CRAWL_LOCK)  # at once: Postgres takes a moment to end a session
                return tally
            if not tries and not work.rotate:
                watcher.on_note("Another crawl is running. Waiting for it to end.")
            watcher.on_progress(Tally())
            time.sleep(POLL_SECONDS)
    return None


def _run_pass(database: Database, settings: Settings, work: Work, run_id: str | None) -> Tally:
    watcher, now = current_watcher(), settings.clock.now()
    with database.write() as connection:
        pass_id, dead = begin_pass(connection, work, run_id, now)
    with database.read() as connection:
        queue = source_queue(connection, work, pass_id)
        earlier = sources_finished(connection, pass_id)
    if dead:
        began = dead.started_at.astimezone(settings.timezone)
        watcher.on_note(
            f"Carrying on the pass of {began:%d %b %H:%M %Z}, which stopped with {earlier:,} of "
            f"{earlier + len(queue):,} sources finished."
        )
    tally = _run_shards(
        database, Assignment(settings, Plan(work, pass_id, now + work.budget), queue), watcher
    )
    if dead:
        tally.sources += earlier
        tally.counts["finished_earlier"] = earlier
        recount(database, pass_id, tally)
    watcher.on_progress(tally)
    (link_unless_crawling if work.urls else link_vehicles)(database)
    with database.write() as connection:
        finish_pass(connection, pass_id, settings.clock.now())
    return tally


def _run_shards(database: Database, whole: Assignment, watcher: Watcher) -> Tally:
    settings = whole.settings

    def dispatch(most_shards: int, offer: Offer | None = None) -> Tally:
        with Dispatch(database, whole, watcher, offer) as shards:
            return shards.run(divide(whole.queue, most_shards))

    if not settings.broker_url:
        # A resumed pass may have been killed by one of its sources, which only a worker can find out.
        if settings.workers > 1 and (whole.plan.work.resume or len(divide(whole.queue, 2)) > 1):
            return dispatch(settings.workers)
        return _run_in_this_process(whole, watcher)

    from resources.broker import Broker, BrokerDown

    with closing(Broker(settings)) as broker:
        try:
            # No more shards than can run at once: one that queued might wait out the whole budget.
            slots, why_here = broker.slots(), "No worker answered."
        except BrokerDown as error:
            slots, why_here = 0, str(error)
        if slots:
            watcher.on_note(f"The workers can run {counted(slots, 'shard')} at once.")
            return dispatch(slots, broker.offer)
    watcher.on_note(note := f"{why_here} The pass runs on this machine alone.")
    tally = dispatch(settings.workers)
    tally.problems[WORKERS] = " ".join(filter(None, (note, tally.problems.get(WORKERS))))
    return tally


def _run_in_this_process(whole: Assignment, watcher: Watcher) -> Tally:
    from crawl_assets.crawl.shards.visit_loop import run_shard  # slow to load

    latest, stopping = Tally(), threading.Event()

    def report(tally: Tally) -> None:
        nonlocal latest
        if stopping.is_set():
            raise _Stopped
        watcher.on_progress(latest := tally)

    # Dagster raises Ctrl-C and Terminate in this thread, where an event loop would swallow them.
    with ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(run_shard, whole, report).result()
        finally:
            stopping.set()
    return latest
