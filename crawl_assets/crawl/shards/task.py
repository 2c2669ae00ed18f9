"""The one task that a process pool or a Celery worker is given: run the shard with this number."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from sqlalchemy.exc import DBAPIError

from crawl_assets.crawl.plan import Tally
from crawl_assets.crawl.redaction import traceback_of
from crawl_assets.crawl.shards.brief import BRIEF_JSON, OFFERED_LOCK, TAKEN_LOCK, TALLY_JSON, is_held
from crawl_assets.store.outages import outage_in
from crawl_assets.store.tables import shards
from resources.counts import counted
from resources.database import Database
from resources.errors import YardwatchError
from resources.locks import Locks
from resources.settings import Settings

NICENESS = 5  # a crawl fills every core, and must not keep Dagster or the boards waiting for one

log = logging.getLogger(__name__)


class _GivenUp(Exception):
    pass


def take_shard(
    settings: Settings, shard_id: int, worker: str, is_stopping: Callable[[], bool] = lambda: False
) -> None:
    """Does nothing if the shard was withdrawn, another worker has it, or its pass has died.

    Raises YardwatchError if the database or the disk fails. Other trouble goes on the shard's record.
    """
    os.nice(NICENESS)
    try:
        with Database(settings) as database, Locks(database) as locks:
            if not is_stopping() and locks.try_acquire(TAKEN_LOCK, shard_id):
                _Task(database, locks, shard_id, is_stopping).run(settings, worker)
    except Exception as error:
        if not (outage := _outage(error)):
            raise
        raise YardwatchError(outage) from None


def _outage(error: Exception) -> str | None:
    return outage_in(error) or (f"A worker cannot go on: {error}." if isinstance(error, OSError) else None)


class _Task:
    def __init__(self, database: Database, locks: Locks, shard_id: int, is_stopping: Callable[[], bool]):
        self._database, self._locks, self._id, self._is_stopping = database, locks, shard_id, is_stopping
        self._row = shards.update().where(shards.c.id == shard_id)
        self._latest = Tally()

    def run(self, settings: Settings, worker: str) -> None:
        from crawl_assets.crawl.shards.visit_loop import visit_all  # slow, and the pass need not load it

        if not (brief := self._claim(worker)):
            return
        assignment = BRIEF_JSON.validate_json(brief).assignment(settings)
        log.info(f"Shard {self._id}: took {counted(len(assignment.queue), 'source')}.")
        try:
            visit_all(assignment, self._database, self._locks, self._report)
        except _GivenUp as reason:
            log.info(f"Shard {self._id}: this worker {reason}.")
            self._write(trouble=str(reason))
        except Exception as error:
            with suppress(DBAPIError):
                self._write(trouble=f"failed:\n{traceback_of(error)}")
            raise
        else:
            self._write(done=True)
            log.info(f"Shard {self._id}: {' '.join(self._latest.lines())}")

    def _claim(self, worker: str) -> str | None:
        if not is_held(self._locks, OFFERED_LOCK, self._id):
            return None
        claim = self._row.where(shards.c.worker.is_(None)).values(worker=worker)
        with self._database.write() as connection:
            brief: str | None = connection.scalar(claim.returning(shards.c.brief))
        return brief

    def _report(self, tally: Tally) -> None:
        self._latest = tally
        if not is_held(self._locks, OFFERED_LOCK, self._id):
            raise _GivenUp("stopped, since its pass has ended")
        self._write(tally=TALLY_JSON.dump_json(tally).decode())
        if self._is_stopping():
            raise _GivenUp("was shut down")

    def _write(self, **values: Any) -> None:
        with self._database.write() as connection:
            connection.execute(self._row.values(values))
