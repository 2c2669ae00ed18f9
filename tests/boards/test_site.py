"""The site in a real browser, opened from disk."""

import csv
import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from crawl_assets.boards.catalogue import BOARDS
from crawl_assets.boards.publishing import publish
from crawl_assets.store.opening import open_store
from resources.settings import Settings
from tests.boards.market import Market, ordinary_cars
from tests.webserver import Response, serving

PHOTO = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>'
MARKUP = '</script><img src=x onerror="document.title=1"><!--<script>'
WANTED = {"variant": "SR5", "transmission": "Automatic", "drivetrain": "4WD", "location": "Victoria Park, WA"}


@pytest.fixture(scope="module")
def dealer():
    with serving() as server:
        server.otherwise = Response(200, PHOTO, {"Content-Type": "image/svg+xml"})
        yield server


@pytest.fixture(scope="module")
def site(tmp_path_factory, dealer):
    settings = Settings(home=tmp_path_factory.mktemp("home"))
    with open_store(settings) as database:
        market = Market(database, settings)
        market.cars(ordinary_cars(110))
        market.car("wanted", **WANTED, price=44_000, price_basis="drive_away", image_url=f"{dealer.url}/ute")
        market.repriced("wanted", 20, 47_000, 44_000)
        market.car("elsewhere", **WANTED, price=44_500, vehicle_id="wanted", source="south")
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
        odd["image_url"] = "javascript:alert(1)"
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
def visit(browser, site, dealer):
    """Opens a page on a phone far from Perth. Any error or outside request but the photo fails the test."""
    page = browser.new_page(viewport={"width": 360, "height": 740}, timezone_id="America/New_York")
    page.set_default_timeout(15_000)
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    allowed = ("file:", "data:", dealer.url)
    page.on("request", lambda request: request.url.startswith(allowed) or trouble.append(request.url))

    def go(address):
        page.goto(address if "://" in address else f"{site[0]}/{address}")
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
    expect(page.get_by_role("link", name="Toyota HiLux SR5")).to_be_visible()


def test_the_hilux_search_on_real_listings_finds_what_the_file_holds(
    visit, yardwatch, shared_data, settings, store
):
    file = shared_data / "prices" / "australia-2023.csv"
    with file.open(encoding="utf-8") as lines:
        cars = list(csv.DictReader(lines))
    wanted = sorted(
        int(car["price"])
        for car in cars
        if (car["model"].lower(), car["transmission"]) == ("hilux", "Automatic")
        and (car["drivetrain"] == "4WD" or "4x4" in car["variant"].lower())
        and car["location"].endswith(", WA")
        and int(car["year"]) >= 2016
        and car["price"].isdigit()
        and int(car["price"]) <= 45_000
    )
    yardwatch("listings", "import", file, "--source", "australia")
    publish(store, settings, ["yards"])
    page = visit((settings.home / "site" / "search.html").as_uri())
    choices = {
        "make": "Toyota",
        "model": "HiLux",
        "gearbox": "Automatic",
        "drive": "4WD (4x4)",
        "state": "WA",
    }
    for name, choice in (choices | {"sort": "Price, ascending"}).items():
        page.locator(f"select[name={name}]").select_option(label=choice)
    page.get_by_label("Year from").fill("2016")
    page.get_by_label("Price to").fill("45000")
    page.get_by_role("button", name=f"Show {len(wanted)} cars").click()
    page.reload()
    expect(page.get_by_role("status")).to_have_text(f"14 of {len(cars):,} cars match")
    assert page.locator("td.price b").all_text_contents() == [f"${price:,}" for price in wanted]
    page.locator("a.name").first.click()
    expect(page.locator(".asking")).to_contain_text(f"${wanted[0]:,}")
    expect(page.locator(".plot .other").nth(100)).to_be_attached()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_cars_view_has_its_photo_history_comparables_and_every_dealer(visit, dealer):
    page = visit("search.html?badge=sr5&min_price=44000&max_price=44000&suburb=victoria+park")
    page.locator(".photo").scroll_into_view_if_needed()
    expect(page.locator(".photo img")).to_have_js_property("naturalWidth", 40)
    page.get_by_role("link", name="Toyota HiLux SR5").click()
    expect(page.locator(".asking")).to_have_text("$44,000drive away")
    expect(page.locator(".photo img")).to_have_attribute("loading", "lazy")
    expect(page.locator("dl").first).to_contain_text("40 days")
    expect(page.get_by_role("img", name="Price history")).to_have_accessible_name(
        re.compile("47,000 to .44,000")
    )
    expect(page.get_by_role("img", name="Price against odometer").locator("circle.this")).to_have_count(1)
    expect(page.get_by_role("link", name="South", exact=True)).to_have_attribute(
        "href", "https://south.example/elsewhere"
    )
    assert dealer.requests
    assert not any(request.headers["Referer"] for request in dealer.requests)


def test_a_car_that_has_left_the_boards_says_so(visit):
    expect(visit("car.html?car=0").get_by_text("no longer on the boards")).to_be_visible()


def test_the_markets_plots_follow_its_filters(visit):
    prices = visit("market.html?make=Toyota").get_by_role("img", name="Asking prices")
    expect(prices.locator("circle")).to_have_count(2)


def test_a_state_is_read_from_the_end_of_the_location(visit):
    expect(visit("search.html?state=VIC").get_by_role("status")).to_have_text("1 of 119 cars match")


def test_a_bookmarked_choice_that_no_car_has_matches_nothing(visit):
    expect(visit("search.html?make=Saab").get_by_role("status")).to_have_text("0 of 119 cars match")


def test_every_row_can_be_paged_to_in_order_with_unknown_prices_last(visit):
    page = visit("days_on_yard.html?sort=-price")
    prices = []
    for shown in ("1–50", "51–100", "101–119"):
        if prices:
            page.get_by_role("button", name="Next").click()
        expect(page.get_by_role("status")).to_have_text(f"{shown} of 119 cars")
        prices += page.locator("td.price").evaluate_all(
            "(cells) => cells.map((td) => td.firstChild.textContent)"
        )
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
    def check(page, name):
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
        assert page.locator("img:not([src^='http://127.0.0.1'])").count() == 0
        assert set(page.evaluate("[...document.links].map((link) => link.protocol)")) <= {"file:", "https:"}
        assert (MARKUP in page.locator("main").text_content()) == (name != "best_value"), name
        assert re.search(r"3 of 3 sources read", page.locator(".stamp").inner_text())

    for name in ("index", *BOARDS, "search"):
        page = visit(f"{name}.html{'?q=onerror' * (name in ('days_on_yard', 'search'))}")
        check(page, name)
    page.locator("a.name").click()
    expect(page.locator(".asking")).to_be_visible()
    check(page, "car")
