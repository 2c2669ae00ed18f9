from contextlib import suppress
from unittest.mock import patch

import dagster as dg

from crawl_assets.boards.catalogue import BOARD_NAMES
from crawl_assets.boards.publishing import publish
from crawl_assets.definitions import defs
from crawl_assets.integrity.rules import RULES
from resources.locks import CRAWL_LOCK, Locks
from tests.webserver import serving


def materialised(instance, name):
    return len(instance.fetch_materializations(dg.AssetKey.from_user_string(name), limit=10).records)


def test_the_main_job_runs_from_a_spreadsheet_to_boards(either_watch, yardwatch, instance):
    either_watch.dealer(5)
    assert "Listings: 5 listed." in yardwatch("run", "deep").err
    assert yardwatch("run", "boards").status == 0
    assert len(yardwatch("export", "board", "days_on_yard", "--format", "jsonl").rows) == 5
    assert f"{len(RULES)} of {len(RULES)} rules pass." in yardwatch("run", "health").err
    assert [(run.job_name, run.is_success) for run in instance.get_runs()] == [
        ("health", True),
        ("boards", True),
        ("deep", True),
    ]
    names = ("sources", "sitemaps", "listings", "source_health", *(f"boards/{name}" for name in BOARD_NAMES))
    assert {materialised(instance, name) for name in names} == {1}


def test_a_rotation_a_lapse_or_one_source_does_not_make_the_listings_fresh(watch, yardwatch, instance):
    first, second = watch.dealer(2), watch.dealer(3)
    assert yardwatch("run", "deep", "--source", first.key).status == 0
    assert (len(watch.listings()), second.site.requests) == (2, [])
    assert "3 listed" in yardwatch("run", "rotation").err
    watch.wait(days=14)
    assert "5 listings lapsed" in yardwatch("run", "lapse").err
    assert materialised(instance, "sitemaps") == materialised(instance, "listings") == 0


def test_each_stage_can_be_run_alone_and_only_a_whole_pass_is_fresh(watch, instance):
    watch.dealer(30)
    everything = defs.resolve_implicit_global_asset_job_def()
    for name, listings, made in (
        ("sitemaps", 0, 0),
        ("source_health", 0, 1),
        ("listings", 30, 0),
        ("boards/market", 30, 1),
    ):
        everything.execute_in_process(instance=instance, asset_selection=[dg.AssetKey.from_user_string(name)])
        assert (len(watch.listings()), materialised(instance, name)) == (listings, made)
    assert [each.job for each in watch.rows("passes")] == ["rerun", "rerun"]
    both = [dg.AssetKey("sitemaps"), dg.AssetKey("listings")]
    defs.resolve_job_def("deep").execute_in_process(instance=instance, asset_selection=both)
    assert (watch.rows("passes")[-1].job, materialised(instance, "listings")) == ("deep", 1)


def test_a_failing_rule_fails_its_check_and_not_the_run(watch, yardwatch, instance):
    watch.dealer()
    watch.wait(hours=16)
    result = defs.resolve_job_def("health").execute_in_process(instance=instance)
    failed = {each.check_name for each in result.get_asset_check_evaluations() if not each.passed}
    assert result.success
    assert {"never_crawled", "board_freshness"} <= failed
    assert "page_freshness" not in failed


def test_only_the_health_job_pings_the_heartbeat(watch, yardwatch, monkeypatch):
    with serving() as monitor:
        monitor.routes["/beat"] = "ok"
        monkeypatch.setenv("YARDWATCH_HEARTBEAT_URL", f"{monitor.url}/beat")
        yardwatch("run", "deep")
        assert monitor.paths == []
        yardwatch("run", "health")
        assert monitor.paths == ["/beat"]


def test_a_rotation_that_meets_a_crawl_says_that_it_skipped(watch, yardwatch):
    with Locks(watch.database) as locks, locks.holding(CRAWL_LOCK):
        result = yardwatch("run", "rotation")
    assert (result.status, "skipped its turn" in result.err) == (0, True)


def test_a_job_that_fails_exits_1_and_names_the_cause(store, yardwatch):
    with store.write() as connection:
        connection.exec_driver_sql("DROP TABLE publications")
    result = yardwatch("run", "boards")
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert "no such table: publications" in result.err


def checks(instance):
    result = defs.resolve_job_def("health").execute_in_process(instance=instance)
    return {(each.asset_key.path[-1], each.check_name): each for each in result.get_asset_check_evaluations()}


def test_a_check_gives_what_is_needed_to_act_on_it(watch, yardwatch, instance):
    for number in range(61):
        watch.add_source(f"yard-{number:02}", f"https://yard-{number}.example")
    yardwatch("mute", "yard-00", "--until", "9d")
    watch.wait(hours=16)
    publish(watch.database, watch.settings, ["market"])
    found = checks(instance)
    late = found["sitemaps", "never_crawled"]
    facts = {name: each.value for name, each in late.metadata.items()}
    assert (facts["offenders"], facts["which_shown"], facts["muted"]) == (60, "50 of 60", 1)
    assert (round(facts["worst_age_hours"]), round(facts["headroom_hours"])) == (16, -1)
    assert "Next, launch the deep job." in late.description
    assert "yard-00 is muted until" in late.description
    boards = [found[name, "board_freshness"] for name in ("market", "yards")]
    assert [(each.passed, round(each.metadata["headroom_hours"].value)) for each in boards] == [
        (True, 15),
        (False, -1),
    ]


def test_a_job_that_keeps_failing_fails_check_until_it_succeeds(either_watch, yardwatch):
    def failures():
        (row,) = [
            each for each in yardwatch("check", "--format", "jsonl").rows if each["rule"] == "job_failures"
        ]
        return row["offenders"]

    with patch("crawl_assets.defs.ops.lapse", side_effect=OSError("the disk is on fire")):
        assert (yardwatch("run", "lapse").status, failures()) == (1, [])
        assert (yardwatch("run", "lapse").status, failures()) == (1, ["lapse"])
    assert "OSError: the disk is on fire" in yardwatch("check").out
    assert (yardwatch("run", "lapse").status, failures(), either_watch.rows("open_runs")) == (0, [], [])


def test_runs_that_the_operator_stops_are_not_failures(watch, yardwatch):
    stop = dg.DagsterExecutionInterruptedError
    with patch("crawl_assets.defs.ops.lapse", side_effect=stop), suppress(stop):
        yardwatch("run", "lapse")
    assert watch.rows("open_runs") == []
