"""What befalls the practice yards in a soak, and when."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import cycle

from crawl_assets.cadence import hours
from crawl_assets.practice.web import Fault

_FAULTS = [each for each in Fault if each not in (Fault.HANGING, Fault.SLOW)]  # those cost real time
_FOR_GOOD = {
    "redesign": lambda web, yard: web.redesign(yard, redirects=False),
    "redesign with redirects": lambda web, yard: web.redesign(yard, redirects=True),
    "new domain": lambda web, yard: web.move_domain(yard, keeps_paths=True),
    "new domain, all sent to its home page": lambda web, yard: web.move_domain(yard, keeps_paths=False),
}
BROKEN_ROUTE = "cars' pages answer 404"
MISHAPS = [*_FOR_GOOD, BROKEN_ROUTE, *_FAULTS]
_OF_THE_INDEX = (Fault.NOT_FOUND, Fault.CUT_SITEMAP, Fault.EMPTY_SITEMAP)


@dataclass
class Spell:
    mishap: object
    start: datetime
    end: datetime
    car_pages_only: bool


def plan_spells(market, days, rng):
    """One yard in five is never troubled. Each of the rest meets a mishap about every ten days."""
    spells, mishaps = defaultdict(list), cycle(MISHAPS)
    turns = max(1, days // 10)
    for yard in market.yards:
        for turn in range(turns if yard.index % 5 else 0):
            span = (days - 2) / turns
            start = market.start + timedelta(days=0.5 + span * turn + rng.uniform(0, max(span - 2, 0.5)))
            mishap = next(mishaps)
            # A car whose page is gone for a day, and that no stock list shows, is rightly delisted.
            lengths = (3, 10, 20) if mishap in (BROKEN_ROUTE, Fault.SOLD_RIBBON) else (3, 13, 13, 30)
            length = hours(0 if mishap in _FOR_GOOD else rng.choice(lengths))
            pages_only = mishap == BROKEN_ROUTE or (rng.random() < 0.3 and mishap not in _OF_THE_INDEX)
            spells[yard.key].append(Spell(mishap, start, start + length, pages_only))
    return spells


def play(web, spells, before, now):
    web.set_time(now)
    for yard in web.market.yards:
        for spell in spells[yard.key]:
            if spell.mishap in _FOR_GOOD:
                if before < spell.start <= now:
                    _FOR_GOOD[spell.mishap](web, yard)
            elif before < spell.end <= now:
                web.set_fault(yard, None)
            elif before < spell.start <= now:
                fault = Fault.NOT_FOUND if spell.mishap == BROKEN_ROUTE else spell.mishap
                web.set_fault(yard, fault, car_pages_only=spell.car_pages_only)


def troubled(spells, start, end):
    """A Retry-After can keep us away for an hour after the fault itself has ended."""
    return [each for each in spells if each.start <= end and start <= each.end + hours(1)]
