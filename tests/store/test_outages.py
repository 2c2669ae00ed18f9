"""A real `yardwatch run deep` loses its disk or its database while one dealer's page is being fetched."""

import resource
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from sqlalchemy import text

from crawl_assets.store.opening import open_store
from tests.dealers import Watch
from tests.endurance.kills import YARDWATCH
from tests.postgres import _programs, running_postgres

PRODUCTION = Path(__file__).parents[2] / "deploy" / "dagster.yaml"
# Dagster would spend half a minute in pauses between its tries at a Postgres that has gone.
NO_PAUSES = "import dagster_postgres.utils as u; u.calculate_delay = lambda **_: 0; "

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit and /dev/full")


def interrupted_pass(watch, mishap):
    """Gives what the command printed. One dealer's cars are committed before the mishap."""
    watch.dealer(3)
    second = watch.dealer(6)

    def answer(request):
        while sum(each["source"] == "yard-1" for each in watch.listings()) < 3:
            time.sleep(0.05)
        second.site.routes.clear()
        mishap(process)
        return second.cars[request.path].html()

    second.site.routes[second.path(5)] = answer
    command = [*YARDWATCH[:-1], NO_PAUSES + YARDWATCH[-1], "run", "deep"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        printed = process.stderr.read()
    assert process.returncode == 1, printed
    return printed


def carries_on(watch):
    assert sum(each["source"] == "yard-1" for each in watch.listings()) == 3
    watch.deep()
    assert watch.news() == ["listed"] * 9
    assert {each.outcome for each in watch.rows("traversals")} == {"complete"}
    assert [each.attempts for each in watch.rows("passes")] == [2]


@linux_only
def test_a_full_disk_mid_pass_is_named_and_the_next_run_carries_on(watch):
    printed = interrupted_pass(
        watch, lambda process: resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, 0))
    )
    assert "disk is full" in printed.splitlines()[-1]
    carries_on(watch)


@contextmanager
def own_postgres(settings, monkeypatch):
    """Gives an installation, and a way to run pg_ctl on its server."""
    with running_postgres() as server:
        url = server.create_database("yardwatch").replace("@", ":hunter2@")
        monkeypatch.setenv("YARDWATCH_DATABASE_URL", url)
        settings = replace(settings, database_url=url)
        with open_store(settings) as database, Watch(settings, database, monkeypatch) as watch:
            with database.read() as connection:
                data = Path(connection.scalar(text("SHOW data_directory")))

            def pg_ctl(action):
                command = [_programs() / "pg_ctl", "-D", data, "-m", "immediate", "-l", data / "log", action]
                subprocess.run(command, user=data.stat().st_uid, cwd=data, check=True, capture_output=True)

            yield watch, pg_ctl


def test_postgres_stopping_mid_pass_is_named_and_the_next_run_carries_on(
    settings, monkeypatch, yardwatch, tmp_path
):
    (tmp_path / "dagster").mkdir()
    shutil.copy(PRODUCTION, tmp_path / "dagster")  # so Dagster loses its storage too
    with own_postgres(settings, monkeypatch) as (watch, pg_ctl):
        try:
            printed = interrupted_pass(watch, lambda _: pg_ctl("stop"))
            assert ("cannot be reached" in printed.splitlines()[-1], "hunter2" in printed) == (True, False)
            for command in (
                "status",
                "check",
                "export listings",
                "sources list",
                "run lapse",
                f"backup {tmp_path}",
                "daemon",
            ):
                result = yardwatch(*command.split())
                assert (result.status, result.err.count("\n"), "hunter2" in result.err) == (1, 1, False)
        finally:
            pg_ctl("restart")
        carries_on(watch)


@linux_only
def test_rows_sent_to_a_full_disk_give_one_line(store):
    with Path("/dev/full").open("w") as full:
        command = [*YARDWATCH, "export", "sources", "--format", "csv"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr.count("\n"), "disk is full" in result.stderr) == (1, 1, True)
