"""Suggests dealer groups, from dealers whose stock overlaps and is counted twice."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Connection, Text, cast, func, select

from crawl_assets.listings.identity import TELLING_ODOMETER_KM
from crawl_assets.model import SourceKind, Status
from crawl_assets.store.tables import listings, sources
from resources.counts import first_few

# Large yards share a round odometer now and then by chance, so it takes both.
LEAST_SHARED = 3
LEAST_SHARE = 0.2  # of the smaller one's stock
MOST_NAMED = 10

_LIVE = (listings.c.status == Status.LIVE) & listings.c.merged_into.is_(None)
_DEALERS = sources.c.enabled & (sources.c.kind != SourceKind.MARKETPLACE)


@dataclass(frozen=True, slots=True)
class Suggestion:
    keys: list[str]
    shared_cars: int

    def __str__(self) -> str:
        return (
            f"{first_few(self.keys, MOST_NAMED)} seem to share {self.shared_cars:,} cars, which are counted "
            "more than once. If they are one dealer's branches, give them the same `group`."
        )


def suggested_groups(connection: Connection) -> list[Suggestion]:
    """The largest overlap first."""
    if not (shared := _shared_cars(connection)):
        return []
    dealers = {
        row.id: row
        for row in connection.execute(
            select(sources.c.id, sources.c.key, sources.c.group, func.count().label("stock"))
            .join_from(sources, listings)
            .where(_DEALERS, _LIVE)
            .group_by(sources.c.id)
        )
    }
    # Each branch is paired with the first that has the car, and not with every other.
    pairs = Counter((first, other) for first, *others in shared for other in others)
    members: dict[int, set[int]] = {}
    for (first, other), cars in pairs.items():
        one, two = dealers[first], dealers[other]
        declared = one.group and one.group.lower() == (two.group or "").lower()
        if not declared and cars >= max(LEAST_SHARED, LEAST_SHARE * min(one.stock, two.stock)):
            smaller, larger = sorted((members.setdefault(each, {each}) for each in (first, other)), key=len)
            if smaller is not larger:
                larger |= smaller
                members |= dict.fromkeys(smaller, larger)
    leader = {source: min(group) for source, group in members.items()}
    cars_of: Counter[int] = Counter()
    for holders in shared:
        groups = Counter(leader[each] for each in holders if each in leader)
        cars_of.update(group for group, branches in groups.items() if branches > 1)
    return [
        Suggestion(sorted(dealers[each].key for each in members[group]), cars)
        for group, cars in cars_of.most_common()
    ]


def _shared_cars(connection: Connection) -> list[list[int]]:
    """For each car that a group would make one, the dealers that list it."""
    model, badge = func.lower(listings.c.model), func.lower(func.coalesce(listings.c.variant, ""))
    holders = connection.scalars(
        select(func.aggregate_strings(cast(listings.c.source_id, Text), " "))
        .join_from(listings, sources)
        .where(_DEALERS, _LIVE, listings.c.odometer_km > TELLING_ODOMETER_KM)
        .where(listings.c.year.is_not(None), listings.c.model.is_not(None))
        .group_by(listings.c.odometer_km, listings.c.year, model, badge)
        .having(func.min(listings.c.vehicle_id) != func.max(listings.c.vehicle_id))
        .having(func.count(listings.c.vin.distinct()) <= 1)
    )
    return [sorted({*map(int, each.split())}) for each in holders]
