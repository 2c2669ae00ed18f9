"""A yard's cars differ in more than their digits, and a page's data is sometimes another car's."""

import csv
from random import Random

import pytest

from crawl_assets.pages.reader import read_page
from crawl_assets.pages.site_reader import SiteReader
from tests.pages.making import json_ld, page
from tests.pages.test_template import address, facts, learnt, needs_the_judge, no_templates  # noqa: F401

pytestmark = pytest.mark.usefixtures("no_templates")

NAME = "{year} {make} {model} {variant}"


def with_pills(car, _):
    pills = "<li>{condition}</li><li>{odometer_km} km</li><li>{transmission}</li>".format(**car)
    return page(f"<h1>{NAME.format(**car)}</h1><p>${car['price']}</p><ul>{pills}</ul>")


def with_data(car, stated):
    data = {"@type": "Car", "name": NAME.format(**stated), "color": stated["colour"]}
    data |= {"mileageFromOdometer": f"{stated['odometer_km']} km", "offers": {"price": stated["price"]}}
    return page(f"<h1>{NAME.format(**car)}</h1><p class=price>${car['price']}</p>", head=json_ld(data))


@pytest.mark.parametrize("design", [with_pills, with_data])
def test_real_cars_are_read_as_the_judge_reads_them_and_mostly_without_it(design, shared_data):
    with (shared_data / "prices/australia-2023.csv").open() as rows:
        cars = (chance := Random(0)).sample(list(csv.DictReader(rows)), 600)
    site = SiteReader()
    for at, car in enumerate(cars):
        slips = ({"year": str(int(car["year"]) - chance.choice((1, 3)))}, chance.choice(cars))
        body = design(car, car | chance.choice(slips) if at % 25 == 24 else car)
        assert site.read(body, address(at)).car == read_page(body, address(at)).car
    assert site.pages_judged < len(cars) / 4


def test_a_short_distance_that_was_a_demos_odometer_is_a_surprise_on_a_used_car():
    def design(car, condition, km):
        name, price, *_ = facts(car)
        return page(f"<h1>{name}</h1><p>${price:,}</p><ul><li>{condition}</li><li>{km:,} km</li></ul>")

    site = learnt(lambda car: design(car, *[("Used", 84_001), ("Demo", 301 + car)][car % 2]))
    assert not needs_the_judge(site, design(20, "Demo", 451))
    assert site.read(design(21, "Used", 451), address(21)).car.odometer_km is None
