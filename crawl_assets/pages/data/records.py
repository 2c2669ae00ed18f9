"""Finds the objects in decoded data that describe a car, and reads each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from crawl_assets.model import CAR_FIELDS
from crawl_assets.vocabulary.distances import Distance, unit_named
from crawl_assets.vocabulary.labels import field_of_key, field_of_label
from crawl_assets.vocabulary.makes import MAKE_BY_KEY, MAKES, name_key
from crawl_assets.vocabulary.names import Name, name_in, split_model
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
    parts: list[dict[str, Any]]  # the objects that it was read from

    @property
    def is_sold(self) -> bool:
        get = self.values.get
        is_dated = get("sold_on") and "status" not in self.values and get("is_sold") is None
        return bool(get("status") == "sold" or get("is_sold") or get("is_active") is False or is_dated)


class Node(NamedTuple):
    """An object or an array, and where it stands."""

    value: Any
    holder: "Node | None" = None
    listed: bool = False
    reviewed: bool = False


class _Key(NamedTuple):
    field: str | None
    outranks: bool  # a sale price, beside the usual one
    is_part: bool  # holds more of the same car
    lists: bool
    aside: bool  # holds other cars


_SETTLED = {
    *("year", "make", "model", "variant", "condition", "odometer_km", "image_url", "reserved", "written_off"),
    *("price", "currency", "price_basis", "price_excl_charges", "poa"),
}
AS_GIVEN = [field for field in CAR_FIELDS if field not in _SETTLED]  # these need no rule of their own

_NESTED = (dict, list)
_MOST_OBJECTS = 100_000
_MOST_KEYS = 600
_MOST_PARTS = 8
MOST_RECORDS = 500
_LONGEST_TEXT = 1500
_LONGEST_VALUE = 300
_ASIDE = re.compile(
    r"similar|related|recommend|ymal|recent|featured|(?<!p)review|^trade|tradein|compar|other|suggest|also|"
    r"popular|history|highlight|filter|facet|previous|^next(?:car|vehicle)|accessor|^about$|news|carousel"
)
_LIST = re.compile(r"itemlist|hits|results|vehicles|cars$|listings|items|inventory|stock|edges|products|ads$")
# Objects under these keys go on describing the same car.
_PART = re.compile(
    r"(?:vehicle|car|item|tracking)?(?:offers?|offered|d?prices?|pricing|priceinfo|pricespecification|pricecomponent|specs?|"
    r"specifications?|details?|info|attributes|keyfacts|overview|additionalproperty|identifier|engine|public|)"
)
_NOT_THE_PRICE = re.compile(
    r"strikethrough|listprice|srp\b|invoice|minimumadvertised|instal+ment|subscription|downpayment|deposit|"
    r"fee\b|chargespecification|lease",
    re.I,
)
_PERIODIC_KEYS = {"billingDuration", "billingIncrement", "referenceQuantity", "frequency", "unitText"}
_CAR_TYPE = re.compile(r"\b(?:Car|Vehicle|MotorVehicle|Motorcycle)\b")
_KEYS_OF_A_PICTURE: tuple[str, ...] = ("url", "uri", "contentUrl", "src", "image")
_INNER_KEYS = ("value", "name", "amount", "raw", "label", "displayName", "text")
_ANCHORS = {"make", "model", "vin", "odometer", "km", "miles"}
_DESCRIBE_A_THING = {"@type", "specs", "specifications", "attributes", "price"}
_FACTS = ("price", "drive_away", "excl_charges", "list_price", "odometer", "vin", "stock_number", "status")
_OUTRANKS = {"specialprice", "saleprice", "internetprice", "finalprice"}


def records_in(values: list[object], origin: str) -> list[Record]:
    nodes = islice(nodes_in(values), _MOST_OBJECTS)
    return list(islice(filter(None, (record_of(node, origin) for node in nodes)), MOST_RECORDS))


def nodes_in(values: list[object], *, asides: bool = False) -> Iterator[Node]:
    """Every object and array, in order. `asides` includes those under keys such as "similar"."""
    seen: set[tuple[int, bool]] = set()  # frameworks' references let one object stand in many places
    waiting = [Node(each) for each in reversed(values) if type(each) in _NESTED]
    while waiting:
        value, _, listed, reviewed = node = waiting.pop()
        if (id(value), reviewed) in seen:
            continue
        seen.add((id(value), reviewed))
        yield node
        if type(value) is list:
            listed = listed or _is_a_table_of_cars(value)
            waiting += [Node(each, node, listed, reviewed) for each in value[::-1] if type(each) in _NESTED]
            continue
        for key, each in reversed(value.items()):
            if type(each) in _NESTED and each and key != "_highlightResult":  # which repeats each car
                meaning = _key_meaning(key)
                if asides or not meaning.aside or key == "itemReviewed":
                    lists = type(each) is list and meaning.lists
                    waiting.append(Node(each, node, listed or lists, reviewed or key == "itemReviewed"))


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
    is_part, lists, aside = plain and _PART.fullmatch(plain), _LIST.search(plain), _ASIDE.search(plain)
    return _Key(field_of_key(key), plain in _OUTRANKS, bool(is_part), bool(lists), bool(aside))


def record_of(node: Node, origin: str) -> Record | None:
    """The car that an object describes, if it does."""
    if type(node.value) is not dict or len(node.value) > _MOST_KEYS or not _may_be_a_car(tuple(node.value)):
        return None
    kind = node.value.get("@type")
    kind = " ".join(each for each in (kind if isinstance(kind, list) else [kind]) if isinstance(each, str))
    typed_as_car = bool(_CAR_TYPE.search(kind))
    if kind and not typed_as_car and "Product" not in kind and "Offer" not in kind:
        return None
    values: dict[str, Any] = {}
    parts = _gather(node.value, values, 0)
    _add("category", kind, values)
    stub = not any(fact in values for fact in _FACTS)
    if stub and not typed_as_car:
        return None
    name = _name(values)
    has_odometer_or_vin = "odometer" in values or "vin" in values
    is_named = name and name.make in MAKES and name.model and (name.year or kind or "make" in values)
    if not (typed_as_car or has_odometer_or_vin or is_named):
        return None
    if "odometer" in values and not values["odometer"].unit:
        values["odometer"] = Distance(values["odometer"].number, values.get("unit"))
    return Record(origin, values, name, node.listed, node.reviewed, typed_as_car, stub, parts)


def _name(values: dict[str, Any]) -> Name | None:
    whole = name_in(values.get("model", ""))
    if whole and whole.year and whole.leads:  # "2019 Kia Rio" as the model
        values.setdefault("name", values.pop("model"))
    written = name_in(values["name"]) if "name" in values else None
    make = values.get("make")
    if make not in MAKES and (written := written or name_in(f"{make} {values.get('model', '')}")):
        make = written.make  # `brand` is sometimes the dealer, or the "Land" of a Land Rover
    if make is None:
        return None
    model, variant = split_model(make, values["model"]) if "model" in values else (None, None)
    if model and MAKE_BY_KEY.get(name_key(model)) == make:  # the "Haval" of a GWM Haval H6
        model = None
    year = values.get("year")
    if written and written.make == make:
        fits = not model or written.fits(Name(None, make, model))
        model, variant = model or written.model, variant or (written.variant if fits else None)
        year = year or written.year
    return Name(year, make, model, variant, written.condition if written else None)


def _gather(node: dict[str, Any], values: dict[str, Any], depth: int) -> list[dict[str, Any]]:
    """Adds an object's fields, then those of its parts that are still wanting. Gives the objects read."""
    read, parts = [node], []
    for key, raw in node.items():
        field, outranks, is_part, _, aside = _key_meaning(key)
        if type(raw) in _NESTED and depth < 3 and (is_part or (not aside and _is_a_spec_list(raw))):
            parts.append(raw if type(raw) is list else [raw])
        is_the_parts_own = depth and "price" not in node and (field in ("id", "url") or key == "status")
        if field and not is_the_parts_own:
            _add(field, raw, values, replace=outranks)
    if isinstance(node.get("lowPrice"), str | int | float) and node["lowPrice"] == node.get("highPrice"):
        _add("price", node["lowPrice"], values)
    for part in parts[:_MOST_PARTS]:
        unlabelled = []
        for each in part[:60]:
            if type(each) is not dict or len(each) > _MOST_KEYS or _is_another_figure(each):
                continue
            label, raw = _label_and_value(each)
            if not label:
                unlabelled.append(each)
            elif each.get("isFinalPrice") is True:
                _add("price", raw, values, replace=True)
            elif field := field_of_label(label[:40]):
                _add(field, raw, values)
        # Several offers are one car's prices, or a list of cars.
        if unlabelled and not _is_a_table_of_cars(unlabelled):
            read += _gather(min(unlabelled, key=_rank_of_offer), values, depth + 1)
    return read


def _label_and_value(spec: dict[str, Any]) -> tuple[str, Any]:
    label = spec.get("label") or spec.get("name") or spec.get("key")
    has_both = type(label) is str and ("value" in spec or "values" in spec)
    return str(label) if has_both else "", spec.get("value", spec.get("values"))


def _is_a_spec_list(value: Any) -> bool:
    """Labels with their values, under whatever key."""
    return bool(type(value) is list and value and type(value[0]) is dict and _label_and_value(value[0])[0])


def _rank_of_offer(offer: dict[str, Any]) -> tuple[bool, bool]:
    return offer.get("price", True) in ("", None, 0, "0"), "Regular" in str(offer.get("priceType"))


def _is_another_figure(offer: dict[str, Any]) -> bool:
    """A repayment, a lease, a charge, or a price that is not the one asked."""
    kinds = (offer.get(key) for key in ("priceType", "priceComponentType", "@type", "businessFunction"))
    words = [each.get("@id") if type(each) is dict else each for each in kinds]
    periodic = "price" in offer and not _PERIODIC_KEYS.isdisjoint(offer)
    return periodic or any(type(each) is str and _NOT_THE_PRICE.search(each) for each in words)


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
    if field == "is_drive_away" and value_of("price", str(raw)[:20])[1]:  # `driveAway` may hold the amount
        field = "drive_away"
    if field in ("description", "url", "image_url") and raw and type(raw) is str:
        values.setdefault(field, raw[:_LONGEST_TEXT])
    if raw is None or type(raw) in _NESTED or (type(raw) is str and len(raw) > _LONGEST_VALUE):
        return
    field, value = value_of(field, raw)
    if field == "odometer" and value and not value.unit:
        value = Distance(value.number, unit)
    if value is not None and (replace or field not in values):
        values[field] = value


def _inner(field: str, holder: dict[str, Any]) -> Any:
    if field == "location":
        town = holder.get("addressLocality") or holder.get("suburb") or holder.get("city")
        state = holder.get("addressRegion") or holder.get("state")
        named = ", ".join(each for each in (town, state) if isinstance(each, str))
        return named if isinstance(town, str) else holder.get("address") or holder.get("addresses")
    keys = _KEYS_OF_A_PICTURE if field == "image_url" else _INNER_KEYS
    keys += ("@id",) if field in ("status", "condition") else ("engineDisplacement",)
    return next((holder[key] for key in keys if holder.get(key) is not None), None)
