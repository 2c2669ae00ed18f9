"""One cause is one item, and a second cause is never hidden behind the first."""

import pytest

from crawl_assets.integrity import runs
from resources.locks import Locks
from tests.integrity.records import DAY, hour


def test_a_stopped_lapse_job_is_one_message_however_many_listings_follow(heard, hook):
    for key, sightings in (("market", [0] * 25 + [1]), ("other-market", [2])):
        heard.source(key, kind="marketplace")
        for seen in sightings:
            heard.listing(key, seen)
    heard.crawl(15 * DAY, "market", "other-market")
    assert [heard.health(15 * DAY + at).sent for at in (0.5, 1.5, 2.5)] == [1, 0, 0]
    assert hook.bodies[0].count("/car/") == 20
    assert "20 of 25 shown" in hook.bodies[0]


@pytest.mark.parametrize(
    ("catches_up", "ending"),
    [
        (["early", "late"], "page_freshness, crawl_freshness, pass_freshness recovered"),
        (["late"], "page_freshness failing; page_freshness, crawl_freshness, pass_freshness recovered"),
    ],
)
def test_a_stopped_crawler_is_one_alert_and_one_recovery(heard, hook, catches_up, ending):
    for key, read in (("early", 2), ("late", 20)):
        heard.source(key)
        heard.listing(key, read)
    heard.crawl(24, "early", "late")
    assert [heard.health(at).sent for at in (31, 33, 40, 51, 57.5)] == [0, 1, 0, 0, 1]
    assert "The rotation job has stopped: no run of it has finished since" in hook.bodies[0]
    heard.crawl(60, "early", "late")
    assert heard.health(60.25).sent == 0
    for key in catches_up:
        heard.read_pages(key, 63)
    heard.rotation(64)
    heard.health(64)
    assert hook.titles == ["page_freshness failing", "crawl_freshness still failing", ending]


def test_a_crawler_that_comes_back_having_missed_a_pass_has_not_recovered_yet(heard, hook):
    heard.source("yard")
    heard.listing("yard", 1)
    heard.crawl(24, "yard")
    heard.health(32)
    heard.read_pages("yard", 38.5)
    heard.rotation(38.5)
    assert [heard.health(at).sent for at in (38.75, 39.5)] == [0, 0]
    heard.crawl(40, "yard")
    heard.health(40.25)
    assert hook.titles == [
        "page_freshness failing",
        "page_freshness, crawl_freshness, pass_freshness recovered",
    ]


def test_a_cut_queue_is_one_alert_when_a_page_goes_stale_before_the_next_deep_pass(heard, hook):
    heard.source("dropped", last_visited_at=hour(24))
    heard.listing("dropped", 1)
    heard.crawl(24, "dropped")
    heard.rotation(31)
    heard.health(31.25)
    heard.crawl(36)
    heard.health(36.25)
    assert hook.titles == ["page_freshness failing"]
    assert "The last rotation left out 1 of 1 sources." in hook.bodies[0]


def test_a_site_that_is_down_is_one_alert_although_its_rules_ring_in_turn(heard, hook):
    heard.source("yard")
    heard.listing("yard", 1)
    heard.crawl(12, "yard")
    heard.crawl(24, dark=["yard"])
    heard.rotation(31)
    heard.health(31.5)
    heard.crawl(36, dark=["yard"])
    heard.read_pages("yard", 37)
    assert [heard.health(at).sent for at in (37.5, 39.25)] == [0, 0]
    heard.crawl(48, "yard")
    heard.health(48.25)
    assert hook.titles == ["page_freshness failing", "page_freshness recovered"]


def test_an_old_warning_does_not_hide_that_its_yard_has_gone_dark(heard, hook):
    heard.source("yard")
    heard.listing("yard")
    for at, dark in ((31, []), (96, ["yard"]), (112, ["yard"])):
        heard.crawl(at, *{"yard"} - set(dark), dark=dark)
        heard.health(at)
    assert hook.titles == ["page_freshness failing", "index_gone_dark failing"]


def test_a_second_dark_yard_is_news_with_its_own_next_command(heard, hook):
    heard.stocked("first")
    heard.stocked("second")
    heard.crawl(0, "first", "second")
    heard.crawl(12, "second", dark=["first"])
    for at in (24, 36):
        heard.crawl(at, dark=["first", "second"])
        heard.health(at + 3.25)
    assert hook.titles == ["index_gone_dark failing", "index_gone_dark spreading"]
    assert hook.bodies[1].endswith("Next: yardwatch explain second")


def test_a_dark_yard_neither_recovers_nor_hides_anything_when_the_crawler_stops(heard, hook):
    heard.stocked("yard")
    heard.crawl(0, "yard")
    for at in (12, 24):
        heard.crawl(at, dark=["yard"])
    for at in (27.25, 39.25):
        heard.health(at)
    assert hook.titles == ["index_gone_dark failing", "crawl_freshness failing"]


def test_one_death_is_no_alarm_and_two_in_a_row_are(records):
    records.run("deep", 0)
    records.run("boards", 0, "No space left on device")
    resumed = records.run("deep", 1)
    with Locks(records.database) as locks, locks.holding(*runs.run_lock(resumed)):
        assert records.finding("job_failures", 2).passed
    loud = records.finding("job_failures", 2)
    assert (loud.offenders, loud.advice) == (["deep"], "yardwatch run deep")
    assert loud.notes["deep"].endswith(f"since 2027-03-01 08:00 AWST; the last ({resumed}): its process died")


def test_a_job_that_keeps_failing_and_what_goes_stale_for_it_are_one_incident(sqlite_records, hook):
    records = sqlite_records
    records.configure(notify=(hook.url,))
    records.publish(0)
    for at in (12, 13):
        records.run("boards", at, "No space left on device")
    assert [records.health(at).sent for at in (13.25, 16)] == [1, 0]
    assert "No space left on device" in hook.bodies[0]
    records.publish(17)
    with records.database.write() as connection:
        runs.record_success(connection, "a later run", "boards")
    records.health(17)
    assert hook.titles == ["job_failures failing", "job_failures, board_freshness recovered"]


def test_a_rotation_that_skips_its_turn_is_no_recovery(sqlite_records):
    records = sqlite_records
    for at in (0, 1):
        records.run("rotation", at, "a bug")
    for worked, offenders in ((False, ["rotation"]), (True, [])):
        run_id = records.run("rotation", 2)
        if worked:
            records.add("passes", job="rotation", run_id=run_id, started_at=hour(2))
        with records.database.write() as connection:
            runs.record_success(connection, run_id, "rotation")
        assert records.offenders("job_failures", 3) == offenders


def test_a_source_deferred_to_a_stopped_rotation_is_part_of_that_incident(heard, hook):
    heard.source("yard")
    heard.stocked("deferred")
    heard.listing("yard", 1)
    heard.crawl(24, "yard", "deferred")
    heard.health(32)
    short_pass = heard.deep_pass(36)
    heard.attempt("yard", 36, in_pass=short_pass)
    heard.visit("deferred", short_pass, "the pass ran out of time")
    assert heard.offenders("crawl_freshness", 39.5) == ["deferred"]
    heard.health(39.5)
    assert hook.titles == ["page_freshness failing"]


def test_a_yard_that_never_gives_odometers_can_still_go_dark_and_recover(heard, hook):
    heard.source("yard")
    heard.listing("yard", odometer_km=None)
    for at, dark in ((16, []), (96, ["yard"]), (112, ["yard"]), (120, [])):
        heard.crawl(at, *{"yard"} - set(dark), dark=dark)
        heard.read_pages("yard", at)
        heard.health(at)
    assert hook.titles == ["source_coverage failing", "index_gone_dark failing", "index_gone_dark recovered"]
