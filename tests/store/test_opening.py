from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, text

from crawl_assets.store import tables
from crawl_assets.store.opening import VERSION_TABLE, open_store
from resources.errors import YardwatchError


def test_the_migrations_build_exactly_the_declared_tables(either_store):
    with either_store.read() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, tables.metadata) == []


def test_several_first_uses_at_once_all_get_a_schema(either_settings):
    def count_sources(_):
        with open_store(either_settings) as database, database.read() as connection:
            return connection.scalar(select(func.count()).select_from(tables.sources))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count_sources, range(4))) == [0] * 4


def test_a_time_comes_back_as_the_same_moment_in_utc(either_store):
    noon = datetime(2027, 1, 4, 12, tzinfo=ZoneInfo("Australia/Perth"))
    with either_store.write() as connection:
        connection.execute(tables.host_waits.insert(), {"host": "a:80", "not_before": noon})
        assert (
            connection.scalar(select(tables.host_waits.c.not_before)).isoformat()
            == "2027-01-04T04:00:00+00:00"
        )


def test_a_database_from_a_newer_release_is_refused(settings, store):
    with store.write() as connection:
        connection.execute(text(f"UPDATE {VERSION_TABLE} SET version_num = '9999'"))
    with pytest.raises(YardwatchError, match="newer Yardwatch"):
        open_store(settings)
