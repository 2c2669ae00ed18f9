"""The docs state the deadlines and tests that there really are."""

import re
from pathlib import Path

from crawl_assets.cadence import CADENCES, timetable
from crawl_assets.integrity.rules import RULES
from crawl_assets.reasons import Reason
from crawl_assets.sources.health import Health

ROOT = Path(__file__).parents[2]


def test_the_manual_gives_each_rules_deadline_and_level_and_each_schedule(settings):
    manual = (ROOT / "docs" / "integrity.md").read_text()
    for rule in RULES:
        deadline = f" {rule.deadline(timetable(settings))} " if rule.deadline else " "
        assert re.search(rf"\| `{rule.name}` \|[^|]+\|{re.escape(deadline)}\| {rule.severity} \|", manual)
    for job, cadence in CADENCES.items():
        assert f"| `{job.upper()}` | `{cadence.cron}` |" in manual


def test_the_register_names_every_rule_and_only_tests_that_exist():
    named = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "data-quality.md").read_text()))
    code = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    assert named - set(re.findall(r"def (test_\w+)", code)) == {rule.name for rule in RULES}


def test_the_manual_names_every_health_and_reason():
    manual = (ROOT / "docs" / "sources.md").read_text()
    assert [code for code in (*Health, *Reason) if f"`{code}`" not in manual] == []
