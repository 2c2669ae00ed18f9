"""The four faults that the rules were made for, with their own numbers. Each has a loud twin."""

from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import pytest

from crawl_assets.boards.publishing import publish
from crawl_assets.crawl import run_pass
from crawl_assets.integrity.rules import evaluate
from crawl_assets.store import tables
from tests.webserver import Response, serving


def findings(watch):
    return {each.rule: each for each in evaluate(watch.database, watch.settings)}


def test_a_board_12_23_hours_old_is_fresh_and_one_past_15_is_not(watch):
    watch.crawled_dealer(1)
    publish(watch.database, watch.settings)
    watch.wait(hours=12.23)
    quiet = findings(watch)["board_freshness"]
    assert (quiet.passed, round(quiet.worst_age_hours, 1), round(quiet.headroom_hours, 1)) == (
        True,
        12.2,
        2.8,
    )
    watch.wait(hours=2.8)
    assert len(findings(watch)["board_freshness"].offenders) == 7


@pytest.mark.parametrize("lapse_runs", [True, False])
def test_77_listings_at_14_to_14_2_days_wait_for_the_lapse_job(watch, lapse_runs):
    market = watch.crawled_dealer(78, kind="marketplace")
    for numbers in (range(38), range(38, 77)):
        for number in numbers:
            market.remove(number, Response(403))
        watch.wait(days=0.2)
        watch.deep()
    watch.wait(days=13.8)
    watch.deep()
    now = watch.settings.clock.now()
    ages = [round((now - row["last_seen"]) / timedelta(days=1), 1) for row in watch.listings("live")]
    assert sorted(ages) == [0] + [14.0] * 39 + [14.2] * 38
    assert findings(watch)["marketplace_freshness"].passed
    if lapse_runs:
        assert watch.lapse() == {market.key: 77}
    watch.wait(days=1.01)
    assert len(findings(watch)["marketplace_freshness"].offenders) == (0 if lapse_runs else 77)


@pytest.mark.parametrize("next_pass_runs", [True, False])
def test_two_page_confirmed_delistings_wait_for_their_traversal(watch, next_pass_runs):
    dealer = watch.crawled_dealer(6)
    sold = sorted(dealer.url + dealer.remove(number) for number in (0, 1))
    dealer.site.routes["/sitemap.xml"] = Response(503)
    watch.daily_rotation()
    del dealer.site.routes["/sitemap.xml"]
    assert (watch.news(), watch.rows("corroborations")) == (["delisted"] * 2, [])
    watch.wait(hours=12.5)
    assert findings(watch)["partial_runs"].passed
    if next_pass_runs:
        watch.deep()
    watch.wait(hours=2.6)
    assert findings(watch)["partial_runs"].offenders == ([] if next_pass_runs else sold)


def test_a_yard_that_was_not_visited_is_not_dark_and_one_that_fails_is(watch):
    skipped, failing = watch.dealer(81), watch.dealer(3)
    watch.deep()
    failing.site.routes["/sitemap.xml"] = Response(503)
    whole_queue = run_pass.source_queue

    def cut_queue(*arguments):
        return [each for each in whole_queue(*arguments) if each.source.key != skipped.key]

    with patch.object(run_pass, "source_queue", cut_queue):
        for _ in range(4):
            watch.wait(hours=12)
            watch.deep()
    found = findings(watch)
    assert (found["queue_complete"].offenders, found["index_gone_dark"].offenders) == (
        [skipped.key],
        [failing.key],
    )


def test_1044_sources_are_all_crawled_and_a_queue_cut_at_1000_names_the_44(watch):
    with serving() as site:
        site.routes["/robots.txt"] = "User-agent: *\nDisallow: /"  # the quickest attempt that there is
        times = dict.fromkeys(("added_at", "enabled_at"), datetime.now(UTC))
        rows = [
            {"key": f"site-{n:04}", "name": f"Site {n}", "url": f"{site.url}/{n}/", "kind": "dealer", **times}
            for n in range(1043)
        ]
        with watch.database.write() as connection:
            connection.execute(tables.sources.insert(), rows)
        yard = watch.dealer(81)
        for _ in range(2):
            watch.deep()
            watch.wait(hours=12)
        assert watch.failing() == {"source_coverage"}  # for the sites that forbid us
        assert findings(watch)["never_crawled"].summary.startswith("0 of 1,044 sources")
        walks = [(row.pass_id, row.car_urls) for row in watch.rows("traversals") if row.source_id == 1044]
        assert walks == [(1, 81), (2, 81)]

        whole_queue = run_pass.source_queue

        def clamped(*arguments):
            return sorted(whole_queue(*arguments), key=lambda each: each.source.id)[:1000]

        with patch.object(run_pass, "source_queue", clamped):
            watch.deep()
    watch.wait(hours=16)
    found = findings(watch)
    assert found["queue_complete"].offenders == [yard.key, *(row["key"] for row in rows[1000:])]
    assert "left out 44 of 1,044 sources" in found["queue_complete"].summary
    assert found["index_gone_dark"].passed
    assert found["never_crawled"].passed
