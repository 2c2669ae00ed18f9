from types import SimpleNamespace

import pytest
from sqlalchemy import select

from crawl_assets.listings import vehicles
from crawl_assets.store.tables import unlinked
from tests.dealers import advert


def vehicles_in(watch):
    return len({each["vehicle_id"] for each in watch.listings()})


def test_a_stock_number_links_however_either_site_spells_it(either_watch):
    either_watch.crawled_dealer([advert(1, vin=None, stock="Ab1234")])
    either_watch.crawled_dealer([advert(1, vin=None, stock="AB1234")])
    assert (len(either_watch.listings()), vehicles_in(either_watch)) == (2, 1)


def test_a_listing_that_gains_a_vin_joins_that_vehicle(either_watch):
    either_watch.crawled_dealer([advert(1, stock="M88231")])
    dealer = either_watch.crawled_dealer([advert(1, vin=None)])
    assert vehicles_in(either_watch) == 2
    dealer.cars[dealer.path(1)] = advert(1)
    either_watch.daily_rotation()
    assert (len(either_watch.listings()), vehicles_in(either_watch)) == (2, 1)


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
