"""What has been published."""

from sqlalchemy import Column, Integer, Table, Text

from crawl_assets.store.tables.columns import Moment, metadata, required

# The last publication of each board.
publications = Table(
    "publications",
    metadata,
    Column("board", Text, primary_key=True),
    required("at", Moment),
    required("rows", Integer),
)
