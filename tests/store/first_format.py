"""Makes the stored database and backup of format 0001, which every later release must open.

    python -m tests.store.first_format

It refuses once there is a second migration: from then on the stored files are the record.
"""

import sqlite3
import sys
import tempfile
from contextlib import closing
from ipaddress import ip_network
from pathlib import Path

import pytest

from crawl_assets.store.backup import back_up
from crawl_assets.store.opening import formats, open_store
from resources.settings import Settings
from tests.dealers import Watch
from tests.store.history import live_a_little

DUMP, BACKUP = (Path(__file__).with_name("stored") / name for name in ("0001.sql", "0001.zip"))


def main():
    if formats() != ["0001"]:
        sys.exit("Format 0001 is closed.")
    DUMP.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as monkeypatch:
        settings = Settings(Path(home), allow_networks=(ip_network("127.0.0.1/32"),), host_delay=0)
        with open_store(settings) as database, Watch(settings, database, monkeypatch) as watch:
            live_a_little(watch)
            back_up(database, settings.home, BACKUP, watch.settings.clock.now())
        with closing(sqlite3.connect(settings.home / "yardwatch.db")) as connection:
            DUMP.write_text("\n".join(connection.iterdump()) + "\n", encoding="utf-8")
    BACKUP.chmod(0o644)


if __name__ == "__main__":
    main()
