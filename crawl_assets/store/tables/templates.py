"""What is known of how each site writes its pages."""

from sqlalchemy import Column, Table, Text

from crawl_assets.store.tables.columns import metadata, source_id

templates = Table(
    "templates",
    metadata,
    source_id(primary_key=True),
    Column("platform", Text),
)
