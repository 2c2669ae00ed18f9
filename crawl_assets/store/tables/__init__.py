"""The schema. A change here needs a numbered migration in `migrations/versions`."""

from crawl_assets.store.tables.columns import Moment, metadata
from crawl_assets.store.tables.crawling import (
    hints,
    host_waits,
    pages,
    passes,
    visits,
    yields,
)
from crawl_assets.store.tables.health import incidents
from crawl_assets.store.tables.health_record import health_records
from crawl_assets.store.tables.history import corroborations, events, listings, unlinked
from crawl_assets.store.tables.indexes import index_files, index_memories, traversals
from crawl_assets.store.tables.publishing import publications
from crawl_assets.store.tables.shards import evidence_in_transit, shards
from crawl_assets.store.tables.source_list import source_syncs, sources
from crawl_assets.store.tables.templates import templates
from crawl_assets.store.tables.upkeep import heartbeats, job_states

__all__ = [
    "Moment",
    "corroborations",
    "events",
    "evidence_in_transit",
    "health_records",
    "heartbeats",
    "hints",
    "host_waits",
    "incidents",
    "index_files",
    "index_memories",
    "job_states",
    "listings",
    "metadata",
    "pages",
    "passes",
    "publications",
    "shards",
    "source_syncs",
    "sources",
    "templates",
    "traversals",
    "unlinked",
    "visits",
    "yields",
]
