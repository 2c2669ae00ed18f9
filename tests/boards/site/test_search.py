import csv
import json

import pytest
from playwright.sync_api import expect

from crawl_assets.boards.watches.matching import CarsForSale
from crawl_assets.boards.watches.saved import Watch
from crawl_assets.market.filters import FILTERS
from crawl_assets.market.inventory import read_inventory
from crawl_assets.store.opening import open_store
from tests.boards.site.reading import matches, names, number_in, opened, settled, typed
from tests.boards.site.small_market import CARS, FORMULA

SR5 = "Toyota HiLux SR5"
FINDS = {
    "vw golf": ["Volkswagen Golf GTI"],
    "mazda3": ["Mazda 3 Maxx"],
    "mazda 3": ["Mazda 3 Maxx"],
    "i 30": [f"Hyundai i30 {FORMULA}"],
    "landcruiser 300": ["Toyota LandCruiser LC300 GX"],
    "land cruiser 200 series": ["Toyota LandCruiser LC200 VX (4X4)"],
    "prado": ["Toyota LandCruiser Prado GXL (7 Seats)"],
    "ranger": ["Ford Ranger XLT"],
    "320i": ["BMW 3 Series 320i Sport Line"],
    "golf or ranger": ["Ford Ranger XLT", "Volkswagen Golf GTI"],
    "black mazda": ["Mazda 3 Maxx"],
    "utes": ["Ford Ranger XLT", *[SR5] * 7],
    "used hilux": [SR5] * 7,
    "hilux auto": [SR5] * 6,
    "hilix sr5": [SR5] * 7,
    "hilux sr 5 under 45000": [SR5] * 5,
    "hilux sr5 2016+ 40k-45k": [SR5],
    "sr5 under $46,000 drive away wa": [SR5] * 4,
    "near mandurah": ["Mazda CX-3 Maxx (4X2)"],
    "within 20km of richmond vic": ["Volkswagen Golf GTI"],
    "mazda 6210": ["Mazda CX-3 Maxx (4X2)"],
    "sr5 not manual": [SR5] * 6,
    "landcruiser without gxl but not 300": ["Toyota LandCruiser LC200 VX (4X4)"],
    "mazda except cx3 or cx5": ["Mazda 3 Maxx"],
    "7 seaters": ["Toyota LandCruiser Prado GXL (7 Seats)"],
    "37 series": [],
    "landcr 2003": ["Toyota LandCruiser GXL"],
}
CHIPS = {
    "2018 or newer under 100k km": ["2018 or newer", "Up to 100,000 km"],
    "between 20 and 30k": ["$20,000 to $30,000"],
    "2015-2018 < $45,000": ["2015 to 2018", "Up to $45,000"],
    "before 2010 under 2000": ["2009 or older", "Up to $2,000"],
    "over 80,000kms around 20k": ["From 80,000 km", "$18,000 to $22,000"],
    "4 x 4 dual cab in western australia": ["4WD (4x4)", "Ute", "WA"],
    "no utes or vans not over 30k": ["Not Ute", "Not Van", "Up to $30,000"],
    "not before 2015 no more than 80000km": ["2015 or newer", "Up to 80,000 km"],
    "not within 20km of midland": ["Not Within 20 km of Midland WA"],
    "near gold coast": ["Within 50 km of Southport QLD"],
    "kia blue haven": ["Kia", "Within 50 km of Blue Haven NSW"],
    "peugeot 2008 2019": ["Peugeot 2008", "2019"],
    "toyta corolla perth": ["Toyota Corolla (for “toyta corolla”)", "Within 50 km of Perth WA"],
}
WATCHED = (
    {"make": ["Mazda", "Kia"]},
    {"model": "Range Rover"},
    {"badge": ["GXL", "line sport"]},
    {"min_price": 44_000, "max_price": 95_000},
    {"min_price": 30_000, "currency": "NZD"},
    {"min_year": 2015, "max_year": 2016},
    {"min_km": 70_000, "max_km": 79_999},
    {"min_drive_away": 44_000, "max_drive_away": 50_000},
    {"body": "Ute", "gearbox": "Manual"},
    {"drive": "2WD"},
    {"drive": "4WD", "fuel": "Diesel"},
    {"condition": "demo", "category": "car"},
    {"state": "VIC"},
    {"suburb": ["Victoria Park", "Richmond"]},
    {"yard": "South"},
    {"source": ["south", "autos"]},
    {"near": "Perth WA 6000"},
    {"near": ["Perth WA 6000", "Richmond VIC 3121"], "within": 100},
)


def downloaded(page, kind):
    with settled(page).expect_download() as download:
        page.get_by_role("link", name=kind).click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file)) if kind == "CSV" else json.load(file)


def test_words_find_what_people_mean_by_them(visit):
    page = visit("search.html")
    assert {query: sorted(names(typed(page, query))) for query in FINDS} == FINDS
    assert {
        query: settled(typed(page, query)).locator(".chip").all_text_contents() for query in CHIPS
    } == CHIPS


def test_no_query_or_address_breaks_the_page(visit):
    page = visit("search.html?sort=__proto__&page=-3&within=far&near=+&constructor=1&source=none&badge=%2F")
    assert matches(page) == 0
    page = visit("search.html")
    for query in (
        "$",
        "((",
        "near",
        "near me",
        "within 5km",
        "under",
        "1e999k",
        "__proto__",
        "ü 車",
        "a " * 90,
    ):
        assert 0 <= matches(typed(page, query)) <= CARS
    settled(typed(page, "within 20km of richmond vic golf")).get_by_role(
        "button", name="Remove Within"
    ).click()
    expect(page.get_by_role("searchbox")).to_have_value("golf")


def test_a_buyer_sees_results_while_typing_and_can_remove_a_word_or_keep_the_address(visit):
    page = visit("index.html")
    typed(page, "hilux 4x4 auto wa").keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text(f"4 of {CARS} cars match")
    page.set_viewport_size({"width": 360, "height": 400})  # what the keyboard leaves
    page.get_by_role("searchbox").click()
    expect(page.locator("#rows .name").first).to_be_in_viewport()
    page.get_by_role("button", name="Remove Automatic").click()
    opened(page, "Price").get_by_label("Price to").fill("45k")
    page.reload()
    expect(page.get_by_role("searchbox")).to_have_value("hilux 4x4 wa")
    assert (matches(page), "max_price=45000" in page.url) == (3, True)


@pytest.mark.parametrize(
    ("address", "fault", "first_offer"),
    [
        ("q=hilux+xyzzy", "“xyzzy”", "Without “xyzzy”"),
        ("q=hyloox", "“hyloox”", "Without “hyloox”"),
        ("q=korola", "“korola”", "Toyota Corolla"),
        ("q=golf+under+9k", "“under 9k”", "Up to $30,000"),
        ("model=Golf&min_year=2022", "“2022 or newer”", "2019 or newer"),
        ("q=golf+diesel+manual", "all of these", "Without “manual” or “diesel”"),
        ("q=cx-3+near+perth", "within 50 km of Perth", "Within 75 km"),
        ("near=richmond", "More than one place", "Near Richmond VIC 3121"),
    ],
)
def test_a_search_with_no_result_names_its_fault_and_offers_some(visit, address, fault, first_offer):
    page = visit(f"search.html?{address}")
    expect(page.locator("#nothing p")).to_contain_text(fault)
    expect(page.locator("#nothing a").first).to_contain_text(first_offer)
    offers = page.locator("#nothing a").evaluate_all(
        "(all) => all.map((a) => [a.href, a.lastChild.textContent])"
    )
    for offer, count in offers:
        assert matches(visit(offer)) == number_in(count) > 0


def test_filters_take_several_values_in_any_order_and_count_what_each_would_find(visit):
    page = settled(visit("search.html"))
    opened(page, "Model").get_by_role("checkbox", name="Golf").check()
    page.get_by_role("checkbox", name="Ranger").check()
    opened(page, "Make").get_by_role("checkbox", name="Ford").check()
    assert names(page) == ["Ford Ranger XLT"]
    page.get_by_role("checkbox", name="Volkswagen").check()
    assert matches(page) == 2

    page = settled(visit("search.html?q=2019+under+50k"))
    for drawer in ("Drive", "Yard", "Currency", "State"):
        opened(page, drawer)
        for place in range(page.locator(".choices label").count()):
            choice = page.locator(".choices label").nth(place)
            count = number_in(choice.locator("small").text_content())
            choice.dispatch_event("click")
            assert matches(page) == count, choice.text_content()
            page.locator(".choices :checked").dispatch_event("click")


def test_the_site_and_a_watch_agree_on_every_filter(visit, small):
    assert {name for each in WATCHED for name in each} == {*FILTERS, "near", "within"}
    with open_store(small.settings) as database, database.read() as connection:
        inventory = read_inventory(connection, small.now)
    for filters in WATCHED:
        watched = inventory.widened(CarsForSale(inventory).matching(filters), "url")["url"]
        found = downloaded(visit(Watch("", "", filters, small.now).search), "JSON")
        assert sorted(car["url"] for car in found) == sorted(watched), filters
        assert 0 < len(found) < CARS


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("model=320i", ["BMW 3 Series 320i Sport Line"]),
        ("make=Haval", ["GWM Haval Jolion Lux"]),
        ("make=haval&model=Jolion", ["GWM Haval Jolion Lux"]),
        ("make=vw&drive=fwd&max_price=45,000", ["Volkswagen Golf GTI"]),
        ("model=hilux&drive=4x4&gearbox=auto&min_year=2016&max_price=45000&state=WA&sort=price", [SR5]),
        ("make=Land+Rover&drive=4WD", ["Land Rover Range Rover Vogue (4X4)"]),
        ("drive=AWD", ["Land Rover Range Rover Vogue (4X4)"]),
        ("make=Mazda&drive=2WD&sort=make", ["Mazda 3 Maxx", "Mazda CX-3 Maxx (4X2)"]),
        ("make=Saab", []),
    ],
)
def test_an_address_in_an_older_or_a_looser_spelling_works(visit, address, expected):
    assert names(visit(f"search.html?{address}")) == expected


def test_what_a_board_cannot_apply_is_said(visit):
    expect(visit("search.html?max_price=cheap").locator("#unused")).to_contain_text(
        "“cheap” is not an amount"
    )
    expect(visit("search.html?fbclid=1").locator("#unused")).to_be_hidden()
    page = visit("market.html?model=HiLux&badge=SR5&min_year=2016")
    expect(page.locator("#unused")).to_contain_text("badge=SR5 or min_year=2016")
    page.locator("#unused a").click()
    expect(page.locator("#median")).to_have_text("median $30,000")
    assert matches(page) == 6


def test_near_me_sorts_by_distance_and_credits_its_places(visit):
    page = settled(visit("search.html?badge=Maxx&badge=GTI"))
    opened(page, "Near").get_by_placeholder("Suburb or postcode").fill("midl")
    page.get_by_role("button", name="Midland WA 6056").click()
    page.get_by_role("combobox", name="Within").select_option(label="Any distance")
    assert names(page) == ["Mazda CX-3 Maxx (4X2)", "Volkswagen Golf GTI"]
    expect(page.locator("td.yard").first).to_contain_text("76 km away")
    expect(page.locator("body > footer")).to_contain_text("GeoNames")


def test_a_download_holds_the_rows_that_match_with_estimates_and_no_formula(visit):
    page = visit("search.html?q=corolla+or+i30&sort=-price")
    rows, cars = downloaded(page, "CSV"), downloaded(page, "JSON")
    assert len(rows) == len(cars) == matches(page) < CARS
    assert (rows[-1]["variant"], cars[-1]["variant"]) == (f"'{FORMULA}", FORMULA)
    assert int(rows[0]["low"]) < int(rows[0]["estimate"]) == cars[0]["estimate"] < int(rows[0]["high"])
    [cut] = downloaded(visit("price_drops.html?badge=SR5"), "CSV")
    assert (cut["drop"], cut["also_at"]) == ("3000", "https://south.example/elsewhere")
    assert len(downloaded(visit("search.html"), "CSV")) == CARS
    assert "listing_id" in downloaded(visit("days_on_yard.html"), "CSV")[0]


def test_every_row_can_be_paged_to_in_order_with_unknown_prices_last(visit):
    page = visit("days_on_yard.html?sort=-price")
    prices = []
    for shown in ("1–50", "51–100", f"101–{CARS}"):
        if prices:
            page.get_by_role("button", name="Next").click()
        expect(page.get_by_role("status")).to_have_text(f"{shown} of {CARS} cars")
        prices += page.locator("td.price").evaluate_all("(all) => all.map((td) => td.firstChild.textContent)")
    amounts = [number_in(price) for price in prices[:-3]]
    assert amounts == sorted(amounts, reverse=True)
    assert set(prices[-3:]) == {"POA", "Ask", "No price"}


def test_the_cheapest_on_the_road_is_not_always_the_cheapest_asked(visit):
    page = visit("search.html?badge=SR5&min_price=40000")
    page.get_by_label("Sort").select_option(label="Lowest drive-away")
    assert (
        settled(page).locator("td.price").all_text_contents()[1].startswith("$46,000est. $48,714 drive away")
    )
