"""Fills an empty store as if Yardwatch had followed a practice market for a year, without crawling it.

Its live listings are the market's opening stock, so a real pass can carry on from it. Its ended listings are
earlier cars like those. To make one to try commands on, in the database that the settings name:

    python -m benchmarks.large_store --sources 1000
"""

import argparse
import csv
import io
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from hashlib import blake2b
from itertools import count
from operator import itemgetter
from random import Random
from typing import Any

from sqlalchemy import Connection, Table, literal, select, true

from crawl_assets.listings.vehicles import first_vehicle_id
from crawl_assets.model import CAR_FIELDS, EventKind, Listing, Outcome, Status
from crawl_assets.practice.addresses import car_path
from crawl_assets.practice.cars import PracticeCar
from crawl_assets.practice.market import DEFAULT_START, Market
from crawl_assets.practice.site import page_etag
from crawl_assets.practice.yards import SITEMAP_STYLES, Yard
from crawl_assets.store import tables
from crawl_assets.store.opening import open_store
from resources.database import Database
from resources.settings import Settings

LIVE, ENDED = 50, 50  # listings of each source
YEAR = timedelta(days=365)
BETWEEN_PASSES = timedelta(hours=12)
PASSES = YEAR // BETWEEN_PASSES
PASSES_KEPT = timedelta(days=Settings().keep_days) // BETWEEN_PASSES

_YARDS_A_BATCH = 200

Row = dict[str, Any]


def large_market(sources: int, live: int = LIVE, start: datetime = DEFAULT_START) -> Market:
    return Market(1, sources, live, start, even=True, index_styles=SITEMAP_STYLES)


def fill(database: Database, market: Market, home_page: Callable[[Yard], str], ended: int = ENDED) -> None:
    """The last deep pass ended at `market.start`. `home_page` is usually a `PracticeWeb`'s `url`."""
    history = _History(market, home_page, ended)
    with database.write() as connection:
        if database.is_sqlite:
            connection.exec_driver_sql("PRAGMA cache_size = -1000000")
        _load(connection, tables.passes, history.passes())
        _load(connection, tables.sources, history.sources())
        _add_pass_records(connection, market.yards[0].size)
        indexes = [index for table in _History.TABLES for index in table.indexes]
        for index in indexes:
            index.drop(connection)
        for first in range(0, len(market.yards), _YARDS_A_BATCH):
            for table, rows in history.rows_of(market.yards[first : first + _YARDS_A_BATCH]).items():
                _load(connection, table, rows)
        for index in indexes:
            index.create(connection)
        if not database.is_sqlite:
            for name in ("sources", "passes", "events"):
                connection.exec_driver_sql(f"SELECT setval('{name}_id_seq', max(id)) FROM {name}")
            connection.exec_driver_sql("ANALYZE")  # as autovacuum would have


class _History:
    TABLES = (tables.listings, tables.pages, tables.events, tables.corroborations)

    def __init__(self, market: Market, home_page: Callable[[Yard], str], ended: int) -> None:
        self._market, self._home_page, self._ended = market, home_page, ended
        self._now, self._began = market.start, market.start - YEAR
        self._rng, self._event_ids = Random(market.seed), count(1)
        self._rows: dict[Table, list[Row]] = {}

    def passes(self) -> list[Row]:
        times = [_text(self._began + number * BETWEEN_PASSES) for number in range(PASSES + 1)]
        return [
            {"id": n, "job": "deep", "started_at": at, "finished_at": at} for n, at in enumerate(times, 1)
        ]

    def sources(self) -> list[Row]:
        times = dict.fromkeys(("added_at", "enabled_at"), _text(self._began)) | {
            "last_visited_at": _text(self._now)
        }
        return [
            {
                "id": yard.index + 1,
                "key": yard.key,
                "name": yard.name,
                "url": self._home_page(yard),
                "kind": yard.kind.value,
                **times,
            }
            for yard in self._market.yards
        ]

    def rows_of(self, yards: list[Yard]) -> dict[Table, list[Row]]:
        self._rows = {table: [] for table in self.TABLES}
        for yard in yards:
            live = [(car, self._add_live(yard, car)) for car in self._market.stock(yard, self._now)]
            for number in range(self._ended):
                self._add_ended(*live[number % len(live)], number)
        return self._rows

    def _add_live(self, yard: Yard, car: PracticeCar) -> Row:
        now, facts = self._now, car.as_car(self._now)
        url = self._home_page(yard).rstrip("/") + car_path(yard, car)
        read_at, first_seen = (
            _text(now - self._rng.random() * BETWEEN_PASSES),
            max(car.arrived_at, self._began),
        )
        listing = Listing(_digest(url), yard.index + 1, url, Status.LIVE, facts, first_seen, now, now)
        row = {name: getattr(facts, name) for name in CAR_FIELDS} | {
            "id": listing.id, "source_id": listing.source_id, "url": url, "status": Status.LIVE.value,
            "location": car.location, "last_seen": _text(now), "last_read_at": read_at, "ended_at": None,
            "vehicle_id": first_vehicle_id(listing),
        }  # fmt: skip
        lastmod = car.last_changed(now).isoformat() if yard.has_lastmod else None
        self._add(row, car, first_seen, now, lastmod, page_etag(self._market, yard, car, now))
        return row

    def _add_ended(self, car: PracticeCar, like: Row, number: int) -> None:
        stay = min(car.sold_at - car.arrived_at, YEAR / 2)
        first_seen = self._began + self._rng.random() * (YEAR - stay - BETWEEN_PASSES)
        url = f"{like['url'].rstrip('/')}-{number}"
        listing_id, ended_at = _digest(url), first_seen + stay
        last_seen = _text(ended_at - BETWEEN_PASSES)
        row = like | {
            "id": listing_id, "url": url, "status": Status.DELISTED.value, "reserved": False,
            "vin": car.vin and car.vin[:5] + listing_id[:12].upper(),
            "stock_number": f"{car.stock_number}X{number}",
            "price": car.price_at(car.arrived_at + stay), "last_seen": last_seen, "last_read_at": last_seen,
            "ended_at": _text(ended_at), "vehicle_id": listing_id,
        }  # fmt: skip
        self._add(row, car, first_seen, ended_at)
        event = self._add_event(row, EventKind.DELISTED, ended_at, "its page answered 404", row["price"])
        event["last_alive_at"] = last_seen
        self._rows[tables.corroborations].append(
            {"event_id": event["id"], "at": event["at"], "how": "a complete traversal"}
        )

    def _add(
        self,
        row: Row,
        car: PracticeCar,
        first_seen: datetime,
        until: datetime,
        lastmod: str | None = None,
        etag: str | None = None,
    ) -> None:
        """The listing, its page, and its events while it was for sale."""
        live, price = row["ended_at"] is None, car.first_price
        listed = self._add_event(row, EventKind.LISTED, first_seen, "its page showed it for sale", price)
        row |= {"first_seen": listed["at"], "found_in_pass": listed["pass_id"]}
        self._rows[tables.listings].append(row)
        self._rows[tables.pages].append({
            "source_id": row["source_id"], "url": row["url"], "found_in_pass": row["found_in_pass"],
            "opening_stock": False, "in_index": live, "verdict": "car" if live else "gone", "failures": 0,
            "tried_at": row["last_read_at"], "lastmod": lastmod, "etag": etag, "listing_id": row["id"],
            "fresh_at": row["last_read_at"],
        })  # fmt: skip
        for cut in car.cuts:
            if (at := cut.at + (first_seen - car.arrived_at)) <= until:
                event = self._add_event(
                    row, EventKind.PRICE_CHANGED, at, "its page showed a new price", cut.price
                )
                event["previous_price"], price = price, cut.price

    def _add_event(
        self, listing: Row, kind: EventKind, at: datetime, evidence: str, price: int | None
    ) -> Row:
        event = {
            "id": next(self._event_ids), "source_id": listing["source_id"], "listing_id": listing["id"],
            "url": listing["url"], "kind": kind.value, "at": _text(at), "evidence": evidence, "price": price,
            "previous_price": None, "last_alive_at": None,
            "pass_id": (at - self._began) // BETWEEN_PASSES + 1,
        }  # fmt: skip
        self._rows[tables.events].append(event)
        return event


def _add_pass_records(connection: Connection, cars: int) -> None:
    """A traversal, a visit and a yield for each source in each pass that is recent enough to be kept."""
    source, a_pass = tables.sources.c, tables.passes.c
    fixed: dict[Table, Row] = {
        tables.traversals: {
            "outcome": Outcome.COMPLETE.value,
            "method": "sitemap",
            "urls": cars,
            "car_urls": cars,
            "note": "",
        },
        tables.visits: {"pages_read": 2, "pages_left": 0},
        tables.yields: dict.fromkeys(("readings", "cars", "prices", "odometers"), 2),
    }
    varying = {
        "source_id": source.id,
        "pass_id": a_pass.id,
        "at": a_pass.started_at,
        "hour": a_pass.started_at,
    }
    for table, values in fixed.items():
        columns = {name: each for name, each in varying.items() if name in table.c} | {
            name: literal(value) for name, value in values.items()
        }
        rows = (
            select(*columns.values())
            .join_from(tables.passes, tables.sources, true())
            .where(a_pass.id > PASSES + 1 - PASSES_KEPT)
            .order_by(a_pass.id, source.id)
        )
        connection.execute(table.insert().from_select(list(columns), rows))


def _load(connection: Connection, table: Table, rows: list[Row]) -> None:
    """Straight to the driver, which takes a fifth of the time. Every row has the first one's keys."""
    if not rows:
        return
    defaults = {each.name: each.default.arg for each in table.c if each.default and each.name not in rows[0]}
    names, values = [*rows[0], *defaults], _values(rows, tuple(defaults.values()))
    target = f"{table.name} ({', '.join(names)})"
    cursor = connection.connection.cursor()
    if connection.dialect.name == "sqlite":
        cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join('?' * len(names))})", values)
    else:
        text = io.StringIO()
        csv.writer(text).writerows(values)
        text.seek(0)
        cursor.copy_expert(f"COPY {target} FROM STDIN WITH CSV", text)


def _values(rows: list[Row], defaults: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    given = itemgetter(*rows[0])
    return (given(row) + defaults for row in rows)


def _text(moment: datetime) -> str:
    """A time in UTC, as both databases take it."""
    return moment.isoformat(" ", "microseconds")[:26]


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sources", type=int, default=1000)
    settings = Settings.from_env()
    market = large_market(parser.parse_args().sources, start=settings.clock.now().replace(microsecond=0))
    with open_store(settings) as database:
        with database.read() as connection:
            if connection.scalar(select(tables.sources.c.id).limit(1)):
                parser.error("the store already has sources: set YARDWATCH_HOME to a new folder")
        fill(database, market, lambda yard: f"https://{yard.key}.invalid/")


if __name__ == "__main__":
    main()
