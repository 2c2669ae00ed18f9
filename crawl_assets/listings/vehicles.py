"""Gives the listings of one physical car, on any sites, one `vehicle_id`."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Select,
    except_,
    exists,
    false,
    func,
    literal_column,
    select,
    true,
    tuple_,
    union,
)

from crawl_assets.listings.linking import Candidate, vehicle_ids, vin_id
from crawl_assets.model import Car, Listing, Status
from crawl_assets.store.tables import listings, sources, unlinked
from crawl_assets.store.writing import insert_rows, update_rows
from resources.database import Database
from resources.locks import CRAWL_LOCK, Locks

TELLING_FIELDS = ("year", "make", "model", "variant", "odometer_km", "vin", "stock_number")
_telling = attrgetter(*TELLING_FIELDS)

_GROUP = func.lower(sources.c.group)
_TAKEN = select(unlinked.c.listing_id).where(unlinked.c.taken)


def first_vehicle_id(listing: Listing) -> str:
    """Right for as long as the listing matches no other."""
    return vin_id(listing.car.vin) if listing.car.vin else listing.id


def may_link_differently(old: Car, new: Car) -> bool:
    return old is not new and _telling(old) != _telling(new)


def link_later(connection: Connection, changed: Iterable[Listing], *, is_new: bool) -> None:
    rows = ((each.id, is_new, False) for each in changed)
    insert_rows(connection, unlinked, ("listing_id", "is_new", "taken"), rows)


def link_vehicles(database: Database) -> None:
    """Matches the waiting listings with all that may be the same cars. Hold the crawl lock."""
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


def _candidates(connection: Connection) -> list[Candidate]:
    """The waiting listings, all that they may be linked with or parted from, and so on, oldest first."""
    connection.execute(unlinked.delete().where(unlinked.c.taken, unlinked.c.is_new, _matches_nothing()))
    near = except_(_neighbours(), _TAKEN).subquery()
    take = unlinked.insert().from_select(["listing_id", "is_new", "taken"], select(near, false(), true()))
    while connection.execute(take.execution_options(preserve_rowcount=True)).rowcount:
        pass
    rows = connection.execute(
        select(listings.c.id, listings.c.vehicle_id, listings.c.source_id, listings.c.status, _GROUP)
        .add_columns(*(listings.c[name] for name in TELLING_FIELDS))
        .join_from(listings, sources)
        .where(listings.c.id.in_(_TAKEN), listings.c.merged_into.is_(None))
        .order_by(listings.c.found_in_pass, listings.c.id)
    )
    return [
        Candidate(
            listing_id,
            Car(**dict(zip(TELLING_FIELDS, car, strict=True))),
            source_id,
            group,
            status == Status.LIVE,
            vehicle_id,
        )
        for listing_id, vehicle_id, source_id, status, group, *car in rows.all()
    ]


def _matches_nothing() -> ColumnElement[bool]:
    """As most new listings do."""
    other = listings.alias()
    another = exists().where(other.c.id != listings.c.id)
    return exists().where(
        listings.c.id == unlinked.c.listing_id,
        sources.c.id == listings.c.source_id,
        sources.c.group.is_(None),
        ~another.where(other.c.vin == listings.c.vin),
        ~another.where(_share_stock_number(other, listings)),
    )


def _neighbours() -> Select[Any]:
    def of_the_taken(*columns: ColumnElement[Any]) -> Select[Any]:
        taken = select(*columns).join_from(listings, sources).where(listings.c.id.in_(_TAKEN))
        return taken.distinct().correlate(None)

    numbers = of_the_taken(listings.c.stock_number, listings.c.year).subquery()
    in_group = (_GROUP, listings.c.year, listings.c.odometer_km)
    ids = select(listings.c.id)
    return select(
        union(
            ids.where(listings.c.vehicle_id.in_(of_the_taken(listings.c.vehicle_id))),
            ids.where(listings.c.vin.in_(of_the_taken(listings.c.vin))),
            ids.join(numbers, _share_stock_number(listings, numbers)),
            ids.join(sources).where(
                listings.c.source_id.in_(
                    select(sources.c.id).where(_GROUP.in_(of_the_taken(_GROUP))).correlate(None)
                ),
                tuple_(*in_group).in_(of_the_taken(*in_group)),
            ),
        ).subquery()
    )


def _share_stock_number(one: FromClause, other: FromClause) -> ColumnElement[bool]:
    def number(table: FromClause) -> ColumnElement[str]:
        return func.ltrim(func.lower(table.c.stock_number), literal_column("'0'"))  # as it is indexed

    return (number(one) == number(other)) & (one.c.year == other.c.year)
