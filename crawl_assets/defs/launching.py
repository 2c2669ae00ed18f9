"""Runs a job in this process, as a run that shows in the UI, and says what it did."""

import uuid
from collections.abc import Iterator
from typing import Any

import dagster as dg

from crawl_assets.defs.checks import checks_config
from crawl_assets.defs.config import crawl_config
from crawl_assets.defs.housekeeping import keep_house
from crawl_assets.store.opening import open_store
from crawl_assets.store.outages import cause_of, outage_in
from resources.errors import YardwatchError
from resources.settings import Settings


def run_job(instance: dg.DagsterInstance, defs: dg.Definitions, name: str, **config: Any) -> list[str]:
    """Gives what it did, in words. `config` is for the crawl step of `deep` and `rotation`."""
    job, run_id = defs.resolve_job_def(name), str(uuid.uuid4())
    steps = checks_config(send=True) if name == "health" else crawl_config(name, **config) if config else {}
    run_config = {**steps, "loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    interrupted = YardwatchError(f"The {name} job was interrupted (run {run_id}). What it had saved is kept.")
    try:
        result = job.execute_in_process(run_config, instance=instance, run_id=run_id)
    except dg.DagsterExecutionInterruptedError:
        raise interrupted from None
    except Exception as error:
        if not (outage := outage_in(error)):
            _keep_house(instance, name)
        raise YardwatchError(f"The {name} job failed (run {run_id}): {outage or _cause(error)}") from None
    _keep_house(instance, name)
    if not result.success:
        raise interrupted
    return [*_work_done(result), *_rules_checked(result)]


def _keep_house(instance: dg.DagsterInstance, job: str) -> None:
    """As the daemon would, for an installation that runs its jobs from cron or by hand."""
    settings = Settings.from_env()
    with open_store(settings) as database:
        keep_house(instance, database, settings, [job])


def _work_done(result: dg.ExecuteInProcessResult) -> Iterator[str]:
    made = [event.materialization for event in result.get_asset_materialization_events()]
    seen = [event.asset_observation_data.asset_observation for event in result.get_asset_observation_events()]
    facts = [each.metadata for each in seen] + [each.metadata for each in made]
    yield from dict.fromkeys(str(each["summary"].value) for each in facts if "summary" in each)
    if sites := [each["site"].value for each in facts if "site" in each]:
        yield f"Published {len(sites)} boards: {sites[0]}"


def _rules_checked(result: dg.ExecuteInProcessResult) -> Iterator[str]:
    checks = result.get_asset_check_evaluations()
    failing = {
        each.check_name: str(each.description).partition("\n")[0] for each in checks if not each.passed
    }
    yield from (f"{name} is failing: {words}" for name, words in failing.items())
    if result.job_def.name == "health":
        rules = len({each.check_name for each in checks})
        yield f"{rules - len(failing)} of {rules} rules pass."


def _cause(error: BaseException) -> str:
    cause = error.__cause__ if isinstance(error, dg.DagsterError) and error.__cause__ else error
    if isinstance(cause, YardwatchError | dg.Failure):
        return str(cause)
    return f"{type(cause).__name__}: {cause_of(cause)}"
