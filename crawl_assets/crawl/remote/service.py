"""A dagster-celery worker. Each task is a thread that watches over one shard's process."""

import logging
import os
import socket
import threading
from collections.abc import Callable
from contextlib import closing
from typing import Any

from celery import signals

from crawl_assets.crawl.plan import Tally
from crawl_assets.crawl.remote.brief import BRIEF_JSON, OFFERED_LOCK, TAKEN_LOCK, TALLY_JSON
from crawl_assets.crawl.shards.worker_process import Worker, WorkerLost
from crawl_assets.store.opening import open_store
from crawl_assets.store.outages import cause_of, outage_in
from crawl_assets.store.tables import shards
from resources.broker import QUEUE, TASK, Broker
from resources.database import Database
from resources.errors import YardwatchError
from resources.locks import Locks
from resources.settings import Settings

# If this machine vanishes, Postgres frees its locks in a minute and not after two hours.
_SERVER_PATIENCE = (
    "-c tcp_keepalives_idle=30 -c tcp_keepalives_interval=10 -c tcp_keepalives_count=3 "
    "-c tcp_user_timeout=60000"
)

Say = Callable[[str], None]


class _GivenUp(Exception):
    pass


class Service:
    def __init__(self, settings: Settings, say: Say) -> None:
        self._settings, self._say = settings, say
        self._name = f"{os.getpid()}@{socket.gethostname()}"
        self._stopping = threading.Event()

    def serve(self) -> int:
        """Until a signal stops it. Gives the exit status."""
        os.environ["PGOPTIONS"] = f"{_SERVER_PATIENCE} {os.environ.get('PGOPTIONS', '')}"
        open_store(self._settings).close()
        broker, slots = Broker(self._settings), self._settings.workers
        broker.check()
        broker.app.task(name=TASK, shared=False)(self.take)
        ready = f"Worker {self._name} is ready, and runs up to {slots} shards at once."
        signals.worker_ready.connect(lambda **_: self._say(ready), weak=False)
        signals.worker_shutting_down.connect(lambda **_: self._stopping.set(), weak=False)
        worker = broker.app.Worker(
            hostname=f"{QUEUE}-{self._name}",
            pool="threads",
            concurrency=slots,
            loglevel=logging.WARNING,
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
        worker.start()
        return 0 if self._stopping.is_set() else int(worker.exitcode or 0)

    def take(self, shard_id: int) -> None:
        """Does nothing if the shard was withdrawn, another worker has it, or its pass has died."""
        try:
            with Database(self._settings) as database, Locks(database) as locks:
                if locks.try_acquire(TAKEN_LOCK, shard_id) and (
                    brief := self._claim(database, locks, shard_id)
                ):
                    self._say(f"Shard {shard_id}: {self._run(database, locks, shard_id, brief)}")
        except Exception as error:
            if not (outage := outage_in(error)):
                raise
            self._say(f"Shard {shard_id}: {outage}")

    def _claim(self, database: Database, locks: Locks, shard_id: int) -> str | None:
        if self._stopping.is_set() or locks.try_acquire(OFFERED_LOCK, shard_id):
            return None
        untaken = shards.update().where(shards.c.id == shard_id, shards.c.worker.is_(None))
        with database.write() as connection:
            brief: str | None = connection.scalar(untaken.values(worker=self._name).returning(shards.c.brief))
        return brief

    def _run(self, database: Database, locks: Locks, shard_id: int, brief: str) -> str:
        """Gives how it ended, in words."""
        latest = Tally()

        def write(**values: Any) -> None:
            with database.write() as connection:
                connection.execute(shards.update().where(shards.c.id == shard_id).values(values))

        def report(tally: Tally) -> None:
            nonlocal latest
            latest = tally
            write(tally=TALLY_JSON.dump_json(tally).decode())
            if locks.try_acquire(OFFERED_LOCK, shard_id):
                raise _GivenUp("stopped, since its pass has ended")
            if self._stopping.is_set():
                raise _GivenUp("was shut down")

        assignment = BRIEF_JSON.validate_json(brief).assignment(self._settings)
        self._say(f"Shard {shard_id}: took {len(assignment.stops):,} sources.")
        try:
            with closing(Worker()) as worker:
                worker.run(assignment, report)
        except (_GivenUp, WorkerLost, YardwatchError) as error:
            trouble = str(error) if isinstance(error, _GivenUp) else f"failed ({cause_of(error)})"
            write(trouble=trouble)
            return f"this worker {trouble}."
        write(done=True)
        return " ".join(latest.lines())
