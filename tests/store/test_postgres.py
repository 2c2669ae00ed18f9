"""Our schemas on Postgres, and the connections on which our locks can hold."""

import time
from contextlib import contextmanager
from dataclasses import replace

import dagster as dg
import pytest
from sqlalchemy import NullPool, create_engine, make_url, text
from sqlalchemy.exc import DBAPIError

from crawl_assets.store.opening import migrate, open_store
from crawl_assets.store.schemas import dagster_storage_url
from resources.database import database_url
from resources.errors import YardwatchError
from resources.locks import Locks
from tests.pgbouncer import running_pgbouncer
from tests.store.schema import differences

pytestmark = pytest.mark.parametrize("either_settings", ["postgres"], indirect=True)


@contextmanager
def plainly(settings):
    """As any other program would connect."""
    with create_engine(database_url(settings), poolclass=NullPool).begin() as connection:
        yield connection


def in_public(settings):
    tables = "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace"
    functions = "SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace"
    with plainly(settings) as connection:
        return sorted(connection.scalars(text(f"{tables} UNION ALL {functions}")))


def dagster_at(url, folder):
    folder.mkdir(exist_ok=True)
    return dg.DagsterInstance.local_temp(
        str(folder), overrides={"storage": {"postgres": {"postgres_url": url}}}
    )


def first_release_with_a_run(settings, folder, job_name):
    with plainly(settings) as connection:
        migrate(connection, "0001")
        connection.execute(
            text(
                "INSERT INTO sources (key, name, kind, enabled, added_at, enabled_at, walk_owed, pages_owed) "
                "VALUES ('acme', 'Acme', 'feed', true, now(), now(), false, 0)"
            )
        )
    with dagster_at(database_url(settings).render_as_string(), folder) as instance:
        dg.GraphDefinition(name=job_name, node_defs=[]).to_job().execute_in_process(instance=instance)


def test_nothing_lands_in_public_and_another_programs_listings_are_no_obstacle(either_settings, tmp_path):
    with plainly(either_settings) as connection:
        connection.execute(text("CREATE TABLE listings (theirs text)"))
    with open_store(either_settings) as database, dagster_at(dagster_storage_url(database), tmp_path):
        assert differences(database) == []
    assert in_public(either_settings) == ["listings"]


def test_the_first_releases_tables_and_runs_move_out_of_public(either_settings, tmp_path, yardwatch):
    first_release_with_a_run(either_settings, tmp_path, "deep")
    assert [row["key"] for row in yardwatch("export", "sources", "--format", "jsonl").rows] == ["acme"]
    assert in_public(either_settings) == []
    with (
        open_store(either_settings) as database,
        dagster_at(dagster_storage_url(database), tmp_path) as instance,
    ):
        assert [run.job_name for run in instance.get_runs()] == ["deep"]
        assert differences(database) == []


def test_another_projects_dagster_stays_where_it_is(either_settings, tmp_path):
    first_release_with_a_run(either_settings, tmp_path, "payroll")
    open_store(either_settings).close()
    assert {"runs", "sources"} & set(in_public(either_settings)) == {"runs"}


def test_a_user_who_may_not_create_a_schema_is_told_what_to_ask_for(either_settings):
    url = make_url(either_settings.database_url)
    with plainly(either_settings) as connection:
        connection.execute(text(f"CREATE USER {url.database}"))
    with pytest.raises(YardwatchError, match="grant this user CREATE"):
        open_store(replace(either_settings, database_url=url.set(username=url.database).render_as_string()))


@pytest.mark.parametrize("round_robin", [0, 1])
def test_a_pooler_in_transaction_mode_is_refused_before_anything_is_done(either_settings, round_robin):
    with running_pgbouncer(
        either_settings.database_url, pool_mode="transaction", server_round_robin=round_robin
    ) as url:
        pooled = replace(either_settings, database_url=url)
        with (
            plainly(pooled),
            plainly(pooled) as one,
            plainly(pooled) as other,
        ):  # so that it has several sessions
            one.execute(text("SELECT 1")), other.execute(text("SELECT 1"))
        with pytest.raises(YardwatchError, match=r"transaction mode.*directly"):
            open_store(pooled)
        with plainly(pooled) as connection:
            assert connection.scalar(text("SELECT current_schema()")) == "public"


@pytest.mark.parametrize("ignored", ["options", "extra_float_digits"])
def test_a_pooler_in_session_mode_holds_locks_and_needs_a_search_path_for_dagster(either_settings, ignored):
    with (
        running_pgbouncer(
            either_settings.database_url, pool_mode="session", ignore_startup_parameters=ignored
        ) as url,
        open_store(replace(either_settings, database_url=url)) as database,
    ):
        with Locks(database) as one, Locks(database) as other:
            assert (one.try_acquire("crawl"), other.try_acquire("crawl")) == (True, False)
        with pytest.raises(YardwatchError, match="search path"):
            dagster_storage_url(database)
    with plainly(either_settings) as connection:
        connection.execute(
            text(f"ALTER DATABASE {make_url(url).database} SET search_path = yardwatch_dagster")
        )
    with (
        running_pgbouncer(either_settings.database_url, ignore_startup_parameters=ignored) as url,
        open_store(replace(either_settings, database_url=url)) as database,
    ):
        assert dagster_storage_url(database).startswith("postgresql+psycopg2://")


def test_a_lock_outlasts_the_servers_limit_on_idle_sessions(either_settings):
    with plainly(either_settings) as connection:
        name = make_url(either_settings.database_url).database
        connection.execute(text(f"ALTER DATABASE {name} SET idle_session_timeout = 400"))
    with open_store(either_settings) as database, Locks(database) as holder, Locks(database) as other:
        assert holder.try_acquire("crawl")
        with pytest.raises(DBAPIError), plainly(either_settings) as unprotected:
            time.sleep(0.6)
            unprotected.execute(text("SELECT 1"))
        assert not other.try_acquire("crawl")
