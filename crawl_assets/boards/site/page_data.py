"""A board as its page's script wants it: for each field, the distinct values and each row's place among them.

That is several times smaller than rows, and lets a filter test each distinct value once.
"""

import re
from dataclasses import asdict
from datetime import tzinfo
from typing import Any

import pandas as pd

from crawl_assets.boards.building import plain_values
from crawl_assets.boards.site.layouts import Layout

_STATES = {
    "WA": "Western Australia",
    "NSW": "New South Wales",
    "VIC": "Victoria",
    "QLD": "Queensland",
    "SA": "South Australia",
    "TAS": "Tasmania",
    "NT": "Northern Territory",
    "ACT": "Australian Capital Territory",
}
_CODES = {name.casefold(): code for code, state in _STATES.items() for name in (code, state)}
# Only at the end of an address, since Victoria Park is in WA.
_STATE = re.compile(rf"\b({'|'.join(_CODES)})\b[\s,\d]*(?:au|australia)?[\s,\d]*$")


def page_data(board: pd.DataFrame, layout: Layout, currency: str, zone: tzinfo) -> dict[str, Any]:
    if "location" in board:
        states = {place: _state(place) for place in board["location"].dropna().unique()}
        board = board.assign(state=board["location"].map(states), currency=board["currency"].fillna(currency))
    return {
        "count": len(board),
        "currency": currency,
        "layout": asdict(layout),
        "fields": {field: _encoded(board[field], zone) for field in layout.fields},
    }


def _state(location: str) -> str | None:
    found = _STATE.search(location.casefold())
    return _CODES[found[1]] if found else None


def _encoded(column: "pd.Series[Any]", zone: tzinfo) -> dict[str, Any]:
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        # Minutes on the market's wall clock, so that the reader's own zone plays no part.
        local = column.dt.tz_convert(zone).dt.tz_localize(None)
        column = ((local - pd.Timestamp(0)).dt.total_seconds() // 60).astype("Int64")
    codes, distinct = column.factorize()
    return {"values": [None, *plain_values(pd.Series(distinct))], "codes": codes + 1}
