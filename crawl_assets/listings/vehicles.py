"""Gives the listings of one physical car, on any sites, one `vehicle_id`."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from hashlib import blake2b

from sqlalchemy import Connection, func, select, union

from crawl_assets.listings.identity import Mark, are_different, odometers_are_close, stock_key
from crawl_assets.model import Car, Listing
from crawl_assets.store.tables import listings
from crawl_assets.store.writing import update_rows
from resources.database import Database
from resources.locks import CRAWL_LOCK, Locks

BULK = 20_000  # listings, from which one read of all the others costs less than linking each

_TELLING_FIELDS = ("year", "make", "model", "odometer_km", "vin", "stock_number")


@dataclass(slots=True)
class Candidate:
    id: str
    car: Car
    vehicle_id: str = ""
    linked: bool = False


def first_vehicle_id(listing: Listing) -> str:
    return _vin_id(listing.car.vin) if listing.car.vin else listing.id


def without_peers(connection: Connection, changed: Collection[Listing]) -> set[str]:
    """The new ones among a bulk of unsaved listings that can match nothing, and so need no linking."""
    if len(changed) < BULK:
        return set()
    stored = connection.execute(select(listings.c.id, listings.c.vin, listings.c.stock_number)).all()
    cars = [*(row[1:] for row in stored), *((each.car.vin, each.car.stock_number) for each in changed)]
    vins = Counter(vin for vin, _ in cars if vin)
    numbers = Counter(number.upper() for _, number in cars if number)
    return {
        each.id
        for each in changed
        if vins[each.car.vin] < 2 and numbers[(each.car.stock_number or "").upper()] < 2
    } - {row.id for row in stored}


def link_vehicles(database: Database) -> None:
    """Matches changed listings with all that share their VIN or stock number. Hold the crawl lock."""
    with database.write() as connection:
        candidates = _candidates(connection)
        found = vehicle_ids(candidates)
        changed = sorted(
            each.id for each in candidates if each.vehicle_id != found[each.id] or not each.linked
        )
        update_rows(
            connection,
            listings,
            ("id", "vehicle_id", "linked"),
            [(each, found[each], True) for each in changed],
        )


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
    """The changed listings, those with their stock numbers, and those with any of their VINs."""
    changed = select(listings).where(~listings.c.linked).subquery()
    spellings = union(
        *(select(spell(changed.c.stock_number)) for spell in (func.trim, func.upper, func.lower))
    )
    near = union(
        select(changed.c.id, changed.c.vin),
        select(listings.c.id, listings.c.vin).where(listings.c.stock_number.in_(spellings)),
    ).cte()
    ids = union(select(near.c.id), select(listings.c.id).where(listings.c.vin.in_(select(near.c.vin))))
    rows = connection.execute(
        select(listings.c.id, listings.c.vehicle_id, listings.c.linked)
        .add_columns(*(listings.c[name] for name in _TELLING_FIELDS))
        .where(listings.c.id.in_(ids))
        .order_by(listings.c.found_in_pass, listings.c.id)
    )
    return [
        Candidate(listing_id, Car(**dict(zip(_TELLING_FIELDS, car, strict=True))), vehicle_id, linked)
        for listing_id, vehicle_id, linked, *car in rows.all()
    ]
