from dataclasses import replace

import pytest

from crawl_assets.listings.identity import are_different, is_replacement
from crawl_assets.model import Car

VIN, OTHER_VIN = "JTNBA3HK70J104729", "JTNBA3HK70J558213"
BARE = Car(year=2019, make="Toyota", model="Corolla", odometer_km=60_000, price=21_000, colour="White")
STOCKED = replace(BARE, stock_number="U100")
FULL = replace(STOCKED, vin=VIN)


@pytest.mark.parametrize(
    ("old", "change", "different"),
    [
        (FULL, {"vin": OTHER_VIN}, False),
        (FULL, {"vin": OTHER_VIN, "odometer_km": 64_000}, True),
        (FULL, {"vin": OTHER_VIN, "year": 2018}, True),
        (FULL, {"year": 2018, "odometer_km": 6_000}, False),
        (FULL, {"year": 2018, "odometer_km": 6_000, "stock_number": "U7"}, True),
        (FULL, {"vin": None, "price": 19_000}, False),
        (FULL, {"make": "Ford", "model": "Focus"}, True),
        (STOCKED, {"odometer_km": 160_000}, False),
        (STOCKED, {"model": "Camry", "year": 2012}, True),
        (STOCKED, {"stock_number": "U101", "price": 19_000}, False),
        (STOCKED, {"stock_number": "U101", "odometer_km": 61_500}, True),
        (BARE, {"price": 15_000, "odometer_km": 60_400}, False),
        (BARE, {"model": "Corolla Hatch", "colour": "Pearl White"}, False),
        (BARE, {"year": 2020}, False),
        (BARE, {"year": 2015}, True),
        (BARE, {"price": 15_000, "odometer_km": 130_000}, True),
        (replace(BARE, model="320i"), {"model": "3 Series", "variant": "320i Sport"}, False),
        (replace(BARE, make="Haval", model="Jolion"), {"make": "GWM", "model": "Haval Jolion"}, False),
        (BARE, {"model": "Camry", "variant": "Ascent"}, True),
        (BARE, {"model": None, "odometer_km": None}, False),
    ],
)
def test_a_correction_is_the_same_car_and_a_replacement_is_not(old, change, different):
    assert is_replacement(old, replace(old, **change)) is different


@pytest.mark.parametrize(
    ("old", "change", "different"),
    [
        (FULL, {"vin": VIN[:-1] + "8"}, False),
        (FULL, {"vin": VIN[:-1] + "8", "stock_number": "U101"}, True),
        (FULL, {"vin": OTHER_VIN}, True),
        (FULL, {"year": 2018}, False),
        (FULL, {"year": 2018, "stock_number": "U101"}, True),
        (replace(STOCKED, odometer_km=2_350), {"stock_number": "U101"}, True),
        (STOCKED, {"stock_number": "U101"}, True),
        (replace(STOCKED, odometer_km=61_237), {"stock_number": "U101"}, False),
    ],
)
def test_it_takes_more_to_join_cars_at_two_addresses(old, change, different):
    assert are_different(old, replace(old, **change)) is different
