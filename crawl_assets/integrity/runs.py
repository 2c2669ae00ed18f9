"""Our own record of the jobs' runs, so that deaths and failures are known without Dagster."""

import zlib
from collections.abc import Collection
from datetime import datetime

from sqlalchemy import Connection, bindparam, exists, select

from crawl_assets.store.tables import passes
from crawl_assets.store.tables.health import open_runs
from crawl_assets.store.writing import upsert
from resources.database import Database
from resources.locks import Locks

DIED = "its process died"
LONGEST_FAILURE = 300

_NOT_ENDED = select(open_runs.c.run_id).where(open_runs.c.failure.is_(None))


def run_lock(run_id: str) -> tuple[str, int]:
    """The lock that a run holds as long as its process lives, however it was started."""
    return "run", zlib.crc32(run_id.encode()) >> 1


def is_alive(database: Database, run_id: str) -> bool:
    with Locks(database) as locks:
        if free := locks.try_acquire(*run_lock(run_id)):
            locks.release(*run_lock(run_id), for_good=True)
    return not free


def record_start(connection: Connection, run_id: str, job: str, now: datetime) -> None:
    """Hold the run's lock from before this until after its end is recorded."""
    upsert(connection, open_runs, [{"run_id": run_id, "job": job, "started_at": now, "failure": None}])


def record_success(connection: Connection, run_id: str, job: str) -> None:
    # A rotation that skipped its turn has shown nothing about those that failed before it.
    if job != "rotation" or connection.scalar(select(exists().where(passes.c.run_id == run_id))):
        started = connection.scalar(select(open_runs.c.started_at).where(open_runs.c.run_id == run_id))
        earlier = open_runs.c.failure.is_not(None)
        if started:
            earlier |= open_runs.c.started_at <= started
        connection.execute(open_runs.delete().where(open_runs.c.job == job, earlier))
    forget_run(connection, run_id)


def record_failures(connection: Connection, run_ids: Collection[str], cause: str) -> None:
    if run_ids:
        words = cause.strip().partition("\n")[0][:LONGEST_FAILURE]
        rows = [{"run": run_id, "failure": words} for run_id in run_ids]
        connection.execute(open_runs.update().where(open_runs.c.run_id == bindparam("run")), rows)


def forget_run(connection: Connection, run_id: str) -> None:
    connection.execute(open_runs.delete().where(open_runs.c.run_id == run_id))


def unrecorded_deaths(database: Database) -> set[str]:
    if not (silent := {run_id for run_id in _not_ended(database) if not is_alive(database, run_id)}):
        return set()
    return silent & _not_ended(database)  # one may have ended well since it was first read


def _not_ended(database: Database) -> set[str]:
    with database.read() as connection:
        return set(connection.scalars(_NOT_ENDED))
