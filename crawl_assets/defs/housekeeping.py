"""Leaves signs of life for `yardwatch status`, and keeps disk use level. It launches no run."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import chain
from pathlib import Path

import dagster as dg
from sqlalchemy import column, table

from crawl_assets.defs.installation import DATABASE_TAG, UNDER_WAY, Installation, is_rerun
from crawl_assets.defs.jobs import JOBS
from crawl_assets.store import heartbeats
from crawl_assets.store.retention import forget_detail
from crawl_assets.store.tables import job_states
from crawl_assets.store.writing import upsert

RETENTION_PERIOD = timedelta(hours=24)
SECONDS_A_TURN = 20  # Dagster allows a sensor 60; what is left waits for the next turn
RUNS_AT_ONCE = 50

_CHECK_RESULTS = table("asset_check_executions", column("run_id"))
_OUTCOMES = {
    dg.DagsterRunStatus.SUCCESS: "succeeded",
    dg.DagsterRunStatus.FAILURE: "failed",
    dg.DagsterRunStatus.CANCELED: "cancelled",
}


@dg.sensor(
    default_status=dg.DefaultSensorStatus.RUNNING, minimum_interval_seconds=heartbeats.DAEMON_PERIOD.seconds
)
def housekeeping(
    context: dg.SensorEvaluationContext, installation: dg.ResourceParam[Installation]
) -> dg.SkipReason:
    """Tells `yardwatch status` that the daemon runs. Daily, forgets old runs and the detail of old passes."""
    with installation.database.write() as connection:
        heartbeats.beat(connection, heartbeats.DAEMON, installation.settings.clock.now())
    forgotten = keep_house(context.instance, installation, JOBS)
    counts = ", ".join(f"{name} ({count:,})" for name, count in forgotten.items())
    return dg.SkipReason(f"Forgot old {counts}." if counts else "Nothing to forget.")


def keep_house(instance: dg.DagsterInstance, installation: Installation, jobs: Iterable[str]) -> Counter[str]:
    """Notes how the jobs stand, and gives what was forgotten."""
    database, now = installation.database, installation.settings.clock.now()
    states = list(_job_states(instance, installation, jobs))
    with database.write() as connection:
        upsert(connection, job_states, states)
        caught_up = heartbeats.last_beat(connection, heartbeats.RETENTION)
    forgotten: Counter[str] = Counter()
    if caught_up and abs(now - caught_up) < RETENTION_PERIOD:
        return forgotten
    kept, turn_ends = timedelta(days=installation.settings.keep_days), time.monotonic() + SECONDS_A_TURN
    # Dagster stamps its runs with the system's time, whatever our clock says.
    steps = chain(forget_detail(database, now - kept), forget_runs(instance, datetime.now(UTC) - kept))
    for name, count in steps:
        forgotten += {name: count}
        if time.monotonic() > turn_ends:
            return forgotten
    with database.write() as connection:
        heartbeats.beat(connection, heartbeats.RETENTION, now)
    return forgotten


def forget_runs(instance: dg.DagsterInstance, before: datetime) -> Iterator[tuple[str, int]]:
    """Only ours, since the Dagster home may be shared, and never a job's last success."""
    successes = (dg.RunsFilter(job_name=job, statuses=[dg.DagsterRunStatus.SUCCESS]) for job in JOBS)
    kept = {run.run_id for each in successes for run in instance.get_runs(each, limit=1)}
    old, cursor = dg.RunsFilter(statuses=list(_OUTCOMES), created_before=before), None
    while runs := instance.get_runs(old, cursor, RUNS_AT_ONCE):
        unwanted = [run.run_id for run in runs if run.run_id not in kept and _is_ours(run)]
        cursor = next((run.run_id for run in reversed(runs) if run.run_id not in unwanted), cursor)
        _delete_runs(instance, unwanted)
        yield "runs", len(unwanted)


def _is_ours(run: dg.DagsterRun) -> bool:
    """A run that could not open the database has no tag to show for it."""
    origin = run.job_code_origin and run.job_code_origin.repository_origin.code_pointer.describe()
    return DATABASE_TAG in run.tags or "crawl_assets" in (origin or "")


def _delete_runs(instance: dg.DagsterInstance, run_ids: list[str]) -> None:
    """Dagster's own deletion leaves the checks' results and, by default, files for each run."""
    events = instance.event_log_storage
    with events.index_connection() as connection:  # type: ignore[attr-defined]
        connection.execute(_CHECK_RESULTS.delete().where(_CHECK_RESULTS.c.run_id.in_(run_ids)))
    for run_id in run_ids:
        instance.compute_log_manager.delete_logs(prefix=[run_id])
        instance.delete_run(run_id)
        if path_for_shard := getattr(events, "path_for_shard", None):
            for suffix in ("", "-wal", "-shm"):
                Path(path_for_shard(run_id) + suffix).unlink(missing_ok=True)


def _job_states(
    instance: dg.DagsterInstance, installation: Installation, jobs: Iterable[str]
) -> Iterator[dict[str, object]]:
    stopped = {state.instigator_name for state in instance.all_instigator_state() if not state.is_running}
    for job in jobs:
        last = _last_whole_run(instance, job)
        database = last and last.dagster_run.tags.get(DATABASE_TAG)
        if database in (None, installation.fingerprint):
            yield {
                "job": job,
                "last_run_at": last and last.create_timestamp + installation.settings.clock.offset,
                "outcome": last and _OUTCOMES.get(last.dagster_run.status, "running"),
                "paused": f"{job}_schedule" in stopped,
            }


def _last_whole_run(instance: dg.DagsterInstance, job: str) -> dg.RunRecord | None:
    runs, cursor = dg.RunsFilter(job_name=job, statuses=[*_OUTCOMES, *UNDER_WAY]), None
    while records := instance.get_run_records(runs, limit=1, cursor=cursor):
        if not is_rerun(records[0].dagster_run):
            return records[0]
        cursor = records[0].dagster_run.run_id
    return None
