"""A car is one listing, however its URL or its identifiers vary."""

import itertools

import pytest

from tests.dealers import Dealer, advert
from tests.webserver import Raw, redirect, serving

BARE = {"vin": None, "stock": None}


@pytest.mark.parametrize("form", ["?utm_campaign={}", "?PHPSESSID={}", ";jsessionid={}", "?zq={}"])
@pytest.mark.parametrize("has_list", [False, True])
def test_a_changing_value_in_car_urls_makes_no_listing_and_hides_no_sale(watch, form, has_list):
    values = itertools.count(48_000)
    cars = [advert(number, **BARE) for number in range(4)]
    dealer = watch.crawled_dealer(cars, has_list=has_list, link=lambda path: path + form.format(next(values)))
    watch.half_days(3)
    assert (set(watch.news()) - {"moved"}, len(watch.listings()), watch.in_doubt()) == (set(), 4, 0)
    dealer.remove(1)
    dealer.add(advert(9, **BARE))
    watch.half_days(1)
    assert sorted(watch.news()) == ["delisted", "listed"]


@pytest.mark.parametrize("labels", [{}, BARE])
def test_cars_told_apart_only_by_a_value_in_their_urls_are_not_copies(watch, labels):
    dealer = watch.dealer(0)
    for number in (0, 8, 16):  # one model and year
        dealer.add(advert(number, km=50_000 + number, **labels), f"/vehicle?id={7000 + number}")
    watch.half_days(2)
    assert watch.news() == ["listed"] * 3


def with_canonical(dealer, link):
    dealer.page = lambda path: (
        f'<link rel="canonical" href="{dealer.url}{link(path)}">{dealer.cars[path].html()}'
    )


def test_two_urls_with_one_canonical_link_are_one_listing(either_watch):
    dealer = either_watch.dealer([advert(number, km=20 + number, **BARE) for number in range(5)])
    for path, car in list(dealer.cars.items()):
        dealer.add(car, path.replace("/used-cars/", "/specials/"))
    with_canonical(dealer, lambda path: path.replace("/specials/", "/used-cars/"))
    either_watch.half_days(3)
    assert either_watch.news() == ["listed"] * 5
    assert all("/used-cars/" in each["url"] for each in either_watch.listings())
    dealer.remove(1)
    dealer.remove(1)
    either_watch.half_days(1)
    assert either_watch.news() == ["delisted"]


def test_one_canonical_link_on_every_car_joins_none(watch):
    dealer = watch.dealer([advert(number, **BARE) for number in range(9)])
    with_canonical(dealer, lambda _: "/used-cars")
    watch.half_days(2)
    assert (watch.news(), len(watch.listings())) == (["listed"] * 9, 9)


@pytest.mark.parametrize(
    ("labels", "change", "news"),
    [
        ({}, {"vin": advert(1).vin[:-1] + "7"}, ["corrected"]),
        ({"vin": None}, {"stock": "U9", "price": 18_000}, ["corrected", "price_changed"]),
        ({"vin": None}, {"stock": "U9", "km": 61_000}, ["delisted", "listed"]),
    ],
)
def test_a_mended_identifier_is_the_same_listing_and_another_car_is_not(watch, labels, change, news):
    dealer = watch.crawled_dealer([advert(number, **labels) for number in range(3)])
    dealer.edit(1, **change)
    watch.deep()
    assert watch.news() == news


@pytest.mark.parametrize(("stock", "news"), [("D2", ["delisted", "listed"]), ("D1", ["moved"])])
def test_a_demonstrator_that_arrives_as_its_like_sells_is_another_car(watch, stock, news):
    dealer = watch.crawled_dealer([advert(0), advert(1, vin=None, km=2_500, stock="D1")])
    dealer.remove(1)
    dealer.add(advert(1, vin=None, km=2_500, stock=stock), "/used-cars/2016-mazda-cx-5-8001")
    watch.deep()
    assert watch.news() == news


def test_a_car_whose_old_url_still_answers_after_the_index_renames_it_has_moved(watch):
    dealer = watch.crawled_dealer()
    dealer.index.remove(dealer.path(1))
    dealer.add(advert(1), "/used-cars/2016-mazda-cx-5-reduced-7001")
    watch.half_days(2)
    assert (watch.news(), watch.in_doubt(), len(watch.listings())) == (["moved"], 0, 4)


def new_domain(watch, old):
    return Dealer(watch.enter_context(serving()), old.key, old.cars.values())


def test_a_domain_that_sends_every_path_to_the_new_home_page_has_moved_its_cars(watch):
    old = watch.crawled_dealer(20)
    new = new_domain(watch, old)
    new.remove(1)
    old.everything = redirect(f"{new.url}/", 301)
    watch.daily_rotation()
    watch.half_days(2)
    assert sorted(watch.news()) == ["delisted"] + ["moved"] * 19


def test_the_operator_can_follow_a_dealer_whose_old_domain_is_dead(watch, yardwatch):
    old = watch.crawled_dealer([advert(number, **BARE, km=10 + number) for number in range(30)])
    new = new_domain(watch, old)
    new.remove(1)
    old.everything = Raw()
    assert yardwatch("sources", "add", new.url, "--name", old.key, "--moved").status == 0
    watch.half_days(3)
    assert (watch.news(), len(watch.listings()), watch.failing()) == (["moved"] * 29, 30, set())
    watch.wait(days=14)
    watch.deep()
    watch.lapse()
    watch.deep()
    old.site.requests.clear()
    watch.half_days(1)
    assert (watch.news(), old.site.requests) == (["lapsed"], [])


@pytest.mark.parametrize("labels", [{}, {"vin": None, "stock": None}])
def test_a_car_under_two_prefixes_with_one_id_is_one_listing(watch, labels):
    dealer = watch.dealer([advert(number, **labels) for number in range(4)])
    for path, car in list(dealer.cars.items()):
        dealer.add(car, path.replace("/used-cars", "/car-details"))
    dealer.add(advert(8, **labels), "/demo-cars/2015-toyota-corolla-7000")  # another car, with a like id
    watch.deep()
    assert watch.news() == ["listed"] * 5
    for _ in range(2):
        dealer.remove(1)
    watch.half_days(2)
    assert (watch.news(), watch.in_doubt()) == (["delisted"], 0)


@pytest.mark.parametrize(("path", "news"), [("/stock?condition=demo", []), ("/stock?unit=7009", ["listed"])])
def test_a_list_of_one_car_is_not_that_cars_page(watch, path, news):
    dealer = watch.crawled_dealer()
    dealer.add(advert(9), path)
    watch.half_days(1)
    assert watch.news() == news


def test_a_short_address_with_the_same_vin_is_the_same_listing(watch):
    dealer = watch.dealer()
    short = [dealer.add(car, f"/s/{car.stock}") for car in list(dealer.cars.values())]
    watch.deep()
    assert watch.news() == ["listed"] * 4
    watch.wait(days=7)
    for path in (dealer.path(0), short[0]):
        dealer.cars[path] = advert(0, price=19_000)
    for _ in range(2):
        dealer.remove(1)
    watch.half_days(3)
    assert sorted(watch.news()) == ["delisted", "price_changed"]
