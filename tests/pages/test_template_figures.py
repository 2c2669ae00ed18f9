"""Whatever the sizes of a page's figures, its template gives what the judge gives."""

from random import Random

import pytest

from crawl_assets.pages.reader import read_page
from crawl_assets.pages.site_reader import SiteReader
from tests.pages.making import json_ld, page
from tests.pages.test_template import address, facts, learnt, needs_the_judge, no_templates  # noqa: F401

pytestmark = pytest.mark.usefixtures("no_templates")

PRICES = {
    "two alike": "<div><b>${a:,}</b><b>${b:,}</b></div>",
    "two bases": "<div><p>${b:,} excl. govt. charges</p><p>${a:,} drive away</p></div>",
    "a cut in another box": "<div><b>${a:,}</b></div><div><p>Now ${b:,}</p></div>",
    "a retail price": "<div><p><i>Retail price</i><b>${a:,}</b></p><p><i>Jarrah</i><b>${b:,}</b></p></div>",
    "another price in the data": "<div><b>${a:,}</b></div>",
}
DISTANCES = {
    "a selling point": "<ul><li>Fully serviced</li><li>{a:,} km</li></ul>",
    "a term": "<p>3 years<br>{a:,} km</p>",
    "a key fact": "<ul><li>{a:,} km</li><li>Diesel</li></ul><dl><dt>Odometer</dt><dd>{b:,} km</dd></dl>",
    "two with no label": "<ul><li>{a:,} km</li></ul><p>{b:,} km</p>",
    "miles": "<ul><li>Fully serviced</li><li>{a:,} miles</li></ul>",
    "another distance in the data": "<ul><li>{a:,} km</li></ul>",
}


def page_with(layout, car, a, b):
    name, price, km, _, stock = facts(car)
    if layout in PRICES:
        shown = f"{PRICES[layout]}<p>Odometer: {km:,} km</p>"
        data = {"offers": {"price": b, "priceCurrency": "AUD"}}
    else:
        shown = f"<p class=price>${price:,}</p>{DISTANCES[layout]}"
        data = {"mileageFromOdometer": {"value": b, "unitCode": "KMT"}}
    head = json_ld({"@type": "Car", "name": name, **data}) if layout.endswith("data") else ""
    return page(f"<main><h1>{name}</h1>{shown.format(a=a, b=b)}<p>Stock #{stock}</p></main>", head=head)


def any_figures(chance):
    def figure():
        sizes = (chance.randrange(300, 6000), chance.randrange(5000, 99_000), 500 * chance.randrange(2, 200))
        return chance.choice((*sizes, 5000 * chance.randrange(1, 20)))

    a = figure()
    return a, chance.choice((figure(), figure(), a // 1000, round(a * chance.uniform(0.6, 1.6))))


@pytest.mark.parametrize("layout", [*PRICES, *DISTANCES])
def test_figures_of_any_size_are_read_as_the_judge_reads_them(layout):
    site, chance = SiteReader(), Random(0)
    for car in range(250):
        body = page_with(layout, car, *any_figures(chance))
        assert site.read(body, address(car)).car == read_page(body, address(car)).car
    assert site.pages_judged < 220


def test_a_price_in_view_is_taken_once_it_is_near_enough_to_the_datas():
    layout = "another price in the data"
    site = learnt(lambda car: page_with(layout, car, 16_000 + car, 40_000 + car))
    assert not needs_the_judge(site, page_with(layout, 20, 17_000, 41_000))
    assert site.read(page_with(layout, 21, 39_000, 41_000), address(21)).car.price == 39_000


def test_the_cars_year_under_an_odometers_label_is_a_surprise():
    def design(car, odometer):
        name, price, *_ = facts(car)
        return page(f"<h1>{name}</h1><p class=price>${price:,}</p><dl><dt>Odometer<dd>{odometer}</dl>")

    site = learnt(lambda car: design(car, 3001 + car))
    assert site.read(design(20, facts(20)[0][:4]), address(20)).car.odometer_km is None
