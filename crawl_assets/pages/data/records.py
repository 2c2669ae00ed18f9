"""Finds the objects in decoded data that describe a car, and reads each."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from crawl_assets.pages.makes import MAKES, name_key
from crawl_assets.pages.wording.distances import Distance, unit_named
from crawl_assets.pages.wording.labels import field_of_key, field_of_label
from crawl_assets.pages.wording.names import Name, name_in, split_model
from crawl_assets.pages.wording.values import value_of


@dataclass(slots=True)
class Record:
    origin: str
    values: dict[str, Any]
    name: Name | None
    listed: bool  # one of a list of results
    aside: str  # the key, if any, that says it is some other car, or one under review
    typed_as_car: bool
    stub: bool  # a name and no more, as in a breadcrumb


_MOST_OBJECTS = 100_000
_MOST_RECORDS = 500
_LONGEST_VALUE = 300
_ASIDE = re.compile(
    r"similar|related|recommend|ymal|recent|featured|review|trade|compar|other|suggest|also|popular|history|"
    r"highlight|filter|facet|previous|^next(?:car|vehicle)|accessor|^about$|news|carousel"
)
_LIST = re.compile(r"itemlist|hits|results|vehicles|cars$|listings|items|inventory|stock|edges|products|ads$")
# Objects under these keys go on describing the same car.
_PART = re.compile(
    r"(?:vehicle|car|item)?(?:offers?|offered|prices?|pricing|priceinfo|pricespecification|specs?|specifications?|"
    r"details?|info|attributes|keyfacts|overview|additionalproperty|identifier|engine|public|)"
)
_NOT_THE_PRICE = re.compile(
    r"strikethrough|listprice|msrp|installment|subscription|downpayment|aggregate", re.I
)
_PERIODIC_KEYS = frozenset(
    ("billingDuration", "billingIncrement", "referenceQuantity", "frequency", "unitText")
)
_CAR_TYPE = re.compile(r"\b(?:Car|Vehicle|MotorVehicle|Motorcycle)\b")
_INNER_KEYS = ("value", "name", "amount", "raw", "label", "displayName", "text")
_ANCHORS = {"make", "model", "vin", "odometer", "km", "miles"}
_FACTS = ("price", "drive_away", "excl_charges", "list_price", "odometer", "vin", "stock_number", "status")
_OUTRANKS = {"specialprice", "saleprice", "internetprice", "finalprice"}
_KNOWN_MAKES = frozenset(MAKES)


def records_in(values: list[object], origin: str) -> list[Record]:
    records: list[Record] = []
    seen = set()  # frameworks' references let one object stand in many places
    waiting: list[tuple[Any, bool, str]] = [(values, False, "")]
    while waiting and len(seen) < _MOST_OBJECTS and len(records) < _MOST_RECORDS:
        node, listed, aside = waiting.pop()
        if (id(node), listed, aside) in seen:
            continue
        seen.add((id(node), listed, aside))
        if type(node) is list:
            waiting += [(each, listed, aside) for each in reversed(node) if type(each) in (dict, list)]
            continue
        if _may_be_a_car(tuple(node)) and (record := _record(node, origin, listed, aside)):
            records.append(record)
        for key, each in node.items():
            if each and type(each) in (dict, list):
                lists, sets_aside, _ = _key_meaning(key)
                waiting.append((each, listed or (lists and type(each) is list), aside or key * sets_aside))
    return records


@lru_cache(maxsize=2048)
def _may_be_a_car(keys: tuple[str, ...]) -> bool:
    return any(
        field_of_key(key) in _ANCHORS or key in ("offers", "itemOffered", "vehicle", "car") for key in keys
    ) or ("@type" in keys and "name" in keys)


@lru_cache(maxsize=8192)
def _key_meaning(key: str) -> tuple[bool, bool, bool]:
    """Whether a key holds a list of results, other cars, or a part of this car."""
    plain = name_key(key)
    return bool(_LIST.search(plain)), bool(_ASIDE.search(plain)), bool(plain and _PART.fullmatch(plain))


def _record(node: dict[str, Any], origin: str, listed: bool, aside: str) -> Record | None:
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
    if (
        not typed_as_car
        and not has_odometer_or_vin
        and not (name and name.make in _KNOWN_MAKES and name.model)
    ):
        return None
    if "odometer" in values and not values["odometer"].unit:
        values["odometer"] = Distance(values["odometer"].number, values.get("unit"))
    return Record(origin, values, name, listed, aside, typed_as_car, stub)


def _name(values: dict[str, Any]) -> Name | None:
    written = name_in(values["name"]) if "name" in values else None
    make = values.get("make")
    if written and make not in _KNOWN_MAKES:  # `brand` is sometimes the dealer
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
    for key, raw in node.items():
        if raw is None or raw == "":
            continue
        field = field_of_key(key)
        nested = type(raw) in (dict, list)
        if nested and depth < 3 and _key_meaning(key)[2]:
            parts.append(raw)
        if field and not (depth and field in ("id", "url") and "price" not in node):
            _add(field, raw, values, replace=field == "price" and name_key(key) in _OUTRANKS)
    for part in parts:
        objects = [each for each in (part[:60] if type(part) is list else [part]) if type(each) is dict]
        offers = [each for each in objects if not _is_another_figure(each)]
        for each in offers:
            label = each.get("label") or each.get("name") or each.get("key")
            if "value" in each and isinstance(label, str):
                if field := field_of_label(label[:40]):
                    _add(field, each["value"], values)
            elif each is offers[0]:
                _gather(each, values, depth + 1)


def _is_another_figure(offer: dict[str, Any]) -> bool:
    """A repayment, a lease, a former price or a range of prices."""
    kind = " ".join(each for key in ("priceType", "@type") if isinstance(each := offer.get(key), str))
    periodic = "price" in offer and not _PERIODIC_KEYS.isdisjoint(offer)
    function = offer.get("businessFunction")
    return bool(
        periodic or _NOT_THE_PRICE.search(kind) or (isinstance(function, str) and "Lease" in function)
    )


def _add(field: str, raw: Any, values: dict[str, Any], replace: bool = False) -> None:
    unit = None
    for _ in range(3):
        if type(raw) is list:
            raw = raw[0] if raw else None
        if type(raw) is dict:
            unit = unit or unit_named(raw.get("unitCode") or raw.get("unitText") or raw.get("unit"))
            raw = _inner(field, raw)
    if not isinstance(raw, str | int | float) or (isinstance(raw, str) and len(raw) > _LONGEST_VALUE):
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
            values["status_words"] = str(raw).rpartition("/")[2]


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
