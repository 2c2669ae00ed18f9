from datetime import date

import pytest

from tests.market.drifting import drifting_market, errors


def trend(yardwatch, *options):
    rows = yardwatch("trend", *options, "--format", "jsonl").rows
    return [row | {"period": date.fromisoformat(row["period"])} for row in rows]


def stock(market, count, source="north", **fields):
    return [
        {"source": source, "year": 2015 + n % 8, "price": 20_000 + n % 8 * 2000, "age": 60} | fields
        for n in range(count)
    ]


@pytest.mark.parametrize("drift", [-0.015, 0, 0.02])
def test_the_index_follows_the_drift_and_not_the_mix_or_the_discounts(market, yardwatch, drift):
    level = drifting_market(market, drift, noise=0.04)
    rows = trend(yardwatch, "--model", "hilux", "--by", "month")
    assert len(errors(market, level, rows, "index")) >= 6
    assert max(map(abs, errors(market, level, rows, "index"))) < 2
    assert max(map(abs, errors(market, level, rows, "median_price"))) > 10
    assert all(20 < row["days_supply"] < 55 for row in rows[1:-1])


def test_a_source_that_joins_or_lapses_moves_nothing(either_market, yardwatch):
    market = either_market
    market.cars(stock(market, 24, opening_stock=True))
    market.cars(
        [car | {"price": car["price"] * 1.2} for car in stock(market, 24, "dear", age=25, opening_stock=True)]
    )
    for car in stock(market, 24, "cheap", opening_stock=True):
        name = market.lapsed(days_ago=10, **car | {"price": car["price"] * 0.8})
        market.event(name, "listed", 60, price=car["price"] * 0.8)
        market.event(name, "lapsed", 10, price=car["price"] * 0.8)
    rows = trend(yardwatch)
    assert {(round(row["index"]), row["arrived"], row["gone"]) for row in rows} == {(100, 0, 0)}
    assert (rows[0]["live_cars"], max(row["live_cars"] for row in rows), rows[-1]["live_cars"]) == (
        48,
        72,
        48,
    )


def test_a_cut_of_every_price_moves_the_index(market, yardwatch):
    for age in (60, 100):
        for car in stock(market, 16, age=age):
            name = market.car(**car | {"price": car["price"] * 0.9})
            market.event(name, "listed", age, price=car["price"])
            market.event(name, "price_changed", 20, price=car["price"] * 0.9, previous_price=car["price"])
    assert trend(yardwatch)[-1]["index"] == pytest.approx(90, abs=0.5)


def test_sources_that_never_overlap_cannot_be_compared(market, yardwatch):
    for car in stock(market, 16):
        market.gone(days_ago=40, **car)
    market.cars(stock(market, 16, "south", age=20))
    rows = trend(yardwatch)
    assert (rows[0]["index"], rows[-1]["index"], rows[-1]["index_cars"]) == (100, None, 16)


def test_a_car_at_two_yards_arrives_once_and_goes_with_its_last_listing(market, yardwatch):
    market.gone(days_ago=30, age=50, vehicle_id="one")
    market.gone(days_ago=10, age=40, vehicle_id="one", source="south")
    market.car(category="motorcycle")
    rows = trend(yardwatch)
    assert [sum(row[name] for row in rows) for name in ("arrived", "gone")] == [1, 1]
    assert [row["live_cars"] for row in rows if row["gone"]] == [0]
    assert {
        (row["live_cars"] < 2, row["median_price"], row["index"], row["days_supply"]) for row in rows
    } == {(True, None, None, None)}
    assert {row["period"].weekday() for row in rows} == {0}


def test_since_begins_with_a_whole_period_and_no_match_says_so(market, yardwatch):
    drifting_market(market, 0)
    whole, recent = trend(yardwatch), trend(yardwatch, "--since", "20d")
    for name in ("period", "live_cars", "arrived", "gone", "median_price"):
        assert [row[name] for row in recent] == [row[name] for row in whole[-len(recent) :]]
    assert (len(recent) in (3, 4), recent[0]["index"]) == (True, 100)
    assert "No car matches" in yardwatch("trend", "--make", "Kia").err
