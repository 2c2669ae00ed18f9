"""A car's page has histories, reviews and quotes, whose labelled values are not the car's."""

import pytest

from tests.pages.making import H1, HILUX, OTHER_VIN, PRICE, SPECS, five, hilux, json_ld, read


def rows(*pairs):
    return "".join(f"<div><span>{label}</span><span>{value}</span></div>" for label, value in pairs)


TESTS = [("3 March 2025", "71,230 km"), *((f"1 March {2024 - n}", f"6{9 - n},111 km") for n in range(5))]
LOGS = {
    "one line": "<p>Odometer: 71,230 km</p>",
    "a class": "<p class='mileage'>71,230</p>",
    "rows": "".join(f"<dl><dt>Date<dd>{day}<dt>Mileage<dd>{km}</dl>" for day, km in TESTS),
}


@pytest.mark.parametrize("log", LOGS)
@pytest.mark.parametrize(
    "section",
    [
        "<section><h2>MOT history</h2>{}</section>",
        "<section><div><div><h2>Service history</h2></div></div><div>{}</div></section>",
        "<details><summary>Vehicle history report</summary>{}</details>",
        "<section><h2>Owner reviews</h2>{}</section>",
        "<fieldset><legend>Your trade-in</legend>{}</fieldset>",
        "<section><h2>How this car compares</h2>{}</section>",
    ],
)
def test_a_past_reading_or_another_cars_is_no_odometer_even_with_a_label(section, log):
    other = section.format(LOGS[log])
    assert five(read(H1 + PRICE + other)) == (*HILUX[:4], None)
    assert five(read(f"{H1}<p>84,500 km</p>{PRICE}{other}")) == HILUX
    assert five(read(H1 + PRICE + other + SPECS)) == HILUX
    assert five(read(H1 + PRICE + other + json_ld(hilux()))) == HILUX


@pytest.mark.parametrize(
    "specs", [SPECS, "<ul><li>84,500 km<li>Diesel</ul>", "<p>Fuel: Diesel</p><p>Odometer: 84,500 km</p>"]
)
def test_the_cars_specs_may_follow_a_warranty_with_no_heading_of_their_own(specs):
    assert five(read(f"{H1}{PRICE}<div><h3>3 year warranty</h3><p>Ask us.</p>{specs}</div>")) == HILUX


SECTIONS = {
    "Price history": rows(("Listed at", "$49,990"), ("Reduced to", "$47,990")),
    "Sales history": rows(("Sale price", "$52,000"), ("Year", "2021"), ("Location", "Sydney, NSW")),
    "Extended warranty": rows(("Our price", "$2,495")),
    "Owner reviews": rows(("Year", "2016"), ("Trim", "Workmate"), ("Transmission", "Manual")),
    "Your trade-in": rows(("Year", "2012"), ("VIN", OTHER_VIN), ("Price", "$6,000")),
    "Price analysis": "<p>$39,000</p><p>$48,000</p><p>$58,000</p>",
    "When new": rows(("Price", "$56,990"), ("Year", "2018")),
    "Accessories": rows(("Canopy", "Now $5,990"), ("Colour", "Black")),
    "Included Packages & Options": "<p class='price'>$7,345</p>",
    "Vehicle history (2)": rows(("Year", "2021"), ("Location", "Sydney, NSW")),
    "PCP quote": rows(("Mileage", "10,000"), ("Deposit", "$5,000")),
    "Ways to pay": rows(("Mileage", "10,000"), ("Deposit", "$5,000"), ("Term", "48"), ("APR", "9%")),
    "Delivery": rows(("Location", "Sydney, NSW"), ("Price", "$1,895")),
    "Tyres": rows(("Year", "2024"), ("Condition", "New")),
    "Interior": rows(("Colour", "Black")),
}
CARS = (
    f"{H1}<p>$45,990</p><ul><li>84,500 km<li>Automatic<li>Used</ul>",
    f"{H1}<p>POA</p>{SPECS}",
    H1 + SPECS,
    H1 + SPECS + json_ld(hilux()),
    f"<h1>Toyota HiLux SR5</h1>{PRICE}{json_ld(hilux())}",
)


@pytest.mark.parametrize("heading", SECTIONS)
def test_a_section_on_another_matter_changes_nothing(heading):
    section = f"<section><div><h2>{heading}</h2></div><div>{SECTIONS[heading]}</div></section>"
    url = "https://dealer.example.au/stock/4471"
    assert [read(car + section, url=url).car for car in CARS] == [read(car, url=url).car for car in CARS]


TITLED = [
    "<div><div class='title'>{}</div><div>{}</div></div>",
    "<ul><li><button><span>{}</span></button><div>{}</div></li></ul>",
    "<section><div><h2>{}</h2><a href='/all'>See all</a></div><div>{}</div></section>",
    "<section><header><h2>{}</h2><p>What we know of it.</p></header><div>{}</div></section>",
    "<section><h2>{}</h2><article><h3>In March</h3>{}</article></section>",
]


@pytest.mark.parametrize("titled", TITLED)
@pytest.mark.parametrize("title", SECTIONS)
def test_a_section_below_the_price_is_known_however_it_is_titled(title, titled):
    section, url = titled.format(title, SECTIONS[title]), "https://dealer.example.au/stock/4471"
    for car in CARS[0], CARS[1], CARS[4]:
        assert read(car + section, url=url).car == read(car, url=url).car


@pytest.mark.parametrize(
    ("title", "odometer"), [("MOT & service history", None), ("Specs and warranty", 71230)]
)
def test_a_title_of_two_matters_is_a_sections_only_if_both_are(title, odometer):
    section = f"<section><h2>{title}</h2>{LOGS['one line']}</section>"
    assert read(H1 + PRICE + section).car.odometer_km == odometer


@pytest.mark.parametrize(
    "markup",
    [
        f"<div><button>Value your trade-in</button>{PRICE}{SPECS}</div>",
        f"<p>From $199 per week</p><div><div>Free delivery</div><div>{PRICE}</div></div>{SPECS}",
        f"{PRICE}<div><button>Value your trade-in</button><dl><dt>Odometer<dd>84,500 km</dl></div>",
        f"<div><div><h3>3 Year Warranty</h3><p>On every car</p></div><div>{PRICE}</div></div>{SPECS}",
        f"<p><s>$49,990</s></p><div><span>Reviews</span>{PRICE}</div>{SPECS}",
        f"{PRICE}<div><b class='badge'>Tow Pack</b><p>Odometer: 84,500 km</p></div>",
        f"<div><h2>Free delivery</h2><h3>Buy online</h3>{PRICE}</div>{SPECS}",
        f"{PRICE}<div><button>Compare</button>{SPECS}</div>",
        f"{PRICE}<div><ul><li>Reviews<li>Details</ul><div><p>Odometer: 84,500 km</p></div></div>",
        f"{PRICE}<dl><dt>Warranty<dd>Yes<dt>Odometer<dd>84,500 km</dl>",
        f"{PRICE}<div><b>Leather interior</b><br>One owner<br>84,500 km</div>",
        f"{PRICE}<div><h2>Reviews</h2><p>None yet.</p><h3>Vehicle details</h3>{SPECS}</div>",
    ],
)
def test_a_badge_a_button_a_tab_or_a_row_titles_no_section(markup):
    assert five(read(H1 + markup)) == HILUX


def test_a_bold_line_titles_a_history_and_a_count_of_reviews_titles_nothing():
    history = "<p><b>Price history</b></p><dl><dt>Listed<dd>$49,990<dt>Sold<dd>$52,000</dl>"
    assert read(H1 + PRICE + SPECS + history).verdict == "vehicle"
    mark = "<div><span>128 reviews</span><div class='status'>Sold</div><p>Call us</p></div>"
    assert read(H1 + PRICE + mark + SPECS).verdict == "sold"


def test_a_history_may_give_the_cars_vin_and_its_write_off():
    history = rows(("VIN", OTHER_VIN)) + "<p>Written off: Yes</p>"
    car = read(f"{H1}{PRICE}{SPECS}<section><h2>Vehicle history</h2>{history}</section>").car
    assert (car.vin, car.written_off) == (OTHER_VIN, True)


@pytest.mark.parametrize("button", ["Add to watchlist", "Back to results"])
def test_a_button_set_as_a_heading_opens_no_section(button):
    assert five(read(f"{H1}<div><h5>{button}</h5>{PRICE}{SPECS}</div>")) == HILUX


@pytest.mark.parametrize("subtitle", ["12 Months MOT", "Red Leather Interior", "Free Delivery"])
def test_a_feature_under_the_cars_name_opens_no_section(subtitle):
    reading = read(f"{H1}<h2>{subtitle}</h2><b>SOLD</b>{PRICE}<p>84,500 km</p>")
    assert (reading.verdict, five(reading)) == ("sold", HILUX)


def test_a_price_and_an_odometer_beside_a_loan_are_no_part_of_it():
    loan = rows(("Deposit", "$5,000"), ("Term", "48"), ("APR", "9%"), ("Total", "$52,000"))
    assert five(read(f"{H1}<aside>{PRICE}<p>84,500 km</p><form>{loan}</form></aside>")) == HILUX


@pytest.mark.parametrize(("mark", "verdict"), [("", "vehicle"), ("<b>Sold out</b>", "sold")])
def test_a_shops_other_goods_have_their_own_prices_and_marks(mark, verdict):
    goods = (("Rooftop tent", "$7,299", "Sold out"), ("Awning", "$1,149", "New"))
    item = "<div><h3><a href='/goods'>{}</a></h3><b class='price'>{}</b><i class='badge'>{}</i></div>"
    reading = read(f"{H1}{mark}{PRICE}{SPECS}<div>{''.join(item.format(*each) for each in goods)}</div>")
    assert (reading.verdict, five(reading), reading.car.condition) == (verdict, HILUX, None)


@pytest.mark.parametrize("heading", ["Our 5 year dealer warranty", "Next service due", "Trade in your car"])
def test_kilometres_under_any_heading_on_a_warranty_a_service_or_a_trade_are_theirs(heading):
    other = f"<div><h3>{heading}</h3><dl><dt>Kilometres<dd>100,000</dl></div>"
    assert five(read(H1 + PRICE + other)) == (*HILUX[:4], None)
    assert five(read(f"{H1}{PRICE}<p>84,500 km</p>{other}")) == HILUX
    assert five(read(f"{H1}{PRICE}<h3>{heading}</h3><dl><dt>Kms<dd>84,500<dt>Fuel<dd>Diesel</dl>")) == HILUX
