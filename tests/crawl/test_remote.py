"""Shards on other machines, and what happens when one of them dies."""

import gzip
import json
import os
import subprocess
import sys
import threading
import time
import uuid
from contextlib import ExitStack, closing, nullcontext
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from crawl_assets.crawl.watching import Watcher, watched_by
from crawl_assets.listings.evidence import Evidence
from crawl_assets.practice.market import Market
from crawl_assets.practice.web import PracticeWeb
from crawl_assets.store.opening import open_store
from resources.errors import BadInput
from tests.dealers import Watch, advert
from tests.redis import running_redis
from tests.webserver import Response, free_port, serving

YARDWATCH = str(Path(sys.executable).with_name("yardwatch"))


def eventually(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


class Machine:
    """A `yardwatch` process with a home of its own, and a delay that the pass must overrule."""

    def __init__(self, folder, *arguments, host_delay="600"):
        self.home, self._log = folder, folder.with_suffix(".log")
        own = {"YARDWATCH_HOME": str(folder), "YARDWATCH_WORKERS": "1", "YARDWATCH_HOST_DELAY": host_delay}
        with self._log.open("w") as log:
            self.process = subprocess.Popen([YARDWATCH, *arguments], env=os.environ | own, stderr=log)

    @property
    def said(self):
        return self._log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()


class Cluster(Watch):
    def start(self, *arguments, **settings):
        machine = Machine(self.settings.home.with_name(uuid.uuid4().hex), *arguments, **settings)
        self.callback(machine.kill)
        return machine

    def workers(self, count):
        started = [self.start("worker") for _ in range(count)]
        eventually(lambda: all("is ready" in each.said or each.process.poll() for each in started))
        assert not any(each.process.poll() for each in started), [each.said for each in started]
        return started


@pytest.fixture
def cluster(settings, postgres_server, monkeypatch, tmp_path):
    database_url = postgres_server.create_database(f"test_{uuid.uuid4().hex}")
    with ExitStack() as stack:
        broker_url = stack.enter_context(running_redis())
        monkeypatch.setenv("YARDWATCH_DATABASE_URL", database_url)
        monkeypatch.setenv("YARDWATCH_BROKER_URL", broker_url)
        own = replace(settings, home=tmp_path / "pass", database_url=database_url, broker_url=broker_url)
        yield stack.enter_context(Cluster(own, stack.enter_context(open_store(own)), monkeypatch))


@pytest.fixture
def web():
    with PracticeWeb(Market(5, 12, cars=12, even=True), page_kb=10, latency=0.25) as practice:
        yield practice


def follow(web, *installations):
    for each in installations:
        for yard in web.market.yards:
            each.add_source(yard.key, web.url(yard))


def answer_at_once(web):
    for yard in web.market.yards:
        web.set_latency(yard, 0)


def history(installation):
    """Less its times, and the numbers of traversals, which go by who finished first."""
    return sorted(
        str(
            {
                name: bool(value) if isinstance(value, datetime) or name == "corroboration" else value
                for name, value in row.items()
            }
        )
        for row in installation.listings() + installation.events()
    )


def killing(victim, when):
    """Watches a pass, and kills once."""
    alive = [victim]
    return watched_by(Watcher(lambda tally: alive and when(tally) and alive.pop()()))


def test_a_worker_killed_mid_pass_changes_no_listing_and_no_event(cluster, watch, web):
    doomed, survivor = cluster.workers(2)
    follow(web, cluster, watch)
    watch.settings = replace(watch.settings, workers=1)

    def it_has_read_some(_):
        return any(
            shard.worker.startswith(f"{doomed.process.pid}@")
            and json.loads(shard.tally)["counts"].get("pages")
            for shard in cluster.rows("shards")
            if shard.tally
        )

    with killing(doomed.kill, it_has_read_some):
        tally = cluster.deep()
    assert f"the worker {doomed.process.pid}@" in tally.problems["(workers)"]
    assert "took 6 sources" in doomed.said and "Walked" not in doomed.said
    assert (tally.counts["listed"], tally.counts["complete"]) == (144, 12)
    assert max(each.most_in_flight for each in web.stats().values()) == 2
    answer_at_once(web)
    watch.deep()
    assert history(cluster) == history(watch)

    web.set_time(web.now + timedelta(days=5))
    for each in (cluster, watch):
        each.wait(days=5)
        assert "(workers)" not in each.deep().problems | each.daily_rotation().problems
    assert history(cluster) == history(watch)
    assert {"delisted", "price_changed"} <= {event["kind"] for event in cluster.events()}
    assert max(event["at"] for event in cluster.events()) > cluster.settings.clock.now() - timedelta(days=1)
    assert "delisted" in survivor.said

    def saved_pages(home):
        return {
            path.relative_to(home): gzip.decompress(path.read_bytes()) for path in home.rglob("*.html.gz")
        }

    assert saved_pages(cluster.settings.home) == saved_pages(watch.settings.home) != {}
    assert not saved_pages(survivor.home) and not cluster.rows("evidence_in_transit") + cluster.rows("shards")


def test_a_host_that_two_machines_are_led_to_still_gets_two_requests_at_most(cluster):
    machines, in_flight, most = cluster.workers(2), [], []

    def page(request):
        in_flight.append(request)
        most.append(len(in_flight))
        time.sleep(0.1)
        in_flight.pop()
        return advert(int(request.path[-4:]) - 1000).html()

    platform = cluster.enter_context(serving())
    for yard in range(12):
        paths = [f"/used-cars/2019-kia-rio-{1000 + yard * 6 + number}" for number in range(6)]
        platform.routes |= dict.fromkeys(paths, page)
        cluster.dealer(0).site.routes["/sitemap.xml"] = "\n".join(platform.url + path for path in paths)
    cluster.deep()
    assert (len(cluster.listings()), max(most)) == (72, 2)
    assert all("took 6 sources" in each.said for each in machines)


def hanging_dealer(installation):
    """Its first car does not answer until the second event is set."""
    dealer, asked, freed = installation.dealer(3), threading.Event(), threading.Event()
    installation.callback(freed.set)

    def page(_):
        asked.set()
        freed.wait(60)
        return advert(0).html()

    dealer.site.routes[dealer.path(0)] = page
    return dealer, asked, freed


def test_a_worker_stops_with_its_pass_ignores_stale_offers_and_hands_over_when_shut_down(
    cluster, monkeypatch
):
    from resources.broker import Broker

    dealer, asked, freed = hanging_dealer(cluster)
    (worker,) = cluster.workers(1)
    doomed = cluster.start("run", "deep", host_delay="0")
    assert asked.wait(60), doomed.said
    doomed.kill()
    eventually(lambda: "its pass has ended" in worker.said)

    broker = Broker(cluster.settings)
    cluster.callback(broker.close)
    (left,) = cluster.rows("shards")
    broker.offer(left.id)
    asked.clear()
    patience = "crawl_assets.crawl.shards.dispatch.OFFER_SECONDS"
    monkeypatch.setattr(patience, 60)

    def shut_down():
        monkeypatch.setattr(patience, 3)
        worker.process.terminate()
        assert worker.process.wait(60) == 0
        freed.set()

    with killing(shut_down, lambda _: asked.is_set()):
        tally = cluster.deep()
    assert worker.said.count("took 1 source.") == 2
    assert "was shut down" in tally.problems["(workers)"]
    assert "no worker was free, so this machine took 1 source" in tally.problems["(workers)"]
    assert len(cluster.listings("live")) == len(dealer.cars) and not cluster.rows("shards")


def test_with_no_worker_or_no_broker_a_pass_runs_here_and_says_so(cluster):
    dealer = cluster.dealer(4)
    assert cluster.deep().problems == {
        "(workers)": "No worker answered. The pass runs on this machine alone."
    }
    cluster.settings = replace(cluster.settings, broker_url=f"redis://:hunter2@127.0.0.1:{free_port()}/0")
    path = dealer.remove(1, Response(404, "<h1>No such car</h1>"))
    (problem,) = cluster.deep().problems.values()
    assert problem.startswith("The broker cannot be reached") and "hunter2" not in problem
    assert cluster.news() == ["listed"] * 4 + ["delisted"]
    assert Evidence(cluster.settings).path("gone", 1, dealer.url + path).is_file()


@pytest.mark.parametrize(
    ("broker_url", "complaint"),
    [
        ("", "need YARDWATCH_BROKER_URL"),
        ("redis://:hunter2@127.0.0.1:1/first", "redis://host"),
        ("redis://127.0.0.1:1/0", "needs a Postgres"),
    ],
)
def test_a_worker_that_is_set_up_wrongly_says_how(yardwatch, monkeypatch, broker_url, complaint):
    monkeypatch.setenv("YARDWATCH_BROKER_URL", broker_url)
    result = yardwatch("worker")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert complaint in result.err and "hunter2" not in result.err


def test_a_broker_beside_sqlite_is_refused_before_a_pass_begins(watch):
    watch.settings = replace(watch.settings, broker_url="redis://127.0.0.1:1/0")
    with pytest.raises(BadInput, match="needs a Postgres"):
        watch.deep()
    assert not watch.rows("passes")


@pytest.mark.parametrize(
    ("is_trusted", "host"), [(True, "localhost"), (False, "localhost"), (True, "127.0.0.1")]
)
def test_a_broker_behind_tls_must_have_a_trusted_certificate_for_its_name(
    settings, tmp_path, is_trusted, host
):
    from resources.broker import Broker, BrokerDown

    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    )
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    with running_redis(tls=(certificate, key)) as url:
        url = url.replace("127.0.0.1", host) + f"?ssl_ca_certs={certificate}" * is_trusted
        is_sound = is_trusted and host == "localhost"
        with (
            closing(Broker(replace(settings, broker_url=url))) as broker,
            nullcontext() if is_sound else pytest.raises(BrokerDown, match="certificate verify failed"),
        ):
            broker.check()
