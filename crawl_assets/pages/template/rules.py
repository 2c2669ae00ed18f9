"""A rule says where a site keeps one field. An operator teaches them, and a platform's file may hold some."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from crawl_assets.model import Car
from crawl_assets.pages.data.scripts import data_in, scripts_in
from crawl_assets.pages.sense import LONGEST_TEXT, sense_of, tidied
from crawl_assets.pages.template.clues import ODOMETER, clues_in
from crawl_assets.pages.tree import Tree
from crawl_assets.vocabulary.availability import yes_or_no
from crawl_assets.vocabulary.finishing import finished
from crawl_assets.vocabulary.names import name_in
from crawl_assets.vocabulary.normalise import web_address
from crawl_assets.vocabulary.roles import basis_in
from crawl_assets.vocabulary.values import may_be_a_price, value_of

XPATH, KEYS = "xpath", "keys"
FLAGS = ("poa", "reserved", "written_off")
_MOST_LEAVES, _MOST_PARTS = 100_000, 12
_BETWEEN_FACTS = re.compile(r"[|•·;]|, | [-–/] ")
_SERIAL = re.compile(r"\d{3,}")


@dataclass(frozen=True, slots=True)
class Rule:
    field: str
    place: str  # an XPath, or the keys that lead to a value in the page's data, joined by dots
    kind: str = XPATH
    nth: int = 0  # which of the values that the text there can be read as

    def __str__(self) -> str:
        place = self.place if self.kind == XPATH else f"data at {self.place}"
        return f"{place} (reading {self.nth + 1})" if self.nth else place

    def read(self, tree: Tree, url: str | None) -> Any:
        """None if it finds nothing."""
        values = readings(self.field, self.text_in(tree) or "", url)
        return values[self.nth] if self.nth < len(values) else None

    def text_in(self, tree: Tree) -> str | None:
        if self.kind == KEYS:
            return next((text for keys, text in leaves_of(tree) if keys == self.place), None)
        found: Any = tree.root.xpath(self.place)
        for each in found if isinstance(found, list) else [found]:
            if text := tidied(" ".join(each.itertext()) if hasattr(each, "itertext") else str(each)):
                return text[:LONGEST_TEXT]
        return "yes" if found and self.field in FLAGS else None


def readings(field: str, text: str, url: str | None) -> list[Any]:
    """Each way to read the text as the field, with None for a way that gives nothing."""
    if not text:
        return []
    amounts = [each for each in sense_of(text).amounts if may_be_a_price(each.value)]
    if field in FLAGS:
        return [yes_or_no(text) is not False]
    if field == "image_url":
        return [web_address(text, url)]
    if field == "price_basis":
        return [(basis := basis_in(text.lower().replace("_", " "))) and basis.name.lower()]
    if field == "currency" and amounts:
        return [amounts[0].currency]
    parts = [part.rpartition(": ")[2].strip() for part in (text, *_BETWEEN_FACTS.split(text)[:_MOST_PARTS])]
    if field in ("price", "price_excl_charges"):  # whatever the words beside an amount would make of it
        return [each.value for each in amounts] or [value_of("price", part)[1] for part in parts]
    if field == ODOMETER:
        return [clue.value for part in parts for clue in clues_in(part, "odometer")]
    values = [value if its == field else None for its, value in (value_of(field, part) for part in parts)]
    return [values[0], getattr(name_in(text), field, None), *values[1:]]


def leaves_of(tree: Tree) -> Iterator[tuple[str, str]]:
    """Each text or number in the page's data, with the keys that lead to it."""
    waiting = [("", value) for script in scripts_in(tree) for value in data_in(script)][::-1]
    for _ in range(_MOST_LEAVES):
        if not waiting:
            return
        keys, value = waiting.pop()
        if isinstance(value, dict):
            label = next(
                (value[key] for key in ("label", "name", "key") if "value" in value and key in value), ""
            )
            named = f"{keys}[{label}]" if label and isinstance(label, str) else keys
            waiting += [(f"{named}.{_SERIAL.sub('*', str(key))}", each) for key, each in value.items()][::-1]
        elif isinstance(value, list):
            waiting += [(keys, each) for each in islice(reversed(value), _MOST_LEAVES)]
        elif value is not None:
            yield keys[1:], tidied(str(value)[:LONGEST_TEXT])


def values_by(rules: Iterable[Rule], tree: Tree, url: str | None) -> dict[str, Any]:
    """A flag whose rule finds nothing is off."""
    found = {rule.field: rule.read(tree, url) or (False if rule.field in FLAGS else None) for rule in rules}
    return {field: value for field, value in found.items() if value is not None}


def overruled(car: Car, values: dict[str, Any]) -> Car:
    if values.get("poa"):
        values = values | dict.fromkeys(("price", "price_basis", "price_excl_charges"))
    elif values.get("price", car.price) != car.price:
        # What the judge knew of its own figure is not true of this one.
        values = {"poa": False, "price_basis": None, "price_excl_charges": None} | values
    return finished(replace(car, **values))
