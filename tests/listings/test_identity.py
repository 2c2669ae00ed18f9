from dataclasses import replace

import pytest

from crawl_assets.listings.identity import are_different
from crawl_assets.model import Car

VIN, OTHER_VIN = "JTNBA3HK70J104729", "JTNBA3HK70J558213"
BARE = Car(year=2019, make="Toyota", model="Corolla", odometer_km=60_000, price=21_000, colour="White")
STOCKED = replace(BARE, stock_number="U100")
FULL = replace(STOCKED, vin=VIN)


@pytest.mark.parametrize(
    ("old", "change", "different"),
    [
        (FULL, {"vin": OTHER_VIN}, True),
        (FULL, {"year": 2018, "odometer_km": 6_000, "stock_number": "U7"}, False),
        (FULL, {"vin": None, "price": 19_000}, False),
        (FULL, {"make": "Ford", "model": "Focus"}, True),
        (STOCKED, {"odometer_km": 160_000}, False),
        (STOCKED, {"model": "Camry", "year": 2012}, True),
        (STOCKED, {"stock_number": "U101"}, False),
        (STOCKED, {"stock_number": "U101", "odometer_km": 61_500}, True),
        (BARE, {"price": 15_000, "odometer_km": 60_400}, False),
        (BARE, {"model": "Corolla Hatch", "colour": "Pearl White"}, False),
        (BARE, {"year": 2020}, False),
        (BARE, {"year": 2015}, True),
        (BARE, {"price": 15_000, "odometer_km": 130_000}, True),
        (BARE, {"model": None, "odometer_km": None}, False),
    ],
)
def test_a_correction_is_the_same_car_and_a_replacement_is_not(old, change, different):
    assert are_different(old, replace(old, **change)) is different
