"""Writes the rows that the jobs would, at hours counted from one start."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count

from sqlalchemy import insert, update

from crawl_assets.boards.catalogue import BOARD_NAMES
from crawl_assets.integrity.health import run_health
from crawl_assets.integrity.mutes import Mute, set_mute
from crawl_assets.integrity.rules import RULES, evaluate
from crawl_assets.store import tables
from crawl_assets.store.writing import upsert
from resources.clock import Clock

START = datetime(2027, 3, 1, tzinfo=UTC)
DAY = 24


def hour(number):
    return START + timedelta(hours=number)


class Records:
    def __init__(self, database, settings):
        self.database, self.settings = database, settings
        self._ids, self._numbers = {}, count(1)
        self.boards_on_time = False
        self._rotation = self.add("passes", job="rotation", started_at=START)

    def add(self, table, **values):
        with self.database.write() as connection:
            return connection.execute(insert(tables.metadata.tables[table]), values).inserted_primary_key[0]

    def configure(self, **settings):
        self.settings = replace(self.settings, **settings)

    def source(self, key, at=0, kind="dealer", **values):
        times = {"added_at": hour(at), "enabled_at": hour(at)}
        values = {"url": None if kind == "feed" else f"https://{key}.example"} | values
        self._ids[key] = self.add("sources", key=key, name=key, kind=kind, **times, **values)

    def change_source(self, key, **values):
        with self.database.write() as connection:
            connection.execute(update(tables.sources).where(tables.sources.c.key == key).values(**values))

    def deep_pass(self, at, finished=True):
        return self.add(
            "passes", job="deep", started_at=hour(at), finished_at=hour(at + 1) if finished else None
        )

    def crawl(self, at, *keys, dark=()):
        """A deep pass and a rotation, both on time."""
        done = self.add("passes", job="deep", started_at=hour(at), finished_at=hour(at))
        self.rotation(at)
        for key in keys:
            self.attempt(key, at, in_pass=done)
        for key in dark:
            self.attempt(key, at, "failed", 0, done, "HTTP 503", reason="server_error")

    def rotation(self, at):
        self.add("passes", job="rotation", started_at=hour(at), finished_at=hour(at))

    def read_pages(self, key, at):
        with self.database.write() as connection:
            its_own = tables.listings.c.source_id == self._ids[key]
            connection.execute(update(tables.listings).where(its_own).values(last_read_at=hour(at)))

    def run(self, job, at, failure=None):
        """Gives the run's id. With no process behind it, a run that has no `failure` has died."""
        run_id = f"run-{next(self._numbers)}"
        return self.add("open_runs", run_id=run_id, job=job, started_at=hour(at), failure=failure)

    def mute(self, kind, name, until):
        with self.database.write() as connection:
            set_mute(connection, Mute(kind, name, hour(until), "being rebuilt"))

    def attempt(self, key, at, outcome="complete", cars=81, in_pass=None, note="", **values):
        walk = {
            "outcome": outcome,
            "method": "sitemap",
            "urls": cars,
            "car_urls": cars,
            "note": note,
        } | values
        self.add(
            "traversals", source_id=self._ids[key], pass_id=in_pass or self._rotation, at=hour(at), **walk
        )

    def visit(self, key, in_pass, deferred):
        self.add(
            "visits", source_id=self._ids[key], pass_id=in_pass, deferred=deferred, pages_read=0, pages_left=0
        )

    def listing(self, key, seen=0, status="live", **values):
        name = f"https://{key}.example/car/{next(self._numbers)}"
        times = dict.fromkeys(("first_seen", "last_seen", "last_read_at"), hour(seen))
        names = dict.fromkeys(("id", "url", "vehicle_id"), name)
        values = times | {"price": 20_000, "odometer_km": 50_000} | values
        return self.add("listings", source_id=self._ids[key], status=status, **names, **values)

    def stocked(self, key, at=0):
        """A source that has given a car, and has none whose page could go stale."""
        self.source(key, at)
        self.listing(key, at, "lapsed", ended_at=hour(1000 * DAY))

    def delisting(self, key, url, at, corroborated=False):
        facts = {"listing_id": url, "url": url, "kind": "delisted", "at": hour(at), "evidence": "HTTP 404"}
        event = self.add("events", source_id=self._ids[key], **facts)
        if corroborated:
            self.add("corroborations", event_id=event, at=hour(at), how="a complete traversal")

    def readings(self, key, *visits):
        """Each visit is its readings, cars, prices and odometers."""
        rows = [
            dict(zip(("readings", "cars", "prices", "odometers"), visit, strict=True))
            | {"source_id": self._ids[key], "hour": START + timedelta(seconds=next(self._numbers))}
            for visit in visits
        ]
        with self.database.write() as connection:
            connection.execute(insert(tables.yields), rows)

    def publish(self, at, boards=BOARD_NAMES):
        with self.database.write() as connection:
            upsert(connection, tables.publications, [{"board": b, "at": hour(at), "rows": 0} for b in boards])

    def at(self, number):
        return replace(self.settings, clock_offset=Clock.showing(hour(number)).offset)

    def finding(self, name, at):
        [finding] = evaluate(self.database, self.at(at), [rule for rule in RULES if rule.name == name])
        return finding

    def offenders(self, name, at):
        return self.finding(name, at).offenders

    def health(self, at):
        if self.boards_on_time:
            self.publish(at)
        return run_health(self.database, self.at(at))
