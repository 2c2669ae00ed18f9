"""State in the forms that Next.js and Nuxt give it, where one value refers to another."""

import re
from collections.abc import Callable
from typing import Any

from crawl_assets.pages.data.literals import json_value

_PUSH = b"self.__next_f.push([1,"
_ROW = re.compile(rb"([0-9a-f]{0,8}):(?:T([0-9a-f]{1,8}),)?")
_REFERENCE = re.compile(r"\$([0-9a-f]{1,8})")
_HAS_REFERENCE = re.compile(rb'"\$[0-9a-f]{1,8}"')
_NUXT_WRAPPERS = ("Reactive", "ShallowReactive", "Ref", "ShallowRef")
_DEEPEST = 60


def flight_chunk(script: bytes) -> bytes | None:
    at = script.find(_PUSH, 0, 80)
    if at < 0:
        return None
    text = json_value(script[at + len(_PUSH) : script.rfind(b"]")])
    return text.encode() if isinstance(text, str) else b""


def flight_values(stream: bytes, has_car_keys: Callable[[bytes], bool]) -> list[object]:
    """The rows that hold a car's keys, with the rows that they refer to in place."""
    rows = _flight_rows(stream + b"\n")
    resolved: dict[bytes, object] = {}
    referred_to = set()

    def row(name: bytes, depth: int) -> object:
        if name not in resolved:
            resolved[name] = None  # a row may refer to itself
            source = rows.get(name, b"")
            value = json_value(source)
            resolved[name] = _mapped(value, follow, depth) if _HAS_REFERENCE.search(source) else value
        return resolved[name]

    def follow(value: object, depth: int) -> object:
        if isinstance(value, str) and (found := _REFERENCE.fullmatch(value)):
            referred_to.add(found[1].encode())
            return row(found[1].encode(), depth + 1)
        return value

    wanted = {name: row(name, 0) for name, source in rows.items() if has_car_keys(source)}
    return [value for name, value in wanted.items() if name not in referred_to]


def _flight_rows(stream: bytes) -> dict[bytes, bytes]:
    rows, at = {}, 0
    while at < len(stream):
        head = _ROW.match(stream, at)
        if head and head[2]:  # text, given by its length and with no line end
            at = head.end() + int(head[2], 16)
            continue
        end = stream.index(b"\n", at)
        if head:
            rows[head[1]] = stream[head.end() : end]
        at = end + 1
    return rows


def nuxt_values(table: Any) -> list[object]:
    """Nuxt 3 lists every value once, and its objects and arrays hold indexes into the list."""
    root = table[0] if isinstance(table, list) and table else None
    if not (_is_wrapped(root) or (isinstance(root, dict) and isinstance(root.get("data"), int))):
        return []
    resolved: dict[int, object] = {}

    def follow(index: object, depth: int) -> object:
        if not isinstance(index, int) or not 0 <= index < len(table):
            return None
        value = table[index]
        if not isinstance(value, dict | list):
            return value
        if index not in resolved:
            resolved[index] = None  # a value may refer to itself
            resolved[index] = _mapped(value[1] if _is_wrapped(value) else value, follow, depth + 1)
        return resolved[index]

    return [follow(0, 0)]


def _is_wrapped(value: object) -> bool:
    return isinstance(value, list) and len(value) == 2 and value[0] in _NUXT_WRAPPERS


def _mapped(value: object, follow: Callable[[object, int], object], depth: int) -> object:
    if depth > _DEEPEST:
        return None
    if isinstance(value, dict):
        return {key: _mapped(each, follow, depth + 1) for key, each in value.items()}
    if isinstance(value, list):
        return [_mapped(each, follow, depth + 1) for each in value]
    return follow(value, depth)
