"""Sensors that crawl a new source at once, check the rules after a crawl, and clear up after a dead run."""

import time
from datetime import timedelta

import dagster as dg

from crawl_assets.cadence import timetable
from crawl_assets.crawl.pass_records import MOST_ATTEMPTS, unfinished_deep_pass
from crawl_assets.crawl.queue import any_crawled, never_crawled
from crawl_assets.defs import tags
from crawl_assets.defs.checks import checks_config
from crawl_assets.defs.config import crawl_config, crawl_options
from crawl_assets.defs.installation import UNDER_WAY, Installation, fingerprint
from crawl_assets.defs.jobs import deep, health
from crawl_assets.integrity.runs import forget_run, is_alive
from resources.database import Database

SECONDS_TO_SIGN_OFF = 2  # a run lets go of its resources just before it reports its end

_ON = dg.DefaultSensorStatus.RUNNING
_UNFINISHED = (dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.STARTING, *UNDER_WAY)


@dg.sensor(
    job=deep,
    default_status=_ON,
    minimum_interval_seconds=30,
    description="Crawls the sources that have just been added, in one run however many they are.",
)
def new_sources(context: dg.SensorEvaluationContext, installation: Installation) -> dg.SensorResult:
    with installation.database.read() as connection:
        newest = max(never_crawled(connection), default=0)
        is_first_crawl = not any_crawled(connection)
    ours, (database, _, handled) = fingerprint(installation.database), (context.cursor or "").partition(" ")
    if newest <= (int(handled) if database == ours else 0):
        return dg.SensorResult(skip_reason="No source has been added.")
    # Runs that waited for the crawl lock would fill the run queue.
    crawling = context.instance.get_run_records(dg.RunsFilter(job_name=deep.name, statuses=_UNFINISHED))
    if any(each.dagster_run.tags.get(tags.DATABASE, ours) == ours for each in crawling):
        return dg.SensorResult(skip_reason="The new sources will be crawled when the present pass has ended.")
    request = dg.RunRequest(run_config=None if is_first_crawl else crawl_config(deep.name, only_new=True))
    return dg.SensorResult([request], cursor=f"{ours} {newest}")


@dg.run_status_sensor(
    run_status=dg.DagsterRunStatus.SUCCESS,
    request_job=health,
    monitor_all_code_locations=True,  # or it would not see the runs of `yardwatch run`
    default_status=_ON,
    minimum_interval_seconds=15,
    description="Brings the checks up to date after a deep pass or a rerun. It sends no message.",
)
def recheck(context: dg.RunStatusSensorContext) -> dg.RunRequest | dg.SkipReason:
    if context.dagster_run.tags.get(tags.PASS) not in ("deep", "rerun"):
        return dg.SkipReason("That run was neither a deep pass nor a rerun.")
    return dg.RunRequest(run_config=checks_config(send=False))


@dg.sensor(
    job=deep,
    default_status=_ON,
    minimum_interval_seconds=30,
    description="Fails a run whose process has died, and resumes a deep pass that did not finish.",
)
def dead_runs(context: dg.SensorEvaluationContext, installation: Installation) -> dg.SensorResult:
    _fail_dead_runs(context.instance, installation.database)
    with installation.database.read() as connection:
        unfinished = unfinished_deep_pass(connection)
    run = unfinished and unfinished.run_id and context.instance.get_run_by_id(unfinished.run_id)
    if not unfinished or not run or not run.is_failure:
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


def _fail_dead_runs(instance: dg.DagsterInstance, database: Database) -> None:
    def under_way() -> list[dg.DagsterRun]:
        ours = dg.RunsFilter(statuses=UNDER_WAY, tags={tags.DATABASE: fingerprint(database)})
        return [record.dagster_run for record in instance.get_run_records(ours)]

    if dead := {run.run_id for run in under_way() if not is_alive(database, run.run_id)}:
        time.sleep(SECONDS_TO_SIGN_OFF)
        for run in under_way():
            if run.run_id in dead and run.status is dg.DagsterRunStatus.CANCELING:
                instance.report_run_canceled(run)
                with database.write() as connection:
                    forget_run(connection, run.run_id)
            elif run.run_id in dead:
                instance.report_run_failed(run, "Its process died. All that it had committed is kept.")
