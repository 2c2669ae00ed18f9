import csv
import json
import re
import socket
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from urllib.parse import urljoin, urlsplit

import pytest

from crawl_assets.practice.market import DEFAULT_START as START
from crawl_assets.practice.market import Market
from crawl_assets.practice.web import Fault, PracticeWeb, Traffic
from crawl_assets.practice.yards import Style, WhenSold
from tests.practice.visiting import get, indexed_urls, sitemaps

MARKET = Market(5, 18, marketplace_cars=60)
LATER = START + timedelta(days=30)
SECOND = timedelta(seconds=1)


@pytest.fixture(scope="module")
def running():
    with PracticeWeb(MARKET) as web:
        yield web


@pytest.fixture
def web(running):
    running.set_time(LATER)
    return running


def yard_with(**habits):
    return next(yard for yard in MARKET.yards if all(getattr(yard, k) == v for k, v in habits.items()))


def sold_car(yard):
    return next(car for car in MARKET.cars(yard, LATER) if car.sold_at < LATER and not car.poa)


def cut_car(yard):
    return next(car for car in MARKET.cars(yard, LATER) if car.cuts and car.cuts[-1].at > START)


@pytest.mark.parametrize("style", Style)
def test_every_style_shows_the_truth(web, style):
    yard = yard_with(style=style)
    for car in MARKET.stock(yard, LATER):
        shown = get(web.car_url(yard, car)).shown.upper()
        price = "POA" if car.poa else f"${car.price_at(LATER):,}"
        for fact in (car.year, car.make, car.model, price, f"{car.odometer_km:,} km", car.stock_number):
            assert str(fact).upper() in shown
        assert ("DEPOSIT TAKEN" in shown) == car.is_reserved_at(LATER)


@pytest.mark.parametrize("style", Style)
def test_a_page_is_as_heavy_as_a_real_one_and_is_one_gzip_stream(web, style):
    yard = yard_with(style=style)
    url = web.car_url(yard, MARKET.stock(yard, LATER)[0])
    packed, plain = get(url), get(url, encoding="identity")
    assert zlib.decompress(packed.raw, wbits=31) == plain.raw
    assert 185_000 < len(plain.raw) < 215_000
    assert 4 < len(plain.raw) / len(packed.raw) < 7
    assert 1000 < len(plain.tree.xpath("//*")) < 2000


@pytest.mark.parametrize("style", [Style.JSON_LD, Style.NEXT_DATA, Style.NEXT_FLIGHT, Style.NUXT])
def test_embedded_data_is_valid_json_and_names_the_car(web, style):
    yard = yard_with(style=style)
    car = MARKET.stock(yard, LATER)[0]
    page = get(web.car_url(yard, car))
    documents = page.tree.xpath("//script[contains(@type, 'json')]/text()")
    flight = "".join(map(json.loads, re.findall(r"__next_f\.push\(\[1,(.*?)\]\)</script>", page.text)))
    documents += [row.partition(":")[2] for row in flight.splitlines()[1:]]
    assert car.stock_number in str([json.loads(document) for document in documents])


def test_each_index_names_the_stock_and_only_the_sold_cars_that_its_yard_keeps(web):
    assert {yard.sold_urls_leave_index for yard in MARKET.yards} == {True, False}
    for yard in MARKET.yards:
        indexed = indexed_urls(web.url(yard))
        for car in MARKET.cars(yard, LATER + timedelta(days=10)):
            kept = car.arrived_at <= LATER and not yard.sold_urls_leave_index
            assert (web.car_url(yard, car) in indexed) == (car.for_sale_at(LATER) or kept)


def test_every_link_in_the_menus_leads_to_a_page(web):
    home = web.url(MARKET.yards[0])
    assert {get(urljoin(home, link)).status for link in set(get(home).tree.xpath("//a/@href"))} == {200}


def test_a_car_has_no_page_before_it_arrives(web):
    yard = MARKET.yards[0]
    car = next(car for car in MARKET.cars(yard, LATER) if car.arrived_at > START)
    web.set_time(car.arrived_at - SECOND)
    assert get(web.car_url(yard, car)).status == 404
    web.set_time(car.arrived_at)
    assert get(web.car_url(yard, car)).status == 200


@pytest.mark.parametrize(
    ("when_sold", "status", "leads_to"),
    [
        (WhenSold.NOT_FOUND, 404, ""),
        (WhenSold.GONE, 410, ""),
        (WhenSold.TO_STOCK_LIST, 301, "/used-cars"),
        (WhenSold.TO_HOME, 302, "/"),
        (WhenSold.SOLD_PAGE, 200, ""),
        (WhenSold.STALE_SOLD_PAGE, 200, ""),
    ],
)
def test_a_sold_car_is_treated_as_its_yard_says(web, when_sold, status, leads_to):
    yard = yard_with(when_sold=when_sold)
    answer = get(web.car_url(yard, sold_car(yard)))
    assert (answer.status, urlsplit(answer.headers.get("Location", "")).path) == (status, leads_to)
    assert status != 200 or "has been sold" in answer.shown


def test_only_a_stale_sold_page_still_claims_to_be_in_stock():
    market = Market(1, 2, styles=[Style.JSON_LD], when_sold=[WhenSold.SOLD_PAGE, WhenSold.STALE_SOLD_PAGE])
    with PracticeWeb(market, page_kb=10) as web:
        for yard in market.yards:
            car = market.stock(yard, START)[0]
            web.set_time(car.sold_at)
            stale = yard.when_sold is WhenSold.STALE_SOLD_PAGE
            assert ("schema.org/InStock" in get(web.car_url(yard, car)).text) == stale


def test_a_page_its_etag_and_its_lastmod_hold_until_the_price_is_cut(web):
    yard = yard_with(has_etags=True, has_lastmod=True, index_style="mixed")
    car = cut_car(yard)
    url, cut = web.car_url(yard, car), car.cuts[-1]
    entry = f"{url}</loc><lastmod>{cut.at.isoformat()}"
    web.set_time(max(car.last_changed(cut.at - SECOND), START))
    before = get(url)
    web.set_time(cut.at - SECOND)
    assert get(url).raw == before.raw
    assert get(url, before.headers["ETag"]).status == 304
    assert entry not in sitemaps(web.url(yard))[0].text
    web.set_time(cut.at)
    assert f"${cut.price:,}" in get(url, before.headers["ETag"]).shown
    assert entry in sitemaps(web.url(yard))[0].text


@pytest.mark.parametrize("redirects", [True, False])
def test_a_redesign_moves_every_car(redirects):
    market = Market(1, 1, cars=4)
    (yard,) = market.yards
    cars = market.stock(yard, START)
    with PracticeWeb(market, page_kb=10) as web:
        for _ in range(2):
            old_urls = [web.car_url(yard, car) for car in cars]
            web.redesign(yard, redirects)
            indexed = indexed_urls(web.url(yard))
            for car, old_url in zip(cars, old_urls, strict=True):
                new_url, old = web.car_url(yard, car), get(old_url)
                assert (new_url in indexed, old_url in indexed) == (True, False)
                assert car.stock_number in get(new_url).shown
                assert (old.status, old.headers["Location"]) == ((301, new_url) if redirects else (404, None))


def test_requests_304s_and_overlap_are_counted_by_yard(web):
    yard = yard_with(has_etags=True)
    url = web.car_url(yard, MARKET.stock(yard, LATER)[0])
    web.stats(reset=True)
    get(url, get(url).headers["ETag"])
    counted = web.stats(reset=True)
    assert counted.pop(yard.index) == Traffic(requests=2, not_modified=1, most_in_flight=1)
    assert all(traffic == Traffic() for traffic in counted.values())

    web.set_fault(yard, Fault.HANGING)
    with ThreadPoolExecutor(3) as pool:
        visits = [pool.submit(get, url, timeout=0.5) for _ in range(3)]
    assert all(isinstance(visit.exception(), TimeoutError) for visit in visits)
    web.set_fault(yard, None)
    assert web.stats()[yard.index].most_in_flight == 3


def test_a_request_that_is_not_http_is_refused(web):
    with socket.create_connection(("127.0.0.1", urlsplit(web.url(MARKET.yards[0])).port)) as connection:
        connection.sendall(b"\xff nonsense\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 400")


def test_a_thousand_yards_and_a_large_marketplace_each_get_a_port(tmp_path):
    market = Market(1, 1044, marketplace_cars=100_000)
    with PracticeWeb(market) as web:
        web.write_sources(tmp_path / "sources.csv")
        rows = list(csv.DictReader((tmp_path / "sources.csv").read_text().splitlines()))
        assert len({row["url"] for row in rows}) == 1045
        assert {urlsplit(row["url"]).hostname for row in rows} == {"127.0.0.1"}
        assert rows[-1]["kind"] == "marketplace"
        children = get(f"{rows[-1]['url']}sitemap_index.xml").locs[1:]
        urls = get(children[-1]).locs
        assert len(children) * len(urls) == 100_000
        assert get(urls[-1]).status == 200


def test_the_server_dies_with_a_killed_parent():
    script = (
        "from crawl_assets.practice.market import Market; from crawl_assets.practice.web import PracticeWeb\n"
        "with PracticeWeb(Market(1, 1)) as web: print(web.url(web.market.yards[0]), flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], text=True, **pipes) as parent:
        assert get(parent.stdout.readline().strip()).status == 200
        parent.kill()
        # The server shares its parent's standard error, which therefore ends only when both have gone.
        assert parent.communicate(timeout=30)[1] == ""


@pytest.mark.parametrize(
    ("hard_limit", "last_words"), [("hard", "served"), ("128", "cannot open 300 ports")], ids=["soft", "hard"]
)
def test_a_low_limit_on_open_files_is_raised_or_else_explained(hard_limit, last_words):
    script = (
        "from resource import RLIMIT_NOFILE, getrlimit, setrlimit\n"
        "from crawl_assets.practice.market import Market; from crawl_assets.practice.web import PracticeWeb\n"
        f"_, hard = getrlimit(RLIMIT_NOFILE); setrlimit(RLIMIT_NOFILE, (128, {hard_limit}))\n"
        "with PracticeWeb(Market(1, 300)): print('served')"
    )
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert last_words in (ended.stdout + ended.stderr).splitlines()[-1]
