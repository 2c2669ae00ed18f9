import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import func, select, text

from crawl_assets.store import tables
from crawl_assets.store.opening import VERSION_TABLE, open_store
from resources.errors import YardwatchError
from tests.store.schema import differences


def test_the_migrations_build_exactly_the_declared_tables(either_store):
    assert differences(either_store) == []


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


@pytest.mark.parametrize("either_settings", ["postgres"], indirect=True)
def test_postgres_plans_a_streamed_read_for_all_of_its_rows(either_store):
    for _ in range(2):  # the first read ends in a rollback
        with either_store.read() as connection:
            assert connection.scalar(text("SHOW cursor_tuple_fraction")) == "1"


def test_a_database_from_a_newer_release_is_refused(settings, store):
    with store.write() as connection:
        connection.execute(text(f"UPDATE {VERSION_TABLE} SET version_num = '9999'"))
    with pytest.raises(YardwatchError, match="newer Yardwatch"):
        open_store(settings)


def test_a_newer_releases_database_is_left_untouched_by_any_command(settings, yardwatch, tmp_path):
    yardwatch("backup", tmp_path / "backup.zip")
    with open_store(settings) as database, database.write() as connection:
        connection.execute(text(f"UPDATE {VERSION_TABLE} SET version_num = '9999'"))
    before = (settings.home / "yardwatch.db").read_bytes()
    for command in ("status", "run deep", "daemon", f"restore {tmp_path}/backup.zip --replace"):
        result = yardwatch(*command.split())
        assert (result.status, "newer Yardwatch" in result.err) == (1, True)
    assert (settings.home / "yardwatch.db").read_bytes() == before


@pytest.mark.parametrize(
    "url",
    ["me:hunter2@127.0.0.1:{}/cars", "me:x@hunter2@127.0.0.1:{}/cars", "127.0.0.1:{}/cars?password=hunter2"],
)
def test_a_password_is_not_shown_wherever_it_stands(yardwatch, monkeypatch, url):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("YARDWATCH_DATABASE_URL", f"postgresql://{url.format(closed.getsockname()[1])}")
        result = yardwatch("status")
    assert (result.status > 0, result.err.count("\n"), "hunter2" in result.err) == (True, 1, False)
