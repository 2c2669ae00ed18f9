"""What other programs may read, and rely on."""

import re
import sqlite3
import uuid
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from crawl_assets.integrity.health import run_health
from crawl_assets.market.exports import Export
from crawl_assets.model import EventKind
from crawl_assets.sources.health import source_rows
from crawl_assets.store import opening, tables
from crawl_assets.store.public_views import SCHEMA, VIEWS

MANUAL = Path(__file__).parents[2] / "docs" / "history.md"
ON_POSTGRES = pytest.mark.parametrize("either_settings", ["postgres"], indirect=True)


def named(store, view):
    return view if store.is_sqlite else f"{SCHEMA}.{view}"


def read(store, view):
    def typed(value):
        is_a_time = isinstance(value, str) and re.fullmatch(r"[\d :.-]{26}\+00:00", value)
        return datetime.fromisoformat(value) if is_a_time else value

    with store.read() as connection:
        rows = connection.execute(text(f"SELECT * FROM {named(store, view)} ORDER BY 1")).mappings()
        return [{name: typed(value) for name, value in row.items()} for row in rows]


def assert_agree(view_rows, exported, *key):
    ordered = (sorted(rows, key=lambda row: [row[name] for name in key]) for rows in (view_rows, exported))
    assert view_rows
    for ours, theirs in zip(*ordered, strict=True):
        shared = ours.keys() & theirs.keys()
        assert {name: ours[name] for name in shared} == {name: theirs[name] for name in shared}


def test_the_views_agree_with_the_exports(either_watch):
    watch, store = either_watch, either_watch.database
    dealer = watch.crawled_dealer(6)
    dealer.edit(0, price=19_000), dealer.remove(1), watch.wait(hours=12), watch.deep()
    run_health(store, watch.settings)
    with store.read() as connection:
        export = Export(connection, watch.settings.clock.now())
        listings, events, sources = list(export.listings()), list(export.events()), source_rows(connection)
    assert_agree(read(store, "listing_history"), listings, "listing_id")
    assert_agree(read(store, "cars_on_sale"), [row for row in listings if row["status"] == "live"], "url")
    assert_agree(read(store, "listing_events"), events, "at", "url")
    assert_agree(read(store, "source_health"), sources, "health")
    assert read(store, "source_health")[0]["health"] == "healthy"


def test_the_prices_of_any_run_of_events_are_those_of_the_export(either_market, either_store):
    market, draw = either_market, Random(1)

    def terms():
        price = draw.choice((20_000, 20_000, 19_000, None))
        basis, currency = draw.choice((None, "drive_away", "excl_charges")), draw.choice((None, "AUD"))
        return {
            "price": price,
            "poa": not price and draw.random() < 0.7,
            "price_basis": basis,
            "currency": currency,
        }

    with either_store.write() as connection:
        connection.execute(tables.passes.insert(), {"id": 900, "job": "deep", "started_at": market.ago(0)})
    for number in range(60):
        market.car(car := f"car{number}", age=40, last_read_at=market.ago(0), **terms())
        market.car(f"{car}-copy", age=40, merged_into=car)
        market.event(car, "listed", 40, **terms())
        for days in draw.sample(range(2, 40), draw.randint(0, 6)):  # in any order, as imports leave them
            whose, kind = draw.choice((car, car, f"{car}-copy")), draw.choice(list(EventKind))
            market.event(whose, kind, days, **terms())
        last = terms()
        for days in draw.choice(((), (1,), (-9, 1))):  # the first of two, by a clock that was ahead
            market.event(car, "terms_changed", days, pass_id=900, **last)
    with either_store.read() as connection:
        prices = list(Export(connection, market.ago(0) + timedelta(days=1)).prices())
    assert_agree(rows := read(either_store, "prices"), prices, "listing_id", "began_at")
    assert len({row["price_id"] for row in rows}) == len(rows) > 100


def test_no_view_has_a_token_or_a_removed_source_or_can_be_written(either_watch, yardwatch):
    store = either_watch.database
    either_watch.add_source("auction", "http://127.0.0.1:9/stock.csv?token=hunter2", "feed")
    either_watch.crawled_dealer()
    run_health(store, either_watch.settings)
    for view in VIEWS:
        assert "yard-1" in str(read(store, view)) and "hunter2" not in str(read(store, view))
        with pytest.raises(DBAPIError, match="view"), store.write() as connection:
            connection.execute(text(f"DELETE FROM {named(store, view)}"))
    assert yardwatch("sources", "remove", "yard-1", "--yes").status == 0
    assert "yard-1" not in str([read(store, view) for view in VIEWS])


def test_the_views_come_through_a_restore(either_watch, yardwatch, tmp_path):
    either_watch.crawled_dealer()
    before = [read(either_watch.database, view) for view in VIEWS]
    assert yardwatch("backup", tmp_path / "backup.zip").status == 0
    assert yardwatch("restore", tmp_path / "backup.zip", "--replace").status == 0
    assert [read(either_watch.database, view) for view in VIEWS] == before


@ON_POSTGRES
def test_the_manuals_reader_keeps_its_grants_and_its_own_views(
    either_watch, yardwatch, tmp_path, monkeypatch
):
    store, role = either_watch.database, f"reader_{uuid.uuid4().hex}"
    either_watch.crawled_dealer()
    recipe = re.search(r"```sql\n(CREATE ROLE.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    with store.write() as connection:
        connection.execute(text(recipe.replace("market_reader", role)))
        connection.execute(text(f"CREATE VIEW public.mine AS SELECT make FROM {SCHEMA}.cars_on_sale"))

    def an_upgrade(connection):
        connection.execute(text("ALTER TABLE listings ALTER COLUMN make TYPE text"))

    yardwatch("backup", tmp_path / "backup.zip")
    assert yardwatch("restore", tmp_path / "backup.zip", "--replace").status == 0
    monkeypatch.setattr(opening, "migrate", an_upgrade)
    opening._create_or_upgrade(store)
    with store.read() as connection:
        assert connection.scalar(text("SELECT count(*) FROM public.mine")) == 4
        connection.execute(text(f"SET LOCAL ROLE {role}"))
        assert connection.scalar(text(f"SELECT count(*) FROM {SCHEMA}.prices")) == 4
        with pytest.raises(DBAPIError, match="permission denied"):
            connection.execute(text("SELECT url FROM yardwatch.sources"))


def test_the_manual_names_every_view(store, settings):
    with closing(sqlite3.connect(settings.home / "yardwatch.db")) as plain:
        views = [name for (name,) in plain.execute("SELECT name FROM sqlite_master WHERE type = 'view'")]
    assert views and all(f"| `{name}` |" in MANUAL.read_text() for name in views)
