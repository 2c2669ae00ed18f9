"""Half a year of one model's market, with a known level under a shifting mix and ageing discounts."""

from dataclasses import dataclass
from itertools import pairwise
from math import ceil, exp, floor, pi, sin
from random import Random
from statistics import mean

from crawl_assets.store.tables import events

DAYS, MEAN_STAY = 183, 35
BADGES = {"Workmate": 1, "SR": 1.15, "SR5": 1.35, "Rogue": 1.6}
DEAR_YARDS_JOIN = 90  # the day; they are a fifth of the yards, and ask a tenth more
STEP_DAY = 110
BLOCKED = (120, 150)  # days
LAPSE_DAYS = 14


@dataclass(frozen=True)
class Kind:
    step: float = 0  # in the level, on STEP_DAY
    swing: float = 0  # of a season that rises and falls within the half year
    repriced: bool = False  # cars on offer follow the level each week, and not only new ones
    day_one: bool = False  # the first stock is all newly listed
    read_every: float = 0.01  # days
    blocked_yards: int = 0
    yards: int = 5


KINDS = {
    "steady drift": Kind(),
    "all stock repriced": Kind(repriced=True),
    "all listed on day one": Kind(day_one=True),
    "read weekly": Kind(read_every=7),
    "read monthly": Kind(read_every=30.5),
    "3 of 5 yards blocked": Kind(blocked_yards=3),
    "200 small yards": Kind(yards=200),
    "5% step, all stock": Kind(step=-0.05, repriced=True),
    "8% step, arrivals only": Kind(step=-0.08),
    "3% season, arrivals only": Kind(swing=0.03),
}


def drifting_market(market, drift_a_month, kind=KINDS["steady drift"], *, seed=1, on_sale=100, noise=0.06):
    """Writes it into the store as we would have read it, and gives the true level on a day."""
    chance, cars, happenings = Random(seed), [], []

    def level(day):
        stepped = 1 + kind.step * (day >= STEP_DAY)
        return (1 + drift_a_month) ** (day / 30.4) * stepped * (1 + kind.swing * sin(pi * day / DAYS))

    for day in _arrivals(chance, on_sale, kind):
        yard, gone = chance.randrange(kind.yards), day + chance.gammavariate(2, MEAN_STAY / 2)
        is_dear = yard % 5 == 4
        first_read = DEAR_YARDS_JOIN if is_dear else 0
        car, worth = _car(chance, max(day, 0) / DAYS)
        asks = _asks(chance, day, gone, worth * (1.1 if is_dear else 1) * chance.lognormvariate(0, noise))
        asks = _at_the_level(asks, gone, level, kind.repriced)
        story, last_seen = _as_read(asks, gone, first_read, kind.read_every, yard < kind.blocked_yards)
        if not story:
            continue
        name, source, (ending, ended, price) = f"drifting-{len(cars)}", f"yard-{yard}", story[-1]
        market.source(source, added_at=market.ago(DAYS - first_read))
        car |= {"id": name, "source": source, "price": price, "age": DAYS - story[0][1]}
        car |= dict.fromkeys(("last_seen", "last_read_at"), market.ago(DAYS - last_seen))
        car |= {"status": ending, "ended_at": market.ago(DAYS - ended)} if ending == "delisted" else {}
        cars.append(car | {"opening_stock": day <= first_read})
        for (_, _, before), (what, at, price) in pairwise([(None,) * 3, *story]):
            happenings.append(
                {"listing_id": name, "source_id": market.source(source), "url": "", "evidence": ""}
                | {"kind": what, "at": market.ago(DAYS - at), "price": price, "currency": "AUD"}
                | {"previous_price": before if what == "price_changed" else None}
            )
    market.cars(cars)
    with market.database.write() as connection:
        connection.execute(events.insert(), happenings)
    return level


def _arrivals(chance, on_sale, kind):
    day = 0.0 if kind.day_one else -4.0 * MEAN_STAY
    yield from [0.0] * (on_sale * kind.day_one)
    while (day := day + chance.expovariate(on_sale / MEAN_STAY)) < DAYS:
        yield day


def _car(chance, shift):
    """As time passes, the cars that arrive are newer and of dearer badges."""
    year = round(chance.triangular(2012, 2025, 2015 + 8 * shift))
    badge = chance.choices(list(BADGES), (3 - 2 * shift, 2, 1 + 2 * shift, 0.3 + shift))[0]
    km = round((2026 - year) * 15_000 * chance.lognormvariate(0, 0.35))
    worth = 45_000 * BADGES[badge] * 0.94 ** (2026 - year) * exp(-km / 500_000)
    return {"year": year, "variant": badge, "odometer_km": km}, worth


def _asks(chance, day, gone, price):
    asks = [(day, price)]
    while (day := day + chance.uniform(10, 30)) < gone:
        asks.append((day, asks[-1][1] * 0.975))
    return asks


def _at_the_level(asks, gone, level, repriced):
    if not repriced:
        return [(day, price * level(asks[0][0])) for day, price in asks]
    weekly = [day for day in range(STEP_DAY % 7, DAYS, 7) if asks[0][0] < day < gone]
    return [(day, _asked(asks, day) * level(day)) for day in sorted([*dict(asks), *weekly])]


def _asked(asks, day):
    return [price for since, price in asks if since <= day][-1]


def _as_read(asks, gone, first_read, every, is_blocked):
    """The events that our readings would give, and the day of the last that showed the car."""

    def reading(day, whole, edge):
        day = first_read + whole(max(day - first_read, 0) / every) * every
        return BLOCKED[edge] if is_blocked and BLOCKED[0] < day < BLOCKED[1] else day

    days = [each for day, _ in asks if (each := reading(day, ceil, 1)) < min(gone, DAYS)]
    story = []
    for day in sorted({*days}):
        price = round(_asked(asks, day), -1)
        if not story or price != story[-1][2]:
            story.append(("price_changed" if story else "listed", day, price))
    if story and is_blocked and days[0] <= BLOCKED[0] < gone:
        price = [price for _, day, price in story if day <= BLOCKED[0]][-1]
        unseen = [("lapsed", BLOCKED[0] + LAPSE_DAYS, price), ("relisted", BLOCKED[1], price)]
        story = sorted(unseen[: 1 + (gone > BLOCKED[1])] + story, key=lambda event: event[1])
    if story and (noticed := reading(gone, ceil, 1)) < DAYS:
        story.append(("delisted", noticed, story[-1][2]))
    return story, reading(min(gone, DAYS), floor, 0)


def errors(market, level, rows, column):
    """In points, against each period's mean true level, with the first period that has a figure at 100."""
    first = market.day(DAYS)
    edges = [max((row["period"] - first).days, 0) for row in rows] + [DAYS + 1]
    truths = [mean(map(level, range(one, other))) for one, other in pairwise(edges)]
    known = [(row[column], truth) for row, truth in zip(rows, truths, strict=True) if row[column]]
    return [100 * (figure / known[0][0] - truth / known[0][1]) for figure, truth in known]
