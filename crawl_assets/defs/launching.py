"""Runs the real Dagster jobs in this process, so that each shows in the UI."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from crawl_assets.defs.home import dagster_home
from resources.errors import YardwatchError
from resources.settings import Settings

if TYPE_CHECKING:
    from dagster import DagsterInstance, ExecuteInProcessResult


@contextmanager
def dagster_instance(settings: Settings) -> Iterator["DagsterInstance"]:
    from dagster import DagsterInstance

    home = dagster_home(settings)
    with (home / "dagster.yaml").open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # two first uses at once would both create Dagster's tables
        instance = DagsterInstance.from_config(str(home))
    with instance:
        yield instance


def run_job(instance: "DagsterInstance", name: str, **config: Any) -> list[str]:
    """Gives what it did, in words. `config` is for the crawl step of `deep` and `rotation`."""
    from crawl_assets.definitions import defs
    from crawl_assets.defs.jobs import crawl_config

    job = defs.resolve_job_def(name)
    run_config = {
        **(crawl_config(name, **config) if config else job.run_config or {}),
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
    }
    result = job.execute_in_process(run_config, instance=instance, raise_on_error=False)
    if not result.success:
        raise YardwatchError(f"The {name} job failed (run {result.run_id}): {_cause(result)}")
    return [*_work_done(result), *_rules_checked(result)]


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


def _cause(result: "ExecuteInProcessResult") -> str:
    errors = [getattr(event.event_specific_data, "error", None) for event in result.all_events]
    error = next(filter(None, errors), None)
    if error is None:
        return "it was interrupted."
    return str((error.cause or error).message)
