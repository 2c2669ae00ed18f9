from http.client import IncompleteRead

import pytest

from crawl_assets.practice.market import Market
from crawl_assets.practice.web import Fault, PracticeWeb
from crawl_assets.practice.yards import SITEMAP_STYLES, IndexStyle
from tests.practice.visiting import get, indexed_urls, sitemaps

MARKET = Market(1, 6, cars=30, even=True)
YARDS = {yard.index_style: yard for yard in MARKET.yards}
YARD = YARDS[IndexStyle.MIXED]


@pytest.fixture(scope="module")
def running():
    with PracticeWeb(MARKET, page_kb=20) as web:
        yield web


@pytest.fixture
def web(running):
    for yard in MARKET.yards:
        running.set_fault(yard, None)
    return running


@pytest.fixture
def car_url(web):
    return web.car_url(YARD, MARKET.stock(YARD, MARKET.start)[0])


@pytest.mark.parametrize(
    ("fault", "status", "words", "retry_after"),
    [
        (Fault.UNAVAILABLE, 503, "Service Unavailable", None),
        (Fault.RATE_LIMITED, 429, "Too Many Requests", "1"),
        (Fault.RATE_LIMITED_LONG, 429, "Too Many Requests", "3600"),
        (Fault.CHALLENGE, 200, "Checking your browser", None),
        (Fault.FORBIDDEN, 403, "Forbidden", None),
        (Fault.MAINTENANCE, 200, "Down for maintenance", None),
        (Fault.NOT_FOUND, 404, "<h1>Page not found", None),
    ],
)
def test_a_refusal_meets_every_request_to_that_yard_until_lifted(
    web, car_url, fault, status, words, retry_after
):
    etag = get(car_url).headers["ETag"]
    web.set_fault(YARD, fault)
    for url in (car_url, f"{web.url(YARD)}robots.txt", f"{web.url(YARD)}sitemap.xml"):
        answer = get(url, etag)
        assert (answer.status, answer.headers["Retry-After"]) == (status, retry_after)
        assert words in answer.text
    assert words not in get(web.url(YARDS[IndexStyle.FLAT])).text
    web.set_fault(YARD, None)
    assert words not in get(car_url).text


def test_a_fault_can_spare_all_but_the_cars_pages(web, car_url):
    web.set_fault(YARD, Fault.NOT_FOUND, car_pages_only=True)
    assert car_url in indexed_urls(web.url(YARD))
    assert get(car_url).status == 404


def test_a_flaky_site_fails_one_request_in_three(web, car_url):
    web.set_fault(YARD, Fault.FLAKY)
    assert [get(car_url).status for _ in range(6)] == [200, 200, 503] * 2


def test_a_slow_site_answers_rightly_for_a_client_that_waits(web, car_url):
    usual = get(car_url).raw
    web.set_fault(YARD, Fault.SLOW)
    assert get(car_url).raw == usual


def test_a_hanging_site_never_answers(web, car_url):
    web.set_fault(YARD, Fault.HANGING)
    with pytest.raises(TimeoutError):
        get(car_url, timeout=0.3)


def test_a_dropped_connection_leaves_half_a_page(web, car_url):
    web.set_fault(YARD, Fault.DROPPED)
    with pytest.raises(IncompleteRead):
        get(car_url)


@pytest.mark.parametrize("style", SITEMAP_STYLES)
def test_a_cut_sitemap_ends_inside_a_url(web, style):
    home = web.url(YARDS[style])
    whole = indexed_urls(home)
    web.set_fault(YARDS[style], Fault.CUT_SITEMAP)
    assert set() < indexed_urls(home) < whole
    assert all(file.text.rfind("<loc>") > file.text.rfind("</") for file in sitemaps(home))


def test_a_cut_stock_list_shows_one_page_of_its_stated_total(web):
    yard = YARDS[IndexStyle.STOCK_LIST]
    assert "13–24 of 30" in get(f"{web.url(yard)}used-cars?page=2").shown
    web.set_fault(yard, Fault.CUT_SITEMAP)
    assert "1–12 of 30" in get(f"{web.url(yard)}used-cars?page=2").shown


@pytest.mark.parametrize("style", IndexStyle)
def test_an_empty_index_hides_cars_whose_pages_still_answer(web, style):
    yard = YARDS[style]
    web.set_fault(yard, Fault.EMPTY_SITEMAP)
    assert indexed_urls(web.url(yard)) == set()
    assert get(web.car_url(yard, MARKET.stock(yard, MARKET.start)[0])).status == 200
