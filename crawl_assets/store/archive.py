"""The layout of a backup: a zip file of a manifest, each table as JSON lines, and the saved pages.

Later releases read it, so nothing here may change meaning. A row is a list in the manifest's column order.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable
from datetime import datetime
from typing import Any, TypedDict

from sqlalchemy import JSON, Column, DateTime, LargeBinary, TypeDecorator
from sqlalchemy.types import TypeEngine, UserDefinedType

MANIFEST = "yardwatch-backup.json"
EVIDENCE = "evidence"  # the saved pages' folder, here and in the data folder


class TableEntry(TypedDict):
    columns: list[str]
    rows: int


class Manifest(TypedDict):
    format: str  # the database's, which names the migration that built its tables
    made_at: str
    tables: dict[str, TableEntry]
    saved_pages: int


class JsonText(UserDefinedType[str]):
    """A JSON column's value, neither parsed nor written again on the way."""

    cache_ok = True

    def get_col_spec(self, **_: Any) -> str:
        return "JSON"


def member_of(table: str) -> str:
    return f"tables/{table}.jsonl"


def stored_type(column: Column[Any]) -> TypeEngine[Any]:
    """Values travel as they are stored: times in UTC with no zone, and JSON as text, so null is not NULL."""
    kind = column.type.impl_instance if isinstance(column.type, TypeDecorator) else column.type
    return JsonText() if isinstance(kind, JSON) else kind


def encode(value: object) -> str:
    """For what JSON has no form of, besides times."""
    if isinstance(value, bytes):
        return b64encode(value).decode()
    raise TypeError(type(value))


def decoder(column: Column[Any]) -> Callable[[str], object] | None:
    if isinstance(column.type, DateTime):
        return datetime.fromisoformat
    return b64decode if isinstance(column.type, LargeBinary) else None
