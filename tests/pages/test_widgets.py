"""Searches, calculators and promotions stand on cars' pages, with figures that are not the car's."""

import re

import pytest

from crawl_assets.pages.reader import read_page
from tests.pages.labelled import labelled_pages
from tests.pages.making import H1, HILUX, PRICE, SPECS, five, hilux, json_ld, read

WIDGETS = {
    "a slider": "<p>Price</p><div><b>$5,000</b><b>$100,000</b></div>",
    "a slider with no signs": "<button>Price</button><div><b>30000</b><b>101000</b></div>",
    "a slider's named ends": "<i>Price</i><b class='min-price'>$0</b><b class='max-price'>$150,000</b>",
    "a range": "<span>Price:</span><span>$5,000</span> to <span>$90,000</span>",
    "a slider of distances": "<p>Odometer</p><div><b>0 km</b><b>200,000 km</b></div>",
    "a form's slider": "<form><label>Price</label><label>Kms</label><p><b>0</b><b>200,000</b></p></form>",
    "a slider of years": "<p>Year</p><div><span>2005</span><span>2026</span></div>",
    "a list of prices": "<span>Price</span><ul><li>$5,000<li>$10,000<li>$15,000</ul>",
    "a list of years": "<span>Year</span><ul><li>2026<li>2025<li>2024</ul>",
    "a loan's allowances": "<span>Mileage</span><ul><li>6,000<li>8,000<li>10,000</ul>",
    "a calculator": "<h3>Work out your budget</h3><p><span>Vehicle price</span><b>$30,000</b></p>",
    "a prize": "<h3>$10,000</h3><p>Cash giveaway</p>",
    "a new model": "<h2>Kia Tasman</h2><p>Now $49,990 drive away</p><a href='/tasman'>Discover</a>",
}
CARS = {
    f"{H1}{PRICE}<p>84,500 km</p>": HILUX,
    f"<h1>Toyota HiLux SR5</h1><p>Price: $45,990</p><p>Year: 2019</p>{SPECS}": HILUX,
    f"{H1}<b>POA</b><p>84,500 km</p>": (2019, "Toyota", "HiLux", None, 84500),
    f"<h1><span>2019</span> <span>Toyota HiLux</span></h1>{PRICE}{SPECS}": HILUX,
    H1 + PRICE: (2019, "Toyota", "HiLux", 45990, None),
}


@pytest.mark.parametrize("name", WIDGETS)
@pytest.mark.parametrize("layout", ["<div>{0}</div><main>{1}</main>", "<main>{1}</main><div>{0}</div>"])
def test_a_widget_changes_nothing(name, layout):
    assert {car: five(read(layout.format(WIDGETS[name], car))) for car in CARS} == CARS


def test_a_price_before_the_dearer_one_that_it_replaces_is_no_slider():
    assert five(read(f"{H1}<p>Price</p><div><b>$45,990</b><s>$48,990</s></div>{SPECS}")) == HILUX


def test_a_price_in_a_column_of_its_own_outranks_a_button_or_stale_words_that_ask_for_a_call():
    body = f"<div>{H1}{{}}</div><div>{PRICE}</div>{SPECS}"
    assert five(read(body.format("<button>Call for price</button>"))) == HILUX
    assert five(read(body.format("<b>Call for price</b>") + json_ld(hilux()))) == HILUX


def test_a_footers_top_heading_is_the_cars_only_if_the_title_says_so():
    promotion = "<footer><h1>2011 Kia Rio S</h1><p>$5,990</p></footer>"
    assert five(read(f"<h2>2019 Toyota HiLux SR5</h2>{PRICE}{SPECS}{promotion}")) == HILUX
    assert read(f"<h1>Contact us</h1>{promotion}").verdict == "not_vehicle"
    assert five(read(f"<div><footer>{H1}{PRICE}</footer></div>{SPECS}", "2019 Toyota HiLux")) == HILUX


@pytest.mark.parametrize(
    "widget",
    [
        "<div><h2>Your saved cars</h2><p>This vehicle is no longer available</p></div>",
        "<div><h3>Peace of mind</h3><ul><li>3 years<li>175,000km<li>Roadside assistance</ul></div>",
        "<div class='modal'><h1>2011 Kia Rio S</h1><p>This vehicle has been sold</p><p>$5,990</p></div>",
        "<footer><h1>2011 Kia Rio S</h1><p>$5,990</p></footer>",
    ],
)
def test_a_widget_at_the_top_of_a_real_page_changes_nothing(shared_data, widget):
    def readings(added):
        for page in labelled_pages(shared_data / "pages"):
            body = re.sub(rb"<body[^>]*>", lambda tag: tag[0] + added, page.file.read_bytes(), count=1)
            if page.kind != "blocked":  # a challenge may be known by its having no text
                reading = read_page(body, page.url)
                yield page.file.name, reading.verdict, five(reading)

    assert list(readings(widget.encode())) == list(readings(b""))
