"""Cells that stay text when a spreadsheet opens our CSV."""

from typing import Any

import orjson

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def safe_cell(value: Any) -> Any:
    if isinstance(value, str):
        is_formula = value.startswith(("\t", "\r", "\n")) or value.lstrip().startswith(_FORMULA_STARTS)
        return f"'{value}" if is_formula else value
    return orjson.dumps(value).decode() if isinstance(value, (bool, list, tuple, dict)) else value
