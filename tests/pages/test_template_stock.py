"""A yard's cars differ in more than their digits, and a page's data is sometimes another car's."""

import csv
from random import Random

import pytest

from crawl_assets.pages.reader import read_page
from crawl_assets.pages.site_reader import SiteReader
from tests.pages.making import CARDS, card, json_ld, page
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


def test_which_of_two_captions_is_hidden_settles_the_basis():
    def design(car, hidden):
        name, price, km, *_ = facts(car)
        notes = (f"<p {'hidden' * (each == hidden)}>{each}</p>" for each in ("Drive away", "Plus on-roads"))
        return page(f"<h1>{name}</h1><div><b>${price:,}</b>{''.join(notes)}</div><p>{km:,} km</p>")

    site = learnt(lambda car: design(car, "Plus on-roads"))
    assert not needs_the_judge(site, design(20, "Plus on-roads"))
    assert site.read(design(21, "Drive away"), address(21)).car.price_basis == "excl_charges"


def test_the_prices_and_marks_on_other_cars_cards_are_no_surprise():
    def design(car):
        chance, (name, price, km, *_) = Random(car), facts(car)
        marks = (chance.choice(("", "", "<b>SOLD</b>", "<b>Reserved</b>")) for _ in range(4))
        cards = (
            card(facts(car + 1 + at)[0], f"${chance.randrange(3000, 90_000):,}", extra=mark)
            for at, mark in enumerate(marks)
        )
        others = "".join(cards).replace("<div", "<div class=car")
        return page(f"<h1>{name}</h1><p>${price + 20_000:,}</p><p>{km:,} km</p><section>{others}</section>")

    site = learnt(design)
    for car in range(12, 40):
        assert site.read(design(car), address(car)).car == read_page(design(car), address(car)).car
    assert site.pages_judged == 0
    assert needs_the_judge(site, design(41).replace(b"<h1>", b"<b>SOLD</b><h1>"))


def test_a_title_that_goes_on_from_the_headings_model_is_told_from_one_that_does_not():
    def design(car, titled, headed):
        _, price, km, *_ = facts(car)
        return page(
            f"<h1>2019 Toyota {headed} GX</h1><p>${price:,}</p><p>{km:,} km</p>", f"2019 Toyota {titled} GX"
        )

    site = learnt(lambda car: design(car, "Grand Avalon", "Avalon"))
    assert site.read(design(20, "Yaris Cross", "Yaris"), address(20)).car.model == "Yaris Cross"


def test_a_box_of_other_cars_does_not_hide_a_like_box_of_the_cars_own():
    def design(car, extra=""):
        name, price, km, *_ = facts(car)
        own = f"<section><h2>Details</h2><p>Odometer: {km:,} km</p><i>Tow bar</i><i>Mats</i>{extra}</section>"
        return page(f"<h1>{name}</h1><p>${price:,}</p>{own}<section><h2>Similar cars</h2>{CARDS}</section>")

    site = learnt(design)
    assert not needs_the_judge(site, design(20))
    assert needs_the_judge(site, design(21, "<b>Now $9,990 drive away</b>"))
