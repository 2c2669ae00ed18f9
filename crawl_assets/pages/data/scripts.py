"""A page's scripts, decoded only when they hold a car."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crawl_assets.pages.data.frameworks import flight_chunk, flight_values, nuxt_values
from crawl_assets.pages.data.literals import json_value, literals_in
from crawl_assets.pages.data.records import Record, records_in
from crawl_assets.pages.tree import Tree
from crawl_assets.vocabulary.entities import unescaped

JSON_LD, STATE = "JSON-LD", "embedded state"
_FLIGHT = "text/x-component"  # the stream in which Next.js sends its state

# Each begins with a literal, which `re` finds at the speed of a plain search.
_ENDS_KEY = rb"""\w{0,12}+(?:%22%3A|(?:\\*+["']|&q;)?\s*+[:=]\s*+(?:[\\"'&{\d]|null)|", ?"\w*alue)"""
_CAR_KEYS = [re.compile(stem + _ENDS_KEY) for stem in (rb"odel", rb"ileage", rb"dometer", rb"ilomet")]
_OFFER_KEYS = [re.compile(stem + _ENDS_KEY) for stem in (rb"rice", rb"ileage", rb"dometer", rb"vin")]
_KEYS_IN_JSON = [
    re.compile(stem + rb'\w{0,16}+\\?":')
    for stem in (b"model", b"mileage", b"odo", b"kilomet", b"km", b"miles", b"vin", b"make", b"offers")
]


class Script(NamedTuple):
    media_type: str
    source: bytes


def scripts_in(tree: Tree) -> list[Script]:
    scripts = tree.root.iter("script")
    return joined(Script(each.get("type", "").lower(), (each.text or "").encode()) for each in scripts)


def joined(scripts: Iterable[Script]) -> list[Script]:
    """With the chunks of a Next.js stream as one script, since they split its rows anywhere."""
    whole, chunks = [], []
    for script in scripts:
        if (chunk := flight_chunk(script.source)) is None:
            whole.append(script)
        else:
            chunks.append(chunk)
    return [*whole, Script(_FLIGHT, b"".join(chunks))] if chunks else whole


def data_in(script: Script) -> list[object]:
    """The values in JSON-LD, JSON, Next.js or Nuxt state, or JavaScript's literals."""
    media_type, source = script
    if media_type == _FLIGHT:
        return flight_values(source, _has_car_keys)
    if "template" in media_type or "html" in media_type:
        return []
    if (value := json_value(source)) is not None:
        return [_linked(value)] if "ld+json" in media_type else nuxt_values(value) or [value]
    text = source.decode(errors="replace").replace("&q;", '"')
    return literals_in(unescaped(text) if "&quot;@" in text or "&#34;@" in text else text)


def records_of(scripts: Iterable[Script]) -> Iterator[Record]:
    for script in scripts:
        if "ld+json" in script.media_type:
            yield from records_in(data_in(script), JSON_LD)
        elif script.media_type == _FLIGHT or _holds_a_car(script.source):
            yield from records_in(data_in(script), STATE)


def _holds_a_car(source: bytes) -> bool:
    """Keys with values written beside them, as against code. Nuxt 2 alone passes values in by name."""
    if b"__NUXT__" in source and b"odel" in source:
        return True
    return any(key.search(source) for key in _CAR_KEYS) and any(key.search(source) for key in _OFFER_KEYS)


def _has_car_keys(written: bytes) -> bool:
    lower = written.lower()
    return any(key.search(lower) for key in _KEYS_IN_JSON)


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
