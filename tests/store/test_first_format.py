"""What the first release wrote still opens. `python -m tests.store.first_format` made the files."""

import sqlite3
from contextlib import closing

from crawl_assets.store.opening import open_store
from tests.store.first_format import BACKUP, DUMP
from tests.store.history import saved_pages
from tests.store.schema import differences


def holds_the_stored_history(yardwatch, settings):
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
    with open_store(settings) as database:
        assert differences(database) == []


def test_the_first_formats_database_opens(yardwatch, settings):
    settings.home.mkdir()
    with closing(sqlite3.connect(settings.home / "yardwatch.db")) as connection:
        connection.executescript(DUMP.read_text(encoding="utf-8"))
    holds_the_stored_history(yardwatch, settings)


def test_the_first_formats_backup_restores(yardwatch, either_settings):
    assert yardwatch("restore", BACKUP).status == 0
    holds_the_stored_history(yardwatch, either_settings)
    assert len(saved_pages(either_settings.home)) == 1
