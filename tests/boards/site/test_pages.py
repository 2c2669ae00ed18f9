import re

import pytest
from playwright.sync_api import expect

from crawl_assets.boards.catalogue import BOARDS
from resources.settings import Settings
from tests.boards.site.reading import matches, names, number_in, settled
from tests.boards.site.small_market import MARKUP

COUNTED_LINKS = (
    "(all) => all.map((each) => [(each.closest('a') ?? each.querySelector('a')).href, each.textContent])"
)
# Whether the page fits, no table scrolls sideways, and no two labels of a plot touch.
FITS = """() => {
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom - 2
        && b.top < a.bottom - 2;
    const collides = (svg) => [...svg.querySelectorAll("text")].map((text) => text.getBoundingClientRect())
        .some((one, place, all) => all.slice(place + 1).some((other) => overlap(one, other)));
    return [...document.querySelectorAll("html, .listed")]
        .every((each) => each.scrollWidth <= each.clientWidth)
        && ![...document.querySelectorAll(".plot svg")].some(collides);
}"""


def test_each_count_equals_the_rows_behind_its_link(visit):
    links = []
    for address in ("market.html", "yards.html"):
        links += settled(visit(address)).locator("a.stock").evaluate_all(COUNTED_LINKS)
    page = visit("index.html")
    links += [(page.url.replace("index", "search"), page.locator("h1").text_content())]
    links += [
        (link, words.partition(" of ")[2])
        for link, words in page.locator(".card footer").evaluate_all(COUNTED_LINKS)
    ]
    for line in page.locator(".card li", has_text="for sale").filter(has=page.locator("a")).all():
        links.append((line.locator("a").evaluate("(a) => a.href"), line.locator("b").text_content()))
    assert len(links) > 30
    for link, count in dict.fromkeys((link, number_in(words)) for link, words in links):
        assert matches(visit(link)) == count, link


def test_the_market_understands_a_search_and_its_plots_follow(visit):
    assert names(visit("market.html?q=vw+glof")) == ["Volkswagen Golf"]
    prices = visit("market.html?make=Mazda").get_by_role("img", name="Asking prices")
    expect(prices.locator("circle")).to_have_count(3)
    level = visit("market.html?make=Toyota")
    expect(level.get_by_role("img", name="Price trend").locator("circle title")).to_have_text(
        ["Toyota HiLux: 0%", "Toyota Corolla: 0%"]
    )
    expect(level.get_by_role("img", name="Asking prices")).to_contain_text("LandCruiser Prado")
    assert names(visit("yards.html?q=sou")) == ["South"]


@pytest.mark.parametrize(
    ("query", "chip", "unused", "cars"),
    [
        ("320i", "BMW 3 Series", "320i", 1),
        ("320i sport line", "BMW 3 Series", "320i or sport or line", 1),
        ("toyota hilux sr5", "Toyota HiLux", "sr5", 7),
    ],
)
def test_the_market_finds_a_badges_model_and_offers_its_cars(visit, query, chip, unused, cars):
    page = visit(f"market.html?q={query}")
    assert names(page) == [chip] == page.locator(".chip").all_text_contents()
    expect(page.locator("#unused")).to_contain_text(f"cannot be narrowed by {unused}.")
    page.locator("#unused a").click()
    expect(page.locator("h1")).to_have_text("Search")
    assert matches(page) == cars


def test_a_heading_sorts_the_table_on_a_desktop(visit):
    page = visit("market.html")
    page.set_viewport_size({"width": 1280, "height": 800})
    heading = page.get_by_role("columnheader", name="For sale")
    heading.get_by_role("button").click()
    expect(heading).to_have_attribute("aria-sort", "ascending")
    expect(page.locator("td.stock").first).to_have_text("1")


def test_times_are_the_markets_with_their_year_and_evidence_is_in_plain_words(visit, small):
    in_perth = small.now.astimezone(Settings().timezone)
    today = f"{in_perth.day} {in_perth:%b %Y}"
    expect(visit("yards.html?q=north").locator("td.read")).to_have_text(f"{today}, {in_perth:%H:%M}")
    expect(visit("recently_gone.html").locator("td.gone")).to_have_text(f"{today}Its page was taken down")


def test_every_page_fits_each_width_says_what_was_read_and_keeps_markup_as_text(visit):
    def check(page, name):
        for width in (320, 390, 960, 1280):
            page.set_viewport_size({"width": width, "height": 740})
            page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
            assert page.evaluate(FITS), (name, width)
        assert page.locator("img:not([src^='http://127.0.0.1'])").count() == 0
        assert set(page.evaluate("[...document.links].map((link) => link.protocol)")) <= {"file:", "https:"}
        words = page.locator("main").text_content()
        assert (MARKUP in words) == (name != "best_value"), name
        assert not re.search(r"HTTP 302|at least 0|undefined|NaN|null", words), name
        expect(page.locator(".stamp")).to_contain_text("4 of 5 sources read in the last 3 days")

    check(visit("index.html"), "index")
    for name in (*BOARDS, "search"):
        page = visit(f"{name}.html{'?q=onerror' * (name in ('days_on_yard', 'search'))}")
        page.wait_for_selector(
            "#plots svg" if name == "market" else "#results[aria-busy=false], p.panel.empty:visible"
        )
        check(page, name)
    page.locator(".star").click()
    page.locator("a.name").click()
    expect(page.locator(".plot svg")).to_be_visible()
    check(page, "car")
    expect(visit("shortlist.html").locator("table")).to_be_visible()
    check(page, "shortlist")
