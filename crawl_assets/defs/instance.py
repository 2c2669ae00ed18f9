"""Opens Dagster's storage, for the commands that run a job or start its servers."""

import fcntl
import os
import shutil
from pathlib import Path

import dagster as dg
from yaml import YAMLError  # type: ignore[import-untyped]

from crawl_assets.defs.home import dagster_home
from crawl_assets.store.opening import open_store
from crawl_assets.store.schemas import dagster_storage_url
from resources.errors import BadInput
from resources.settings import Settings


def dagster_instance(settings: Settings) -> dg.DagsterInstance:
    """Also sets the variables that our `dagster.yaml` files read."""
    home = dagster_home(settings)
    os.environ["DAGSTER_HOME"] = str(home)
    with open_store(settings) as database:
        if database.is_sqlite and settings.database_url:  # Dagster's servers work in another folder
            os.environ["YARDWATCH_DATABASE_URL"] = f"sqlite:///{Path(database.name).absolute()}"
        elif not database.is_sqlite:
            os.environ["YARDWATCH_DATABASE_URL"] = dagster_storage_url(database)
            os.environ["PGTZ"] = "UTC"  # Dagster lets the server stamp its runs, and reads the stamps as UTC
            os.environ.setdefault("PGCONNECT_TIMEOUT", "10")
    return _opened(home)


def _opened(home: Path) -> dg.DagsterInstance:
    folder = os.open(home, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)  # two first uses at once would both create Dagster's tables
        _create_event_log(home)
        return dg.DagsterInstance.get()
    except (dg.DagsterError, YAMLError) as error:
        raise BadInput(f"{home / 'dagster.yaml'} cannot be used: {error}") from None
    finally:
        os.close(folder)


def _create_event_log(home: Path) -> None:
    """Dagster takes its one SQLite event log for whole if the file exists, so a kill must leave none."""
    config, draft = (home / "dagster.yaml").read_bytes(), home / ".first-use"
    if (home / "event_log.db").exists() or b"ConsolidatedSqliteEventLogStorage" not in config:
        return
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    (draft / "dagster.yaml").write_bytes(config)
    os.environ["DAGSTER_HOME"] = str(draft)
    try:
        with dg.DagsterInstance.get():
            pass
    finally:
        os.environ["DAGSTER_HOME"] = str(home)
    for made in draft.iterdir():
        if not (home / made.name).exists():
            made.rename(home / made.name)
    shutil.rmtree(draft)
