"""The cars in a JSON feed, or in the saved reply of a stock search."""

import json
import re
import sys
from collections.abc import Container, Iterator
from dataclasses import replace
from typing import Any

from crawl_assets.feeds.records import RecordCells, Sheet, heading_under, sheet_of
from crawl_assets.pages.data.stock import ListedCar, stock_in
from crawl_assets.tabular import Layout
from crawl_assets.vocabulary.labels import field_of_key
from resources.errors import BadInput

_DEEPEST_CELL = 3
_NOT_SPACE = re.compile(r"\S")


def json_sheet(origin: str, text: str, layout: Layout) -> Sheet:
    try:
        values = _values(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{origin} is not whole, well-formed JSON: {error}. Was it cut off?") from None
    data = values if values[1:] else values[0]
    stock = stock_in(data, most_objects=sys.maxsize)  # the file's size is limited already
    found = {id(each.raw): each for each in stock.cars if each.car}
    if not found:
        raise BadInput(f"{origin} is JSON, but lists no cars with a make and a model, and an id or a link.")
    objects = list(enumerate(_car_objects(data, found), 1))
    sheet = sheet_of(origin, ((at, _row(each, found.get(id(each)))) for at, each in objects), layout)
    shortfall = "The file says that more cars follow it" if stock.has_more else ""
    if stock.total and stock.total > len(objects):
        shortfall = f"The file has {len(objects):,} of the {stock.total:,} cars that it states"
    cars = {at: listed.car for at, each in objects if (listed := found.get(id(each))) and listed.car}
    return replace(sheet, place="record", found=cars, shortfall=shortfall)


def _values(text: str) -> list[Any]:
    """One, or one a line."""
    decoder, values, end = json.JSONDecoder(strict=False), [], 0  # takes the NaN and raw tabs of scripts
    while start := _NOT_SPACE.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        values.append(value)
    return values


def _car_objects(data: object, found: Container[int]) -> Iterator[dict[str, Any]]:
    """An object in a list of cars is a row even if the finder passed it by, so none is lost unsaid."""
    waiting = [data]
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict) and id(node) in found:
            yield node
        elif isinstance(node, dict | list):
            inner = list(node.values()) if isinstance(node, dict) else node
            if isinstance(node, list) and any(id(each) in found for each in inner):
                yield from (each for each in inner if isinstance(each, dict))
            else:
                waiting += reversed(inner)


def _row(raw: dict[str, Any], listed: ListedCar | None) -> RecordCells:
    cells = _cells(raw, "", {}, 0)
    if listed:
        cells |= {"page url": listed.link or "", "is sold": "yes" if listed.sold else ""}
    return cells


def _cells(value: object, heading: str, cells: RecordCells, depth: int) -> RecordCells:
    """A list of photos stands for its first. Any other, such as one of prices, is left to the finder."""
    if isinstance(value, list):
        value = value[0] if value and field_of_key(heading) == "image_url" else None
    if isinstance(value, dict) and depth < _DEEPEST_CELL:
        # The car's own values come before those of its parts.
        for key, each in sorted(value.items(), key=lambda item: isinstance(item[1], dict)):
            _cells(each, heading_under(heading, key), cells, depth + 1)
    elif value is not None and not isinstance(value, dict | list):
        cells.setdefault(heading, str(value).removesuffix(".0" if isinstance(value, float) else "").strip())
    return cells
