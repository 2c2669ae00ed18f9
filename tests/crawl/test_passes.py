"""Budgets, fair order, and what one source's trouble costs the others."""

import subprocess
import sys
import threading
import time
from dataclasses import replace
from datetime import timedelta

from crawl_assets.crawl.plan import QueuedSource, Work
from crawl_assets.crawl.queue import divide, source_queue
from crawl_assets.crawl.shards import visit_loop
from crawl_assets.crawl.visits.walking import IndexWitness
from crawl_assets.model import Source
from crawl_assets.pages.site_reader import SiteReader
from resources.locks import CRAWL_LOCK, Locks
from tests.dealers import advert
from tests.webserver import Raw, Response, serving


def hanging(dealer):
    return lambda _: dealer.site.closing.wait() and Raw()


def queue(watch):
    with watch.database.read() as connection:
        return [stop.source.key for stop in source_queue(connection, Work(timedelta(hours=1)), 0)]


def test_a_site_that_is_down_or_broken_costs_that_source_alone(either_watch):
    broken = [either_watch.dealer() for _ in range(3)]
    for dealer, answer in zip(broken, (Raw(), Response(500), b"\x00\xff" * 500), strict=True):
        dealer.everything = answer
    healthy = either_watch.dealer()
    tally = either_watch.deep()
    assert {each["source"] for each in either_watch.listings()} == {healthy.key}
    assert set(tally.problems) == {dealer.key for dealer in broken}
    assert "Walked 4 of 4 indexes: 1 complete, 0 partial, 3 failed." in tally.lines()


def test_a_fault_of_ours_at_one_source_goes_on_its_record(watch, monkeypatch):
    cursed, healthy = watch.dealer(), watch.dealer()
    walk = IndexWitness.walk
    monkeypatch.setattr(
        IndexWitness, "walk", lambda self: walk(self) if self._stock.source.key == healthy.key else 1 / 0
    )
    assert "ZeroDivisionError" in watch.deep().problems[cursed.key]
    assert len(watch.listings()) == 4


def test_what_the_budget_leaves_is_counted_and_the_rotation_takes_it_up(either_watch):
    quick, silent, slow = either_watch.dealer(), either_watch.dealer(), either_watch.dealer(12)
    silent.site.routes["/sitemap.xml"] = hanging(silent)

    def only_five(request):
        answered = [path for path in slow.site.paths if path in slow.cars][:5]
        return slow.cars[request.path].html() if request.path in answered else hanging(slow)(request)

    slow.site.routes |= dict.fromkeys(slow.cars, only_five)
    tally = either_watch.deep(budget=timedelta(seconds=3))
    assert tally.problems == {
        silent.key: "its index was not walked: the pass ran out of time",
        slow.key: "read 5 of 12 pages: the pass ran out of time",
    }
    assert queue(either_watch) == [silent.key, slow.key, quick.key]
    assert either_watch.failing() == set()
    silent.site.routes.clear()
    slow.site.routes.clear()
    either_watch.rotation()
    assert len(either_watch.listings()) == 20


def test_a_marketplace_does_not_hold_up_the_dealers(watch, monkeypatch):
    monkeypatch.setattr(visit_loop, "VISITS_AT_ONCE", 1)
    marketplace = watch.dealer(kind="marketplace")
    marketplace.site.routes |= dict.fromkeys(marketplace.cars, hanging(marketplace))
    watch.dealer()
    watch.deep(budget=timedelta(seconds=2))
    assert len(watch.listings()) == 4


def test_a_source_that_owes_corroboration_goes_first(watch):
    watch.dealer()
    owing = watch.crawled_dealer()
    owing.everything = Response(404)
    watch.daily_rotation()
    assert queue(watch)[0] == owing.key


def test_a_long_retry_after_ends_the_visit_and_later_runs_ask_nothing_until_then(watch):
    dealer = watch.dealer()
    dealer.everything = Response(429, headers={"Retry-After": "3600"})
    watch.deep()
    dealer.everything = None
    dealer.site.requests.clear()
    assert "asked us to wait" in watch.deep().problems[dealer.key]
    assert (dealer.site.requests, len(watch.rows("traversals"))) == ([], 1)
    watch.wait(minutes=61)
    watch.rotation()
    assert len(watch.listings()) == 4


def test_pages_that_always_fail_starve_neither_the_others_nor_their_settlement(watch):
    dealer = watch.crawled_dealer()
    for number in range(10, 40):
        dealer.site.routes[dealer.add(advert(number))] = Response(403)
    assert "stopped answering" in watch.deep().problems[dealer.key]
    dealer.add(advert(50))
    dealer.remove(1)
    watch.deep()
    assert watch.news() == ["delisted", "listed"]


def test_the_rotation_reads_each_page_once_in_24_turns(watch):
    dealer = watch.crawled_dealer(48)
    read = []
    for _ in range(24):
        watch.rotation()
        read += dealer.car_requests()
    assert sorted(read) == sorted(dealer.cars)


def test_a_site_with_thousands_of_other_pages_costs_few_requests(watch):
    dealer = watch.dealer(5)
    dealer.index += [f"/news/story-{number}-of-the-week" for number in range(5000)]
    dealer.site.routes |= dict.fromkeys(dealer.index[5:], "<h1>News</h1><p>We have a new coffee machine.</p>")
    for _ in range(3):
        watch.deep()
        assert len(dealer.car_requests()) < 30
    assert len(watch.listings()) == 5


def test_the_stages_can_run_apart(watch):
    watch.dealer(30)
    watch.deep(read=False)
    assert watch.listings() == []
    watch.deep(walk=False)
    assert (len(watch.listings()), len(watch.rows("traversals"))) == (30, 1)


def test_a_rotation_skips_its_turn_and_a_deep_pass_waits(either_watch):
    dealer = either_watch.dealer()
    waiting = threading.Thread(target=either_watch.deep)
    with Locks(either_watch.database) as locks, locks.holding(CRAWL_LOCK):
        waiting.start()
        assert either_watch.rotation() is None
        assert dealer.site.requests == []
    waiting.join()
    assert len(either_watch.listings()) == 4


def test_sources_that_share_a_host_share_a_shard():
    hosts = [("a",), ("b",), ("c", "x"), ("d",), ("a",), ("e", "x"), ("f", "e")]
    stops = [
        QueuedSource(Source(number, str(number), "", ""), True, each, 1000)
        for number, each in enumerate(hosts)
    ]
    shards = [[stop.source.id for stop in each] for each in divide(stops, 8)]
    assert sorted(shards) == [[0, 4], [1], [2, 5, 6], [3]]


def test_shards_in_other_processes_give_the_same_listings(either_watch):
    either_watch.settings = replace(either_watch.settings, workers=2)
    for _ in range(12):
        either_watch.dealer(3)
    assert either_watch.deep().counts["listed"] == len(either_watch.listings()) == 36


def test_a_host_that_two_shards_are_led_to_still_gets_two_requests_at_most(watch):
    watch.settings = replace(watch.settings, workers=2)
    in_flight, most = [], []

    def page(request):
        in_flight.append(request)
        most.append(len(in_flight))
        time.sleep(0.03)
        in_flight.pop()
        return advert(int(request.path[-4:]) - 1000).html()

    platform = watch.enter_context(serving())
    for yard in range(12):
        paths = [f"/used-cars/2019-kia-rio-{1000 + yard * 6 + number}" for number in range(6)]
        platform.routes |= dict.fromkeys(paths, page)
        watch.dealer(0).site.routes["/sitemap.xml"] = "\n".join(platform.url + path for path in paths)
    watch.deep()
    assert (len(watch.listings()), max(most)) == (72, 2)


def test_good_pages_are_read_although_every_page_sampled_was_broken(watch):
    dealer = watch.dealer(10)
    asked = []

    def broken_at_first(request):
        asked.append(request.path)
        return Response(403) if request.path in asked[:7] else dealer.cars[request.path].html()

    dealer.site.routes |= dict.fromkeys(dealer.cars, broken_at_first)
    watch.deep()
    assert len(watch.listings()) == 3


def test_a_source_that_is_disabled_while_a_pass_runs_is_not_visited(watch, yardwatch, monkeypatch):
    monkeypatch.setattr(visit_loop, "VISITS_AT_ONCE", 1)
    first, second = watch.dealer(), watch.dealer()
    first.site.routes["/robots.txt"] = lambda _: yardwatch("sources", "disable", second.key) and ""
    watch.deep()
    assert (len(watch.listings()), second.site.requests) == (4, [])


def test_a_site_that_blocks_us_is_soon_left_alone(watch):
    dealer = watch.crawled_dealer(40)
    dealer.everything = Response(403)
    watch.daily_rotation()
    assert 8 <= len(dealer.car_requests()) <= 9


def test_the_process_that_runs_a_pass_leaves_loading_the_crawler_to_its_workers():
    program = "import sys, crawl_assets.crawl.run_pass; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert {"aiohttp", "uvloop", "crawl_assets.pages.site_reader"}.isdisjoint(loaded.stdout.split())


def test_the_page_that_a_walk_sampled_is_neither_fetched_nor_read_again(watch, monkeypatch):
    dealer, read, urls = watch.dealer(3), SiteReader.read, []
    monkeypatch.setattr(SiteReader, "read", lambda *page: urls.append(page[2]) or read(*page))
    watch.deep()
    assert (
        sum("/used-cars/" in url for url in urls) == len(dealer.car_requests()) == len(watch.listings()) == 3
    )
