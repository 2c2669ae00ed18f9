"""The models' pages and the yards', in a browser."""

import re

import pytest

from crawl_assets.boards.reports.addresses import model_page, yard_page
from crawl_assets.store.opening import open_store
from resources.settings import Settings
from tests.boards.market import Market, ordinary_cars
from tests.boards.site.reading import matches, number_in, settled
from tests.boards.site.small_market import MARKUP
from tests.market.drifting import drifting_market

# The labels of a plot that overlap each other or leave its panel.
COLLISIONS = """() => [...document.querySelectorAll(".stretched")].flatMap((plot) => {
    const labels = [...plot.querySelectorAll("text")];
    const boxes = labels.map((text) => [text.textContent, text.getBoundingClientRect()]);
    const panel = plot.parentElement.getBoundingClientRect();
    const meet = (a, b) => a.left < b.right + 2 && b.left < a.right + 2
        && a.top < b.bottom && b.top < a.bottom;
    return boxes.filter(([, box], place) => box.left < panel.left || box.right > panel.right
        || boxes.slice(0, place).some(([, other]) => meet(box, other))).map(([words]) => words);
})"""


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    """Half a year of HiLuxes that fell 2% a month, and one reading of some CX-5s."""
    with open_store(settings := Settings(home=tmp_path_factory.mktemp("followed"))) as database:
        market = Market(database, settings)
        drifting_market(market, -0.02, noise=0.04)
        cars = [
            car | {"age": 0, "opening_stock": True} for car in ordinary_cars(150) if car["model"] == "CX-5"
        ]
        market.cars(
            [*cars, cars[0] | {"price": 900_000}, cars[0] | {"variant": cars[0]["variant"] + " Plus"}]
        )
        market.car(model="Corolla")
        market.source("empty")
        market.publish()
    return (settings.home / "site").as_uri()


def figures(page):
    parts = (each.locator("> *").all_inner_texts() for each in page.locator(".figure").all())
    return {title: (value, basis) for title, value, _, basis in parts}


def test_a_models_page_has_its_figures_and_the_cars_that_they_rest_on(visit, followed):
    page = visit(f"{followed}/models/toyota-hilux.html")
    found = figures(page)
    numbers = {
        name: float(re.search(r"−?[\d.]+", value)[0].replace("−", "-")) for name, (value, _) in found.items()
    }
    assert numbers == {
        "Price trend": pytest.approx(-1.8, abs=1),
        "Depreciation a year": pytest.approx(8.5, abs=1.5),  # 6% for the year and 3% for its driving
        "Time to sell": pytest.approx(29, abs=6),
        "Days' supply": pytest.approx(35, abs=9),
    }
    assert all(number_in(basis) > 50 for _, basis in found.values())
    assert page.locator("details tbody tr").count() == 27
    assert page.locator(".stretched").count() == 3


def test_a_blank_says_why(visit, followed):
    page = visit(f"{followed}/models/toyota-corolla.html")
    assert {value for value, _ in figures(page).values()} == {"Not known yet"}
    assert all("It needs" in basis for _, basis in figures(page).values())
    assert (
        page.locator(".stretched").count(),
        page.get_by_text(re.compile(r"It needs two|This needs")).count(),
    ) == (0, 3)


def test_one_reading_gives_depreciation_but_no_trend_and_a_wild_price_spoils_nothing(visit, followed):
    page = visit(f"{followed}/models/mazda-cx5.html")
    assert "4 weeks ago" in figures(page)["Price trend"][1]
    assert float(figures(page)["Depreciation a year"][0][:-1]) == pytest.approx(7, abs=1.5)
    drawn, known = re.search(r"(\d+) of the\s+(\d+) cars that state", page.inner_text("main")).groups()
    assert int(drawn) == int(known) - 1


def test_each_count_is_the_rows_behind_its_link(visit, followed):
    counts = {}
    for address in (f"{followed}/models/mazda-cx5.html", "models/toyota-hilux.html", yard_page("south")):
        links = visit(address).locator("main a[href*='search.html']")
        links.first.wait_for()
        counts |= dict(links.evaluate_all("links => links.map((link) => [link.href, link.textContent])"))
    assert any("in search" in words for words in counts.values())
    assert {href: matches(visit(href)) for href in counts} == {
        href: number_in(each) for href, each in counts.items()
    }


def test_every_row_of_market_and_yards_leads_to_a_page(visit, small):
    for board, pages in (("market", "a[href^='models/']"), ("yards", "a[href^='yard.html']")):
        links = settled(visit(f"{board}.html")).locator(f"#rows {pages}")
        addresses = {link.get_attribute("href") for link in links.all()}
        assert len(addresses) == sum(
            bool(row.get("model") or row.get("source")) for row in small.board(board)
        )
        assert all((small.settings.home / "site" / each.split("?")[0]).is_file() for each in addresses)


def test_a_yards_page_has_every_car_with_its_gap_and_its_rivals(visit, followed):
    page = visit(f"{followed}/{yard_page('yard-1')}")
    page.wait_for_selector("#report")

    def gaps():
        return [
            float(each.replace("−", "-"))
            for each in re.findall(r"\(([+−]?[\d.]+)%\)", page.inner_text("#cars"))
        ]

    while page.is_visible("#more"):
        page.click("#more")
    assert len(gaps()) == number_in(page.inner_text("#about")) == page.locator("#cars > li").count()
    assert gaps() == sorted(gaps(), reverse=True)
    page.select_option("#sort", "under")
    assert gaps() == sorted(gaps())
    rivals = page.locator("#cars .lines li")
    assert all(
        re.search(r"Yard-[0234]", each) and "like for like" in each for each in rivals.all_inner_texts()
    )
    name = rivals.first.locator("a").inner_text()
    rivals.first.locator("a").click()
    page.wait_for_selector("#car section")
    assert page.inner_text("h1").startswith(name)


def test_an_empty_yard_and_an_unknown_one_say_so(visit, followed):
    visit(f"{followed}/{yard_page('empty')}").get_by_text("No car is for sale here now").wait_for()
    visit(yard_page("constructor")).get_by_text("We follow no such yard").wait_for()


def test_sites_words_stay_words(visit):
    page = visit(yard_page("odd"))
    page.wait_for_selector("#cars li")
    assert (page.text_content("h1"), page.locator("main img, a[href^=javascript]").count()) == (MARKUP, 0)
    page = visit(model_page(MARKUP, "HiLux", "AUD", "AUD"))
    assert (page.text_content("h1"), page.locator("main img, main script").count()) == (f"{MARKUP} HiLux", 0)


@pytest.mark.parametrize("width", [320, 960])
def test_nothing_collides_or_overflows(visit, followed, width):
    for address in ("models/toyota-hilux.html", "models/mazda-cx5.html", yard_page("yard-1")):
        page = visit(f"{followed}/{address}")
        page.set_viewport_size({"width": width, "height": 700})
        page.wait_for_selector(".wide")
        assert page.evaluate(COLLISIONS) == []
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_names_that_no_disk_would_keep_still_have_a_page_each():
    names = [
        ("Toyota", "x" * 300),
        ("Toyota", "x" * 301),
        ("トヨタ", "プリウス"),
        ("トヨタ", "アクア"),
        ("../a", "b/c"),
    ]
    addresses = {model_page(*name, "AUD", "AUD") for name in names}
    assert len(addresses) == len(names)
    assert all(re.fullmatch(r"models/[a-z0-9-]{1,70}\.html", each) for each in addresses)
