"""Starts Dagster on the user's data: a job in this process, which shows in the UI, or one of its servers."""

import fcntl
import logging
import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from typing import TYPE_CHECKING, Any, NoReturn, TextIO, cast

from crawl_assets.defs.home import dagster_home, write_whole
from crawl_assets.store.outages import cause_of, outage_in
from resources.errors import BadInput, YardwatchError
from resources.settings import Settings

if TYPE_CHECKING:
    from dagster import DagsterInstance, ExecuteInProcessResult

WORKSPACE = """\
load_from:
  - python_module: {module_name: crawl_assets.definitions, location_name: yardwatch}
"""


@contextmanager
def dagster_instance(settings: Settings) -> Iterator["DagsterInstance"]:
    from dagster import DagsterError, DagsterInstance
    from yaml import YAMLError  # type: ignore[import-untyped]

    from resources.database import database_url

    home = dagster_home(settings)
    if settings.database_url:  # the production dagster.yaml reads it too, and needs the driver's name in it
        os.environ["YARDWATCH_DATABASE_URL"] = database_url(settings).render_as_string(hide_password=False)
        os.environ["PGTZ"] = "UTC"  # Dagster lets the server stamp its runs, and reads the stamps as UTC
    logging.getLogger().addFilter(_is_not_a_retry)
    folder = os.open(home, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)  # two first uses at once would both create Dagster's tables
        instance = DagsterInstance.from_config(str(home))
    except (DagsterError, YAMLError) as error:
        raise BadInput(f"{home / 'dagster.yaml'} cannot be used: {error}") from None
    finally:
        os.close(folder)
    with instance:
        yield instance


def _is_not_a_retry(record: logging.LogRecord) -> bool:
    """dagster-postgres logs each of its dozens of tries at a lost database. We say it once."""
    return not str(record.msg).startswith("Retrying failed database")


class _WithoutLostEvents:
    """Standard error, less the SQL that Dagster prints for each event that its storage refuses."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return (
            len(text) if text.startswith("Exception while writing logger call") else self._stream.write(text)
        )

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def become_dagster(settings: Settings, module: str, *arguments: str) -> NoReturn:
    """Replaces this process with one of Dagster's, on the user's data."""
    from crawl_assets.cadence import timetable
    from crawl_assets.store.opening import open_store

    # A mistake in the settings gets its one line here, and not a traceback in Dagster's log.
    timetable(settings)
    with open_store(settings) as database, dagster_instance(settings):
        url = database.url.render_as_string(hide_password=False)
    home = dagster_home(settings)
    write_whole(home / "yardwatch-workspace.yaml", WORKSPACE)
    os.environ.update(DAGSTER_HOME=str(home), YARDWATCH_HOME=str(settings.home), YARDWATCH_DATABASE_URL=url)
    os.chdir(home)  # Dagster would let a `.env` in the working folder overrule all three
    os.execv(sys.executable, [sys.executable, "-m", module, *arguments, "-w", "yardwatch-workspace.yaml"])


def run_job(instance: "DagsterInstance", name: str, **config: Any) -> list[str]:
    """Gives what it did, in words. `config` is for the crawl step of `deep` and `rotation`."""
    from dagster import DagsterExecutionInterruptedError

    from crawl_assets.defs.assembly import defs
    from crawl_assets.defs.jobs import CRAWL_ASSETS, crawl_config

    job, run_id = defs.resolve_job_def(name), str(uuid.uuid4())
    if name == "deep" and config.get(
        "sources"
    ):  # it materialises nothing, so the checks would show as skipped
        job = job.get_subset(asset_selection=set(CRAWL_ASSETS), asset_check_selection=set())
    run_config = {
        **(crawl_config(name, **config) if config else job.run_config or {}),
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
    }
    interrupted = YardwatchError(f"The {name} job was interrupted (run {run_id}). What it had saved is kept.")
    try:
        with redirect_stderr(cast(TextIO, _WithoutLostEvents(sys.stderr))):
            result = job.execute_in_process(run_config, instance=instance, run_id=run_id)
    except DagsterExecutionInterruptedError:
        raise interrupted from None
    except Exception as error:
        if not (outage := outage_in(error)):
            _keep_house(instance, name)
        raise YardwatchError(f"The {name} job failed (run {run_id}): {outage or _cause(error)}") from None
    _keep_house(instance, name)
    if not result.success:
        raise interrupted
    return [*_work_done(result), *_rules_checked(result)]


def _keep_house(instance: "DagsterInstance", job: str) -> None:
    """As the daemon would, for an installation that runs its jobs from cron or by hand."""
    from crawl_assets.defs.housekeeping import keep_house
    from crawl_assets.defs.installation import Installation
    from crawl_assets.store.opening import open_store

    settings = Settings.from_env()
    with open_store(settings) as database:
        keep_house(instance, Installation(settings, database), [job])


def _work_done(result: "ExecuteInProcessResult") -> Iterator[str]:
    made = [event.materialization for event in result.get_asset_materialization_events()]
    seen = [event.asset_observation_data.asset_observation for event in result.get_asset_observation_events()]
    facts = [each.metadata for each in made] + [each.metadata for each in seen]
    yield from {str(each["summary"].value) for each in facts if "summary" in each}
    if sites := [each["site"].value for each in facts if "site" in each]:
        yield f"Published {len(sites)} boards: {sites[0]}"


def _rules_checked(result: "ExecuteInProcessResult") -> Iterator[str]:
    checks = result.get_asset_check_evaluations()
    failing = {each.check_name: each.description for each in checks if not each.passed}
    yield from (f"{name} is failing: {words}" for name, words in failing.items())
    if result.job_def.name == "health":
        rules = len({each.check_name for each in checks})
        yield f"{rules - len(failing)} of {rules} rules pass."


def _cause(error: BaseException) -> str:
    cause = error.__cause__ if hasattr(error, "user_exception") and error.__cause__ else error
    if isinstance(cause, YardwatchError):
        return str(cause)
    return f"{type(cause).__name__}: {cause_of(cause)}"
