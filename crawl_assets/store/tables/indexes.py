"""Each walk of a source's index, and what is remembered for the next."""

from sqlalchemy import Column, ForeignKey, Index, Integer, LargeBinary, Table, Text

from crawl_assets.store.tables.columns import Moment, metadata, required, source_id

traversals = Table(
    "traversals",
    metadata,
    Column("id", Integer, primary_key=True),
    source_id(),
    required("pass_id", Integer, ForeignKey("passes.id"), index=True),
    required("at", Moment),
    required("outcome", Text),
    required("method", Text),
    required("urls", Integer),
    required("car_urls", Integer),
    required("note", Text),
    Column("stated_cars", Integer),
    Column("reason", Text),
    Index(None, "source_id", "id"),
)

# The last good copy of each sitemap file, for when it answers 304.
index_files = Table(
    "index_files",
    metadata,
    source_id(primary_key=True),
    Column("url", Text, primary_key=True),
    Column("etag", Text),
    Column("last_modified", Text),
    required("contents", LargeBinary),
)

# All else that a walk leaves for the next, as packed JSON. Losing it costs only requests.
index_memories = Table(
    "index_memories",
    metadata,
    source_id(primary_key=True),
    required("contents", LargeBinary),
)
