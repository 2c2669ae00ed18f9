import re
import shutil

from playwright.sync_api import expect

from tests.boards.site.reading import number_in, settled

WANTED = "search.html?badge=sr5&min_price=44000&max_price=44000&suburb=victoria+park"


def first_car(visit, address):
    page = settled(visit(address))
    page.locator("a.name").first.click()
    expect(page.locator(".asking")).to_be_visible()
    return page


def part(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title))


def test_a_car_at_two_yards_has_one_story(visit, dealer):
    page = settled(visit(WANTED))
    expect(page.locator("td.yard")).to_contain_text("also at South")
    expect(page.locator(".photo img")).to_have_js_property("naturalWidth", 40)
    page = first_car(visit, WANTED)
    expect(page.locator(".asking")).to_have_text("$44,000drive away")
    expect(page.locator("dl").first).to_contain_text("40 days")
    expect(page.get_by_role("img", name="Price history")).to_have_accessible_name(
        re.compile(r"\d{4}: .49,500 to .44,500.*47,000 to .44,000")
    )
    assert part(page, "Price history").locator(".key").all_text_contents() == ["North", "South"]
    expect(part(page, "Where it is listed").get_by_role("link", name="South")).to_have_attribute(
        "href", "https://south.example/elsewhere"
    )
    assert not any(request.headers["Referer"] for request in dealer.requests)


def test_a_rating_is_explained_by_parts_that_add_up_and_by_adjusted_comparables(visit):
    page = first_car(visit, "search.html?q=corolla+2019")
    *parts, estimate = (
        number_in(each) * (-1 if "−" in each else 1)
        for each in part(page, "What moves the estimate").locator("b").all_text_contents()
    )
    adjusted = [number_in(each) for each in part(page, "Most like it").locator("b").all_text_contents()]
    assert min(adjusted) <= estimate == sum(parts) <= max(adjusted)
    expect(page.get_by_role("img", name="Price against odometer").locator("circle.this")).to_have_count(1)
    expect(part(page, "Price history")).to_contain_text("No change seen since")
    expect(page.get_by_role("img", name="Price history")).to_have_count(0)
    asked = part(page, "Most like it").locator("li small").nth(1).text_content()
    part(page, "Most like it").get_by_role("link").first.click()
    expect(page.locator(".asking")).to_contain_text(asked.removeprefix("asks "))


def test_a_drive_away_price_is_labelled_as_an_estimate(visit):
    page = first_car(visit, "search.html?q=cx-3")
    expect(page.locator(".on-road")).to_contain_text("An estimate with WA duty, before transfer fees")


def test_a_car_in_doubt_or_long_unread_is_marked(visit):
    page = settled(visit("search.html?q=kia+or+golf&sort=make"))
    marks = page.locator("td.car").evaluate_all(
        "(all) => all.map((td) => td.querySelector('.warn')?.textContent)"
    )
    assert [mark and mark[:13] for mark in marks] == ["May have sold", "Not checked s", None]
    expect(first_car(visit, "search.html?q=kia+soul").locator("#car .notice")).to_contain_text(
        "may have sold"
    )


def test_a_cars_address_outlasts_a_correction_of_its_model(visit):
    key = first_car(visit, WANTED).url[-22:]
    expect(visit(f"car.html?car={'0' * 12}{key[12:]}").locator(".asking")).to_contain_text("$44,000")
    for unknown in ("0", "f" * 22):
        expect(visit(f"car.html?car={unknown}").get_by_text("no longer on the boards")).to_be_visible()


def test_data_that_fails_to_load_is_not_taken_for_a_sale_or_for_all_there_is(visit, small, tmp_path):
    query = first_car(visit, WANTED).url.partition("?")[2]
    copy = shutil.copytree(small.settings.home / "site", tmp_path / "copy")
    for path in (*copy.glob("cars/[0-9]*.js"), copy / "search.2.js"):
        path.unlink()
    page = visit(f"{copy.as_uri()}/car.html?{query}")
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
    expect(page.get_by_text("no longer on the boards")).to_be_hidden()
    page = visit(f"{copy.as_uri()}/search.html")
    expect(page.get_by_role("alert")).to_contain_text("Some of the cars could not be loaded")
    expect(page.get_by_role("status")).to_contain_text("100 so far")


def test_a_shortlist_is_kept_compared_and_sent(visit, browser):
    page = settled(visit("search.html?q=golf+or+lc200&sort=price"))
    for star in page.get_by_role("button", name="Shortlist the").all():
        star.click()
    page.get_by_role("link", name="Shortlist 2").click()
    prices = page.get_by_role("row", name="Price $").get_by_role("cell")
    expect(prices).to_have_text(["$30,000", "$90,000"])
    expect(prices.first).to_have_class("best")

    with browser.new_page() as friend:
        friend.goto(f"{page.url},{'f' * 22}")
        expect(friend.locator("thead .name")).to_have_count(2)
        expect(friend.locator("#lost")).to_contain_text("1 car of this list is no longer")
        expect(friend.locator("#saved")).to_be_empty()
    page.get_by_role("button", name="Shortlist the 2019 Volkswagen").click()
    expect(prices).to_have_text(["$90,000"])
