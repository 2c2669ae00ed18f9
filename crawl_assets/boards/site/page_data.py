"""A board as its page's script wants it: for each field, the distinct values and each row's place among them.

That is several times smaller than rows, and lets a filter test each distinct value once.
"""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import tzinfo
from typing import Any

import pandas as pd

from crawl_assets.boards.site.car_files import CarFiles
from crawl_assets.boards.site.layouts import Layout
from crawl_assets.boards.site.script_values import for_script, script_safe_json
from crawl_assets.market.frames import plain_values


def page_data(rows: pd.DataFrame, layout: Layout, cars: CarFiles, zone: tzinfo) -> Iterator[str]:
    """One JSON object, a field at a time."""
    head = {"count": len(rows), "currency": cars.snapshot.currency, "layout": asdict(layout)}
    if layout.noun == "car":
        head["ids"] = cars.column(rows, "id").to_numpy()
    yield script_safe_json(head).decode().removesuffix("}") + ',"fields":{'
    for number, field in enumerate(layout.fields):
        column = cars.column(rows, field) if layout.noun == "car" else rows[field]
        yield f'{"," if number else ""}"{field}":{script_safe_json(_encoded(column, zone)).decode()}'
    yield "}}"


def _encoded(column: "pd.Series[Any]", zone: tzinfo) -> dict[str, Any]:
    codes, distinct = for_script(column, zone).factorize()
    return {"values": [None, *plain_values(pd.Series(distinct))], "codes": codes + 1}
