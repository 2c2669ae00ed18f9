"""The practice sites really have the habits that the soak relies on."""

from contextlib import contextmanager
from datetime import timedelta

from crawl_assets.practice.habits import Habit
from crawl_assets.practice.market import Market
from crawl_assets.practice.web import Fault, PracticeWeb
from crawl_assets.practice.yards import IndexStyle, WhenSold
from tests.practice.visiting import get, indexed_urls, sitemaps


@contextmanager
def yard_with(habit):
    market = Market(
        2, 1, 12, even=True, habits=[habit], index_styles=[IndexStyle.FLAT], when_sold=[WhenSold.GONE]
    )
    with PracticeWeb(market, page_kb=10) as web:
        yield web, market.yards[0], market.stock(market.yards[0], market.start)


def test_a_stale_sitemap_stands_still_until_it_is_rebuilt():
    with yard_with(Habit.STALE_SITEMAP) as (web, yard, _):
        first = indexed_urls(web.url(yard))
        web.set_time(web.now + timedelta(days=8))
        assert indexed_urls(web.url(yard)) == first
        web.set_time(web.now + timedelta(days=1))
        assert indexed_urls(web.url(yard)) != first


def test_a_capped_sitemap_names_half_of_what_the_list_states():
    with yard_with(Habit.CAPPED_SITEMAP) as (web, yard, _):
        assert len(indexed_urls(web.url(yard))) == 6
        assert "of 12 vehicles" in get(f"{web.url(yard)}used-cars").shown


def test_a_page_left_up_still_shows_its_price():
    with yard_with(Habit.PAGES_LEFT_UP) as (web, yard, cars):
        web.set_time(cars[0].sold_at)
        assert web.car_url(yard, cars[0]) not in indexed_urls(web.url(yard))
        assert f"${cars[0].price_at(web.now):,}" in get(web.car_url(yard, cars[0])).shown


def test_stuck_validators_hide_a_cut_and_a_changed_sitemap():
    with yard_with(Habit.STUCK_VALIDATORS) as (web, yard, cars):
        car = next(each for each in cars if each.cuts and each.cuts[-1].at > web.now)
        page, [sitemap] = get(web.car_url(yard, car)), sitemaps(web.url(yard))
        web.set_time(car.cuts[-1].at)
        assert get(web.car_url(yard, car), page.headers["ETag"]).status == 304
        assert get(web.car_url(yard, car)).shown != page.shown
        assert sitemaps(web.url(yard))[0].headers["ETag"] == sitemap.headers["ETag"]


def test_session_ids_make_every_link_new_and_each_still_answers():
    with yard_with(Habit.SESSION_IDS) as (web, yard, _):
        first, second = indexed_urls(web.url(yard)), indexed_urls(web.url(yard))
        assert (len(first | second), get(min(first)).status) == (24, 200)


def test_a_slip_is_shown_and_then_mended():
    with yard_with(Habit.SLIPS) as (web, yard, cars):
        car = next(
            each for each in cars if each.slip and web.now < each.slip.start < each.slip.end < each.sold_at
        )
        for moment, price in ((car.slip.start, car.slip.price), (car.slip.end, car.price_at(car.slip.end))):
            web.set_time(moment)
            assert f"${price:,}" in get(web.car_url(yard, car)).shown


def test_a_branch_lists_its_groups_cars_under_its_own_numbers():
    market = Market(2, 2, 12, even=True, habits=[Habit.BRANCH])
    head, branch = (market.stock(yard, market.start) for yard in market.yards)
    assert len({car.identity for car in head} & {car.identity for car in branch}) == 6
    assert not {car.stock_number for car in head} & {car.stock_number for car in branch}
    assert market.yards[0].group == market.yards[1].group is not None


def test_a_gate_and_an_old_domain_redirect():
    with yard_with(None) as (web, yard, cars):
        old = web.car_url(yard, cars[0])
        web.set_fault(yard, Fault.GATE)
        assert get(old).headers["Location"].startswith("/?returnUrl=")
        web.set_fault(yard, None)
        web.move_domain(yard, keeps_paths=False)
        assert (get(old).headers["Location"], get(web.car_url(yard, cars[0])).status) == (web.url(yard), 200)
