"""Validators, lastmods and our own clock save requests, and never hide a change."""

from datetime import timedelta

from crawl_assets.listings.price_history import histories
from tests.dealers import advert
from tests.webserver import Response

SOLD = '<div class="banner">This vehicle has been sold</div>'


def restamp(dealer):
    dealer.lastmods = {path: dealer.lastmods.get(path, 1) + 1 for path in dealer.index}


def cut_quietly(dealer, number, price):
    dealer.cars[dealer.path(number)] = advert(number, price=price)


def test_validators_that_never_change_hide_nothing_for_over_a_week_and_are_then_lost(watch):
    dealer = watch.crawled_dealer(6, etag=lambda _: "stuck")
    cut_quietly(dealer, 1, 18_000)
    dealer.page = lambda path: dealer.cars[path].html(SOLD * (path == dealer.path(2)))
    dealer.add(advert(9))
    for _ in range(7):
        watch.wait(hours=1)
        watch.daily_rotation()
    watch.deep()
    assert sorted(watch.news()) == ["delisted", "listed", "price_changed"]
    cut_quietly(dealer, 3, 18_000)
    watch.daily_rotation()
    assert watch.news() == ["price_changed"]


def test_honest_validators_are_kept_and_left_off_once_a_week(watch):
    dealer = watch.crawled_dealer()
    cut_quietly(dealer, 1, 18_000)
    afresh = []
    for _ in range(9):
        watch.daily_rotation()
        asked = [each for each in dealer.site.requests if each.path == dealer.path(0)]
        afresh += ["If-None-Match" not in each.headers for each in asked]
        dealer.car_requests()
    assert (len(afresh), sum(afresh), watch.news()) == (9, 1, ["price_changed"])


def test_a_site_that_stamps_every_lastmod_loses_them_until_it_mends(watch):
    dealer = watch.crawled_dealer(8)
    read = []
    for _ in range(4):
        restamp(dealer)
        watch.deep()
        read.append(len(dealer.car_requests()))
    assert read == [8, 8, 0, 0]
    dealer.edit(1, price=18_000)
    watch.deep()
    assert watch.news() == ["price_changed"]


def test_a_source_too_large_for_one_visit_grows_at_each_pass_although_it_stamps_every_lastmod(watch):
    dealer, answer, sizes = watch.dealer(30), None, []

    def ten_cars_a_visit(request):
        enough = sum(path in dealer.cars for path in dealer.site.paths) > 10
        return Response(429, headers={"Retry-After": "600"}) if enough else answer(request)

    answer, dealer.site.otherwise = dealer.site.otherwise, ten_cars_a_visit
    for _ in range(5):  # a visit may lose a page or two that were in flight when it was refused
        restamp(dealer)
        watch.wait(hours=1)
        watch.deep()
        dealer.car_requests()
        sizes.append(len(watch.listings()))
    assert sizes[0] < sizes[1] - 5 < sizes[2] - 10
    assert sizes[-1] == 30


def test_one_pass_with_the_clock_30_days_ahead_hides_no_later_cut(watch):
    dealer = watch.crawled_dealer(20)
    watch.wait(days=30)
    dealer.edit(0, price=19_500)
    watch.deep()
    watch.rotation()
    dealer.everything = Response(429, headers={"Retry-After": "600"})
    watch.deep()
    dealer.everything = None
    watch.wait(days=-30, hours=1)
    for number in range(20):
        cut_quietly(dealer, number, 18_000)
    watch.news()
    watch.rotation()
    assert {each["price"] for each in watch.listings()} == {18_000}
    now = watch.settings.clock.now()
    assert max(each["last_seen"] for each in watch.listings()) <= now
    with watch.database.read() as connection:
        assert {each.at(now + timedelta(days=40)).ask.price for each in histories(connection)} == {18_000}


def test_a_cut_seen_while_the_clock_was_ahead_is_dated_by_the_next_visit(watch):
    dealer = watch.crawled_dealer(3)
    watch.wait(days=30)
    dealer.edit(0, price=19_500)
    watch.deep()
    watch.wait(days=-30, hours=1)
    watch.half_days(2)
    assert sorted(watch.news()) == ["corrected", "price_changed"]
    with watch.database.read() as connection:
        (cut,) = [cut for each in histories(connection) for cut in each.changes(watch.settings.clock.now())]
    assert (cut.previous_price, cut.price) == (20_000, 19_500)
