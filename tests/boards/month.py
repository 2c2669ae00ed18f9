"""Crawls the practice web once a day, and holds every board against what the market really did.

python -m tests.boards.month --yards 10
"""

import argparse
import csv
import tempfile
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from datetime import timedelta
from ipaddress import ip_network
from pathlib import Path
from statistics import median

import pytest

from crawl_assets.boards.catalogue import BOARD_NAMES
from crawl_assets.boards.publishing import board_rows, publish
from crawl_assets.crawl.run_pass import crawl
from crawl_assets.feeds.reading import read_stock_file
from crawl_assets.listings.feeds import import_stock
from crawl_assets.market.price_index import FEWEST_CARS
from crawl_assets.practice.cars import PracticeCar
from crawl_assets.practice.market import Market
from crawl_assets.practice.web import PracticeWeb
from crawl_assets.sources.editing import ensure_feed, import_sources
from crawl_assets.sources.entries import read_entries
from crawl_assets.store.opening import open_store
from resources.clock import Clock
from resources.settings import Settings
from tests.endurance.soak import WORK

LAST_DAY = 31
FEED_CARS = 300  # so that a few crawled yards have a market to be valued against


@dataclass
class Seen:
    """What a daily visit would see of one physical car."""

    car: PracticeCar
    prices: dict  # by the days on which it was for sale
    yards: set

    @property
    def first(self):
        return min(self.prices)

    @property
    def last(self):
        return max(self.prices)

    @property
    def price(self):
        return self.prices[self.last]

    def price_on(self, day):
        return self.prices[max(day, self.first)]


def live_a_month(settings, *, yards, cars, checked_on, seed=1):
    """Gives the last boards. Two yards change all their URLs in the last week, and one is a marketplace."""
    wholesaler = Market(seed + 1, 1, FEED_CARS, even=True, mean_stay_days=14)
    market = Market(seed, yards, cars, marketplace_cars=cars, even=True, mean_stay_days=14)
    seen = {}
    with PracticeWeb(market, page_kb=4) as web, open_store(settings) as database:
        web.write_sources(settings.home / "sources.csv")
        with database.write() as connection:
            import_sources(connection, read_entries(settings.home / "sources.csv"), market.start)
        for day in range(LAST_DAY + 1):
            moment = market.start + timedelta(days=day)
            web.set_time(moment)
            if day == LAST_DAY - 2:
                web.redesign(market.yards[0], redirects=True)
                web.redesign(market.yards[1], redirects=False)
            for job in ("deep", "rotation"):
                crawl(database, _at(settings, moment), WORK[job])
            stocks = {yard.key: market.stock(yard, moment) for yard in market.yards}
            stocks["wholesaler"] = wholesaler.stock(wholesaler.yards[0], moment)
            _take_stock_file(database, _at(settings, moment), "wholesaler", stocks["wholesaler"], moment)
            for key, stock in stocks.items():
                for car in stock:
                    record = seen.setdefault(car.stock_number, Seen(car, {}, set()))
                    record.prices[day] = car.price_at(moment)
                    record.yards.add(key)
            if day in checked_on:
                publish(database, _at(settings, moment + timedelta(hours=2)))
                boards = {name: list(board_rows(database, settings, name)) for name in BOARD_NAMES}
                _check_cars(boards, seen, day, moment)
                _check_summaries(boards, seen, day)
    return boards


def _at(settings, moment):
    return replace(settings, clock_offset=Clock.showing(moment).offset)


def _take_stock_file(database, settings, key, stock, moment):
    # Those that stay longest come last, or the file might look cut off.
    rows = [asdict(car.as_car(moment)) for car in sorted(stock, key=lambda car: car.sold_at)]
    with (path := settings.home / "stock.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    with database.write() as connection:
        feed = ensure_feed(connection, key, moment, None)
    import_stock(database, settings.clock, feed, read_stock_file(path, moment))


def _check_cars(boards, seen, today, moment):
    def found(board, *fields):
        return sorted((row["stock_number"], *(row[name] for name in fields)) for row in boards[board])

    live = {stock: each for stock, each in seen.items() if each.last == today}
    assert found("new_arrivals", "price") == sorted(
        (stock, each.price) for stock, each in live.items() if each.first > max(today - 7, 0)
    )
    assert found("price_drops", "previous_price", "price") == sorted(
        (stock, each.price_on(today - 14), each.price)
        for stock, each in live.items()
        if each.price_on(today - 14) != each.price
    )
    assert found("days_on_yard", "days_on_yard", "at_least") == sorted(
        (stock, today - each.first, each.first == 0) for stock, each in live.items()
    )
    assert found("recently_gone", "price") == sorted(
        (stock, each.price) for stock, each in seen.items() if today - 14 <= each.last < today
    )
    for row in boards["days_on_yard"]:
        assert 1 + len((row["also_at"] or "").split()) == len(live[row["stock_number"]].yards)
    for row in boards["best_value"]:
        each = live[row["stock_number"]]
        assert each.price == row["price"] < row["estimate"]
        assert not each.car.is_reserved_at(moment)
    # The practice web prices a few cars far under their worth.
    assert all(live[row["stock_number"]].car.bargain for row in boards["best_value"][:1])


def _check_summaries(boards, seen, today):
    by_model, by_yard = defaultdict(list), defaultdict(list)
    for each in seen.values():
        by_model[each.car.make, each.car.model].append(each)
        for key in each.yards:
            by_yard[key].append(each)
    active = {name for name, cars in by_model.items() if any(each.last >= today - 30 for each in cars)}
    assert {(row["make"], row["model"]) for row in boards["market"]} == active
    assert {row["source"] for row in boards["yards"]} == set(by_yard)
    for row in (*boards["market"], *boards["yards"]):
        cars = by_yard[row["source"]] if "source" in row else by_model[row["make"], row["model"]]
        priced = [each for each in cars if each.last == today and each.price]
        assert (row["live_cars"], row["arrived"], row["gone"], row["lapsed"], row["median_price"]) == (
            sum(each.last == today for each in cars),
            sum(each.first > max(today - 30, 0) for each in cars),
            sum(today - 30 <= each.last < today for each in cars),
            0,
            round(median(each.price for each in priced)) if priced else None,
        ), row
        days = _days_to_go([each for each in cars if each.first > 0], today)
        assert row["median_days_to_go"] == (days and pytest.approx(days, abs=0.51)), row
        if "source" not in row and len(priced) < FEWEST_CARS / 2:
            assert row["price_trend_percent"] is None, row


def _days_to_go(cars, today):
    """Kaplan-Meier as the textbook has it. A car went, on average, half a day after it was last seen."""
    spells = sorted((each.last - each.first + (each.last < today) / 2, each.last < today) for each in cars)
    still_there = 1
    for done, (days, gone) in enumerate(spells):
        still_there *= 1 - gone / (len(spells) - done)
        if still_there <= 0.5 + 1e-9:
            return days if sum(gone for _, gone in spells) >= 5 else None
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("yards", 10), ("cars", 20), ("seed", 1)):
        parser.add_argument(f"--{name}", type=int, default=default)
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(home=Path(folder), allow_networks=(ip_network("127.0.0.1/32"),), host_delay=0)
        boards = live_a_month(settings, **vars(parser.parse_args()), checked_on=range(LAST_DAY + 1))
    print("Right on every day. Rows on the last:", {name: len(rows) for name, rows in boards.items()})


if __name__ == "__main__":
    main()
