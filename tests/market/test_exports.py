"""Any day's market, every price, and typed files."""

import sqlite3
from dataclasses import replace
from datetime import timedelta

import pyarrow.parquet
import pytest

from crawl_assets.boards.catalogue import BOARD_NAMES
from crawl_assets.listings.price_history import histories
from crawl_assets.market.exports import LISTINGS_AT_ONCE
from crawl_assets.practice.habits import Habit
from crawl_assets.practice.market import Market
from crawl_assets.practice.web import PracticeWeb
from crawl_assets.practice.yards import IndexStyle, WhenSold
from crawl_assets.store.tables import listings
from resources.clock import Clock
from tests.endurance.truth import wrong_listings


def rows(yardwatch, *arguments):
    result = yardwatch("export", *arguments, "--format", "jsonl")
    assert result.status == 0, result.err
    return result.rows


@pytest.fixture
def story(either_market):
    """A HiLux that is cut, moved, withheld and taken down; and a Ranger that nothing befalls."""
    market = either_market
    market.car("hilux", age=30, status="delisted", ended_at=market.ago(5), price=None, poa=True)
    market.event("hilux", "listed", 30, price=30_000)
    market.event("hilux", "price_changed", 20, price=28_000, previous_price=30_000)
    market.event("hilux", "moved", 15, price=28_000, previous_url="https://north.example/old")
    market.event("hilux", "terms_changed", 10, poa=True)
    market.event("hilux", "delisted", 5, poa=True)
    market.car("ranger", make="Ford", model="Ranger", age=22, price=41_000)
    market.event("ranger", "listed", 22, price=41_000)
    return market


def test_a_listing_is_as_it_stood_then(story, yardwatch):
    def at(days, *filters):
        found = rows(yardwatch, "listings", "--at", story.ago(days).isoformat(), *filters)
        return [
            (row["url"].rpartition("/")[2], row["status"], row["price"], bool(row["ended_at"]))
            for row in found
        ]

    assert at(31) == []
    assert at(25) == [("old", "live", 30_000, False)]
    assert at(12) == [("hilux", "live", 28_000, False), ("ranger", "live", 41_000, False)]
    assert at(7, "--make", "toyota") == [("hilux", "live", None, False)]
    assert at(1, "--model", "hilux") == [("hilux", "delisted", None, True)]
    assert (at(25, "--max-price", "29k"), len(at(18, "--max-price", "29k"))) == ([], 1)


def test_every_price_has_its_beginning_and_end(story, yardwatch):
    prices = rows(yardwatch, "prices")
    assert [(row["price"], row["poa"]) for row in prices] == [
        (30_000, False),
        (28_000, False),
        (None, True),
        (41_000, False),
    ]
    assert [row["ended_at"] for row in prices[:2]] == [row["began_at"] for row in prices[1:3]]
    assert [bool(row["ended_at"]) for row in prices[2:]] == [True, False]


def test_since_gives_only_what_has_changed(story, yardwatch):
    assert [row["kind"] for row in rows(yardwatch, "events", "--since", "12d")] == [
        "terms_changed",
        "delisted",
    ]
    assert [row["price"] for row in rows(yardwatch, "prices", "--since", "12d")] == [28_000, None]
    assert [row["listing_id"] for row in rows(yardwatch, "listings", "--since", "12d")] == ["hilux"]
    assert [len(rows(yardwatch, "board", "days_on_yard", "--since", ago)) for ago in ("12d", "23d")] == [0, 1]
    assert [row["kind"] for row in rows(yardwatch, "events", "--source", "north", "--make", "Ford")] == [
        "listed"
    ]


def test_every_day_of_a_month_is_rebuilt_as_the_market_had_it(watch, yardwatch):
    decks = {"index_styles": [IndexStyle.FLAT], "when_sold": [WhenSold.GONE], "habits": [Habit.SLIPS, None]}
    market = Market(5, 2, 12, even=True, mean_stay_days=20, **decks)
    days = [market.start + timedelta(days=day) for day in range(30)]
    with PracticeWeb(market, page_kb=10) as web:
        for yard in market.yards:
            watch.add_source(yard.key, web.url(yard))
        for day in days:
            web.set_time(day)
            watch.settings = replace(watch.settings, clock_offset=Clock.showing(day).offset)
            watch.deep(reread=True)
    for day in days:
        then = rows(yardwatch, "listings", "--at", (day + timedelta(hours=1)).isoformat())
        assert wrong_listings(market, day, then) == []


@pytest.mark.parametrize("is_empty", [False, True])
def test_parquet_has_the_same_rows_in_real_types(watch, yardwatch, tmp_path, is_empty):
    if not is_empty:
        watch.crawled_dealer(6).remove(1)
        watch.deep()
    file = tmp_path / "rows.parquet"
    for what in ("sources", "events", "prices", *(f"board {name}" for name in BOARD_NAMES), "listings"):
        assert yardwatch("export", *what.split(), "--output", file).status == 0
        table, plain = pyarrow.parquet.read_table(file), rows(yardwatch, *what.split())
        for typed, row in zip(table.to_pylist(), plain, strict=True):
            numbers = {name: value for name, value in row.items() if not isinstance(value, str)}
            assert {name: typed[name] for name in numbers} == numbers
    types = [str(table.schema.field(name).type) for name in ("price", "poa", "ended_at", "stock_number")]
    assert types == ["int64", "bool", "timestamp[us, tz=UTC]", "string"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("listings --format parquet", "--output"),
        ("listings --output rows.xyz", "--format"),
        ("listings --output /no/such/rows.csv", "Cannot write"),
        ("listings --at 01/02/2026", "2026-03-05"),
        ("listings --at 9d --since 2d", "later than"),
        ("board market --make Kia", "not cars"),
    ],
)
def test_bad_input_gets_one_line(yardwatch, arguments, named):
    result = yardwatch("export", *arguments.split())
    assert (result.status, result.err.count("\n"), named in result.err) == (2, 1, True)


def test_a_full_batch_of_histories_is_within_sqlites_usual_limit_on_values(market):
    market.event(market.car("0"), "listed", 40, price=30_000)
    with market.database.read() as connection:
        # Some builds allow far more.
        connection.connection.driver_connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 32_766)
        found = histories(connection, listings.c.id.in_(list(map(str, range(LISTINGS_AT_ONCE)))))
        assert [each.listing_id for each in found] == ["0"]
