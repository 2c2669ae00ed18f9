"""Chooses, among the cars in a page's data, the records that describe the page's own."""

import re
from typing import Any

from crawl_assets.pages.data.records import Record
from crawl_assets.pages.data.scripts import JSON_LD
from crawl_assets.pages.judging.claims import FieldClaims
from crawl_assets.vocabulary.distances import distances_in
from crawl_assets.vocabulary.fields import ID_FIELDS
from crawl_assets.vocabulary.names import Name

_HOST = re.compile(r"^(?:[a-z]+:)?//[^/]*")
_ADDRESS_WORDS = re.compile(r"[a-z0-9]+")
_READ_APART = ("year", "make", "name", "unit")  # these count through the record as a whole


def own_records(
    records: list[Record], name: Name | None, shown: FieldClaims, prices: set[int], urls: list[str]
) -> list[Record]:
    """`shown` and `prices` are what the page shows outside other cars' cards."""
    paths = [path_of(url) for url in urls]
    candidates = [record for record in records if not record.reviewed]
    candidates = [record for record in candidates if not record.stub] or candidates
    lone = len(distinct_cars(candidates)) == 1
    scores = ((_score(record, name, shown, prices, paths, lone), record) for record in candidates)
    scored = sorted(((score, each) for score, each in scores if score is not None), key=lambda each: -each[0])
    if not scored:
        return []
    best_score, best = scored[0]
    if any(score == best_score and _are_two_cars(record, best) for score, record in scored):
        return []
    chosen = [best]
    for score, record in scored[1:]:
        # With no tie and no year, a record of the same name may be the new model's, with its list price.
        may_be_the_model = score < 2 and record.name and not record.name.year and not record.typed_as_car
        if not may_be_the_model and not any(_are_two_cars(record, other) for other in chosen):
            chosen.append(record)
    return chosen


def distinct_cars(records: list[Record]) -> list[Record]:
    cars: list[Record] = []
    for record in records:
        if record.name and len(cars) < 50 and all(_are_two_cars(record, other) for other in cars):
            cars.append(record)
    return cars


def add_records(claims: FieldClaims, records: list[Record]) -> None:
    for record in records:
        weight = 2.6 if record.origin == JSON_LD else 2.7
        for field, value in record.values.items():
            if field not in _READ_APART:
                claims.add(field, value, weight, record.origin)
        if name := record.name:
            claims.add("named", name, weight, record.origin)
        claims.add("year", name.year if name else record.values.get("year"), weight, record.origin)
        if not claims.of("odometer"):
            for distance, _ in distances_in(record.values.get("description", "").lower()):
                claims.add("odometer", distance, 0.5, record.origin)
        # A marketplace's `sku` is its own id for the listing; a dealer's is the stock number.
        sku = record.values.get("sku")
        if record.typed_as_car and sku != record.values.get("vin"):
            claims.add("stock_number", sku, 0.8, record.origin)


def _score(
    record: Record, name: Name | None, shown: FieldClaims, prices: set[int], paths: list[str], lone: bool
) -> int | None:
    """How much ties a record to this page, or None when it is another car's."""
    values = record.values
    vins, stock_numbers = shown.values("vin"), shown.values("stock_number")
    if vins and "vin" in values and values["vin"] not in vins:
        return None
    same_vin = values.get("vin") in vins
    ties = 4 * same_vin + 3 * (values.get("stock_number", values.get("sku")) in stock_numbers)
    ties += 3 * _is_addressed(values, paths)
    odometers = [each.number for each in shown.values("odometer")] if "odometer" in values else []
    ties += 2 * any(number == values["odometer"].number for number in odometers)
    if name and record.name and not same_vin and not _fits(name, record.name, loosely=lone or ties > 0):
        return None
    ties += any(values.get(field) in prices for field in ("price", "drive_away", "excl_charges"))
    is_elsewhere = record.listed or (paths and "url" in values)
    if not ties and odometers and (is_elsewhere or (prices and "price" in values)):
        return None
    if record.listed:
        # On a list, any card's price or odometer that we failed to set aside would tie its record.
        return 2 * ties if ties >= (1 if name and name.year else 3) else None
    telling = "vin" in values or ("price" in values and "odometer" in values)
    return 2 * ties + 1 if ties or record.name or record.typed_as_car or (name and telling) else None


def _fits(name: Name, other: Name, loosely: bool) -> bool:
    """Loosely, a model year may differ from a build year, and a family from its model: 3 Series and 320i."""
    if name.fits(other):
        return True
    years_apart = abs(name.year - other.year) if name.year and other.year else 0
    if not loosely or years_apart > 1:
        return False
    if name.make != other.make:
        return {name.make, other.make} in ({"GWM", "Great Wall"}, {"Ram", "Dodge"})
    return name.make in ("BMW", "Mercedes-Benz", "Mini") or name._replace(year=None).fits(other)


def _is_addressed(values: dict[str, Any], paths: list[str]) -> bool:
    """Whether the page's address is the record's, or holds its id, VIN or stock number."""
    own = path_of(values.get("url", ""))
    keys = {str(values[field]).lower() for field in ID_FIELDS if field in values}
    keys = {key for key in keys if len(key) > 4}
    words = _ADDRESS_WORDS.findall(" ".join(paths))
    return not keys.isdisjoint(words) or (len(own) > 4 and any(path.endswith(own) for path in paths))


def path_of(url: str) -> str:
    return _HOST.sub("", url[:2000].lower()).partition("#")[0].strip("/")


def _are_two_cars(one: Record, other: Record) -> bool:
    mine, theirs = one.values, other.values
    for field in ("vin", "stock_number"):
        if field in mine and field in theirs:
            return bool(mine[field] != theirs[field])
    if one.name and other.name and not _fits(one.name, other.name, loosely=one.origin != other.origin):
        return True
    if one.origin != other.origin and not one.listed and not other.listed:
        return False
    if "odometer" in mine and "odometer" in theirs:
        return bool(mine["odometer"].number != theirs["odometer"].number)
    return "price" in mine and "price" in theirs and mine["price"] != theirs["price"]
