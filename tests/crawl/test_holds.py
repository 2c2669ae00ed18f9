"""When too much looks gone at once, the site is doubted before the cars are."""

import pytest

from tests.dealers import advert
from tests.webserver import Response


def lose(dealer, count, first=0):
    for number in range(first, first + count):
        dealer.remove(number)


@pytest.mark.parametrize(("cars", "gone", "held"), [(19, 10, 10), (20, 10, 0), (10, 9, 0)])
def test_a_hold_takes_over_half_and_at_least_ten(watch, cars, gone, held):
    lose(watch.crawled_dealer(cars), gone)
    watch.deep()
    assert (watch.held(), len(watch.listings("delisted"))) == (held, gone - held)


def test_a_car_is_held_when_no_other_car_answers(watch):
    dealer = watch.crawled_dealer(3)
    dealer.site.routes |= dict.fromkeys(dealer.cars, Response(503))
    dealer.remove(0, Response(404))
    watch.deep()
    assert (watch.held(), watch.news()) == (1, [])


@pytest.mark.parametrize(("cars", "left"), [(2, 0), (12, 0), (12, 1)])
@pytest.mark.parametrize("comes_back", [True, False])
def test_a_site_that_loses_nearly_every_car_has_two_days_to_come_back(watch, cars, left, comes_back):
    dealer = watch.crawled_dealer(cars + left)
    lose(dealer, cars)
    for _ in range(4):
        watch.half_days(1)
        assert (watch.news(), watch.in_doubt(), watch.failing()) == ([], cars, set())
    for number in range(1, cars) if comes_back else ():
        dealer.add(advert(number))
    watch.half_days(1)
    assert watch.news() == ["delisted"] * (1 if comes_back else cars)
    assert all(each["corroboration"] for each in watch.events() if each["kind"] == "delisted")
    assert (watch.in_doubt(), watch.failing()) == (0, set())


@pytest.mark.parametrize(("cars", "half_days", "held"), [(14, 1, 11), (11, 3, 0)])
def test_new_cars_do_not_water_down_a_mass_delisting(watch, cars, half_days, held):
    dealer = watch.crawled_dealer(cars)
    lose(dealer, 11)
    for number in range(30, 50):
        dealer.add(advert(number))
    watch.half_days(half_days)
    assert (watch.held(), watch.news()) == (held, ["listed"] * 20)


@pytest.mark.parametrize(("hours", "held"), [(12, 5), (25, 0)])
def test_delistings_add_up_over_a_day(watch, hours, held):
    dealer = watch.crawled_dealer(16)
    lose(dealer, 6)
    watch.deep()
    watch.wait(hours=hours)
    lose(dealer, 5, first=6)
    watch.deep()
    assert watch.held() == held


def test_held_cars_go_when_corroborated_six_hours_later_and_their_pages_agree(either_watch):
    dealer = either_watch.crawled_dealer(14)
    lose(dealer, 12)
    either_watch.deep()
    either_watch.wait(hours=5, minutes=55)
    either_watch.deep()
    assert (either_watch.held(), either_watch.news()) == (12, [])
    dealer.add(advert(0))
    dealer.site.routes[dealer.add(advert(1))] = Response(503)
    either_watch.wait(minutes=10)
    either_watch.deep()
    assert (either_watch.held(), either_watch.news()) == (1, ["delisted"] * 10)
    assert "12 of its 14 cars" in either_watch.events()[-1]["evidence"]
    assert either_watch.events()[-1]["corroboration"]


def test_a_site_that_answers_404_to_everything_loses_no_car_and_rings_if_it_lasts(watch):
    dealer = watch.crawled_dealer(6)
    dealer.everything = Response(404)
    watch.daily_rotation()
    watch.wait(hours=12)
    watch.deep()
    assert (watch.held(), "mass_delisting" in watch.failing()) == (6, False)
    watch.wait(hours=12)
    watch.deep()
    assert "mass_delisting" in watch.failing()
    dealer.everything = None
    watch.rotation()
    assert (watch.held(), watch.news()) == (0, [])


@pytest.mark.parametrize("labels", [{}, {"vin": None, "stock": None}])
def test_every_url_showing_one_cached_car_is_held_and_then_forgotten(watch, labels):
    dealer = watch.crawled_dealer([advert(number, **labels) for number in range(14)])
    dealer.site.routes |= dict.fromkeys(dealer.cars, advert(0, **labels).html())
    watch.daily_rotation()
    watch.deep()
    assert watch.held() == 13
    dealer.site.routes.clear()
    watch.deep()
    assert (watch.held(), watch.news(), len(watch.listings("live"))) == (0, [], 14)


def test_a_visit_cut_short_does_not_delist_the_start_of_a_mass(watch):
    dealer = watch.crawled_dealer(20)
    paths = sorted(dealer.remove(number) for number in range(16))
    dealer.site.routes[paths[3]] = Response(429, headers={"Retry-After": "600"})
    watch.deep()
    assert watch.news() == []
    del dealer.site.routes[paths[3]]
    watch.wait(hours=1)
    watch.rotation()
    assert (watch.held(), watch.news()) == (16, [])


def test_the_operator_can_release_a_hold(either_watch, yardwatch):
    dealer = either_watch.crawled_dealer(14)
    lose(dealer, 11)
    either_watch.deep()
    assert yardwatch("status", "--format", "jsonl").rows[0]["concern"] == "held"
    assert yardwatch("holds", "list", "--format", "jsonl").rows[0]["cars"] == 11
    assert yardwatch("holds", "release", dealer.key).status == 0
    assert either_watch.news() == ["delisted"] * 11
    assert "released by the operator" in either_watch.events()[-1]["evidence"]
    assert yardwatch("holds", "release", dealer.key).status == 2


def test_dismissed_cars_are_not_then_delisted_a_few_at_a_time(watch, yardwatch):
    dealer = watch.crawled_dealer(14)
    lose(dealer, 11)
    watch.deep()
    assert yardwatch("holds", "dismiss", dealer.key).status == 0
    assert watch.held() == 0
    watch.wait(hours=7)
    watch.rotation()
    assert (watch.held(), watch.news()) == (11, [])
