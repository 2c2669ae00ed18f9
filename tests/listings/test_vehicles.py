import sqlite3
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
from sqlalchemy import select

from crawl_assets.listings import vehicles
from crawl_assets.listings.linking import Candidate, vehicle_ids
from crawl_assets.model import Car
from crawl_assets.store.opening import open_store
from crawl_assets.store.tables import listings, unlinked
from tests.dealers import advert
from tests.store.stored_formats import dump_of

VIN, OTHER_VIN = "JTNBA3HK70J104729", "JTNBA3HK70J558213"
BARE = Car(year=2019, make="Toyota", model="Corolla", variant="Ascent", odometer_km=60_123)
STOCKED = replace(BARE, stock_number="U100")
FULL = replace(STOCKED, vin=VIN)


def linked(candidates):
    """For each listing, the place of the first that has its vehicle."""
    ids = list(vehicle_ids(candidates).values())
    return [ids.index(each) for each in ids]


@pytest.mark.parametrize(
    ("cars", "expected"),
    [
        ([FULL, replace(BARE, vin=VIN, odometer_km=63_000, model="Corolla Hatch")], [0, 0]),
        ([FULL, replace(BARE, vin=VIN, odometer_km=90_000)], [0, 1]),
        ([FULL, replace(BARE, vin=VIN, year=2020)], [0, 1]),
        ([FULL, replace(FULL, make="Ford", model="Focus")], [0, 1]),
        ([FULL, replace(BARE, vin=VIN, year=2015), STOCKED], [0, 1, 0]),
        ([STOCKED, replace(STOCKED, odometer_km=60_500), FULL], [0, 0, 0]),
        ([STOCKED, replace(STOCKED, stock_number="u100")], [0, 0]),
        ([STOCKED, replace(STOCKED, odometer_km=75_000)], [0, 1]),
        ([STOCKED, replace(STOCKED, odometer_km=None)], [0, 1]),
        ([STOCKED, replace(STOCKED, year=2020)], [0, 1]),
        ([FULL, STOCKED, replace(FULL, vin=OTHER_VIN)], [0, 1, 2]),
        ([BARE, BARE], [0, 1]),
    ],
)
def test_listings_share_a_vehicle_by_a_vin_that_is_not_pasted_or_by_stock_number(cars, expected):
    assert linked([Candidate(str(number), car, number) for number, car in enumerate(cars)]) == expected


@pytest.mark.parametrize(
    ("branches", "expected"),
    [
        ([(1, FULL), (2, BARE), (3, replace(BARE, stock_number="N100"))], [0, 0, 0]),
        ([(1, BARE), (1, BARE)], [0, 1]),
        ([(1, BARE), (1, BARE), (2, BARE), (2, BARE)], [0, 1, 0, 1]),
        ([(1, FULL), (2, replace(BARE, vin=OTHER_VIN))], [0, 1]),
        ([(1, BARE), (2, replace(BARE, odometer_km=60_124))], [0, 1]),
        ([(1, BARE), (2, replace(BARE, variant="ZR"))], [0, 1]),
        ([(1, replace(BARE, odometer_km=1000)), (2, replace(BARE, odometer_km=1000))], [0, 1]),
    ],
)
def test_within_a_group_the_exact_odometer_links_across_branches(branches, expected):
    candidates = [Candidate(str(n), car, branch, "acme") for n, (branch, car) in enumerate(branches)]
    assert linked(candidates) == expected


def vehicles_in(watch):
    return len({each["vehicle_id"] for each in watch.listings()})


@pytest.mark.parametrize("spellings", [("Ab1234", "AB1234"), ("0012345", "12345")])
def test_a_stock_number_links_however_either_site_spells_it(either_watch, spellings):
    for stock in spellings:
        either_watch.crawled_dealer([advert(1, vin=None, stock=stock)])
    assert (len(either_watch.listings()), vehicles_in(either_watch)) == (2, 1)


def test_a_listing_that_gains_a_vin_joins_that_vehicle(either_watch):
    either_watch.crawled_dealer([advert(1, stock="M88231")])
    dealer = either_watch.crawled_dealer([advert(1, vin=None)])
    assert vehicles_in(either_watch) == 2
    dealer.cars[dealer.path(1)] = advert(1)
    either_watch.daily_rotation()
    assert (len(either_watch.listings()), vehicles_in(either_watch)) == (2, 1)


def test_a_vin_pasted_on_five_cars_links_none_and_a_true_one_still_links(either_watch):
    pasted = [advert(4 * n, vin=VIN, year=2015 + n) for n in range(5)]
    dealer = either_watch.crawled_dealer([pasted[0], advert(1)])
    either_watch.crawled_dealer([advert(1, stock="M1"), replace(pasted[0], stock="M2")])
    assert vehicles_in(either_watch) == 2
    for each in pasted[1:]:
        dealer.add(each)
    either_watch.deep()
    assert (len(either_watch.listings()), vehicles_in(either_watch)) == (8, 7)


def test_cars_that_the_first_format_linked_by_a_pasted_vin_are_parted(settings):
    settings.home.mkdir()
    with closing(sqlite3.connect(settings.home / "yardwatch.db")) as old:
        old.executescript(dump_of("0001").read_text("utf-8"))
        old.executescript(f"UPDATE listings SET vin = '{VIN}', vehicle_id = 'one';")
    with open_store(settings) as database:
        vehicles.link_vehicles(database)
        with database.read() as connection:
            assert len(set(connection.scalars(select(listings.c.vehicle_id)))) == 5


def test_listings_left_unlinked_by_a_dead_pass_are_linked_by_the_next(either_watch, monkeypatch):
    with monkeypatch.context() as dying:
        dying.setattr(vehicles, "_candidates", lambda _: 1 / 0)
        for _ in range(2):
            either_watch.dealer([advert(1, vin=None)])
        with pytest.raises(ZeroDivisionError):
            either_watch.deep()
    assert vehicles_in(either_watch) == 2
    either_watch.deep()
    assert vehicles_in(either_watch) == 1


@pytest.mark.parametrize("either_settings", ["postgres"], indirect=True)  # SQLite's writers take turns
def test_a_listing_saved_during_linking_waits_for_the_next(either_store, monkeypatch):
    def save(listing_id):
        with either_store.write() as connection:
            vehicles.link_later(connection, [SimpleNamespace(id=listing_id)], is_new=True)
        return []

    save("before")
    monkeypatch.setattr(vehicles, "_candidates", lambda _: save("during"))
    vehicles.link_vehicles(either_store)
    with either_store.read() as connection:
        assert connection.scalars(select(unlinked.c.listing_id)).all() == ["during"]
