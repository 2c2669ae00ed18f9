"""Rows as the model's objects."""

from dataclasses import fields
from typing import Any

from sqlalchemy import Row

from crawl_assets.model import Source, SourceKind


def to_source(row: Row[Any]) -> Source:
    values = {each.name: getattr(row, each.name) for each in fields(Source)}
    values["kind"] = SourceKind(row.kind)
    return Source(**values)
