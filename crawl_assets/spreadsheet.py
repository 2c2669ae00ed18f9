"""Cells that stay text when a spreadsheet opens our CSV."""

from typing import Any

import orjson

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def safe_cell(value: Any) -> Any:
    match value:
        case bool():
            return "true" if value else "false"
        case list() | tuple() | dict():
            return orjson.dumps(value).decode()
        case str() if value.startswith(("\t", "\r", "\n")) or value.lstrip().startswith(_FORMULA_STARTS):
            return f"'{value}"
    return value
