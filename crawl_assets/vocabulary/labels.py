"""The field that a visible label, a data key or a class name stands for."""

import re
from functools import lru_cache

from crawl_assets.vocabulary.fields import FIELDS
from crawl_assets.vocabulary.makes import name_key

_LABELS = {name_key(word): field.counts_as or field.name for field in FIELDS for word in field.as_label}
_KEYS = {name_key(word): field.counts_as or field.name for field in FIELDS for word in field.as_key}
_OWNER = re.compile(r"^(?:vehicle|car|item|product|listing|inventory|vdp|og|dv)")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[a-z]+")
# A class name is looser than a label: "card-body", "badge" and "text-color" are about looks.
_CLASS_ENDINGS = {
    **dict.fromkeys(("odometer", "odo", "mileage"), "odometer"),
    **dict.fromkeys(("kms", "km", "kilometres", "kilometers"), "km"),
    **dict.fromkeys(("stocknumber", "stockno", "stocknum"), "stock_number"),
    **dict.fromkeys(("exteriorcolor", "exteriorcolour"), "colour"),
    **{field: field for field in ("year", "make", "model", "vin", "variant", "transmission", "fuel")},
}
_CLASS_FILLERS = {"value", "val", "text", "data", "field", "item", "name", "wrapper", "wrap", "container"}
_NOT_THIS_FIGURE = {"annual", "warranty", "range", "service", "average", "max", "min", "per", "copyright"}


def field_of_label(label: str) -> str | None:
    key = name_key(label)
    return _LABELS.get(key) or _LABELS.get(key.removeprefix("vehicle"))


@lru_cache(maxsize=8192)
def field_of_key(key: str) -> str | None:
    plain = name_key(key)
    return _KEYS.get(plain) or _KEYS.get(_OWNER.sub("", plain))


def class_words(name: str) -> list[str]:
    """The words of one class name or id, however it joins them."""
    return _WORD.findall(_CAMEL_CASE.sub(" ", name).lower())


def field_of_class(words: list[str]) -> str | None:
    if "price" in words or "pricing" in words:
        return "price"
    telling = [word for word in words if word not in _CLASS_FILLERS]
    if not telling or not _NOT_THIS_FIGURE.isdisjoint(telling):
        return None
    return _CLASS_ENDINGS.get("".join(telling[-2:])) or _CLASS_ENDINGS.get(telling[-1])
