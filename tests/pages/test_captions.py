"""Words beside an amount may be its caption, a badge for the car, or the start of something else."""

import pytest

from tests.pages.making import H1, SPECS, hilux, json_ld, read

BADGES = [
    *("Great value", "Price drop", "Below market", "Finance available", "Trade-ins welcome", "Free delivery"),
    *("5 year warranty", "12 months rego", "No hidden fees", "Incl. stamp duty", "Weekly special"),
    *("Reserve online", "Save this car", "Extended Range", "Off road ready", "Discounted", "Tow Pack"),
]
BOXES = ["<div><b>{amount}</b><i>{words}</i></div>", "<div><i>{words}</i><b>{amount}</b></div>"]


@pytest.mark.parametrize("box", BOXES)
@pytest.mark.parametrize("words", BADGES)
def test_a_badge_in_the_prices_box_is_no_caption(words, box):
    assert read(H1 + box.format(amount="$45,990", words=words) + SPECS).car.price == 45990


@pytest.mark.parametrize("box", BOXES)
@pytest.mark.parametrize("words", ["Price drop", "Below market", "Bonus accessories"])
def test_the_same_words_still_caption_a_part_of_the_price(words, box):
    assert read(H1 + box.format(amount="$2,500", words=words) + SPECS).car.price is None
    part = box.format(amount="$7,500", words=words)
    assert read(f"{H1}<p>POA</p>{part}{SPECS}").car.price is None
    assert read(f"{H1}<div>{part}<div><b>$45,990</b></div></div>{SPECS}").car.price == 45990


def test_data_tells_a_cheap_cars_price_from_a_saving():
    markup = H1 + BOXES[1].format(amount="$4,500", words="Price drop") + SPECS
    assert read(markup + json_ld(hilux(offers={"price": 4500}))).car.price == 4500
    assert read(markup + json_ld(hilux())).car.price == 45990


@pytest.mark.parametrize(
    "words", ["Total payable (incl. fees)", "Was (incl GST)", "My bid", "Finance special", "Market range"]
)
def test_another_whole_figure_keeps_its_caption(words):
    assert read(H1 + BOXES[1].format(amount="$45,990", words=words) + SPECS).car.price is None


@pytest.mark.parametrize("tag", ["h2", "div"])
@pytest.mark.parametrize(
    "title", ["Trade in your car", "Monthly repayments", "Bid now", "A year of free servicing"]
)
def test_what_opens_the_next_part_of_the_page_is_no_caption(title, tag):
    markup = f"{H1}<p>$45,990</p><{tag}>{title}</{tag}><p>Ask us today.</p>{SPECS}"
    assert read(markup).car.price == read(markup + json_ld(hilux())).car.price == 45990


@pytest.mark.parametrize("words", ["With finance only", "When new", "cash back offer", "Per month"])
def test_words_that_go_on_from_an_amount_are_its_caption_in_any_element(words):
    assert read(f"{H1}<p>$12,990</p><h6>{words}</h6>{SPECS}").car.price is None


@pytest.mark.parametrize(
    "line",
    ["Great value at $45,990", "Discounted price $45,990", "Discounted to $45,990", "$45,990 off road ready"],
)
def test_a_boast_on_the_prices_own_line_leaves_it_the_price(line):
    assert read(f"{H1}<p class=price>{line}</p><p>Discounted by $7,000</p>{SPECS}").car.price == 45990


@pytest.mark.parametrize(
    "line",
    [
        *("+ On road costs $495", "Excludes on-road costs of $495", "Median price $3,900", "+$1,000"),
        *(
            "Price: $1,450 fitted",
            "Paint protection only $1,295",
            "Canopy now $3,490",
            "Price reduced $1,000",
        ),
        *("Only $1,000 to secure", "$6,000 Off Road Pack", "Just had $2,400 service", "Freight price $1,295"),
        "<table><tr><td>Inspection price<td>$1,299</table>",
    ],
)
def test_a_charge_a_statistic_or_an_extra_is_not_a_cheap_cars_price(line):
    assert read(f"{H1}<p>$7,490</p><p>{line}</p>{SPECS}").car.price == 7490
    assert read(f"{H1}<p>POA</p><p>{line}</p>{SPECS}").car.price is None
    assert read(f"{H1}<p>{line}</p>{SPECS}{json_ld(hilux())}").car.price == 45990


@pytest.mark.parametrize("line", ["+ On road costs $495", "Median price $3,900", "Price: $1,450 fitted"])
def test_nor_do_they_rival_a_price_close_to_their_own_size(line):
    assert read(f"{H1}<p>$3,500</p><p>{line}</p>{SPECS}").car.price == 3500


def test_any_currencys_code_is_one_of_a_prices_words():
    assert read(f"{H1}<p>Price (SGD) $1,500</p>{SPECS}").car.price == 1500


def test_a_very_small_amount_in_unknown_words_is_no_price_even_alone():
    assert read(f"{H1}<p>Paint protection only $1,295</p>{SPECS}").car.price is None


@pytest.mark.parametrize("label", ["Purchase price", "Special offer", "Jarrah price"])
def test_a_retail_price_does_not_beat_a_cheap_cars_lower_one(label):
    table = f"<table><tr><td>Retail price<td>$4,500<tr><td>{label}<td>$3,500</table>"
    assert read(H1 + table + SPECS).car.price == 3500
    assert read(H1 + table.replace("$", "$1") + SPECS).car.price == 13500


@pytest.mark.parametrize(
    "line",
    [
        *("Great first car, only {}", "Priced to sell at just {}", "Manager's Special {}", "Price (AUD): {}"),
        *(
            "{} with rego and RWC",
            "Asking {} ono",
            "Price {} Call us today",
            "Was $5,990 Now {}",
            "Reduced to {}",
        ),
        *(
            "Jarrah price {}",
            "Selling my ute for {} ono",
            "Asking {} but open to offers",
            "{} cash on pickup",
        ),
    ],
)
def test_a_cheap_car_is_priced_in_ordinary_words(line):
    assert read(f"{H1}<p>{line.format('$4,500')}</p>{SPECS}").car.price == 4500


@pytest.mark.parametrize(("later", "price"), [("$7,500", 45990), ("$41,990", None)])
def test_a_later_figure_as_plain_as_the_price_is_its_rival_only_if_near_its_size(later, price):
    assert read(f"{H1}<p>Price $45,990</p><p>Customer cash {later}</p>{SPECS}").car.price == price


@pytest.mark.parametrize(("line", "price"), [("Excl. govt. charges $4,500", 4500), ("+ ORC $45,990", 45990)])
def test_a_basis_may_still_lead_its_price(line, price):
    car = read(f"{H1}<p>{line}</p>{SPECS}").car
    assert (car.price, car.price_basis) == (price, "excl_charges")


@pytest.mark.parametrize("hiding", ["class=d-none", "class=w-condition-invisible", "style='display:none'"])
def test_a_hidden_caption_is_none(hiding):
    def car(first, second):
        return read(
            f"{H1}<div><p>$45,990</p><p {first}>Drive away</p><p {second}>Plus on-roads</p></div>{SPECS}"
        ).car

    assert (car(hiding, "").price_basis, car("", hiding).price_basis) == ("excl_charges", "drive_away")
    assert car(hiding, hiding).price_basis is None
    assert read(f"{H1}<div><p {hiding}>Was</p><p>$45,990</p></div>{SPECS}").car.price == 45990


def test_charges_can_be_a_large_part_of_a_cheap_cars_price():
    car = read(f"{H1}<p>$3,990 excl. govt. charges</p><p>$4,990 drive away</p>{SPECS}").car
    assert (car.price, car.price_basis, car.price_excl_charges) == (4990, "drive_away", 3990)


def test_a_caption_that_a_script_decides_on_may_show():
    assert read(f"{H1}<p>POA</p><p><b class=price>$1,150</b> <i v-if=a>per month</i></p>").car.price is None
    cut = "<p><i v-if=a>Was</i> $49,990</p><p><i v-if=a>Now</i> $45,990</p>"
    assert read(f"{H1}{cut}{SPECS}").car.price == 45990


def test_a_drive_away_price_in_another_sentence_is_not_this_ones():
    other = "<p>We also have a Corolla for $4,990 drive away.</p>"
    assert read(f"{H1}<p class=price>$3,990 excl. govt. charges</p>{other}{SPECS}").car.price == 3990


def test_a_dear_accessory_does_not_outrank_poa():
    assert read(f"{H1}<ul><li>Norweld canopy - $18,500</li></ul><div>POA</div>{SPECS}").car.poa
