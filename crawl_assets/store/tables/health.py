"""What the operator has been told."""

from sqlalchemy import JSON, Column, Integer, Table, Text

from crawl_assets.store.tables.columns import Moment, metadata, required

# Failing rules, and what the operator has been told of them.
incidents = Table(
    "incidents",
    metadata,
    Column("id", Integer, primary_key=True),
    required("rule", Text),
    required("opened_at", Moment),
    Column("closed_at", Moment),
    required("summary", Text),
    required("offenders", JSON),
    Column("told", JSON),
)
