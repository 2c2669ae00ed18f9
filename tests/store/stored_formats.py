"""Stores a database and a backup of the newest format, which every later release must open.

    python -m tests.store.stored_formats

Run it for a release that has a new migration. Files that are already stored are the record, and stay.
"""

import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from crawl_assets.cli.main import run
from crawl_assets.store.opening import formats, open_store
from resources.settings import Settings
from tests.dealers import Watch
from tests.store.history import live_a_little

STORED = Path(__file__).with_name("stored")


def dump_of(version):
    return STORED / f"{version}.sql"


def backup_of(version):
    return STORED / f"{version}.zip"


def operate(dealer, backup):
    """What only an operator can put back, if a release loses it."""
    for command in (
        ["teach", dealer.key, dealer.url + dealer.path(1), "price=18990"],
        ["watch", "add", "cheap", "--make", "Kia", "--make", "Mazda", "--max-price", "25000"],
        ["sources", "add", "https://branch.example", "--name", "Branch", "--group", "Jarrah"],
        ["backup", str(backup)],
    ):
        if run(command):
            sys.exit(f"`{' '.join(command)}` failed.")


def main():
    version = formats()[-1]
    if dump_of(version).exists():
        sys.exit(f"Format {version} is already stored.")
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as monkeypatch:
        for name, value in {"HOME": home, "ALLOW_NETWORKS": "127.0.0.1/32", "HOST_DELAY": "0"}.items():
            monkeypatch.setenv(f"YARDWATCH_{name}", value)
        monkeypatch.delenv("YARDWATCH_DATABASE_URL", raising=False)
        settings = Settings.from_env()
        with open_store(settings) as database, Watch(settings, database, monkeypatch) as watch:
            operate(live_a_little(watch), backup_of(version))
        with closing(sqlite3.connect(settings.home / "yardwatch.db")) as connection:
            dump_of(version).write_text("\n".join(connection.iterdump()) + "\n", encoding="utf-8")
    backup_of(version).chmod(0o644)


if __name__ == "__main__":
    main()
