"""A price in a column of its own, a mark beside a price, and a card among cards."""

import pytest

from tests.pages.making import CAR, H1, HILUX, PRICE, SPECS, card, five, hilux, json_ld, read

DESCRIPTION = "<p>An extended warranty of five years is available for $1,495.</p>" + "<p>Tow bar</p>" * 30
UNNAMED_CARD = card("Zhidou D2", "$54,280", "9,100 km")


def in_two_columns(second):
    return read(f"<div>{H1}{SPECS}{DESCRIPTION}</div><div>{second}</div>")


def test_a_mark_counts_at_the_top_of_the_prices_column():
    assert in_two_columns(f"<span>Sold</span>{PRICE}").verdict == "sold"
    assert in_two_columns(f"<span>On hold</span>{PRICE}").car.reserved
    assert in_two_columns("<p>Enquire for pricing</p>").car.poa


def test_a_mark_in_a_titled_box_does_not():
    assert in_two_columns("<p>Market snapshot</p><p>Sold</p><p>$41,000</p>").verdict == "vehicle"


def test_a_mark_beside_a_later_price_does_not():
    reading = read(f"<div>{CAR}{DESCRIPTION}</div><div><span>Sold</span><p>$38,000</p></div>")
    assert (reading.verdict, five(reading)) == ("vehicle", HILUX)


@pytest.mark.parametrize(
    ("line", "verdict", "reserved"),
    [
        ("$45,990 — UNDER OFFER", "vehicle", True),
        ("Price: $45,990 (DEPOSIT TAKEN)", "vehicle", True),
        ("$45,990 drive away - SOLD", "sold", False),
        ("$45,990 - sold as is", "vehicle", False),
        ("$45,990, sold with a roadworthy", "vehicle", False),
    ],
)
def test_a_mark_may_follow_the_price_in_its_line(line, verdict, reserved):
    reading = read(f"{H1}<h3>{line}</h3>{SPECS}")
    assert (reading.verdict, reading.car.reserved, five(reading)) == (verdict, reserved, HILUX)


@pytest.mark.parametrize("heading", ["", "<h3>Similar vehicles</h3>"])
@pytest.mark.parametrize("cards", [card() + UNNAMED_CARD, UNNAMED_CARD + card()])
def test_a_card_with_an_unknown_name_lends_no_price(heading, cards):
    reading = read(f"{H1}{SPECS}<section>{heading}{cards}</section>")
    assert five(reading) == (2019, "Toyota", "HiLux", None, 84500)


def test_the_cars_own_box_is_no_card_for_standing_beside_one():
    own = f"<div>{PRICE}<p>84,500 km</p><p><a href='/finance'>Finance</a></p></div>"
    assert five(read(H1 + own + card())) == HILUX


def test_a_marked_amount_below_the_price_is_something_elses():
    reading = read(f"{CAR}<p>Spare wheels<br>$800 - SOLD</p><p>$500 deposit paid</p>")
    assert (reading.verdict, reading.car.reserved) == ("vehicle", False)


def test_the_cars_own_section_is_no_card_for_a_link_below_its_figures():
    similar = "<section><h2>Similar cars</h2><a href='/c/2'>2018 Ford Ranger XLT</a><p>$35,990</p></section>"
    assert five(read(f"{H1}<section>{PRICE}{SPECS}<a href='/ask'>Enquire</a></section>{similar}")) == HILUX


def test_a_menu_that_sorts_a_search_beside_the_car_makes_no_list():
    similar = f"<section><h2>Similar cars</h2>{card('2019 Toyota HiLux Workmate')}</section>"
    assert five(read(f"{PRICE}{H1}{SPECS}<select name=sort></select>{similar}")) == HILUX


def test_a_badge_above_a_short_sentence_heads_no_other_cars():
    story = "<p>JUST ARRIVED</p><p>Just spent $2900 on tyres.</p>"
    assert five(read(f"{H1}{PRICE}<div>{story}{SPECS}</div>")) == HILUX


@pytest.mark.parametrize("bid", ["Current bid: $12,000", "No bids yet"])
def test_marked_amounts_below_a_bid_are_other_sales(bid):
    assert read(f"{H1}<p>{bid}</p>{SPECS}<ul><li>$41,000 - Sold</ul>").verdict == "vehicle"


def test_a_mark_may_name_its_deposit():
    assert read(f"{H1}{PRICE}<p class=status>Reserved - $500 deposit taken</p>{SPECS}").car.reserved


def test_a_price_in_a_sentence_still_has_sections_below_it():
    offer = "<p>We are pleased to offer this HiLux at $45,990 with rego and RWC</p><p>84,500 km</p>"
    history = "<div><b>Previous sales</b><p>Sold</p><p>$52,000</p></div>"
    assert read(H1 + offer + history + json_ld(hilux())).verdict == "vehicle"


def test_the_column_after_the_name_is_the_cars_own():
    own = f"<div><a href='/finance'>Finance this car</a>{PRICE}<p>84,500 km</p></div>"
    other = "<div><a href='/c/2'>2018 Ford Ranger XLT</a><p class=price>$39,990</p><p>61,000 km</p></div>"
    assert five(read(f"{H1}<div>{own}{other}</div>")) == HILUX


def test_a_featured_car_in_the_column_before_does_not_make_this_one_a_teaser():
    featured = "<b>Car of the week</b><a href='/c/2'>2013 Nissan Dualis ST<br>$9,990</a>"
    own = f"<span class=heading>2019 Toyota HiLux SR5</span>{PRICE}{SPECS}"
    assert five(read(f"<table><tr><td>{featured}<td>{own}</table>")) == HILUX


def test_the_last_words_of_a_box_do_not_head_the_next_section():
    box = "<div><p>Listed on Monday</p><p>Similar cars sold in 24 days</p></div>"
    specs = "<h2>Vehicle details</h2><p>Odometer: 84,500 km</p><p>Price when new: $56,590</p>"
    assert five(read(H1 + PRICE + box + specs)) == HILUX


def test_a_featured_car_that_is_named_twice_is_still_a_teaser():
    ranger = "<h3>2018 Ford Ranger</h3><p>2018 Ford Ranger XLT</p><p class=price>$39,990</p><p>61,000 km</p>"
    assert read(f"<h1>Finance</h1><h2>Featured vehicle</h2><div>{ranger}</div>").verdict == "not_vehicle"


def test_a_badge_and_a_slogan_above_another_price_head_another_car():
    box = "<p>Just arrived</p><p>Fresh stock every week.</p><p>Zhidou D2</p><p class='price'>Now $39,990</p>"
    assert five(read(f"{CAR}<div>{box}</div>")) == HILUX


@pytest.mark.parametrize(
    ("year", "make", "km"), [(2018, "Ford", None), (2018, "Toyota", 12000), (2019, "Holden", 12000)]
)
def test_a_hidden_box_labelled_with_another_make_and_year_is_another_cars(year, make, km):
    box = f"<dl hidden><dt>Make<dd>{make}<dt>Year<dd>{year}<dt>Odometer<dd>12,000 km</dl>"
    assert read(H1 + PRICE + box).car.odometer_km == km
