"""Session and tracking values in cars' URLs."""

from hashlib import sha256
from itertools import count

import pytest

from crawl_assets.sitemaps.parameters import without_tracking
from tests.sitemaps.dealer import car_page, links, page
from tests.sitemaps.yard import Yard
from tests.webserver import Response


def token(seed):
    return "9" + sha256(str(seed).encode()).hexdigest()[:11]


@pytest.fixture
def yard(site):
    site.otherwise = lambda request: site.routes.get(request.path.split(";")[0], Response(404))
    return Yard(site, 6, "/vehicle/{}")


@pytest.mark.parametrize(
    "url",
    [
        "/car?id=7&utm_source=x&gclid=1",
        "/car?PHPSESSID=abc&id=7",
        "/car;jsessionid=A1.node2?id=7",
        "/(S(lit3py55t21z5v55vlm25s55))/car?id=7#photos",
    ],
)
def test_well_known_values_are_dropped(url):
    assert without_tracking(f"https://a.example{url}") == "https://a.example/car?id=7"


@pytest.mark.parametrize("index", ["/sitemap.xml", "/stock"])
@pytest.mark.parametrize("spelling", ["?zq={}", ";visit={}", "?a={0}&b=x{0}"])
@pytest.mark.parametrize("changes", ["each link", "each request", "each visit"])
def test_a_value_of_any_name_that_changes_makes_no_new_car(yard, visit, index, spelling, changes):
    del yard.site.routes[({"/sitemap.xml", "/stock"} - {index}).pop()]
    numbers = count()
    value = {
        "each link": lambda: token(next(numbers)),
        "each request": lambda: len(yard.site.requests),
        "each visit": lambda: token(visit.now),
    }[changes]
    yard.link = lambda url: url + spelling.format(value())
    for _ in range(2):
        found = visit(12)
        assert (found.traversal.outcome, list(found.entries)) == ("complete", yard.cars)
    assert not [path for path in yard.site.paths if "/vehicle/" in path]
    assert found.steady(yard.link(yard.cars[0])) == yard.cars[0]


def test_a_short_value_that_changes_between_visits_is_learnt_at_the_second(yard, visit):
    yard.link = lambda url: f"{url}?v={visit.now.hour}"
    visit()
    assert list(visit(1).entries) == yard.cars


def test_a_list_that_ignores_paging_and_changes_its_links_ends(yard, visit):
    numbers = count()
    yard.site.routes["/stock"] = lambda _: page(links(f"{url}?t={next(numbers)}" for url in yard.cars))
    del yard.site.routes["/sitemap.xml"]
    assert list(visit().entries) == yard.cars and yard.pages_asked <= 3


@pytest.mark.parametrize("query", ["?unit={id}", "?type=used&unit={id}", "?key=7f3a9c11d2&unit={id}"])
def test_parameters_that_a_page_needs_or_that_hold_still_are_kept(site, visit, query):
    def stock(numbers):
        cars = {f"/vehicle{query.format(id=1000 + number)}": car_page(number) for number in numbers}
        site.routes |= cars | {"/stock": page(links(cars))}
        return [site.url + path for path in cars]

    for numbers in (range(4), range(4, 8)):
        cars = stock(numbers)
        assert list(visit(12).entries) == cars


def test_the_id_of_a_yards_only_car_is_never_taken_for_a_session(site, visit):
    site.routes["/vehicle"] = car_page()
    for ids in ([1001], [1002], [1003, 1004]):
        site.routes["/stock"] = page(links(f"/vehicle?unit={each}" for each in ids))
        assert list(visit(12).entries) == [f"{site.url}/vehicle?unit={each}" for each in ids]


def test_a_car_keeps_its_first_url_when_its_page_needs_a_value_that_changes(yard, visit):
    for url in yard.cars:
        path = url.removeprefix(yard.site.url)
        yard.site.routes[path] = lambda request, car=yard.site.routes[path]: (
            car if "?" in request.path else Response(400)
        )
    yard.link = lambda url: f"{url}?pass={token(visit.now)}"
    first = visit()
    assert len(first.entries) == 6 and visit(12).entries == visit(12).entries == first.entries


@pytest.mark.parametrize("index", ["/sitemap.xml", "/stock"])
@pytest.mark.parametrize("is_needed", [True, False])
def test_a_session_in_a_folder_makes_no_new_car(yard, visit, index, is_needed):
    site = yard.site
    del site.routes[({"/sitemap.xml", "/stock"} - {index}).pop()]
    pages = {url.rpartition("/")[2]: site.routes[url.removeprefix(site.url)] for url in yard.cars}
    site.routes |= {f"/vehicle/{name}": Response(404) for name in pages if is_needed}
    site.otherwise = lambda request: pages.get(request.path.rpartition("/")[2], Response(404))
    yard.link = lambda url: url.replace("/vehicle", f"/{token((visit.now, len(site.requests))) * 2}/vehicle")
    first = visit()
    assert len(first.entries) == 6 and list(visit(12).entries) == list(first.entries)
