import asyncio
from dataclasses import replace
from ipaddress import ip_network

import pytest
import uvloop

from resources.browser import browsing, render
from resources.fetcher import Fetcher
from tests.chromium import installed_chromium
from tests.webserver import serving


@pytest.fixture
def site():
    with serving() as site:
        yield site


@pytest.fixture
def browse(settings, monkeypatch):
    """Renders each URL at once, in a real Chromium that may reach 127.0.0.1 alone."""
    installed_chromium()
    monkeypatch.setattr(browsing, "LAST_QUIET_SECONDS", 0.7)

    def run(*urls, **options):
        async def session():
            async with Fetcher(replace(settings, allow_networks=(ip_network("127.0.0.1/32"),))) as fetcher:
                renderings = (render(fetcher, url, **options) for url in urls)
                return await asyncio.gather(*renderings, return_exceptions=True)

        results = uvloop.run(session())
        return results if len(urls) > 1 else results[0]

    return run
