import asyncio

import pytest

from crawl_assets.model import Source
from crawl_assets.sitemaps.walk import walk_index
from resources.fetcher import Fetcher
from tests.sitemaps.dealer import page
from tests.webserver import serving


@pytest.fixture
def site():
    with serving() as site:
        site.routes["/"] = page()
        yield site


@pytest.fixture
def walk(settings, site):
    def run(path="/", known=None, remembered=None, not_before=None, **options):
        async def session():
            async with Fetcher(settings, not_before or {}) as fetcher:
                source = Source(1, "acme", "Acme", site.url + path, **options)
                return await walk_index(fetcher, source, known or {}, remembered or {})

        site.requests.clear()
        return asyncio.run(session())

    return run
