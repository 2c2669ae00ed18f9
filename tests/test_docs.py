import re
from dataclasses import fields
from pathlib import Path

import pytest

from crawl_assets.cadence import CADENCES, timetable
from crawl_assets.cli.main import COMMANDS
from crawl_assets.integrity.rules import RULES
from crawl_assets.listings.queries import LISTING_COLUMNS
from crawl_assets.model import EventKind
from crawl_assets.reasons import Reason
from crawl_assets.sources.health import Health
from resources.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text(*names):
    return "".join((ROOT / "docs" / f"{name}.md").read_text() for name in names)


def unnamed(names, *pages):
    return [name for name in names if f"`{name}`" not in text(*pages)]


def test_every_setting_and_command_is_documented():
    variables = [f"YARDWATCH_{each.name.upper()}" for each in fields(Settings) if each.name != "timing"]
    assert unnamed(variables, "settings") == []
    assert [each for each in COMMANDS if f"`{each}" not in text("commands")] == []


def test_every_field_event_health_and_reason_is_documented():
    assert unnamed([*LISTING_COLUMNS, *EventKind], "commands", "lifecycle") == []
    assert unnamed([*Health, *Reason], "sources") == []


def test_each_rule_has_its_true_deadline_and_level_and_something_to_do(settings):
    rules, _, advice = text("operating").partition("## What to do for each alert")
    for rule in RULES:
        deadline = f" {rule.deadline(timetable(settings))} " if rule.deadline else " "
        assert re.search(rf"\| `{rule.name}` \|[^|]+\|{re.escape(deadline)}\| {rule.severity} \|", rules)
        assert f"`{rule.name}`" in advice


def test_each_job_has_its_true_schedule():
    for job, cadence in CADENCES.items():
        assert f"| `{job}` | `{cadence.cron}` |" in text("operating")


def test_the_tests_that_the_manual_names_exist():
    named = set(re.findall(r"`(test_\w+)`", text("architecture")))
    code = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    assert named and named <= set(re.findall(r"def (test_\w+)", code))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    def leads_somewhere(path, anchor):
        target = page.parent / path if path else page
        if not anchor or not target.exists():
            return target.exists()
        headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE)
        return anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]

    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text())
    assert [link for link in links if not leads_somewhere(*link)] == []
