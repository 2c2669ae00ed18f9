"""Fixtures for every test: a private home, a store on either database, and the command line."""

import json
import os
import shutil
import sqlite3
import uuid
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from sqlalchemy import Pool, event

from crawl_assets.cli.main import run
from crawl_assets.store.opening import open_store
from resources.process import collecting_seldom
from resources.settings import Settings
from tests.boards.market import Market
from tests.dealers import Watch
from tests.postgres import running_postgres

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


@event.listens_for(Pool, "connect")
def allow_as_few_values_as_the_oldest_sqlite(connection, _record):
    if isinstance(connection, sqlite3.Connection):
        connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)


@pytest.fixture(scope="session", autouse=True)
def few_collections():
    with collecting_seldom():
        yield


@pytest.fixture(autouse=True)
def environment(tmp_path, monkeypatch):
    """No test sees the user's data or settings."""
    for name in [name for name in os.environ if name.startswith("YARDWATCH_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("YARDWATCH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("DAGSTER_HOME", str(tmp_path / "dagster"))
    monkeypatch.setenv("YARDWATCH_ALLOW_NETWORKS", "127.0.0.1/32")
    monkeypatch.setenv("YARDWATCH_HOST_DELAY", "0")


@pytest.fixture
def settings(environment):
    return Settings.from_env()


@pytest.fixture(scope="session")
def new_home(tmp_path_factory):
    """An empty store, for tests to copy: running the migrations for each would take a tenth of their time."""
    home = tmp_path_factory.mktemp("new")
    open_store(Settings(home=home)).close()
    return home


@pytest.fixture
def copied_store(settings, new_home):
    if not settings.home.exists():
        shutil.copytree(new_home, settings.home)


@pytest.fixture
def store(settings, copied_store):
    with open_store(settings) as database:
        yield database


@pytest.fixture(scope="session")
def postgres_server():
    with running_postgres() as server:
        yield server


@pytest.fixture(scope="session")
def new_database(postgres_server, new_home):
    """The name of an empty store on Postgres, for tests to copy."""
    open_store(Settings(home=new_home, database_url=postgres_server.create_database("new_store"))).close()
    return "new_store"


@pytest.fixture(params=["sqlite", "postgres"])
def either_settings(request, settings, monkeypatch):
    """Runs the test once on each database. Commands run by the test use the same one."""
    use, has_store = request.getfixturevalue, "either_store" in request.fixturenames
    if request.param == "sqlite":
        if has_store:
            use("copied_store")
        return settings
    template = use("new_database") if has_store else "template1"
    url = use("postgres_server").create_database(f"test_{uuid.uuid4().hex}", template)
    monkeypatch.setenv("YARDWATCH_DATABASE_URL", url)
    return replace(settings, database_url=url)


@pytest.fixture
def either_store(either_settings):
    with open_store(either_settings) as database:
        yield database


@pytest.fixture
def watch(settings, store, monkeypatch):
    with Watch(settings, store, monkeypatch) as installation:
        yield installation


@pytest.fixture
def either_watch(either_settings, either_store, monkeypatch):
    with Watch(either_settings, either_store, monkeypatch) as installation:
        yield installation


@pytest.fixture(scope="session")
def shared_data():
    """Other people's files, which are read in place and never copied into the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


@pytest.fixture
def yardwatch(capsys):
    """Runs a command line in this process."""

    def invoke(*arguments):
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    return invoke


@pytest.fixture
def market(store, settings):
    """A market written straight into the store."""
    return Market(store, settings)


@pytest.fixture
def either_market(either_store, either_settings):
    return Market(either_store, either_settings)
