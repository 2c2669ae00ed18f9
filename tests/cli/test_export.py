import csv
import io
import sqlite3
from datetime import datetime, timedelta

import pytest
from sqlalchemy import event
from sqlalchemy.exc import DBAPIError

from crawl_assets.store.tables import events
from tests.dealers import advert


def test_json_has_numbers_nulls_and_times_with_an_offset(watch, yardwatch):
    watch.crawled_dealer([advert(1, vin=None)])
    (row,) = yardwatch("export", "listings", "--format", "jsonl").rows
    assert (row["price"], row["vin"], row["reserved"]) == (advert(1).price, None, False)
    assert datetime.fromisoformat(row["first_seen"]).utcoffset() == timedelta(hours=8)
    assert yardwatch("export", "sources", "--format", "jsonl").rows[0]["live_listings"] == 1


def test_a_name_stays_text_in_a_spreadsheet_and_on_a_terminal(yardwatch):
    yardwatch("sources", "add", "https://dealer.example", "--name", "=SUM(A1) [red]Motors")
    (row,) = csv.DictReader(io.StringIO(yardwatch("export", "sources", "--format", "csv").out))
    assert row["name"] == "'=SUM(A1) [red]Motors"
    assert "=SUM(A1) [red]Motors" in yardwatch("export", "sources").out


def test_no_statement_grows_with_the_stock(watch, yardwatch, monkeypatch):
    def lower_the_limit(connection, _):
        connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 99)

    event.listen(type(watch.database.engine.pool), "connect", lower_the_limit)
    try:
        dealer = watch.crawled_dealer(240)
        for number in range(110):
            dealer.remove(number)
        watch.deep()
        assert len(yardwatch("export", "events", "--format", "jsonl").rows) == 350
    finally:
        event.remove(type(watch.database.engine.pool), "connect", lower_the_limit)


@pytest.mark.parametrize("change", [events.delete(), events.update().values(evidence="")])
def test_events_are_append_only(either_watch, change):
    either_watch.crawled_dealer(1)
    with pytest.raises(DBAPIError, match="append-only"), either_watch.database.write() as connection:
        connection.execute(change)
