import re
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import dagster as dg

from crawl_assets.boards.catalogue import BOARD_NAMES
from crawl_assets.boards.reports.catalogue import REPORTS
from crawl_assets.definitions import defs
from crawl_assets.defs import ops
from crawl_assets.defs.schedules import schedules
from crawl_assets.integrity.rules import RULES


def test_the_assets_run_from_sources_to_boards_each_described_and_fresh_for_15_hours():
    dg.Definitions.validate_loadable(defs)
    specs = {spec.key.to_user_string(): spec for spec in defs.resolve_all_asset_specs()}
    lineage = {name: [each.asset_key.to_user_string() for each in spec.deps] for name, spec in specs.items()}
    boards = {f"boards/{name}": ["listings"] for name in (*BOARD_NAMES, *REPORTS)}
    assert lineage == {
        "sources": [],
        "sitemaps": ["sources"],
        "listings": ["sitemaps"],
        "source_health": ["listings"],
        **boards,
    }
    assert all(spec.description for spec in specs.values())
    assert all(spec.metadata["dagster/column_schema"].columns for spec in specs.values())
    del specs["sources"], specs["source_health"]
    windows = {spec.freshness_policy.fail_window.to_timedelta() for spec in specs.values()}
    assert windows == {timedelta(hours=15)}


def test_every_definition_is_described():
    steps = [each.op for each in (*defs.assets, *defs.asset_checks)] + [
        ops.rotate,
        ops.rerun,
        ops.lapse_unseen,
        ops.explain,
        ops.probe,
    ]
    checks = defs.asset_checks[0].check_specs
    assert all(each.description for each in (*defs.jobs, *defs.schedules, *defs.sensors, *steps, *checks))
    assert all("Australia/Perth time" in each.description for each in defs.schedules)


def test_nothing_private_is_imported_from_dagster():
    sources = Path(ops.__file__).parents[1].rglob("*.py")
    assert [path for path in sources if re.search(r"dagster\w*\._", path.read_text())] == []


def test_every_rule_is_an_asset_check():
    assert {key.name for each in defs.asset_checks for key in each.check_keys} == {
        each.name for each in RULES
    }


def test_every_job_is_scheduled_in_the_operators_time_zone_and_everything_is_on(monkeypatch):
    assert {each.default_status.value for each in (*defs.schedules, *defs.sensors)} == {"RUNNING"}
    monkeypatch.setenv("YARDWATCH_TIMEZONE", "Australia/Sydney")
    assert {each.job_name: each.execution_timezone for each in schedules()} == dict.fromkeys(
        ("deep", "rotation", "lapse", "boards", "health"), "Australia/Sydney"
    )


def test_an_operators_timing_reaches_the_schedules_the_policies_and_the_checks_alike(monkeypatch):
    monkeypatch.setenv("YARDWATCH_DEEP_SCHEDULE", "0 6 * * *")
    monkeypatch.setenv("YARDWATCH_BOARDS_SLACK", "5h")
    script = """
from crawl_assets.boards.reports.catalogue import REPORTS
from crawl_assets.definitions import defs
print(defs.resolve_schedule_def("deep_schedule").cron_schedule)
policies = {spec.key: spec.freshness_policy for spec in defs.resolve_all_asset_specs()}
for check in defs.asset_checks[0].check_specs:
    if check.name == "pass_freshness" or check.asset_key.path[-1] == "market":
        window = policies[check.asset_key].fail_window.to_timedelta()
        print(window, check.description.partition("It fails after ")[2].partition(":")[0])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).splitlines() == [
        "0 6 * * *",
        "17:00:00 17 h",
        "1 day, 3:00:00 27 h",
    ]
