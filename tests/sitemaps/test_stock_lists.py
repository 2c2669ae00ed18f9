import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawl_assets.model import Traversal
from crawl_assets.sitemaps.lists import listed_cars
from crawl_assets.sitemaps.lists.car_links import car_links
from crawl_assets.sitemaps.lists.list_page import ListPage
from crawl_assets.sitemaps.lists.paging import next_page
from crawl_assets.sitemaps.lists.totals import stated_total
from crawl_assets.sitemaps.parsing import is_usable_url
from crawl_assets.sitemaps.scope import Scope
from crawl_assets.sitemaps.shapes import Shapes
from crawl_assets.sitemaps.url_traits import Promise
from resources.fetcher import Reply
from tests.sitemaps.dealer import SHELL, add_cars, links, page, urlset
from tests.sitemaps.yard import Yard
from tests.webserver import Response

MENU = '<a href="/stock">Our stock</a><a href="/about">About</a><a href="/finance">Finance</a>'


def paged(cars, pager="", heading="", size=4):
    """A list whose `pager` is a template of the link to its next page."""

    def answer(request):
        number = int(match[0]) if (match := re.search("[0-9]+", request.path)) else 1
        onward = pager.format(number + 1) if number * size < len(cars) else ""
        return page(MENU + heading + links(cars[(number - 1) * size : number * size]) + onward)

    return answer


def with_data(data, body=""):
    return page(f'{body}<script id="__NEXT_DATA__" type="application/json">{json.dumps(data)}</script>')


@pytest.fixture
def cars(site):
    site.routes["/"] = page(MENU)
    return add_cars(site, 10)


@pytest.mark.parametrize(
    "pager",
    [
        '<a rel="next" href="?page={}">On</a>',
        '<a href="/stock?from={0}">{0}</a>',
        '<a href="/stock/page/{}">Next &raquo;</a>',
        '<button data-url="/stock?pg={}">Load more</button>',
        "<button>Load more</button>",
        '<a href="/stock/mazda/2">2</a><a href="?page={0}">{0}</a>',
        "",
    ],
)
def test_every_page_of_a_list_is_walked(site, walk, cars, pager):
    site.routes |= dict.fromkeys(["/stock", "/stock/page/2", "/stock/page/3"], paged(cars, pager))
    found = walk()
    assert (found.traversal.outcome, found.traversal.method) == ("complete", "stock_list")
    assert list(filter(found.shapes.taken_for_car, found.entries)) == cars
    assert len(site.paths) == len(set(site.paths))


def test_a_stated_total_is_pursued_without_links(site, walk, cars):
    site.routes["/stock"] = paged(cars, heading="<p><b>10</b> vehicles found</p>")
    assert walk().traversal == Traversal("complete", "stock_list", 10, 10, stated_cars=10)


def test_a_list_that_shows_fewer_than_it_states_is_partial(site, walk, cars):
    site.routes["/stock"] = page("<p>Showing 1 - 10 of 137</p>" + links(cars))
    traversal = walk().traversal
    assert traversal.outcome == "partial" and "10 of its stated 137" in traversal.note


@pytest.mark.parametrize(
    "pager",
    [
        '<a href="?page=2">2</a>',
        '<p class="pagination"><button>2</button></p>',
        "<a>Load more</a>",
        '<p class="cars infinite-scroll"></p>',
        '<script>addEventListener("scroll", () => fetch("/more?page=" + ++n).then(draw))</script>',
    ],
)
def test_ignored_paging_is_partial(site, walk, cars, pager):
    site.routes["/stock"] = page(links(cars) + pager)
    traversal = walk().traversal
    assert traversal.outcome == "partial" and "ignores paging" in traversal.note


def test_links_to_models_do_not_make_up_a_shortfall(site, walk, cars):
    models = [f"/stock/{model}" for model in ("toyota/rav4", "mazda/3", "ram/1500", "kia/rio/2019")]
    site.routes["/stock"] = page("<p>11 cars found</p>" + links(cars + models))
    assert "10 of its stated 11" in walk().traversal.note


def test_a_failed_page_is_partial(site, walk, cars):
    site.routes |= {"/stock": paged(cars, '<a href="?page={}">Next</a>'), "/stock?page=3": Response(500)}
    traversal = walk().traversal
    assert (traversal.outcome, traversal.car_urls) == ("partial", 8) and "500" in traversal.note


def test_the_cap_on_pages_is_stated(site, walk, cars, monkeypatch):
    monkeypatch.setattr(listed_cars, "MAX_PAGES", 1)
    site.routes["/stock"] = paged(cars, '<a href="?page={}">Next</a>')
    traversal = walk().traversal
    assert traversal.outcome == "partial" and "2 of 3 or more pages" in traversal.note


def test_a_sitemap_without_cars_falls_back_to_the_list(site, walk, cars):
    site.routes |= {"/stock": page(links(cars)), "/about": page(), "/sitemap.xml": urlset(["/about"])}
    assert walk().traversal == Traversal("complete", "stock_list", 11, 10)


def test_a_list_that_nothing_links_to_is_tried_at_the_usual_addresses(site, walk, cars):
    site.routes |= {"/": page(links(cars[:2])), "/inventory": page(links(cars))}
    assert walk().traversal == Traversal("complete", "stock_list", 10, 10)


def test_used_and_demo_lists_are_both_walked_but_not_their_filters(site, walk, cars):
    demos = add_cars(site, 2, "/demo/{}")
    filters = links(["/stock?make=kia", "/stock/kia", "/stock?sort=price", "/demo-cars"])
    site.routes |= {"/stock": page(filters + links(cars)), "/demo-cars": page(links(demos))}
    assert list(walk().entries) == cars + demos
    assert not [path for path in site.paths if "kia" in path.partition("/stock")[2] or "sort" in path]


def test_a_car_counts_once_however_its_card_links_to_it(site, walk, cars):
    extras = [f"{car}{ending}" for car in cars for ending in ("#photos", "/enquire", "?position=3")]
    site.routes["/stock"] = page(links(cars + extras))
    assert list(walk().entries) == cars


def test_a_few_cars_on_the_front_page_are_not_the_whole_stock(site, walk, cars):
    site.routes["/"] = page(MENU + links(cars[:2]))
    traversal = walk().traversal
    assert (traversal.outcome, traversal.car_urls) == ("partial", 2)
    site.routes["/"] = page("<h2>10 cars in stock</h2>" + links(cars))
    assert walk().traversal == Traversal("complete", "stock_list", 10, 10, stated_cars=10)


def test_a_dealers_page_on_a_marketplace_gives_only_the_cars_that_it_lists(site, walk, cars):
    site.routes |= {"/sitemap.xml": urlset(cars), "/stock": page(links(cars))}
    site.routes["/dealers/acme"] = page(MENU + "<p>3 cars</p>" + links(cars[:3]))
    found = walk("/dealers/acme")
    assert (found.traversal.outcome, list(found.entries)) == ("complete", cars[:3])


def test_cars_in_embedded_data(site, walk, cars):
    hits = [{"make": "Kia", "year": 2019, "url": car.removeprefix(site.url)} for car in cars]
    site.routes["/stock"] = with_data({"props": {"hits": hits, "nbHits": 10}})
    assert walk().traversal == Traversal("complete", "stock_list", 10, 10, stated_cars=10)
    site.routes["/stock"] = with_data({"props": {"hits": hits, "nbHits": 137}})
    assert "10 of its stated 137" in walk().traversal.note


def test_a_count_of_one_pages_cars_is_not_the_lists_total(site, walk, cars):
    data = {"numberOfItems": 10, "itemListElement": [{"url": car} for car in cars]}
    site.routes |= {"/stock": with_data(data, '<a href="?page=2">Next</a>'), "/stock?page=2": Response(500)}
    assert walk().traversal.outcome == "partial"


def test_embedded_cars_without_links_follow_the_example_of_those_shown(site, walk, cars):
    hits = [{"id": 1000 + n, "make": "Kia", "model": "Rio", "year": 2019, "price": 9990} for n in range(10)]
    site.routes["/stock"] = with_data({"cars": hits}, links(cars[:2]))
    assert list(walk().entries) == cars
    site.routes["/stock"] = with_data({"cars": hits})
    traversal = walk().traversal
    assert traversal.outcome == "failed" and "0 of its stated 10 cars" in traversal.note


@pytest.mark.parametrize(
    "listing", [SHELL, page('<p hidden>No vehicles found</p><script src="/stock.js"></script>')], ids=range(2)
)
def test_a_list_that_scripts_would_fill_is_never_an_empty_yard(site, walk, cars, listing):
    site.routes |= {"/sitemap.xml": urlset(["/"]), "/stock": listing}
    traversal = walk().traversal
    assert traversal.outcome == "failed" and "browser" in traversal.note


def test_a_list_that_says_it_is_empty_is_believed(site, walk, cars):
    site.routes["/stock"] = page("<p>No vehicles found.</p><script src='/menu.js'></script>")
    assert walk().traversal == Traversal("complete", "stock_list", 0, 0, reason="no_cars")


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("Showing 1 to 12 of 1,137", 1137),
        ("12 of 137 used cars", 137),
        ("We have 41 vehicles", 41),
        ("Stock\n41 Results\nSort", 41),
        ("Over 500 cars in stock", None),
        ("Showing all 27 vehicles", 27),
        ("300 cars in stock\n41 vehicles found", 41),
        ("500+ cars sold", None),
        ("5,000 cars\nsold since 1982", None),
        ("We have 900 vehicles across six branches", None),
        ("1,200 cars in stock nationwide", None),
        ("2019 cars", None),
        ("Under $20,000 cars for sale", None),
        ("Photo 1 of 24", None),
    ],
)
def test_the_total_that_a_list_states(text, total):
    found = stated_total(text)
    assert (found and found.cars) == total


@pytest.mark.parametrize(
    ("file", "cars", "total"), [("imotor-index.html", 3, 41), ("cars24-index.html", 3, None)]
)
def test_the_data_of_australian_platforms_lists(shared_data, file, cars, total):
    body = (shared_data / "lookalike-pages" / file).read_bytes()
    found = ListPage(Reply("https://dealer.example/stock", 200, body))
    assert len(found.stock.cars) == cars
    assert total is None or found.total.cars == total


@pytest.mark.parametrize(
    ("file", "url", "cars", "total", "goes_on"),
    [
        ("pages/anyvehicle.co.uk-2", "https://www.anyvehicle.co.uk/used-cars", 11, 11, False),
        (
            "pages/autotrader.com.au-1",
            "https://www.autotrader.com.au/for-sale/used/toyota/corolla/qld",
            26,
            233,
            True,
        ),
        ("pages/brownboysauto.com-2", "https://www.brownboysauto.com/cars", 76, None, True),
        (
            "pages/burlington-limonford.com-1",
            "https://www.burlington-limonford.com/searchnew.aspx",
            12,
            27,
            True,
        ),
        ("pages/marblesautomotive.com-4", "https://www.marblesautomotive.com/inventory/Used/", 7, 7, False),
        (
            "pages/munstermanauto.com-4",
            "http://www.munstermanauto.com/blue-springs-mo-used-cars",
            20,
            None,
            True,
        ),
        ("pages/perfect-motors.com-2", "https://perfect-motors.com/inventory", 18, 5927, True),
        ("more-pages/carsales.com.au-1", "https://www.carsales.com.au/cars/", 12, 45, True),
        ("more-pages/openroad-autos.com-3", "https://www.openroad-autos.com/inventory", 5, 5, False),
        ("more-pages/youngtoyota.com-1", "https://www.youngtoyota.com/new-inventory/index.htm", 5, 5, False),
    ],
)
def test_real_lists_give_their_cars_and_totals(shared_data, file, url, cars, total, goes_on):
    found = ListPage(Reply(url, 200, (shared_data / f"{file}.html").read_bytes()))
    urls = car_links(found, Scope(url), Promise.PLAIN, None)
    # The first of its cars that a walk would sample.
    one = next(each for each in Shapes(urls, {}).ranked(urls) if not re.search("under-|over-|blog", each))
    assert sum(map(Shapes(urls, {one: True}).taken_for_car, urls)) == cars
    assert (found.total and found.total.cars, found.frames) == (total, [])
    assert bool(found.promises_more or next_page(found.links, url, 1)) == goes_on


SCRAPS = [
    *(
        "<a href='",
        "'>",
        "//[",
        "<base href='",
        "<script>",
        "</script>",
        "<body hidden>",
        "of 9 cars",
        "\x00",
    ),
    *('{"cars":[', '{"make":"Kia","price":1,', '"id":"123"}', '"url":"/"}', '"slug":7}', "]}", "/123"),
]


@given(st.lists(st.sampled_from([scrap.encode() for scrap in SCRAPS]) | st.binary(max_size=4)))
def test_no_bytes_crash_the_reading_of_a_list(parts):
    found = ListPage(Reply("https://dealer.example/stock", 200, b"".join(parts)))
    assert all(map(is_usable_url, car_links(found, Scope(found.url), Promise.PLAIN, None)))


CHALLENGE = "<title>Security</title><p>Please confirm you are human</p>"


def test_a_page_that_fails_does_not_hide_the_pages_after_it(site, walk):
    yard = Yard(site, 14)
    del site.routes["/sitemap.xml"]
    site.routes["/stock?page=2"] = CHALLENGE
    found = walk()
    assert list(found.entries) == yard.cars[:4] + yard.cars[8:]
    assert (found.traversal.outcome, found.traversal.reason) == ("partial", "blocked")


def test_a_challenge_at_a_guessed_sitemap_leaves_the_list_to_be_read(site, walk):
    yard = Yard(site, 6)
    site.routes["/sitemap.xml"] = CHALLENGE
    found = walk()
    assert (found.traversal.outcome, list(found.entries)) == ("complete", yard.cars)


def test_a_more_link_is_followed_whatever_it_counts(site, walk, cars):
    site.routes["/stock"] = page(links(cars[:6]) + '<a href="?start=6">More »</a>')
    site.routes["/stock?start=6"] = page(links(cars[6:]))
    assert list(walk().entries) == cars


def test_lists_of_any_name_are_found_in_the_menu_and_featured_cars_are_no_list(site, walk, cars):
    site.routes |= {
        "/": page(links(["/why-us", "/hatches", "/in-the-shed", *cars[:2]])),
        "/why-us": page(links(cars[:2])),
        "/hatches": page(links(cars[:5])),
        "/in-the-shed": page(links(cars[5:])),
    }
    found = walk()
    assert (found.traversal.outcome, sorted(found.entries)) == ("complete", cars)


def test_a_section_for_one_kind_of_car_is_read_beside_the_list(site, walk, cars):
    site.routes |= {
        "/": page(links(["/why-us", "/stock", "/commercials"])),
        "/stock": page(links(cars[:6])),
        "/commercials": page(links(cars[6:])),
    }
    assert list(walk().entries) == cars and "/why-us" not in site.paths


@pytest.mark.parametrize(("status", "outcome", "found"), [(200, "complete", 10), (500, "partial", 5)])
def test_a_list_may_only_lead_to_a_list_for_each_model(site, walk, cars, status, outcome, found):
    def part(urls):
        cards = (f'<li><a href="{url}">2019 Kia Rio</a> $15,000</li>' for url in urls)
        return page(f"<p>5 vehicles found</p><ul>{''.join(cards)}</ul>")

    site.routes |= {
        "/stock": page(links(["/stock/rio", "/stock/i30"])),
        "/stock/rio": part(cars[:5]),
        "/stock/i30": Response(status, part(cars[5:])),
    }
    traversal = walk().traversal
    assert (traversal.outcome, traversal.car_urls) == (outcome, found)


def test_a_scripted_list_that_always_shows_a_round_number_may_be_a_first_page(site, visit, cars):
    def shown(urls):
        site.routes["/stock"] = page(f'{links(urls)}<script src="/app.js"></script>')
        traversal = visit(12).traversal
        return traversal.outcome, traversal.reason

    assert shown(cars) == shown(cars) == ("partial", "needs_browser")
    assert shown(cars[1:]) == shown(cars) == ("complete", None)


@pytest.mark.parametrize(
    ("path", "extra"),
    [
        ("/car/2019-mazda-3?item={}", ""),
        ("/car/2019-ram-1500?v=a{}b", ""),
        ("/car/2019-kia-rio-{}", "?search=98765432"),
    ],
)
def test_a_query_stays_in_a_cars_link_only_where_it_names_the_car(site, walk, path, extra):
    cars = add_cars(site, 6, path)
    site.routes["/stock"] = page(links(url + extra for url in cars))
    assert list(walk().entries) == cars
