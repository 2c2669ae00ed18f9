import pytest

from crawl_assets.pages.reader import read_page
from tests.pages.making import CARDS, H1, SPECS, card, hilux, json_ld, read


@pytest.mark.parametrize(
    "markup",
    [
        "<p>$45,990</p>",
        "<h2>$45990.00</h2>",
        "<p>Price: $45,990*</p>",
        "<p>AUD 45,990</p>",
        "<p>Manager's Special $45,990</p>",
        "<p>$45 990</p>",
        "<p><sup>$</sup><span>45,990</span><sup>*</sup></p>",
        "<p><span>$</span><span>45</span><span>,990</span></p>",
        "<p>$<!-- -->45,990</p>",
        '<span class="vehicle-price">45,990</span>',
        "<dl><dt>Price</dt><dd>45990</dd></dl>",
        "<p>$215 per week</p><p>$45,990</p>",
        "<p>From $215 p/w or $45,990 drive away</p>",
        "<div><b>$215</b><i>/wk</i></div><div><b>$45,990</b></div>",
        '<p class="price">$1,215</p><p>per month</p><p class="price">$45,990</p>',
        "<p>Was $48,990 Now $45,990 Save $3,000</p>",
        "<p>Was $48,990</p><p>$45,990</p><p>Save $3,000</p>",
        "<div><span>Was</span><span>$48,990</span><span>Now</span><span>$45,990</span></div>",
        "<div><span>Was</span><span>$48,990</span><span>$45,990</span><span>Save</span><span>$3,000</span>"
        "</div>",
        "<div><p><b>$48,990</b><i>Was</i></p><p><b>$45,990</b><i>Now</i></p></div>",
        "<div><p><b>$3,000</b><i>Savings</i></p><p><b>$45,990</b><i>Sale price</i></p></div>",
        '<p class="price"><del>$48,990</del> <ins>$45,990</ins></p>',
        '<p><span style="text-decoration: line-through">$48,990</span><span>$45,990</span></p>',
        '<div class="price has-was-price"><b class="was-price">$48,990</b><b>$45,990</b></div>',
        '<div class="prices"><b class="regular-price">$48,990</b><b class="sale-price">$45,990</b></div>',
        "<p>Reduced from $48,990 to $45,990</p>",
        "<p>Price drop! $45,990</p>",
        "<div><span>Interest free</span><b class=price>$45,990</b></div>",
        "<p>$45,990</p><button>Call for best price</button>",
        "<p>$45,990</p><div><b>$1,215</b><sup>2</sup><i>per month</i></div>",
        "<div><p>Drive away<sup>1</sup></p><p>$45,990</p></div>"
        "<div><p>Per week<sup>4</sup></p><p>$241</p></div>",
        "<div><p>Was<sup>1,2</sup></p><p>$48,990</p></div><div><p>Now<sup>*12</sup></p><p>$45,990</p></div>",
        "<p>$45,990</p><h2>Estimate your payments</h2><dl><dt>Vehicle price<dd>$30,000</dl>",
        "<p>$45,990</p><dl><dt>Sales tax</dt><dd>$4,100</dd><dt>Total price</dt><dd>$50,090</dd></dl>",
        "<div><span>Price drop</span><span>$45,990</span></div>",
        "<p><label>Down</label><b>$6,500</b></p><p><label>Retail price</label><b>$45,990</b></p>",
        "<p><label>Was</label><b>$48,990</b></p><p>$45,990</p>",
        "<div><label><input type=checkbox>Save</label><p>$45,990</p></div>",
        "<table><tr><td>RRP drive away<td>$49,990<tr><td>Our price<td>$45,990 drive away</table>",
        '<div class="price-mileage"><p>Price</p><h3>$45,990</h3><p>Mileage</p><h3>84,500</h3></div>',
        "<dl><dt>Price<dd>$45,990<dt>Per month<dd>$1,050</dl>",
        "<dl><dt>Retail price<dd>$45,990<dt>Market value<dd>$48,200</dl>",
        "<p><b>GST</b><b>$4,181</b></p><p><b>Total price</b><b>$45,990</b></p>",
        "<p><b>Retail price</b><b>$45,990</b></p><p><b>Price drop</b><b>$2,000</b></p>",
        "<p><b>Retail price</b><b>$49,990</b></p><p>$45,990</p>",
        "<p>RRP $58,990</p><p>Our price $45,990</p>",
        "<p>$2,000 cashback this month</p><p>$45,990</p><p>Reserve with a $1,000 deposit</p>",
        "<p>Minimum $3,000 trade-in</p><p>$45,990</p>",
        "<p>$45,990</p><p>Finance from</p><p>$215</p><p>per week</p>",
        "<p>$45,990</p><p>Weekly repayments</p><p>$215</p>",
        "<p>$45,990</p><button>Deposit now</button>",
        "<p>Finance available</p><p>$45,990</p>",
        "<div><button>Save</button><p>$45,990</p></div>",
        "<p>$45,990</p><p>$1,200 below market average</p>",
        "<p>$45,990</p><p>Fitted with over $12,000 of extras.</p>",
        "<p>$45,990</p><table><tr><td>Tow bar</td><td>$1,900</td></tr><tr><td>Canopy</td><td>$7,400</td></tr>"
        "</table>",
        "<p>$45,990</p><table><tr><td>Price when new</td><td>$57,240</td></tr></table>",
        "<dl><dt>MSRP</dt><dd>$49,500</dd><dt>Dealer discount</dt><dd>-$3,510</dd><dt>Final price</dt>"
        "<dd>$45,990</dd></dl>",
        "<dl><dt>Retail price</dt><dd>$45,990</dd><dt>Doc fee</dt><dd>$499</dd></dl>",
        "<dl><dt>Price</dt><dd>$47,990</dd><dt>Savings</dt><dd>$2,000</dd><dt>Internet price</dt>"
        "<dd>$45,990</dd></dl>",
        "<p>$45,990</p><p>Similar cars sell for $41,000 - $49,000</p>",
        "<p>A tidy ute with full history, one owner and two keys. Asking $45,990 ono.</p>",
        '<p>$45,990</p><div class="finance-calculator"><p>Price</p><p>$30,000</p></div>',
    ],
)
def test_the_asking_price_is_told_from_other_figures(markup):
    assert read(H1 + markup + SPECS).car.price == 45990


@pytest.mark.parametrize(
    "markup",
    [
        "",
        "<p>$215 per week</p>",
        '<p class="price">$215</p><p>per week</p>',
        '<p class="price">Was $48,990</p>',
        '<p class="price"><s>$48,990</s></p>',
        '<p class="price">$0</p>',
        '<p class="price">$1</p>',
        "<p>Save $3,000 today</p><p>$1,000 deposit</p>",
        "<p>Free 5 year warranty valued at $1,995</p>",
        "<p>Current bid: $31,000</p>",
        "<p>Price</p><p>$1,215</p><p>per month</p><p>$999 deposit</p>",
        '<div class="price-mileage"><p>Mileage</p><h3>84,500</h3></div>',
        "<p>Total interest</p><p>$9,598</p>",
        "<div><p>Total interest</p><p>$9,598</p></div>",
        "<div><b>$48,990</b><b>$45,990</b></div>",
        card(),
    ],
)
def test_no_price_is_better_than_a_guess(markup):
    car = read(H1 + markup + SPECS).car
    assert (car.price, car.poa) == (None, False)


@pytest.mark.parametrize(
    "words",
    ["POA", "$POA", "P.O.A.", "Price on application", "Call for price", "Price: POA", "Price: Contact us"],
)
def test_a_withheld_price_is_flagged_whatever_else_is_shown(words):
    car = read(f"{H1}<p>{words}</p><p>$215 per week</p>{SPECS}{CARDS}", head=json_ld(hilux())).car
    assert (car.price, car.poa) == (None, True)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>$45,990</p>", (45990, None, None)),
        ("<p>$45,990 Drive Away</p>", (45990, "drive_away", None)),
        ("<p>$45,990</p><small>Driveaway, no more to pay</small>", (45990, "drive_away", None)),
        ("<dl><dt>Drive away price</dt><dd>$45,990</dd></dl>", (45990, "drive_away", None)),
        ("<p>$45,990 <small>Excl. Govt. Charges</small></p>", (45990, "excl_charges", 45990)),
        ("<p>$45,990 + ORC</p>", (45990, "excl_charges", 45990)),
        ("<p>$45,990 EGC</p>", (45990, "excl_charges", 45990)),
        ("<p>$45,990 plus on-road costs</p>", (45990, "excl_charges", 45990)),
        ("<p>$45,990 drive away ($44,100 excl. government charges)</p>", (45990, "drive_away", 44100)),
        ("<p>$45,990 drive away $44,100 excl. government charges</p>", (45990, "drive_away", 44100)),
        ("<p>Drive away $45,990 Excl. govt charges $44,100</p>", (45990, "drive_away", 44100)),
        ("<p>$44,100 ex gov charges</p><p>$45,990 drive away</p>", (45990, "drive_away", 44100)),
        (
            "<div><b>$45,990</b><i>Drive away</i><b>$44,100</b><i>Excl. govt charges</i></div>",
            (45990, "drive_away", 44100),
        ),
        (
            "<dl><dt>Excl. govt charges</dt><dd>$44,100</dd><dt>Drive away</dt><dd>$45,990</dd></dl>",
            (45990, "drive_away", 44100),
        ),
        ("<p>$44,100 ex gov charges</p><p>Estimated drive away $45,990</p>", (44100, "excl_charges", 44100)),
    ],
)
def test_the_basis_of_a_price_is_kept(markup, expected):
    car = read(H1 + markup + SPECS).car
    assert (car.price, car.price_basis, car.price_excl_charges) == expected


@pytest.mark.parametrize(
    ("shown", "url", "expected"),
    [
        ("18.500 €", None, (18500, "EUR")),
        ("€ 18.500,-", None, (18500, "EUR")),
        ("CHF 27'400.–", None, (27400, "CHF")),
        ("CHF 27’400", None, (27400, "CHF")),
        ("£7,700", None, (7700, "GBP")),
        ("R 289 900", None, (289900, "ZAR")),
        ("$45,990", "https://dealer.example.nz/car/1", (45990, "NZD")),
        ("$45,990", "https://dealer.example.au/car/1", (45990, "AUD")),
        ("$45,990", None, (45990, "AUD")),
        ("$45,990</p><p>Call +81 3 5550 0199", None, (45990, "USD")),
        ("$45,990</p><p>12 Main St, Toronto, ON M5V 2T6", None, (45990, "CAD")),
        ("$45,990</p><p>12 Main St, Austin, TX 78701", None, (45990, "USD")),
    ],
)
def test_amounts_are_read_as_each_country_writes_them(shown, url, expected):
    car = read(f"{H1}<p>{shown}</p>{SPECS}", url=url).car
    assert (car.price, car.currency) == expected


@pytest.mark.parametrize(
    "markup", ['<p class="price">$43,990</p>', "<p>$43,990</p>", "<p>Was $45,990 now $43,990</p>"]
)
def test_the_price_in_view_outranks_stale_data(markup):
    assert read(H1 + markup + SPECS, head=json_ld(hilux())).car.price == 43990


def test_data_settles_which_of_two_plain_figures_is_the_price():
    reading = read(H1 + "<div><b>$48,990</b><b>$45,990</b></div>" + SPECS, head=json_ld(hilux()))
    assert (reading.car.price, reading.origins["price"]) == (45990, "text, JSON-LD")


@pytest.mark.parametrize("data", ["", json_ld(hilux())])
def test_the_drive_away_price_is_the_headline_whichever_the_data_gives(data):
    car = read(f"{H1}<p>$47,880 drive away</p><dl><dt>Vehicle price<dd>$45,990</dl>{SPECS}{data}").car
    assert (car.price, car.price_basis) == (47880, "drive_away")


def test_a_repayment_in_the_data_is_not_the_price():
    assert (
        read(H1 + "<p>$215 per week</p>" + SPECS, head=json_ld(hilux(offers={"price": 215}))).car.price
        is None
    )


def test_a_price_in_cents_in_the_data_is_not_a_dearer_car():
    assert (
        read(H1 + "<p>$45,990</p>" + SPECS, head=json_ld(hilux(offers={"price": 4599000}))).car.price == 45990
    )


def test_a_price_in_the_heading_is_read():
    assert read("<h1>2019 Toyota HiLux SR5 $45,990</h1>" + SPECS).car.price == 45990


def test_a_cheap_car_keeps_its_price():
    assert read('<h1>1998 Ford Festiva</h1><p class="price">$750</p>' + SPECS).car.price == 750


@pytest.mark.parametrize(
    ("lines", "price"),
    [
        ("<p>POA</p><dl><dt>Stock No</dt><dd>USD8949</dd></dl>", None),
        ("<p>Ref AUD18949</p><p>$27,990</p>", 27990),
        ("<p>Price: AUD27990</p>", 27990),
        ('<p class="price">AUD27990</p>', 27990),
    ],
)
def test_a_reference_that_begins_with_a_currencys_code_is_no_price(lines, price):
    page = f"<h1>2022 Toyota RAV4 Cruiser</h1>{lines}<p>Odometer: 48,933 km</p>"
    assert read_page(page.encode()).car.price == price


@pytest.mark.parametrize(
    ("own", "loans", "price"),
    [
        ("<h2>$45,990</h2>", 30000, 45990),
        ("<p>$45,990</p>", 30000, 45990),
        ("<p>POA</p>", 30000, None),
        ("", 45990, 45990),
    ],
)
def test_a_finance_example_with_no_heading_does_not_outrank_the_cars_price(own, loans, price):
    rows = f"<tr><th>Monthly payment<td>$520<tr><th>Deposit<td>$3,000<tr><th>Cash price<td>${loans:,}"
    assert read(f"{H1}{own}{SPECS}<table>{rows}<tr><th>APR<td>9.9%</table>").car.price == price


@pytest.mark.parametrize(
    ("title", "data", "price"),
    [
        ("Finance quote", "", 45990),
        ("Representative example", "", None),
        ("Representative example", json_ld(hilux()), 45990),
    ],
)
def test_a_loan_that_calls_itself_an_example_gives_no_price_by_itself(title, data, price):
    loan = f"<div><h3>{title}</h3><dl><dt>Cash price<dd>$45,990<dt>Deposit<dd>$3,000</dl></div>"
    assert read(H1 + SPECS + loan + data).car.price == price


@pytest.mark.parametrize(
    ("markup", "price"),
    [
        ("<p class=price>POA</p><p>Finance available</p><p>$40,000</p>", None),
        ("<p class=price>Call for price</p><div><p>Borrow</p><p>$40,000</p></div>", None),
        ("<p class=price>POA</p><p>Price: $40,000</p>", 40000),
        ("<p class=price hidden>POA</p><p>$40,000</p><button>Call for price</button>", 40000),
        ("<button class=price>Call for price</button><p>$40,000</p>", 40000),
        ("<p>Call for best price</p><p>$40,000</p>", 40000),
        ("<p>$40,000</p><p class=price>Call for best price</p>", 40000),
    ],
)
def test_a_poa_in_the_prices_place_outranks_a_later_figure_with_no_label(markup, price):
    car = read(H1 + markup + SPECS).car
    assert (car.price, car.poa) == (price, price is None)


def test_an_offer_to_quote_with_delivery_is_no_poa():
    offer = "<p>Contact us for a price including delivery to your door</p>"
    assert read(H1 + offer + SPECS + json_ld(hilux())).car.price == 45990


@pytest.mark.parametrize("label", ["Max price", "Minimum price", "Price range", "Loan amount"])
def test_a_sliders_figure_is_no_price(label):
    assert read(f"{H1}<form><label>{label}</label><span>$100,000</span></form>{SPECS}").car.price is None


@pytest.mark.parametrize(
    "words",
    [
        "POA + ORC",
        "POA Excl. Govt. Charges",
        "$POA EGC",
        "POA (inc GST)",
        "Price on application plus on-roads",
    ],
)
def test_a_poa_may_keep_the_note_that_the_site_prints_after_a_price(words):
    car = read(f"{H1}<p class='price'>{words}</p>{SPECS}{json_ld(hilux())}").car
    assert (car.poa, car.price) == (True, None)


@pytest.mark.parametrize(
    ("markup", "price"),
    [
        ("<div><h3>Accessories</h3><p>Tow bar</p><p>POA</p></div>", 45990),
        ("<div><h3>Extended warranty</h3><p>Call for price</p></div>", 45990),
        ("<table><tr><td>Interstate freight<td>POA</table>", 45990),
        ("<table><tr><td>Drive away<td>POA</table>", None),
        ("<div><p>Dual cab</p><p>POA</p></div>", None),
        ("<h2>Premium Pack</h2><p>POA</p>", None),
    ],
)
def test_an_extra_whose_price_is_withheld_leaves_the_cars(markup, price):
    car = read(H1 + markup + SPECS, head=json_ld(hilux())).car
    assert (car.price, car.poa) == (price, price is None)


@pytest.mark.parametrize("seller", ["Hammersmith", "Hammer Motors"])
def test_a_sellers_name_makes_no_hammer_price(seller):
    assert read(f"{H1}<p>{seller} price: $45,990</p>{SPECS}").car.price == 45990


def test_of_a_price_with_and_without_vat_the_first_is_taken():
    prices = "<div><b>£14,995</b> + VAT <small>(£17,994 inc. VAT)</small></div>"
    assert read(H1 + prices + SPECS).car.price == 14995
    assert read(f"{H1}<p class=price>$30,000</p><p class=price>$25,000</p>{SPECS}").car.price is None


@pytest.mark.parametrize(
    "markup",
    [
        "<p>$45,990 ONO</p><p>Only 2,000 km since a $60,000 restoration.</p>",
        "<p class=price>$189/week</p><p>or pay $45,990 outright</p>",
        "<p>ONLY 84,500 KMS $45,990</p>",
    ],
)
def test_the_words_that_touch_an_amount_say_whether_it_is_the_price(markup):
    assert read(H1 + markup + SPECS).car.price == 45990
