from dataclasses import replace

import pytest
import uvloop

from resources.fetcher import Fetcher
from tests.webserver import serving


@pytest.fixture
def site():
    with serving() as site:
        yield site


@pytest.fixture
def fetching(settings):
    """Runs `work(fetcher)` with a fresh fetcher, under any changes to the settings."""

    def run(work, not_before=None, **changes):
        async def session():
            async with Fetcher(replace(settings, **changes), not_before or {}) as fetcher:
                return await work(fetcher)

        return uvloop.run(session())

    return run


@pytest.fixture
def get(fetching):
    return lambda url, **options: fetching(lambda fetcher: fetcher.get(url, **options))
