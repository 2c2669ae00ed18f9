import subprocess
import sys

import pytest
from sqlalchemy import select

from crawl_assets.store.tables import incidents
from tests.integrity.records import Records, hour


@pytest.fixture
def records(store, settings, monkeypatch):
    records = Records(store, settings)
    monkeypatch.setenv("YARDWATCH_CLOCK_OFFSET", str(records.at(22).clock_offset.total_seconds()))
    return records


def test_a_new_installation_passes(yardwatch):
    result = yardwatch("check", "--format", "jsonl")
    assert result.status == 0
    assert [(row["passed"], row["offenders"]) for row in result.rows] == [(True, [])] * 14


def test_a_warning_is_printed_and_exits_0(yardwatch, records):
    records.source("feed", kind="feed")
    records.listing("feed", held_since=hour(0))
    records.publish(20)
    result = yardwatch("check")
    assert result.status == 0
    assert "feed: 1 held since" in result.out


def test_an_error_exits_1_names_every_offender_and_changes_nothing(yardwatch, records, store):
    keys = [f"yard-{number:02}" for number in range(30)]
    for key in keys:
        records.source(key)
    result = yardwatch("check", "--format", "jsonl")
    [row] = [row for row in result.rows if row["rule"] == "never_crawled"]
    assert (result.status, row["passed"], row["severity"], row["offenders"]) == (1, False, "error", keys)
    assert "20 of 30 shown" in yardwatch("check").out
    with store.read() as connection:
        assert connection.execute(select(incidents)).all() == []


def test_timing_that_cannot_work_is_refused_in_one_line(yardwatch, monkeypatch):
    monkeypatch.setenv("YARDWATCH_DEEP_BUDGET", "4h")
    result = yardwatch("check")
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)


def test_it_needs_no_dagster():
    script = (
        "import sys; from crawl_assets.cli.main import run; run(['check']); print('dagster' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("\nFalse\n")
