"""One car, in the many ways that sites lay out its name, price and odometer."""

import pytest

from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.reader import read_outline, read_tree
from crawl_assets.pages.tree import load
from tests.pages.making import CAR, CARDS, H1, HILUX, PRICE, SPECS, five, hilux, json_ld, page, read

PRICES = [
    '<div class="price">$45<sup>,990</sup> drive away</div>',
    "<div><span>$</span><span>45</span><span>,</span><span>990</span></div>",
    '<div class="price">$45,990<sup>.00</sup></div>',
    '<div class="price">$45,990<sup>*2</sup></div>',
    '<div class="price">$43,990</div><p>Price when you finance with us. Otherwise $45,990.</p>',
    "<div><span>Finance price</span><b>$43,990</b></div><div><span>Cash price</span><b>$45,990</b></div>",
    "<div><b>$42,990</b><small>with trade-in</small></div><div><b>$45,990</b><small>no trade</small></div>",
    "<dl><dt>Retail price<dd>$48,990<dt>Dealer discount<dd>-$3,000<dt>Jarrah price<dd>$45,990</dl>",
    "<dl class='price'><dt><b>Retail value</b><dd>$52,990<dt><b>Dealer discount</b><dd>$7,000"
    "<dt><b>Jarrah price</b><dd>$45,990</dl>",
    "<p class='price'>$45,990</p><p class='price'>-$7,000</p>",
    "<dl><dt>MSRP<dd>$48,990<dt>Sale price<dd>$45,990<dt>Military rebate<dd>$500<dt>Conditional "
    "price<dd>$45,490</dl>",
    '<p class="price"><del><bdi><span>$</span>48,990</bdi></del> <ins><bdi><span>$</span>45,990</bdi>'
    "</ins></p>",
    '<p class="price"><del>$48,990</del><span class="screen-reader-text">Original price was: $48,990.</span>'
    '<ins>$45,990</ins><span class="screen-reader-text">Current price is: $45,990.</span></p>',
    '<div><span class="line-through text-gray">$48,990</span><span class="text-3xl">$45,990</span></div>',
    "<div><h2>$45,990</h2><p>or $212 per week</p><p>$1,200 below market</p></div>",
    "<div><p>Price</p><h2>45,990 AUD</h2></div>",
    "<div><p>Price (AUD)</p><p>45,990</p></div>",
    "<p>Asking $45,990 ono</p>",
    "<div><p>Buy now</p><p>$45,990</p></div><div><p>Current bid</p><p>$31,000</p></div>",
    "<div><p>$45,990</p><p>Reserve for $500</p><p>Est. stamp duty $2,530</p></div>",
    '<div><span>Weekly</span><b>$212</b></div><div><span>Total</span><b class="price">$45,990</b></div>',
    '<div class="price">$45990</div>',
    "<p>Offered at $45,990</p>",
    "<p>For sale: $45,990</p>",
    "<p>Price: 45990 euro</p>",
    "<p>₱45,990</p>",
    "<p>RM 45,990</p>",
    "<article><footer><b>$45,990</b></footer></article>",
    '<div class="price">$ 45 990</div>',
    '<input type="hidden" name="price" value="45990"><div class="amount">$45,990.00 inc GST</div>',
    '<div class="price">$45,990</div><div class="price">$41,809 ex GST</div>',
    "<table><tr><td>Price:</td><td>$45,990.00 (Excl. Govt. Charges)</td></tr></table>",
    "<div><span>Reduced!</span><span>Was $48,990</span><span>$45,990</span></div>",
]


@pytest.mark.parametrize("price", PRICES)
def test_the_asking_price_is_read(price):
    assert five(read(f"{H1}{price}{SPECS}{CARDS}")) == HILUX


ODOMETERS = [
    "<p>84,500 km ODO</p>",
    "<p>~84,500 km</p>",
    "<p>84,500 original km</p>",
    "<p>84,500 kms only</p>",
    "<p>2019 / 84,500km / Diesel</p>",
    "<dl><dt>Mileage<dd>84,500 km / 52,506 mi</dl>",
    "<p>The odometer shows 84,500 km.</p>",
    "<ul><li>2019</li><li>84,500 kms</li><li>Diesel</li></ul>",
    "<p>Diesel | Automatic | 84500km</p>",
    "<p>Odometer (km)</p><p>84,500</p>",
    "<div><span>KM</span><span>84500</span></div>",
    "<div><svg></svg><span>84,500</span><span>km</span></div>",
    "<p>Indicated Odometer Reading: 84500</p>",
    "<p>Odometer: 84,500 KM Showing</p>",
    "<p><b>Kms:</b> 84,500<br><b>Rego:</b> 1ABC234</p>",
    "<p>Odometer - 84,500kms</p>",
    "<div><p>Mileage</p><div><span>84,500</span> <span>km</span></div></div>",
    "<p>12 km</p><dl><dt>Odometer<dd>84,500 km</dl>",
    "<p>Only 84,500 km on the clock, with the next service due at 90,000 km.</p>",
]


@pytest.mark.parametrize("odometer", ODOMETERS)
def test_the_odometer_is_read(odometer):
    assert five(read(f"{H1}{PRICE}{odometer}{CARDS}")) == HILUX


@pytest.mark.parametrize("words", ["5 years / 100,000 km", "100,000 km / 5 years", "15,000 km / year"])
def test_a_distance_beside_a_period_is_no_odometer(words):
    assert read(f"{H1}{PRICE}<p>{words}</p>").car.odometer_km is None


NAMES = [
    "<h1><span>2019</span> <span>Toyota</span> <span>HiLux</span></h1>",
    "<p>2019</p><h1>Toyota HiLux</h1><h2>SR5</h2>",
    "<p>Toyota</p><h1>HiLux SR5</h1><p>Year: 2019</p>",
    "<h1>Toyota<br>HiLux SR5 (2019)</h1>",
    "<h1>TOYOTA HILUX 2019 SR5</h1>",
    "<h1>Lot 12: 2019 Toyota HiLux SR5</h1>",
    "<h1>03/2019 Toyota HiLux SR5</h1>",
    "<h1>Pre-Owned 2019 Toyota HiLux SR5 4D Double Cab</h1>",
    "<h1>Stunning one owner 2019 Toyota HiLux SR5</h1>",
    "<h1>2019 MY20 Toyota HiLux SR5</h1>",
    "<h1>A tough ute</h1><dl><dt>Make<dd>Toyota<dt>Model<dd>HiLux<dt>Year<dd>2019</dl>",
    "<h1>Toyota HiLux</h1><h2>2.4 D-4D Invincible 4dr (2019/69)</h2>",
    "<h1>2019 Toyota</h1><h2>HiLux SR5</h2>",
    "<div class='x1'>2019 Toyota HiLux SR5</div>",
    "<h1>2019 Toyota HiLux<p>SR5</p></h1>",
]


@pytest.mark.parametrize("name", NAMES)
def test_the_name_is_read(name):
    assert five(read(f"{name}{PRICE}{SPECS}")) == HILUX


@pytest.mark.parametrize("opened", ["<nav><a href='/'>Home</a>", "<svg><path d='M0'>", "<select><option>Any"])
@pytest.mark.parametrize("heading", ["h1", "h2", "div"])
def test_an_unclosed_tag_does_not_swallow_the_car(opened, heading):
    car = f"<{heading}>2019 Toyota HiLux SR5</{heading}>{PRICE}<p>Odometer: 84,500 km</p>"
    assert five(read(f"{opened}{car}")) == HILUX


@pytest.mark.parametrize(
    "decoy",
    [
        {"priceType": "https://schema.org/SRP"},
        {"priceType": "https://schema.org/RegularPrice"},
        {"priceType": {"@id": "https://schema.org/InvoicePrice"}},
        {"priceComponentType": "https://schema.org/Downpayment"},
        {"priceComponentType": "https://schema.org/Installment"},
        {"@type": "DeliveryChargeSpecification"},
    ],
)
def test_the_first_figure_in_json_ld_need_not_be_the_price(decoy):
    figures = [{"@type": "UnitPriceSpecification", "price": 5000} | decoy, {"price": 45990}]
    compound = {"@type": "CompoundPriceSpecification", "priceComponent": figures}
    for specification in (figures, compound):
        assert five(read(json_ld(hilux(offers={"priceSpecification": specification})))) == HILUX


def test_a_search_form_beside_the_car_gives_it_nothing():
    form = "<p>Price</p><p>$5,000</p><p>$100,000</p><p>Odometer</p><p>0 km</p><p>250,000 km</p>"
    assert five(read(f"<aside><h3>Search</h3>{form}</aside><main>{CAR}</main>")) == HILUX


def test_taught_values_make_a_car_of_a_page_that_had_too_few():
    tree = load(page(f"{H1}<p>45990</p>"))
    assert read_tree(tree).verdict == "not_vehicle"
    assert read_outline(Outline(tree), taught={"price": 45990}).car.price == 45990


def test_a_model_field_may_hold_the_whole_name():
    assert five(read(H1 + json_ld(hilux(model="2019 Toyota HiLux SR5")))) == HILUX


def test_a_bid_is_not_an_asking_price_and_another_lots_result_is_no_sale():
    results = "<h3>Results</h3><div><span>Sold for $44,000</span></div>"
    reading = read(f"{H1}<p>Current bid</p><p>$31,000</p>{SPECS}{results}")
    assert (reading.verdict, reading.car.price) == ("vehicle", None)


def test_an_awards_year_is_not_the_cars():
    assert read(f"<h1>Toyota HiLux</h1>{PRICE}{SPECS}<p>Dealer of the year</p><p>2021</p>").car.year is None


def test_a_damaged_car_is_used():
    assert read(json_ld(hilux(itemCondition="https://schema.org/DamagedCondition"))).car.condition == "used"


@pytest.mark.parametrize(
    ("distance", "km"), [("12 km", None), ("12 km away", None), ("84,500 km", 84500), ("Odometer: 12 km", 12)]
)
def test_a_bare_short_distance_is_no_used_cars_odometer(distance, km):
    assert read(f"{H1}{PRICE}<p>Jarrah Motors</p><p>{distance}</p>").car.odometer_km == km


def test_a_bare_short_distance_is_a_demonstrators_odometer():
    assert read(f"<h1>Demo 2026 Toyota HiLux</h1>{PRICE}<p>12 km</p>").car.odometer_km == 12


def test_a_heading_over_equipment_is_not_a_variant():
    equipment = "<h4>Trim</h4><ul><li>Metal mesh inlays</li><li>Sports pedals</li></ul>"
    assert read(f"{CAR}<h3>Equipment</h3>{equipment}").car.variant == "SR5"
    assert read(f"<h1>2019 Toyota HiLux</h1>{PRICE}{SPECS}{equipment}").car.variant is None
    assert (
        read(f"<h1>2019 Toyota HiLux</h1>{PRICE}{SPECS}<div><h4>Trim</h4><p>SR5</p></div>").car.variant
        == "SR5"
    )


def test_a_list_under_trim_is_equipment_without_a_heading_too():
    assert read(f"{CAR}<div><b>Trim</b><ul><li>Mesh inlays<li>Sports pedals</ul></div>").car.variant == "SR5"


def test_one_item_under_trim_is_equipment_too():
    assert (
        read(f"{CAR}<div><h3>Trim</h3><ul><li><span>Mesh inlays</span></li></ul></div>").car.variant == "SR5"
    )


@pytest.mark.parametrize(
    ("line", "read_as"),
    [
        ("Defogger; rear-window; electric", (None, None)),
        ("Air Conditioning - Manual", (None, None)),
        ("Automatic, Electric", ("Electric", "Automatic")),
        ("6 speed, manual", (None, "Manual")),
    ],
)
def test_how_a_part_works_is_not_the_cars_fuel_or_transmission(line, read_as):
    car = read(f"{CAR}<p>{line}</p>").car
    assert (car.fuel, car.transmission) == read_as


@pytest.mark.parametrize(
    "line", ["<p class='colour'>The shade: 725</p>", "<p>Colour: Premium Paint - Red</p>"]
)
def test_a_caption_or_a_finish_is_no_colour(line):
    assert read(CAR + line + json_ld(hilux(color="Red"))).car.colour == "Red"
    assert read(CAR + line).car.colour is None


def test_a_badge_does_not_end_inside_a_bracket():
    assert read(f"<h1>2019 Toyota HiLux SR5 (4x4) [Tow bar, Canopy]</h1>{PRICE}").car.variant == "SR5 (4x4)"


def test_a_line_of_equipment_is_not_a_colour_or_a_variant():
    car = read(f"{CAR}<p>Body Colour - Bumpers</p><p>Trim - Carbon Look</p><p>Colour - White</p>").car
    assert (car.colour, car.variant) == ("White", "SR5")


def test_a_drivetrain_may_be_spaced():
    assert read(f"{CAR}<p>4 x 4</p>").car.drivetrain == "4WD"


@pytest.mark.parametrize(
    ("footnote", "basis"),
    [
        (
            "* Price excludes government charges. Vehicles marked drive away include on-road costs.",
            "excl_charges",
        ),
        ("* Drive away, no more to pay.", "drive_away"),
        ("* If the price does not say drive away, it may exclude government charges.", None),
        ("^ Price excludes government charges.", None),
    ],
)
def test_a_footnote_gives_the_basis_of_the_price_that_it_marks(footnote, basis):
    body = f"{H1}<p class='price'>$45,990*</p>{SPECS}{SPECS}<p class='disclaimer'>{footnote}</p>"
    assert read(body).car.price_basis == basis


@pytest.mark.parametrize(
    ("body", "category"),
    [
        ("<h1>2019 Jayco Journey</h1>", "caravan"),
        ("<h1>2019 Honda CBR500R</h1>", "motorcycle"),
        ("<h1>2019 Zorro Z1</h1><p>Body type: Boat</p>", "boat"),
        (H1, "car"),
    ],
)
def test_a_vehicle_has_its_category(body, category):
    assert read(f"{body}{PRICE}{SPECS}").car.category == category


@pytest.mark.parametrize(
    ("head", "canonical"),
    [
        ('<link rel="canonical" href="/car/9">', "https://dealer.example/car/9"),
        ('<link rel="canonical" href="javascript:void(0)">', None),
        ("", None),
    ],
)
def test_the_canonical_link_is_given_whole(head, canonical):
    assert read(CAR, head=head).canonical_url == canonical
