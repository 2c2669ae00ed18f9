"""Opens Dagster's storage, for the commands that run a job or start its servers."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import dagster as dg
from yaml import YAMLError  # type: ignore[import-untyped]

from crawl_assets.defs.connections import holding_sqlite_open
from crawl_assets.defs.home import dagster_home
from resources.database import database_url
from resources.errors import BadInput
from resources.settings import Settings

POOLED_SECONDS = 5  # long enough for a burst of events, and too short for a connection to go stale


@contextmanager
def dagster_instance(settings: Settings) -> Iterator[dg.DagsterInstance]:
    """Also sets the variables that our `dagster.yaml` files read."""
    home = dagster_home(settings)
    os.environ["DAGSTER_HOME"] = str(home)
    if settings.database_url:
        # With the driver's name in it, which Dagster needs.
        os.environ["YARDWATCH_DATABASE_URL"] = database_url(settings).render_as_string(hide_password=False)
        os.environ["PGTZ"] = "UTC"  # Dagster lets the server stamp its runs, and reads the stamps as UTC
        os.environ.setdefault("PGCONNECT_TIMEOUT", "10")
    with holding_sqlite_open(home), _opened(home) as instance:
        # Pools its connections to Postgres.
        instance.optimize_for_webserver(statement_timeout=0, pool_recycle=POOLED_SECONDS, max_overflow=-1)
        yield instance


def _opened(home: Path) -> dg.DagsterInstance:
    folder = os.open(home, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)  # two first uses at once would both create Dagster's tables
        _discard_if_half_made(home / "event_log.db")
        return dg.DagsterInstance.from_config(str(home))
    except (dg.DagsterError, YAMLError) as error:
        raise BadInput(f"{home / 'dagster.yaml'} cannot be used: {error}") from None
    finally:
        os.close(folder)


def _discard_if_half_made(event_log: Path) -> None:
    """Dagster creates its tables only if the file is absent, so a kill just then would break it for good."""
    if not event_log.exists():
        return
    with closing(sqlite3.connect(event_log)) as connection:
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        has_events = (
            "event_logs" in tables and connection.execute("SELECT 1 FROM event_logs LIMIT 1").fetchall()
        )
    if not has_events and "alembic_version" not in tables:  # the last that it creates
        event_log.unlink()
