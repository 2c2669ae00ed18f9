import gzip
import io
import json
import zipfile
from datetime import UTC, datetime

import pytest

from crawl_assets.feeds.reading import parse_stock, read_stock_file
from crawl_assets.model import Car
from resources.errors import BadInput

TODAY = datetime(2027, 3, 15, tzinfo=UTC)
RIO = Car(2019, "Kia", "Rio", price=19990, currency="AUD", odometer_km=85000, stock_number="A1")
CSV = b"id,year,make,model,price,mileage\nA1,2019,Kia,Rio,19990 AUD,85000 km\n"
CELLS = [line.split(",") for line in CSV.decode().splitlines()]
GOOGLE = "<g:id>A1</g:id><g:year>2019</g:year><g:brand>Kia</g:brand><g:model>Rio</g:model><g:price>19990 AUD</g:price><g:mileage>85000 km</g:mileage>"  # noqa: E501
META = """<listing><vehicle_id>A1</vehicle_id><year>2019</year><make>Kia</make><model>Rio</model>
    <description>Tidy & cheap&nbsp;<![CDATA[ & more]]></description><price>19990 AUD</price>
    <mileage><value>85000</value><unit>KM</unit></mileage></listing>"""
RECORD = {"id": "A1", "year": 2019, "make": "Kia", "model": "Rio", "price": 19990, "currency": "AUD"}


def zipped(**files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name.replace("_", "."), content)
    return packed.getvalue()


def marked_up(row, cell):
    return "".join(row.format("".join(map(cell.format, cells))) for cells in CELLS)


def stock(content):
    return parse_stock(content.encode() if isinstance(content, str) else content, "stock", TODAY)


FORMATS = {
    "gzip": gzip.compress(CSV),
    "zip": zipped(stock_csv=CSV, A1_jpg=b"\xff\xd8", readme_txt="Our stock"),
    "rss": f'<rss xmlns:g="urn:g"><channel><title>Yard</title><link>https://y.example/</link><item>{GOOGLE}</item></channel></rss>',
    "atom": f'\n<?xml version="1.0"?><feed xmlns="urn:a" xmlns:g="urn:g"><entry>{GOOGLE}</entry></feed>',
    "meta": f"<listings><title>Yard</title>{META}</listings>",
    "packed utf-16": gzip.compress(f"<listings>{META}</listings>".encode("utf-16")),
    "attributes": '<stock><car id="A1" year="2019" make="Kia" model="Rio"><pricing>'
    '<price currency="AUD">19990</price></pricing><odometer unit="km">85000</odometer></car></stock>',
    "json": json.dumps({"vehicles": [RECORD | {"mileage": {"value": 85000, "unit": "KM"}}]}),
    "json lines": "\n".join(json.dumps(RECORD | {"mileage": "85000 km"}) for _ in range(2)),
    "html as xls": f"<html><body><table>{marked_up('<tr>{}</tr>', '<td>{}</td>')}</table></body></html>",
    "xml as xls": '<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">'
    f"<Worksheet><Table>{marked_up('<Row>{}</Row>', '<Cell><Data>{}</Data></Cell>')}</Table></Worksheet>"
    "</Workbook>",
}


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_gives_the_same_car(kind):
    assert [row.car for row in stock(FORMATS[kind])] == [RIO]


@pytest.mark.parametrize("kind", FORMATS)
def test_a_file_of_any_format_that_was_cut_off_is_refused(kind):
    with pytest.raises(BadInput):
        stock(FORMATS[kind][:-25])


REFUSED = {
    "entities": '<!DOCTYPE a [<!ENTITY b "c">]><listings><listing><make>&b;</make></listing></listings>',
    "lists no cars": "<rss><channel><title>Yard</title><link>https://y.example/</link></channel></rss>",
    "is JSON, but lists no cars": "[]",
    "well-formed XML": "<a>" * 5000,
    "well-formed JSON": '{"a":' * 5000,
    "web page": FORMATS["html as xls"].replace("<body>", '<body><a href="/stock">All our cars</a>'),
    "Pack one file": zipped(new_csv=CSV, used_csv=CSV),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_no_stock_file_is_refused_with_its_cause(cause):
    with pytest.raises(BadInput, match=cause):
        stock(REFUSED[cause])


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped(stock_csv=data)])
def test_a_packed_file_may_not_unpack_past_the_limit(pack, monkeypatch):
    monkeypatch.setattr("crawl_assets.tabular.files.LARGEST_FILE", 2**20)
    with pytest.raises(BadInput, match="unpacks to over 1 MB"):
        stock(pack(CSV * 50_000))


def test_cars_are_found_inside_each_dealer_of_a_group():
    cars = [f'<vehicle stock="{number}" make="Kia" model="Rio" price="900"/>' for number in range(4)]
    dealers = [f'<dealer id="{at}"><city>Perth</city>{cars[at]}{cars[at + 1]}</dealer>' for at in (0, 2)]
    assert len(stock(f"<group>{''.join(dealers)}</group>")) == 4


def test_metas_columns_are_read():
    rows = stock(
        "vehicle_id,make,status,availability,condition,state_of_vehicle,address.city,address.region,drivetrain,"
        "vehicle_type,image[0].url,image[1].url,image[2].url\n"
        "1,Kia,active,AVAILABLE,EXCELLENT,USED,Perth,WA,FOUR_WD,car_truck,https://y.example/1.jpg,,\n"
        "2,Kia,active,NOT_AVAILABLE,GOOD,USED,Perth,WA,FWD,car_truck,,,\n"
        "3,Zorvan,active,AVAILABLE,GOOD,NEW,Perth,WA,,RV_CAMPER,,,\n"
    )
    kia, camper = (row.car for row in rows)
    assert (kia.condition, kia.location, kia.drivetrain) == ("used", "Perth, WA", "4WD")
    assert (kia.image_url, kia.category, camper.category) == ("https://y.example/1.jpg", "car", "caravan")


def test_an_address_in_one_cell_gives_only_its_town():
    [row] = stock("id;make;address\n1;Kia;{addr1: '1 Main St', city: 'Perth', region: 'WA'}\n")
    assert row.car.location == "Perth, WA"


@pytest.mark.parametrize(
    ("kind", "basis"),
    [
        ("drive_away_price", "drive_away"),
        ("estimated_drive_away_price", "drive_away"),
        ("excluding_government_charges_price", "excl_charges"),
        ("No more to pay", "drive_away"),
    ],
)
def test_googles_columns_are_read(kind, basis):
    [row] = stock(
        "id\tbrand\tprice\tvehicle_price_type\tengine\tlink_template\n"
        f"1\tKia\t19990 AUD\t{kind}\tdiesel\thttps://y.example/1?store={{store_code}}\n"
    )
    assert (row.url, row.car.price_basis) == ("https://y.example/1", basis)
    assert (row.car.fuel, row.car.engine) == ("Diesel", None)


@pytest.mark.parametrize(
    ("dates", "price"),
    [
        ("2027-03-01T00:00+0800/2027-03-31T23:59+0800", 900),
        ("2027-03-01/2027-03-15", 900),
        ("", 900),
        ("2027-02-01T00:00Z/2027-02-28T00:00Z", 1000),
        ("2027-04-01/2027-04-30", 1000),
    ],
)
def test_a_sale_price_counts_only_within_its_dates(dates, price):
    [row] = stock(f"id,make,price,sale_price,sale_price_effective_date\n1,Kia,1000,900,{dates}\n")
    assert row.car.price == price


def test_a_page_of_search_results_proves_no_absence():
    assert stock(json.dumps({"total": 30, "hits": [RECORD]})).may_hold("", Car(stock_number="B2"))
    assert not stock(json.dumps({"total": 1, "hits": [RECORD]})).may_hold("", Car(stock_number="B2"))


def test_a_json_value_that_is_no_number_costs_only_itself():
    rows = stock(json.dumps([RECORD | {"price": float("nan")}, RECORD | {"id": "B2"}]))
    assert [row.car.price for row in rows] == [None, 19990]


def test_a_json_cars_nested_link_and_sale_are_followed():
    def offered(number, availability):
        offer = {"url": f"https://y.example/{number}", "availability": f"https://schema.org/{availability}"}
        return RECORD | {"id": number, "offers": offer}

    rows = stock(json.dumps([offered(1, "InStock"), offered(2, "SoldOut")]))
    assert [row.url for row in rows] == ["https://y.example/1"]


def test_a_cars_own_values_come_before_those_of_its_parts():
    parts = {"details": {"id": "X"}, "prices": [{"price": 99, "frequency": "weekly"}]}
    [row] = stock(json.dumps([parts | RECORD]))
    assert (row.car.stock_number, row.car.price) == ("A1", 19990)


def test_no_object_in_a_list_of_cars_is_lost_unsaid():
    home = {"url": "https://y.example/"}
    records = [RECORD | home, RECORD | home | {"id": "B2"}, {"id": "C3", "price": "Soon"}, {"make": "MG"}]
    rows = stock(json.dumps(records))
    assert [row.car.stock_number for row in rows] == ["A1", "B2", "C3"]
    assert [row.line for row in rows.skipped] == [4]
    assert "on record 3" in rows.notes[0]


def manifest(folder):
    return [json.loads(line) for line in (folder / "manifest.jsonl").read_text().splitlines()]


def test_each_reported_import_is_right(shared_data):
    cases = [case for case in manifest(shared_data / "reported") if case["command"] == "listings import"]
    assert len(cases) >= 9
    for case in cases:
        rows = read_stock_file(shared_data / "reported" / case["file"], TODAY)
        for row, expected in zip(rows, case["expect"]["cars"], strict=True):
            assert {field: getattr(row.car, field) for field in expected} == expected, case["file"]


def test_real_feeds_are_read_whole(shared_data):
    for case in manifest(shared_data / "feeds"):
        data = (shared_data / "feeds" / case["file"]).read_bytes()
        rows = parse_stock(data, "https://y.example/feed", TODAY)
        assert (len(rows), rows.skipped) == (case["cars"] - data.count(b">SOLD<"), []), case["file"]
        for row, expected in zip(rows, case["first_cars"], strict=False):
            car, url = row.car, expected["url"]
            assert (car.year, car.make, car.price, car.vin) == tuple(
                expected[field] for field in ("year", "make", "price", "vin")
            )
            assert f"{car.model} {car.variant}".lower().startswith(expected["model"].lower())
            in_km = {"mi": 1.609344, "km": 1}.get(expected["odometer_unit"])
            assert car.odometer_km == (in_km and round(expected["odometer"] * in_km))
            assert row.url == (f"https://y.example{url}" if url and url.startswith("/") else url)


def test_a_cars_body_in_xml_does_not_make_the_file_a_web_page():
    (row,) = stock("<cars><car><id>A1</id><make>Kia</make><model>Rio</model><body>Ute</body></car></cars>")
    assert row.car.body == "Ute"


@pytest.mark.parametrize(
    ("prices", "price", "basis"),
    [
        ({"weekly": 89, "egc": 19990}, 19990, "excl_charges"),
        ({"was": 22990, "Drive Away": 19990}, 19990, "drive_away"),
        ({"retail": 19990}, 19990, None),
        ({"number": 19990}, 19990, None),
        ({"weekly": 89}, None, None),
    ],
)
def test_an_xml_price_is_read_by_its_type(prices, price, basis):
    parts = "".join(f'<price type="{kind}">{amount}</price>' for kind, amount in prices.items())
    (row,) = stock(f"<cars><car><id>A1</id><make>Kia</make><model>Rio</model>{parts}</car></cars>")
    assert (row.car.price, row.car.price_basis) == (price, basis)


def test_an_empty_file_gets_one_line(caplog):
    with pytest.raises(BadInput, match="is empty"):
        stock(b"")
    assert not caplog.records
