"""Compares what was stored with what the practice market really did."""

from collections import Counter, defaultdict

from crawl_assets.listings.queries import event_rows, listing_rows
from crawl_assets.practice.habits import Habit


def stored(database):
    with database.read() as connection:
        return [dict(row) for row in listing_rows(connection)], [dict(row) for row in event_rows(connection)]


def cars_by_stock(market, until):
    return {(yard.key, car.stock_number): car for yard in market.yards for car in market.cars(yard, until)}


def wrong_listings(market, at, listings):
    """Cars in stock that are not live with their right values, and live listings that are not in stock."""
    fields = ("year", "make", "model", "odometer_km", "price")
    expected = Counter(
        (yard.key, car.stock_number, *(getattr(car.as_car(at), name) for name in fields))
        for yard in market.yards
        for car in market.stock(yard, at)
    )
    found = Counter(
        (row["source"], row["stock_number"], *(row[name] for name in fields))
        for row in listings
        if row["status"] == "live"
    )
    return [
        *(("missing", *each) for each in expected - found),
        *(("extra", *each) for each in found - expected),
    ]


def wrong_vehicles(market, at, listings):
    """Physical cars whose live listings have several `vehicle_id`s, and ids that stand for several cars."""
    cars, linked = cars_by_stock(market, at), defaultdict(set)
    for row in listings:
        if row["status"] == "live":
            identity = cars[row["source"], row["stock_number"]].identity
            linked[identity].add(row["vehicle_id"])
            linked[row["vehicle_id"]].add(identity)
    return [(one, others) for one, others in linked.items() if len(others) > 1]


def false_events(market, moments, listings, events):
    """`moments` gives the market's time during the run in which an event was stored."""
    cars = cars_by_stock(market, max(event["at"] for event in events))
    car_of = {row["listing_id"]: cars[row["source"], row["stock_number"]] for row in listings}
    false = defaultdict(list)
    listed, habits = set(), {yard.key: yard.habit for yard in market.yards}
    for event in events:
        car, moment = car_of[event["listing_id"]], moments(event["at"])
        if event["kind"] == "listed":
            true = (event["source"], car.stock_number) not in listed
            listed.add((event["source"], car.stock_number))
        elif event["kind"] == "delisted":
            true = car.sold_at <= moment
        elif event["kind"] == "price_changed":
            prices = [car.first_price, *(cut.price for cut in car.cuts)]
            true = event["price"] == car.price_at(moment) and event["previous_price"] in prices
        elif event["kind"] == "lapsed":  # no fault lasts 14 days
            true = car.sold_at <= moment and habits[event["source"]] is Habit.PAGES_LEFT_UP
        else:  # no practice car comes back, and none is misread, so a correction hides a cut
            true = event["kind"] not in ("relisted", "corrected")
        if not true:
            false[event["kind"]].append(event)
    return dict(false)
