"""Finds the objects in decoded data that describe a car, and reads each."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from crawl_assets.vocabulary.distances import Distance, unit_named
from crawl_assets.vocabulary.labels import field_of_key, field_of_label
from crawl_assets.vocabulary.makes import MAKES, name_key
from crawl_assets.vocabulary.names import Name, name_in, split_model
from crawl_assets.vocabulary.normalise import storable
from crawl_assets.vocabulary.values import value_of


@dataclass(slots=True)
class Record:
    origin: str
    values: dict[str, Any]
    name: Name | None
    listed: bool  # one of a list of results
    reviewed: bool  # the subject of a review
    typed_as_car: bool
    stub: bool  # a name and no more, as in a breadcrumb


class _Key(NamedTuple):
    field: str | None
    outranks: bool  # a sale price, beside the usual one
    is_part: bool  # holds more of the same car
    lists: bool
    aside: bool  # holds other cars


_NESTED = (dict, list)
_MOST_OBJECTS = 100_000
_MOST_KEYS = 600
_MOST_PARTS = 6
_LONG_LIST, _MANY_KEYS, _MANY_OBJECTS = 6, 60, 150
MOST_RECORDS = 500
_LONGEST_DESCRIPTION = 1500
_LONGEST_VALUE = 300
_ASIDE = re.compile(
    r"similar|related|recommend|ymal|recent|featured|(?<!p)review|^trade|tradein|compar|other|suggest|also|"
    r"popular|history|"
    r"highlight|filter|facet|previous|^next(?:car|vehicle)|accessor|^about$|news|carousel"
)
_LIST = re.compile(r"itemlist|hits|results|vehicles|cars$|listings|items|inventory|stock|edges|products|ads$")
# Objects under these keys go on describing the same car.
_PART = re.compile(
    r"(?:vehicle|car|item)?(?:offers?|offered|prices?|pricing|priceinfo|pricespecification|specs?|"
    r"specifications?|"
    r"details?|info|attributes|keyfacts|overview|additionalproperty|identifier|engine|public|)"
)
_NOT_THE_PRICE = re.compile(r"strikethrough|listprice|msrp|installment|subscription|downpayment", re.I)
_PERIODIC_KEYS = frozenset(
    ("billingDuration", "billingIncrement", "referenceQuantity", "frequency", "unitText")
)
_CAR_TYPE = re.compile(r"\b(?:Car|Vehicle|MotorVehicle|Motorcycle)\b")
_INNER_KEYS = ("value", "name", "amount", "raw", "label", "displayName", "text")
_ANCHORS = {"make", "model", "vin", "odometer", "km", "miles"}
_DESCRIBE_A_THING = {"@type", "specs", "specifications"}
_FACTS = ("price", "drive_away", "excl_charges", "list_price", "odometer", "vin", "stock_number", "status")
_OUTRANKS = {"specialprice", "saleprice", "internetprice", "finalprice"}


def records_in(
    values: list[object], origin: str, worth_searching: Callable[[object], bool] | None = None
) -> list[Record]:
    """`worth_searching` is asked of the large parts, so that a site's menus and settings are not walked."""
    records: list[Record] = []
    seen: set[tuple[int, bool]] = set()  # frameworks' references let one object stand in many places
    waiting: list[tuple[Any, bool, bool]] = [
        (each, False, False) for each in reversed(values) if type(each) in _NESTED
    ]
    while waiting and len(seen) < _MOST_OBJECTS and len(records) < MOST_RECORDS:
        node, listed, reviewed = waiting.pop()
        if (id(node), reviewed) in seen:
            continue
        seen.add((id(node), reviewed))
        if type(node) is list:
            if not worth_searching or len(node) < _LONG_LIST or worth_searching(node):
                listed = listed or _is_a_table_of_cars(node)
                waiting += [(each, listed, reviewed) for each in reversed(node) if type(each) in _NESTED]
            continue
        if (
            len(node) <= _MOST_KEYS
            and _may_be_a_car(tuple(node))
            and (record := _record(node, origin, listed, reviewed))
        ):
            records.append(record)
        is_bulk = len(node) >= _MANY_KEYS or len(seen) > _MANY_OBJECTS
        if is_bulk and worth_searching and not worth_searching(node):
            continue
        for key, each in node.items():
            if type(each) in _NESTED and each and (key == "itemReviewed" or not _key_meaning(key).aside):
                is_list = type(each) is list and _key_meaning(key).lists
                waiting.append((each, listed or is_list, reviewed or key == "itemReviewed"))
    return records


def _is_a_table_of_cars(values: list[Any]) -> bool:
    """A list of results, or of a maker's models, under a key that does not say so."""
    if len(values) < 2 or type(values[0]) is not dict or type(values[1]) is not dict:
        return False
    keys = tuple(values[0])
    return len(keys) <= _MOST_KEYS and keys == tuple(values[1]) and _may_be_a_car(keys)


@lru_cache(maxsize=2048)
def _may_be_a_car(keys: tuple[str, ...]) -> bool:
    return any(
        field_of_key(key) in _ANCHORS or key in ("offers", "itemOffered", "vehicle", "car") for key in keys
    ) or (("name" in keys or "title" in keys) and not _DESCRIBE_A_THING.isdisjoint(keys))


@lru_cache(maxsize=8192)
def _key_meaning(key: str) -> _Key:
    plain = name_key(key)
    is_part = bool(plain and _PART.fullmatch(plain))
    return _Key(
        field_of_key(key), plain in _OUTRANKS, is_part, bool(_LIST.search(plain)), bool(_ASIDE.search(plain))
    )


@lru_cache(maxsize=2048)
def _telling_keys(keys: tuple[str, ...]) -> list[tuple[str, _Key]]:
    return [(key, meaning) for key in keys if (meaning := _key_meaning(key)).field or meaning.is_part]


def _record(node: dict[str, Any], origin: str, listed: bool, reviewed: bool) -> Record | None:
    kind = node.get("@type")
    kind = " ".join(each for each in (kind if isinstance(kind, list) else [kind]) if isinstance(each, str))
    typed_as_car = bool(_CAR_TYPE.search(kind))
    if kind and not typed_as_car and "Product" not in kind and "Offer" not in kind:
        return None
    values: dict[str, Any] = {}
    _gather(node, values, 0)
    stub = not any(fact in values for fact in _FACTS)
    if stub and not typed_as_car:
        return None
    name = _name(values)
    has_odometer_or_vin = "odometer" in values or "vin" in values
    if not typed_as_car and not has_odometer_or_vin and not (name and name.make in MAKES and name.model):
        return None
    if "odometer" in values and not values["odometer"].unit:
        values["odometer"] = Distance(values["odometer"].number, values.get("unit"))
    return Record(origin, values, name, listed, reviewed, typed_as_car, stub)


def _name(values: dict[str, Any]) -> Name | None:
    written = name_in(values["name"]) if "name" in values else None
    make = values.get("make")
    if written and make not in MAKES:  # `brand` is sometimes the dealer
        make = written.make
    if make is None:
        return None
    model, variant = split_model(make, values["model"]) if "model" in values else (None, None)
    year = values.get("year")
    if written and written.make == make:
        fits = not model or written.fits(Name(None, make, model))
        model, variant = model or written.model, variant or (written.variant if fits else None)
        year = year or written.year
    return Name(year, make, model, variant, written.condition if written else None)


def _gather(node: dict[str, Any], values: dict[str, Any], depth: int) -> None:
    """Adds an object's fields, then those of its parts that are still wanting."""
    parts = []
    for key, (field, outranks, is_part, _, _) in _telling_keys(tuple(node)):
        raw = node[key]
        if raw is None or raw == "":
            continue
        if is_part and type(raw) in _NESTED and depth < 3:
            parts.append(raw)
        if field and not (depth and field in ("id", "url") and "price" not in node):
            _add(field, raw, values, replace=outranks)
    if isinstance(node.get("lowPrice"), str | int | float) and node["lowPrice"] == node.get("highPrice"):
        _add("price", node["lowPrice"], values)
    for part in parts[:_MOST_PARTS]:
        objects = [each for each in (part[:60] if type(part) is list else [part]) if type(each) is dict]
        offers = [each for each in objects if not _is_another_figure(each)]
        for each in offers:
            label = each.get("label") or each.get("name") or each.get("key")
            if "value" in each and isinstance(label, str):
                if field := field_of_label(label[:40]):
                    _add(field, each["value"], values)
            elif each is offers[0] and len(each) <= _MOST_KEYS:
                _gather(each, values, depth + 1)


def _is_another_figure(offer: dict[str, Any]) -> bool:
    """A repayment, a lease or a former price."""
    kind = " ".join(each for key in ("priceType", "@type") if isinstance(each := offer.get(key), str))
    periodic = "price" in offer and not _PERIODIC_KEYS.isdisjoint(offer)
    function = offer.get("businessFunction")
    return bool(
        periodic or _NOT_THE_PRICE.search(kind) or (isinstance(function, str) and "Lease" in function)
    )


def _add(field: str, raw: Any, values: dict[str, Any], replace: bool = False) -> None:
    unit = None
    if field == "seller":  # its town is wanted, and never its name
        field, raw = "location", raw if type(raw) is dict else None
    for _ in range(3 if type(raw) in _NESTED else 0):
        if type(raw) is list:
            raw = raw[0] if raw else None
        if type(raw) is dict:
            unit = unit or unit_named(raw.get("unitCode") or raw.get("unitText") or raw.get("unit"))
            raw = _inner(field, raw)
    if field == "description" and type(raw) is str:
        values.setdefault(field, raw[:_LONGEST_DESCRIPTION])
        return
    if field == "is_drive_away" and value_of("price", str(raw)[:20])[1]:  # `driveAway` may hold the amount
        field = "drive_away"
    if raw is None or type(raw) in _NESTED or (type(raw) is str and len(raw) > _LONGEST_VALUE):
        return
    if field in ("url", "image_url"):
        values.setdefault(field, str(raw))
        return
    field, value = value_of(field, raw)
    if field == "odometer" and value and not value.unit:
        value = Distance(value.number, unit)
    if value is not None and (replace or field not in values):
        values[field] = value
        if field == "status":
            values["status_words"] = storable(str(raw).rpartition("/")[2])


def _inner(field: str, holder: dict[str, Any]) -> Any:
    if field == "location":
        town = holder.get("addressLocality") or holder.get("suburb") or holder.get("city")
        state = holder.get("addressRegion") or holder.get("state")
        named = ", ".join(each for each in (town, state) if isinstance(each, str))
        return named if isinstance(town, str) else holder.get("address") or holder.get("addresses")
    if field == "engine" and "engineDisplacement" in holder and "name" not in holder:
        return holder["engineDisplacement"]
    keys = ("url", "contentUrl", "src", "image") if field == "image_url" else _INNER_KEYS
    return next((holder[key] for key in keys if holder.get(key) is not None), None)
