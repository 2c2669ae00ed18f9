"""`yardwatch demo`."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from typing import Annotated
from unittest.mock import patch

import typer

from crawl_assets.cli.history import import_files
from crawl_assets.cli.jobs import job_runner
from crawl_assets.cli.output import say
from crawl_assets.cli.progress import progress_bar
from crawl_assets.cli.serve import serve_site
from crawl_assets.practice.habits import MIXED_HABITS
from crawl_assets.practice.history import write_history
from crawl_assets.practice.market import Market
from crawl_assets.practice.web import Fault, PracticeWeb
from crawl_assets.sources.editing import import_sources
from crawl_assets.sources.entries import read_entries
from crawl_assets.store.opening import open_store
from resources.clock import Clock
from resources.errors import BadInput
from resources.settings import Settings

# A day, cut down to the runs that change something. The real schedule has 24 rotations.
DAY = ((time(10), "deep"), (time(11, 20), "rotation"), (time(22), "deep"), (time(23, 20), "rotation"))
ENDING = ("lapse", "boards", "health")
HISTORY = timedelta(days=120)
MARKER = ".yardwatch-demo"

app = typer.Typer(add_completion=False)


@app.command()
def demo(
    days: Annotated[int, typer.Option(min=1, max=60, help="Days to simulate, ending now.")] = 4,
    yards: Annotated[int, typer.Option(min=1, max=5000)] = 24,
    seed: int = 1,
    serve: Annotated[bool, typer.Option("--serve", help="Then serve the boards until stopped.")] = False,
) -> None:
    """Import four months of the practice web's history, crawl it through the real jobs, and publish."""
    usual = Settings.from_env()
    home = _emptied(usual.home / "demo")
    runs = _timetable(days, datetime.now(usual.timezone))
    switch = runs[0][0] - timedelta(hours=1)  # from another crawler to ours
    market = Market(seed, yards, cars=20, start=switch - HISTORY, mean_stay_days=20, habits=MIXED_HABITS)
    with _environment(home, usual, days), PracticeWeb(market) as web:
        _set_time(web, switch)
        _list_sources(web, home / "sources.csv")
        import_files([str(write_history(web, home / "history.csv"))])
        _simulate(web, runs)
    say(f"The boards: {(home / 'site' / 'index.html').as_uri()}")
    say(f"To look around, set YARDWATCH_HOME={home} and try `yardwatch export events`.")
    if serve:
        serve_site(home / "site")


def _emptied(home: Path) -> Path:
    if home.exists() and not (home / MARKER).exists() and (home.is_file() or any(home.iterdir())):
        raise BadInput(f"{home} holds files that the demo did not make. Move them, or set YARDWATCH_HOME.")
    try:
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir(parents=True)
        (home / MARKER).touch()
    except OSError as error:
        raise BadInput(f"{home} cannot be used: {error.strerror}.") from None
    return home


def _timetable(days: int, now: datetime) -> list[tuple[datetime, str]]:
    dates = [now.date() - timedelta(days=back) for back in range(days, -1, -1)]
    runs = [(datetime.combine(date, at, now.tzinfo), job) for date in dates for at, job in DAY]
    past = [run for run in runs if now - timedelta(days=days) <= run[0] < now]
    while past[0][1] != "deep":
        past.pop(0)
    return [*past, (now, "rotation"), *((now, job) for job in ENDING)]


@contextmanager
def _environment(home: Path, usual: Settings, days: int) -> Iterator[None]:
    """None of the user's database, messages, heartbeat or source list."""
    outside = {name: value for name, value in os.environ.items() if not name.startswith("YARDWATCH_")}
    own = {
        "YARDWATCH_HOME": str(home),
        "YARDWATCH_TIMEZONE": usual.timezone.key,
        "YARDWATCH_ALLOW_NETWORKS": "127.0.0.1/32",
        "YARDWATCH_HOST_DELAY": "0",
        "YARDWATCH_BOARDS_SLACK": f"{days}d",  # they are published once, at the end
        "DAGSTER_HOME": str(home / "dagster_home"),
    }
    with patch.dict(os.environ, outside | own, clear=True):
        yield


def _simulate(web: PracticeWeb, runs: list[tuple[datetime, str]]) -> None:
    faults = dict(zip(web.market.yards, (Fault.NOT_FOUND, Fault.CHALLENGE, Fault.CUT_SITEMAP), strict=False))
    with job_runner(Settings.from_env()) as run_job, progress_bar("Runs") as show:
        for done, (moment, job) in enumerate(runs):
            show(done, len(runs), job)
            for yard, fault in faults.items():  # one bad spell, well before the end
                web.set_fault(yard, fault if 2 <= done <= 3 and len(runs) > 10 else None)
            _set_time(web, moment)
            say(f"{moment:%a %H:%M} {job:<8} {' '.join(run_job(job))}")


def _list_sources(web: PracticeWeb, file: Path) -> None:
    web.write_sources(file)
    settings = Settings.from_env()
    with open_store(settings) as database, database.write() as connection:
        say(import_sources(connection, read_entries(file), settings.clock.now()).summary)


def _set_time(web: PracticeWeb, moment: datetime) -> None:
    web.set_time(moment.astimezone(UTC))
    # Never backwards: the last runs share a moment, and each takes a little time.
    if moment > Settings.from_env().clock.now() or "YARDWATCH_CLOCK_OFFSET" not in os.environ:
        os.environ["YARDWATCH_CLOCK_OFFSET"] = str(Clock.showing(moment).offset.total_seconds())
