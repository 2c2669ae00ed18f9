"""An installation that lives by the real schedules on a simulated clock, and the market that it watches.

The crawl, the fetcher, the lapse job and the health job are the real ones. Three things stand in:
replies come from memory instead of a socket, the boards job only records its publication, and the loop
below is the daemon.
"""

import heapq
from collections import Counter
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from datetime import UTC, timedelta
from random import Random
from types import SimpleNamespace
from unittest.mock import patch
from urllib.parse import urlsplit

from cronsim import CronSim

from crawl_assets.boards.catalogue import BOARD_NAMES
from crawl_assets.cadence import hours, timetable
from crawl_assets.crawl import run_pass
from crawl_assets.crawl.plan import Work
from crawl_assets.crawl.shards.admission import Admission
from crawl_assets.integrity import runs
from crawl_assets.integrity.health import run_health
from crawl_assets.listings.lapse import lapse
from crawl_assets.sources.editing import disable_source, enable_source
from crawl_assets.store import tables
from crawl_assets.store.writing import upsert
from resources.fetcher import Reply
from resources.fetcher.wire import Exchange
from resources.locks import Locks
from tests.dealers import Dealer, advert
from tests.webserver import Response

FOUNDERS = {"big-yard": ("dealer", 24), "small-yard": ("dealer", 6), "classifieds": ("marketplace", 12)}
DEATHS = 0.05  # of deep passes; rotations die a tenth as often
SALES_AN_HOUR = 1 / 40  # at each source


class Killed(BaseException):
    """Like a kill, it lets nothing be saved."""


class Simulation:
    """It holds no connection, so that a copy can go on to meet a fault while this one does not."""

    def __init__(self, settings, start, seed):
        self.settings = replace(settings, notify=("json://127.0.0.1/unused",), workers=1)
        self.now, self.chance, self.counts = start, Random(seed), Counter()
        self.jobs = timetable(settings).jobs
        self.yards, self.guests, self.disabled = {}, [], []
        self.stopped, self.left_out, self.pinned = set(), None, set()  # what a fault changes
        self.messages, self.verdicts = [], []
        self._agenda, self._waiting, self._pass, self._last_died = [], [], None, {}
        for job in self.jobs:
            self._schedule(job, start)
        self._plan(start, "found")

    def run_until(self, database, end):
        self._database = database
        source_queue = run_pass.source_queue

        def queue(*arguments):
            stops = [each for each in source_queue(*arguments) if each.source.key != self.left_out]
            self._pass.weights = [self.chance.expovariate(1) for _ in stops]
            return stops

        with ExitStack() as stack:
            for target, stand_in in {
                "resources.clock.Clock.now": lambda _: self.now,
                "resources.fetcher.wire.Wire": lambda _: self,
                "resources.fetcher.client.version": lambda _: "simulated",
                "resources.notifier.Channel.fault": lambda _: None,
                "resources.notifier.Channel.send": lambda _, *words: self.messages.append((self.now, *words)),
                "crawl_assets.crawl.run_pass.source_queue": queue,
                # One at a time, so that each visit takes time.
                "crawl_assets.crawl.shards.visit_loop.Admission": lambda _: Admission(1),
                "crawl_assets.crawl.shards.visit_loop.Database": lambda _: nullcontext(database),
            }.items():
                stack.enter_context(patch(target, stand_in))
            self._advance(end)
        del self._database

    def _plan(self, moment, action, *arguments):
        self.counts["planned"] += 1
        heapq.heappush(self._agenda, (moment, self.counts["planned"], action, arguments))

    def _schedule(self, job, after):
        tick = next(CronSim(self.jobs[job].cron, after.astimezone(self.settings.timezone))).astimezone(UTC)
        self._plan(tick, "tick", job, tick)

    def _advance(self, end):
        """Also called from inside a pass, so that the other jobs run while it does."""
        while self._agenda[0][0] <= end:
            moment, _, action, arguments = heapq.heappop(self._agenda)
            self.now = max(self.now, moment)
            if self._pass and action not in ("tick", "health", "boards", "publish", "rotation", "trade"):
                self._waiting.append((action, arguments))
            else:
                getattr(self, f"_{action}")(*arguments)
        self.now = max(self.now, end)

    def _tick(self, job, tick):
        self._schedule(job, tick)
        launch = timedelta(seconds=0 if job == "health" else self.chance.uniform(5, 90))
        if job not in self.stopped:
            self._plan(tick + launch, job)

    def _health(self):
        self.counts["health runs"] += 1
        findings = run_health(self._database, self.settings).findings
        self.verdicts.append(
            (self.now, [(each.rule, each.passed, each.worst_age_hours) for each in findings])
        )

    def _boards(self):
        self._plan(self.now + timedelta(minutes=self.chance.uniform(0.5, 20)), "publish", self.now)

    def _publish(self, snapshot):
        with self._database.write() as connection:
            upsert(
                connection,
                tables.publications,
                [{"board": b, "at": snapshot, "rows": 0} for b in BOARD_NAMES],
            )

    def _lapse(self):
        self.counts["lapsed"] += sum(lapse(self._database, self.settings.clock).values())

    def _rotation(self):
        if self._pass:
            self.counts["rotations skipped"] += 1
        else:
            self._crawl(Work(self.jobs["rotation"].budget, walk=False, rotate=True), DEATHS / 10)

    def _deep(self):
        began = self.now
        if not self._crawl(Work(self.jobs["deep"].budget), DEATHS):
            self._plan(self.now + timedelta(seconds=self.chance.uniform(30, 300)), "resume", began)

    def _resume(self, began):
        self._crawl(Work(self.jobs["deep"].budget_to_resume(self.now - began), resume=True), 0)

    def _crawl(self, work, risk):
        """Whether it lived. One pass in seven would take longer than its budget. None dies twice running."""
        job, database = work.job, self._database
        dies = self._last_died[job] = self.chance.random() < risk and not self._last_died.get(job)
        self.counts[f"{job} runs"] += 1
        run_id = f"{job}-{self.counts[f'{job} runs']}"
        length = work.budget * self.chance.uniform(0.02, 1.1)
        self._pass = SimpleNamespace(
            left=length,
            reads_until=self.now + work.budget * 0.95,
            dies_at=self.now + length * self.chance.uniform(0, 0.85) if dies else None,
        )
        with Locks(database) as locks, locks.holding(*runs.run_lock(run_id)):
            with database.write() as connection:
                runs.record_start(connection, run_id, job, self.now)
            lived = True
            try:
                tally = run_pass.crawl(database, self.settings, work, run_id)
            except* Killed:
                lived = False
                self.counts[f"{job} deaths"] += 1
            if lived:
                self.counts.update(
                    {name: tally.counts[name] for name in ("delisted", "held", "deferred", "failed")}
                )
                with database.write() as connection:
                    runs.record_success(connection, run_id, job)
        self._pass = None
        while self._waiting:
            action, arguments = self._waiting.pop(0)
            self._plan(self.now, action, *arguments)
        return lived

    async def exchange(self, target, headers, *_):
        """In place of the wire. A visit spends its share of the pass's time on its first request."""
        address, run = urlsplit(target.url), self._pass
        if address.path == "/robots.txt" and run.weights:
            share = run.left * (run.weights[-1] / sum(run.weights))
            run.weights.pop()
            run.left -= share
            self._advance(min(filter(None, (self.now + share, run.reads_until, run.dies_at))))
        if run.dies_at and self.now >= run.dies_at:
            raise Killed
        site = self.yards[address.hostname.removesuffix(".example")].site
        answer = site.routes.get(address.path) or site.otherwise(
            SimpleNamespace(path=address.path, headers=headers)
        )
        answer = answer if isinstance(answer, Response) else Response(200, answer)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        return Exchange(Reply(target.url, answer.status, body, etag=answer.headers.get("ETag")), None, None)

    async def aclose(self):
        pass

    def _found(self):
        for key, (kind, cars) in FOUNDERS.items():
            self._add_source(key, kind, cars)
        self._plan(self.now, "trade")
        self._plan(self.now + timedelta(days=2), "change_sources")
        self._plan(self.now + timedelta(days=3), "outage")

    def _add_source(self, key, kind, cars):
        site = SimpleNamespace(url=f"https://{key}.example", routes={})
        self.yards[key] = Dealer(site, key, [self._new_car() for _ in range(cars)])
        row = {"key": key, "name": key, "url": site.url, "kind": kind}
        with self._database.write() as connection:
            connection.execute(tables.sources.insert(), row | {"added_at": self.now, "enabled_at": self.now})
        self.counts["sources added"] += 1

    def add_blocked_source(self, key):
        self._plan(self.now, "blocked_source", key)

    def _blocked_source(self, key):
        self._add_source(key, "dealer", 12)
        self.yards[key].everything = Response(403, "Forbidden")

    def _new_car(self):
        self.counts["cars"] += 1
        return advert(self.counts["cars"])

    def _trade(self):
        """Half of a marketplace's sold adverts refuse us instead of saying so, and are left to lapse."""
        for key, yard in self.yards.items():
            if self.chance.random() < SALES_AN_HOUR and key not in self.pinned:
                refuses = key == "classifieds" and self.chance.random() < 0.5
                sold = self.chance.choice(list(yard.cars.values()))
                yard.remove(sold.number, Response(403, "Forbidden") if refuses else None)
                yard.add(self._new_car())
        self._plan(self.now + hours(1), "trade")

    def _change_sources(self):
        """One visiting dealer is followed at a time: a new one, or one that was disabled weeks ago."""
        with self._database.write() as connection:
            if self.guests:
                self.disabled.append(self.guests.pop())
                self.counts["sources disabled"] += disable_source(connection, self.disabled[-1])
            if len(self.disabled) > 1 and self.chance.random() < 0.5:
                self.guests.append(self.disabled.pop(0))
                self.counts["sources enabled again"] += enable_source(connection, self.guests[0], self.now)
        if not self.guests:
            self.guests.append(f"guest-{len(self.yards)}")
            self._add_source(self.guests[0], "dealer", 12)
            if "deep" not in self.stopped:
                self._crawl(Work(hours(0.1), only_new=True), 0)  # as the sensor does
        self._plan(self.now + timedelta(days=self.chance.uniform(3, 14)), "change_sources")

    def _outage(self):
        """A dealer's site is down for up to three hours, every week or so."""
        self.counts["outages"] += 1
        self.yards["small-yard"].everything = Response(503, "Down for maintenance")
        self._plan(self.now + hours(self.chance.uniform(0.5, 3)), "outage_ends")

    def _outage_ends(self):
        self.yards["small-yard"].everything = None
        self._plan(self.now + timedelta(days=self.chance.uniform(3, 11)), "outage")
