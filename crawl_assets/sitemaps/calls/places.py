"""The values in a call by their place, be they in a query, a form, JSON or one inside another."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qs, quote, urlencode

import orjson

from resources.fetcher import Call

Place = tuple[str | int, ...]
_Opened = tuple[dict[str, Any] | list[Any], Callable[[Any], str]]  # the parts, and how to join them again

MAX_DEPTH = 16

_FORM = re.compile(r"[\w.\[\]%$-]+=[^&\s]*+(?:&[^&\s]*+)*+")
_PART = re.compile(r'(name="([^"]+)"\r\n\r\n)(.*?)(?=\r\n--)', re.DOTALL)
_NUMBER = re.compile(r"([^0-9]*+)([0-9]++)")


def values_in(call: Call) -> dict[Place, Any]:
    """A wrapped value is there both whole and in its parts."""
    return dict(leaves(_parts(call), opening=True))


def with_value(call: Call, place: Place, value: object) -> Call:
    parts = _put(_parts(call), place, value)
    query = _join_form(parts["query"]) if place[0] == "query" else call.url.partition("?")[2]
    return replace(call, url=parts["path"] + (query and f"?{query}"), body=parts["body"].encode())


def leaves(value: Any, place: Place = (), *, opening: bool = False) -> Iterator[tuple[Place, Any]]:
    if not isinstance(value, dict | list):
        yield place, value
        value = opened[0] if opening and (opened := _open(value)) else {}
    if len(place) < MAX_DEPTH:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*place, key), opening=opening)


def value_at(data: Any, place: Place) -> Any:
    try:
        for key in place:
            data = data[key]
    except (LookupError, TypeError):
        return None
    return data


def name_of(place: Place) -> str:
    return next((key for key in reversed(place) if isinstance(key, str)), "")


def is_json_object(body: bytes) -> bool:
    try:
        return isinstance(orjson.loads(body), dict)
    except ValueError:
        return False


def _parts(call: Call) -> dict[str, Any]:
    path, _, query = call.url.partition("?")
    return {"path": path, "query": parse_qs(query, keep_blank_values=True), "body": call.body.decode()}


def _put(holder: Any, place: Place, value: object) -> Any:
    if not place:
        return str(value) if isinstance(holder, str) else value
    if opened := _open(holder):
        return opened[1](_put(opened[0], place, value))
    key, rest = place[0], place[1:]
    if isinstance(key, int):
        items = list(holder or [""])
        items[key] = _put(items[key], rest, value)
        return items
    return (holder or {}) | {key: _put((holder or {}).get(key), rest, value)}


def _open(text: object) -> _Opened | None:
    if not isinstance(text, str) or text.isdecimal():
        return None
    try:
        if text.lstrip().startswith(("{", "[")):
            return orjson.loads(text), lambda parts: orjson.dumps(parts).decode()
        if text.startswith("eyJ"):
            return orjson.loads(b64decode(text)), lambda parts: b64encode(orjson.dumps(parts)).decode()
    except ValueError:
        return None
    if fields := {part[2]: part[3] for part in _PART.finditer(text)}:
        return fields, lambda parts: _PART.sub(lambda part: part[1] + parts[part[2]], text)
    if _FORM.fullmatch(text):
        return parse_qs(text, keep_blank_values=True), _join_form
    # Numbers in any other text, such as a path or a GraphQL query, are named by the words before them.
    numbers = {number[1][-16:]: number[2] for number in _NUMBER.finditer(text)}

    def join(parts: dict[str, str]) -> str:
        changed = {key: digits for key, digits in parts.items() if digits != numbers[key]}
        return _NUMBER.sub(lambda number: number[1] + changed.get(number[1][-16:], number[2]), text)

    return (numbers, join) if numbers else None


def _join_form(fields: dict[str, list[str]]) -> str:
    return urlencode(fields, doseq=True, quote_via=quote)
