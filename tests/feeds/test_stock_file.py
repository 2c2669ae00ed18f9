import io
import re

import pytest
from openpyxl import Workbook

from crawl_assets.feeds.reading import parse_stock, read_cars, read_stock_file
from crawl_assets.model import Car
from resources.errors import BadInput

VIN = "MR0HA3CD100412345"


@pytest.fixture
def saved(tmp_path):
    def save(*lines):
        (tmp_path / "stock.csv").write_bytes("\n".join(lines).encode())
        return tmp_path / "stock.csv"

    return save


@pytest.fixture
def car(saved):
    return lambda headings, values: (
        read_stock_file(saved(f"stock;make;{headings}", f"S1;Kia;{values}"))[0].car
    )


def test_a_badge_too_long_to_keep_is_reported(saved):
    [note] = read_stock_file(saved("stock,make,model,badge", f"1,Kia,Rio,{'long ' * 100}")).notes
    assert note.startswith("1 of 1 values of") and "badge" in note


def test_a_google_vehicle_feed_is_read_as_it_is(saved):
    [row] = read_stock_file(
        saved(
            "vin,id,store_code,price,condition,make,model,year,trim,mileage,link,image_link",
            f"{VIN},A7,P1,10499 USD,Used,TOYOTA,hilux,2019,SR5,1000 miles,https://d.example/7,d.example/7.jpg",
        )
    )
    assert (row.url, row.line) == ("https://d.example/7", 2)
    assert row.car == Car(
        *(2019, "Toyota", "HiLux", "SR5", "used", 10499, "USD"),
        odometer_km=1609,
        vin=VIN,
        stock_number="A7",
        image_url="https://d.example/7.jpg",
    )


@pytest.mark.parametrize(
    "written",
    [
        "19990",
        "$19,990",
        "19 990",
        "19'990.–",
        "19.990,00",
        "19,990.00",
        "19990.000",
        "1.9990E+04",
        "１９９９０",
        "19.990 €",
        "$19,990*",
    ],
)
def test_a_price_is_read_however_it_is_written(car, written):
    assert car("Price", written).price == 19990


@pytest.mark.parametrize(
    ("written", "poa"), [("POA", True), ("Call for price", True), ("-", False), ("0", False)]
)
def test_a_withheld_price_is_told_from_a_missing_one(car, written, poa):
    assert (car("price", written).price, car("price", written).poa) == (None, poa)


@pytest.mark.parametrize(
    ("headings", "values", "expected"),
    [
        ("price", "$25,990 drive away", (25990, "drive_away", None)),
        ("price", "$25,990 No more to pay", (25990, "drive_away", None)),
        ("price", "25990 DA", (25990, "drive_away", None)),
        ("price", "25086 excl. govt. charges", (25086, "excl_charges", 25086)),
        ("Drive Away Price;EGC Price", "25990;25086", (25990, "drive_away", 25086)),
        ("price;Drive Away", "25990;Y", (25990, "drive_away", None)),
        ("price;sale_price", "25990;24990", (24990, None, None)),
        ("price;price_basis", "25086;excl_charges", (25086, "excl_charges", 25086)),
    ],
)
def test_a_price_keeps_its_basis(car, headings, values, expected):
    read = car(headings, values)
    assert (read.price, read.price_basis, read.price_excl_charges) == expected


@pytest.mark.parametrize(
    ("headings", "values", "km"),
    [
        ("Kms", "85,000", 85000),
        ("Odometer", "85 000 km", 85000),
        ("mileage", "85000", 85000),
        ("Mileage (mi)", "1000", 1609),
        ("mileage.value;mileage.unit", "1000;MI", 1609),
        ("odometer_km", "0", 0),
        ("odometer_km", "- / -", None),
    ],
)
def test_an_odometer_comes_out_in_kilometres(car, headings, values, km):
    assert car(headings, values).odometer_km == km


@pytest.mark.parametrize(
    ("headings", "values", "cause"),
    [
        ("price", "19.990", "thousands or decimals"),
        ("price", "$99 per week", "not an asking price"),
        ("price", "4.60E+04", "rounded by a spreadsheet"),
        ("price", "-500", "not an asking price"),
        ("price", "19990 21990", "not one number"),
        ("price", "9" * 400, "too high"),
        ("kms", "85k", "not a distance"),
        ("price;mileage", "9000 USD;85000", "miles or kilometres"),
        ("year", "19", "four digits"),
        ("sold", "maybe", "yes or no"),
    ],
)
def test_a_column_that_is_mostly_in_doubt_is_refused_with_its_cause(car, headings, values, cause):
    with pytest.raises(BadInput, match=f"line 2: .*{cause}"):
        car(headings, values)


@pytest.mark.parametrize(
    ("headings", "values", "name"),
    [
        ("make,model,badge", "Land,Rover,Defender 110", ("Land Rover", "Defender", "110")),
        ("make,model,badge", "Alfa,Romeo,Giulietta", ("Alfa Romeo", "Giulietta", None)),
        ("make,model,badge", "Toyota,Landcruiser,Prado GXL", ("Toyota", "LandCruiser Prado", "GXL")),
        ("title", "2019 Toyota Hilux SR5", ("Toyota", "HiLux", "SR5")),
    ],
)
def test_a_name_is_divided_as_on_a_page(saved, headings, values, name):
    read = read_cars(saved(headings, values))[0].car
    assert (read.make, read.model, read.variant) == name


def test_sold_rows_are_not_stock_and_are_counted(saved):
    path = saved(
        "stock,make,status,price", "1,Kia,Sold,1", "2,Kia,,SOLD", "3,Kia,Deposit taken,1", "4,Kia,Unsold,1"
    )
    stock = read_stock_file(path)
    assert [(row.car.stock_number, row.car.reserved) for row in stock] == [("3", True), ("4", False)]
    assert "2 of 4 rows are marked sold" in stock.notes[-1]
    assert [row.line for row in read_cars(path)] == [2, 3, 4, 5]


def test_what_is_not_understood_is_noted(saved):
    first, second = read_stock_file(saved("stock,make,vin,rego", "1,Kia,12345,1ABC", "2,Kia,-,")).notes
    assert "1 of 2 values of 'vin'" in first
    assert "'rego'" in second


def test_a_url_that_several_cars_share_is_nobodys(saved):
    stock = read_stock_file(saved("stock,make,url", "1,Kia,https://d.example/", "2,Kia,https://d.example/"))
    assert [row.url for row in stock] == [None, None]
    assert "share their URL" in stock.notes[0]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["stock,make", "a1,Kia", "A1,Ford"], "line 2: the stock number 'A1' is on line 3"),
        (["vin,make", f"{VIN},Kia", f"{VIN.lower()},MG"], "line 2: the VIN"),
        (["url,make", "https://d.example/1,Kia", "https://d.example/1,MG"], "line 2: the URL"),
        (["stock,make", "1,Kia", "TBA,Ford", ",MG"], "line 3: it has no valid VIN.* 2 of 3 rows"),
        (["stock,make", "1.23E+11,Kia"], "line 2: .* rounded by a spreadsheet"),
        (["make,model", "Kia,Rio"], "no column named vin"),
        (["stock,price,make", "1,19990,Kia", "2,199"], "line 3: the file stops in mid-row"),
        (["stock,make"], "lists no cars"),
        (["name,url", "A,https://a.example"], "no header"),
    ],
)
def test_a_file_whose_cars_cannot_be_followed_is_refused(saved, lines, cause):
    with pytest.raises(BadInput, match=cause):
        read_stock_file(saved(*lines))


def test_thirteen_thousand_real_listings_are_read_whole(shared_data):
    stock = read_stock_file(shared_data / "prices" / "australia-2023.csv")
    assert len(stock) == 13_387
    assert sum(row.car.poa for row in stock) == 39
    assert sum(row.car.price is None for row in stock) == 42
    assert not {"Land", "Alfa", "Great", "Aston"} & {row.car.make for row in stock}


def test_a_row_that_is_repeated_exactly_counts_once(saved):
    stock = read_stock_file(saved("stock,make,url", *["1,Kia,https://d.example/1"] * 2, "2,MG,"))
    assert [(row.line, row.url) for row in stock] == [(2, "https://d.example/1"), (4, None)]
    assert "1 of 3 cars repeat" in stock.notes[0]


def test_fetched_bytes_are_read_by_what_they_hold():
    book = Workbook()
    for row in (["stock", "make", "price"], ["A1", "Kia", 19990]):
        book.active.append(row)
    book.save(packed := io.BytesIO())
    for data in (packed.getvalue(), "stock\tmake\tprice\nA1\tKia\t19990".encode("utf-16")):
        [row] = parse_stock(data, "https://f.example/stock.csv")
        assert row.car == Car(make="Kia", price=19990, stock_number="A1")
    with pytest.raises(BadInput, match="workbook"):
        parse_stock(packed.getvalue()[:-30], "https://f.example/stock.csv")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\n<!DOCTYPE html>\n<pre>\nstock,make\n1,Kia\n", "web page"),
        (b'{"error": "expired", "price": 1}', "JSON"),
        (b"Service unavailable", "no header"),
        (b"", "empty"),
        (b"stock,make,price\n1,Ki", "mid-row"),
        (b'stock,make,price\n1,Kia,5\n2,Kia,"19,9', "mid-row"),
        (b"stock,make,price\n1,Kia,5\n<b>Fatal error</b> on line 7\n", "line 3"),
        (b"stock,make,price\n1,Kia,5\nError 500\n", "line 3"),
    ],
)
def test_an_error_page_or_a_cut_file_is_never_a_small_stock(data, cause):
    with pytest.raises(BadInput, match=cause) as refusal:
        parse_stock(data, "https://f.example/stock.csv?token=secret")
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("written", ["10231", "10,231", "10 231", "10231.0", "10,231.00", "#10231"])
def test_a_stock_number_survives_a_spreadsheets_number_format(saved, written):
    assert read_stock_file(saved("stock;make", f"{written};Kia"))[0].car.stock_number == "10231"


def test_real_listings_have_families_and_only_their_trucks_are_not_cars(shared_data):
    cars = [row.car for row in read_cars(shared_data / "prices" / "australia-2023.csv")]
    by_engine = [car for car in cars if car.make in ("BMW", "Mercedes-Benz", "Lexus") and car.model]
    classics = {"2002", "190", "420", "560", "MB100"}
    assert {car.model for car in by_engine if re.search(r"\d\d", car.model)} == classics
    assert {car.make for car in cars if "Jolion" in (car.model or "")} == {"GWM"}
    assert all(car.model for car in cars if car.make == "GWM")
    others = [car for car in cars if car.category != "car"]
    assert {(car.category, car.body) for car in others} <= {("truck", None), ("truck", "Ute")}
    assert {car.model for car in others if car.make in ("Nissan", "Mitsubishi")} == {"Atlas", "Fuso"}
    assert {car.model for car in cars if car.make == "Isuzu" and car.category == "car"} == {"D-Max", "MU-X"}
