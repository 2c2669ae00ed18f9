from dataclasses import replace

import pytest

from crawl_assets.listings.identity import are_different
from crawl_assets.listings.vehicles import Candidate, vehicle_ids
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


@pytest.mark.parametrize(
    ("cars", "groups"),
    [
        ([FULL, replace(BARE, vin=VIN, odometer_km=90_000)], [0, 0]),
        ([STOCKED, replace(STOCKED, odometer_km=60_500), FULL], [0, 0, 0]),
        ([STOCKED, replace(STOCKED, stock_number="u100")], [0, 0]),
        ([STOCKED, replace(STOCKED, odometer_km=75_000)], [0, 1]),
        ([STOCKED, replace(STOCKED, odometer_km=None)], [0, 1]),
        ([STOCKED, replace(STOCKED, year=2020)], [0, 1]),
        ([FULL, STOCKED, replace(FULL, vin=OTHER_VIN)], [0, 1, 2]),
        ([FULL, replace(FULL, make="Ford", model="Focus")], [0, 1]),
        ([BARE, BARE], [0, 1]),
    ],
)
def test_listings_share_a_vehicle_by_vin_or_by_stock_number_and_odometer(cars, groups):
    ids = list(vehicle_ids(Candidate(str(number), car) for number, car in enumerate(cars)).values())
    assert [ids.index(each) for each in ids] == groups
