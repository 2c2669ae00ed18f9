"""When a car's page and its source's index disagree, neither is believed at once."""

import pytest

from tests.dealers import advert
from tests.webserver import Response, redirect

RIBBON = '<div class="ribbon">SOLD</div>'


def test_ten_hours_of_broken_pages_delist_nothing(watch):
    dealer = watch.crawled_dealer(12)
    dealer.site.routes |= dict.fromkeys(dealer.cars, Response(404))
    for _ in range(5):
        watch.wait(hours=2)
        watch.rotation()
    watch.deep()
    assert watch.in_doubt() == watch.held() == 12
    dealer.site.routes.clear()
    watch.rotation()
    assert (watch.news(), watch.in_doubt(), watch.held(), watch.failing()) == ([], 0, 0, set())


def test_broken_pages_that_the_sitemap_names_ring_if_it_lasts_and_are_never_delisted(watch):
    dealer = watch.crawled_dealer(12)
    dealer.site.routes |= dict.fromkeys(dealer.cars, Response(404))
    watch.half_days(6)
    assert (watch.news(), "mass_delisting" in watch.failing()) == ([], True)
    dealer.index.clear()
    watch.half_days(1)
    assert watch.news() == ["delisted"] * 12


@pytest.mark.parametrize("has_list", [False, True])
def test_a_sold_ribbon_on_every_page_delists_nothing_and_hides_no_new_car(watch, has_list):
    dealer = watch.crawled_dealer(12, has_list=has_list)
    dealer.page = lambda path: dealer.cars[path].html(RIBBON)
    watch.half_days(1)
    dealer.add(advert(20))
    watch.half_days(3)
    assert len(watch.listings("live")) >= 12
    dealer.page = lambda path: dealer.cars[path].html()
    watch.half_days(1)
    dealer.page = lambda path: dealer.cars[path].html(RIBBON * (path == dealer.path(3)))
    watch.half_days(3)
    assert (sorted(watch.news()), watch.listing(3)["status"]) == (["delisted", "listed"], "delisted")


@pytest.mark.parametrize("mended", [True, False])
def test_pages_that_answer_404_and_stay_in_the_sitemap_get_three_readings_over_a_day(either_watch, mended):
    watch = either_watch
    dealer = watch.crawled_dealer(20)
    dealer.site.routes |= dict.fromkeys(dealer.index[:6], Response(404))
    watch.daily_rotation()
    watch.half_days(1)
    assert (watch.news(), watch.in_doubt()) == ([], 6)
    if mended:
        dealer.site.routes.clear()
    watch.half_days(1)
    assert (watch.news(), watch.in_doubt()) == ([] if mended else ["delisted"] * 6, 0)
    assert mended or "readings of its page" in watch.events()[-1]["corroboration"]


def test_a_doubt_costs_the_rotation_nothing(watch):
    dealer = watch.crawled_dealer(24)
    dealer.remove(1, stays_in_index=True)
    watch.daily_rotation()
    dealer.site.requests.clear()
    for _ in range(3):
        watch.wait(hours=1)
        watch.rotation()
    assert (len(dealer.car_requests()), len(watch.rows("traversals")), watch.in_doubt()) == (3, 2, 1)


@pytest.mark.parametrize(("on_list", "news"), [(True, []), (False, ["delisted"])])
def test_a_stock_list_settles_what_a_stale_sitemap_cannot(watch, on_list, news):
    dealer = watch.crawled_dealer(8, has_list=True)
    dealer.site.routes[dealer.path(1)] = Response(404)
    dealer.off_list = set() if on_list else {dealer.path(1)}
    watch.daily_rotation()
    assert watch.news() == news
    watch.half_days(4)
    assert (watch.news(), watch.in_doubt()) == ([], on_list)


@pytest.mark.parametrize(("banner", "in_doubt"), [('<div class="badge">Reserved</div>', 0), ("", 1)])
def test_a_list_may_hide_a_reserved_car(watch, banner, in_doubt):
    dealer = watch.crawled_dealer(8, has_list=True)
    dealer.off_list = {dealer.path(1)}
    dealer.site.routes[dealer.path(1)] = advert(1).html(banner)
    watch.half_days(3)
    assert (watch.news(), watch.in_doubt()) == ([], in_doubt)


def test_a_sitemap_that_stops_short_loses_no_car_and_no_sale(watch):
    dealer = watch.dealer(30)
    dealer.has_list, dealer.index = True, dealer.index[:10]
    watch.half_days(3)
    assert (watch.news(), watch.in_doubt()) == (["listed"] * 30, 0)
    del dealer.cars[dealer.path(25)]
    watch.half_days(1)
    assert watch.news() == ["delisted"]


def test_a_page_left_up_after_the_index_drops_it_is_in_doubt_then_lapses_and_returns_only_with_the_index(
    watch, yardwatch
):
    dealer = watch.crawled_dealer()
    dealer.index.remove(path := dealer.path(1))
    watch.half_days(1)
    assert "no longer names it" in watch.listing(1)["doubt"]
    assert "In doubt" in yardwatch("explain", dealer.url + path).out
    for _ in range(3):
        watch.wait(days=5)
        watch.half_days(1)
        watch.lapse()
    watch.half_days(1)
    dealer.car_requests()
    watch.deep()
    assert (watch.news(), dealer.car_requests()) == (["lapsed"], [])
    dealer.index.append(path)
    watch.deep()
    assert (watch.news(), watch.in_doubt()) == (["relisted"], 0)


def test_a_car_that_the_index_misses_for_a_day_is_cleared(watch):
    dealer = watch.crawled_dealer(14)
    whole, dealer.index = dealer.index, dealer.index[:2]
    watch.half_days(2)
    assert (watch.in_doubt(), watch.held()) == (12, 0)
    dealer.index = whole
    watch.half_days(1)
    assert (watch.in_doubt(), watch.news()) == (0, [])


@pytest.mark.parametrize(("home", "news"), [(None, ["delisted"] * 2), (Response(404), [])])
def test_a_small_yard_needs_two_readings_a_day_apart_and_a_sound_home_page(watch, home, news):
    dealer = watch.crawled_dealer(2)
    dealer.cars.clear()
    dealer.site.routes |= {"/": home} if home else {}
    watch.daily_rotation()
    watch.half_days(1)
    assert (watch.news(), watch.held(), watch.in_doubt()) == ([], 0, 2)
    watch.half_days(1)
    assert watch.news() == news


def test_a_page_that_is_sold_when_first_read_is_read_again_only_when_the_index_changes_it(watch):
    dealer = watch.crawled_dealer()
    path = dealer.add(advert(9))
    dealer.site.routes[path] = advert(9).html('<div class="banner">This vehicle has been sold</div>')
    watch.deep()
    dealer.site.routes.clear()
    watch.wait(days=8)
    watch.deep()
    assert watch.news() == []
    dealer.edit(9)
    watch.deep()
    assert watch.news() == ["listed"]


@pytest.mark.parametrize(("target", "news"), [("/?returnUrl={}", []), ("/?notfound={}", ["delisted"])])
def test_a_gate_changes_nothing_although_the_home_page_features_a_car(watch, target, news):
    dealer = watch.crawled_dealer(6)
    dealer.site.routes["/"] = advert(0).html()
    for path in dealer.index[1:] if not news else ():
        dealer.site.routes[path] = redirect(target.format(path))
    path = dealer.path(1)
    dealer.remove(1, redirect(target.format(path)))
    watch.half_days(4)
    assert (watch.news(), len(watch.listings())) == (news, 6)


def test_a_car_still_gone_after_an_outage_stays_held_until_the_index_drops_it(watch):
    dealer = watch.crawled_dealer(12)
    dealer.site.routes |= dict.fromkeys(dealer.cars, Response(404))
    watch.daily_rotation()
    path = dealer.remove(1, stays_in_index=True)
    dealer.site.routes.clear()
    watch.half_days(4)
    assert (watch.held(), watch.news(), watch.failing()) == (1, [], {"mass_delisting"})
    dealer.index.remove(path)
    watch.half_days(1)
    assert (watch.news(), watch.failing()) == (["delisted"], set())


@pytest.mark.parametrize("mended", [True, False])
def test_an_index_that_drops_cars_still_for_sale_is_no_witness_against_another(watch, mended):
    dealer = watch.crawled_dealer(6)
    paths, dealer.index = dealer.index, []
    dealer.site.routes[paths[0]] = Response(404)
    watch.half_days(2)
    assert (watch.news(), watch.in_doubt()) == ([], 6)
    if mended:
        dealer.index = paths
        dealer.site.routes.clear()
    watch.half_days(2)
    assert watch.news() == ([] if mended else ["delisted"])


@pytest.mark.parametrize(("stays_in_index", "news"), [(False, ["delisted"]), (True, [])])
def test_a_list_served_at_a_cars_url_counts_only_once_the_index_drops_it(watch, stays_in_index, news):
    dealer = watch.crawled_dealer(8)
    dealer.remove(1, dealer.stock_list(), stays_in_index)
    watch.half_days(4)
    assert watch.news() == news


@pytest.mark.parametrize(("stays_in_index", "rings"), [(False, False), (True, True)])
def test_blank_pages_are_drift_only_while_the_index_names_them(watch, stays_in_index, rings):
    dealer = watch.crawled_dealer(12)
    watch.half_days(2)
    for number in range(5):
        dealer.remove(number, "<h1>Vehicle details</h1><p>Ask us about finance.</p>", stays_in_index)
    for _ in range(8):
        watch.deep(urls=tuple(dealer.url + path for path in dealer.site.routes))
    assert ("extraction_drift" in watch.failing()) == rings
