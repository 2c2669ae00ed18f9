"""What each release wrote still opens. `python -m tests.store.stored_formats` made the files."""

import sqlite3
from contextlib import closing

import pytest

from crawl_assets.store.opening import formats, open_store
from tests.store.history import saved_pages
from tests.store.schema import differences
from tests.store.stored_formats import STORED, backup_of, dump_of

VERSIONS = sorted(path.stem for path in STORED.glob("*.sql"))


def holds_the_stored_history(yardwatch, settings, version):
    listings = yardwatch("export", "listings", "--format", "jsonl").rows
    assert sorted((each["price"], each["status"]) for each in listings) == [
        (18_990, "live"),
        (20_000, "delisted"),
        (20_020, "live"),
        (20_030, "live"),
        (20_040, "live"),
    ]
    events = yardwatch("export", "events", "--format", "jsonl").rows
    assert sorted(each["kind"] for each in events) == ["delisted", *["listed"] * 5, "price_changed"]
    if version != "0001":
        holds_the_operators_work(yardwatch)
    with open_store(settings) as database:
        assert differences(database) == []


def holds_the_operators_work(yardwatch):
    assert "price: //" in yardwatch("teach", "yard-1").out
    assert all(word in yardwatch("watch", "list").out for word in ("cheap", "Kia", "Mazda"))
    sources = yardwatch("export", "sources", "--format", "jsonl").rows
    assert [each["name"] for each in sources if each["group"] == "Jarrah"] == ["Branch"]


def test_the_newest_format_is_stored():
    assert VERSIONS[-1] == formats()[-1]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_database_opens(yardwatch, settings, version):
    settings.home.mkdir()
    with closing(sqlite3.connect(settings.home / "yardwatch.db")) as connection:
        connection.executescript(dump_of(version).read_text(encoding="utf-8"))
    holds_the_stored_history(yardwatch, settings, version)


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_backup_restores(yardwatch, either_settings, version):
    assert yardwatch("restore", backup_of(version)).status == 0
    holds_the_stored_history(yardwatch, either_settings, version)
    assert len(saved_pages(either_settings.home)) == 1
