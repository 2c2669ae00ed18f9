"""Values as the site's scripts take them."""

from datetime import datetime, tzinfo
from pathlib import Path
from typing import Any

import orjson
import pandas as pd

from crawl_assets.market.frames import rounded


def for_script(column: "pd.Series[Any]", zone: tzinfo) -> "pd.Series[Any]":
    """Rounded. Times become minutes on the market's wall clock, whatever zone the reader is in."""
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        local = column.dt.tz_convert(zone).dt.tz_localize(None)
        column = (local - pd.Timestamp(0)).dt.total_seconds() // 60
    return rounded(column)


def write_script(path: Path, built: datetime, content: object) -> None:
    """Data for `load` in loading.js. It is a script, since a page on disk cannot fetch."""
    file = script_safe_json({"built": built.timestamp(), "content": content})
    path.write_bytes(b"document.currentScript.file=" + file)


def script_safe_json(value: Any) -> bytes:
    return script_safe(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY))


def script_safe(json: bytes) -> bytes:
    """It cannot end a script element, or be taken for markup by a browser that is served it."""
    return json.replace(b"<", b"\\u003c")
