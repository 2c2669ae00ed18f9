import pytest

from tests.sitemaps.dealer import add_cars, urlset
from tests.webserver import Response, serving


@pytest.fixture
def site():
    with serving() as site:
        yield site


def test_it_tells_what_it_found_reads_a_few_cars_and_stores_nothing(site, yardwatch, settings):
    site.routes["/sitemap.xml"] = urlset(["/about", *add_cars(site, 9)])
    result = yardwatch("probe", site.url)
    assert result.status == 0
    assert "Traversal: complete" in result.out and "10 URLs, 9 of them taken for cars" in result.out
    assert result.out.count("2019 Kia Rio") == 3 and "15,000 AUD, 41,000 km" in result.out
    assert sum("/car/" in path for path in site.paths) == 3
    assert not settings.home.exists()


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Response(403), "blocks us"),
        ("User-agent: *\nDisallow: /", "robots.txt forbids"),
    ],
    ids=range(2),
)
def test_a_site_that_yields_nothing_is_explained_and_is_no_error(site, yardwatch, answer, words):
    site.otherwise = answer
    result = yardwatch("probe", site.url)
    assert result.status == 0 and "Traversal: failed" in result.out and words in result.out


def test_a_private_address_is_explained(site, yardwatch, monkeypatch):
    monkeypatch.delenv("YARDWATCH_ALLOW_NETWORKS")
    assert "YARDWATCH_ALLOW_NETWORKS" in yardwatch("probe", site.url).out
    assert site.requests == []


def test_a_sitemap_and_a_pattern_can_be_tried(site, yardwatch):
    site.routes["/feed"] = urlset(add_cars(site, 3))
    result = yardwatch("probe", site.url, "--sitemap-url", f"{site.url}/feed", "--url-pattern", "1002$")
    assert "3 URLs, 1 of them" in result.out


def test_a_sites_words_cannot_drive_the_terminal(site, yardwatch):
    site.routes["/sitemap.xml"] = urlset([f"{site.url}/car/1\x9b2J"])
    out = yardwatch("probe", site.url).out
    assert "/car/1" in out and "\x9b" not in out


@pytest.mark.parametrize(
    "arguments", [["dealer"], ["ftp://127.0.0.1"], ["http://"], ["http://127.0.0.1", "--url-pattern", "("]]
)
def test_a_wrong_argument_is_one_line(yardwatch, arguments):
    result = yardwatch("probe", *arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)


def test_a_car_with_no_page_is_told_from_its_record(site, yardwatch):
    site.routes["/cars.csv"] = "year,make,model,price,stock number\n2019,Kia,Rio,15990,U7\n"
    result = yardwatch("probe", site.url, "--stock-url", f"{site.url}/cars.csv")
    assert "Traversal: complete" in result.out
    assert "2019 Kia Rio, 15,990" in result.out and "from the stock list's data" in result.out


def test_a_site_that_asked_a_pass_to_wait_is_not_asked_by_hand_either(watch, yardwatch):
    dealer = watch.dealer(1)
    dealer.everything = Response(429, headers={"Retry-After": "3600"})
    watch.deep()
    asked, url = len(dealer.site.requests), dealer.site.url
    for command in (["probe", url], ["listings", "import", f"{url}/stock.csv", "--source", "feed"]):
        assert "asked us to wait until" in yardwatch(*command).err
    assert len(dealer.site.requests) == asked
