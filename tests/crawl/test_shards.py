"""Shards in other processes of this machine, and what happens when one of them dies."""

import multiprocessing
import time
from dataclasses import replace

import pytest

from crawl_assets.crawl.redaction import traceback_of
from crawl_assets.crawl.shards import dispatch
from crawl_assets.crawl.shards.local import LocalWorker
from resources.errors import YardwatchError
from tests.webserver import Raw, Response


@pytest.fixture
def poison(watch, monkeypatch):
    """Makes a dealer kill the process that visits it, so many times."""
    watch.settings, processes = replace(watch.settings, workers=2), {}

    def noting(settings, shard_id):
        others = multiprocessing.active_children()
        worker = LocalWorker(settings, shard_id)
        (processes[shard_id],) = {*multiprocessing.active_children()} - {*others}
        return worker

    def poison(dealer, times, once_it_reports=""):
        deaths = []

        def its_shard():
            return [each for each in watch.rows("shards") if f'"{dealer.key}"' in each.brief][-1]

        def kill(_):
            while once_it_reports not in ((shard := its_shard()).tally or ""):
                time.sleep(0.05)
            deaths.append(processes[shard.id].kill())
            if len(deaths) == times:
                dealer.site.routes.clear()
            return Raw()

        dealer.site.routes["/robots.txt"] = kill

    monkeypatch.setattr(dispatch, "LocalWorker", noting)
    return poison


def test_a_dead_workers_sources_are_taken_over_while_the_pass_goes_on(watch, poison):
    dealers = [watch.dealer(2) for _ in range(12)]
    poison(dealers[0], times=1)
    tally = watch.deep()
    assert list(tally.problems) == ["(workers)"] and "died" in tally.problems["(workers)"]
    assert watch.news() == ["listed"] * 24
    assert (tally.counts["listed"], tally.counts["complete"], tally.counts["done"]) == (24, 12, 12)


def test_a_source_that_a_dead_worker_put_off_is_counted_once(watch, poison):
    waiting, deadly = watch.dealer(1), watch.dealer(1)
    waiting.everything = Response(429, headers={"Retry-After": "3600"})
    watch.deep(keys=(waiting.key,))
    poison(deadly, times=1, once_it_reports="asked us to wait")
    tally = watch.deep(resume=True)
    assert "AWST" in tally.problems[waiting.key]
    assert tally.lines()[0].startswith("Walked 1 of 2 indexes") and tally.counts["deferred"] == 1


def test_a_source_that_kills_every_worker_costs_only_itself(watch, poison):
    deadly, *others = (watch.dealer(1) for _ in range(3))
    poison(deadly, times=99)
    tally = watch.deep(resume=True)
    assert {each["source"] for each in watch.listings()} == {each.key for each in others}
    assert set(tally.problems) == {"(workers)", deadly.key} and "ProcessDied" in tally.problems[deadly.key]
    assert watch.rows("passes")[0].finished_at


def test_workers_that_keep_dying_fail_the_pass(watch, poison, monkeypatch):
    monkeypatch.setattr(dispatch, "MOST_DEATHS", 1)
    poison(watch.dealer(1), times=1)
    with pytest.raises(YardwatchError, match="workers died in this pass"):
        watch.deep(resume=True)
    assert watch.deep().counts["listed"] == 1


def test_a_workers_disk_trouble_is_one_line(watch, capfd):
    watch.settings, dealer = replace(watch.settings, workers=2), watch.dealer(2)
    dealer.site.routes[dealer.path(0)] = Response(403, "<h1>Forbidden</h1>")
    (watch.settings.home / "evidence").write_text("a file, where the folder should be")
    with pytest.raises(YardwatchError, match="evidence") as raised:
        watch.deep(resume=True)
    assert "\n" not in str(raised.value) and "Traceback" not in capfd.readouterr().err


def test_a_traceback_shows_no_token():
    shown = traceback_of(ValueError("cannot read https://feeds.example/stock.csv?token=hunter2 today"))
    assert shown == "ValueError: cannot read https://feeds.example/stock.csv?… today"
