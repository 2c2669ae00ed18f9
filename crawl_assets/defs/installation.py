"""The Dagster resource that gives a step the settings, the clock and the database."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import dagster as dg

from crawl_assets.cadence import CADENCES
from crawl_assets.integrity import runs
from crawl_assets.store.opening import open_store
from resources.database import Database
from resources.locks import Locks
from resources.settings import Settings

DATABASE_TAG = "yardwatch/database"
UNDER_WAY = (dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING)

_STOPPED_BY_HAND = ("DagsterExecutionInterruptedError", "KeyboardInterrupt")


@dataclass(frozen=True)
class Installation:
    settings: Settings
    database: Database

    @property
    def fingerprint(self) -> str:
        """Tells runs on this database from others that share the Dagster home."""
        return f"{zlib.crc32(str(self.database.url).encode()):08x}"


@dg.resource(description="Settings from the YARDWATCH_* variables, the clock and the database.")
def installation(context: dg.InitResourceContext) -> Iterator[Installation]:
    settings = Settings.from_env()
    with open_store(settings) as database, Locks(database) as locks:
        opened, run = Installation(settings, database), context.run
        if run is None or context.instance is None:
            yield opened
            return
        held = locks.try_acquire(*runs.pulse(run.run_id))
        context.instance.add_run_tags(run.run_id, {DATABASE_TAG: opened.fingerprint})
        # The heartbeat watches the health job.
        if tracked := run.job_name in CADENCES and run.job_name != "health" and not is_rerun(run):
            with database.write() as connection:
                runs.record_start(connection, run.run_id, run.job_name, settings.clock.now())
        try:
            yield opened
            if tracked:
                _record_end(context.instance, run, database)
        finally:
            if held:
                locks.release(*runs.pulse(run.run_id), for_good=True)


def is_rerun(run: dg.DagsterRun) -> bool:
    """A crawl of some sources, which says nothing of how its job is doing."""
    steps = run.run_config.get("ops") or {}
    assert isinstance(steps, dict)
    configs = [step.get("config") or {} for step in steps.values()]
    return any(config.get("sources") or config.get("only_new") for config in configs)


def _record_end(instance: dg.DagsterInstance, run: dg.DagsterRun, database: Database) -> None:
    failures = instance.get_records_for_run(run.run_id, of_type=dg.DagsterEventType.STEP_FAILURE).records
    error = failures[0].event_log_entry.get_dagster_event().step_failure_data.error if failures else None
    with database.write() as connection:
        if error is None:
            runs.record_success(connection, run.run_id, run.job_name)
        elif error.cls_name in _STOPPED_BY_HAND:
            runs.forget_run(connection, run.run_id)
        else:
            runs.record_failures(connection, [run.run_id], (error.cause or error).message)
