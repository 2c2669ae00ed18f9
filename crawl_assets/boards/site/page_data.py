"""A board as its page's script wants it, in parts, so that a phone shows results before it has them all.

Fields that vary together form a group. A part gives each row's place among the group's distinct values, and
those that no earlier part had. That is several times smaller than rows, and a filter tests each value once.
"""

from collections.abc import Callable, Iterator
from datetime import tzinfo
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from crawl_assets.boards.site.script_values import for_script
from crawl_assets.market.frames import distinct_rows

FIRST_PART_ROWS = 3_000  # which the page itself holds
PART_ROWS = 20_000

_TOGETHER = (
    ("make", "model", "variant"),
    ("shelf", "year"),
    ("price", "stand_in", "poa", "priced_in"),
    ("source_name", "source_names", "sources", "suburb", "state", "latitude", "longitude"),
    ("body", "transmission", "fuel", "drive", "category"),
    ("condition", "price_basis", "rating", "reserved", "written_off", "in_doubt", "unread_since"),
    ("days_on_yard", "at_least"),
)


def page_parts(
    fields: list[str], columns: Callable[[list[str]], pd.DataFrame], zone: tzinfo
) -> Iterator[dict[str, Any]]:
    """`columns` gives some fields of every row, as all at once are too large. A car's `id` is not coded."""

    def encode(group: list[str]) -> tuple[list[str], np.ndarray, list[tuple[Any, ...]]]:
        rows = columns(group)
        codes, distinct = distinct_rows(pd.DataFrame({name: for_script(rows[name], zone) for name in group}))
        return group, codes.astype(np.int32), distinct

    groups = [[name for name in group if name in fields] for group in _TOGETHER]
    groups += [[name] for name in fields if name != "id" and not any(name in group for group in groups)]
    encoded = [encode(group) for group in groups if group]
    ids = columns(["id"])["id"].to_numpy() if "id" in fields else np.array([])
    count = len(encoded[0][1])
    for start, stop in pairwise([0, *range(FIRST_PART_ROWS, count, PART_ROWS), count]):
        yield {
            "ids": ids[start:stop],
            "groups": [
                {
                    "fields": group,
                    "codes": codes[start:stop],
                    # Codes are given out in order of appearance.
                    "values": distinct[codes[:start].max(initial=-1) + 1 : codes[:stop].max(initial=-1) + 1],
                }
                for group, codes, distinct in encoded
            ],
        }
