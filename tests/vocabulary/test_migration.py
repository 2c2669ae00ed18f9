from importlib import import_module

from sqlalchemy import select

from crawl_assets.boards.snapshot import take_snapshot
from crawl_assets.boards.watches.news import record_news
from crawl_assets.boards.watches.saved import Watch, add_watch, saved_watches
from crawl_assets.store.tables import listings, publications
from crawl_assets.store.tables.publishing import watch_cars, watch_news

MIGRATION = import_module("crawl_assets.store.migrations.versions.0005_vocabulary")
CARS = {
    "320i": ("BMW", "320i", "M Sport"),
    "330i": ("BMW", "330i", None),
    "series": ("BMW", "3 Series", "320i"),
    "c200": ("Mercedes-Benz", "C200", None),
    "jolion": ("Haval", "Jolion", "Lux"),
    "tank": ("GWM", "Tank 300", None),
    "323": ("Mazda", "323", None),
}
WATCHES = {  # its filters, and the cars that it has afterwards
    "badge": ({"model": "320i"}, {"320i", "series"}),
    "trim": ({"make": "BMW", "model": "320i", "badge": "M Sport"}, {"320i"}),
    "family": ({"model": "3 Series"}, {"320i", "330i", "series"}),
    "cheap": ({"model": "3 Series", "max_price": 1000}, set()),
    "haval": ({"make": "Haval"}, {"jolion"}),
    "gwm": ({"make": "GWM"}, {"jolion", "tank"}),
    "mazda": ({"model": "323"}, {"323"}),
    "awaited": ({"model": "E250"}, set()),
}


def news(market):
    record_news(market.database, take_snapshot(market.database, market.now))
    with market.database.write() as connection:
        told = connection.scalars(select(watch_news.c.watch_id)).all()
        connection.execute(watch_news.delete())
    return sorted(told)


def test_stored_cars_and_watches_follow_the_families_and_nothing_is_announced_anew(either_market):
    market = either_market
    for name, (make, model, variant) in CARS.items():
        market.car(name, make=make, model=model, variant=variant)
    market.car("caravan", make="Jayco", model="Starcraft")
    with market.database.write() as connection:
        for name, (filters, _) in WATCHES.items():
            add_watch(connection, Watch(name, name, filters, market.ago(9)))
        connection.execute(publications.insert(), {"board": "yards", "at": market.ago(1), "rows": 1})
    assert news(market)
    market.car("just in", make="Mercedes-Benz", model="E250", variant=None, age=0.1)

    with market.database.write() as connection:
        MIGRATION.rename_cars(connection)

    assert news(market) == ["awaited"]
    with market.database.read() as connection:
        stored = {car.id: car for car in connection.execute(select(listings))}
        matches = set(connection.execute(select(watch_cars.c.watch_id, watch_cars.c.listing_id)))
        assert saved_watches(connection)[1].filters == {"model": "3 Series", "badge": "320i"}
    expected = {(watch, car) for watch, (_, cars) in WATCHES.items() for car in cars}
    assert matches == expected | {("awaited", "just in")}
    assert (stored["c200"].model, stored["c200"].variant) == ("C-Class", "C200")
    assert (stored["jolion"].make, stored["jolion"].model) == ("GWM", "Haval Jolion")
    assert {name for name, car in stored.items() if car.category != "car"} == {"caravan"}
