"""The site in a real browser, opened from disk."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from crawl_assets.boards.catalogue import BOARDS
from crawl_assets.store.opening import open_store
from resources.settings import Settings
from tests.boards.market import Market, ordinary_cars

MARKUP = '</script><img src=x onerror="document.title=1"><!--<script>'
WANTED = {"variant": "SR5", "transmission": "Automatic", "drivetrain": "4WD", "location": "Victoria Park, WA"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    settings = Settings(home=tmp_path_factory.mktemp("home"))
    with open_store(settings) as database:
        market = Market(database, settings)
        market.cars(ordinary_cars(110))
        market.car("wanted", **WANTED, price=44_000)
        for change in (
            {"price": 46_000},
            {"price": None, "poa": True},
            {"year": 2015},
            {"transmission": "Manual"},
            {"drivetrain": "RWD"},
            {"location": "Wangaratta, VIC"},
        ):
            market.car(**WANTED | change)
        market.source("odd", name=MARKUP, url="javascript:alert(1)")
        odd = {"source": "odd", "make": MARKUP, "variant": MARKUP, "location": MARKUP, "age": 1}
        market.repriced(market.car(**odd, url="javascript:alert(1)", vehicle_id="v"), 0.5, 35_000, 30_000)
        market.car(**odd, url="feed:odd/1", vehicle_id="v")
        market.car(age=1, **dict.fromkeys(("year", "make", "model", "variant", "price", "odometer_km")))
        market.gone(**odd, evidence=MARKUP, ended_at=market.now)
        market.publish()
    return (settings.home / "site").as_uri(), market.now


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, site):
    """Opens a page on a phone far from Perth. Any error or request for another file fails the test."""
    page = browser.new_page(viewport={"width": 360, "height": 740}, timezone_id="America/New_York")
    page.set_default_timeout(15_000)
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))

    def go(address):
        page.goto(f"{site[0]}/{address}")
        return page

    yield go
    page.close()
    assert trouble == []


def test_a_buyer_on_a_phone_finds_the_one_hilux_and_can_bookmark_the_search(visit):
    page = visit("index.html")
    page.get_by_role("searchbox").fill("hilux 4x4 auto wa")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("4 of 119 cars match")
    page.locator("summary").click()
    page.get_by_label("Year from").fill("2016")
    page.get_by_label("Price to").fill("45000")
    page.reload()
    expect(page.get_by_role("status")).to_have_text("1 of 119 cars match")
    car = page.get_by_role("link", name="Toyota HiLux SR5")
    expect(car).to_have_attribute("href", "https://north.example/wanted")


def test_a_state_is_read_from_the_end_of_the_location(visit):
    expect(visit("days_on_yard.html?state=VIC").get_by_role("status")).to_have_text("1 of 119 cars match")


def test_a_bookmarked_choice_that_no_car_has_matches_nothing(visit):
    expect(visit("days_on_yard.html?make=Saab").get_by_role("status")).to_have_text("0 of 119 cars match")


def test_every_row_can_be_paged_to_in_order_with_unknown_prices_last(visit):
    page = visit("days_on_yard.html?sort=-price")
    prices = []
    for shown in ("1–50", "51–100", "101–119"):
        if prices:
            page.get_by_role("button", name="Next").click()
        expect(page.get_by_role("status")).to_have_text(f"{shown} of 119 cars")
        prices += page.locator("td.price").all_text_contents()
    amounts = [int(price.strip("$").replace(",", "")) for price in prices[:-2]]
    assert amounts == sorted(amounts, reverse=True)
    assert set(prices[-2:]) == {"POA", "–"}


def test_a_heading_sorts_the_table_on_a_desktop(visit):
    page = visit("market.html")
    page.set_viewport_size({"width": 1280, "height": 800})
    page.get_by_role("button", name="For sale").click()
    expect(page.get_by_role("columnheader", name="For sale")).to_have_attribute("aria-sort", "ascending")
    expect(page.locator("td.stock").first).to_have_text("1")


def test_times_are_the_markets_wherever_the_reader_is(visit, site):
    in_perth = site[1].astimezone(Settings().timezone)
    expect(visit("recently_gone.html").locator("td.gone")).to_contain_text(f"{in_perth:%H:%M}")


def test_every_page_fits_a_phone_and_keeps_a_sites_markup_as_text(visit):
    for name in ("index", *BOARDS):
        page = visit(f"{name}.html" if name != "days_on_yard" else "days_on_yard.html?q=onerror")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
        assert page.locator("img").count() == 0
        assert set(page.evaluate("[...document.links].map((link) => link.protocol)")) <= {"file:", "https:"}
        assert (MARKUP in page.locator("main").text_content()) == (name != "best_value"), name
