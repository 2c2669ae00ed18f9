import json
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawl_assets.pages.reader import read_page
from tests.pages.making import CAR, HILUX, card, five, json_ld
from tests.pages.strategies import pages

MANY = 20_000
# Each value refers to the next twice, so written out in full there would be 2 ** 50 of them.
DOUBLING = [["Reactive", 1], *({"model": at + 1, "price": at + 1} for at in range(1, 50)), 0]


@settings(max_examples=300)
@given(
    pages,
    st.none() | st.text(max_size=20),
    st.none() | st.sampled_from(["utf-16", "utf-7", "hex", "x\n", "gbk"]),
)
def test_any_bytes_give_a_reading_that_can_be_stored(body, url, charset):
    reading = read_page(body, url, charset)
    assert (reading.kind is not None) == (reading.verdict == "not_vehicle")
    assert bool(reading.evidence) == (reading.verdict != "vehicle")
    assert reading.car is not None or reading.verdict != "vehicle"
    for value in (reading.evidence, *(asdict(reading.car).values() if reading.car else ())):
        if isinstance(value, str):
            assert b"\0" not in value.encode()
            assert len(value) <= 2000
        elif value is not None:
            assert 0 <= value < 2**31


# Were the time for any of these quadratic in its size, it would run for minutes.
HOSTILE = {
    "nesting": "<div>" * MANY + "</span>" * 2000,
    "open brackets": "<" * 10 * MANY,
    "open tags": "<a " * 10 * MANY,
    "open quotes": "<a b='" * 10 * MANY,
    "open comments": "<!--" * 10 * MANY,
    "open scripts": "<script>" * 10 * MANY,
    "open menus": "<nav>" * MANY,
    "digits": "<p>$" + "1," * 10 * MANY,
    "an endless reference": "<p>&#" + "9" * MANY,
    "spaces": "<a b=" + " " * 50 * MANY,
    "open frames": "<li data-a-" + "b-" * 10 * MANY + "<li><img " * MANY,
    "a list of notices": "".join(f"<p>Found {number}: sold</p>" for number in range(MANY)),
    "dates": "".join(f"<p>This car was sold on {n}/1/1{'1' * 200} x</p>" for n in range(500)),
    "subjects": "".join(f"<p>{'this 2019 ' * 30}{n} sold x</p>" for n in range(500)),
    "distances": "".join(f"<div><a href=/a>a</a><p>{n},000 km</p><p>$9,000</p></div>" for n in range(2000)),
    "cards": card() * 1500,
    "prices": '<meta itemprop="price" content="9000"><p>Was $9,000</p>' * 3000,
    "hidden notices": "<style>.a{display:none}</style>" + "<p class=a>Sold</p>" * 5000,
    "nested JSON": json_ld('{"@type":"Car","a":' * MANY),
    "nested arrays": "<script>model:1,price:1,a=" + "[" * 10 * MANY + "</script>",
    "backslashes": "<script>model:1,price:1,model" + "\\" * 50 * MANY + "</script>",
    "doubling references": f'<script type="application/json">{json.dumps(DOUBLING)}</script>',
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_markup_after_a_car_does_not_stall_the_reader(name):
    assert five(read_page((CAR + HOSTILE[name]).encode()))[:3] == HILUX[:3]
