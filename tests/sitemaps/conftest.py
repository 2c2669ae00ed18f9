import asyncio
from datetime import UTC, datetime, timedelta

import orjson
import pytest

from crawl_assets.model import Source
from crawl_assets.sitemaps.memory import Memory, memory_from
from crawl_assets.sitemaps.walker import Walker
from resources import browser
from resources.fetcher import Fetcher
from tests.sitemaps.dealer import page
from tests.webserver import serving

START = datetime(2027, 1, 4, 2, tzinfo=UTC)


@pytest.fixture
def site():
    with serving() as site:
        site.routes["/"] = page()
        yield site


@pytest.fixture(autouse=True)
def no_browser(monkeypatch):
    async def missing(*_, **__):
        raise browser.BrowserMissing("install the extra")

    monkeypatch.setattr(browser, "render", missing)


class Visits:
    """Walks of one source that remember, as a crawl's do, and take every car found to be live."""

    def __init__(self, settings, site):
        self.settings, self.site = settings, site
        self.memory, self.now, self.known, self.live = Memory(), START, {}, set()
        self.path, self.options, self.not_before = "/", {}, {}

    def __call__(self, hours=0, looks_gone=()):
        self.now += timedelta(hours=hours)
        self.site.requests.clear()
        found = asyncio.run(self._walk(looks_gone))
        cars = set(filter(found.shapes.taken_for_car, found.entries))
        self.known |= dict.fromkeys(cars, True)
        is_complete = found.traversal.outcome == "complete"
        self.live = (cars | found.unasked) if is_complete else (cars | self.live)
        return found

    async def _walk(self, looks_gone):
        async with Fetcher(self.settings, self.not_before) as fetcher:
            source = Source(1, "acme", "Acme", self.site.url + self.path, **self.options)
            walker = Walker(fetcher, source, self.memory, self.now)
            found = await walker.walk(self.known, self.live)
            found = (looks_gone and await walker.ask_lists(looks_gone)) or found
        files, walker.memory.files = walker.memory.files, {}
        self.memory = memory_from(orjson.loads(orjson.dumps(walker.memory)))
        self.memory.files = files
        return found


@pytest.fixture
def visit(settings, site):
    return Visits(settings, site)


@pytest.fixture
def walk(settings, site):
    """A first walk."""

    def run(path="/", not_before=None, **options):
        first = Visits(settings, site)
        first.path, first.options, first.not_before = path, options, not_before or {}
        return first()

    return run
