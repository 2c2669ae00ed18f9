"""The cars in a stock list's embedded JSON, their addresses, and the total that the data states."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from crawl_assets.sitemaps.url_traits import Promise, split_url, traits_of

Record = dict[str, str]  # a car's plain values, by key in lower case without punctuation

MOST_NODES = 500_000

_MAKE_KEYS = frozenset(("make", "makename", "brand", "manufacturer", "vehiclemake"))
_FACT_KEYS = frozenset(
    ("price", "offers", "year", "vin", "odometer", "mileage", "km", "kms", "vehiclemodeldate", "listingprice")
)
_ID_KEYS = (
    "slug",
    "id",
    "objectid",
    "listingid",
    "vehicleid",
    "stocknumber",
    "stockno",
    "stocknum",
    "sku",
    "vin",
)
_LINK_KEY = re.compile(
    r"(canonical|details?|vdp|page|seo|vehicle|listing|web|relative)?(url|link|href|path|uri)|permalink"
)
_TOTAL_KEY = re.compile(
    r"nbhits|numberofitems|numfound|total(count|results|hits|items|records|vehicles|cars|stock|elements)?"
    r"|(results?|vehicle|stock|record)?count"
)
_MORE_KEY = re.compile(r"has(more|next)\w*")
_PAGES_KEY = re.compile(r"nbpages|totalpages|pagecount|lastpage")
_PAGE_KEY = re.compile(r"(current)?page(number)?")
_PAGING_KEYS = ("meta", "pagination", "paging", "pageinfo")
_NOT_A_WORD = re.compile(r"[^a-z0-9]+")


@dataclass(slots=True)
class EmbeddedStock:
    cars: list[Record] = field(default_factory=list)
    total: int | None = None
    has_more: bool = False
    is_too_large: bool = False  # so some of the data was not looked at

    def addresses(self, shown: list[str], list_url: str) -> list[str]:
        """Each car's link as the data gives it, else as the page's own links to other cars suggest."""
        unlinked = [car for car in self.cars if not _link_of(car)]
        given = [link for car in self.cars if (link := _link_of(car))]
        examples = _examples(unlinked, shown)
        if not examples:
            folder = split_url(list_url)[1].rstrip("/")
            return given + [f"{folder}/{car['slug'].lstrip('/')}" for car in unlinked if car.get("slug")]
        template = _template(*examples[0])
        if any(_filled(template, car) != url for car, url in examples):
            return given
        return given + [link for car in unlinked if (link := _filled(template, car))]


def embedded_stock(documents: Iterable[object]) -> EmbeddedStock:
    stock = EmbeddedStock()
    cars: dict[str, Record] = {}
    for holder in _objects(documents, stock):
        for value in holder.values():
            found = list(filter(None, map(_record, value[:MOST_NODES]))) if isinstance(value, list) else []
            if found:
                cars |= {_link_of(car) or _id_of(car) or str(car): car for car in found}
                _read_paging(holder, len(found), stock)
    stock.cars = list(cars.values())
    return stock


def _objects(documents: Iterable[object], stock: EmbeddedStock) -> Iterator[Mapping[str, Any]]:
    waiting: list[object] = [{"": list(documents)}]
    met: set[int] = set()  # decoded state may refer to itself
    while waiting and len(met) < MOST_NODES:
        node = waiting.pop()
        if isinstance(node, dict | list) and id(node) not in met:
            met.add(id(node))
            if isinstance(node, dict):
                yield node
            waiting.extend(reversed(node.values() if isinstance(node, dict) else node))
    stock.is_too_large = bool(waiting)


def _record(node: object) -> Record | None:
    if not isinstance(node, dict):
        return None
    fields = {_key(key): value for key, value in node.items()}
    for wrapper in ("item", "node", "vehicle", "attributes", "source", "document", "offers"):
        if isinstance(inner := fields.get(wrapper), dict):
            fields = {_key(key): value for key, value in inner.items()} | fields
    named = {key: value.get("name") if isinstance(value, dict) else value for key, value in fields.items()}
    car = {key: str(value) for key, value in named.items() if type(value) in (str, int) and value != ""}
    if (
        not _MAKE_KEYS.isdisjoint(car)
        and not _FACT_KEYS.isdisjoint(fields)
        and (_link_of(car) or _id_of(car))
    ):
        return car
    if not (link := _link_of(car)):
        return None
    url = link if "//" in link else f"//site/{link.lstrip('/')}"
    return car if traits_of(url).promise is Promise.LIKELY else None


def _read_paging(holder: Mapping[str, Any], cars: int, stock: EmbeddedStock) -> None:
    fields = {_key(key): value for key, value in holder.items()}
    for key in _PAGING_KEYS:
        if isinstance(inner := fields.get(key), dict):
            fields |= {_key(name): value for name, value in inner.items()}
    numbers = {key: value for key, value in fields.items() if type(value) is int}
    totals = [number for key, number in numbers.items() if _TOTAL_KEY.fullmatch(key) and number >= cars]
    if totals:
        stock.total = max(*totals, stock.total or 0)
    page = max((number for key, number in numbers.items() if _PAGE_KEY.fullmatch(key)), default=1)
    stock.has_more |= any(
        number > max(page, 1) for key, number in numbers.items() if _PAGES_KEY.fullmatch(key)
    )
    stock.has_more |= any(value is True for key, value in fields.items() if _MORE_KEY.fullmatch(key))


def _key(name: object) -> str:
    return _NOT_A_WORD.sub("", str(name).lower())


def _link_of(car: Record) -> str | None:
    links = (value for key, value in car.items() if "/" in value and _LINK_KEY.fullmatch(key))
    return next((link for link in links if traits_of(f"//site/{link}").promise is not Promise.NONE), None)


def _id_of(car: Record) -> str | None:
    keys = (*_ID_KEYS, *(key for key in car if key.endswith("id")))
    return next((car[key] for key in keys if key in car), None)


def _examples(cars: list[Record], shown: list[str]) -> list[tuple[Record, str]]:
    """The cars whose id is in one of the page's links, each with that link."""
    links: dict[str, str] = {}
    for url in sorted(shown, key=len, reverse=True):
        _, path, query = split_url(url.lower())
        links |= dict.fromkeys([*re.split(r"[/.=&]", f"{path}/{query}"), *_NOT_A_WORD.split(path)], url)
    examples = []
    for car in cars:
        ids = (car[key].lower() for key in _ID_KEYS if len(car.get(key, "")) >= 3)
        if link := next(filter(None, map(links.get, ids)), None):
            examples.append((car, link))
    return examples


def _spellings(car: Record) -> dict[str, str]:
    slugs = {f"{key}-": _NOT_A_WORD.sub("-", value.lower()).strip("-") for key, value in car.items()}
    return {key: value for key, value in (car | slugs).items() if 0 < len(value) < 200}


def _template(car: Record, url: str) -> list[str]:
    """The URL split into fixed text and, at the odd places, the keys whose values fill it."""
    keys = {value: key for key, value in reversed(_spellings(car).items())}
    values = "|".join(map(re.escape, sorted(keys, key=len, reverse=True)))
    path_at = url.find("/", 8)
    parts = re.split(rf"(?<![A-Za-z0-9])({values})(?![A-Za-z0-9])", url[path_at:])
    parts[0] = url[:path_at] + parts[0]
    parts[1::2] = [keys[value] for value in parts[1::2]]
    return parts


def _filled(template: list[str], car: Record) -> str | None:
    values = _spellings(car)
    if any(key not in values for key in template[1::2]):
        return None
    return "".join(values[part] if place % 2 else part for place, part in enumerate(template))
