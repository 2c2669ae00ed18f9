import dagster as dg

from crawl_assets.definitions import defs
from crawl_assets.model import BOARD_NAMES
from resources.locks import CRAWL_LOCK, Locks
from tests.webserver import serving


def materialised(instance, name):
    return len(instance.fetch_materializations(dg.AssetKey.from_user_string(name), limit=10).records)


def test_the_main_job_runs_from_a_spreadsheet_to_boards(either_watch, yardwatch, instance):
    either_watch.dealer(5)
    assert "Listings: 5 listed." in yardwatch("run", "deep").err
    assert yardwatch("run", "boards").status == 0
    assert len(yardwatch("export", "board", "days_on_yard", "--format", "jsonl").rows) == 5
    assert "13 of 13 rules pass." in yardwatch("run", "health").err
    assert [(run.job_name, run.is_success) for run in instance.get_runs()] == [
        ("health", True),
        ("boards", True),
        ("deep", True),
    ]
    names = ("sources", "sitemaps", "listings", *(f"boards/{name}" for name in BOARD_NAMES))
    assert {materialised(instance, name) for name in names} == {1}


def test_a_rotation_a_lapse_or_one_source_does_not_make_the_listings_fresh(watch, yardwatch, instance):
    first, second = watch.dealer(2), watch.dealer(3)
    assert yardwatch("run", "deep", "--source", first.key).status == 0
    assert (len(watch.listings()), second.site.requests) == (2, [])
    assert "3 listed" in yardwatch("run", "rotation").err
    watch.wait(days=14)
    assert "5 listings lapsed" in yardwatch("run", "lapse").err
    assert materialised(instance, "sitemaps") == materialised(instance, "listings") == 0


def test_each_stage_can_be_materialised_alone(watch, instance):
    watch.dealer(30)
    everything = defs.resolve_implicit_global_asset_job_def()
    for name, listings in (("sitemaps", 0), ("listings", 30), ("boards/market", 30)):
        key = dg.AssetKey.from_user_string(name)
        result = everything.execute_in_process(instance=instance, asset_selection=[key])
        assert [each.asset_key for each in result.get_asset_materialization_events()] == [key]
        assert len(watch.listings()) == listings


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
