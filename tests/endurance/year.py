"""A year on the real schedules, which must send nothing, and real faults, which must each send one alert.

python -m tests.endurance.year --zone Australia/Sydney

Each fault is injected into a copy of the year as it stands on some day, so the year itself stays faultless.
"""

import argparse
import sqlite3
import tempfile
import time
from collections import Counter
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from sqlalchemy import func, select

from crawl_assets.cadence import HEALTH, hours
from crawl_assets.store.opening import open_store
from crawl_assets.store.tables import listings, pages, passes, publications, sources, traversals, yields
from resources.settings import Settings
from tests.endurance.simulation import Simulation
from tests.webserver import Response

START = datetime(2027, 1, 1, tzinfo=UTC)
NEVER = START.replace(year=9000)
VICTIM, NEWCOMER = "big-yard", "new-yard"
REBUILT = '<title>Big Yard</title><div id="app"></div><script>self.__next_f.push([1,""])</script>'
AFTERMATH = hours(48)  # how long a fault is left standing after its alert, and then watched once mended

# Each job's own period, in hours, with no slack. Corroboration was due at once.
OLD_LIMITS = {
    **dict.fromkeys(("never_crawled", "crawl_freshness", "pass_freshness", "board_freshness"), 12),
    **{"index_gone_dark": 12, "partial_runs": 0, "marketplace_freshness": 14 * 24},
    **{"page_freshness": 24, "mass_delisting": 18},
}


def _of_kind(kind):
    return listings.c.source_id.in_(select(sources.c.id).where(sources.c.kind == kind, sources.c.enabled))


_VICTIM = select(sources.c.id).where(sources.c.key == VICTIM).scalar_subquery()
_LIVE = listings.c.status == "live"


# Each fault's deadline is worked out here from the stored facts and the documented figures, not by the rules.
def _boards_due(read, began):
    return read.scalar(select(func.min(publications.c.at))) + hours(15)


def _lapse_due(read, began):
    unseen = read.scalar(select(func.min(listings.c.last_seen)).where(_LIVE, _of_kind("marketplace")))
    return unseen + timedelta(days=15)


def _pages_due(read, began):
    """A page that looked gone was read all the same."""
    read_at = func.coalesce(listings.c.gone_read_at, listings.c.last_read_at)
    return read.scalar(select(func.min(read_at)).where(_LIVE, _of_kind("dealer"))) + hours(30)


def _crawler_due(read, began):
    attempts = select(func.max(traversals.c.at)).join(sources).where(sources.c.enabled).group_by(sources.c.id)
    return min(min(read.scalars(attempts)) + hours(15), _pages_due(read, began))


def _index_due(read, began):
    failed = (traversals.c.source_id == _VICTIM, traversals.c.at >= began, traversals.c.car_urls == 0)
    return (read.scalar(select(func.min(traversals.c.at)).where(*failed)) or NEVER) + hours(15)


def _site_due(read, began):
    return min(_index_due(read, began), _pages_due(read, began))


def _template_due(read, began):
    """When under half of the last ten readings gave a car, unless a page has gone unread for 30 h first."""
    visits = read.execute(select(yields).where(yields.c.source_id == _VICTIM).order_by(yields.c.hour)).all()
    last_reading = read.scalar(select(func.max(pages.c.tried_at)).where(pages.c.source_id == _VICTIM))
    for end, visit in enumerate(visits):
        cars = readings = 0
        for earlier in visits[end::-1]:
            if readings < 10:
                cars, readings = cars + earlier.cars, readings + earlier.readings
        if 2 * cars < readings:
            return min(last_reading if visit is visits[-1] else visit.hour, _pages_due(read, began))
    return _pages_due(read, began)


def _queue_due(read, began):
    cut = (passes.c.job == "deep", passes.c.started_at >= began)
    return min(
        read.scalar(select(func.min(passes.c.finished_at)).where(*cut)) or NEVER, _pages_due(read, began)
    )


def _first_car_due(read, began):
    """It is timed from the start of the pass that first tried it."""
    attempts = select(traversals.c.at, passes).join_from(traversals, passes).join_from(traversals, sources)
    first = read.execute(attempts.where(sources.c.key == NEWCOMER).order_by(traversals.c.id)).first()
    is_prompt = first.finished_at and first.at - first.started_at <= hours(2)
    return (max(first.started_at, began) if is_prompt else first.at) + hours(15)


def _hold_due(read, began):
    held = select(func.min(listings.c.held_since)).where(listings.c.source_id == _VICTIM)
    return (read.scalar(held) or NEVER) + hours(21)


def _stop(*jobs):
    return lambda year: year.stopped.update(jobs)


def _answer(paths, answer):
    def inject(year):
        yard = year.yards[VICTIM]
        year.pinned.add(VICTIM)
        yard.site.routes.update(dict.fromkeys(paths(yard), answer))

    return inject


def _stop_lapsing(year):
    year.stopped.add("lapse")
    market = year.yards["classifieds"]
    market.remove(next(iter(market.cars.values())).number, Response(403, "Forbidden"))


FAULTS = {
    "stopped refresher": (_stop("boards"), _boards_due),
    "stopped lapse job": (_stop_lapsing, _lapse_due),
    "stopped crawler": (_stop("deep", "rotation"), _crawler_due),
    "stopped deep job": (_stop("deep"), _crawler_due),
    "stopped rotation": (_stop("rotation"), _pages_due),
    "dark index": (_answer(lambda yard: ["/sitemap.xml"], Response(503, "Unavailable")), _index_due),
    "site down": (_answer(lambda yard: ["/robots.txt"], Response(503, "Unavailable")), _site_due),
    "template change": (_answer(lambda yard: yard.cars, REBUILT), _template_due),
    "cut queue": (lambda year: setattr(year, "left_out", VICTIM), _queue_due),
    "never works": (lambda year: year.add_blocked_source(NEWCOMER), _first_car_due),
    "broken car pages": (_answer(lambda yard: yard.cars, Response(404, "Not found")), _hold_due),
}


@dataclass
class Outcome:
    titles: list[str]
    after_deadline: timedelta | None
    old_messages: int

    @property
    def counts(self):
        """Alerts, daily reminders and recoveries."""
        reminders = sum(title.endswith("still failing") for title in self.titles)
        recoveries = sum(title.endswith("recovered") and "failing" not in title for title in self.titles)
        return len(self.titles) - reminders - recoveries, reminders, recoveries

    @property
    def is_right(self):
        alerts, _, recoveries = self.counts
        return (alerts, recoveries) == (1, 1) and timedelta(0) <= self.after_deadline <= HEALTH.period


def with_no_slack(verdicts):
    """The old thresholds, on the same waits: a message whenever the set of failing rules changes."""
    messages, alarms, before = 0, Counter(), set()
    for _, rules in verdicts:
        failing = {
            rule
            for rule, passed, age in rules
            if not passed or (age or 0) > OLD_LIMITS.get(rule, float("inf"))
        }
        messages += failing != before
        alarms.update(failing - before)
        before = failing
    return messages, alarms


def meet_fault(year, name):
    inject, deadline_of = FAULTS[name]
    history = year.verdicts, year.messages
    year.verdicts, year.messages = [], []
    copy = deepcopy(year)
    year.verdicts, year.messages = history
    with tempfile.TemporaryDirectory(dir=year.settings.home) as folder:
        copy.settings = replace(year.settings, home=Path(folder))
        ours, theirs = (sqlite3.connect(each.settings.home / "yardwatch.db") for each in (year, copy))
        with closing(ours), closing(theirs):
            ours.backup(theirs)
        with open_store(copy.settings) as database:
            began, late = copy.now, None
            inject(copy)
            while not copy.messages and copy.now < began + timedelta(days=17):
                copy.run_until(database, copy.now + HEALTH.period)
            if copy.messages:
                with database.read() as connection:
                    late = copy.messages[0][0] - deadline_of(connection, began)
            copy.run_until(database, copy.now + AFTERMATH)
            copy.stopped, copy.left_out, copy.pinned = set(), None, set()
            copy.yards[VICTIM].site.routes.clear()
            if NEWCOMER in copy.yards:
                copy.yards[NEWCOMER].everything = None
            copy.run_until(database, copy.now + AFTERMATH)
    return Outcome([title for _, title, _ in copy.messages], late, with_no_slack(copy.verdicts)[0])


def live(settings, *, days, start=START, seed=1, faults=tuple(FAULTS)):
    """Gives the year, and what came of each fault. The faults are spread evenly over it."""
    year, outcomes = Simulation(settings, start, seed), {}
    with open_store(year.settings) as database:
        for number, name in enumerate(faults, 1):
            year.run_until(database, start + timedelta(days=days * number / (len(faults) + 0.3)))
            outcomes[name] = meet_fault(year, name)
        year.run_until(database, start + timedelta(days=days))
    return year, outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--zone", type=ZoneInfo, default="Australia/Perth")
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(home=Path(folder), timezone=options.zone, host_delay=0)
        year, outcomes = live(settings, days=options.days, seed=options.seed)
    del year.counts["planned"]
    print(
        f"{options.days} days in {options.zone.key}:",
        ", ".join(f"{n:,} {what}" for what, n in year.counts.items()),
    )
    old_messages, old_alarms = with_no_slack(year.verdicts)
    print(f"Messages with no fault: {len(year.messages)}.")
    print(f"With no slack: {old_messages:,}, from these alarms: {dict(old_alarms)}.")
    for at, title, body in year.messages:
        print(f"\n{at:%Y-%m-%d %H:%M} UTC {title}\n{body}")
    print(f"\n{'fault':18} alerts  reminders  recoveries  after its deadline  messages with no slack")
    for name, each in outcomes.items():
        late = (
            "never"
            if each.after_deadline is None
            else f"{each.after_deadline / timedelta(minutes=1):.1f} min"
        )
        print("{:18} {:6} {:10} {:11} {:>19} {:23}".format(name, *each.counts, late, each.old_messages))
        if not each.is_right:
            print("  WRONG:", *each.titles, sep="\n    ")
    print(f"\n{time.process_time():.0f} s of CPU.")
    raise SystemExit(bool(year.messages) or not all(each.is_right for each in outcomes.values()))


if __name__ == "__main__":
    main()
