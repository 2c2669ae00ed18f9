import pytest

from crawl_assets.pages.reader import read_page
from tests.pages.making import CAR, CARDS, H1, HILUX, PRICE, SPECS, card, five, hilux, json_ld, read

IN_STOCK = json_ld(hilux(offers={"price": 45990, "availability": "https://schema.org/InStock"}))
SOLD_OUT = json_ld(hilux(offers={"price": 45990, "availability": "https://schema.org/SoldOut"}))
TABLE_OF_CARS = "".join(
    "<tr>" + "".join(f"<td>{cell}</td>" for cell in row.split()) + "</tr>"
    for row in ("Year Make Model Kms Price", "2019 Toyota HiLux 84,500 $45,990", "2018 Kia Rio 4,500 $15,990")
)
FEATURES = "<ul>" + "<li>Airbags</li>" * 60 + "</ul>"


@pytest.mark.parametrize(
    ("markup", "evidence"),
    [
        (f'<div class="ribbon">SOLD</div>{CAR}', "SOLD"),
        (f'<span class="sold-overlay">Sold</span>{FEATURES}{CAR}', "Sold"),
        (f"{H1}<p class='price'>Sold!</p>{SPECS}", "Sold!"),
        (f"{H1}<p>Sold</p>", "Sold"),
        (f"<h1>SOLD - 2019 Toyota HiLux SR5</h1>{PRICE}{SPECS}", "SOLD - 2019 Toyota HiLux SR5"),
        (f"<h1>2019 Toyota HiLux SR5 **SOLD**</h1>{PRICE}{SPECS}", "2019 Toyota HiLux SR5 **SOLD**"),
        (f"<h1>2019 Toyota HiLux SR5 <span>Sold</span></h1>{PRICE}{SPECS}", "Sold"),
        (f"{CAR}{FEATURES}<dl><dt>Status</dt><dd>Sold</dd></dl>", "Sold"),
        (f'<a href="/p/1.jpg"><img src="/img/sold.png"></a>{CAR}', "Sold"),
        (f"{CAR}<button disabled>Sold</button>", "Sold"),
        (f"{CAR}<p>Sold for $44,000</p>", "Sold for $44,000"),
        (f"<p>Sorry, this vehicle has been sold.</p>{CAR}", "Sorry, this vehicle has been sold."),
        (f"<p>This vehicle has been <b>sold</b>.</p>{CAR}", "This vehicle has been sold"),
        (f"<p>This vehicle is <b>no longer available</b></p>{CAR}", "This vehicle is no longer available"),
        (f"<p>This HiLux has now sold</p>{CAR}", "This HiLux has now sold"),
        (
            f"{CAR}<p>This car is no longer available</p><h2>Similar cars</h2>{CARDS}",
            "This car is no longer available",
        ),
        (
            f'<style>.sold{{display:none}}.is-sold .sold{{display:block}}</style><div class="is-sold">'
            f'<p class="sold">Sold</p>{CAR}</div>',
            "Sold",
        ),
    ],
)
def test_a_status_in_view_outranks_stale_data(markup, evidence):
    reading = read(markup, head=IN_STOCK)
    assert (reading.verdict, reading.evidence, reading.car.model) == ("sold", evidence, "HiLux")


@pytest.mark.parametrize(
    "words",
    [
        "Vehicle not found",
        "This listing has expired",
        "Sorry, the vehicle you are looking for is no longer available.",
        "The car you’re looking for may have been sold",
        "Oops, we couldn't find that vehicle",
        "This ad has been removed",
        "Sorry, this Kia Rio is no longer available",
    ],
)
def test_a_page_that_says_the_car_is_gone_takes_nothing_from_other_cars(words):
    reading = read(f"<h1>{words}</h1><p>$750 trade-in bonus</p>{CARDS}")
    assert (reading.verdict, reading.evidence, reading.car) == ("sold", words, None)


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="/sold">Sold</a>',
        '<script>if (car.sold) show("This vehicle has been sold")</script>',
        "<!-- <div>SOLD</div> -->",
        "<template><div>This vehicle has been sold</div></template>",
        "<div hidden>SOLD</div>",
        '<div style="display: none">This vehicle has been sold</div>',
        '<div class="sold-banner d-none">SOLD</div>',
        '<div class="modal"><p>This vehicle is no longer available</p></div>',
        '<div v-if="car.sold">SOLD</div>',
        '<style>.sold-banner { display: none }</style><div class="sold-banner">SOLD</div>',
        "<p>This vehicle is sold as is, with no warranty.</p>",
        "<p>This vehicle is <b>sold</b> with a roadworthy certificate.</p>",
        "<p>This car was sold new in Perth.</p>",
        "<p>The vehicle is sold unregistered.</p>",
        "<p>Hurry, before this car is sold!</p>",
        "<p>Tell me if this vehicle is no longer available.</p>",
        "<p>This vehicle may have been sold since the site was updated.</p>",
        "<p>This one won't last: the last one sold in a day.</p>",
        "<p>Over 5,000 cars sold</p>",
        "<h3>Report this ad</h3><label><input type=radio><span>Vehicle sold</span></label>",
        "<p>This offer is no longer available.</p>",
        "<p>This car has gone through a full inspection.</p>",
        "<p>A protection plan for this car is not available.</p>",
        "<p>This car is no longer available for delivery.</p>",
        "<p>The car was sold to us by its first owner.</p>",
        "<div><b>5,000+</b><span>Sold</span></div>",
        "<p><span>Cars</span> <span>sold</span></p>",
        f"<h2>Sold</h2>{CARDS}",
        "<dl><dt>Sold</dt><dd>No</dd></dl>",
        "<label><input type=checkbox>Sold</label>",
        "<p>Reserve this car now</p><p>This site is protected by reCAPTCHA</p>",
        "<h2>Security</h2><p>Immobiliser</p>",
        card(extra="<span>SOLD</span>"),
        f"<h2>Recently sold</h2>{card(price='Sold')}{card('2017 Ford Ranger', 'Sold')}",
        card(extra="<span>Deposit taken</span>"),
    ],
)
def test_these_words_do_not_sell_or_reserve_a_car(markup):
    reading = read(CAR + markup)
    assert (reading.verdict, five(reading), reading.car.reserved) == ("vehicle", HILUX, False)


@pytest.mark.parametrize(
    ("status", "shown", "verdict"),
    [("sold", "", "sold"), ("in_stock", "", "vehicle"), ("sold", "<p>Deposit taken</p>", "vehicle")],
)
def test_a_reserved_flag_left_set_does_not_outlast_the_sale(status, shown, verdict):
    state = f'{{"make":"Toyota","model":"HiLux","price":45990,"reserved":true,"status":"{status}"}}'
    data = json_ld(hilux(offers={"price": 45990, "availability": "SoldOut"}))
    reading = read(f"{shown}{CAR}{data}<script>window.car = {state}</script>")
    assert (reading.verdict, reading.car.reserved) == (verdict, verdict == "vehicle")


def test_data_says_sold_only_where_the_page_does_not_say_otherwise():
    assert read(CAR, head=SOLD_OUT).evidence == "JSON-LD marks it as sold or ended"
    assert read(CAR + "<p>In stock</p>", head=SOLD_OUT).verdict == "vehicle"


@pytest.mark.parametrize(
    "words",
    [
        *("Reserved", "DEPOSIT TAKEN", "On hold", "Under offer", "Sale pending", "Sold - pending finance"),
        "Another customer has reserved this car.",
    ],
)
def test_a_reserved_car_is_for_sale_and_flagged(words):
    reading = read(f"<span>{words}</span>{CAR}")
    assert (reading.verdict, reading.car.reserved, reading.car.price) == ("vehicle", True, 45990)


@pytest.mark.parametrize(
    ("markup", "written_off"),
    [
        (f"<h1>2019 Toyota HiLux SR5 (WOVR)</h1>{PRICE}{SPECS}", True),
        (CAR + "<p>This vehicle is a repairable write-off.</p>", True),
        (CAR + "<p>WOVR: Yes</p>", True),
        (CAR + "<dl><dt>WOVR status</dt><dd>Inspected</dd></dl>", True),
        (CAR + "<p>Repaired write-off</p>", True),
        (CAR + "<dl><dt>WOVR</dt><dd>No</dd></dl>", False),
        (CAR + "<p>Not listed on the WOVR</p>", False),
        (CAR + "<p>Statutory write-offs may be bought by licensed dismantlers only.</p>", False),
        (CAR + "<p>Title: Rebuilt</p>", True),
        (CAR + "<p>Category N</p>", True),
        (CAR + "<dl><dt>Title status</dt><dd>Salvage</dd></dl>", True),
        (CAR + "<dl><dt>Title status</dt><dd>Clean</dd></dl>", False),
        (CAR + "<dl><dt>Insurance category</dt><dd>Category D</dd></dl>", True),
        (CAR + "<dl><dt>Insurance category</dt><dd>14E</dd></dl>", False),
        (CAR + "<dl><dt>Insurance write-off</dt><dd>Not detected</dd></dl>", False),
        *(
            (f"{CAR}<ul><li>Repairable write-off<li>{words}</ul>", True)
            for words in ("No reserve", "Passenger airbag", "North Perth", "Clearance", "Not running")
        ),
        *(
            (f"{CAR}<ul><li>Repairable write-off<li>{words}</ul>", False)
            for words in ("No", "None", "Passed", "Not recorded", "No record found", "Clear - 3 March")
        ),
    ],
)
def test_a_write_off_is_flagged(markup, written_off):
    assert read(markup).car.written_off is written_off


@pytest.mark.parametrize(
    ("title", "markup", "kind"),
    [
        ("Used cars", f"<h1>Used cars</h1>{CARDS}", "stock_list"),
        ("Jarrah Motors", CARDS, "stock_list"),
        ("Stock", f"<h1>Stock</h1><table>{TABLE_OF_CARS}</table>", "stock_list"),
        ("Used cars", "<h1>Used cars</h1>" + card("2019 Toyota HiLux SR5") + IN_STOCK, "stock_list"),
        ("Toyota HiLux", f"<h1>23 Toyota HiLuxes for sale</h1>{CARDS}{IN_STOCK}", "stock_list"),
        ("News", "<h1>2027 Toyota HiLux arrives with hybrid power</h1><p>$63,260 plus on-roads</p>", "other"),
        (
            "Home",
            f"<h1>Welcome</h1><div><h2>2019 Kia Rio</h2>{PRICE}<a href='/7'>View details</a></div>",
            "other",
        ),
        ("Contact", "<h1>Contact us</h1><div class='g-recaptcha'></div>", "other"),
        ("Used cars", f"<h1>Used cars</h1>{card()}", "stock_list"),
        ("Used cars", "<h1>Used cars</h1><p>No vehicles found</p>", "stock_list"),
        ("Used cars", f"<h1>Our stock</h1>{card(extra='<b>SOLD</b>')}{CARDS}", "stock_list"),
        ("Stock", CARDS.replace('<a href="/stock/9">', "").replace("</a>", ""), "stock_list"),
        (
            "2019 Toyota HiLux for sale",
            "<h1>2019 Toyota HiLux for sale</h1>"
            + card("2019 Toyota HiLux SR")
            + card("2019 Toyota HiLux SR5", "$41,000"),
            "stock_list",
        ),
        ("Toyota HiLux", f"<h1>Used Toyota HiLux</h1><p>Priced from $20,000</p>{CARDS}", "stock_list"),
        (
            "Stock",
            json_ld(
                {
                    "@type": "ItemList",
                    "itemListElement": [{"item": hilux()}, {"item": hilux(mileageFromOdometer=5)}],
                }
            ),
            "stock_list",
        ),
        (
            "Stock",
            json_ld(hilux()) + json_ld(hilux(name="2021 Mazda 3", brand="Mazda", model="3")),
            "stock_list",
        ),
        (
            "Finance",
            "<h1>Car finance</h1><p>Borrow $30,000 at a rate that suits you.</p>"
            f"<h2>Featured cars</h2>{CARDS}",
            "other",
        ),
        ("Review", f"<h1>2019 Toyota HiLux SR5 review</h1>{PRICE}<p>Odometer: 4,500 km</p>", "other"),
        ("HiLux", H1 + PRICE + json_ld({"@type": "Review", "itemReviewed": hilux()}), "other"),
        (
            "HiLux",
            "<h1>2027 Toyota HiLux</h1><p>From $45,990 drive away</p><p>5 year warranty, "
            "book a test drive</p>",
            "other",
        ),
        (
            "Parts",
            "<h1>Bull bar to suit 2019 Toyota HiLux</h1><p class='price'>$2,490</p><p>Stock no: BB19</p>",
            "other",
        ),
        (
            "Cap",
            "<h1>Team cap</h1><p>Sold out</p>"
            + json_ld({"@type": "Product", "name": "Team cap", "brand": "Toyota", "offers": {"price": 450}}),
            "other",
        ),
        ("Page not found", "<h1>Page not found</h1>", "not_found"),
        ("Jarrah Motors", f"<h1>404</h1><p>Something went wrong.</p>{CARDS}", "not_found"),
        (
            "Jarrah Motors",
            "<h1>Oops</h1><p>The page you are looking for doesn’t exist.</p>" + IN_STOCK,
            "not_found",
        ),
        ("500 Internal Server Error", "<p>This vehicle is no longer available.</p>", "error"),
        ("Jarrah Motors", "<h1>We’ll be back soon</h1><p>Down for maintenance.</p>", "error"),
        ("Coming soon", "<h1>We are updating our website</h1><p>Back shortly.</p>", "error"),
        ("Jarrah Motors", "<p>This vehicle is temporarily unavailable. Please try again.</p>", "error"),
        ("Jarrah Motors", '<div id="root"></div><script src="/app.js"></script>', "needs_browser"),
        (
            "2019 Toyota HiLux",
            "<noscript>Please enable JavaScript</noscript><p>Loading…</p><script src=a.js></script>",
            "needs_browser",
        ),
    ],
)
def test_other_pages_are_never_a_car_and_never_a_sale(title, markup, kind):
    reading = read(markup, title)
    assert (reading.verdict, reading.kind, reading.car) == ("not_vehicle", kind, None)
    assert reading.evidence


@pytest.mark.parametrize(
    "markup",
    [
        "<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p>",
        "<title>Security</title><form><input name=code></form>",
        "<title>Jarrah Motors</title><h1>Please verify you are a human</h1>",
        "<title>Access Denied</title>You don't have permission to access /2019-toyota-hilux",
        "<title>dealer.example</title><script src='https://ct.captcha-delivery.com/c.js'></script>",
        "<title>429 Too Many Requests</title>",
    ],
)
def test_a_challenge_is_blocked(markup):
    assert read_page(markup.encode(), "https://dealer.example/2019-toyota-hilux").verdict == "blocked"


@pytest.mark.parametrize("name", ["1968 Peugeot 404", "2015 Fiat 500"])
def test_a_model_named_like_a_status_code_is_a_car(name):
    assert read(f"<h1>{name}</h1>{PRICE}{SPECS}", title=name).verdict == "vehicle"
