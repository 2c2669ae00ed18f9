import re
from datetime import datetime

import dagster as dg

from crawl_assets.definitions import defs
from crawl_assets.defs.housekeeping import housekeeping
from crawl_assets.defs.instance import dagster_instance
from resources.clock import Clock
from tests.webserver import Response


def at(watch, moment):
    watch.wait(
        seconds=(
            Clock.showing(datetime.fromisoformat(moment)).offset - watch.settings.clock_offset
        ).total_seconds()
    )


def line(screen, start):
    return re.sub(" +", " ", next(each for each in screen.splitlines() if each.startswith(start)))


def test_a_new_installation_is_told_what_to_do_first(yardwatch):
    screen = yardwatch("status").out
    assert screen.startswith("No daemon is running")
    assert "yardwatch sources import" in line(screen, "Sources")
    assert "No daemon is running" in yardwatch("status", "--format", "jsonl").err


def test_the_daemon_is_running_only_while_it_is_heard(watch, yardwatch):
    at(watch, "2031-03-03T09:00+08:00")
    with (
        dagster_instance(watch.settings) as instance,
        dg.build_sensor_context(instance, definitions=defs, resources=defs.resources) as context,
    ):
        housekeeping.evaluate_tick(context)
    watch.wait(seconds=60)
    assert yardwatch("status").out.startswith("The daemon is running")
    watch.wait(seconds=70)
    assert yardwatch("status").out.startswith("No daemon is running (last heard 2031-03-03 09:00 AWST)")


def test_one_screen_has_runs_health_incidents_headroom_and_mutes(watch, yardwatch, monkeypatch):
    at(watch, "2031-03-03T09:00+08:00")
    monkeypatch.setenv("YARDWATCH_LAPSE_SCHEDULE", "5 */6 * * *")
    _, dark, resting = watch.dealer(1), watch.dealer(1), watch.dealer(1)
    watch.deep()
    yardwatch("sources", "disable", resting.key)
    dark.site.routes["/sitemap.xml"] = Response(503)
    for hours in (0, 8, 8):
        watch.wait(hours=hours)
        watch.deep()
    yardwatch("mute", "board_freshness", "--until", "2031-04-01")
    assert yardwatch("run", "health").status == 0
    for number in range(12):
        watch.add_source(f"new-{number}", f"http://127.0.0.1:9/{number}")
    screen = yardwatch("status").out
    assert line(screen, "health") == "health 2031-03-04 01:00 AWST succeeded 2031-03-04 01:15 AWST"
    assert line(screen, "lapse") == "lapse never - 2031-03-04 06:05 AWST"
    assert line(screen, "Sources") == "Sources: 1 healthy, 1 failed, 12 never crawled, 1 disabled."
    assert "index_gone_dark -1.0 h" in line(screen, "Least headroom")
    assert (
        line(screen, "Incident")
        == "Incident 1, open since 2031-03-04 01:00 AWST: index_gone_dark, traced to yard-2."
    )
    assert line(screen, "WARN").endswith("Next: yardwatch explain yard-2")
    assert "board_freshness is muted until 2031-04-01" in screen
    assert line(screen, "server_error").startswith("server_error 1 1 The site's server is failing. Each pass")
    assert line(screen, "yard-2").startswith("yard-2 failed 2031-03-03 09:00")
    assert ("That is 5 of 13." in screen, screen.count("\n") <= 30) == (True, True)
    assert yardwatch("status", "--all").out.count("never crawled") == 13


def test_work_done_outside_its_job_shows_and_so_does_a_site_that_cannot_be_read(watch, yardwatch):
    dealer = watch.crawled_dealer()
    dealer.site.routes |= dict.fromkeys(dealer.cars, "<p>A new template</p>")
    watch.daily_rotation()
    screen = yardwatch("status").out
    assert "succeeded" in line(screen, "rotation")
    assert line(screen, "Sources") == "Sources: 1 unreadable."
    assert yardwatch("sources", "list", "--format", "jsonl").rows[0]["health"] == "unreadable"
