import re
from dataclasses import fields
from pathlib import Path

import pytest

from crawl_assets.cli.main import COMMANDS
from resources.settings import Settings

ROOT = Path(__file__).parents[1]


def test_every_setting_and_command_is_documented():
    settings, commands = ((ROOT / "docs" / name).read_text() for name in ("settings.md", "commands.md"))
    variables = [f"YARDWATCH_{each.name.upper()}" for each in fields(Settings) if each.name != "timing"]
    assert [each for each in variables if f"`{each}`" not in settings] == []
    assert [each for each in COMMANDS if f"`{each}" not in commands] == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_every_link_leads_somewhere(page):
    def leads_somewhere(path, anchor):
        target = page.parent / path if path else page
        if not anchor or not target.exists():
            return target.exists()
        headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE)
        return anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]

    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text())
    assert [link for link in links if not leads_somewhere(*link)] == []
