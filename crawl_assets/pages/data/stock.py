"""The cars in a stock list's data, a stock call's reply or a JSON feed, and the total that it states."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from crawl_assets.model import Car
from crawl_assets.pages.data.links import filled_links
from crawl_assets.pages.data.records import AS_GIVEN, Node, Record, nodes_in, record_of
from crawl_assets.pages.data.scripts import STATE, data_in, scripts_in
from crawl_assets.pages.tree import Tree
from crawl_assets.vocabulary.countries import CURRENCIES_OF_MILES
from crawl_assets.vocabulary.distances import KM_IN, MOST
from crawl_assets.vocabulary.fields import ID_FIELDS
from crawl_assets.vocabulary.finishing import finished
from crawl_assets.vocabulary.labels import field_of_key
from crawl_assets.vocabulary.makes import name_key
from crawl_assets.vocabulary.normalise import web_address
from crawl_assets.vocabulary.roles import Role

MOST_OBJECTS = 500_000

_CAR_KEY = re.compile(rb"""(?:ake|rand|rice|dometer|ileage|ListElement)\w{0,12}+\\?["']?\s?:""")
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|pdf)(?:\?|$)", re.IGNORECASE)
_TOTAL_KEY = re.compile(
    r"nbhits|numberofitems|(?:num)?found|odatacount|(?:total)?(?:results?|vehicle|stock|record|item)?count"
    r"|(?:estimated)?total(?:results|hits|items|records|vehicles|cars|stock|elements|listings)?"
)
_MORE_KEY = re.compile(r"has(?:more|next)\w*")
_PAGES_KEY = re.compile(r"nbpages|totalpages|pagecount|lastpage")
_PAGING_KEYS = ("meta", "pagination", "paging", "pageinfo")


@dataclass(frozen=True, slots=True)
class ListedCar:
    car: Car | None  # None when the data gives only a link
    link: str | None  # as written, so perhaps relative
    raw: dict[str, Any]
    sold: bool
    key: str  # what tells it from the others: its link, else an id


@dataclass(slots=True)
class Stock:
    cars: list[ListedCar] = field(default_factory=list)
    total: int | None = None
    has_more: bool = False
    is_too_large: bool = False  # so some of the data was not looked at

    def links(self, shown: list[str], list_url: str) -> list[str | None]:
        """Each car's link as the data gives it, else as the page's own links to other cars suggest."""
        filled = iter(filled_links([car.raw for car in self.cars if not car.link], shown, list_url))
        return [car.link or next(filled) for car in self.cars]

    def addresses(self, shown: list[str], list_url: str) -> list[str]:
        return [link for link in self.links(shown, list_url) if link]


def stock_in_page(
    tree: Tree, is_car_link: Callable[[str], bool] | None = None, currency: str | None = None
) -> Stock:
    scripts = (one for one in scripts_in(tree) if "ld+json" in one.media_type or _CAR_KEY.search(one.source))
    return stock_in([data_in(script) for script in scripts], is_car_link, currency)


def stock_in(
    data: object,
    is_car_link: Callable[[str], bool] | None = None,
    currency: str | None = None,
    most_objects: int = MOST_OBJECTS,
) -> Stock:
    """In the data's order. `is_car_link` admits bare links, and `currency` is for cars that state none."""
    stock, nodes = Stock(), nodes_in([data], asides=True)
    cars: dict[str, ListedCar] = {}
    arrays: defaultdict[int, list[Node]] = defaultdict(list)  # each, once for every car in it
    linked_ids = set()
    read: set[int] = set()
    for node in islice(nodes, most_objects):
        if type(node.value) is not dict or id(node.value) in read:
            continue
        array = next((each for each in islice(_holders(node), 2) if type(each.value) is list), None)
        found = None
        if (record := record_of(node, STATE)) and record.name:
            read.update(map(id, record.parts))
            found = _listed(record, node, currency)
            if found and found.link:
                linked_ids.add(_id_of(node.value))
        elif array and is_car_link and (link := _link_in(node.value)) and is_car_link(link):
            found = ListedCar(None, link, node.value, False, link)
        if found and array and found.key not in cars:
            arrays[id(array)].append(array)
        if found and (found.key not in cars or cars[found.key].car is None):
            cars[found.key] = found
    if not cars and type(data) is dict and [] in data.values():  # the reply of a yard that has sold out
        _read_paging(Node([], Node(data)), 0, stock)
    for each in arrays.values():
        _read_paging(each[0], len(each), stock)
    # A page's analytics name its cars again, without their links.
    linked_ids.discard("")
    stock.cars = [car for car in cars.values() if car.link or _id_of(car.raw) not in linked_ids]
    stock.is_too_large = next(nodes, None) is not None
    return stock


def _holders(node: Node) -> Iterator[Node]:
    while node.holder:
        yield (node := node.holder)


def _listed(record: Record, node: Node, currency: str | None) -> ListedCar | None:
    holder = node.holder.value if node.holder else None
    is_list_item = type(holder) is dict and "position" in holder
    parts: list[Any] = [*record.parts, holder] if is_list_item else record.parts
    link = next(filter(None, map(_link_in, parts)), None)
    ids = [record.values[name] for name in (*ID_FIELDS, "url") if name in record.values]
    ids = ids or [value for key, value in node.value.items() if key.lower().endswith("id")]
    if not link and not ids:  # a search's filters have a make, a model and a price too
        return None
    car = _car(record, currency)
    marks = (*ids, car.year, car.model, car.odometer_km)  # an id may be the dealer's
    return ListedCar(car, link, node.value, record.is_sold, link or " ".join(map(str, marks)))


def _id_of(node: dict[str, Any]) -> str:
    return next((str(value) for key, value in node.items() if value and field_of_key(key) == "id"), "")


def _link_in(node: dict[str, Any]) -> str | None:
    paths = ((key, value) for key, value in node.items() if type(value) is str and "/" in value)
    links = (value for key, value in paths if field_of_key(key) == "url")
    return next((link for link in links if not _PICTURE.search(link)), None)


def _car(record: Record, currency: str | None) -> Car:
    values, name = record.values, record.name
    car = {each: values[each] for each in (*AS_GIVEN, "written_off") if each in values}
    car |= _prices(values)
    currency = values.get("currency") or currency or ("AUD" if car.get("price_basis") else None)
    if odometer := values.get("odometer"):
        unit = odometer.unit or ("miles" if currency in CURRENCIES_OF_MILES else "km")
        km = round(odometer.number * KM_IN[unit])
        is_given = km > 1 or values.get("condition") == "new"  # data holds 0 for "not given"
        car["odometer_km"] = km if is_given and km <= MOST else None
    if name:
        badge = " ".join(values[each] for each in ("variant", "series") if each in values)
        car |= {"make": name.make, "model": name.model, "variant": badge or name.variant}
        car["year"] = name.year or values.get("built") or values.get("registered")
        car["condition"] = values.get("condition") or name.condition
    car["currency"] = currency if "price" in car else None
    car["image_url"] = web_address(values.get("image_url"))
    car["reserved"] = bool(values.get("reserved")) or values.get("status") == "reserved"
    return finished(Car(**car))


def _prices(values: dict[str, Any]) -> dict[str, Any]:
    drive_away, lower = values.get("drive_away"), values.get("excl_charges")
    price = values.get("price") or drive_away or lower or values.get("list_price")
    if values.get("poa") or not price:
        return {"poa": bool(values.get("poa"))}
    basis = values.get("basis")
    if basis is Role.DRIVE_AWAY or values.get("is_drive_away") or (not basis and price == drive_away):
        below = lower if lower and lower < price else None
        return {"price": price, "price_basis": "drive_away", "price_excl_charges": below}
    if basis is Role.EXCL_CHARGES or price == lower:
        return {"price": price, "price_basis": "excl_charges", "price_excl_charges": price}
    return {"price": price}


def _read_paging(array: Node, cars: int, stock: Stock) -> None:
    """From the nearest object around a list of cars that states a total."""
    for holder in islice(_holders(array), 3):
        if type(holder.value) is not dict:
            continue
        fields = {name_key(key): value for key, value in holder.value.items()}
        for inner in [fields[key] for key in _PAGING_KEYS if type(fields.get(key)) is dict]:
            fields |= {name_key(key): value for key, value in inner.items()}
        if type(fields.get("total")) is dict:  # as Elasticsearch gives it
            fields["total"] = fields["total"].get("value")
        numbers = {key: int(value) for key, value in fields.items() if _is_a_count(value)}
        page = max(numbers.get(key, 1) for key in ("page", "pagenumber", "currentpage"))
        stock.has_more |= any(number > page for key, number in numbers.items() if _PAGES_KEY.fullmatch(key))
        stock.has_more |= any(value is True for key, value in fields.items() if _MORE_KEY.fullmatch(key))
        if totals := [count for key, count in numbers.items() if _TOTAL_KEY.fullmatch(key) and count >= cars]:
            stock.total = max(*totals, stock.total or 0)
            return


def _is_a_count(value: object) -> bool:
    return type(value) is int or (type(value) is str and value.isdecimal() and len(value) < 8)
