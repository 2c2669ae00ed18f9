"""Leaves signs of life for `yardwatch status`, and keeps disk use level. It launches no run."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import chain

import dagster as dg

from crawl_assets.defs import tags
from crawl_assets.defs.installation import UNDER_WAY, Installation, fingerprint
from crawl_assets.defs.jobs import SCHEDULED
from crawl_assets.store import heartbeats
from crawl_assets.store.retention import forget_detail
from crawl_assets.store.tables import job_states
from crawl_assets.store.writing import upsert
from resources.database import Database
from resources.settings import Settings

RETENTION_PERIOD = timedelta(hours=24)
SECONDS_A_TURN = 20  # Dagster allows a sensor 60; what is left waits for the next turn
RUNS_AT_ONCE = 50

_OUTCOMES = {
    dg.DagsterRunStatus.SUCCESS: "succeeded",
    dg.DagsterRunStatus.FAILURE: "failed",
    dg.DagsterRunStatus.CANCELED: "cancelled",
}


@dg.sensor(
    default_status=dg.DefaultSensorStatus.RUNNING,
    minimum_interval_seconds=heartbeats.DAEMON_PERIOD.seconds,
    description="Tells `yardwatch status` that the daemon runs. Daily, forgets old runs and passes.",
)
def housekeeping(context: dg.SensorEvaluationContext, installation: Installation) -> dg.SkipReason:
    with installation.database.write() as connection:
        heartbeats.beat(connection, heartbeats.DAEMON, installation.settings.clock.now())
    forgotten = keep_house(context.instance, installation.database, installation.settings, SCHEDULED)
    counts = ", ".join(f"{name} ({count:,})" for name, count in forgotten.items())
    return dg.SkipReason(f"Forgot old {counts}." if counts else "Nothing to forget.")


def keep_house(
    instance: dg.DagsterInstance, database: Database, settings: Settings, jobs: Iterable[str]
) -> Counter[str]:
    """Notes how the jobs stand, and gives what was forgotten."""
    now = settings.clock.now()
    states = list(_job_states(instance, database, settings, jobs))
    with database.write() as connection:
        upsert(connection, job_states, states)
        caught_up = heartbeats.last_beat(connection, heartbeats.RETENTION)
    forgotten: Counter[str] = Counter()
    if caught_up and abs(now - caught_up) < RETENTION_PERIOD:
        return forgotten
    kept, turn_ends = timedelta(days=settings.keep_days), time.monotonic() + SECONDS_A_TURN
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
    successes = (dg.RunsFilter(job_name=job, statuses=[dg.DagsterRunStatus.SUCCESS]) for job in SCHEDULED)
    kept = {last.dagster_run.run_id for each in successes for last in instance.get_run_records(each, limit=1)}
    old, cursor = dg.RunsFilter(statuses=list(_OUTCOMES), created_before=before), None
    while records := instance.get_run_records(old, RUNS_AT_ONCE, cursor=cursor):
        for run in (record.dagster_run for record in records):
            if run.run_id in kept or not {tags.JOB, tags.DATABASE} & run.tags.keys():
                cursor = run.run_id
            else:
                instance.delete_run(run.run_id)
                yield "runs", 1


def _job_states(
    instance: dg.DagsterInstance, database: Database, settings: Settings, jobs: Iterable[str]
) -> Iterator[dict[str, object]]:
    stopped = {state.instigator_name for state in instance.all_instigator_state() if not state.is_running}
    for job in jobs:
        last = _last_whole_run(instance, job)
        if (last and last.dagster_run.tags.get(tags.DATABASE)) in (None, fingerprint(database)):
            yield {
                "job": job,
                "last_run_at": last and last.create_timestamp + settings.clock.offset,
                "outcome": last and _OUTCOMES.get(last.dagster_run.status, "running"),
                "paused": f"{job}_schedule" in stopped,
            }


def _last_whole_run(instance: dg.DagsterInstance, job: str) -> dg.RunRecord | None:
    runs, cursor = dg.RunsFilter(job_name=job, statuses=[*_OUTCOMES, *UNDER_WAY]), None
    while records := instance.get_run_records(runs, limit=1, cursor=cursor):
        if records[0].dagster_run.tags.get(tags.PASS) != "rerun":
            return records[0]
        cursor = records[0].dagster_run.run_id
    return None
