"""The schema. A change here needs a numbered migration in `migrations/versions`."""

from crawl_assets.store.tables.columns import Moment, metadata
from crawl_assets.store.tables.crawling import (
    host_waits,
    index_files,
    pages,
    passes,
    traversals,
    visits,
    yields,
)
from crawl_assets.store.tables.health import incidents
from crawl_assets.store.tables.history import corroborations, events, listings
from crawl_assets.store.tables.publishing import publications
from crawl_assets.store.tables.source_list import source_syncs, sources

__all__ = [
    "Moment",
    "corroborations",
    "events",
    "host_waits",
    "incidents",
    "index_files",
    "listings",
    "metadata",
    "pages",
    "passes",
    "publications",
    "source_syncs",
    "sources",
    "traversals",
    "visits",
    "yields",
]
