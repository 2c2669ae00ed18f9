"""Scripted dealers on loopback, and an installation that crawls them on a clock that tests move."""

import hashlib
import json
import re
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import timedelta
from html import escape

from sqlalchemy import select

from crawl_assets.cadence import DEEP, ROTATION
from crawl_assets.crawl.plan import Work
from crawl_assets.crawl.run_pass import crawl
from crawl_assets.integrity.rules import evaluate
from crawl_assets.listings.lapse import lapse
from crawl_assets.listings.queries import event_rows, listing_rows
from crawl_assets.store import tables
from tests.webserver import Response, serving

MODELS = (("Toyota", "Corolla"), ("Mazda", "CX-5"), ("Ford", "Ranger"), ("Kia", "Cerato"))


@dataclass
class Advert:
    number: int
    year: int
    make: str
    model: str
    price: int | None
    km: int
    vin: str | None
    stock: str | None
    basis: str = ""

    def html(self, banner=""):
        data = {
            "@context": "https://schema.org",
            "@type": "Car",
            "name": f"{self.year} {self.make} {self.model}",
            "vehicleModelDate": self.year,
            "brand": self.make,
            "model": self.model,
            "vehicleIdentificationNumber": self.vin,
            "sku": self.stock,
            "mileageFromOdometer": {"value": self.km, "unitCode": "KMT"},
            "offers": {"price": self.price, "priceCurrency": "AUD", "availability": "InStock"},
        }
        price = f"${self.price:,} {self.basis}" if self.price else "Price on application"
        return (
            f'<title>{data["name"]}</title><script type="application/ld+json">{json.dumps(data)}</script>'
            f'<main>{banner}<h1>{data["name"]}</h1><p class="price">{price}</p></main>'
        )


def advert(number, **changes):
    make, model = MODELS[number % len(MODELS)]
    vin, stock = f"JTNBA3HK70J{104_729 + 37 * number}", f"U{5000 + number}"
    usual = Advert(
        number,
        2015 + number % 8,
        make,
        model,
        20_000 + number * 10,
        40_000 + number * 3_001 % 300_000,
        vin,
        stock,
    )
    return replace(usual, **changes)


class Dealer:
    """`cars` maps a path to its advert. `index` is the sitemap's paths, which a test may edit apart."""

    def __init__(self, site, key, adverts):
        self.site, self.key, self.url = site, key, site.url
        self.cars, self.index, self.lastmods = {}, [], {}
        self.everything = None  # an answer to every request
        self.has_list = False  # a stock list, which shows `cars` less those `off_list`
        self.off_list = set()
        self.link = lambda path: path  # as the sitemap and the list write it
        self.etag = lambda body: hashlib.sha1(body.encode()).hexdigest()
        site.otherwise = self._answer
        for each in adverts:
            self.add(each)

    def page(self, path):
        return self.cars[path].html()

    def add(self, car, path=None):
        path = path or f"/used-cars/{car.year}-{car.make}-{car.model}-{7000 + car.number}".lower()
        self.cars[path] = car
        self.index.append(path)
        return path

    def path(self, number):
        return next(path for path, car in self.cars.items() if car.number == number)

    def remove(self, number, answer=None, stays_in_index=False):
        path = self.path(number)
        del self.cars[path]
        if not stays_in_index:
            self.index.remove(path)
        if answer is not None:
            self.site.routes[path] = answer
        return path

    def edit(self, number, **changes):
        path = self.path(number)
        self.cars[path] = replace(self.cars[path], **changes)
        self.lastmods[path] = self.lastmods.get(path, 1) + 1

    def sitemap(self):
        entries = "".join(
            f"<url><loc>{self.url}{escape(self.link(path))}</loc>"
            f"<lastmod>{2000 + self.lastmods.get(path, 1)}</lastmod></url>"
            for path in self.index
        )
        return f"<urlset>{entries}</urlset>"

    def stock_list(self):
        shown = {path: car for path, car in self.cars.items() if path not in self.off_list}
        cards = "".join(
            f'<li><a href="{escape(self.link(path))}">{car.year} {car.make} {car.model}</a> '
            f"${car.price:,}</li>"
            for path, car in shown.items()
        )
        return f"<title>Used cars</title><h1>Used cars</h1><p>{len(shown)} vehicles found</p><ul>{cards}</ul>"

    def car_requests(self):
        """Since this was last asked."""
        paths = [path for path in self.site.paths if re.search(r"\d", path)]
        self.site.requests.clear()
        return paths

    def _answer(self, request):
        if self.everything is not None:
            return self.everything
        if request.path == "/robots.txt":
            return f"Sitemap: {self.url}/sitemap.xml"
        path = request.path if request.path in self.cars else re.split("[?;]", request.path)[0]
        if path == "/":
            link = '<a href="/used-cars">Used cars</a>' * self.has_list
            return f"<title>Home</title><h1>Welcome to our yard</h1><p>Family owned for decades.</p>{link}"
        if path == "/used-cars" and self.has_list:
            return self.stock_list()
        if path != "/sitemap.xml" and path not in self.cars:
            return Response(404, "<h1>Not found</h1>")
        body = self.sitemap() if path == "/sitemap.xml" else self.page(path)
        etag = f'"{self.etag(body)}"'
        if request.headers.get("If-None-Match") == etag:
            return Response(304)
        return Response(200, body, {"ETag": etag})


class Watch(ExitStack):
    def __init__(self, settings, database, monkeypatch):
        super().__init__()
        self.settings, self.database, self._monkeypatch = settings, database, monkeypatch
        self._dealers = self._events_seen = 0

    def dealer(self, cars=4, kind="dealer"):
        self._dealers += 1
        adverts = [advert(number) for number in range(cars)] if isinstance(cars, int) else cars
        dealer = Dealer(self.enter_context(serving()), f"yard-{self._dealers}", adverts)
        self.add_source(dealer.key, dealer.url, kind)
        return dealer

    def crawled_dealer(self, cars=4, kind="dealer", **habits):
        dealer = self.dealer(cars, kind)
        vars(dealer).update(habits)
        self.deep()
        self.news()
        dealer.car_requests()
        return dealer

    def add_source(self, key, url, kind="dealer"):
        now = self.settings.clock.now()
        row = {"key": key, "name": key, "url": url, "kind": kind, "added_at": now, "enabled_at": now}
        with self.database.write() as connection:
            connection.execute(tables.sources.insert(), row)

    def wait(self, **span):
        offset = self.settings.clock_offset + timedelta(**span)
        self.settings = replace(self.settings, clock_offset=offset)
        self._monkeypatch.setenv("YARDWATCH_CLOCK_OFFSET", str(offset.total_seconds()))

    def deep(self, budget=DEEP.budget, **work):
        return crawl(self.database, self.settings, Work(budget, **work))

    def rotation(self, budget=ROTATION.budget):
        return crawl(self.database, self.settings, Work(budget, walk=False, rotate=True))

    def daily_rotation(self):
        """Every live page is due."""
        self.wait(hours=23)
        return self.rotation()

    def half_days(self, count):
        """A deep pass and then a rotation, twelve hours apart."""
        for _ in range(count):
            self.wait(hours=12)
            self.deep()
            self.rotation()

    def lapse(self):
        return lapse(self.database, self.settings.clock)

    def listings(self, status=None):
        with self.database.read() as connection:
            return [dict(row) for row in listing_rows(connection) if status in (None, row["status"])]

    def listing(self, number):
        (found,) = [row for row in self.listings() if row["odometer_km"] == advert(number).km]
        return found

    def events(self):
        with self.database.read() as connection:
            return [dict(row) for row in event_rows(connection)]

    def news(self):
        """The kinds of the events since this was last asked."""
        events = self.events()
        new, self._events_seen = events[self._events_seen :], len(events)
        return [event["kind"] for event in new]

    def rows(self, table):
        with self.database.read() as connection:
            found = tables.metadata.tables[table]
            return connection.execute(select(found).order_by(*found.primary_key)).all()

    def in_doubt(self):
        return sum(row["doubt"] is not None for row in self.listings("live"))

    def held(self):
        return sum(row.held_since is not None for row in self.rows("listings"))

    def failing(self):
        findings = evaluate(self.database, self.settings)
        return {each.rule for each in findings if not each.passed} - {"board_freshness"}
