"""`yardwatch run`."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from crawl_assets.cadence import timetable
from crawl_assets.cli.jobs import job_runner
from crawl_assets.cli.output import say
from resources.errors import BadInput
from resources.settings import Settings

MOST_PROBLEMS = 10

app = typer.Typer(add_completion=False)


class Job(StrEnum):
    DEEP = "deep"
    ROTATION = "rotation"
    LAPSE = "lapse"
    BOARDS = "boards"
    HEALTH = "health"


@app.command()
def run(
    job: Annotated[Job, typer.Argument(case_sensitive=False, metavar="deep|rotation|lapse|boards|health")],
    source: Annotated[list[str] | None, typer.Option(metavar="KEY", help="Crawl only this source.")] = None,
    reread: Annotated[bool, typer.Option("--reread", help="Read every live page, changed or not.")] = False,
    budget: Annotated[float | None, typer.Option(metavar="MINUTES", help="Instead of the job's own.")] = None,
) -> None:
    """Run a Dagster job now. The run shows in the UI."""
    settings = Settings.from_env()
    crawls = job in (Job.DEEP, Job.ROTATION)
    if (source or budget is not None) and not crawls:
        raise BadInput(f"--source and --budget are for deep and rotation; {job} always covers everything.")
    if reread and job is not Job.DEEP:
        raise BadInput("--reread is for deep.")
    if budget is not None and not 0 < budget <= 7 * 24 * 60:
        raise BadInput("--budget must be more than 0 minutes, and at most a week.")
    given = {"sources": source, "reread": reread, "budget_minutes": budget}
    if crawls and settings.broker_url:
        from crawl_assets.crawl.remote import check_setup

        check_setup(settings)
    elif crawls and settings.workers > 1 and not source:
        from crawl_assets.crawl.shards.local import start_loading

        start_loading()  # on another core, while this one loads Dagster
    timetable(settings)  # refuses an unsound one in one line, before Dagster loads it
    _check_input(settings, source or [])
    if crawls:
        lines = _crawl(settings, job, {name: value for name, value in given.items() if value})
    else:
        with job_runner(settings) as run_job:
            lines = run_job(job)
    for line in lines:
        say(line)


def _check_input(settings: Settings, keys: list[str]) -> None:
    """Before Dagster starts, so that a mistake leaves no failed run behind."""
    from crawl_assets.sources.crawlable import check_crawlable
    from crawl_assets.store.opening import open_store

    with open_store(settings) as database, database.read() as connection:
        check_crawlable(connection, keys)


def _crawl(settings: Settings, job: Job, config: dict[str, Any]) -> list[str]:
    from crawl_assets.cli.progress import progress_bar
    from crawl_assets.crawl.plan import Tally
    from crawl_assets.crawl.watching import Watcher, watched_by

    latest = Tally()
    with job_runner(settings) as run_job, progress_bar("Sources") as show:

        def hear(tally: Tally) -> None:
            nonlocal latest
            latest = tally
            show(tally.counts["done"], tally.sources, f"{tally.counts['pages']:,} pages")

        with watched_by(Watcher(hear, say)):
            lines = run_job(job, **config)
    problems = [f"{key}: {problem}" for key, problem in sorted(latest.problems.items())]
    if len(problems) > MOST_PROBLEMS:
        problems[MOST_PROBLEMS:] = [
            f"Those are {MOST_PROBLEMS} of {len(problems):,}: see `yardwatch status`."
        ]
    return [*latest.tracebacks.values(), *problems, *lines]
