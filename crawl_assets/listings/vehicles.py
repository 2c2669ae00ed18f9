"""Gives the listings of one physical car, on any sites, one `vehicle_id`."""

from collections import defaultdict
from collections.abc import Iterable
from hashlib import blake2b
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, FromClause, Select, exists, func, select, union

from crawl_assets.listings.identity import Mark, are_different, odometers_are_close, stock_key
from crawl_assets.model import Car, Listing
from crawl_assets.store.tables import listings, unlinked
from crawl_assets.store.writing import insert_rows, update_rows
from resources.database import Database
from resources.locks import CRAWL_LOCK, Locks

TELLING_FIELDS = ("year", "make", "model", "odometer_km", "vin", "stock_number")
_telling = attrgetter(*TELLING_FIELDS)


class Candidate(NamedTuple):
    id: str
    car: Car
    vehicle_id: str = ""


def first_vehicle_id(listing: Listing) -> str:
    """Right for as long as no other listing shares its VIN or stock number."""
    return _vin_id(listing.car.vin) if listing.car.vin else listing.id


def may_link_differently(old: Car, new: Car) -> bool:
    return old is not new and _telling(old) != _telling(new)


def link_later(connection: Connection, changed: Iterable[Listing], *, is_new: bool) -> None:
    rows = ((each.id, is_new, False) for each in changed)
    insert_rows(connection, unlinked, ("listing_id", "is_new", "taken"), rows)


def link_vehicles(database: Database) -> None:
    """Matches the waiting listings with all that share their VIN or stock number. Hold the crawl lock."""
    with database.write() as connection:
        if not connection.execute(unlinked.update().values(taken=True)).rowcount:
            return
        candidates = _candidates(connection)
        found = vehicle_ids(candidates)
        changed = sorted(
            (each.id, found[each.id]) for each in candidates if each.vehicle_id != found[each.id]
        )
        update_rows(connection, listings, ("id", "vehicle_id"), changed)
        connection.execute(unlinked.delete().where(unlinked.c.taken))


def link_unless_crawling(database: Database) -> None:
    """For work outside a pass. A running pass links everything when it ends."""
    with Locks(database) as locks:
        if locks.try_acquire(CRAWL_LOCK):
            link_vehicles(database)


def vehicle_ids(oldest_first: Iterable[Candidate]) -> dict[str, str]:
    """By VIN, else by stock number with year, make, model and a close odometer."""
    found: dict[str, str] = {}
    first_with_vin: dict[str, Car] = {}
    by_stock: dict[Mark, list[Candidate]] = defaultdict(list)
    for each in oldest_first:
        vin = each.car.vin
        trusted = vin and not are_different(first_with_vin.setdefault(vin, each.car), each.car)
        found[each.id] = _vin_id(vin) if vin and trusted else each.id
        if key := stock_key(each.car):
            by_stock[key].append(each)
    for group in by_stock.values():
        for each in group:
            if not each.car.vin:
                found[each.id] = _by_odometer(each, group, found)
    return found


def _by_odometer(listing: Candidate, group: list[Candidate], found: dict[str, str]) -> str:
    close = [each for each in group if odometers_are_close(listing.car, each.car)]
    with_vin = {found[each.id] for each in close if each.car.vin}
    if len(with_vin) == 1:
        return with_vin.pop()
    return found[close[0].id] if close and not with_vin else listing.id


def _vin_id(vin: str) -> str:
    return blake2b(vin.encode(), digest_size=8).hexdigest()


def _candidates(connection: Connection) -> list[Candidate]:
    """The listings in doubt, those with their stock numbers, and those with any of their VINs."""
    doubtful = _in_doubt().cte()
    numbers = select(doubtful.c.stock_number, doubtful.c.year).distinct().subquery()
    near = union(
        select(doubtful.c.id, doubtful.c.vin),
        select(listings.c.id, listings.c.vin).join(numbers, _share_stock_number(listings, numbers)),
    ).cte()
    ids = union(select(near.c.id), select(listings.c.id).where(listings.c.vin.in_(select(near.c.vin))))
    rows = connection.execute(
        select(listings.c.id, listings.c.vehicle_id, *(listings.c[name] for name in TELLING_FIELDS))
        .where(listings.c.id.in_(ids))
        .order_by(listings.c.found_in_pass, listings.c.id)
    )
    return [
        Candidate(listing_id, Car(**dict(zip(TELLING_FIELDS, car, strict=True))), vehicle_id)
        for listing_id, vehicle_id, *car in rows.all()
    ]


def _in_doubt() -> Select[Any]:
    """The waiting listings, less the new ones that match nothing, as most do."""
    other = listings.alias()
    another = exists().where(other.c.id != listings.c.id)
    return (
        select(listings.c.id, listings.c.vin, listings.c.stock_number, listings.c.year)
        .join_from(unlinked, listings, listings.c.id == unlinked.c.listing_id)
        .where(
            ~unlinked.c.is_new
            | another.where(other.c.vin == listings.c.vin)
            | another.where(_share_stock_number(other, listings))
        )
    )


def _share_stock_number(one: FromClause, other: FromClause) -> ColumnElement[bool]:
    return (func.lower(one.c.stock_number) == func.lower(other.c.stock_number)) & (one.c.year == other.c.year)
