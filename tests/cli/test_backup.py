import json
import shutil
import threading
import uuid
import zipfile
from dataclasses import replace

import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from crawl_assets.store import backup, opening, tables
from crawl_assets.store.archive import MANIFEST
from crawl_assets.store.opening import open_store
from resources.locks import CRAWL_LOCK, Locks
from tests.dealers import Watch, advert
from tests.store.history import every_row, live_a_little, saved_pages


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.zip"


def rewrite(file, name, change):
    with zipfile.ZipFile(file) as packed:
        members = {each: packed.read(each) for each in packed.namelist()}
    with zipfile.ZipFile(file, "w") as packed:
        for each, content in (members | {name: change(members.get(name))}).items():
            packed.writestr(each, content)


def test_the_data_moves_to_postgres_and_back_and_the_crawl_goes_on(
    watch, yardwatch, file, postgres_server, monkeypatch, tmp_path
):
    dealer = live_a_little(watch)
    assert yardwatch("backup", file).status == 0
    url = postgres_server.create_database(f"test_{uuid.uuid4().hex}")
    moved = replace(watch.settings, database_url=url, home=tmp_path / "elsewhere")
    with (
        monkeypatch.context() as there,
        open_store(moved) as database,
        Watch(moved, database, there) as on_postgres,
    ):
        there.setenv("YARDWATCH_DATABASE_URL", url)
        there.setenv("YARDWATCH_HOME", str(moved.home))
        assert "5 listings, 7 events and 1 saved page," in yardwatch("restore", file).err
        assert every_row(database) == every_row(watch.database)
        assert saved_pages(moved.home) == saved_pages(watch.settings.home)
        on_postgres.news()
        dealer.add(advert(9))
        on_postgres.add_source("next", "http://127.0.0.1:9", "marketplace")
        on_postgres.deep(keys=(dealer.key,))
        assert on_postgres.news() == ["listed"]
        with pytest.raises(DBAPIError, match="append-only"), database.write() as connection:
            connection.execute(tables.events.delete())
        assert yardwatch("backup", file, "--replace").status == 0
        rows = every_row(database)
    assert yardwatch("restore", file, "--replace").status == 0
    assert every_row(watch.database) == rows


def test_a_backup_is_of_one_moment_although_a_crawl_commits_meanwhile(
    either_watch, yardwatch, file, monkeypatch
):
    dealer = either_watch.crawled_dealer(2)
    before, write_table = every_row(either_watch.database), backup._write_table

    def crawl_meanwhile(connection, table, packed):
        if table is tables.listings:
            dealer.add(advert(9))
            either_watch.deep()
        return write_table(connection, table, packed)

    monkeypatch.setattr(backup, "_write_table", crawl_meanwhile)
    assert yardwatch("backup", file).status == 0
    assert len(either_watch.listings()) == 3
    assert yardwatch("restore", file, "--replace").status == 0
    assert every_row(either_watch.database) == before


def test_a_restore_waits_for_a_crawl(store, yardwatch, file):
    yardwatch("backup", file)
    with Locks(store) as locks:
        assert locks.try_acquire(CRAWL_LOCK)
        threading.Timer(0.5, locks.release, [CRAWL_LOCK]).start()
        result = yardwatch("restore", file)
    assert (result.status, "Waiting" in result.err) == (0, True)


def test_nothing_is_written_over_unasked(watch, yardwatch, file):
    yardwatch("backup", file)
    saved = file.read_bytes()
    watch.add_source("acme", "http://127.0.0.1:9")
    for command in ("backup", "restore"):
        result = yardwatch(command, file)
        assert (result.status, "--replace" in result.err) == (2, True)
    assert (file.read_bytes(), len(watch.rows("sources")), file.stat().st_mode & 0o777) == (saved, 1, 0o600)
    assert yardwatch("backup", file.parent / "absent" / "backup.zip").status == 2
    assert yardwatch("backup", file.parent).status == 0
    assert len(list(file.parent.glob("yardwatch-2*.zip"))) == 1


def test_a_damaged_or_newer_backup_changes_nothing(either_watch, yardwatch, file):
    live_a_little(either_watch)
    yardwatch("backup", file)
    whole, home = file.read_bytes(), either_watch.settings.home
    before = every_row(either_watch.database), saved_pages(home)
    for words, damage in (
        ("no Yardwatch backup", lambda: file.write_bytes(whole[: len(whole) // 2])),
        (
            "newer Yardwatch",
            lambda: rewrite(file, MANIFEST, lambda old: json.dumps(json.loads(old) | {"format": "9999"})),
        ),
        (
            "6 of the 7 rows of events",
            lambda: rewrite(file, "tables/events.jsonl", lambda old: old.split(b"\n", 1)[1]),
        ),
        ("damaged", lambda: rewrite(file, "tables/listings.jsonl", lambda old: old * 2)),
        ("No such file", file.unlink),
    ):
        file.write_bytes(whole)
        damage()
        result = yardwatch("restore", file, "--replace")
        assert (result.status, result.err.count("\n"), words in result.err) == (2, 1, True), result.err
        assert (every_row(either_watch.database), saved_pages(home)) == before
    assert list(home.glob(".restoring*")) == []


def test_a_dealer_who_opted_out_is_not_brought_back(either_watch, yardwatch, file):
    dealer = live_a_little(either_watch)
    yardwatch("backup", file)
    either_watch.add_source("later", "http://127.0.0.1:9")
    for key in (dealer.key, "later"):
        assert yardwatch("sources", "remove", key, "--yes").status == 0
    assert "yard-1 was removed after that backup" in yardwatch("restore", file, "--replace").err
    assert (either_watch.rows("events"), saved_pages(either_watch.settings.home)) == ([], {})
    assert [(each.key, each.enabled) for each in either_watch.rows("sources")] == [
        ("yard-1", False),
        ("café-車", True),
        ("later", False),
    ]


def test_a_later_release_restores_todays_backup(either_watch, yardwatch, file, tmp_path, monkeypatch):
    either_watch.crawled_dealer(2)
    yardwatch("backup", file)
    later = shutil.copytree(opening.MIGRATIONS, tmp_path / "migrations")
    (later / "versions" / "9000_later.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9000', '{opening.formats()[-1]}'\n"
        "def upgrade(): op.execute('ALTER TABLE listings RENAME COLUMN gone_readings TO misses')\n"
    )
    monkeypatch.setattr(opening, "MIGRATIONS", later)
    assert yardwatch("restore", file, "--replace").status == 0
    with either_watch.database.read() as connection:
        assert connection.scalars(text("SELECT misses FROM listings")).all() == [0, 0]


def test_a_dealer_who_asked_us_to_stop_stays_disabled(watch, yardwatch, tmp_path):
    dealer = watch.crawled_dealer(1)
    yardwatch("backup", tmp_path / "new-folder")
    yardwatch("sources", "disable", dealer.key)
    (made,) = (tmp_path / "new-folder").iterdir()
    assert f"{dealer.key} was disabled after" in yardwatch("restore", made, "--replace").err
    assert watch.deep().sources == 0


@pytest.mark.parametrize("later", [("run", "health"), ("backup", "later.zip")])
def test_an_opt_out_that_no_command_noted_outlasts_the_database(watch, yardwatch, file, monkeypatch, later):
    monkeypatch.chdir(file.parent)
    watch.crawled_dealer(1)
    yardwatch("backup", file)
    with watch.database.write() as connection:
        connection.exec_driver_sql("UPDATE sources SET enabled = false")
    assert yardwatch(*later).status == 0
    monkeypatch.setenv("YARDWATCH_DATABASE_URL", f"sqlite:///{file.parent / 'new.db'}")
    yardwatch("restore", file)
    assert [row["enabled"] for row in yardwatch("sources", "list", "--format", "jsonl").rows] == [False]


def test_opt_outs_outlast_the_database(watch, yardwatch, file, tmp_path, monkeypatch):
    removed, stopped, back = (watch.crawled_dealer(1).key for _ in range(3))
    yardwatch("backup", file)
    for arguments in (
        ["remove", removed, "--yes"],
        ["disable", stopped],
        ["disable", back],
        ["enable", back],
    ):
        yardwatch("sources", *arguments)
    monkeypatch.setenv("YARDWATCH_DATABASE_URL", f"sqlite:///{tmp_path / 'new.db'}")
    said = yardwatch("restore", file).err
    assert f"{removed} was removed after" in said
    rows = yardwatch("sources", "list", "--format", "jsonl").rows
    assert [(row["key"], row["enabled"]) for row in rows] == [(stopped, False), (back, True)]
