"""Which listings are of one vehicle. No I/O."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple

from crawl_assets.listings.identity import (
    TELLING_ODOMETER_KM,
    Mark,
    odometers_are_close,
    odometers_are_far,
    stock_key,
)
from crawl_assets.model import Car


class Candidate(NamedTuple):
    id: str
    car: Car
    source_id: int = 0
    group: str | None = None
    is_live: bool = True
    vehicle_id: str = ""  # as it is stored


def vin_id(vin: str) -> str:
    return blake2b(vin.encode(), digest_size=8).hexdigest()


def vehicle_ids(oldest_first: Sequence[Candidate]) -> dict[str, str]:
    """By VIN; else by stock number and a close odometer; else, within a group, by the exact odometer."""
    vehicles = _Vehicles(oldest_first)
    for holders in _sharing(oldest_first, lambda each: each.car.vin):
        if not _is_pasted(holders):
            vehicles.join_by_vin(holders)
    for holders in _sharing(oldest_first, lambda each: stock_key(each.car)):
        with_vin = [each for each in holders if vehicles.has_vin(each)]
        without = [each for each in holders if not vehicles.has_vin(each)]
        for each in without:
            known = {vehicles.id_of(one): one for one in with_vin if odometers_are_close(each.car, one.car)}
            close = (one for one in without if odometers_are_close(each.car, one.car))
            if len(known) <= 1:  # of two cars with their own VINs, it might be either
                vehicles.join(next(iter(known.values() or close), each), each)
    for holders in _sharing(oldest_first, _group_key):
        _join_across_branches(vehicles, holders)
    return {each.id: vehicles.id_of(each) for each in oldest_first}


class _Vehicles:
    """Sets of listings. Each is named for its VIN, or else its oldest listing, and none has two VINs."""

    def __init__(self, oldest_first: Sequence[Candidate]) -> None:
        self._age = {each.id: place for place, each in enumerate(oldest_first)}
        self._joined: dict[str, str] = {}

    def id_of(self, listing: Candidate) -> str:
        name = listing.id
        while name in self._joined:
            name = self._joined[name]
        return name

    def has_vin(self, listing: Candidate) -> bool:
        return self.id_of(listing) not in self._age

    def join_by_vin(self, holders: Iterable[Candidate]) -> None:
        self._joined |= {each.id: vin_id(each.car.vin or "") for each in holders}

    def join(self, one: Candidate, other: Candidate) -> None:
        first, second = sorted(map(self.id_of, (one, other)), key=lambda name: self._age.get(name, -1))
        if first != second and second in self._age:
            self._joined[second] = first


def _sharing(
    listings: Iterable[Candidate], key: Callable[[Candidate], Hashable | None]
) -> Iterable[list[Candidate]]:
    found = defaultdict(list)
    for each in listings:
        if shared := key(each):
            found[shared].append(each)
    return found.values()


def _is_pasted(holders: Sequence[Candidate]) -> bool:
    """Whether a VIN is on cars that cannot be one. Two sites may name one model differently."""
    years = {each.car.year for each in holders if each.car.year}
    makes = {each.car.make.casefold() for each in holders if each.car.make}
    models = {(each.source_id, each.car.model.casefold()) for each in holders if each.car.model}
    by_km = {each.car.odometer_km: each.car for each in holders if each.car.odometer_km is not None}
    far = bool(by_km) and odometers_are_far(by_km[min(by_km)], by_km[max(by_km)])
    return far or len(years) > 1 or len(makes) > 1 or len(models) > len(dict(models))


def _group_key(listing: Candidate) -> Mark | None:
    car = listing.car
    if listing.group and car.year and car.model and (car.odometer_km or 0) > TELLING_ODOMETER_KM:
        return listing.group, car.year, car.odometer_km, car.model.lower(), (car.variant or "").lower()
    return None


def _join_across_branches(vehicles: _Vehicles, holders: list[Candidate]) -> None:
    """Two like cars at one branch are two cars, so each branch's first are joined, then its second."""
    firsts: dict[int, Candidate] = {}
    ordered = sorted(holders, key=lambda each: (not each.is_live, each.car.stock_number or ""))
    for at_branch in _sharing(ordered, lambda each: (each.source_id,)):
        for place, each in enumerate({vehicles.id_of(one): one for one in at_branch}.values()):
            vehicles.join(firsts.setdefault(place, each), each)
