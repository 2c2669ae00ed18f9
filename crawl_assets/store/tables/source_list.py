"""The sources, and the tries at syncing them."""

from sqlalchemy import JSON, Boolean, Column, Float, Integer, Table, Text

from crawl_assets.store.tables.columns import Moment, metadata, required

sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    required("key", Text, unique=True),
    required("name", Text),
    Column("url", Text),
    required("kind", Text),
    required("enabled", Boolean, default=True),
    Column("sitemap_url", Text),
    Column("url_pattern", Text),
    Column("stock_url", Text),
    Column("group", Text),
    Column("suburb", Text),
    Column("state", Text),
    Column("postcode", Text),
    required("added_at", Moment),
    required("enabled_at", Moment),  # when it was added or last enabled: no deadline runs from before this
    Column("removed_at", Moment),  # its data is erased, and this row stays so that no import brings it back
    Column("last_visited_at", Moment),  # the rotation history: any visit, with or without a traversal
    required("walk_owed", Boolean, default=False),  # a deep pass deferred its traversal
    required("pages_owed", Integer, default=0),  # pages that its last visit had to leave
    Column("hosts", JSON),  # every host that its visits have reached, for the host map
    Column("crawl_delay", Float),  # the seconds between requests that its robots.txt last asked for
)

# Each try at reading the configured PostgREST list.
source_syncs = Table(
    "source_syncs",
    metadata,
    Column("id", Integer, primary_key=True),
    required("at", Moment),
    required("whole", Boolean),
    required("note", Text),
)
