"""Links for cars whose data gives none, made on the pattern of those that the page shows."""

import re
from typing import Any
from urllib.parse import urlsplit

from crawl_assets.vocabulary.fields import ID_FIELDS
from crawl_assets.vocabulary.labels import field_of_key
from crawl_assets.vocabulary.makes import name_key

Values = dict[str, str]  # a car's plain values, by key in lower case without punctuation

_NOT_A_WORD = re.compile(r"[^a-z0-9]+")


def filled_links(records: list[dict[str, Any]], shown: list[str], list_url: str) -> list[str | None]:
    cars = [values_of(record) for record in records]
    examples = examples_in(cars, shown) if cars else []
    if not examples:
        folder = urlsplit(list_url).path.rstrip("/")
        return [f"{folder}/{car['slug'].lstrip('/')}" if "slug" in car else None for car in cars]
    pattern = pattern_of(*examples[0])
    holds = all(filled(pattern, car) == url for car, url in examples)
    return [filled(pattern, car) if holds else None for car in cars]


def values_of(record: dict[str, Any]) -> Values:
    """Each as it is written, and as an address would spell it."""
    inner = [each for key in ("attributes", "vehicle", "car") if type(each := record.get(key)) is dict]
    named = {
        name_key(key): value.get("name") if type(value) is dict else value
        for part in (*inner, record)
        for key, value in part.items()
    }
    plain = {key: str(value) for key, value in named.items() if type(value) in (str, int)}
    slugs = {f"{key}-": _NOT_A_WORD.sub("-", value[:200].lower()).strip("-") for key, value in plain.items()}
    return {key: value for key, value in (plain | slugs).items() if 0 < len(value) < 200}


def examples_in(cars: list[Values], shown: list[str]) -> list[tuple[Values, str]]:
    """The cars whose id is in one of the page's links, each with that link."""
    links: dict[str, str] = {}
    for url in sorted(shown, key=len, reverse=True):
        rest = url[url.find("/", 8) :].lower()
        words = [*re.split(r"[/.=&?]", rest), *_NOT_A_WORD.split(rest.partition("?")[0])]
        last = rest.rstrip("/").rpartition("/")[2]  # only there can a short word be told for an id
        links |= {word: url for word in words if len(word) >= 3 or (word == last and "/page/" not in rest)}
    examples = []
    for car in cars:
        ids = (value.lower() for key, value in car.items() if _is_an_id(key))
        if link := next(filter(None, map(links.get, ids)), None):
            examples.append((car, link))
    return examples


def _is_an_id(key: str) -> bool:
    return key in ("slug", "objectid") or field_of_key(key) in ID_FIELDS


def pattern_of(car: Values, url: str) -> list[str]:
    """The URL split into fixed text and, at the odd places, the keys whose values fill it."""
    keys = {value: key for key, value in reversed(car.items())}
    values = "|".join(map(re.escape, sorted(keys, key=len, reverse=True)))
    path_at = url.find("/", 8)
    parts = re.split(rf"(?<![A-Za-z0-9])({values})(?![A-Za-z0-9])", url[path_at:])
    parts[0] = url[:path_at] + parts[0]
    parts[1::2] = [keys[value] for value in parts[1::2]]
    return parts


def filled(pattern: list[str], car: Values) -> str | None:
    if any(key not in car for key in pattern[1::2]):
        return None
    return "".join(car[part] if place % 2 else part for place, part in enumerate(pattern))
