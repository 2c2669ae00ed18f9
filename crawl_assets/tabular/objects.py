"""Objects with named values, such as JSON's, as rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import orjson

from crawl_assets.tabular.table import Layout, Table, filled, table_of
from resources.errors import BadInput

Object = Mapping[str, Any]


def table_of_objects(origin: str, objects: Sequence[tuple[int, Object]], layout: Layout) -> Table:
    keys = tuple(dict.fromkeys(chain.from_iterable(each for _, each in objects)))
    rows = ((number, map(_as_text, map(each.get, keys))) for number, each in objects)
    return table_of(origin, [(0, keys), *filled(rows)], replace(layout, bare_column=None))


def json_objects(origin: str, text: str) -> Iterator[tuple[int, Object]]:
    """One list of objects, or an object a line."""
    number = 1
    try:
        is_list = text[:1000].lstrip().startswith("[")
        for number, each in enumerate(orjson.loads(text) if is_list else _lines(text), 1):
            if each is not None and not isinstance(each, dict):
                raise BadInput(f"{origin}, record {number}: it is not a JSON object.")
            yield number, each or {}
    except orjson.JSONDecodeError as error:
        raise BadInput(
            f"{origin} is not a JSON list, or a JSON object a line: after line {number}, {error.msg}. "
            "Was it cut off?"
        ) from None


def _lines(text: str) -> Iterator[Any]:
    start = 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield orjson.loads(text[start:end].strip() or "null")
        start = end


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\x00", "")
    if value is None or value != value or isinstance(value, dict | list):  # pandas writes NaN for nothing
        return ""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
