import re
import subprocess
import threading
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

import dagster as dg

from crawl_assets.crawl.pass_records import MOST_ATTEMPTS
from crawl_assets.definitions import defs
from crawl_assets.defs import sensors
from crawl_assets.defs.config import crawl_options
from crawl_assets.integrity.health import run_health
from resources.locks import CRAWL_LOCK, Locks
from tests.endurance.kills import YARDWATCH
from tests.integrity.channels import Hook
from tests.webserver import Raw, serving


def tick(sensor, instance, cursor=None):
    with dg.build_sensor_context(
        instance, cursor=cursor, definitions=defs, resources=defs.resources
    ) as context:
        return sensor.evaluate_tick(context)


def launch(request, instance):
    assert defs.resolve_job_def("deep").execute_in_process(request.run_config, instance=instance).success


@contextmanager
def stuck_pass(dealer, *options):
    """A command-line pass that waits on one of the dealer's pages, and is killed when the block ends."""
    asked = threading.Event()
    dealer.site.routes[dealer.path(0)] = lambda _: asked.set() or (dealer.site.closing.wait() and Raw())
    with subprocess.Popen([*YARDWATCH, "run", "deep", *options]) as process:
        try:
            assert asked.wait(120)
            yield process
        finally:
            process.kill()
    dealer.site.routes.clear()


def test_new_sources_are_crawled_in_one_run_and_asked_for_once(watch, instance):
    old = watch.crawled_dealer(2)
    assert tick(sensors.new_sources, instance).run_requests == []
    watch.dealer(3)
    watch.dealer(3)
    result = tick(sensors.new_sources, instance)
    assert tick(sensors.new_sources, instance, result.cursor).run_requests == []
    (request,) = result.run_requests
    launch(request, instance)
    assert (len(watch.listings()), old.site.requests) == (8, [])


def test_sources_added_during_a_pass_wait_for_it_without_a_run_each(watch, instance):
    dealer = watch.dealer(1)
    with stuck_pass(dealer) as process:
        for _ in range(2):
            watch.dealer(1)
            assert tick(sensors.new_sources, instance).run_requests == []
        # As the UI does when it cannot reach a run's process.
        instance.report_run_canceled(instance.get_runs()[0])
        assert process.wait(60) == 1
    assert instance.get_runs()[0].status is dg.DagsterRunStatus.CANCELED
    assert (watch.rows("open_runs"), tick(sensors.dead_runs, instance).run_requests) == ([], [])
    assert len(tick(sensors.new_sources, instance).run_requests) == 1


def test_the_rules_are_checked_again_after_a_crawl_and_not_after_other_jobs(watch, instance):
    watch.dealer(1)
    for job, is_asked in (("deep", True), ("lapse", False)):
        result = defs.resolve_job_def(job).execute_in_process(instance=instance)
        run = instance.get_run_by_id(result.run_id)
        context = dg.build_run_status_sensor_context("recheck", result.get_run_success_event(), instance, run)
        assert isinstance(sensors.recheck(context), dg.RunRequest) == is_asked


def test_a_dead_run_is_marked_failed_and_its_pass_resumed(either_watch, instance, monkeypatch):
    monkeypatch.setattr(sensors, "SECONDS_TO_SIGN_OFF", 0)
    dealer = either_watch.dealer()
    with stuck_pass(dealer, "--reread"):
        assert tick(sensors.dead_runs, instance).run_requests == []
        assert instance.get_runs()[0].status is dg.DagsterRunStatus.STARTED
    with Locks(either_watch.database) as locks, locks.holding(CRAWL_LOCK):
        pass  # Postgres takes a moment to notice that a client has died
    (request,) = tick(sensors.dead_runs, instance).run_requests
    assert instance.get_runs()[0].is_failure
    assert crawl_options("deep", request.run_config)["reread"]
    assert 100 < request.run_config["ops"]["crawl_sites"]["config"]["budget_minutes"] < 120
    assert either_watch.failing() == set()
    launch(request, instance)
    (only_pass,) = either_watch.rows("passes")
    assert (only_pass.attempts, only_pass.finished_at is not None) == (2, True)
    assert either_watch.news() == ["listed"] * 4
    assert tick(sensors.dead_runs, instance).run_requests == []


def test_a_pass_that_keeps_dying_is_given_up(watch, instance, monkeypatch):
    monkeypatch.setattr(sensors, "SECONDS_TO_SIGN_OFF", 0)
    dealer = watch.dealer(1)
    for attempt in range(1, MOST_ATTEMPTS + 1):
        with stuck_pass(dealer):
            pass
        assert len(tick(sensors.dead_runs, instance).run_requests) == (attempt < MOST_ATTEMPTS)
        assert ("job_failures" in watch.failing()) == (attempt > 1)


def test_old_failures_are_not_announced_again_and_a_new_one_is_announced_once(watch, instance):
    def fail_twice(cause):
        with patch("crawl_assets.defs.ops.lapse", side_effect=OSError(cause)):
            for _ in range(2):
                defs.resolve_job_def("lapse").execute_in_process(instance=instance, raise_on_error=False)

    hook = Hook(watch.enter_context(serving()))
    fail_twice("last year's")
    defs.resolve_job_def("lapse").execute_in_process(instance=instance)
    watch.wait(days=365)
    fail_twice("today's")
    for _ in range(3):
        assert tick(sensors.dead_runs, instance).run_requests == []
        run_health(watch.database, replace(watch.settings, notify=(hook.url,)))
        watch.wait(minutes=15)
    assert hook.titles == ["job_failures failing"]
    assert re.search(r"lapse: 2 runs in a row .*: OSError: today's", hook.bodies[0])


def test_the_first_sources_of_all_get_a_whole_pass(watch, instance):
    watch.dealer(2)
    (request,) = tick(sensors.new_sources, instance).run_requests
    assert request.run_config == {}
