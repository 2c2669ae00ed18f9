"""Workers on other machines, seen from the process that holds the crawl lock."""

import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from typing import Any

from sqlalchemy import Row, select

from crawl_assets.crawl.plan import Assignment, Report, Tally
from crawl_assets.crawl.remote.brief import BRIEF_JSON, OFFERED_LOCK, TAKEN_LOCK, TALLY_JSON, Brief
from crawl_assets.crawl.shards.supervisor import WORKERS, Supervisor
from crawl_assets.crawl.shards.worker_process import WorkerLost
from crawl_assets.listings.evidence import Evidence
from crawl_assets.store.tables import shards
from resources.broker import Broker, BrokerDown
from resources.database import Database
from resources.errors import YardwatchError
from resources.locks import POLL_SECONDS, Locks
from resources.settings import Settings

OFFER_SECONDS = 10.0  # for a worker to take a shard
STRAGGLER_SECONDS = 30.0  # for the workers of a dead pass to stop; after that, sources' locks keep them apart
WATCH_SECONDS = 0.25
OVERTIME = timedelta(minutes=10)  # past the pass's budget, when a worker is taken to be stuck


class Coordinator:
    """Make it under the crawl lock. Each shard's thread may call `run`."""

    def __init__(self, database: Database, settings: Settings, locks: Locks, broker: Broker) -> None:
        self._database, self._clock, self._locks, self._broker = database, settings.clock, locks, broker
        self._evidence = Evidence(settings)
        self._one_thread = threading.Lock()  # for the locks' session, and the evidence folder

    def dismiss_stragglers(self) -> None:
        """Any shard on record belongs to a pass that died."""
        with self._database.write() as connection:
            left = connection.scalars(shards.delete().returning(shards.c.id)).all()
        until = time.monotonic() + STRAGGLER_SECONDS
        while any(map(self._is_taken, left)) and time.monotonic() < until:
            time.sleep(POLL_SECONDS)

    def run(self, assignment: Assignment, report: Report) -> bool:
        """Whether a worker took the shard and ran it. Raises WorkerLost if it did not see it through."""
        with self._offering(assignment) as shard_id:
            try:
                self._broker.offer(shard_id)
            except BrokerDown:
                if self._withdraw(shard_id):  # or the message went after all
                    return False
            until = time.monotonic() + OFFER_SECONDS
            while self._shard(shard_id).worker is None:
                if time.monotonic() > until and self._withdraw(shard_id):
                    return False
                report(Tally())
                time.sleep(WATCH_SECONDS)
            self._follow(shard_id, assignment, report)
        return True

    def finish(self) -> None:
        self._evidence.collect(self._database)
        self._evidence.prune()

    def _follow(self, shard_id: int, assignment: Assignment, report: Report) -> None:
        while True:
            # Asked first, since a worker writes its last word and then lets go.
            alive = self._is_taken(shard_id)
            shard = self._shard(shard_id)
            report(TALLY_JSON.validate_json(shard.tally or "{}"))
            with self._one_thread:
                self._evidence.collect(self._database)
            if not alive:
                if shard.done:
                    return
                raise WorkerLost(f"the worker {shard.worker} {shard.trouble or 'died'}")
            if self._clock.now() > assignment.plan.ends_at + OVERTIME:
                raise YardwatchError(
                    f"The worker {shard.worker} is stuck, long after the pass's budget. Restart it."
                )
            time.sleep(WATCH_SECONDS)

    @contextmanager
    def _offering(self, assignment: Assignment) -> Iterator[int]:
        brief = BRIEF_JSON.dump_json(Brief.of(assignment)).decode()
        with self._database.write() as connection:
            shard_id = connection.execute(
                shards.insert().returning(shards.c.id), {"brief": brief}
            ).scalar_one()
        with self._one_thread:
            self._locks.try_acquire(OFFERED_LOCK, shard_id)
        try:
            yield shard_id
        finally:
            with self._one_thread:
                self._locks.release(OFFERED_LOCK, shard_id)
            if not self._is_taken(shard_id):  # else its record stays, for the next pass to wait on
                with self._database.write() as connection:
                    connection.execute(shards.delete().where(shards.c.id == shard_id))

    def _withdraw(self, shard_id: int) -> bool:
        with self._database.write() as connection:
            untaken = shards.delete().where(shards.c.id == shard_id, shards.c.worker.is_(None))
            return bool(connection.execute(untaken).rowcount)

    def _shard(self, shard_id: int) -> Row[Any]:
        with self._database.read() as connection:
            state = select(*shards.c["worker", "tally", "done", "trouble"])
            return connection.execute(state.where(shards.c.id == shard_id)).one()

    def _is_taken(self, shard_id: int) -> bool:
        with self._one_thread:
            if free := self._locks.try_acquire(TAKEN_LOCK, shard_id):
                self._locks.release(TAKEN_LOCK, shard_id)
        return not free


def run_remotely(database: Database, whole: Assignment, on_progress: Report) -> Tally:
    """Never makes more shards than can run at once: one that queued might wait out the whole budget."""
    settings = whole.settings
    with Locks(database) as locks, closing(Broker(settings)) as broker:
        coordinator = Coordinator(database, settings, locks, broker)
        coordinator.dismiss_stragglers()
        try:
            slots, why_here = broker.slots(), "No worker answered."
        except BrokerDown as error:
            slots, why_here = 0, str(error)
        tally = Supervisor(database, whole, slots or settings.workers, on_progress).run(
            coordinator.run if slots else None
        )
        coordinator.finish()
    if not slots:
        notes = (f"{why_here} The pass ran on this machine alone", tally.problems.get(WORKERS))
        tally.problems[WORKERS] = "; ".join(filter(None, notes))
    return tally
