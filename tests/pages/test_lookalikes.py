"""Words and figures that look like a sale, a price, an odometer or a year, each beside its true twin."""

import pytest

from crawl_assets.model import Verdict
from crawl_assets.pages.reader import read_page
from tests.pages.making import CAR, H1, HILUX, PRICE, SPECS, VIN, five, hilux, json_ld, page, read

STOCK = "<p>Stock No: U4471</p>"
UNDATED = "<h1>Toyota HiLux SR5</h1>"


@pytest.mark.parametrize(
    "body",
    [
        "<h1>2019 Toyota HiLux SR5 - MUST BE SOLD</h1>" + PRICE + SPECS,
        "<h1>2019 Toyota HiLux SR5 | Cars bought &amp; sold</h1>" + PRICE + SPECS,
        CAR + "<h3>Vehicle history</h3><table><tr><td>03/2019</td><td>Sold</td></tr></table>",
        CAR + "<h3>Accessories</h3><div><span>Floor mats</span><span>Sold out</span></div>",
        CAR + "<div><p><b>12</b> <span>Listings</span></p><p><b>3</b> <span>Sold</span></p></div>",
        CAR + "<p><input type=radio><label>Sold</label></p>",
        CAR + "<table><tr><td>Floor mats<td>Out of stock</table>",
        CAR + "<p><b>Spare key:</b> No longer available</p>",
        CAR + "<dl><dt>Reserved<dd>No</dl>",
        CAR + "<p>Reserved: No</p>",
        CAR + "<p><b>No</b><small>Sold</small></p>",
        CAR + "<div><p><b>Sold</b></p><p><b>No</b></p></div>",
        CAR + "<label for=s><span>Sold</span></label>",
        CAR + "<span>Sold out</span><button>Add to cart</button>",
        CAR + "<button>Red <span>Sold out</span></button>",
        CAR + "<p><span>Available</span><span>Reserved</span><span>Sold</span></p>",
        CAR + '<div data-bind="visible: isSold">Sold</div>',
        CAR + '<div class="collapse">This vehicle has been sold</div>',
        CAR + '<div class="elementor-hidden-desktop">Sold</div>',
        CAR + '<div class="sold" style="opacity: 0">Sold</div>',
        CAR + "<p>This vehicle is no longer available for online reservation.</p>",
        CAR + "<p>We will let you know that the vehicle is no longer available.</p>",
        CAR + "<p>This 2019 Toyota HiLux must be sold!</p>",
        CAR + "<p>This Toyota HiLux is not yet sold.</p>",
        CAR + "<p>This business has been sold.</p>",
        CAR + "<p>This vehicle was purchased new in Perth.</p>",
    ],
)
def test_the_word_sold_is_not_always_a_sale(body):
    reading = read(body)
    assert (reading.verdict, five(reading), reading.car.reserved) == (Verdict.VEHICLE, HILUX, False)


@pytest.mark.parametrize(
    "notice",
    [
        "Price: SOLD",
        "SOLD SOLD SOLD",
        "Sold &amp; delivered",
        "Sold out",
        "S O L D",
        "This vehicle is not currently available.",
        "This vehicle is sold and no longer listed",
        "Another one SOLD!",
        "Sold to a happy customer in Bunbury",
        "This car has just been purchased.",
        "This vehicle has left the yard and is no longer available",
        "Out of stock",
        "Too late, it's sold!",
        "Sorry, this one has been snapped up!",
        "Sorry, stock number U4471 has been sold.",
        "The 2019 Toyota HiLux you were looking for has sold.",
        "This advert is no longer live",
        "This vehicle is no longer available for purchase",
        "Ce véhicule n'est plus disponible",
        "Someone else bought this car",
        "<label class=badge>Sold</label>",
    ],
)
def test_a_sale_is_read_in_many_wordings(notice):
    assert read(f'{H1}<p class="collapse show">{notice}</p>{SPECS}').verdict is Verdict.SOLD


@pytest.mark.parametrize("label", ["Status", "Availability", "Stock", "Price", "Stock status"])
@pytest.mark.parametrize("words", ["Out of stock", "No longer available"])
def test_the_cars_own_row_can_say_that_it_has_gone(label, words):
    assert read(f"{H1}<dl><dt>{label}<dd>{words}</dl>{SPECS}").verdict is Verdict.SOLD


def test_a_ribbon_beside_a_count_of_photos_is_a_sale():
    gallery = '<div><span>12</span><span class="ribbon">Sold</span></div>'
    assert read(H1 + PRICE + gallery + SPECS).verdict is Verdict.SOLD


def test_the_data_of_a_car_at_another_address_neither_sells_nor_prices_this_one():
    offer = {"price": 33990, "availability": "SoldOut"}
    other = hilux(url="/stock/9", mileageFromOdometer={"value": 120000}, offers=offer)
    reading = read(H1 + SPECS, head=json_ld(other))
    assert (reading.verdict, reading.car.price) == (Verdict.VEHICLE, None)


@pytest.mark.parametrize(
    "prices",
    [
        PRICE + "<div><h4>Representative example</h4><p>Cash price $30,000</p></div>",
        PRICE + '<h3>Included packages</h3><p class="price">$7,345</p>',
        "<h2>$45,990</h2><h3>Price history</h3><p>Price: $47,990</p>",
        PRICE + "<p>A great ute in top order, now $47,990 drive away with rego.</p>",
        PRICE + "<div><h3>Latest offer</h3><p>$42,990 Drive Away</p></div>",
        PRICE + "<p>Paint protection</p><p>Now $6,995</p>",
        "<p>$45,990</p><p>Wholesale price: $41,000</p>",
        "<p>$45,990</p><p>Pay now $9,000</p>",
        "<p>Price: $45,990</p><p>Your price after trade-in: $40,990</p>",
        "<p>Price: $49,990</p><h3>Pricing details</h3><p>Sale price: $45,990</p>",
        "<table><tr><th>RRP</th><th>Our price</th></tr><tr><td>$49,990</td><td>$45,990</td></tr></table>",
        '<style>.a{text-decoration:line-through}</style><b class="a price">$49,990</b><b>$45,990</b>',
        '<p class="sale-price"><del>$49,990</del><b>$45,990</b></p>',
        '<b class="slashed-price">$49,990</b><b>$45,990</b>',
        "<p>$49,990</p><p>Special $45,990</p>",
        "<p>$41,809 ex GST</p><p>$45,990 inc GST</p>",
        "<p>$45,990 + GST</p>",
        "<p>$45,990</p><div><b>Accessories</b><b>$6,500</b></div>",
        *(
            "<p>Price $45,990 Deposit $6,990</p>",
            "<p>$45,990 Savings $6,000</p>",
            "<p>$45,990 Weekly $219</p>",
        ),
        *("<p>$6,000 deposit $45,990</p>", "<p>$45,990</p><p>$6,000 deposit $219 per week</p>"),
        "<p>$45,990</p><p>Borrow $39,000, deposit $6,990, then $219 a week</p>",
        "<p>$45,990</p><p>+ GST</p>",
        "<p>$57,240 RRP</p><p>$45,990</p>",
        "<p>$45,990 down from $49,990</p>",
        "<p>$45,990 trade-ins welcome</p>",
        "<p><span>$45,990</span><span>Deposit taken</span></p>",
        "<p><b>$6,999</b> due at signing</p><p>$45,990</p>",
        "<p><b>$</b><b>45</b><b>,</b><b>990</b></p>",
        "<p>$45,&#8203;990</p>",
    ],
)
def test_the_asking_price_is_told_from_its_rivals(prices):
    assert five(read(H1 + prices + SPECS)) == HILUX


@pytest.mark.parametrize(
    "words",
    ["Price: $999,999", "$6,500 spent on recent work", "$1,200 x 48 months", "Service plan only $1,495"],
)
def test_a_page_with_only_another_amount_has_no_price(words):
    assert read(f"{H1}<p>{words}</p>{SPECS}").car.price is None


@pytest.mark.parametrize(
    "specs",
    [
        '<li><i class="fa fa-tachometer"></i> 84,500</li>',
        '<li><i class="fa fa-tachometer"></i> 2755</li><li>84,500 km</li>',
        '<li title="Kilometres">84,500</li>',
        '<p><b>Odometer</b><span class="material-icons">info</span><b>84,500</b></p>',
        "<div><p>Make</p><p>Odometer</p></div><div><p>Toyota</p><p>84500</p></div>",
        "<p>✅ 84,500 KM’s</p>",
        "<p>84,500km with full service history</p>",
        "<p>84,500 km - warranty included</p>",
        "<p>Chilometri: 84.500 km</p>",
        "<p>Diesel 2.8L 84,500kms</p>",
        "<p>84,500 km Automatic</p>",
        "<p>84,500kms genuine</p>",
        "<li>84,500kms verified</li>",
        "<p>This ute shows 84,500 km.</p>",
        "<label>84,500 km</label>",
        "<p>Kilometres: 84,500 highway kms</p>",
        "<p>Odometer: 84,500 km with full service history</p>",
    ],
)
def test_an_odometer_is_read_however_it_is_labelled(specs):
    assert five(read(H1 + PRICE + specs)) == HILUX


@pytest.mark.parametrize(
    "specs",
    [
        "<h3>Warranty</h3><ul><li>5 years</li><li>100,000 km</li></ul>",
        "<h3>Service history</h3><ul><li>20,000 km</li></ul>",
        "<table><tr><td>1/2/24</td><td>72,000 km</td></tr></table>",
        "<p>Reconditioned engine has done 20,000 km</p>",
        "<p>Has done 3,000 km since rebuild</p>",
        "<p>Cannington, WA · 12 km</p>",
        "<div><p>Sydney, NSW</p><p>3,290 km</p></div>",
        "<ul><li>64 kWh</li><li>484 km</li></ul>",
        "<p><b>Odometer</b></p><p><b>2755</b><b>cc</b></p>",
        "<p>Odometer: 999999 km</p>",
        "<p>Odometer: 0 km</p><p>Condition: Used</p>",
        '<p><i class="fa fa-map-marker"></i> 12 km</p>',
        '<li><i class="fa fa-road"></i> 28</li>',
        "<p>100,000 km - warranty included</p>",
        "<p>Less than 90,000 km</p>",
        "<table><tr><td>Engine rebuilt</td><td>50,000 km</td></tr></table>",
        "<p>Warranty on the diesel 100,000 km</p>",
    ],
)
def test_another_distance_is_no_odometer(specs):
    assert five(read(H1 + PRICE + specs + STOCK)) == (*HILUX[:4], None)


def test_a_low_odometer_after_capitals_that_are_no_state_is_kept():
    assert read(f"{H1}{PRICE}<p>Demo, AWD, 2,740 km</p>").car.odometer_km == 2740


def test_an_odometer_with_no_unit_is_in_miles_on_a_page_that_speaks_in_miles():
    body = H1 + PRICE + "<p>Odometer: 50,000</p>"
    assert read(body + "<p>23 MPG</p>").car.odometer_km == 80467
    assert read(body + "<p>8 L/100km</p>").car.odometer_km == 50000


@pytest.mark.parametrize(
    ("top", "year"),
    [
        ("<h1>Toyota HiLux SR5 rego until March 2027</h1>", None),
        ("<h1>Toyota HiLux SR5 with 2027 rego</h1>", None),
        ("<h1>Toyota HiLux SR5 Mascot NSW 2020</h1>", None),
        ("<h1>Toyota HiLux SR5 complied 2020</h1>", None),
        ("<h1>Toyota HiLux 2000 GT</h1><p>Year: 2019</p>", 2019),
        ("<h1>Toyota HiLux 2019/69</h1>", 2019),
        ("<h1>2019.5 Toyota HiLux</h1>", 2019),
        (UNDATED + "<p>Auto</p><p><b>ANCAP tested</b><b>2015</b></p>", None),
        (UNDATED + "<p>Auto</p><p><b>Listed</b><b>2026</b></p>", None),
        (UNDATED + "<p>Posted March 3, 2026</p>", None),
        (UNDATED + "<p>Auto</p><p><b>Engine</b><b>1998</b></p>", None),
        (UNDATED + "<div><h4>Dealer of the Year</h4><p>2024</p></div>", None),
    ],
)
def test_a_number_like_a_year_is_not_always_the_cars(top, year):
    reading = read(top + PRICE + SPECS, url="https://dealer.example/2025/03/toyota-hilux/2011")
    assert five(reading) == (year, *HILUX[1:])


@pytest.mark.parametrize(
    "top",
    [
        "<h1>Kia Rockingham</h1><h2>2019 Toyota HiLux SR5</h2>",
        "<h1>Midland Kia - 2019 Toyota HiLux SR5</h1>",
        "<h1>Just arrived! 2019 Toyota HiLux SR5</h1>",
        "<h1>2019 HiLux Toyota</h1>",
        "<h1>HiLux SR5</h1><p>2019 Demo</p>",
        "<h1>2019 Toyota HiLux SR5 Canopy Bull Bar</h1>",
    ],
)
def test_the_car_is_named_among_other_words(top):
    assert five(read(top + PRICE + SPECS)) == HILUX


@pytest.mark.parametrize(
    "form",
    [
        "<label>Colour</label><select></select><label>Your name</label><textarea></textarea>",
        "<p><label>Colour</label><span><input></span></p><p><label>Your name</label><span><input></span></p>",
        "<form><p><label>Colour</label></p><p><input></p><p><label>Your name</label></p></form>",
    ],
)
def test_a_forms_next_label_is_no_value(form):
    assert read(CAR + form).car.colour is None


def test_labels_that_run_on_in_one_text_are_read():
    assert (
        five(read("<pre>Year: 2019\nMake: Toyota\nModel: HiLux\nPrice: $45,990\nKms: 84500</pre>")) == HILUX
    )


@pytest.mark.parametrize(
    "body",
    [
        '<h1>2019 Toyota HiLux Bull Bar</h1><p class="price">$2,450</p>',
        f"<h1>2015 Ford Ranger Engine</h1><p>$6,500</p><p>Part number: P5AT</p>{SPECS}",
        f"<h1>2019 Toyota HiLux Left Front Door</h1><p class='price'>$450</p><p>Part No: 67002</p>{SPECS}",
        f"<h1>2019 Toyota HiLux SR5 history report</h1><p>$29.95</p><p>VIN: {VIN}</p>{SPECS}",
        f"<h1>2019 Toyota HiLux recall notice</h1><p>VIN: {VIN}</p>",
        f"<h1>Wrecking 2012 Holden Commodore</h1>{SPECS}",
        '<h1>2026 Mazda BT-50 XT</h1><h2>$52,990 Drive Away</h2><a href="/b">Download brochure</a>',
    ],
)
def test_a_part_a_wreck_or_a_new_models_offer_is_no_car(body):
    assert read(body).verdict is Verdict.NOT_VEHICLE


def test_a_priced_car_may_have_a_part_number_or_a_report():
    assert five(read(f"{CAR}<p>Manufacturer part number: Does not apply</p>")) == HILUX
    assert five(read(f"<h1>2019 Toyota HiLux SR5 - clear PPSR check</h1>{PRICE}{SPECS}")) == HILUX


@pytest.mark.parametrize(
    "words", ["Your access to this site has been limited", "This site is not available in your country"]
)
def test_a_firewalls_refusal_is_a_block(words):
    assert read_page(f"<h1>{words}</h1>".encode()).verdict is Verdict.BLOCKED


@pytest.mark.parametrize("private", ["call Jane 0412 345 678", "Rego 1ABC234", "(1ABC234)"])
def test_a_sellers_name_telephone_and_plate_are_cut_from_other_fields(private):
    specs = "<dl><dt>Location<dd>Jane Citizen, Morley WA<dt>Colour<dd>White ring 0412345678</dl>"
    car = read(f"<h1>2019 Toyota HiLux SR5 {private}</h1>{PRICE}{SPECS}{specs}").car
    assert (car.variant, car.location, car.colour) == ("SR5", "Morley WA", None)


def test_a_utf8_page_that_claims_to_be_latin_1_is_read():
    car = read_page(page("<h1>2018 Citroën C3</h1><p>€15,990</p>" + SPECS), None, "iso-8859-1").car
    assert (car.model, car.price, car.currency) == ("C3", 15990, "EUR")


def test_a_check_of_a_cars_history_is_known_by_its_title():
    body = f"<h1>We found your vehicle</h1><h2>2019 Toyota HiLux SR5</h2><dl><dt>VIN<dd>{VIN}</dl>"
    assert read(body, title="2019 Toyota HiLux history check | Jarrah").verdict == "not_vehicle"
    assert read(body, title="2019 Toyota HiLux | Free history check").verdict == "vehicle"
