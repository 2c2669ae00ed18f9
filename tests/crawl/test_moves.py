"""A car that changes its address is one listing; an address that changes its car is two."""

import pytest

from tests.dealers import advert
from tests.webserver import Response, redirect

NEW = "/used-cars/2016-mazda-cx-5-touring-8001"


@pytest.mark.parametrize("old_answer", [Response(404), redirect(NEW, 301), redirect("/")])
@pytest.mark.parametrize("labels", [{}, {"vin": None}, {"vin": None, "stock": None}])
def test_a_car_at_a_new_url_keeps_its_age(watch, old_answer, labels):
    dealer = watch.crawled_dealer([advert(number, **labels) for number in range(3)])
    before = watch.listing(1)
    dealer.remove(1, old_answer)
    dealer.add(advert(1, **labels), NEW)
    watch.deep()
    assert watch.news() == ["moved"]
    assert watch.listing(1) == before | {"url": dealer.url + NEW, "last_seen": watch.listing(1)["last_seen"]}


def test_a_redesign_of_every_url_is_moves_and_no_hold(either_watch):
    dealer = either_watch.crawled_dealer(14)
    for number in range(14):
        dealer.remove(number)
        if number:
            dealer.add(advert(number), f"/stock/details/{90_000 + number}")
    either_watch.deep()
    assert sorted(either_watch.news()) == ["delisted"] + ["moved"] * 13


def test_the_rotation_looks_for_a_new_address_before_it_delists(watch):
    dealer = watch.crawled_dealer()
    dealer.remove(1)
    dealer.add(advert(1), NEW)
    watch.daily_rotation()
    assert watch.news() == ["moved"]


def test_a_delisting_waits_for_a_new_page_that_names_the_car_and_is_failing(watch):
    dealer = watch.crawled_dealer()
    dealer.remove(1)
    path = dealer.add(advert(1), f"/used-cars/2016-mazda-cx-5-{advert(1).stock}")
    dealer.site.routes[path] = Response(503)
    watch.deep()
    assert watch.news() == []
    del dealer.site.routes[path]
    watch.rotation()
    assert watch.news() == ["moved"]


def test_an_old_url_that_stays_in_the_index_and_redirects_is_not_listed_again(watch):
    dealer = watch.crawled_dealer()
    dealer.remove(1, redirect(NEW, 301), stays_in_index=True)
    dealer.cars[NEW] = advert(1)
    watch.daily_rotation()
    assert watch.news() == ["moved"]
    dealer.car_requests()
    watch.deep()
    assert (watch.news(), dealer.car_requests(), len(watch.listings())) == ([], [], 4)


def test_a_sitemap_url_that_redirects_somewhere_new_again_is_followed(watch):
    dealer = watch.dealer()
    path = dealer.remove(1, redirect(NEW), stays_in_index=True)
    dealer.cars[NEW] = advert(1)
    watch.deep()
    assert watch.news() == ["listed"] * 4
    dealer.cars[NEW + "-b"] = dealer.cars.pop(NEW)
    dealer.site.routes[path] = redirect(NEW + "-b")
    watch.daily_rotation()
    assert watch.news() == ["moved"]


def test_a_redirect_that_adds_a_session_is_no_move(watch):
    dealer = watch.crawled_dealer()
    path = dealer.path(1)
    dealer.site.routes[path] = lambda asked: (
        advert(1).html() if "?" in asked.path else redirect(f"{path}?sid=7")
    )
    watch.daily_rotation()
    assert watch.news() == []


def test_a_redirect_to_another_car_is_a_delisting_that_takes_none_of_its_data(watch):
    dealer = watch.crawled_dealer(6)
    dealer.remove(1, redirect(dealer.path(5)))
    watch.deep()
    assert watch.news() == ["delisted"]
    assert watch.listing(1)["price"] == advert(1).price
    assert watch.listing(5)["status"] == "live"


def test_a_car_at_two_urls_is_one_vehicle_and_one_listing_once_the_older_url_goes(either_watch):
    dealer = either_watch.crawled_dealer()
    first_seen = either_watch.listing(1)["first_seen"]
    dealer.add(advert(1), NEW)
    either_watch.deep()
    twins = [each for each in either_watch.listings("live") if each["vin"] == advert(1).vin]
    assert len(twins) == 2
    assert twins[0]["vehicle_id"] == twins[1]["vehicle_id"]
    dealer.remove(1)
    either_watch.deep()
    assert either_watch.news() == ["listed", "moved"]
    assert (either_watch.listing(1)["url"], either_watch.listing(1)["first_seen"]) == (
        dealer.url + NEW,
        first_seen,
    )
    dealer.remove(1)
    either_watch.deep()
    assert either_watch.news() == ["delisted"]


def test_a_delisted_car_that_comes_back_elsewhere_is_no_new_arrival(watch):
    dealer = watch.crawled_dealer()
    dealer.remove(1)
    watch.deep()
    dealer.add(advert(1), NEW)
    watch.deep()
    assert watch.news() == ["delisted", "moved", "relisted"]


@pytest.mark.parametrize("labels", [{}, {"vin": None}, {"vin": None, "stock": None}])
def test_a_different_car_at_a_known_url_ends_one_listing_and_starts_another(watch, labels):
    dealer = watch.crawled_dealer([advert(number, **labels) for number in range(3)])
    dealer.cars[dealer.path(1)] = advert(5, **labels)  # the same model, four years newer
    watch.daily_rotation()
    assert watch.news() == ["delisted", "listed"]
    assert (watch.listing(1)["status"], watch.listing(5)["status"]) == ("delisted", "live")
    assert watch.listing(1)["url"] == watch.listing(5)["url"]
    assert watch.listing(1)["vehicle_id"] != watch.listing(5)["vehicle_id"]


def test_cars_that_swap_urls_have_both_moved(watch):
    dealer = watch.crawled_dealer()
    one, two = dealer.path(1), dealer.path(2)
    dealer.cars[one], dealer.cars[two] = dealer.cars[two], dealer.cars[one]
    watch.daily_rotation()
    assert watch.news() == ["moved", "moved"]
    assert (watch.listing(1)["url"], watch.listing(2)["url"]) == (dealer.url + two, dealer.url + one)
    watch.daily_rotation()
    assert watch.news() == []


@pytest.mark.parametrize(("is_sold", "news"), [(False, ["moved", "moved"]), (True, ["delisted", "moved"])])
def test_a_car_whose_url_is_taken_waits_for_the_takers_old_url_to_answer(watch, is_sold, news):
    dealer = watch.crawled_dealer(6)
    one, two = dealer.path(1), dealer.path(2)
    dealer.cars[one], dealer.cars[two] = dealer.cars[two], dealer.cars[one]
    dealer.site.routes[two] = Response(503)
    watch.daily_rotation()
    assert watch.news() == []
    dealer.site.routes.clear()
    if is_sold:
        dealer.remove(1)
    watch.half_days(1)
    assert watch.news() == news


@pytest.mark.parametrize(
    ("number", "driven", "news"),
    [(7001, 40, ["moved"]), (7001, 4_000, ["delisted", "listed"]), (7009, 40, ["delisted", "listed"])],
)
def test_a_car_with_no_labels_is_known_by_its_urls_id_after_a_test_drive(watch, number, driven, news):
    dealer = watch.crawled_dealer([advert(each, vin=None, stock=None) for each in range(4)])
    dealer.remove(1)
    car = advert(1, vin=None, stock=None, km=advert(1).km + driven)
    dealer.add(car, f"/used-cars/2016-mazda-cx-5-maxx-{number}")
    watch.deep()
    assert watch.news() == news


def test_one_car_on_three_sites_is_one_vehicle_and_a_lookalike_is_not(either_watch):
    either_watch.dealer([advert(1, vin=None)])
    either_watch.deep()
    either_watch.dealer([advert(1, km=advert(1).km + 200)])
    either_watch.dealer([advert(1, stock="M88231")], kind="marketplace")
    either_watch.dealer([advert(1, vin=None, stock="K2207")])
    either_watch.deep()
    *same, lookalike = [each["vehicle_id"] for each in either_watch.listings()]
    assert len(set(same)) == 1
    assert lookalike not in same


@pytest.mark.parametrize("answer", [503, 404])
@pytest.mark.parametrize("mended", [True, False])
def test_a_car_waits_a_day_for_a_new_url_with_its_id_to_answer(watch, answer, mended):
    dealer = watch.crawled_dealer(6)
    dealer.remove(1)
    dealer.site.routes[dealer.add(advert(1), "/used-cars/2016-mazda-cx-5-maxx-7001")] = Response(answer)
    watch.half_days(1)
    assert watch.news() == []
    if mended:
        dealer.site.routes.clear()
    watch.half_days(2)
    assert watch.news() == ["moved" if mended else "delisted"]


def test_a_404_just_as_a_session_value_appears_delists_nothing(watch):
    dealer = watch.crawled_dealer(6)
    dealer.link = lambda path: f"{path}?visit=9f3c2a71d0"
    hidden = {path: dealer.cars.pop(path) for path in list(dealer.cars)[:2]}
    watch.half_days(1)
    dealer.cars |= hidden
    watch.half_days(2)
    assert "delisted" not in watch.news() and len(watch.listings()) == len(watch.listings("live")) == 6
