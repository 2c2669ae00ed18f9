"""Runs the real schedule over a practice web full of faults, and holds the result against the truth.

python -m tests.endurance.soak --yards 200 --days 30
"""

import argparse
import tempfile
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from datetime import timedelta
from ipaddress import ip_network
from itertools import takewhile
from pathlib import Path
from random import Random

from cronsim import CronSim
from sqlalchemy import select

from crawl_assets.cadence import CADENCES, DEEP, ROTATION, hours
from crawl_assets.crawl.plan import Work
from crawl_assets.crawl.run_pass import crawl
from crawl_assets.integrity.rules import RULES, evaluate
from crawl_assets.listings.lapse import lapse
from crawl_assets.practice.habits import MIXED_HABITS, Habit
from crawl_assets.practice.market import Market
from crawl_assets.practice.web import PracticeWeb
from crawl_assets.sources.editing import import_sources
from crawl_assets.sources.entries import read_entries
from crawl_assets.store import tables
from crawl_assets.store.opening import open_store
from resources.clock import Clock
from resources.settings import Settings
from tests.endurance.mishaps import plan_spells, play, troubled
from tests.endurance.truth import cars_by_stock, false_events, stored, wrong_vehicles

WORK = {"deep": Work(DEEP.budget), "rotation": Work(ROTATION.budget, walk=False, rotate=True)}
RULES_OF_THE_CRAWL = [rule for rule in RULES if rule.asset != "boards"]
NOTICE_WITHIN = {"sound index": hours(24), "stale index": hours(72)}
_STALE = (Habit.STALE_SITEMAP, Habit.CAPPED_SITEMAP, Habit.STUCK_VALIDATORS)


@dataclass
class Report:
    events: Counter = field(default_factory=Counter)
    mishaps: int = 0
    sales: Counter = field(default_factory=Counter)
    longest_notice: dict = field(default_factory=dict)
    faults: dict = field(default_factory=lambda: defaultdict(list))


def soak(settings, *, yards, days, seed=1, cars=15, page_kb=30, mean_stay_days=25, say=lambda words: None):
    market = Market(seed, yards, cars, mean_stay_days=mean_stay_days, habits=MIXED_HABITS)
    runs = _timetable(market.start.astimezone(settings.timezone), market.start + timedelta(days=days))
    spells = plan_spells(market, days, Random(seed))
    report, doubted_since = Report(mishaps=sum(map(len, spells.values()))), {}
    with PracticeWeb(market, page_kb) as web, open_store(settings) as database:
        web.write_sources(settings.home / "sources.csv")
        with database.write() as connection:
            import_sources(connection, read_entries(settings.home / "sources.csv"), market.start)
        before = market.start
        for moment, job in runs:
            play(web, spells, before, before := moment)
            now = replace(settings, clock_offset=Clock.showing(moment).offset)
            # Just before a run is when a deadline with too little slack would ring.
            for alarm in _false_alarms(evaluate(database, now, RULES_OF_THE_CRAWL), market, spells, moment):
                report.faults["false alarm"].append(alarm)
            if job == "lapse":
                lapse(database, now.clock)
            elif (tally := crawl(database, now, WORK[job])) and job == "deep":
                say(f"{moment:%d %H:%M} {' '.join(tally.lines())}")
            doubted_since |= {each: moment for each in _in_doubt(database) if each not in doubted_since}
        _judge(report, market, [moment for moment, _ in runs], spells, doubted_since, *stored(database))
    return report


def _timetable(start, end):
    def ticks(job):
        return takewhile(lambda moment: moment < end, CronSim(CADENCES[job].cron, start))

    return sorted((moment, job) for job in ("deep", "rotation", "lapse") for moment in ticks(job))


def _in_doubt(database):
    with database.read() as connection:
        return connection.scalars(
            select(tables.listings.c.id).where(tables.listings.c.doubt.is_not(None))
        ).all()


def _false_alarms(findings, market, spells, now):
    """A yard that leaves its sold cars' pages up does have many in doubt, which is worth a warning."""
    true = {("source_coverage", yard.key) for yard in market.yards if yard.habit is Habit.PAGES_LEFT_UP}
    return [
        (now, finding.rule, key)
        for finding in findings
        for key in finding.subjects
        if (finding.rule, key) not in true
        and (finding.severity == "error" or not troubled(spells[key], now - hours(15), now))
    ]


def _judge(report, market, moments, spells, doubted_since, listings, events):
    def run_at(at):
        return moments[bisect_right(moments, at) - 1]

    end, faults = moments[-1], report.faults
    report.events = Counter(event["kind"] for event in events)
    for kind, found in false_events(market, run_at, listings, events).items():
        faults[f"false {kind}"] = found
    if wrong := wrong_vehicles(market, end, listings):
        faults["wrong vehicle"] = wrong
    yards, by_stock = {yard.key: yard for yard in market.yards}, defaultdict(list)
    for row in listings:
        by_stock[row["source"], row["stock_number"]].append(row)
    for (key, stock), car in cars_by_stock(market, end).items():
        yard, rows = yards[key], by_stock[key, stock]
        index = "stale index" if yard.habit in _STALE or not yard.sold_urls_leave_index else "sound index"
        about = (key, stock, yard.habit, [each.mishap for each in spells[key]])
        is_owed = _due(max(car.arrived_at, market.start), index, spells[key]) <= min(car.sold_at, end)
        if len(rows) > 1:
            faults["duplicate"].append(about)
        elif is_owed and (not rows or (car.sold_at > end and rows[0]["status"] != "live")):
            faults["missing car"].append(about)
        elif rows and (due := _due(car.sold_at, index, spells[key])) <= end:
            noticed = rows[0]["ended_at"] and run_at(rows[0]["ended_at"])
            if yard.habit is Habit.PAGES_LEFT_UP:  # no evidence of its sale is to be had
                noticed = doubted_since.get(rows[0]["listing_id"], noticed)
            kind = index if due == car.sold_at + NOTICE_WITHIN[index] else "yard in trouble"
            report.sales[kind] += 1
            if not noticed or noticed > due:
                faults["late sale"].append((*about, car.sold_at, due, noticed))
            else:
                longest = report.longest_notice.get(kind, timedelta(0))
                report.longest_notice[kind] = max(longest, noticed - car.sold_at)


def _due(change, index, spells):
    """A change that meets a mishap is owed once the yard is back, and any hold has run its course."""
    within = NOTICE_WITHIN[index]
    due = change + within
    for spell in spells:
        if troubled([spell], change, due):
            due = max(change, spell.end) + within + hours(7)
    return due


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
    print(f"{report.mishaps} mishaps. Events: {dict(report.events)}")
    for kind, sales in report.sales.items():
        print(f"{kind}: {sales:,} sales, the slowest noticed after {report.longest_notice.get(kind)}")
    for kind, found in report.faults.items():
        print(f"{kind}: {len(found):,}", *found[:30], sep="\n  ")
    raise SystemExit(bool(report.faults))


if __name__ == "__main__":
    main()
