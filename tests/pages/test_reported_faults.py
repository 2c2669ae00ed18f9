"""Faults that other crawlers have had in reading pages."""

from crawl_assets.pages.reader import read_page
from tests.pages.making import PRICE, SPECS, hilux, json_ld, read


def test_a_raw_line_break_in_a_json_ld_string_loses_nothing():
    reading = read(json_ld('{"@type":"Car","description":"One owner\nTwo keys","offers":{"price":8450}}'))
    assert (reading.verdict, reading.car.price) == ("vehicle", 8450)


def test_json_ld_escaped_as_html_is_read():
    reading = read(json_ld("{&quot;@type&quot;:&quot;Car&quot;,&quot;name&quot;:&quot;Kia Rio&quot;}"))
    assert (reading.verdict, reading.car.make, reading.car.model) == ("vehicle", "Kia", "Rio")


def test_an_entity_inside_valid_json_ld_does_not_break_it():
    assert read(json_ld(hilux(description="17&quot; alloys"))).car.price == 45990


def test_three_digits_after_a_dot_are_decimals_in_data_and_thousands_in_german():
    assert read(json_ld(hilux(offers={"price": "18500.000"}))).car.price == 18500
    assert read("<h1>2019 VW Golf</h1><p>18.500 €</p>").car.price == 18500


def test_an_apostrophe_groups_thousands():
    for shown in ("CHF 27'400.–", "CHF 27’400"):
        car = read(f"<h1>2019 VW Golf</h1><p>{shown}</p>").car
        assert (car.price, car.currency) == (27400, "CHF")


def test_a_charset_stated_only_in_the_page_is_obeyed():
    markup = '<meta charset="windows-1252"><h1>2014 Citroën C4 Séduction</h1><p>€9.000</p>'
    car = read_page(markup.encode("cp1252")).car
    assert (car.make, car.variant, car.price, car.currency) == ("Citroen", "Séduction", 9000, "EUR")


def test_the_headers_charset_and_a_byte_order_mark_are_obeyed():
    markup = f'<meta charset="utf-8"><h1>2014 Citroën C4 Séduction</h1>{PRICE}{SPECS}'
    assert read_page(markup.encode("latin-1"), charset="iso-8859-1").car.variant == "Séduction"
    assert read_page(markup.encode("utf-16")).car.variant == "Séduction"


def test_a_page_whose_embedded_json_has_vanished_is_unreadable_and_not_sold():
    reading = read_page(
        b'<script>self.__next_f.push([1,""])</script>', "https://dealer.example/2019-kia-rio-7"
    )
    assert (reading.verdict, reading.kind) == ("not_vehicle", "needs_browser")


def test_a_missing_cars_page_gives_no_price_from_its_banner():
    reading = read_page(b"<title>Vehicle not found</title><p>$750 trade-in bonus</p>")
    assert (reading.verdict, reading.evidence, reading.car) == ("sold", "Vehicle not found", None)
