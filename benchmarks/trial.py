"""A throwaway installation of Yardwatch, driven through its command line."""

import argparse
import json
import sys
import uuid
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.timing import Cost, clean_environment, measure
from crawl_assets.practice.web import PracticeWeb
from resources.clock import Clock
from resources.database import Database
from resources.settings import Settings

OWN_SERVER = "a server of its own"


class Trial:
    def __init__(self, folder: Path, database_url: str | None) -> None:
        self.folder = folder
        self.out = folder / "command.out"
        self.environment = clean_environment() | {
            "YARDWATCH_HOME": str(folder / "home"),
            "DAGSTER_HOME": str(folder / "dagster"),
            "YARDWATCH_DATABASE_URL": database_url or "",
            "YARDWATCH_ALLOW_NETWORKS": "127.0.0.1/32",
            "YARDWATCH_HOST_DELAY": "0",
        }

    @property
    def settings(self) -> Settings:
        return Settings.from_env(self.environment)

    def set_time(self, moment: datetime) -> None:
        self.environment["YARDWATCH_CLOCK_OFFSET"] = str(Clock.showing(moment).offset.total_seconds())

    def command(self, *arguments: object) -> list[str]:
        return [str(Path(sys.executable).with_name("yardwatch")), *map(str, arguments)]

    def run(self, *arguments: object, statuses: Collection[int] = (0,)) -> Cost:
        return measure(self.command(*arguments), self.environment, self.out, statuses)

    def follow(self, web: PracticeWeb) -> None:
        self.set_time(web.now)
        web.write_sources(self.folder / "sources.csv")
        self.run("sources", "import", self.folder / "sources.csv")

    def live_listings(self) -> list[dict[str, Any]]:
        self.run("export", "listings", "--format", "jsonl")
        with self.out.open() as lines:
            return [row for row in map(json.loads, lines) if row["status"] == "live"]


@contextmanager
def trial(postgres: str | None = None) -> Iterator[Trial]:
    """On SQLite, or in a new database on that Postgres server, which is dropped afterwards."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="yardwatch-benchmark-")))
        if postgres == OWN_SERVER:
            from tests.postgres import running_postgres

            postgres = stack.enter_context(running_postgres()).create_database("benchmark")
        elif postgres:
            postgres = stack.enter_context(_scratch_database(postgres))
        yield Trial(folder, postgres)


@contextmanager
def _scratch_database(url: str) -> Iterator[str]:
    name = f"yardwatch_benchmark_{uuid.uuid4().hex}"
    with Database(Settings(database_url=url)) as server, server.engine.connect() as connection:
        connection.execution_options(isolation_level="AUTOCOMMIT")
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield server.url.set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


def add_postgres_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--postgres",
        nargs="?",
        const=OWN_SERVER,
        metavar="URL",
        help="use a scratch database on that server; with no URL, start a throwaway server (fsync off)",
    )
