"""A page's scripts, decoded only when they hold a car."""

import re
from collections.abc import Iterator
from functools import lru_cache

import orjson

from crawl_assets.pages.data.frameworks import flight_chunk, flight_values, nuxt_values
from crawl_assets.pages.data.literals import json_value, literals_in
from crawl_assets.pages.data.records import Record, records_in
from crawl_assets.vocabulary.entities import unescaped

JSON_LD, STATE = "JSON-LD", "embedded state"

# Each begins with a literal, which `re` finds at the speed of a plain search.
_ENDS_KEY = rb"""\w{0,12}+(?:%22%3A|(?:\\*+["']|&q;)?\s*+[:=]\s*+(?:[\\"'&{\d]|null))"""
_CAR_KEYS = [re.compile(stem + _ENDS_KEY) for stem in (rb"odel", rb"ileage", rb"dometer", rb"ilomet")]
_OFFER_KEYS = [re.compile(stem + _ENDS_KEY) for stem in (rb"rice", rb"ileage", rb"dometer", rb"vin")]
_KEYS_IN_JSON = [
    re.compile(stem + rb'\w{0,16}+\\?":')
    for stem in (b"model", b"mileage", b"odo", b"kilomet", b"km", b"miles", b"vin", b"make", b"offers")
]
_MOST_TIMES_WRITTEN = 8  # each part of a state is written again with every part that holds it
_WORTH_REMEMBERING = 2000  # bytes
_SIZE_OF_A_RECORD = 2000
_SCHEMA_OF_CAR = re.compile(rb"Car\b|Vehicle|Product|Offer|Review|Motor")


def _holds_a_car(source: bytes) -> bool:
    """Keys with values written beside them, as against code. Nuxt 2 alone passes values in by name."""
    if b"__NUXT__" in source and b"odel" in source:
        return True
    return any(key.search(source) for key in _CAR_KEYS) and any(key.search(source) for key in _OFFER_KEYS)


def _search_json(written: bytes) -> bool:
    lower = written.lower()
    return any(key.search(lower) for key in _KEYS_IN_JSON)


_recall_json = lru_cache(maxsize=16)(_search_json)  # a site's menus and settings come again on each page


def _has_car_keys(written: bytes) -> bool:
    return (_recall_json if len(written) > _WORTH_REMEMBERING else _search_json)(written)


def _records_in_state(values: list[object], size: int) -> list[Record]:
    """Writing a value out and searching the bytes is many times quicker than walking it."""
    bytes_left = _MOST_TIMES_WRITTEN * size

    def may_hold_a_car(value: object) -> bool:
        nonlocal bytes_left
        if bytes_left < 0:
            return True
        try:
            written = orjson.dumps(value)
        except orjson.JSONEncodeError:  # it holds half an emoji, say
            bytes_left -= size
            return True
        bytes_left -= len(written)
        return _has_car_keys(written)

    return records_in(values, STATE, may_hold_a_car)


class Script:
    __slots__ = ("_records", "flight", "media_type", "source")

    def __init__(self, media_type: str, source: bytes) -> None:
        self.media_type, self.source = media_type, source
        # Its part of a Next.js flight stream, which can be read only when the parts are joined.
        self.flight = flight_chunk(source)
        self._records: list[Record] | None = None

    @property
    def size(self) -> int:
        """The bytes that it holds, roughly."""
        return len(self.source) + len(self.flight or b"") + _SIZE_OF_A_RECORD * len(self.records())

    def records(self) -> list[Record]:
        if self._records is None:
            self._records = self._decode()
        return self._records

    def _decode(self) -> list[Record]:
        if "ld+json" in self.media_type:
            return records_in(self._json_ld(), JSON_LD) if _SCHEMA_OF_CAR.search(self.source) else []
        is_markup = "template" in self.media_type or "html" in self.media_type
        if is_markup or self.flight is not None or not _holds_a_car(self.source):
            return []
        value = json_value(self.source) if "json" in self.media_type else None
        if resolved := nuxt_values(value):
            return records_in(resolved, STATE)
        if value is not None:
            return _records_in_state([value], len(self.source))
        literals = literals_in(self.source.decode(errors="replace").replace("&q;", '"'))
        return _records_in_state(literals, len(self.source))

    def _json_ld(self) -> list[object]:
        if (value := json_value(self.source)) is not None:
            return [_linked(value)]
        text = self.source.decode(errors="replace")
        return literals_in(unescaped(text) if "&quot;@" in text or "&#34;@" in text else text)


def _linked(document: object) -> object:
    """Puts each node of a graph in the places where another refers to it by its `@id`."""
    graph = document.get("@graph") if isinstance(document, dict) else document
    nodes = [node for node in graph if isinstance(node, dict)] if isinstance(graph, list) else []
    by_id = {node["@id"]: node for node in nodes if isinstance(node.get("@id"), str)}
    for node in nodes:
        for key in ("offers", "itemOffered", "brand", "manufacturer", "image"):
            reference = node.get(key)
            if isinstance(reference, dict) and len(reference) == 1 and isinstance(reference.get("@id"), str):
                node[key] = by_id.get(reference["@id"])
    return document


def records_of(scripts: list[Script]) -> Iterator[Record]:
    for script in scripts:
        yield from script.records()
    stream = b"".join(script.flight for script in scripts if script.flight)
    if stream:
        yield from records_in(flight_values(stream, _has_car_keys), STATE)
