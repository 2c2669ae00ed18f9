"""Writes listings and events straight into a store, dated in days before now."""

import random
from datetime import timedelta
from itertools import count

from crawl_assets.boards.publishing import board_rows, publish
from crawl_assets.store.tables import events, listings, sources

NEW_PRICES = {("Toyota", "HiLux"): 60_000, ("Toyota", "Corolla"): 32_000, ("Mazda", "CX-5"): 42_000}
BADGES = {"Base": 0.9, "Sport": 1.0, "Luxury": 1.2}


def fair_price(make="Toyota", model="HiLux", variant="Sport", year=2019, odometer_km=80_000):
    return round(
        NEW_PRICES[make, model] * BADGES[variant] * 0.93 ** (2025 - year) * 0.85 ** (odometer_km / 1e5)
    )


def ordinary_cars(how_many, seed=1, scatter=0.05):
    """Cars whose prices scatter around `fair_price`."""
    chance = random.Random(seed)
    for _ in range(how_many):
        make, model = chance.choice(list(NEW_PRICES))
        car = {"make": make, "model": model, "variant": chance.choice(list(BADGES))}
        car |= {"year": chance.randint(2012, 2024), "odometer_km": chance.randint(5_000, 200_000)}
        yield car | {"price": round(fair_price(**car) * chance.lognormvariate(0, scatter))}


class Market:
    def __init__(self, database, settings):
        self.database, self.settings = database, settings
        self.now = settings.clock.now()
        self._sources, self._numbers, self._source_of = {}, count(1), {}

    def ago(self, days):
        return self.now - timedelta(days=days)

    def day(self, days_ago):
        """The local date, as a trend's periods have it."""
        return self.ago(days_ago).astimezone(self.settings.timezone).date()

    def source(self, key, **fields):
        if key not in self._sources:
            row = {"key": key, "name": key.title(), "url": f"https://{key}.example/", "kind": "dealer"}
            row |= {"added_at": self.ago(400), "enabled_at": self.ago(400)} | fields
            with self.database.write() as connection:
                self._sources[key] = connection.execute(sources.insert(), row).inserted_primary_key[0]
        return self._sources[key]

    def car(self, name=None, **fields):
        return self.cars([{"id": name} | fields if name else fields])[0]

    def cars(self, described):
        rows = [self._listing(**fields) for fields in described]
        with self.database.write() as connection:
            connection.execute(listings.insert(), rows)
        return [row["id"] for row in rows]

    def gone(self, name=None, *, days_ago=1, evidence="404 Not Found", **fields):
        ended = {"ended_at": self.ago(days_ago), "last_seen": self.ago(days_ago + 0.2)}
        name = self.car(name, status="delisted", **ended | fields)
        self.event(name, "delisted", days_ago, evidence=evidence, last_alive_at=ended["last_seen"])
        return name

    def lapsed(self, name=None, *, days_ago=1, **fields):
        return self.car(
            name, status="lapsed", ended_at=self.ago(days_ago), last_seen=self.ago(days_ago + 14), **fields
        )

    def event(self, listing, kind, days_ago, **fields):
        row = {"listing_id": listing, "source_id": self._source_of[listing], "url": "", "evidence": ""}
        with self.database.write() as connection:
            connection.execute(events.insert(), row | {"kind": kind, "at": self.ago(days_ago)} | fields)

    def repriced(self, listing, days_ago, previous_price, price):
        self.event(listing, "listed", days_ago + 0.001, price=previous_price)
        self.event(listing, "price_changed", days_ago, previous_price=previous_price, price=price)

    def publish(self, *names):
        return publish(self.database, self.settings, *([names] if names else []))

    def board(self, name):
        return list(board_rows(self.database, self.settings, name))

    def ids(self, name):
        return [row["listing_id"] for row in self.board(name)]

    def _listing(self, source="north", age=40, **fields):
        name = fields.get("id") or f"car-{next(self._numbers)}"
        self._source_of[name] = self.source(source)
        return {
            **{column.name: getattr(column.default, "arg", None) for column in listings.c},
            **{"id": name, "vehicle_id": name, "source_id": self._source_of[name], "found_in_pass": 0},
            **{"url": f"https://{source}.example/{name}", "status": "live", "first_seen": self.ago(age)},
            **{"last_seen": self.now, "last_read_at": self.now, "currency": "AUD", "price": 30_000},
            **{"year": 2019, "make": "Toyota", "model": "HiLux", "variant": "Sport", "odometer_km": 80_000},
            **fields,
        }
