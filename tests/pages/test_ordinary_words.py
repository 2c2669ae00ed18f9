"""Cars, colours and towns have names that hold the words for a limit, a saving or another car."""

import csv
from random import Random

import pytest

from tests.pages.making import H1, HILUX, PRICE, SPECS, five, read


@pytest.mark.parametrize(
    "name",
    [
        *("Ford Ranger XLT", "Land Rover Range Rover Sport", "Land Rover Discovery", "Isuzu D-MAX LS-U"),
        *("Tesla Model 3 Long Range", "GWM Tank 300", "LDV T60 Max Luxe", "Renault Trafic Trader"),
        *("Volvo XC40 Recharge", "Mazda CX-5 Maxx", "Kia Rio S Orange"),
    ],
)
def test_a_cars_name_is_no_caption_for_the_figures_on_its_line(name):
    assert five(read(f"<h1>2019 {name} $45,990</h1>{SPECS}"))[3:] == HILUX[3:]
    assert five(read(f"<h1>2019 {name} 84,500km</h1>{PRICE}"))[3:] == HILUX[3:]


def test_real_cars_names_leave_their_figures_alone(shared_data):
    with (shared_data / "prices/australia-2023.csv").open() as rows:
        cars = Random(0).sample(list(csv.DictReader(rows)), 400)
    names = ["2019 {make} {model} {variant} {colour}".format(**car) for car in cars]
    readings = {name: five(read(f"<h1>{name} 84,500km $45,990</h1>")) for name in names}
    misread = [name for name, car in readings.items() if not car or car[3:] != HILUX[3:]]
    assert len(misread) < len(names) / 100, misread  # a "Reserve Edition" still loses its price


@pytest.mark.parametrize("words", ["Max price", "Price range", "Maximum", "Trade-in value"])
def test_the_same_words_still_caption_an_amount(words):
    assert read(f"{H1}<p>{words} $45,990</p>{SPECS}").car.price is None


@pytest.mark.parametrize("town", ["Ayr", "Soldiers Point", "Orange", "Dee Why", "Bentley", "Holden Hill"])
def test_a_town_changes_nothing(town):
    body = (
        f"<h2>{town} Motors</h2><h2>2019 Toyota HiLux SR5</h2><p>{town}, WA</p>"
        f"<div><b>$45,990</b><i>{town}</i></div><div><i>{town}</i><b>84,500 km</b></div>"
    )
    assert five(read(body, title=f"{town} Motors")) == HILUX


def test_a_town_named_like_a_make_opens_no_card():
    assert (
        read(f"{H1}<p>Bentley, WA</p><p>This 2019 Toyota HiLux has been sold.</p>{PRICE}").verdict == "sold"
    )


def test_a_link_to_a_make_does_not_run_on_into_a_cars_name():
    body = (
        "<div><div><h2>This ad has been removed by the seller.</h2></div>"
        "<div><a href='/ad/9'>2015 Kia Rio S</a><p>$13,200</p></div></div>"
        "<div><div><a href='/subaru'>Subaru</a></div><p>Where a price is shown, it may change.</p></div>"
    )
    assert read(body, title="2019 Toyota HiLux SR5 - $45,990").verdict == "sold"


@pytest.mark.parametrize(
    "prose",
    [
        "This Toyota HiLux is only for sale as the caravan is sold.",
        "This Toyota HiLux comes with a bull bar, but the canopy pictured is no longer available.",
        "This Toyota HiLux comes with full books. Please note the tent in the photos has been sold.",
    ],
)
def test_a_cars_name_does_not_run_on_to_the_sale_of_something_else(prose):
    assert read(f"{H1}{PRICE}{SPECS}<p>{prose}</p>").verdict == "vehicle"


@pytest.mark.parametrize("make", ["2019 Toyota", "<a href='/cars/4471'>2019 Toyota</a>"])
def test_a_heading_with_only_the_make_runs_on_into_a_subtitle_of_any_length(make):
    model = "HiLux SR5 GUN126R Utility Double Cab 4dr Spts Auto 6sp 4x4 955kg 2.8DT"
    assert five(read(f"<h1>{make}</h1><h2>{model}</h2>{PRICE}{SPECS}")) == HILUX


@pytest.mark.parametrize("line", ["Cat N, price excludes delivery", "WOVR, may be registered in any state"])
def test_a_write_off_may_have_conditions_after_it(line):
    assert read(f"{H1}{PRICE}{SPECS}<p>{line}</p>").car.written_off


def test_a_notice_may_give_the_whole_of_a_long_name():
    name = "2019 Mazda CX-5 KE Series 2 Maxx Sport Wagon 5dr SKYACTIV-Drive 6sp AWD 2.5i [MY19]"
    assert read(f"<h1>{name}</h1><p>This {name} has been sold.</p>{PRICE}").verdict == "sold"


@pytest.mark.parametrize(
    "row", ["<div><i>{}</i><b>{}</b></div>", "<ul><li>{}<li>{}</ul>", "<p>{}, {}, auto</p>"]
)
@pytest.mark.parametrize(
    "words", ["Warranty included", "Fully serviced", "Roadside assist", "3 year warranty"]
)
def test_a_selling_point_stands_beside_an_exact_distance_and_labels_a_round_one(words, row):
    assert read(H1 + PRICE + row.format(words, "84,512 km")).car.odometer_km == 84512
    assert read(H1 + PRICE + row.format(words, "100,000 km")).car.odometer_km is None


@pytest.mark.parametrize(
    "words", ["Next service", "Remaining factory warranty", "Recently serviced", "Cambelt", "Max km", "Range"]
)
def test_a_label_for_another_distance_holds_for_an_exact_one(words):
    assert read(f"{H1}{PRICE}<div><i>{words}</i><b>84,512 km</b></div>").car.odometer_km is None


def test_a_stock_number_that_begins_with_km_is_no_odometer():
    car = read(f"{H1}{PRICE}<dl><dt>Stock code<dd>KM0482</dl>").car
    assert (car.stock_number, car.odometer_km) == ("KM0482", None)


@pytest.mark.parametrize(
    ("beside", "verdict"), [("4.8", "sold"), ("Assistance", "sold"), ("4,800", "vehicle")]
)
def test_a_rating_beside_a_sold_mark_is_no_tally(beside, verdict):
    assert read(f"{H1}<div><b>{beside}</b><b>SOLD</b></div>{PRICE}{SPECS}").verdict == verdict


@pytest.mark.parametrize(
    "line",
    [
        *("Already sold?", "Sold?", "Sold subject to availability", "Unlike cheaper WOVR cars"),
        *("Cheaper cars may be a repairable write-off", "Offer excludes vehicles with a salvage title"),
    ],
)
def test_a_question_a_condition_or_a_warning_marks_no_car(line):
    reading = read(f"{H1}<p>{line}</p>{PRICE}{SPECS}")
    assert (reading.verdict, reading.car.reserved, reading.car.written_off) == ("vehicle", False, False)


@pytest.mark.parametrize(
    ("name", "labelled", "model"),
    [
        ("Toyota Land Cruiser GXL", "Land", "LandCruiser"),
        ("Land Rover Range Rover Sport SE", "Rover", "Range Rover Sport"),
        ("Volvo XC 60 T5", "XC", "XC60"),
        ("Tesla Model 3 RWD", "3", "Model 3"),
        ("Toyota HiLux SR5", "SR5", "HiLux"),
        ("Subaru Impreza WRX", "WRX", "WRX"),
    ],
)
def test_a_label_that_holds_a_badge_or_a_scrap_of_the_model_gives_way_to_the_heading(name, labelled, model):
    assert read(f"<h1>2019 {name}</h1>{PRICE}{SPECS}<dl><dt>Model<dd>{labelled}</dl>").car.model == model


def test_a_make_that_is_an_ordinary_word_may_have_its_body_before_its_model():
    assert read(f"<h1>Mini 5D Hatch Cooper S</h1>{PRICE}{SPECS}").car.make == "Mini"


@pytest.mark.parametrize(
    "row",
    ["<tr><th>{}</th><td>{}</td></tr>", "<tr><td>{}</td><td>{}</td></tr>", "<dt>{}</dt><dd>{}</dd>"],
)
@pytest.mark.parametrize("badge", ["Style", "YR"])
def test_a_badge_that_is_also_a_label_is_the_badge(row, badge):
    rows = row.format("Badge", badge) + row.format("Kilometres", "84,500") + row.format("Colour", "Red")
    table = f"<table>{rows}</table>" if "<tr>" in row else f"<dl>{rows}</dl>"
    car = read(f"<h1>2019 Skoda Octavia</h1>{PRICE}{table}").car
    assert (car.variant, car.odometer_km, car.colour) == (badge, 84_500, "Red")


@pytest.mark.parametrize(
    ("heading", "model", "badge", "right"),
    [
        ("Mitsubishi Pajero", "Pajero", "Sport GLS", ("Pajero Sport", "GLS")),
        ("Toyota LandCruiser", "LandCruiser", "Prado GXL", ("LandCruiser Prado", "GXL")),
        ("Mitsubishi Pajero", "Pajero", "GLS Sport", ("Pajero", "GLS Sport")),
        ("Mitsubishi Pajero Sport", "Pajero", "Sport GLS", ("Pajero Sport", "GLS")),
        ("Audi TT S Quattro", "TT", "Quattro", ("TTS", "Quattro")),
        ("Audi TT S line", "TT", "S line", ("TT", "S line")),
        ("Chery Tiggo 7", "Tiggo 7", "7 seat", ("Tiggo 7", "7 seat")),
        ("Audi TT S tronic", "TT", "S tronic", ("TT", "S tronic")),
    ],
)
def test_a_model_is_the_same_wherever_a_page_divides_its_name(heading, model, badge, right):
    labelled = f"<dl><dt>Model<dd>{model}<dt>Badge<dd>{badge}</dl>"
    car = read(f"<h1>2019 {heading}</h1>{PRICE}{labelled}{SPECS}").car
    assert (car.model, car.variant) == right


@pytest.mark.parametrize(
    "words",
    [
        *(
            "<span>Just Arrived</span>",
            "<h5>Just arrived</h5>",
            "<b>Recently added</b>",
            "<h4>Deal of the week</h4>",
        ),
        *("<p>*** JUST ARRIVED ***</p>", "<p>Also considering a Ranger? Drive this first.</p>"),
        "<p>More cars arriving daily</p><p>This 2019 Toyota HiLux has one owner.</p>",
    ],
)
def test_words_that_could_head_other_cars_are_a_badge_where_none_follows(words):
    assert five(read(f"{H1}{words}{PRICE}{SPECS}")) == HILUX


@pytest.mark.parametrize("heading", ["<p>Just arrived</p>", "<h3>Just arrived</h3>"])
@pytest.mark.parametrize("other", ["<p>Kia Rio</p><p>$15,750</p>", "<a href=/9>$15,750</a>"])
def test_the_same_words_still_head_another_car(heading, other):
    assert read(f"{H1}{SPECS}<div>{heading}{other}</div>").car.price is None


@pytest.mark.parametrize("mark", ["(Sold pending payment)", "[SOLD subject to finance]"])
def test_a_sale_that_is_pending_in_the_heading_is_a_reservation(mark):
    reading = read(f"<h1>{mark} 2019 Toyota HiLux SR5</h1>{PRICE}{SPECS}")
    assert (reading.verdict, reading.car.reserved) == ("vehicle", True)


@pytest.mark.parametrize(
    ("mark", "verdict", "reserved"),
    [
        ("SOLD pending pickup", "vehicle", True),
        ("- Sold Subject to RWC", "vehicle", False),
        ("- Reserved - Unavailable", "vehicle", True),
        ("(Sold pending payment) - NOW SOLD", "sold", True),
    ],
)
def test_a_mark_after_the_name_is_no_part_of_its_badge(mark, verdict, reserved):
    reading = read(f"<h1>2019 Toyota HiLux SR5 {mark}</h1>{PRICE}{SPECS}")
    assert (reading.verdict, reading.car.reserved, reading.car.variant) == (verdict, reserved, "SR5")


def test_just_arrived_in_a_description_sets_none_of_it_aside():
    prose = "<p>JUST ARRIVED</p><p>We have spent $2,500 on tyres and brakes for it.</p>"
    assert five(read(f"{H1}{PRICE}<div>{prose}{SPECS}</div>")) == HILUX


@pytest.mark.parametrize("title", ["<h2>Recently added</h2>", "<p>Recently added</p>", "<p>Similar cars</p>"])
@pytest.mark.parametrize("name", ["Ranger XLT", "2019 Toyota HiLux SR"])
def test_a_sold_car_below_the_price_is_another_though_it_has_no_card(title, name):
    reading = read(f"{H1}{PRICE}{SPECS}<div>{title}<div><p>{name}</p><b>SOLD</b><p>$41,990</p></div></div>")
    assert (reading.verdict, five(reading)) == ("vehicle", HILUX)


@pytest.mark.parametrize(
    "rows",
    [
        "<tr><th colspan=2>Exterior</th></tr><tr><td>Colour</td><td>White</td></tr>",
        "<tr><th>Badge<th>Colour<th>Stock No</tr><tr><td>Style<td>White<td>U4471</tr>",
    ],
)
def test_a_label_is_no_colour(rows):
    assert read(f"{H1}{PRICE}<table>{rows}</table>").car.colour == "White"
