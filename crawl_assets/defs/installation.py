"""The Dagster resource that gives a step the settings, the clock and the database."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import dagster as dg

from crawl_assets.store.opening import open_store
from resources.database import Database
from resources.locks import Locks
from resources.settings import Settings

DATABASE_TAG = "yardwatch/database"


@dataclass(frozen=True)
class Installation:
    settings: Settings
    database: Database

    @property
    def fingerprint(self) -> str:
        """Tells runs on this database from others that share the Dagster home."""
        return f"{zlib.crc32(str(self.database.url).encode()):08x}"

    def is_alive(self, run_id: str) -> bool:
        with Locks(self.database) as locks:
            if free := locks.try_acquire(*_pulse(run_id)):
                locks.release(*_pulse(run_id), for_good=True)
        return not free


@dg.resource(description="Settings from the YARDWATCH_* variables, the clock and the database.")
def installation(context: dg.InitResourceContext) -> Iterator[Installation]:
    settings = Settings.from_env()
    with open_store(settings) as database, Locks(database) as locks:
        opened = Installation(settings, database)
        if context.run is None or context.instance is None:
            yield opened
            return
        # Held as long as the run's process lives, however it was started.
        held = locks.try_acquire(*_pulse(context.run.run_id))
        context.instance.add_run_tags(context.run.run_id, {DATABASE_TAG: opened.fingerprint})
        try:
            yield opened
        finally:
            if held:
                locks.release(*_pulse(context.run.run_id), for_good=True)


def _pulse(run_id: str) -> tuple[str, int]:
    return "run", zlib.crc32(run_id.encode()) >> 1
