"""Do the jobs themselves run to their end?"""

from collections import defaultdict
from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from crawl_assets.cadence import Deadline
from crawl_assets.integrity.runs import DIED
from crawl_assets.integrity.survey import Result, Survey
from crawl_assets.store.tables.health import open_runs

REPEATED = 2  # one failure may be a reboot, and the next run's to heal

_NEVER = datetime.min.replace(tzinfo=UTC)
_OPEN_RUNS = select(open_runs).order_by(open_runs.c.started_at, open_runs.c.run_id)


def pass_freshness(survey: Survey, deadline: Deadline) -> Result:
    """Runs from the moment that `sitemaps` was materialised, as Dagster's freshness policy does."""
    last = survey.last_deep_pass
    if last is None or (since := survey.with_work_since(last.finished_at)) is None:
        return Result("No deep pass is overdue.")
    waiting = {"deep": since}
    summary = f"The last whole deep pass ended {survey.local(last.finished_at)}."
    return Result(summary, survey.late(waiting, deadline), waiting)


def job_failures(survey: Survey) -> Result:
    streaks = defaultdict(list)
    for run in survey.connection.execute(_OPEN_RUNS):
        if run.failure is not None or run.run_id in survey.dead_runs:
            streaks[run.job].append(run)
    notes = {
        job: f"{len(runs):,} runs in a row since {survey.local(runs[0].started_at)}; "
        f"the last ({runs[-1].run_id}): {runs[-1].failure or DIED}"
        for job, runs in streaks.items()
        if len(runs) >= REPEATED
    }
    summary = f"Runs of {' and '.join(notes)} keep failing or dying." if notes else "No job keeps failing."
    return Result(summary, list(notes), notes=notes)


def idle_crawl_jobs(survey: Survey) -> dict[str, str]:
    """The crawl jobs that have missed a turn or a source, in words. No alarm yet, but it explains one."""
    if not any(source.attempted_at for source in survey.crawled.values()):
        return {}  # it cannot have stopped, since it never began
    idle, table = {}, survey.timetable
    for job, last in (("deep", survey.last_deep_pass), ("rotation", survey.last_finished("rotation"))):
        allowed = table.jobs[job].period + sum(table.delays(job).values(), timedelta(0))
        since = survey.with_work_since(last.started_at if last else _NEVER)
        if since and survey.now - since > allowed:
            when = f"since {survey.local(last.finished_at)}" if last else "yet"
            idle[job] = f"The {job} job has stopped: no run of it has finished {when}."
        elif last and job == "rotation" and (missed := _left_out(survey, last.started_at)):
            idle[job] = f"The last rotation left out {missed:,} of {len(survey.with_pages):,} sources."
    return idle


def _left_out(survey: Survey, started_at: datetime) -> int:
    """Sources that a rotation neither visited nor deferred: their pages go unread through our fault."""
    if started_at > survey.horizon:
        return 0
    return sum(
        source.visited_at is not None
        and max(source.visited_at, source.enabled_at) < started_at
        and not source.has_work_left
        for source in survey.with_pages.values()
    )
