import pytest

from crawl_assets.model import Car
from crawl_assets.vocabulary.finishing import finished
from crawl_assets.vocabulary.makes import name_key
from crawl_assets.vocabulary.names import name_in
from crawl_assets.vocabulary.search import market_terms, search_terms
from crawl_assets.vocabulary.typed import divided_name
from crawl_assets.vocabulary.values import value_of

FAMILIES = {
    ("BMW", "320i", "M Sport"): ("BMW", "3 Series", "320i M Sport"),
    ("BMW", "M140i", None): ("BMW", "1 Series", "M140i"),
    ("BMW", "5", "M550i xDrive"): ("BMW", "5 Series", "M550i xDrive"),
    ("BMW", "X5 M50d", None): ("BMW", "X5", "M50d"),
    ("Mercedes-Benz", "C200", "Avantgarde"): ("Mercedes-Benz", "C-Class", "C200 Avantgarde"),
    ("Mercedes-Benz", "C", "220d"): ("Mercedes-Benz", "C-Class", "C220d"),
    ("Mercedes-Benz", "C-Class", "C 200"): ("Mercedes-Benz", "C-Class", "C200"),
    ("Mercedes-Benz", "AMG", "C63 S"): ("Mercedes-Benz", "C-Class", "AMG C63 S"),
    ("Mercedes-Benz", "ML350", None): ("Mercedes-Benz", "M-Class", "ML350"),
    ("Mercedes-Benz", "CLA", "250 4Matic"): ("Mercedes-Benz", "CLA", "CLA250 4Matic"),
    ("Lexus", "RX450h", "F Sport"): ("Lexus", "RX", "RX450h F Sport"),
    ("GWM", "Jolion", "Lux"): ("GWM", "Haval Jolion", "Lux"),
    ("GWM", "Haval", "H6 GT Ultra"): ("GWM", "Haval H6GT", "Ultra"),
    ("GWM", "Ute", "Cannon-L"): ("GWM", "Cannon", "Cannon-L"),
}
OWN_FAMILIES = [
    ("BMW", "M3", "Competition"),
    ("BMW", "2002", None),
    ("Mazda", "323", "Astina"),
    ("Mercedes-Benz", "AMG GT", "S"),
    ("Mercedes-Benz", "Sprinter", "314"),
    ("Mercedes-Benz", "MB100", None),
    ("GWM", "X200", None),
]


@pytest.mark.parametrize(
    ("written", "expected"), [*FAMILIES.items(), *zip(OWN_FAMILIES, OWN_FAMILIES, strict=True)]
)
def test_a_model_is_its_family_and_the_badge_is_kept(written, expected):
    car = finished(Car(2019, *written))
    assert (car.make, car.model, car.variant) == expected
    assert finished(car) == car


@pytest.mark.parametrize("title", ["Haval Jolion Lux", "GWM Haval Jolion Lux", "2022 Jolion Lux"])
def test_a_haval_is_one_model_with_or_without_gwm(title):
    car = finished(Car(*name_in(title)[:4]))
    assert (car.make, car.model, car.variant) == ("GWM", "Haval Jolion", "Lux")


def category(title, type_word="", body=None):
    name = name_in(f"2019 {title}") or Car(None, *[*title.split(), None][:2])
    stated = value_of("category", type_word)[1] or "car"
    return finished(Car(2019, name.make, name.model, name.variant, body=body, category=stated)).category


@pytest.mark.parametrize(
    ("title", "type_word", "expected"),
    [
        ("Jayco Starcraft", "", "caravan"),
        ("New Age", "", "caravan"),
        ("Quintrex 481 Fishabout", "", "boat"),
        ("Kenworth T909", "", "truck"),
        ("Isuzu NPR 45-155", "", "truck"),
        ("Honda CBR500R", "", "motorcycle"),
        ("Yamaha MT-07", "", "motorcycle"),
        ("BMW R 1250 GS", "", "motorcycle"),
        ("Suzuki GSX-R750", "", "motorcycle"),
        ("Honda Dio", "Scooter", "motorcycle"),
        ("Yamaha FX", "Jet Ski", "boat"),
        ("Fiat Ducato", "Motorhome", "caravan"),
        ("Zorvan Kestrel", "RV_CAMPER", "caravan"),
        ("Zorvan Kestrel", "Box trailer", "other"),
    ],
)
def test_what_is_not_a_car_has_its_category(title, type_word, expected):
    assert category(title, type_word) == expected


@pytest.mark.parametrize(
    ("title", "type_word", "body"),
    [
        ("Ford F-150", "Truck", "Truck"),
        ("Isuzu D-Max", "Trucks", None),
        ("Toyota HiLux", "Tipper", None),
        ("Toyta Hilux", "Truck", None),
        ("Nissan Caravan", "Caravan", None),
        ("Dodge Grand Caravan", "", None),
        ("Lotus Elise", "", None),
        ("Honda CR-V", "Motorcycle", None),
        ("Honda Jazz", "Cars & Motorcycles", None),
        ("Honda S2000", "", None),
        ("BMW F30 320i", "", None),
        ("Triumph TR6", "", None),
        ("KTM X-Bow", "", None),
        ("Zorvan Kestrel", "car_truck", None),
        ("Zorvan Kestrel", "Truck", "Ute"),
    ],
)
def test_a_car_or_a_ute_is_a_car_whatever_its_seller_calls_it(title, type_word, body):
    assert category(title, type_word, body) == "car"


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [
        ("vw", {"make": "Volkswagen"}),
        ("Merc", {"make": "Mercedes-Benz"}),
        ("chevy", {"make": "Chevrolet"}),
        ("land cruiser", {"make": "Toyota", "model": "LandCruiser"}),
        ("prado", {"make": "Toyota", "model": "LandCruiser Prado"}),
        ("mazda3", {"make": "Mazda", "model": "3"}),
        ("i 30", {"make": "Hyundai", "model": "i30"}),
        ("jolion", {"make": "GWM", "model": "Haval Jolion"}),
        ("79 series", {"make": "Toyota", "model": "LandCruiser", "variant": "79"}),
        ("utes", {"body": "Ute"}),
        ("hatches", {"body": "Hatchback"}),
        ("auto", {"transmission": "Automatic"}),
        ("4 x 4", {"drivetrain": "4WD"}),
        ("used", {"condition": "used"}),
        ("2008", None),
    ],
)
def test_what_buyers_type_has_a_meaning(typed, meaning):
    assert search_terms().get(name_key(typed)) == meaning


def test_a_coast_is_searched_from_its_main_town():
    assert market_terms([])[name_key("Gold Coast")] == {"near": "Southport QLD"}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ((None, "320i", None), ("3 Series", "320i")),
        ((None, "c200", "AMG Line"), ("C-Class", "C200 AMG Line")),
        ((None, "mazda3", None), ("3", None)),
        ((None, "jolion", None), ("Haval Jolion", None)),
        ((None, "323", None), ("323", None)),
        ((None, "hilux sr5", None), ("HiLux", "SR5")),
    ],
)
def test_a_typed_model_is_divided_as_a_listed_one_is(typed, expected):
    assert divided_name(*typed) == expected
