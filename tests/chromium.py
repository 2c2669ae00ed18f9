"""The browser that tests drive."""

from resources.browser import chromium
from tests.missing import skip_without


def installed_chromium():
    return chromium.program_on_path() or skip_without(chromium.PROGRAMS[0])
