"""Half a year of one model's market, with a known drift under a shifting mix and ageing discounts."""

from datetime import timedelta
from itertools import pairwise
from math import exp
from random import Random

from crawl_assets.store.tables import events

DAYS, MEAN_STAY = 183, 35
BADGES = {"Workmate": 1, "SR": 1.15, "SR5": 1.35, "Rogue": 1.6}
DEAR_YARD_JOINS = 90  # the day; it asks a tenth more


def drifting_market(market, drift_a_month, *, seed=1, on_sale=100, noise=0.06):
    """Writes it into the store, and gives the true level at a moment."""
    chance, start = Random(seed), market.ago(DAYS)

    def level(moment):
        return (1 + drift_a_month) ** ((moment - start) / timedelta(days=30.4))

    cars, happenings, day = [], [], -4.0 * MEAN_STAY
    while (day := day + chance.expovariate(on_sale / MEAN_STAY)) < DAYS:
        source = chance.choice(("north", "south", "east", "west", "dear"))
        first_read = DEAR_YARD_JOINS if source == "dear" else 0
        gone = day + chance.gammavariate(2, MEAN_STAY / 2)
        if gone <= first_read:
            continue
        # As time passes, the cars that arrive are newer and of dearer badges.
        shift = max(day, 0) / DAYS
        year = round(chance.triangular(2012, 2025, 2015 + 8 * shift))
        badge = chance.choices(list(BADGES), (3 - 2 * shift, 2, 1 + 2 * shift, 0.3 + shift))[0]
        km = round((2026 - year) * 15_000 * chance.lognormvariate(0, 0.35))
        worth = (
            45_000
            * BADGES[badge]
            * 0.94 ** (2026 - year)
            * exp(-km / 500_000)
            * (1.1 if source == "dear" else 1)
        )
        price = worth * level(start + timedelta(days=day)) * chance.lognormvariate(0, noise)
        seen, cut = max(day, first_read), day
        asks = [(seen, round(price, -1))]
        while (cut := cut + chance.uniform(10, 30)) < min(gone, DAYS):
            price *= 0.975
            asks = [(seen, round(price, -1))] if cut <= seen else [*asks, (cut, round(price, -1))]
        name, last = f"car-{len(cars)}", start + timedelta(days=min(gone, DAYS))
        cars.append(
            {
                "id": name,
                "source": source,
                "year": year,
                "variant": badge,
                "odometer_km": km,
                "price": asks[-1][1],
            }
            | {"age": DAYS - seen, "opening_stock": day < seen, "last_seen": last, "last_read_at": last}
            | ({"status": "delisted", "ended_at": last} if gone < DAYS else {})
        )
        story = [("price_changed" if place else "listed", *ask) for place, ask in enumerate(asks)]
        for kind, at, asked in story + [("delisted", gone, asks[-1][1])] * (gone < DAYS):
            happenings.append(
                {
                    "listing_id": name,
                    "source_id": market.source(source),
                    "url": "",
                    "evidence": "",
                    "kind": kind,
                }
                | {"at": start + timedelta(days=at), "price": asked, "currency": "AUD"}
            )
    market.cars(cars)
    with market.database.write() as connection:
        connection.execute(events.insert(), happenings)
    return level


def errors(market, level, rows, column):
    """In points, against the truth in the middle of each period, with the first period at 100."""
    edges = [max(row["period"], market.ago(DAYS).date()) for row in rows] + [market.now.date()]
    middles = [market.now - (market.now.date() - one - (other - one) / 2) for one, other in pairwise(edges)]
    known = [(row[column], level(middle)) for row, middle in zip(rows, middles, strict=True) if row[column]]
    return [100 * (figure / known[0][0] - truth / known[0][1]) for figure, truth in known]
