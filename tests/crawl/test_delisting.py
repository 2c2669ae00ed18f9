"""Nothing is called gone without evidence."""

import pytest

from tests.dealers import advert
from tests.webserver import Raw, Response, redirect

CHALLENGE = "<title>Just a moment...</title><h1>Checking your browser before accessing the site</h1>"
MAINTENANCE = "<title>Maintenance</title><h1>We are down for scheduled maintenance</h1>"
SOLD = advert(1).html('<div class="banner">This vehicle has been sold</div>')
LIST = "<h1>Our used cars</h1>" + "".join(f"<a href='/x/{n}'>2019 Kia Rio ${n}9,990</a>" for n in range(1, 7))


@pytest.mark.parametrize(
    ("answer", "evidence"),
    [
        (Response(404), "HTTP 404"),
        (Response(410), "HTTP 410"),
        (redirect("/"), "the home page"),
        (redirect("/inventory", 301), "a stock list"),
        (SOLD, "has been sold"),
        ("<title>Vehicle not found</title><p>$750 trade-in bonus</p>", "Vehicle not found"),
        ("<title>Page Not Found</title><h1>Page Not Found</h1>", "Page Not Found"),
    ],
)
def test_a_car_is_delisted_on_its_pages_word_and_keeps_its_last_price(watch, answer, evidence):
    dealer = watch.crawled_dealer()
    dealer.site.routes["/inventory"] = LIST
    dealer.remove(1, answer)
    watch.deep()
    assert watch.news() == ["delisted"]
    event = watch.events()[-1]
    assert evidence in event["evidence"]
    assert "complete traversal" in event["corroboration"]
    assert (watch.listing(1)["status"], watch.listing(1)["price"]) == ("delisted", advert(1).price)


@pytest.mark.parametrize(
    "answer",
    [
        *(Response(status) for status in (401, 403, 429, 500, 503)),
        *(CHALLENGE, Response(404, CHALLENGE), MAINTENANCE, redirect("/down"), redirect("/login")),
        *("", "<p>Hello</p>", Raw(), redirect("mailto:sales@dealer.example")),
        '<script>self.__next_f.push([1,""])</script>',
    ],
)
def test_a_page_that_gives_no_clear_answer_changes_nothing(watch, answer):
    dealer = watch.crawled_dealer()
    before = watch.listing(1)
    dealer.site.routes |= {"/down": MAINTENANCE, "/login": "<h1>Sign in</h1><p>Enter your password</p>"}
    dealer.remove(1, answer)
    tally = watch.deep()
    assert watch.listing(1) == before
    assert watch.news() == []
    assert tally.problems == {dealer.key: "1 of 1 pages gave no clear answer"}


def test_leaving_the_index_gets_a_page_read_and_changes_nothing(watch):
    dealer = watch.crawled_dealer()
    dealer.index.remove(dealer.path(1))
    watch.deep()
    assert dealer.car_requests() == [dealer.path(1)]
    assert watch.news() == []


def test_a_cut_sitemap_proves_no_absence(watch):
    dealer = watch.crawled_dealer()
    dealer.site.routes["/sitemap.xml"] = dealer.sitemap()[:-150]
    watch.deep()
    assert watch.rows("traversals")[-1].outcome == "partial"
    assert dealer.car_requests() == []


def test_a_304_is_a_reading_and_an_unchanged_sitemap_still_lists_its_cars(either_watch):
    dealer = either_watch.crawled_dealer()
    before = either_watch.listing(1)["last_seen"]
    either_watch.wait(hours=12)
    either_watch.deep()
    assert either_watch.listing(1)["last_seen"] > before
    either_watch.wait(hours=12)
    either_watch.rotation()
    assert all(each.headers["If-None-Match"] for each in dealer.site.requests if each.path != "/robots.txt")
    either_watch.deep()
    either_watch.wait(hours=14)
    assert either_watch.failing() == set()
    assert either_watch.news() == []


def test_a_sold_page_that_stays_in_the_index_is_found_by_the_rotation_and_confirmed_by_a_second_reading(
    watch,
):
    dealer = watch.crawled_dealer()
    dealer.remove(1, SOLD, stays_in_index=True)
    watch.deep()
    assert watch.news() == []
    watch.daily_rotation()
    assert watch.news() == ["delisted"]
    watch.deep()
    assert watch.events()[-1]["corroboration"] is None
    watch.wait(hours=6)
    watch.rotation()
    assert "second reading" in watch.events()[-1]["corroboration"]


@pytest.mark.parametrize(("days", "passes"), [(2, [["relisted"]]), (4, [[], [], ["relisted"]])])
def test_a_delisted_page_that_the_index_names_is_read_at_each_pass_and_later_weekly(watch, days, passes):
    dealer = watch.crawled_dealer()
    path = dealer.remove(1, SOLD, stays_in_index=True)
    watch.daily_rotation()
    watch.wait(days=days - 0.5)
    watch.deep()
    assert watch.news() == ["delisted"]
    dealer.site.routes[path] = advert(1).html()
    for news, hours in zip(passes, (12, 6 * 24, 12), strict=False):
        watch.wait(hours=hours)
        watch.deep()
        assert watch.news() == news


def test_a_url_that_returns_is_read_without_validators_and_keeps_its_age(either_watch):
    dealer = either_watch.crawled_dealer()
    before = either_watch.listing(1)
    dealer.remove(1)
    either_watch.deep()
    path = dealer.add(advert(1, price=15_000))
    either_watch.wait(days=3)
    either_watch.deep()
    assert "If-None-Match" not in [each for each in dealer.site.requests if each.path == path][-1].headers
    assert either_watch.news() == ["delisted", "relisted", "price_changed"]
    after = either_watch.listing(1)
    assert (after["status"], after["first_seen"]) == ("live", before["first_seen"])


def test_corroboration_is_filed_by_the_next_complete_traversal_and_rings_only_when_that_is_late(either_watch):
    dealer = either_watch.crawled_dealer()
    dealer.remove(1)
    dealer.site.routes["/sitemap.xml"] = Response(500)
    either_watch.daily_rotation()
    assert either_watch.news() == ["delisted"]
    either_watch.wait(hours=14)
    either_watch.deep()
    assert "partial_runs" not in either_watch.failing()
    either_watch.wait(hours=2)
    assert "partial_runs" in either_watch.failing()
    del dealer.site.routes["/sitemap.xml"]
    either_watch.deep()
    assert "partial_runs" not in either_watch.failing()


def test_where_traversals_are_only_ever_partial_a_second_reading_corroborates(either_watch):
    dealer = either_watch.dealer(6)
    dealer.site.routes["/sitemap.xml"] = lambda _: dealer.sitemap().removesuffix("</urlset>")
    either_watch.deep()
    dealer.remove(1)
    either_watch.daily_rotation()
    either_watch.wait(hours=5)
    either_watch.rotation()
    assert either_watch.events()[-1]["corroboration"] is None
    either_watch.wait(hours=1)
    either_watch.rotation()
    assert "second reading" in either_watch.events()[-1]["corroboration"]


def test_a_new_page_that_is_not_up_yet_is_asked_again(watch):
    dealer = watch.crawled_dealer()
    path = dealer.add(advert(9))
    for answer in (Response(404), "<h1>Coming soon</h1><p>Photos on their way</p>", Response(503)):
        dealer.site.routes[path] = answer
        watch.wait(hours=12)
        watch.deep()
    del dealer.site.routes[path]
    watch.wait(hours=12)
    watch.deep()
    assert watch.news() == ["listed"]


@pytest.mark.parametrize(
    ("change", "news", "price"),
    [
        ({"price": 18_000}, ["price_changed"], 18_000),
        ({"price": None}, ["terms_changed"], None),
        ({"price": 18_000, "basis": "Excl. Govt. Charges"}, ["terms_changed"], 18_000),
    ],
)
def test_a_price_changes_only_on_the_same_basis(watch, change, news, price):
    dealer = watch.crawled_dealer([advert(1, basis="Drive Away")])
    dealer.edit(1, **change)
    watch.deep()
    assert (watch.news(), watch.listing(1)["price"]) == (news, price)


def test_running_every_job_again_repeats_no_event(either_watch):
    dealer = either_watch.crawled_dealer(8)
    dealer.remove(1)
    dealer.edit(2, price=9_000)
    dealer.remove(3)
    dealer.add(advert(3), "/used-cars/2018-kia-cerato-9003")
    dealer.add(advert(20))
    either_watch.deep()
    assert sorted(either_watch.news()) == ["delisted", "listed", "moved", "price_changed"]
    for job in (either_watch.deep, either_watch.daily_rotation, either_watch.lapse, either_watch.deep):
        job()
    assert either_watch.news() == []


def test_a_redirect_to_a_stock_list_that_robots_txt_forbids_is_evidence_and_is_not_followed(watch):
    dealer = watch.crawled_dealer()
    dealer.site.routes["/robots.txt"] = "User-agent: *\nDisallow: /search"
    dealer.remove(1, redirect("/search?make=mazda"))
    watch.deep()
    assert watch.news() == ["delisted"]
    assert not any(path.startswith("/search") for path in dealer.site.paths)
