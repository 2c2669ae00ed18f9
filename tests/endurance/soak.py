"""Runs the real schedule over a practice web full of faults, and holds the result against the truth.

python -m tests.endurance.soak --yards 200 --days 30
"""

import argparse
import tempfile
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from ipaddress import ip_network
from itertools import cycle, takewhile
from pathlib import Path
from random import Random

from cronsim import CronSim

from crawl_assets.cadence import CADENCES, DEEP, ROTATION, hours
from crawl_assets.crawl.plan import Work
from crawl_assets.crawl.run_pass import crawl
from crawl_assets.integrity.rules import RULES, evaluate
from crawl_assets.listings.lapse import lapse
from crawl_assets.practice.market import Market
from crawl_assets.practice.web import Fault, PracticeWeb
from crawl_assets.sources.editing import import_sources
from crawl_assets.sources.entries import read_entries
from crawl_assets.store.opening import open_store
from resources.clock import Clock
from resources.settings import Settings
from tests.endurance.truth import cars_by_stock, false_events, stored

FAULTS = [each for each in Fault if each not in (Fault.HANGING, Fault.SLOW)]  # those cost real time
MISHAPS = ["redesign", "redesign with redirects", *FAULTS]
WORK = {"deep": Work(DEEP.budget), "rotation": Work(ROTATION.budget, walk=False, rotate=True)}
WITHIN_ROTATION = hours(28)
RULES_OF_THE_CRAWL = [rule for rule in RULES if rule.asset != "boards"]


@dataclass
class Spell:
    mishap: object
    start: datetime
    end: datetime
    car_pages_only: bool


@dataclass
class Report:
    events: Counter = field(default_factory=Counter)
    mishaps: int = 0
    false: dict = field(default_factory=dict)
    sales: Counter = field(default_factory=Counter)
    late_sales: list = field(default_factory=list)
    missed_cars: list = field(default_factory=list)
    false_alarms: list = field(default_factory=list)
    longest_notice: timedelta = timedelta(0)


def soak(settings, *, yards, days, seed=1, cars=15, page_kb=30, mean_stay_days=25, say=lambda words: None):
    market = Market(seed, yards, cars, mean_stay_days=mean_stay_days)
    end = market.start + timedelta(days=days)
    runs = _timetable(market.start.astimezone(settings.timezone), end)
    spells = _spells(market, days, Random(seed))
    report = Report(mishaps=sum(map(len, spells.values())))
    with PracticeWeb(market, page_kb) as web, open_store(settings) as database:
        web.write_sources(settings.home / "sources.csv")
        with database.write() as connection:
            import_sources(connection, read_entries(settings.home / "sources.csv"), market.start)
        before = market.start
        for moment, job in runs:
            _play(web, spells, before, before := moment)
            now = replace(settings, clock_offset=Clock.showing(moment).offset)
            # Just before a run is when a deadline with too little slack would ring.
            report.false_alarms += _false_alarms(evaluate(database, now, RULES_OF_THE_CRAWL), spells, moment)
            if job == "lapse":
                lapse(database, now.clock)
            elif (tally := crawl(database, now, WORK[job])) and job == "deep":
                say(f"{moment:%d %H:%M} {' '.join(tally.lines())}")
        _judge(report, market, runs, spells, *stored(database))
    return report


def _timetable(start, end):
    def ticks(job):
        return takewhile(lambda moment: moment < end, CronSim(CADENCES[job].cron, start))

    return sorted((moment, job) for job in ("deep", "rotation", "lapse") for moment in ticks(job))


def _spells(market, days, rng):
    """One yard in five is never troubled. Each of the rest meets a mishap about every ten days."""
    spells, mishaps = defaultdict(list), cycle(MISHAPS)
    turns = max(1, days // 10)
    for yard in market.yards:
        for turn in range(turns if yard.index % 5 else 0):
            span = (days - 2) / turns
            start = market.start + timedelta(days=0.5 + span * turn + rng.uniform(0, max(span - 2, 0.5)))
            mishap = next(mishaps)
            length = hours(rng.choice((3, 13, 13, 30)) if isinstance(mishap, Fault) else 0)
            # Cars' pages that all answer 404 for hours, under a healthy sitemap, are rightly delisted.
            pages_only = rng.random() < 0.3 and mishap not in (
                Fault.NOT_FOUND,
                Fault.CUT_SITEMAP,
                Fault.EMPTY_SITEMAP,
            )
            spells[yard.key].append(Spell(mishap, start, start + length, pages_only))
    return spells


def _play(web, spells, before, now):
    web.set_time(now)
    for yard in web.market.yards:
        for spell in spells[yard.key]:
            if before < spell.start <= now and not isinstance(spell.mishap, Fault):
                web.redesign(yard, redirects="redirects" in spell.mishap)
            elif before < spell.start <= now:
                web.set_fault(yard, spell.mishap, car_pages_only=spell.car_pages_only)
            elif before < spell.end <= now:
                web.set_fault(yard, None)


def _troubled(spells, start, end):
    """A Retry-After can keep us away for an hour after the fault itself has ended."""
    return [
        each
        for each in spells
        if isinstance(each.mishap, Fault) and each.start <= end and start <= each.end + hours(1)
    ]


def _false_alarms(findings, spells, now):
    return [
        (now, finding.rule, key)
        for finding in findings
        for key in finding.subjects
        if finding.severity == "error" or not _troubled(spells[key], now - hours(15), now)
    ]


def _judge(report, market, runs, spells, listings, events):
    moments = [moment for moment, _ in runs]
    deep_passes = [moment for moment, job in runs if job == "deep"]

    def run_at(at):
        return moments[bisect_right(moments, at) - 1]

    def noticed_by(yard, since):
        if not yard.sold_urls_leave_index:
            return since + WITHIN_ROTATION
        return [*deep_passes, since + DEEP.period][bisect_left(deep_passes, since)]

    report.events = Counter(event["kind"] for event in events)
    report.false = false_events(market, run_at, listings, events)
    cars, yards = cars_by_stock(market, moments[-1]), {yard.key: yard for yard in market.yards}
    by_stock = {(row["source"], row["stock_number"]): row for row in listings}
    for (key, stock), car in cars.items():
        row, yard = by_stock.get((key, stock)), yards[key]
        if row is None:
            chances = [each for each in deep_passes if car.for_sale_at(each)]
            if any(not _troubled(spells[key], each, each) for each in chances):
                report.missed_cars.append((key, stock))
            continue
        due = noticed_by(yard, car.sold_at)
        trouble = _troubled(spells[key], car.sold_at, due)
        if trouble:  # then it is owed once the yard is back, and any hold has run its course
            due = max(each.end for each in trouble) + WITHIN_ROTATION
        if due > moments[-1]:
            continue
        report.sales["on a yard in trouble" if trouble else "on a reachable yard"] += 1
        if row["status"] != "delisted" or run_at(row["ended_at"]) > due:
            report.late_sales.append((key, stock, car.sold_at, due, row["ended_at"], spells[key]))
        elif not trouble:
            report.longest_notice = max(report.longest_notice, row["ended_at"] - car.sold_at)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("yards", 200), ("days", 30), ("seed", 1)):
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--home", type=Path, help="keep the database here")
    options = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as folder:
        home = options.pop("home") or Path(folder)
        settings = Settings(home=home, allow_networks=(ip_network("127.0.0.1/32"),), host_delay=0)
        report = soak(settings, **options, say=lambda words: print(words, flush=True))
    for name, value in vars(report).items():
        print(f"{name}: {value}")
    raise SystemExit(bool(report.false or report.late_sales or report.missed_cars or report.false_alarms))


if __name__ == "__main__":
    main()
