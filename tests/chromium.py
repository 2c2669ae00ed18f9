"""The browser that tests drive."""

import os

import pytest

from resources.browser import chromium


def installed_chromium():
    if program := chromium.program_on_path():
        return program
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(
        f"{chromium.PROGRAMS[0]} is not on the PATH"
    )
