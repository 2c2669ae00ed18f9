"""Sitemaps and stock lists together."""

import pytest

from crawl_assets.model import SourceKind
from tests.sitemaps.dealer import add_cars, links, page, urlset
from tests.sitemaps.yard import Yard
from tests.webserver import Response, redirect, serving


@pytest.fixture
def yard(site):
    return Yard(site, 12)


def cars_of(found):
    return set(filter(found.shapes.taken_for_car, found.entries))


def test_a_sound_sitemap_costs_one_list_page_a_day(yard, visit):
    first = visit()
    assert (first.traversal.outcome, first.traversal.stated_cars, yard.pages_asked) == ("complete", 12, 1)
    assert visit(12).traversal == first.traversal and yard.site.paths == ["/robots.txt", "/sitemap.xml"]
    assert visit(12).traversal == first.traversal and yard.site.paths[2:] == ["/stock"]


@pytest.mark.parametrize("heading", ["{total} vehicles found", ""])
def test_a_capped_sitemap_is_made_up_by_the_list_at_every_walk(yard, visit, heading):
    yard.in_sitemap, yard.heading = yard.cars[:5], heading
    for hours in (0, 12):
        found = visit(hours)
        assert (found.traversal.outcome, found.traversal.method) == ("complete", "sitemap+stock_list")
        assert cars_of(found) == found.on_lists == set(yard.cars)


def test_an_index_short_of_the_stated_total_is_partial_and_one_that_meets_it_is_not(yard, visit):
    yard.in_sitemap, yard.pages = yard.cars[:5], False
    for hours in (0, 12):
        traversal = visit(hours).traversal
        assert (traversal.outcome, traversal.reason, traversal.stated_cars) == (
            "partial",
            "short_of_total",
            12,
        )
        assert "5 of the 12 cars" in traversal.note
    yard.in_sitemap = None
    assert visit(12).traversal.outcome == "complete"


@pytest.mark.parametrize(
    ("fault", "reason"), [(Response(500), "server_error"), (Response(404), "broken_index")]
)
def test_a_failed_list_leaves_a_sound_sitemap_complete_and_a_capped_one_partial(yard, visit, fault, reason):
    visit()
    working, yard.site.routes["/stock"] = yard.site.routes["/stock"], fault
    assert visit(24).traversal.outcome == "complete"
    yard.site.routes["/stock"] = working
    yard.in_sitemap = yard.cars[:5]
    visit(24)
    yard.site.routes["/stock"] = fault
    for _ in range(2):
        found = visit(12)
        assert (found.traversal.outcome, found.traversal.reason) == ("partial", reason)
        assert found.unasked == set(yard.cars[5:])


def test_a_forbidden_list_leaves_a_sitemap_complete(yard, visit):
    yard.site.routes["/robots.txt"] = "User-agent: *\nDisallow: /stock"
    assert visit().traversal.outcome == "complete"


def test_a_car_that_leaves_the_sitemap_has_the_list_read(yard, visit):
    visit()
    yard.in_sitemap = yard.cars[:-1]
    assert yard.cars[-1] in visit(12).entries
    sold = yard.cars.pop()
    found = visit(12)
    assert found.traversal.outcome == "complete" and sold not in {*found.entries, *found.unasked}


def test_a_list_outranks_a_stale_sitemap_only_for_cars_that_it_has_shown(yard, visit):
    new_cars = add_cars(yard.site, 3, "/car/2027-kia-rio-9{}")
    yard.in_sitemap = [*yard.cars, *new_cars]
    assert not visit().withdrawn
    sold = yard.cars.pop()
    assert visit(24).withdrawn == visit(1).withdrawn == {sold}
    yard.cars.append(sold)
    assert not visit(12).withdrawn


def test_a_list_that_is_not_whole_withdraws_nothing(yard, visit):
    yard.in_sitemap = list(yard.cars)
    visit()
    yard.cars.pop()
    yard.site.routes["/stock?page=2"] = Response(500)
    assert not visit(24).withdrawn


def test_a_list_in_no_steady_order_withdraws_nothing(yard, visit):
    yard.heading, yard.in_sitemap = "", list(yard.cars)
    visit()
    yard.cars = [yard.cars[place] for place in (0, 1, 2, 3, 0, 1, 4, 5, 2, 4, 6, 7)]
    assert not visit(48).withdrawn
    yard.cars = list(dict.fromkeys(yard.cars))
    assert len(visit(48).withdrawn) == 4


def test_two_cars_with_one_badge_are_two_cars(site, walk):
    cars = [
        *add_cars(site, 1, "/used/2019-mercedes-glc300"),
        *add_cars(site, 1, "/demo/2026-mercedes-glc300"),
    ]
    site.routes |= {"/sitemap.xml": urlset(cars[:1]), "/stock": page(links(cars))}
    assert list(walk(url_pattern="glc").entries) == cars


def test_a_frozen_sitemap_that_matches_the_total_by_chance_is_found_out(yard, visit):
    yard.in_sitemap = list(yard.cars)
    visit()
    sold, yard.cars[-1] = yard.cars[-1], add_cars(yard.site, 1, "/car/2020-kia-rio-7{}")[0]
    assert not visit(24).withdrawn
    found = visit(24)
    assert found.withdrawn == {sold} and yard.cars[-1] in found.entries


def test_a_car_that_looks_gone_has_the_list_read_to_its_end(yard, visit):
    yard.in_sitemap = list(yard.cars)
    visit()
    sold = yard.cars.pop()
    found = visit(1, looks_gone=[sold, yard.cars[-1]])
    assert (found.withdrawn, found.on_lists) == ({sold}, set(yard.cars))


def test_a_marketplaces_list_is_read_to_its_end_at_most_daily(yard, visit):
    visit.options, yard.in_sitemap = {"kind": SourceKind.MARKETPLACE}, yard.cars[:5]
    visit()
    found = visit(12)
    assert (found.traversal.outcome, found.unasked, yard.pages_asked) == ("complete", set(yard.cars[5:]), 1)
    assert cars_of(visit(12)) == set(yard.cars)


@pytest.mark.parametrize(
    ("heading", "has_sitemap", "outcomes"),
    [
        ("500 cars in stock", False, ["complete", "complete"]),
        ("500 vehicles found", True, ["complete", "complete"]),
        ("13 vehicles found", False, ["partial", "complete"]),  # one has no page yet
        ("500 vehicles found", False, ["partial", "partial"]),
        ("Showing 1 - 4 of 500", True, ["partial", "partial"]),
    ],
)
def test_a_total_that_counts_something_else_is_told_from_a_list_that_stops_early(
    yard, visit, heading, has_sitemap, outcomes
):
    yard.heading = heading
    if not has_sitemap:
        del yard.site.routes["/sitemap.xml"]
    traversals = [visit(12).traversal for _ in outcomes]
    assert [each.outcome for each in traversals] == outcomes
    assert traversals[-1].stated_cars == (None if outcomes[-1] == "complete" else 500)


def test_a_total_that_counts_other_branches_cars_is_not_the_dealers(yard, visit):
    own = list(yard.cars)
    yard.in_sitemap = own[:-1]
    yard.cars[2:2] = [f"https://north.example/car/2018-mazda-3-{5000 + n}" for n in range(9)]
    for _ in range(2):
        found = visit(12)
        assert (found.traversal.outcome, found.traversal.stated_cars, set(found.entries)) == (
            "complete",
            None,
            set(own),
        )


def test_a_total_that_counts_cars_outside_the_pattern_is_no_shortfall(yard, visit):
    used, visit.options = list(yard.cars), {"url_pattern": "/2019-"}
    yard.cars[2:2] = add_cars(yard.site, 9, "/car/2027-kia-rio-9{}")
    del yard.site.routes["/sitemap.xml"]
    found = visit()
    assert (found.traversal.outcome, list(found.entries)) == ("complete", used)


def test_a_list_with_no_total_is_read_to_its_end_for_a_car_that_left_the_sitemap(yard, visit):
    yard.heading = ""
    visit()
    yard.in_sitemap = yard.cars[:-1]
    assert yard.cars[-1] in visit(12).on_lists


def test_a_marketplaces_named_sitemap_is_all_that_is_wanted_of_it(yard, walk):
    yard.in_sitemap = yard.cars[:5]
    found = walk(kind=SourceKind.MARKETPLACE, sitemap_url=f"{yard.site.url}/sitemap.xml")
    assert (found.traversal.outcome, list(found.entries)) == ("complete", yard.cars[:5])


def test_the_totals_of_used_and_demo_lists_add_up(yard, visit):
    demos = add_cars(yard.site, 2, "/car/2026-kia-rio-5{}")
    yard.in_sitemap = [*yard.cars, *demos]
    yard.site.routes |= {"/": page(links(["/stock", "/demo"])), "/demo": page("2 cars found" + links(demos))}
    assert (visit().traversal.stated_cars, yard.pages_asked) == (14, 1)


def test_two_lists_of_one_stock_do_not_add_up_to_a_sitemap_that_doubles_it(site, visit):
    yard = Yard(site, 6)
    yard.in_sitemap = yard.cars + add_cars(site, 6, "/car/s{}")
    site.routes |= {"/": page(links(["/stock", "/used-cars"])), "/used-cars": site.routes["/stock"]}
    assert [visit(24).traversal.stated_cars for _ in range(2)] == [6, 6]


@pytest.mark.parametrize("spelling", ["{url}/", "{url}?from=list", "/vehicle.php?id={id}"])
def test_a_lists_spelling_of_a_car_is_the_sitemaps(site, visit, spelling):
    cars = add_cars(site, 3, "/car/2019-kia-rio-7{}")
    spelt = [spelling.format(url=url, id=url[-5:]) for url in cars]
    site.routes |= {"/sitemap.xml": urlset(cars), "/stock": page(links(spelt))}
    found = visit()
    assert set(found.entries) == found.on_lists == set(cars)


@pytest.mark.parametrize("is_stuck", [True, False])
def test_a_sitemap_is_fetched_afresh_weekly_and_loses_a_validator_that_is_stuck(site, visit, is_stuck):
    cars = add_cars(site, 5)

    def sitemap(request):
        stamp = f"Mon, 0{1 if is_stuck else len(cars)} Jan 2027 00:00:00 GMT"
        is_same = request.headers["If-Modified-Since"] == stamp
        return Response(304) if is_same else Response(200, urlset(cars), {"Last-Modified": stamp})

    site.routes["/sitemap.xml"] = sitemap
    visit()
    cars += add_cars(site, 1, "/car/2020-kia-rio-7{}")
    assert list(visit(7 * 24).entries) == cars
    visit(12)
    assert ("If-Modified-Since" not in site.requests[1].headers) == is_stuck


def test_a_walk_under_a_clock_that_ran_ahead_does_not_put_off_the_next(yard, visit):
    visit(30 * 24)
    visit(-30 * 24)
    assert yard.pages_asked


@pytest.mark.parametrize("keeps", [[], ["/robots.txt"], ["/robots.txt", "/sitemap.xml"]])
def test_an_old_domain_that_sends_every_path_to_the_new_home_page(yard, visit, keeps):
    old = yard.site
    old.routes["/robots.txt"] = "User-agent: *\nAllow: /"
    assert visit().moved_to is None
    with serving() as new:
        moved = Yard(new, 12)
        del new.routes["/stock"]
        old.routes, old.otherwise = {path: old.routes[path] for path in keeps}, redirect(f"{new.url}/", 301)
        for is_dead in (False, False, True):
            if is_dead:
                old.routes, old.otherwise = {}, Response(503)
            found = visit(24)
            assert (found.traversal.outcome, found.moved_to) == ("complete", new.url)
            assert list(found.entries) == moved.cars


def test_a_dealer_on_a_shared_host_that_moves_does_not_become_the_whole_host(site, walk):
    with serving() as new:
        ours, theirs = add_cars(new, 2, "/acme/car/{}"), add_cars(new, 3, "/other/car/{}")
        new.routes |= {"/": page(), "/sitemap.xml": urlset(ours + theirs)}
        site.routes, site.otherwise = {}, redirect(f"{new.url}/", 301)
        assert list(walk("/acme").entries) == ours


def test_a_list_in_a_frame_on_another_host_is_walked_and_a_map_is_not(site, walk):
    with serving() as platform:
        framed = Yard(platform, 12)
        frames = f'<iframe src="/maps/embed"></iframe><iframe data-src="{platform.url}/stock"></iframe>'
        site.routes |= {"/": page(links(["/used-cars"])), "/used-cars": page(frames)}
        found = walk()
        assert (found.traversal.outcome, list(found.entries), found.moved_to) == (
            "complete",
            framed.cars,
            None,
        )
        assert "/maps/embed" not in site.paths
