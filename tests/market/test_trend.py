from datetime import date

import pyarrow.parquet
import pytest

from tests.market.drifting import BLOCKED, DAYS, KINDS, STEP_DAY, drifting_market, errors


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


@pytest.mark.parametrize("kind", ["all listed on day one", "read monthly", "200 small yards"])
def test_the_weekly_index_holds_however_the_market_was_read(market, yardwatch, kind):
    level = drifting_market(market, -0.015, KINDS[kind], noise=0.04)
    found = errors(market, level, trend(yardwatch), "index")
    assert len(found) > 25
    assert max(map(abs, found)) < 2


@pytest.mark.parametrize("kind", ["5% step, all stock", "8% step, arrivals only"])
def test_a_real_step_is_not_blurred(market, yardwatch, kind):
    drifting_market(market, 0, KINDS[kind], on_sale=200, noise=0.04)
    rows = trend(yardwatch)
    week = sum(row["period"] <= market.day(DAYS - STEP_DAY) for row in rows) - 1
    before, after = rows[week - 1]["index"], rows[week + 1]["index"]
    assert (before, after / before) == (
        pytest.approx(100, abs=2),
        pytest.approx(1 + KINDS[kind].step, abs=0.015),
    )


def test_a_blocked_source_makes_no_lump_when_it_answers_again(either_market, yardwatch):
    level = drifting_market(either_market, 0, KINDS["3 of 5 yards blocked"], on_sale=200, noise=0.04)
    rows = trend(yardwatch)[1:-1]
    assert max(map(abs, errors(either_market, level, rows, "index"))) < 1.5
    assert max(row[name] for row in rows for name in ("arrived", "gone")) < 80  # 40 a week; the lump is 113
    assert min(row["live_cars"] for row in rows) > 130
    blocked = [either_market.day(DAYS - day + 7 * (day == BLOCKED[0])) for day in BLOCKED]
    assert all(bool(row["undated"]) <= (blocked[0] <= row["period"] <= blocked[1]) for row in rows)
    assert sum(row["undated"] for row in rows) > 100


def test_many_real_departures_on_one_day_stay_there(market, yardwatch):
    for car in stock(market, 12):
        market.gone(days_ago=10, **car)
    assert {(row["gone"], row["undated"]) for row in trend(yardwatch)} == {(0, 0), (12, 0)}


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


@pytest.mark.parametrize("arrivals", [{"age": 60}, {"age": 100, "opening_stock": True}])
@pytest.mark.parametrize("weekday", range(7))
def test_a_cut_of_every_price_moves_the_index(market, yardwatch, arrivals, weekday):
    for fields in (arrivals, arrivals | {"age": 100}):
        for car in stock(market, 16, **fields | {"age": fields["age"] + weekday}):
            name = market.car(**car | {"price": car["price"] * 0.9})
            market.event(name, "listed", car["age"], price=car["price"])
            market.event(
                name, "price_changed", 20 + weekday, price=car["price"] * 0.9, previous_price=car["price"]
            )
    assert trend(yardwatch)[-1]["index"] == pytest.approx(90, abs=0.5)


def test_one_yards_sale_is_not_the_markets(market, yardwatch):
    for source in ("south", "east"):
        market.cars(stock(market, 16, source))
    for car in stock(market, 16):
        market.repriced(
            market.car(**car | {"price": car["price"] * 0.9}), 20, car["price"], car["price"] * 0.9
        )
    assert {round(row["index"]) for row in trend(yardwatch)} == {100}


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


@pytest.mark.parametrize("place", [("--state", "WA"), ("--near", "Midland")])
def test_cars_left_out_for_want_of_a_place_are_counted_aloud(market, yardwatch, place):
    market.car(location="Midland, WA")
    market.car(location="Richmond, VIC")
    market.gone(year=2010)
    assert "Left out" not in yardwatch("trend", *place, "--min-year", "2015").err
    market.gone()
    assert "Left out 1 listing " in yardwatch("trend", *place, "--min-year", "2015").err


def test_since_begins_with_a_whole_period_and_no_match_says_so(market, yardwatch):
    drifting_market(market, 0)
    whole, recent = trend(yardwatch), trend(yardwatch, "--since", "20d")
    for name in ("period", "live_cars", "arrived", "gone", "median_price"):
        assert [row[name] for row in recent] == [row[name] for row in whole[-len(recent) :]]
    assert (len(recent) in (3, 4), recent[0]["index"]) == (True, 100)
    assert "No car matches" in yardwatch("trend", "--make", "Kia").err


@pytest.mark.parametrize(
    ("fields", "index"),
    [({"age": 0}, 100), ({"age": -3}, 100), ({"price": None}, None), ({"odometer_km": None}, None)],
)
def test_a_market_with_next_to_no_history_still_has_its_row(market, yardwatch, fields, index):
    market.cars(stock(market, 20, **fields))
    assert trend(yardwatch)[-1]["index"] == index
    assert market.board("market")[0]["price_trend_percent"] is None


@pytest.mark.parametrize(("arrivals", "index"), [(3, 100), (30, 88)])
def test_a_few_cheap_arrivals_are_no_step_in_the_index_but_many_are(market, yardwatch, arrivals, index):
    market.cars({"age": 8 + number / 4, "price": 30_000 + number % 7 * 100} for number in range(300))
    market.cars([{"age": 0.001, "price": 26_700}] * arrivals)
    assert yardwatch("trend", "--format", "jsonl").rows[-1]["index"] == pytest.approx(index, abs=2)


def test_a_few_foreign_cars_of_one_model_do_not_name_its_currency(either_market, yardwatch):
    market = either_market
    market.cars(stock(market, 10, model="Corolla"))
    market.cars(stock(market, 5, "south", currency=None, price=20_000))
    market.cars(stock(market, 2, "kiwi", currency="NZD", price=90_000))
    for options, cars, median in ((("--model", "hilux"), 5, 20_000), (("--source", "kiwi"), 2, None)):
        last = trend(yardwatch, *options)[-1]
        assert (last["priced_cars"], last["median_price"]) == (cars, median)
    exported = yardwatch("export", "listings", "--source", "south", "--currency", "AUD", "--format", "jsonl")
    assert len(exported.rows) == 5


def test_a_trend_in_parquet_has_the_same_rows(market, yardwatch, tmp_path):
    market.cars(stock(market, 20))
    assert yardwatch("trend", "--output", tmp_path / "trend.parquet").status == 0
    assert pyarrow.parquet.read_table(tmp_path / "trend.parquet").to_pylist() == trend(yardwatch)
