import csv
import io
from datetime import datetime, timedelta

import pytest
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


def test_more_listings_than_a_statement_may_have_values_all_come_out(watch, yardwatch):
    dealer = watch.crawled_dealer(1100)
    dealer.remove(1)
    watch.deep()
    assert len(yardwatch("export", "listings", "--format", "jsonl").rows) == 1100
    assert len(yardwatch("export", "events", "--format", "jsonl").rows) == 1101


@pytest.mark.parametrize("change", [events.delete(), events.update().values(evidence="")])
def test_events_are_append_only(either_watch, change):
    either_watch.crawled_dealer(1)
    with pytest.raises(DBAPIError, match="append-only"), either_watch.database.write() as connection:
        connection.execute(change)


def test_a_table_of_sources_hides_their_tokens_and_json_keeps_them(yardwatch):
    url, sitemap, stock = (f"https://dealer.example/{path}?key=secret" for path in ("", "map.xml", "stock"))
    yardwatch("sources", "add", url, "--name", "Dealer", "--sitemap-url", sitemap, "--stock-url", stock)
    table = yardwatch("export", "sources").out
    assert ("secret" in table, table.count("?…")) == (False, 3)
    (row,) = yardwatch("export", "sources", "--format", "jsonl").rows
    assert (row["url"], row["sitemap_url"], row["stock_url"]) == (url, sitemap, stock)
