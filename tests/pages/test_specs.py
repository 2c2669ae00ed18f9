import pytest

from crawl_assets.model import Car
from tests.pages.making import CAR, CARDS, H1, HILUX, PRICE, SPECS, VIN, card, five, read


@pytest.mark.parametrize(
    "markup",
    [
        "<dl><dt>Kilometres</dt><dd>84,500</dd></dl>",
        "<dl><dt>Body<dd>Ute<dt>Odometer<dd>84500 kms</dl>",
        "<ul><li>Odometer: 84,500km<li>Colour: White</ul>",
        "<p><b>Kilometres:</b><span>84,500</span></p>",
        "<p>Year: 2019 Odometer: 84,500 km Colour: White</p>",
        "<p>Odometer 84,500 km</p>",
        "<p>Odometer reading (kms): 84500</p>",
        "<p>Speedo: 84,500</p>",
        "<p>Warranty: 5 years/175,000km</p><p>84,500 km</p>",
        "<p>84,500 km, 3 year warranty</p>",
        "<p>Odometer (km): 84 500</p>",
        "<p>Automatic | 84,500 km | Diesel</p>",
        "<ul><li>Ute</li><li>84,500 km</li><li>Diesel</li></ul>",
        "<p><b>84,500</b> km</p>",
        "<div><p><b>84,500</b><i>Kilometres</i></p><p><b>2019</b><i>Year</i></p></div>",
        "<div><p><b>84,500</b><i>Odometer</i></p><p><b>5</b><i>Seats</i></p></div>",
        "<table><tr><th>Year</th><th>Odometer</th><th>Fuel</th></tr><tr><td>2019</td><td>84,500</td>"
        "<td>Diesel</td></tr></table>",
        "<table><tr><td>Year</td><td>2019</td><td>Kms</td><td>84500</td></tr></table>",
        '<span class="odometer">84,500</span>',
        '<div data-odometer="84500"></div>',
        '<div style="display:none"><dl><dt>Odometer</dt><dd>84,500 km</dd></dl></div>',
        "<p>This ute has travelled only 84,500 km and has a 5 year/150,000 km warranty.</p>",
        "<dl><dt>Warranty</dt><dd>100,000 km</dd><dt>Range</dt><dd>900 km</dd></dl><p>84,500 km</p>",
        "<p>12 km away</p><p>84,500 km</p>",
        "<p>84,500 km / 52,506 mi</p>",
        "<ul><li>52,506 miles<li>84,500 km</ul>",
        "<p>52,506 miles (84,500 km)</p>",
        "<p>84,500 km (52,506 mi)</p>",
        "<p>84,500 km · Diesel</p><div hidden><p>Odometer: 71,230 km</p></div>",
        "<ul><li>Diesel<li>84,500 km</ul><div><b>Past tests</b><dl><dt>Mileage<dd>71,230 km</dl></div>",
        "<ul><li>Diesel<li>100,000 km</ul><p>Odometer: 84,500 km</p>",
        "<p>Odometer: 84,500 km</p><ul><li>Diesel<li>71,230 km</ul>",
        "<p>Odometer: 84,500 km</p><dl><dt>Mileage<dd>71,230 km</dl>",
        "<table><tr><td>Last test<td>71,230 km<tr><td>Fuel<td>Diesel<tr><td>Odometer<td>84,500 km</table>",
        "<ul><li>Diesel<li>2,740 km</ul><p>Odometer: 84,500 km</p>",
        "<div><p><b>84,500</b><i>Kms</i></p><p><b>Diesel</b><i>Fuel</i></p></div><p>Odometer: 71,230 km</p>",
        "<div><p>Welshpool, WA</p><p>84,500 km</p></div>",
        "<div><p>Welshpool, WA</p><p>2,740 km</p></div><div><ul><li>84,500 km<li>Diesel</ul></div>",
        "<p>84,500 km</p><div class='modal'><p>Odometer: 150,000 km</p></div>",
        "<div class='modal'><p>Odometer: 84,500 km</p></div>",
        "<ul><li>3 years<li>84,500 km</ul>",
        "<p>Last serviced at 80,000 km</p><p>Odometer: 84,500 km</p>",
        "<h3>Warranty</h3><dl><dt>Kilometres</dt><dd>100,000</dd></dl><h3>Details</h3>"
        "<p>Odometer: 84,500</p>",
        "<p>Odometer: 52,506 miles</p>",
        "<p>Odometer - 84,500</p>",
        "<ul><li>Diesel</li><li>Roadside assistance</li><li>84,500 km</li></ul>",
        '<ul><li><i class="icon-odometer"></i>84,500</li><li>Diesel</li></ul>',
        '<ul><li><img alt="Odometer" src="/dial.svg">84,500</li></ul>',
        "<p>Mileage: 52,506</p><p>12 Main St, Austin, TX 78701</p>",
        "<p>Mileage: 84,500</p><p>12 Main St, Midland WA 6056</p>",
    ],
)
def test_the_odometer_is_found_however_it_is_laid_out(markup):
    assert five(read(H1 + PRICE + markup)) == HILUX


@pytest.mark.parametrize(
    "markup",
    [
        "<p>5 year / 100,000 km warranty</p>",
        "<p>Warranty: 5 years, 100,000 km</p>",
        "<p>Comes with 100,000 km of cover</p>",
        "<p>175,000km, 3 year mechanical protection plan</p>",
        "<p>3 years | 175,000km | Mechanical cover</p>",
        "<ul><li>3 years<li>175,000km<li>Roadside assistance</ul>",
        "<dl><dt>Service interval</dt><dd>15,000 km</dd></dl>",
        "<div><span>Electric range</span><span>480 km</span></div>",
        "<div><span>480 km</span><span>Range (WLTP)</span></div>",
        "<p>Only 12 km from the CBD</p>",
        "<p>7.9 L/100 km</p>",
        "<p>Odometer: TBA</p>",
        "<p>Odometer: 0</p>",
        "<p>Kilometres: 50,000 - 100,000</p>",
        "<p>84k kms</p>",
        "<p>Mileage: 84,500</p>",
        card(),
    ],
)
def test_other_distances_are_not_the_odometer(markup):
    assert read(H1 + PRICE + markup).car.odometer_km is None


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("Used 2019 TOYOTA HILUX SR5 (4x4) for sale in Perth", (2019, "Toyota", "HiLux", "SR5 (4x4)")),
        ("2018 Toyota Landcruiser Prado GXL", (2018, "Toyota", "LandCruiser Prado", "GXL")),
        ("2018 Toyota Prado GXL", (2018, "Toyota", "LandCruiser Prado", "GXL")),
        ("2018 Toyota Land Cruiser Sahara", (2018, "Toyota", "LandCruiser", "Sahara")),
        ("Peugeot 2008 Allure 2021", (2021, "Peugeot", "2008", "Allure")),
        ("Peugeot 2008 Allure", (None, "Peugeot", "2008", "Allure")),
        ("2015 Fiat 500 Pop", (2015, "Fiat", "500", "Pop")),
        ("2022 RAM 1500 Laramie", (2022, "Ram", "1500", "Laramie")),
        ("2017 Land Rover Range Rover Sport HSE", (2017, "Land Rover", "Range Rover Sport", "HSE")),
        ("2017 Range Rover Evoque", (2017, "Land Rover", "Range Rover Evoque", None)),
        ("2016 Mercedes Benz C200 Avantgarde", (2016, "Mercedes-Benz", "C-Class", "C200 Avantgarde")),
        ("2016 VW Golf GTI", (2016, "Volkswagen", "Golf", "GTI")),
        ("2020 Mazda3 G20 Pure", (2020, "Mazda", "3", "G20 Pure")),
        ("2020 Mazda CX5 Maxx", (2020, "Mazda", "CX-5", "Maxx")),
        ("2021 Isuzu UTE D-MAX LS-U", (2021, "Isuzu", "D-Max", "LS-U")),
        ("2012 Holden Ute SV6", (2012, "Holden", "Ute", "SV6")),
        ("2021 Tesla Model 3 Long Range", (2021, "Tesla", "Model 3", "Long Range")),
        ("2019 MY20 Kia Cerato S", (2019, "Kia", "Cerato", "S")),
        ("2014 Citroën C4 Picasso", (2014, "Citroen", "C4 Picasso", None)),
        ("2019 Hilux SR5", (2019, "Toyota", "HiLux", "SR5")),
        ("Used 2019 Hilux SR5", (2019, "Toyota", "HiLux", "SR5")),
        ("2019 Toyota GUN126R Hilux SR5", (2019, "Toyota", "HiLux", "GUN126R SR5")),
        ("2019 Toyota SR5 Hilux", (2019, "Toyota", "HiLux", "SR5")),
        ("2019 Toyota HiLux 7 Seat - call Sam 0412 345 678", (2019, "Toyota", "HiLux", "7 Seat")),
        ("Toyota HiLux SR5 (2019)", (2019, "Toyota", "HiLux", "SR5")),
        ("Toyota HiLux SR5 - 2019", (2019, "Toyota", "HiLux", "SR5")),
        (
            "<span>2019</span><span>Toyota</span><span>HiLux</span><small>SR5</small>",
            (2019, "Toyota", "HiLux", "SR5"),
        ),
        ("2025 Zorvan Kestrel GT", (2025, "Zorvan", "Kestrel", "GT")),
    ],
)
def test_a_heading_gives_year_make_model_and_variant(heading, expected):
    car = read(f"<h1>{heading}</h1>{PRICE}{SPECS}").car
    assert (car.year, car.make, car.model, car.variant) == expected


def test_every_field_is_read_from_a_table():
    rows = {
        **{"Make": "TOYOTA", "Model": "HILUX", "Badge": "SR5", "Series": "GUN126R", "Year": "2019"},
        **{
            "Compliance date": "02/2020",
            "Kilometres": "84,500",
            "VIN": VIN,
            "Stock #": "U4471",
            "Type": "Used",
        },
        **{"Body": "Dual Cab Utility", "Transmission": "6 Sp Sports Automatic", "Fuel type": "Turbo Diesel"},
        **{"Drive": "4X4", "Engine": "2.8L 4cyl", "Colour": "GLACIER WHITE", "Location": "Midland, WA"},
        **{"Rego": "1ABC234", "Seller": "Sam Citizen", "Price": "$45,990 drive away"},
    }
    table = "".join(f"<tr><td>{label}</td><td>{value}</td></tr>" for label, value in rows.items())
    reading = read(
        f"<h1>Vehicle details</h1><table>{table}</table>",
        head='<meta property="og:image" content="/p/1.jpg">',
    )
    assert reading.car == Car(
        *(
            2019,
            "Toyota",
            "HiLux",
            "SR5 GUN126R",
            "used",
            45990,
            "AUD",
            "drive_away",
            None,
            False,
            84500,
            VIN,
        ),
        *("U4471", "Ute", "Automatic", "Diesel", "4WD", "2.8L 4cyl", "Glacier White", "Midland, WA"),
        "https://dealer.example/p/1.jpg",
    )
    assert reading.origins["odometer_km"] == "label"


def test_the_advertised_year_outranks_build_and_compliance_dates():
    assert read(CAR + "<p>Build date: 11/2018</p><p>Compliance: 01/2020</p>").car.year == 2019


def test_a_year_of_something_else_is_not_the_cars():
    others = (
        "<p>Rego expiry: 03/2027</p><p>Family owned since 1987</p><dl><dt>Established</dt><dd>1987</dd></dl>"
    )
    assert read("<h1>Toyota HiLux SR5</h1>" + PRICE + SPECS + others).car.year is None


@pytest.mark.parametrize(
    "markup",
    [
        f"{CAR}<h2>Similar vehicles</h2>{CARDS}",
        f"<section>{CARDS}</section><main>{CAR}</main>",
        f"{CARDS}{CAR}",
        f"{H1}<aside>{card()}</aside>{PRICE}{SPECS}",
        f"{CAR}<div>{card('2019 Toyota HiLux SR5', '$52,000', '20,000 km')}</div>",
        f"{CAR}<h3>You may also like</h3><ul><li>2021 Mazda CX-5 $33,500 41,200 km</li></ul>",
        f"<div>{H1}</div><div class='related'><p>Price: $33,500</p><p>Odometer: 41,200 km</p>"
        f"</div>{PRICE}{SPECS}",
        f"<div class='page related-enabled menu-closed'>{CAR}</div>",
        f"<h1>Used cars</h1><div><h2>2019 Toyota HiLux SR5</h2>{PRICE}{SPECS}</div>",
        f"<h1>Used cars</h1><div><h2>2019 Toyota HiLux SR5</h2>{PRICE}{SPECS}</div><div>{CARDS}</div>",
        f"<header><h1>Toyota Bunbury</h1></header><h2>2019 Toyota HiLux SR5</h2>{PRICE}{SPECS}",
        f"<div class='name'>2019 Toyota HiLux SR5</div>{PRICE}{SPECS}",
        f"<div><h4>2019 Toyota HiLux SR5</h4>{PRICE}</div><div>{H1}{SPECS}</div>",
        f"{H1}<a href='/stock/8'>Next: 2021 Mazda CX-5</a>{PRICE}{SPECS}",
        f"{H1}<div><a href='/toyota/hilux'>Toyota HiLux</a>{PRICE}{SPECS}</div>",
        f"{H1}<div><p>Toyota Certified</p><p>Toyota Warranty Advantage</p>{PRICE}{SPECS}</div>",
        f"{H1}<div><h3>Toyota Safety Sense</h3>{PRICE}{SPECS}</div>",
        f"{H1}<div><h3>Mazda Midland</h3>{PRICE}{SPECS}</div>",
        f"{H1}<div><h3>2020 Toyota HiLux SR5 MY20</h3>{PRICE}{SPECS}</div>",
        f"{H1}<div><h2>2019 Toyota HiLux price</h2>{PRICE}</div><div>"
        f"<h2>2019 Toyota HiLux specs</h2>{SPECS}</div>",
        f"<div><p><a href='/'>Home</a><a href='/7'>2019 Toyota HiLux SR5</a></p>{PRICE}</div>{H1}{SPECS}",
        f"<h1>Toyota HiLux</h1><h2>2019 SR5 Double Cab</h2>{PRICE}{SPECS}",
        "<h1>2019 Toyota HiLux SR5 84,500km $45,990</h1>",
        f"{CAR}<form><label>Make</label><input><label>Model</label><input><label>Odometer</label><input>"
        "</form>",
        f"{CAR}<select><option>$10,000</option><option>Sold</option></select>",
    ],
)
def test_the_pages_own_car_is_told_from_what_surrounds_it(markup):
    reading = read(markup)
    assert (reading.verdict, five(reading)) == ("vehicle", HILUX)


def test_another_cars_page_left_earlier_in_the_markup_is_passed_over():
    earlier = "<div><h1>2021 Mazda CX-5</h1><p class='price'>$33,500</p><p>Odometer: 41,200 km</p></div>"
    assert five(read(f"{earlier}<div>{CAR}</div>", title="2019 Toyota HiLux SR5")) == HILUX
    assert (
        five(read(f"{earlier}<div>{CAR}</div>", url="https://dealer.example/2019-toyota-hilux/x7")) == HILUX
    )


def test_the_title_names_the_car_when_the_body_does_not():
    assert five(read(PRICE + SPECS, title="2019 Toyota HiLux SR5 | Jarrah Motors")) == HILUX


def test_the_address_gives_the_year_when_nothing_else_does():
    url = "https://dealer.example/cars/2019-mazda-cx_9-wagon-touring-881"
    car = read("<h1>Mazda CX-9 Touring</h1>" + PRICE + SPECS, url=url).car
    assert (car.year, car.model) == (2019, "CX-9")


@pytest.mark.parametrize(
    "address", ["javascript:alert(1)", "data:image/png;base64,AAAA", "http://[", "/no-base.jpg"]
)
def test_an_image_has_an_absolute_web_address_or_none(address):
    assert read(CAR, head=f'<meta property="og:image" content="{address}">', url=None).car.image_url is None


@pytest.mark.parametrize(
    ("badge", "specs", "fuel"),
    [
        ("SR5", "<dt>Engine<dd>2.8L turbo diesel", "Diesel"),
        ("SR5", "<dt>Engine<dd>2.7L petrol<dt>Fuel<dd>LPG", "LPG"),
        ("SR5", "<dt>Engine<dd>2.5L petrol/electric", "Hybrid"),
        ("SR5", "<dt>Engine<dd>2.5L petrol", None),
        ("SR5", "<dt>Engine<dd>4.0L V6 electronic injection", None),
        ("SR5 Premium", "<dt>Engine<dd>2.8L", None),
    ],
)
def test_an_engine_gives_the_fuel_where_nothing_else_does(badge, specs, fuel):
    assert read(f"<h1>2019 Toyota HiLux {badge}</h1>{PRICE}<dl>{specs}</dl>").car.fuel == fuel


def test_a_label_in_a_loans_sentence_keeps_its_context():
    line = "<p>Deposit $3,000. Term 48 months. Mileage: 10,000. Excess 9c per km.</p>"
    assert read(f"{H1}{PRICE}<p>Stock #U4471</p>{line}").car.odometer_km is None


def test_a_figure_may_stand_between_an_icons_name_and_its_label():
    fact = "<div><i class='material-icons'>speed</i><b>84,500</b><small>Kilometres</small></div>"
    assert read(f"{H1}{PRICE}<div>{fact}</div>").car.odometer_km == 84500


@pytest.mark.parametrize(
    "line",
    [
        *("Reconditioned engine with {}", "Tyres have only {}", "Only {} on the motor", "Imported with {}"),
        *("Driven {} in the last year", "Similar cars have done {}", "Typical mileage {}", "MOT mileage: {}"),
        *("Has done {} in my ownership", "Median odometer {}", "Showing {} when purchased"),
        *("Only driven {} each year", "Turbo has only done {}", "Only done {} in the last 2 years"),
    ],
)
def test_a_parts_an_owners_or_another_cars_distance_is_no_odometer(line):
    assert read(f"{H1}{PRICE}<p>{line.format('71,230 km')}</p>").car.odometer_km is None


@pytest.mark.parametrize(
    "line",
    [
        *("Only {} with new tyres", "First registered in 2019 with only {}", "A V8 engine with only {}"),
        *("With just {} and the motor has never missed a beat", "Only {} and we have done the brakes"),
        "This Swift Sport Turbo has only {}",
    ],
)
def test_a_part_may_be_named_beside_the_cars_own_distance(line):
    assert read(f"{H1}{PRICE}<p>{line.format('84,500 km')}</p>").car.odometer_km == 84500


@pytest.mark.parametrize("pair", ["<b>{1}</b><span>{0}</span>", "<span>{0}</span><b>{1}</b>"])
def test_a_flat_run_is_paired_on_the_side_where_its_labels_fit(pair):
    facts = {"Kilometres": "84,500", "Colour": "White", "Transmission": "Automatic"}
    run = "".join(pair.format(*each) for each in facts.items())
    car = read(f"{H1}{PRICE}<div><h3>Overview</h3>{run}<p>Enquire now</p></div>").car
    assert (car.odometer_km, car.colour, car.transmission) == (84_500, "White", "Automatic")


def test_a_shops_sku_is_the_stock_number_of_a_car_but_does_not_make_a_part_one():
    sku = "<p>SKU: <span class=sku>U4471</span></p>"
    assert read(f"{H1}{PRICE}<p>84,500 km</p>{sku}").car.stock_number == "U4471"
    assert read(f"<h1>Toyota HiLux Bull Bar</h1><p class=price>$1,990</p>{sku}").verdict == "not_vehicle"


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("2015 Audi (C7) RS6 Avant", (2015, "Audi", "RS6")),
        ("1972 MGB Roadster", (1972, "MG", "MGB")),
        ("1970 Plymouth Road Runner", (1970, "Plymouth", "Road Runner")),
    ],
)
def test_a_collectors_way_of_naming_a_car(name, right):
    assert five(read(f"<h1>{name}</h1>{PRICE}{SPECS}")) == (*right, 45990, 84500)


@pytest.mark.parametrize(
    ("name", "model", "variant"),
    [
        ("Toyota Hybrid Camry Ascent", "Camry", "Hybrid Ascent"),
        ("Toyota 2.8L Turbo Diesel HiLux", "HiLux", "2.8L Turbo Diesel"),
        ("Ford MY19 Focus", "Focus", "MY19"),
        ("Bentley Turbo R", "Turbo", "R"),
        ("Jaguar 3.4L Automatic", "3.4L", "Automatic"),
    ],
)
def test_words_that_describe_a_car_before_its_model_are_part_of_the_badge(name, model, variant):
    car = read(f"<h1>2019 {name}</h1>{PRICE}{SPECS}").car
    assert (car.model, car.variant) == (model, variant)


@pytest.mark.parametrize(
    ("make", "model", "whole"), [("Range", "Rover", "Range Rover"), ("Land", "Rover Defender", "Defender")]
)
def test_a_name_that_labels_divide_inside_its_make_is_joined(make, model, whole):
    car = read(f"<h1>Details</h1><dl><dt>Make<dd>{make}<dt>Model<dd>{model}</dl>{PRICE}{SPECS}").car
    assert (car.make, car.model) == ("Land Rover", whole)
