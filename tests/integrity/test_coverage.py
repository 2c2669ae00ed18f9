"""A source that was never right rings once, and one that is right in its own way never does."""

from dataclasses import replace

import pytest

from crawl_assets.cadence import hours
from crawl_assets.integrity.health import run_health
from crawl_assets.sources.health import source_rows
from tests.dealers import advert
from tests.integrity.records import START, Records, hour
from tests.webserver import Response


def health(records):
    with records.database.read() as connection:
        return {row["key"]: (row["health"], row["reason"]) for row in source_rows(connection)}


def yard(records, key, *cars, kind="dealer", **attempt):
    records.source(key, kind=kind)
    records.attempt(key, 0, cars=len(cars), **attempt)
    for car in cars:
        records.listing(key, **car)


def test_most_used_cars_need_a_price_and_an_odometer(records):
    bare = {"price": None, "odometer_km": None}
    yard(records, "no-prices", {"price": None}, {"price": None}, {})
    yard(records, "no-odometers", {"odometer_km": None, "condition": "demo"})
    yard(records, "half", bare, {})
    yard(records, "poa", {"price": None, "poa": True})
    yard(records, "only-new", bare | {"condition": "new"})
    yard(records, "boats", bare | {"category": "boat"})
    yard(records, "by-hand", bare, kind="feed")
    assert records.offenders("source_coverage", 14.9) == []
    assert records.offenders("source_coverage", 15.1) == ["no-prices", "no-odometers"]
    assert {key: why for key, why in health(records).items() if why[0] != "healthy"} == {
        "no-prices": ("incomplete", "few_prices"),
        "no-odometers": ("incomplete", "few_odometers"),
        "by-hand": ("imported by hand", None),
    }


def test_a_shortfall_is_timed_from_when_it_began(records):
    yard(records, "yard", {"price": None}, {"status": "delisted", "ended_at": hour(100)})
    assert records.offenders("source_coverage", 114.9) == []
    assert records.offenders("source_coverage", 115.1) == ["yard"]


def test_a_dealer_is_held_to_the_total_that_it_states_and_a_marketplace_is_not(records):
    for key, kind, stated in (
        ("short", "dealer", 11),
        ("near", "dealer", 10),
        ("market", "marketplace", 900),
    ):
        yard(records, key, *[{}] * 9, kind=kind, stated_cars=9)
        records.attempt(key, 24, stated_cars=stated)
        records.attempt(key, 36, "failed", 0)
    yard(records, "still-reading", {}, stated_cars=850)
    records.change_source("still-reading", pages_owed=849)
    assert records.offenders("source_coverage", 38.9) == []
    assert records.finding("source_coverage", 39.1).notes == {
        "short": "we have 9 of the 11 cars that it states"
    }


def test_doubt_rings_when_it_is_wide_and_lasts(records):
    doubted = {"doubt": "its page is gone", "doubt_since": hour(10)}
    yard(records, "wide", doubted, doubted | {"doubt_since": hour(12)}, *[{}] * 8)
    yard(records, "narrow", doubted, *[{}] * 9)
    assert records.offenders("source_coverage", 12 + 48 + 14.9) == []
    assert records.offenders("source_coverage", 12 + 48 + 15.1) == ["wide"]
    assert health(records) == {"wide": ("in doubt", "in_doubt"), "narrow": ("healthy", None)}


def test_55_dealers_that_fail_from_the_first_day_are_one_message(heard, hook):
    keys = [f"yard-{number}" for number in range(55)]
    for key in keys:
        heard.source(key)
    first = heard.deep_pass(1)
    for number, key in enumerate(keys):
        heard.attempt(key, 1 + number / 55, "failed", 0, first, "HTTP 403", reason="blocked")
    heard.crawl(13, dark=keys)
    assert [heard.health(at).sent for at in (15.9, 16.1, 16.5, 17.1)] == [0, 1, 0, 0]
    heard.crawl(60, dark=keys)
    heard.health(60)
    assert hook.titles == ["source_coverage failing"]
    assert "55 of 55 sources" in hook.bodies[0]
    assert "55 sources: The site's server is failing." in hook.bodies[0]


def test_a_site_whose_odometers_are_never_read_and_one_that_never_answers_both_ring(watch, yardwatch):
    watch.dealer()
    unread, down = watch.dealer([advert(n, km=None) for n in range(4)]), watch.dealer()
    down.everything = Response(503)
    for later in (12, 2.9):
        watch.deep()
        watch.wait(hours=later)
    assert watch.failing() == set()
    watch.wait(hours=0.2)
    rules = {row["rule"]: row for row in yardwatch("check", "--format", "jsonl").rows}
    assert (watch.failing(), rules["source_coverage"]["offenders"]) == (
        {"source_coverage"},
        [unread.key, down.key],
    )
    rows = yardwatch("export", "sources", "--format", "jsonl").rows
    assert [(row["health"], row["price_share"], row["odometer_share"], row["vin_share"]) for row in rows] == [
        ("healthy", 1, 1, 1),
        ("incomplete", 1, 0, 1),
        ("failed", None, None, None),
    ]


@pytest.mark.parametrize("cars", [2, 12])
@pytest.mark.parametrize(("pages_say", "rings"), [(404, False), (403, True)])
def test_a_yard_that_sells_out_is_quiet_and_one_that_only_empties_its_index_is_not(
    watch, cars, pages_say, rings
):
    dealer = watch.crawled_dealer(cars)
    for number in range(cars):
        dealer.remove(number, Response(pages_say))
    heard = set()
    for _ in range(5):
        watch.deep()
        watch.wait(hours=12)
        heard |= watch.failing()
    assert "index_gone_dark" in heard if rings else heard == set()


def test_a_sold_out_yard_is_dark_once_it_fails_and_so_is_one_whose_cars_lapsed(records):
    for key, status in (("sold-out", "delisted"), ("then-down", "delisted"), ("lost", "lapsed")):
        yard(records, key, {"status": status, "ended_at": hour(24)})
        for at in (12, 24):
            records.attempt(key, at, cars=0)
    for at in (36, 48):
        records.attempt("then-down", at, "failed", 0)
    assert records.offenders("index_gone_dark", 50.9) == ["lost"]
    assert records.offenders("index_gone_dark", 51.1) == ["then-down", "lost"]


@pytest.mark.parametrize(("broken_for", "messages"), [(10, 0), (96, 1)])
def test_car_pages_that_break_give_one_message_only_if_it_lasts(watch, hook, broken_for, messages):
    dealer = watch.crawled_dealer(12)
    watch.settings = replace(watch.settings, notify=(hook.url,))
    records = Records(watch.database, watch.settings)
    for at in range(4, 100, 4):
        watch.wait(hours=4)
        dealer.site.routes = dict.fromkeys(dealer.cars if at <= broken_for else (), Response(404))
        watch.rotation()
        if at % 12 == 0:
            watch.deep()
        records.publish((watch.settings.clock.now() - START) / hours(1))
        run_health(watch.database, watch.settings)
    assert (watch.news(), len(hook.titles)) == ([], messages)
