"""Sensors that crawl a new source at once, and clear up after a run whose process died."""

import time
from datetime import timedelta

import dagster as dg

from crawl_assets.cadence import timetable
from crawl_assets.crawl.pass_records import MOST_ATTEMPTS, unfinished_deep_pass
from crawl_assets.crawl.queue import any_crawled, never_crawled
from crawl_assets.defs.installation import DATABASE_TAG, UNDER_WAY, Installation
from crawl_assets.defs.jobs import crawl_config, crawl_options, deep
from crawl_assets.integrity.runs import forget_run, is_alive

SECONDS_TO_SIGN_OFF = 2  # a run lets go of its resources just before it reports its end


@dg.sensor(job=deep, default_status=dg.DefaultSensorStatus.RUNNING, minimum_interval_seconds=30)
def new_sources(
    context: dg.SensorEvaluationContext, installation: dg.ResourceParam[Installation]
) -> dg.SensorResult:
    """Crawls sources that have just been added, in one run however many they are."""
    with installation.database.read() as connection:
        newest = max(never_crawled(connection), default=0)
        is_first_crawl = not any_crawled(connection)
    database, _, handled = (context.cursor or "").partition(" ")
    if newest <= (int(handled) if database == installation.fingerprint else 0):
        return dg.SensorResult(skip_reason="No source has been added.")
    request = dg.RunRequest(run_config=None if is_first_crawl else crawl_config(deep.name, only_new=True))
    return dg.SensorResult([request], cursor=f"{installation.fingerprint} {newest}")


@dg.sensor(job=deep, default_status=dg.DefaultSensorStatus.RUNNING, minimum_interval_seconds=30)
def dead_runs(
    context: dg.SensorEvaluationContext, installation: dg.ResourceParam[Installation]
) -> dg.SensorResult:
    """Marks a run failed when its process has died, and resumes a deep pass that did not finish."""
    _fail_dead_runs(context.instance, installation)
    with installation.database.read() as connection:
        unfinished = unfinished_deep_pass(connection)
    run = unfinished and unfinished.run_id and context.instance.get_run_by_id(unfinished.run_id)
    if not unfinished or not run or run.status is not dg.DagsterRunStatus.FAILURE:
        return dg.SensorResult(skip_reason="No deep pass has died.")
    if unfinished.attempts >= MOST_ATTEMPTS:
        return dg.SensorResult(
            skip_reason=f"Pass {unfinished.id} has died {unfinished.attempts} times: giving up."
        )
    since_start = installation.settings.clock.now() - unfinished.started_at
    budget = timetable(installation.settings).jobs[deep.name].budget_to_resume(since_start)
    asked = crawl_options(deep.name, run.run_config)
    config = crawl_config(
        deep.name, **asked | {"resume": True, "budget_minutes": budget / timedelta(minutes=1)}
    )
    return dg.SensorResult([dg.RunRequest(run_key=f"resume {run.run_id}", run_config=config)])


def _fail_dead_runs(instance: dg.DagsterInstance, installation: Installation) -> None:
    ours = dg.RunsFilter(statuses=UNDER_WAY, tags={DATABASE_TAG: installation.fingerprint})
    if dead := {
        run.run_id for run in instance.get_runs(ours) if not is_alive(installation.database, run.run_id)
    }:
        time.sleep(SECONDS_TO_SIGN_OFF)
        for run in instance.get_runs(ours):
            if run.run_id in dead and run.status is dg.DagsterRunStatus.CANCELING:
                instance.report_run_canceled(run)
                with installation.database.write() as connection:
                    forget_run(connection, run.run_id)
            elif run.run_id in dead:
                instance.report_run_failed(run, "Its process died. All that it had committed is kept.")
