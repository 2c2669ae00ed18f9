import os
import subprocess
import sys
from collections import Counter
from datetime import datetime, timedelta
from statistics import median

import pytest

from crawl_assets.practice.market import DEFAULT_START as START
from crawl_assets.practice.market import Market
from crawl_assets.practice.yards import IndexStyle, Style, WhenSold


def day(number):
    return START + timedelta(days=number)


def everything(market, until):
    return [car for yard in market.yards for car in market.cars(yard, until)]


def test_a_seed_gives_the_same_market_in_another_process():
    script = (
        "from datetime import timedelta; from crawl_assets.practice.market import Market;"
        "m = Market(7, 9, marketplace_cars=30);"
        "print([(yard, m.cars(yard, m.start + timedelta(days=60))) for yard in m.yards])"
    )
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    market = Market(7, 9, marketplace_cars=30)
    assert printed.strip() == str([(yard, market.cars(yard, day(60))) for yard in market.yards])


def test_another_seed_gives_another_market():
    assert everything(Market(1, 2), START) != everything(Market(2, 2), START)


def test_the_order_of_questions_does_not_change_the_answers():
    asked_late_first = Market(1, 8, marketplace_cars=40)
    asked_late_first.cars(asked_late_first.yards[-1], day(400))
    assert everything(asked_late_first, day(10)) == everything(Market(1, 8, marketplace_cars=40), day(10))


def test_yards_have_distinct_keys_even_when_the_names_run_out():
    assert len({yard.key for yard in Market(1, 1300, marketplace_cars=1).yards}) == 1301


def test_six_yards_show_every_habit():
    yards = Market(3, 6).yards
    assert {yard.style for yard in yards} == set(Style)
    assert {yard.index_style for yard in yards} == set(IndexStyle)
    assert {yard.when_sold for yard in yards} == set(WhenSold)


def test_yards_vary_in_size_unless_asked_to_be_even():
    uneven, even = Market(1, 20, cars=10), Market(1, 20, cars=10, even=True)
    assert len({len(uneven.stock(yard, START)) for yard in uneven.yards}) > 3
    assert {len(even.stock(yard, START)) for yard in even.yards} == {10}


def test_a_stock_number_is_never_used_twice_in_a_yard():
    market = Market(1, 16, marketplace_cars=300)
    for yard in market.yards:
        numbers = [car.stock_number for car in market.cars(yard, day(120))]
        assert len(numbers) == len(set(numbers))


@pytest.mark.parametrize("first", [0, 50])
def test_a_few_percent_of_stock_arrives_is_cut_and_sells_each_day(first):
    cars = everything(Market(1, 50), day(first + 10))
    car_days = 10 * sum(car.for_sale_at(day(first)) for car in cars)
    for moments in (
        [car.arrived_at for car in cars],
        [cut.at for car in cars for cut in car.cuts],
        [car.sold_at for car in cars],
    ):
        assert 0.015 < sum(day(first) < at <= day(first + 10) for at in moments) / car_days < 0.05


def test_a_few_cars_are_bargains_reserved_or_priced_on_application():
    cars = everything(Market(1, 50), START)
    for few in (lambda car: car.bargain, lambda car: car.poa, lambda car: car.is_reserved_at(START)):
        assert 0.005 < sum(map(few, cars)) / len(cars) < 0.06


def test_a_cut_lowers_the_price_at_its_moment_while_the_car_is_for_sale():
    for car in everything(Market(1, 10), day(30)):
        for cut in car.cuts:
            assert car.for_sale_at(cut.at)
            assert car.price_at(cut.at) == cut.price < car.price_at(cut.at - timedelta(seconds=1))


def test_older_cars_and_lesser_models_cost_less():
    cars = [car for car in everything(Market(1, 100), START) if not car.poa]

    def typical(model, years):
        return median(car.first_price for car in cars if car.model == model and car.year in years)

    assert typical("HiLux", range(2021, 2026)) > typical("HiLux", range(2010, 2018))
    assert typical("HiLux", range(2021, 2026)) > typical("i30", range(2021, 2026))


def test_a_dealer_group_and_the_marketplace_list_some_cars_again():
    market = Market(1, 8, even=True, marketplace_cars=60)
    *dealers, marketplace = [
        {car.stock_number for car in market.stock(yard, day(40))} for yard in market.yards
    ]
    assert dealers[6] & dealers[7]
    assert not dealers[0] & dealers[1]
    assert marketplace & dealers[0]
    assert marketplace - set().union(*dealers)


def test_listings_that_share_a_stock_number_are_one_car():
    cars = everything(Market(1, 16, marketplace_cars=90), day(40))
    facts = {(car.stock_number, car.title, car.odometer_km, car.cuts, car.sold_at) for car in cars}
    assert max(Counter(number for number, *_ in facts).values()) == 1


def test_a_start_without_a_time_zone_is_refused():
    with pytest.raises(ValueError, match="time zone"):
        Market(1, 1, start=datetime.fromisoformat("2026-01-01"))
