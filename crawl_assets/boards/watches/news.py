"""Compares each watch's matches with those of the last refresh, and stores the differences to be sent."""

from collections.abc import Iterator
from datetime import timedelta
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd
from sqlalchemy import Connection, RowMapping, bindparam, func, select

from crawl_assets.boards import car_boards, wording
from crawl_assets.boards.catalogue import Row
from crawl_assets.boards.snapshot import Snapshot
from crawl_assets.boards.watches.matching import CarsForSale
from crawl_assets.boards.watches.saved import saved_watches
from crawl_assets.boards.watches.sending import News
from crawl_assets.cadence import LAPSE_AFTER
from crawl_assets.market.filters import Filters
from crawl_assets.market.frames import in_order, plain_rows
from crawl_assets.store.tables import listings
from crawl_assets.store.tables.publishing import watch_cars, watch_news, watches
from resources.database import Database

# A lapse as late as this came after a time when nothing ran. We had not asked, so it is no news of the car.
LATE_LAPSE = LAPSE_AFTER + timedelta(days=1)

_TOLD = (
    *("listing_id", "vehicle_id", "year", "make", "model", "variant", "odometer_km", "poa", "currency"),
    *("priced_in", "price_basis", "suburb", "state", "source_name", "url", "reserved", "written_off"),
)
_ITS_SOURCE = select(listings.c.source_id).where(listings.c.id == bindparam("listing")).scalar_subquery()


class _Line(NamedTuple):
    kind: News
    words: str
    url: str | None
    listing: str


def record_news(database: Database, snapshot: Snapshot, *, operator_listens: bool = True) -> None:
    """A watch's cars and its news change in one transaction, so a crash neither loses nor repeats any."""
    with database.read() as connection:
        saved = [
            each
            for each in saved_watches(connection)
            if operator_listens or each.destinations or each.has_feed
        ]
    market = _Market(snapshot)
    for watch in saved:
        matches = market.matching(watch.filters)
        with database.read() as connection:
            before = _last_matches(connection, watch.id)
        unseen = market.out_of_sight(before, matches)
        news: list[Row] = [
            {"watch_id": watch.id, "at": snapshot.at, "told": [], **line._asdict()}
            for line in market.changes(before, matches, unseen)
        ]
        now = [*(car | {"name": _in_brief(car), "lost": False} for car in matches.values()), *unseen.values()]
        with database.write() as connection:
            if connection.scalar(select(watches.c.id).where(watches.c.id == watch.id).with_for_update()):
                _remember(connection, watch.id, before, now)
                if news:
                    connection.execute(watch_news.insert().values(source_id=_ITS_SOURCE), news)


class _Market:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    @cached_property
    def _for_sale(self) -> CarsForSale:
        return CarsForSale(self._snapshot)

    @cached_property
    def _cut(self) -> set[str]:
        return set(self._snapshot.listings["vehicle_id"].iloc[car_boards.price_drops(self._snapshot).index])

    @cached_property
    def _fates(self) -> pd.DataFrame:
        snapshot = self._snapshot
        cars = snapshot.widened(snapshot.cars, "vehicle_id", "evidence", "doubt", "last_seen", "ended_at")
        is_followed = cars["vehicle"].isin(snapshot.live["vehicle"][~snapshot.live["long_in_doubt"]])
        unasked = cars["ended_at"] - cars["last_seen"] > LATE_LAPSE
        return cars.assign(unseen=~is_followed & ~cars["delisted"], unasked=unasked).set_index("vehicle_id")

    def matching(self, filters: Filters) -> dict[str, Row]:
        """By vehicle id, cheapest first."""
        cars = in_order(self._for_sale.matching(filters), "price")
        cars = self._snapshot.widened(cars, *_TOLD).join(self._snapshot.appraisals["rating"])
        return {car["vehicle_id"]: car for car in plain_rows(cars)}

    def out_of_sight(self, before: list[RowMapping], matches: dict[str, Row]) -> dict[str, Row]:
        """Cars that lapsed or are long in doubt. The watch remembers them, so that none comes back as new."""
        return {
            vehicle: {**was, "lost": was["lost"] or not self._fates.at[vehicle, "unasked"]}
            for was in before
            if (vehicle := was["vehicle_now"]) not in matches
            and was["name"]
            and vehicle in self._fates.index
            and self._fates.at[vehicle, "unseen"]
        }

    def changes(
        self, before: list[RowMapping], matches: dict[str, Row], unseen: dict[str, Row]
    ) -> Iterator[_Line]:
        known = {car["vehicle_now"]: car for car in before}
        for vehicle, car in matches.items():
            if (was := known.get(vehicle)) is None:
                yield self._line(News.MATCH, car)
            elif was["lost"]:
                yield self._line(News.RETURN, car)
            elif _is_cheaper(car, was) and vehicle in self._cut:
                earlier = wording.money(was["price"], car["currency"], self._snapshot.currency)
                yield self._line(News.DROP, car, f"was {earlier}")
        for vehicle, was in known.items():
            if vehicle in unseen:
                has_left = unseen[vehicle]["lost"] and not was["lost"]
            else:  # one with no name is a car that an upgrade brought within the watch, and was never told
                has_left = (
                    vehicle not in matches
                    and was["name"]
                    and (vehicle in self._fates.index or not was["lost"])
                )
            if has_left:
                yield _Line(
                    News.EXIT, f"{was['name']}: {self._why_it_left(vehicle)}", None, was["listing_id"]
                )

    def _line(self, kind: News, car: Row, remark: str | None = None) -> _Line:
        price = wording.asking_price(car, self._snapshot.currency)
        words = wording.joined(
            " · ",
            wording.car_name(car),
            wording.joined(" ", price, car["price"] and wording.BASES.get(car["price_basis"])),
            *(remark, car["rating"], car["reserved"] and "reserved", car["written_off"] and "written off"),
            wording.distance(car),
            wording.joined(", ", car["source_name"], car["suburb"], car["state"]),
            _link(car),
        )
        return _Line(kind, words, _link(car), car["listing_id"])

    def _why_it_left(self, vehicle: str) -> str:
        if vehicle not in self._fates.index:
            return "no longer followed at any enabled source"
        car = self._fates.loc[vehicle].dropna()
        if car["is_live"]:
            return f"in doubt ({car['doubt']})" if car["unseen"] else "still for sale, but no longer a match"
        if car["delisted"]:
            return (wording.how_gone(car.to_dict().get("evidence")) or "Taken down").lower()
        return "we lost sight of it, which is not evidence of a sale"


def _link(car: Row) -> str | None:
    return car["url"] if car["url"].lower().startswith(("http://", "https://")) else None


def _is_cheaper(car: Row, was: RowMapping) -> bool:
    alike = all(car[name] == was[name] for name in ("priced_in", "price_basis"))
    return alike and None not in (car["price"], was["price"]) and car["price"] < was["price"]


def _last_matches(connection: Connection, watch_id: str) -> list[RowMapping]:
    """Each with its vehicle id of today, which changes when its listing is merged or linked to another."""
    survivor = listings.alias("survivor")
    vehicle_now = func.coalesce(survivor.c.vehicle_id, watch_cars.c.vehicle_id).label("vehicle_now")
    query = (
        select(watch_cars, vehicle_now)
        .outerjoin(listings, listings.c.id == watch_cars.c.listing_id)
        .outerjoin(survivor, survivor.c.id == func.coalesce(listings.c.merged_into, listings.c.id))
        .where(watch_cars.c.watch_id == watch_id)
    )
    return sorted(connection.execute(query).mappings(), key=lambda car: (car["name"], car["listing_id"]))


def _remember(connection: Connection, watch_id: str, before: list[RowMapping], now: list[Row]) -> None:
    """Writes only what has changed, since a crawl waits while this holds SQLite."""
    names = [column.name for column in watch_cars.columns]

    def stored(car: Any) -> tuple[Any, ...]:
        return tuple(car[name] for name in names)

    old = set(map(stored, before))
    new = {stored(car | {"watch_id": watch_id}) for car in now}
    if left := [{"listing": row[names.index("listing_id")]} for row in old - new]:
        mine = watch_cars.delete().where(watch_cars.c.watch_id == watch_id)
        connection.execute(mine.where(watch_cars.c.listing_id == bindparam("listing")), left)
    if came := [dict(zip(names, row, strict=True)) for row in new - old]:
        connection.execute(watch_cars.insert(), came)


def _in_brief(car: Row) -> str:
    return wording.joined(" · ", wording.car_name(car), wording.distance(car), car["source_name"])
