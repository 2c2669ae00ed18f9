import pytest

from crawl_assets.boards.catalogue import BOARDS
from tests.boards.market import fair_price, ordinary_cars


def test_new_arrivals_are_the_last_weeks_cars_newest_first(either_market):
    market = either_market
    market.car("six days", age=6.9)
    market.car("today", age=0.1)
    market.car("eight days", age=7.1)
    market.car("opening stock", age=1, opening_stock=True)
    market.gone("came and went", age=3)
    market.event(market.car("relisted", age=5), "relisted", 1)
    market.event(market.car("moved", age=5), "moved", 1)
    market.event(market.car("old, and moved", age=9), "moved", 1)
    assert market.ids("new_arrivals") == ["today", "moved", "six days"]


def test_a_car_already_known_elsewhere_is_no_new_arrival(either_market):
    market = either_market
    market.car(vehicle_id="live there", source="south", age=30)
    market.gone(vehicle_id="long gone there", source="south", age=300, days_ago=200)
    market.car(vehicle_id="opening stock there", source="south", age=1, opening_stock=True)
    market.car(vehicle_id="new to both", source="south", age=1)
    for vehicle in ("live there", "long gone there", "opening stock there", "new to both"):
        market.car(vehicle_id=vehicle, age=2)
    assert [(row["vehicle_id"], row["source"]) for row in market.board("new_arrivals")] == [
        ("new to both", "north")
    ]


def test_a_price_drop_is_a_recent_cut_that_still_stands(either_market):
    market = either_market
    market.repriced(market.car("small", price=29_000), 1, 30_000, 29_000)
    market.repriced(market.car("large", price=24_000), 13.9, 30_000, 24_000)
    market.repriced(market.car("old", price=24_000), 14.1, 30_000, 24_000)
    market.repriced(market.car("raised", price=31_000), 1, 30_000, 31_000)
    market.repriced(market.car("undone", price=30_000), 3, 30_000, 25_000)
    market.repriced("undone", 2, 25_000, 30_000)
    market.repriced(market.car("now poa", price=None, poa=True), 3, 30_000, 25_000)
    market.repriced(market.car("now on another basis", price=24_100), 3, 30_000, 25_000)
    market.repriced(market.car("placeholder", price=1), 3, 30_000, 1)
    market.repriced(market.gone("gone", price=25_000), 3, 30_000, 25_000)
    rows = market.board("price_drops")
    assert [(row["listing_id"], row["previous_price"], row["drop"], row["drop_percent"]) for row in rows] == [
        ("large", 30_000, 6_000, 20.0),
        ("small", 30_000, 1_000, 3.3),
    ]


def test_cuts_in_the_window_add_up_and_a_slip_or_a_flap_is_none(market):
    for name, prices in {
        "twice": {20: 32_000, 15: 30_000, 9: 25_000, 1: 24_900},
        "raised first": {20: 30_000, 9: 35_000, 1: 33_000},
        "mended": {9: 246_900, 1: 24_690},
        "mistyped": {9: 29_990, 1: 2_999},
        "flapping": {9: 30_000, 1.5: 29_000, 1: 30_000, 0.5: 29_000},
    }.items():
        market.car(name, price=[*prices.values()][-1])
        for place, (days_ago, price) in enumerate(prices.items()):
            market.event(name, "price_changed" if place else "listed", days_ago, price=price)
    rows = market.board("price_drops")
    assert [(row["listing_id"], row["previous_price"], row["drop"]) for row in rows] == [
        ("twice", 30_000, 5_100),
        ("raised first", 35_000, 2_000),
    ]


def test_a_car_has_its_lowest_sure_price_on_every_board(market):
    market.car("older", vehicle_id="v", age=5, price=31_000)
    market.repriced(market.car("cut", vehicle_id="v", source="south", age=3, price=28_000), 1, 30_000, 28_000)
    market.car("unread", vehicle_id="v", source="west", age=4.5, price=20_000, last_read_at=market.ago(4))
    for board in ("new_arrivals", "price_drops", "days_on_yard"):
        [row] = market.board(board)
        assert (row["listing_id"], row["price"], row["first_seen"]) == ("cut", 28_000, market.ago(5))


def test_a_car_in_doubt_is_marked_and_in_time_is_no_arrival(market):
    market.car("lately", age=5, doubt="its index lacks it", doubt_since=market.ago(1.9))
    market.car("long", age=5, doubt="its index lacks it", doubt_since=market.ago(2.1))
    market.car("bike", age=5, category="motorcycle")
    assert market.ids("new_arrivals") == ["lately"]
    assert [row["doubt"] for row in market.board("days_on_yard")] == ["its index lacks it"] * 2


def test_a_cut_seen_at_a_cars_new_address_belongs_to_the_listing_it_joined(either_market):
    market = either_market
    market.car("old", price=28_000)
    market.repriced(market.car("new", price=28_000, merged_into="old"), 1, 30_000, 28_000)
    assert market.ids("price_drops") == ["old"]


def test_recently_gone_holds_only_delisted_cars_each_with_its_latest_evidence(either_market):
    market = either_market
    market.gone("yesterday", age=11, evidence="The page says SOLD")
    market.event("yesterday", "delisted", 8, evidence="an earlier 404")
    market.gone("last week", days_ago=13.9)
    market.gone("too long ago", days_ago=14.1)
    market.lapsed("lapsed")
    market.car("held", held_since=market.ago(1), gone_since=market.ago(1))
    market.gone(vehicle_id="still advertised")
    market.car(vehicle_id="still advertised", source="south")
    rows = market.board("recently_gone")
    assert [(row["listing_id"], row["evidence"]) for row in rows] == [
        ("yesterday", "The page says SOLD"),
        ("last week", "404 Not Found"),
    ]
    assert rows[0]["days_on_yard"] == 9


def test_a_car_gone_from_two_sites_is_one_row_dated_by_the_last(market):
    market.gone("first", vehicle_id="v", days_ago=5)
    market.gone("last", vehicle_id="v", days_ago=2, source="south")
    market.lapsed(vehicle_id="v", source="west")
    assert market.ids("recently_gone") == ["last"]


def test_the_age_of_opening_stock_is_only_a_least_age(either_market):
    market = either_market
    market.car("seen arriving", age=3.5)
    market.car("already there", age=20.5, opening_stock=True)
    rows = market.board("days_on_yard")
    assert [(row["listing_id"], row["days_on_yard"], row["at_least"]) for row in rows] == [
        ("already there", 20, True),
        ("seen arriving", 3, False),
    ]


def test_a_car_on_several_sites_is_one_row_that_names_the_others(market):
    for source, age in (("north", 5), ("south", 9), ("west", 2)):
        market.repriced(market.car(source, vehicle_id="v", source=source, age=age), 1, 31_000, 30_000)
    [row] = market.board("days_on_yard")
    assert (row["source"], row["days_on_yard"]) == ("south", 9)
    assert row["also_at"] == "https://north.example/north https://west.example/west"
    assert len(market.board("price_drops")) == 1


def test_disabled_sources_and_merged_rows_are_on_no_board(either_market):
    market = either_market
    market.source("off", enabled=False)
    market.repriced(market.car(source="off", age=1), 0.5, 35_000, 30_000)
    market.gone(source="off")
    market.car(age=1, merged_into="another")
    market.gone(merged_into="another")
    assert {name: each.rows for name, each in market.publish().items()} == dict.fromkeys(BOARDS, 0) | {
        "yards": 1
    }
    assert market.board("yards")[0]["live_cars"] == 0


def test_cars_that_tie_are_ordered_by_source_and_url(either_market):
    for source, name in (("south", "a"), ("north", "c"), ("north", "B"), ("north", "b")):
        either_market.car(name, source=source, age=1)
    assert either_market.ids("new_arrivals") == either_market.ids("days_on_yard") == ["B", "b", "c", "a"]


def test_best_value_leads_with_the_real_bargain_and_leaves_out_false_ones(market):
    market.cars(ordinary_cars(300))
    cheap = round(fair_price() * 0.7)
    older = {"year": 2016, "price": round(fair_price(year=2016) * 0.75)}
    market.car("bargain", price=round(fair_price() * 0.75), vehicle_id="v")
    market.car("bargain, dearer", price=round(fair_price() * 0.8), vehicle_id="v", source="south")
    false_bargains = [
        market.car("write-off", price=cheap, written_off=True, vehicle_id="wreck"),
        market.car("write-off, unsaid", price=cheap - 1, vehicle_id="wreck", source="south"),
        market.car("reserved", price=cheap, reserved=True),
        market.car("in doubt", **older, doubt="its index lacks it", doubt_since=market.now),
        market.car("long unread", **older, last_read_at=market.ago(11)),
        market.car("new", price=cheap, condition="new"),
        market.car("placeholder", price=1),
        market.car("deposit", price=2_000),
        market.car("no odometer", price=cheap, odometer_km=1),
        market.car("worn out", price=round(fair_price(odometer_km=320_000) * 0.7), odometer_km=320_000),
        market.car("other currency", price=cheap, currency="GBP"),
        market.car("unknown model", price=cheap, model="Century"),
        market.gone("gone", price=cheap),
        "bargain, dearer",
    ]
    rows = market.board("best_value")
    assert rows[0]["listing_id"] == "bargain"
    assert rows[0]["price"] < rows[0]["low"] < fair_price()
    assert not {row["listing_id"] for row in rows} & set(false_bargains)
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    assert all(row["saving"] == row["estimate"] - row["price"] > 0 for row in rows)


@pytest.mark.parametrize(
    ("facts", "is_believed"),
    [
        ({}, True),
        ({"variant": None}, False),
        ({"variant": "(4X4)"}, False),
        ({"variant": "Banana"}, False),
        ({"year": 2012, "odometer_km": 340}, False),
        ({"year": 2012, "odometer_km": 14_000}, False),
        ({"year": 2012, "odometer_km": 140_000}, True),
    ],
)
def test_a_bargain_needs_a_badge_that_others_have_and_a_believable_odometer(market, facts, is_believed):
    market.cars(ordinary_cars(300))
    market.car("car", **facts, price=round(fair_price(**facts | {"variant": "Sport"}) * 0.75))
    best = market.ids("best_value")
    assert ("car" in best) == is_believed
    assert len(best) < 30


def test_a_model_that_has_no_badges_may_still_be_a_bargain(market):
    market.cars(car | {"variant": None} for car in ordinary_cars(300) if car["variant"] == "Sport")
    market.car("car", variant=None, price=round(fair_price() * 0.75))
    assert market.ids("best_value")[0] == "car"


def test_a_car_is_where_its_page_says_or_else_where_its_dealer_is(either_market):
    market = either_market
    market.source("north", suburb="WANGARA", postcode="6065")
    market.source("hub", kind="marketplace", suburb="Richmond", state="VIC")
    for name, location in (("a", None), ("b", "12 Main St, Victoria Park WA 6100"), ("c", "ALBURY, NSW")):
        market.car(name, location=location)
    market.car("d", source="hub")
    assert {row["listing_id"]: (row["suburb"], row["state"]) for row in market.board("days_on_yard")} == {
        "a": ("Wangara", "WA"),
        "b": ("Victoria Park", "WA"),
        "c": ("Albury", "NSW"),
        "d": (None, None),
    }
