"""A board as its page's script wants it, in parts, so that a phone shows results before it has them all.

Fields that vary together form a group. A part gives each row's place among the group's distinct values, and
those that no earlier part had. That is several times smaller than rows, and a filter tests each value once.
"""

from collections.abc import Iterator
from datetime import tzinfo
from itertools import pairwise
from typing import Any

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


def page_parts(rows: pd.DataFrame, zone: tzinfo) -> Iterator[dict[str, Any]]:
    """A car's `id` is its own, and is given as it is."""
    shown = pd.DataFrame({name: for_script(rows[name], zone) for name in rows.columns.drop("id", "ignore")})
    groups = [[name for name in group if name in shown] for group in _TOGETHER]
    groups += [[name] for name in shown if not any(name in group for group in groups)]
    encoded = [(group, *distinct_rows(shown[group])) for group in groups if group]
    for start, stop in pairwise([0, *range(FIRST_PART_ROWS, len(rows), PART_ROWS), len(rows)]):
        yield {
            "ids": rows["id"].to_numpy()[start:stop] if "id" in rows else [],
            "groups": [
                {
                    "fields": fields,
                    "codes": codes[start:stop],
                    # Codes are given out in order of appearance.
                    "values": distinct[codes[:start].max(initial=-1) + 1 : codes[:stop].max(initial=-1) + 1],
                }
                for fields, codes, distinct in encoded
            ],
        }
