import pytest

from crawl_assets.store.tables import passes, traversals
from tests.boards.market import ordinary_cars
from tests.market.drifting import drifting_market


def pick(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_the_market_has_a_row_a_model_and_counts_each_car_once(either_market):
    market = either_market
    market.cars({"price": price} for price in (20_000, 30_000, None, 1))
    market.car(price=40_000, vehicle_id="twice", model="HILUX")
    market.car(price=41_000, vehicle_id="twice", source="south")
    market.car(make="Mazda", model="CX-5", price=25_000)
    market.car(make=None, model=None, price=None)
    assert pick(market.board("market"), "make", "model", "live_cars", "median_price") == [
        ("Toyota", "HiLux", 5, 30_000),
        (None, None, 1, None),
        ("Mazda", "CX-5", 1, 25_000),
    ]


def test_currencies_are_never_mixed_and_an_unstated_one_is_the_usual(market):
    market.cars({"price": price} for price in (30_000, 32_000))
    market.car(price=34_000, currency=None)
    market.car(price=3_000_000, currency="JPY")
    figures = ("currency", "live_cars", "median_price")
    assert pick(market.board("market"), *figures) == [("AUD", 3, 32_000), ("JPY", 1, 3_000_000)]
    assert pick(market.board("yards"), *figures) == [("AUD", 4, 32_000)]


def test_one_foreign_listing_does_not_name_everyone_elses_currency(market):
    market.cars([{"currency": None}] * 30)
    market.car(currency="GBP")
    assert pick(market.board("market"), "currency", "live_cars") == [(None, 30), ("GBP", 1)]


@pytest.mark.parametrize("board", ["market", "yards"])
def test_a_lapse_is_never_counted_as_a_sale(market, board):
    for _ in range(6):
        market.lapsed()
    market.gone(age=10)
    market.gone(age=80, days_ago=31)
    market.car(age=2, opening_stock=True)
    assert pick(market.board(board), "live_cars", "arrived", "gone", "lapsed", "median_days_to_go") == [
        (1, 1, 1, 6, None)
    ]


def test_a_car_that_left_one_yard_has_not_left_the_market(market):
    market.gone(vehicle_id="v")
    market.car(vehicle_id="v", source="south")
    assert pick(market.board("market"), "live_cars", "gone") == [(1, 0)]
    assert pick(market.board("yards"), "source", "live_cars", "gone") == [("south", 1, 0), ("north", 0, 1)]


def test_time_to_go_allows_for_the_cars_still_waiting(market):
    for days in (2, 4, 6, 8, 10):
        market.gone(age=days + 1, days_ago=1)
    market.gone(age=2, days_ago=1, opening_stock=True)
    assert market.board("market")[0]["median_days_to_go"] == 6
    market.cars([{"age": 30}] * 4)
    assert market.board("market")[0]["median_days_to_go"] == 10
    market.cars([{"age": 30}] * 4)
    assert market.board("market")[0]["median_days_to_go"] is None


def test_the_price_trend_is_not_the_discounting_of_cars_that_wait(market):
    drifting_market(market, 0)
    assert market.board("market")[0]["price_trend_percent"] == pytest.approx(0, abs=1)


def test_the_price_trend_is_the_index_against_four_weeks_ago(market, yardwatch):
    drifting_market(market, -0.04)
    market.cars([{"model": "Corolla"}] * 14 + [{"model": "Camry", "age": 10}] * 20)
    weeks = yardwatch("trend", "--model", "hilux", "--format", "jsonl").rows
    trends = dict(pick(market.board("market"), "model", "price_trend_percent"))
    assert trends["HiLux"] == pytest.approx(100 * (weeks[-1]["index"] / weeks[-5]["index"] - 1), abs=0.2)
    assert trends == {"HiLux": pytest.approx(-3.7, abs=1.5), "Corolla": None, "Camry": None}


def test_a_source_that_has_just_joined_adds_no_cars_to_the_price_trend(market):
    market.cars([{"age": 60}] * 20 + [{"source": "south", "age": 3, "opening_stock": True}] * 50)
    assert pick(market.board("market"), "live_cars", "price_trend_percent", "index_cars") == [(70, 0, 20)]


def test_a_cheap_yard_shows_against_the_market(market):
    market.cars(ordinary_cars(300))
    market.cars(
        car | {"source": "south", "price": round(car["price"] * 0.85)} for car in ordinary_cars(20, seed=2)
    )
    market.cars(car | {"source": "tiny"} for car in ordinary_cars(2, seed=3))
    assert dict(pick(market.board("yards"), "source", "against_market_percent")) == {
        "north": pytest.approx(0, abs=2),
        "south": pytest.approx(-15, abs=3),
        "tiny": None,
    }


def test_every_enabled_source_has_a_row_with_its_last_crawl(either_market):
    market = either_market
    market.source("bare")
    market.car()
    with market.database.write() as connection:
        connection.execute(passes.insert(), {"id": 1, "job": "deep", "started_at": market.now})
        walk = {"source_id": market.source("north"), "pass_id": 1, "at": market.now, "method": "sitemap"}
        for outcome in ("complete", "failed"):
            connection.execute(
                traversals.insert(), walk | {"outcome": outcome, "urls": 1, "car_urls": 1, "note": ""}
            )
    assert pick(market.board("yards"), "source", "live_cars", "last_outcome", "last_read_at") == [
        ("north", 1, "failed", market.now),
        ("bare", 0, None, None),
    ]


def test_a_models_trend_is_the_same_whichever_models_are_fitted_with_it(market, monkeypatch):
    drifting_market(market, -0.04, on_sale=40)
    market.cars([{"model": "Corolla"}] * 20 + [{"model": "Camry"}] * 3)
    together = pick(market.board("market"), "model", "price_trend_percent")
    monkeypatch.setattr("crawl_assets.market.price_index.CARS_AT_ONCE", 1)
    assert pick(market.board("market"), "model", "price_trend_percent") == together
    assert dict(together)["Corolla"] == 0
