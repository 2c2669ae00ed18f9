"""What the launchpad asks for, and what is refused before a run begins."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import dagster as dg
from pydantic import Field
from sqlalchemy import Connection

from crawl_assets.cadence import timetable
from crawl_assets.crawl.plan import Work
from crawl_assets.sources.crawlable import check_crawlable
from crawl_assets.store.opening import open_store
from resources.errors import BadInput
from resources.settings import Settings

LONGEST_BUDGET_MINUTES = 7 * 24 * 60
CRAWL_STEPS = {"deep": "crawl_sites", "rotation": "rotate"}


class RotationConfig(dg.Config):
    sources: list[str] = Field(default=[], description="Keys of the sources to crawl. Empty means all.")
    budget_minutes: float | None = Field(default=None, description="Instead of the job's own budget.")

    def work(self, settings: Settings, connection: Connection) -> Work:
        budget = self._budget(settings, connection, "rotation")
        return Work(budget, walk=False, rotate=True, keys=(*self.sources,))

    def _budget(self, settings: Settings, connection: Connection, job: str) -> timedelta:
        """Refuses a source that cannot be crawled, too."""
        check_crawlable(connection, self.sources)
        if self.budget_minutes is None:
            usual = timetable(settings).jobs[job].budget
            assert usual
            return usual
        if not 0 < self.budget_minutes <= LONGEST_BUDGET_MINUTES:
            raise BadInput("budget_minutes must be more than 0, and at most a week.")
        return timedelta(minutes=self.budget_minutes)


class DeepConfig(RotationConfig):
    reread: bool = Field(default=False, description="Read every live page, changed or not.")
    only_new: bool = Field(default=False, description="Crawl only the sources that never have been.")
    resume: bool = Field(default=False, description="Carry on the last pass, which died, however old it is.")

    def work(self, settings: Settings, connection: Connection) -> Work:
        if self.sources and self.only_new:
            raise BadInput("Give sources or only_new, not both: each says which sources to crawl.")
        return Work(
            self._budget(settings, connection, "deep"),
            reread=self.reread,
            keys=(*self.sources,),
            only_new=self.only_new,
            resume=self.resume,
        )


class SourceConfig(dg.Config):
    # With a default, the launchpad opens with the line to fill in.
    source: str = Field(default="", description="The source's key, as the source_health asset gives it.")


class RerunConfig(SourceConfig):
    reread: bool = Field(default=False, description="Read every live page, changed or not.")


def crawl_config(job: str, **config: object) -> dict[str, Any]:
    """Run config for `deep` or `rotation`."""
    return {"ops": {CRAWL_STEPS[job]: {"config": config}}}


def crawl_options(job: str, run_config: Any) -> dict[str, Any]:
    """What `crawl_config` was given."""
    return dict(run_config.get("ops", {}).get(CRAWL_STEPS[job], {}).get("config") or {})


def checked_crawl(job: str, kind: type[RotationConfig]) -> dg.ConfigMapping:
    """The job's usual run config. A mistake in it starts no run, which would turn the assets red."""

    def check(run_config: Any) -> Any:
        if (config := kind(**crawl_options(job, run_config))) != kind():
            with _refusing() as (settings, connection):
                config.work(settings, connection)
        return run_config

    others = {name: dg.Field(dict, is_required=False) for name in ("execution", "loggers", "resources")}
    return dg.ConfigMapping(check, {"ops": {CRAWL_STEPS[job]: {"config": kind.to_fields_dict()}}, **others})


def for_one_source(
    step: str, kind: type[SourceConfig], check: Callable[[Connection, str], object]
) -> dg.ConfigMapping:
    """So that the launchpad asks for `source: KEY`, with nothing around it."""

    def expand(config: Any) -> Any:
        with _refusing() as (_, connection):
            if not config["source"]:
                raise BadInput("Give `source` a key. The source_health asset lists them.")
            check(connection, config["source"])
        return {"ops": {step: {"config": config}}}

    return dg.ConfigMapping(expand, kind.to_fields_dict())


@contextmanager
def _refusing() -> Iterator[tuple[Settings, Connection]]:
    settings = Settings.from_env()
    with open_store(settings) as database, database.read() as connection:
        try:
            yield settings, connection
        except BadInput as mistake:
            # Dagster shows an error of its own as it stands, and would bury ours under another.
            raise dg.DagsterInvalidInvocationError(str(mistake)) from None
