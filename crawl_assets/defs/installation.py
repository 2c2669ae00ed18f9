"""The Dagster resource that gives a step the settings and the database, and records how its run went."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

import dagster as dg
from pydantic import PrivateAttr

from crawl_assets.cadence import CADENCES
from crawl_assets.defs import tags
from crawl_assets.integrity import runs
from crawl_assets.store.opening import open_store
from crawl_assets.store.outages import cause_of, outage_in
from resources.database import Database
from resources.errors import YardwatchError
from resources.locks import Locks
from resources.settings import Settings

UNDER_WAY = (dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING)


class Installation(dg.ConfigurableResource["Installation"]):
    """The database and the clock. It takes no config: the YARDWATCH_* variables serve it and the commands."""

    _settings: Settings = PrivateAttr()
    _database: Database = PrivateAttr()
    _is_tracked: bool = PrivateAttr(default=False)  # whether this run counts toward `job_failures`
    _failure: str | None = PrivateAttr(default=None)

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def database(self) -> Database:
        return self._database

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        self._settings = Settings.from_env()
        with open_store(self._settings) as self._database:
            if context.run is None or context.instance is None:
                yield self
                return
            with self._showing_life(context.run.run_id), self._recording(context.run):
                context.instance.add_run_tags(context.run.run_id, {tags.DATABASE: fingerprint(self.database)})
                yield self

    @contextmanager
    def step(self) -> Iterator[None]:
        """Every step works inside this. A failure that we can explain is given in our words."""
        try:
            yield
        except (dg.DagsterExecutionInterruptedError, KeyboardInterrupt):
            self.leave_unrecorded()
            raise
        except Exception as error:
            words = str(error) if isinstance(error, YardwatchError) else outage_in(error)
            self._failure = words or f"{type(error).__name__}: {cause_of(error)}"
            if words:
                raise dg.Failure(words) from None
            raise

    def leave_unrecorded(self) -> None:
        """A run that was stopped by hand, or crawled only some sources, says nothing of how its job does."""
        self._is_tracked = False

    @contextmanager
    def _showing_life(self, run_id: str) -> Iterator[None]:
        with Locks(self.database) as locks:
            is_held = locks.try_acquire(*runs.run_lock(run_id))
            try:
                yield
            finally:
                if is_held:
                    locks.release(*runs.run_lock(run_id), for_good=True)

    @contextmanager
    def _recording(self, run: dg.DagsterRun) -> Iterator[None]:
        if run.job_name not in CADENCES or run.job_name == "health":  # which the heartbeat monitor watches
            yield
            return
        self._is_tracked = True
        with self.database.write() as connection:
            runs.record_start(connection, run.run_id, run.job_name, self.settings.clock.now())
        yield
        with self.database.write() as connection:
            if not self._is_tracked:
                runs.forget_run(connection, run.run_id)
            elif self._failure:
                runs.record_failures(connection, [run.run_id], self._failure)
            else:
                runs.record_success(connection, run.run_id, run.job_name)


def fingerprint(database: Database) -> str:
    return f"{zlib.crc32(str(database.url.set(query={})).encode()):08x}"
