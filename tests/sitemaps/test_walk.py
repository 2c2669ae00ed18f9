import gc
import gzip
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from crawl_assets.model import Traversal
from crawl_assets.sitemaps import sitemap_tree
from crawl_assets.sitemaps import walker as walking
from crawl_assets.sitemaps.lists.list_page import ListPage
from crawl_assets.sitemaps.scope import Scope, without_twins
from resources.fetcher import AskedToWait, Reply, host_of
from tests.sitemaps.dealer import CHALLENGE, MAINTENANCE, SHELL, add_cars, index, links, page, urlset
from tests.webserver import Raw, Response, redirect, serving


def test_a_new_site_is_sampled_until_one_page_is_a_car(site, walk):
    cars = add_cars(site, 5)
    site.routes |= {"/robots.txt": "Sitemap: /map.php", "/map.php": urlset([f"{site.url}/about", *cars])}
    found = walk()
    assert found.traversal == Traversal("complete", "sitemap", 6, 5)
    assert list(found.entries) == [f"{site.url}/about", *cars]
    assert len(found.fetched) == 1 and sum("/car/" in path for path in site.paths) == 1


def test_a_walk_holds_no_tree_or_unpacked_page_while_it_waits_for_a_list(site, walk):
    cars, padding, held = add_cars(site, 5), f"<!--{'x' * 123_456}-->", []

    def stock_list(_request):
        gc.collect()
        ours = [each for each in gc.get_objects() if type(each) in (ListPage, Reply) and site.url in each.url]
        held.extend(each for each in ours if type(each) is ListPage or len(each.body) > len(padding))
        return page("<p>5 vehicles found</p>" + links(cars))

    site.routes |= {
        "/sitemap.xml": urlset(cars),
        "/": page(links(["/stock"]) + padding),
        "/stock": stock_list,
    }
    assert walk().on_lists == set(cars)
    assert held == []
    assert site.paths.count("/") == 1


def test_a_known_site_costs_robots_and_its_sitemap_and_a_304_reuses_the_list(site, visit):
    cars = add_cars(site, 5)
    site.routes["/sitemap_index.xml"] = lambda request: (
        Response(304)
        if request.headers["If-None-Match"] == "v1"
        else Response(200, urlset(cars), {"ETag": "v1"})
    )
    first, second = visit(), visit(12)
    assert site.paths == ["/robots.txt", "/sitemap_index.xml"]
    assert (second.traversal, second.entries) == (first.traversal, first.entries)
    assert site.requests[1].headers["If-None-Match"] == "v1"

    visit.memory.files = {url: replace(file, contents=b"?") for url, file in visit.memory.files.items()}
    assert visit(1).entries == first.entries


@pytest.mark.parametrize(
    ("path", "packed", "headers"),
    [("/s.xml.gz", False, {}), ("/s.xml.gz", True, {"Content-Encoding": "gzip"}), ("/s.xml", True, {})],
)
def test_the_bytes_and_not_the_name_say_gzip(site, walk, path, packed, headers):
    body = urlset(add_cars(site, 1)).encode()
    site.routes[path] = Response(200, gzip.compress(body) if packed else body, headers)
    assert walk(sitemap_url=site.url + path).traversal == Traversal("complete", "sitemap", 1, 1)


def test_nested_and_looping_indexes_are_read_once_each(site, walk):
    cars = add_cars(site, 4)
    site.routes |= {
        "/sitemap.xml": index(["/a.xml", "/sitemap.xml", "/b.xml"]),
        "/a.xml": index(["/sitemap.xml", "/b.xml"]),
        "/b.xml": urlset([*cars[:2], "/sitemap-more.xml"]),
        "/sitemap-more.xml": urlset(cars[1:]),
    }
    assert walk().traversal == Traversal("complete", "sitemap", 4, 4)
    assert len(site.paths) == len(set(site.paths))


@pytest.mark.parametrize("fault", [Response(404), Response(503), Raw(), page(), "", CHALLENGE], ids=range(6))
def test_a_failed_child_makes_it_partial(site, walk, fault):
    site.routes |= {"/sitemap.xml": index(["/a.xml", "/b.xml"]), "/a.xml": fault}
    site.routes["/b.xml"] = urlset(add_cars(site, 2))
    traversal = walk().traversal
    assert (traversal.outcome, traversal.car_urls) == ("partial", 2) and "/a.xml" in traversal.note


@pytest.mark.parametrize("how", ["file", "gzip", "connection"])
def test_a_cut_sitemap_gives_its_intact_urls_and_is_not_remembered(site, visit, how):
    cars = add_cars(site, 200)
    body = urlset(cars).encode()
    site.routes["/sitemap.xml"] = {
        "file": Response(200, body[:-20], {"ETag": "v1"}),
        "gzip": Response(200, gzip.compress(body)[:-60], {"Content-Encoding": "gzip"}),
        "connection": Response(200, [body[:-20]], {"Content-Length": str(len(body))}),
    }[how]
    found = visit()
    assert (found.traversal.outcome, visit.memory.files) == ("partial", {})
    assert set() < set(found.entries) < set(cars)


@pytest.mark.parametrize(
    ("cap", "value", "words"),
    [("MAX_FILES", 3, "read 3 of 5 sitemap files"), ("MAX_URLS", 3, "took 3 of 4 URLs")],
)
def test_each_cap_says_n_of_m(site, walk, monkeypatch, cap, value, words):
    monkeypatch.setattr(sitemap_tree, cap, value)
    cars = add_cars(site, 8)
    site.routes |= {f"/{n}.xml": urlset(cars[2 * n : 2 * n + 2]) for n in range(4)}
    site.routes["/sitemap.xml"] = index(f"/{n}.xml" for n in range(4))
    traversal = walk().traversal
    assert traversal.outcome == "partial" and words in traversal.note


def test_the_time_cap_keeps_what_was_found(site, walk, monkeypatch):
    monkeypatch.setattr(walking, "MAX_SECONDS", 1)
    cars = add_cars(site, 2)
    site.routes |= {"/sitemap.xml": index(["/a.xml", "/b.xml"]), "/a.xml": urlset(cars)}
    site.routes["/b.xml"] = lambda _: site.closing.wait() and Raw()
    found = walk()
    assert (found.traversal.outcome, list(found.entries)) == ("partial", cars)
    assert "2 of 3 sitemap files" in found.traversal.note


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Response(503), "503"),
        (Response(403), "blocks us"),
        (Response(404), "neither a sitemap nor a stock list"),
        (Response(429, headers={"Retry-After": "3600"}), "asked us to wait"),
        (Raw(), "dropped"),
        ("User-agent: *\nDisallow: /", "robots.txt forbids"),
        (CHALLENGE, "challenge"),
        (MAINTENANCE, "maintenance"),
        (SHELL, "needs a browser"),
        (page(), "a web page, not a sitemap"),
    ],
    ids=range(10),
)
def test_a_site_that_shows_nothing_fails_and_the_note_says_why(site, walk, answer, words):
    site.routes, site.otherwise = {}, answer
    traversal = walk().traversal
    assert traversal.outcome == "failed" and words in traversal.note


def test_a_sitemap_that_is_down_leaves_the_stock_list_to_show_what_is_there(site, visit):
    cars = add_cars(site, 3)
    site.routes |= {"/sitemap.xml": Response(500), "/stock": page(links(cars))}
    assert visit().traversal.outcome == "complete"  # it has never had one
    site.routes["/sitemap.xml"] = urlset(cars)
    visit(12)
    site.routes["/sitemap.xml"] = Response(500)
    traversal = visit(12).traversal
    assert (traversal.outcome, traversal.car_urls, traversal.reason) == ("partial", 3, "server_error")


def test_a_sound_sitemap_under_status_404_is_read_and_an_error_page_is_not(site, walk):
    cars = add_cars(site, 3)
    site.routes["/wp-sitemap.xml"] = Response(404, urlset(cars))
    assert walk().traversal == Traversal("complete", "sitemap", 3, 3)
    site.routes["/wp-sitemap.xml"] = Response(404, f"Not found. Try\n{cars[0]}\n")
    assert walk().traversal.reason == "no_index"


@pytest.mark.parametrize("others", [[], ["/about", "/blog/hello"]])
def test_a_valid_sitemap_with_no_cars_and_no_stock_list_is_complete_and_empty(site, walk, others):
    site.routes |= dict.fromkeys(others, page()) | {"/sitemap.xml": urlset(others)}
    traversal = walk().traversal
    assert (traversal.outcome, traversal.method, traversal.car_urls) == ("complete", "sitemap", 0)


@pytest.mark.parametrize(
    ("answer", "words"), [(SHELL, "browser"), (CHALLENGE, "challenge"), (Response(500), "500")], ids=range(3)
)
def test_unreadable_cars_are_never_an_empty_yard(site, walk, answer, words):
    site.routes["/sitemap.xml"] = urlset(["/", *(f"/car/{n}" for n in range(50))])
    site.routes |= {f"/car/{n}": answer for n in range(50)}
    traversal = walk().traversal
    assert traversal.outcome == "failed" and words in traversal.note
    assert len(set(site.paths)) < 20


def test_a_stored_wait_is_not_an_attempt(site, walk):
    with pytest.raises(AskedToWait):
        walk(not_before={host_of(site.url): datetime.now(UTC) + timedelta(hours=1)})


def test_a_pattern_needs_no_samples(site, walk):
    site.routes["/sitemap.xml"] = urlset(["/x/a", "/x/b", *add_cars(site, 3)])
    assert walk(url_pattern="/x/").traversal == Traversal("complete", "sitemap", 5, 2)
    assert not [path for path in site.paths if "/x/" in path or "/car/" in path]


@pytest.mark.parametrize("layout", ["one sitemap", "a sitemap each", "unannounced"])
def test_dealers_who_share_a_host_get_only_their_own_cars(site, walk, layout):
    ours, theirs = add_cars(site, 2, "/acme/car/{}"), add_cars(site, 3, "/acme-north/car/{}")
    if layout == "one sitemap":
        site.routes["/sitemap.xml"] = urlset(theirs + ours)
    else:
        site.routes |= {"/acme/sitemap.xml": urlset(ours), "/acme-north/sitemap.xml": urlset(theirs)}
    if layout == "a sitemap each":
        site.routes["/robots.txt"] = "Sitemap: /acme-north/sitemap.xml\nSitemap: /acme/sitemap.xml"
    found = walk("/acme/")
    assert (found.traversal.outcome, list(found.entries)) == ("complete", ours)
    assert walk("/empty/").entries == {}


@pytest.mark.parametrize("path", ["/used-cars", "/index.html", "/?utm_source=maps"])
def test_an_ordinary_page_stands_for_its_whole_site(site, walk, path):
    site.routes["/sitemap.xml"] = urlset(add_cars(site, 2))
    assert walk(path).traversal == Traversal("complete", "sitemap", 2, 2)


def test_a_site_that_has_moved_to_a_new_domain(site, walk):
    with serving() as new:
        new.routes["/sitemap.xml"] = urlset(add_cars(new, 3))
        site.routes, site.otherwise = {}, lambda request: redirect(new.url + request.path, 301)
        assert walk().traversal == Traversal("complete", "sitemap", 3, 3)


def test_cars_kept_on_another_host_are_the_sites_if_it_has_no_others(site, walk):
    with serving() as platform:
        elsewhere = add_cars(platform, 3)
        site.routes["/sitemap.xml"] = urlset(["/", *elsewhere])
        traversal = walk().traversal
        assert (traversal.outcome, traversal.car_urls) == ("complete", 3) and "3 of 4 URLs" in traversal.note

        site.routes["/sitemap.xml"] = urlset([*add_cars(site, 2), *elsewhere])
        traversal = walk().traversal
        assert (traversal.outcome, traversal.car_urls) == (
            "partial",
            2,
        ) and "left out 3 of 5" in traversal.note


def test_twins_and_subdomains_are_the_same_site():
    scope = Scope("https://www.dealer.example/")
    assert all(map(scope.on_site, ["http://dealer.example/1", "https://stock.dealer.example/1"]))
    assert not any(map(scope.on_site, ["https://otherdealer.example/1", "https://dealer.example:8443/1"]))
    twins = ["http://dealer.example/1", "https://www.dealer.example/1", "https://dealer.example/2"]
    assert without_twins(twins, prefer=twins[1].__eq__) == twins[1:]
