"""The site in a real browser, opened from disk."""

from unittest.mock import patch

import pytest
from playwright.sync_api import sync_playwright

from crawl_assets.boards.site import car_files, page_data
from crawl_assets.store.opening import open_store
from resources.settings import Settings
from tests.boards.market import Market
from tests.boards.site.small_market import fill
from tests.chromium import installed_chromium
from tests.webserver import Response, serving

PHOTO = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>'


@pytest.fixture(scope="package")
def dealer():
    with serving() as server:
        server.otherwise = Response(200, PHOTO, {"Content-Type": "image/svg+xml"})
        yield server


@pytest.fixture(scope="package")
def small(tmp_path_factory, dealer):
    """Published in several parts and files, as a large market is."""
    settings = Settings(home=tmp_path_factory.mktemp("home"))
    with (
        open_store(settings) as database,
        patch.multiple(page_data, FIRST_PART_ROWS=60, PART_ROWS=40),
        patch.multiple(car_files, CARS_A_FILE=50, SHELVES_A_FILE=50),
    ):
        market = Market(database, settings)
        fill(market, f"{dealer.url}/ute")
        market.publish()
    return market


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed_chromium())


@pytest.fixture
def visit(browser, small, dealer):
    """Opens a page on an older phone, far from Perth. An error or an outside request fails the test."""
    page = browser.new_page(viewport={"width": 360, "height": 740}, timezone_id="America/New_York")
    page.set_default_timeout(15_000)
    page.add_init_script("delete URL.canParse")
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error.stack))
    page.on("console", lambda message: "ERR_FILE_NOT_FOUND" in message.text or trouble.append(message.text))
    allowed = ("file:", "data:", "blob:", dealer.url)
    page.on("request", lambda request: request.url.startswith(allowed) or trouble.append(request.url))

    def go(address):
        page.goto(address if "://" in address else f"{(small.settings.home / 'site').as_uri()}/{address}")
        return page

    yield go
    page.close()
    assert trouble == []
