"""Keeps what one walk of a source's index leaves for the next."""

import zlib
from collections.abc import Mapping
from dataclasses import asdict, replace

import orjson
from sqlalchemy import Connection, bindparam, select

from crawl_assets.model import Source
from crawl_assets.sitemaps.index_files import IndexFile
from crawl_assets.sitemaps.memory import Memory, memory_from
from crawl_assets.store.tables.indexes import index_files, index_memories
from crawl_assets.store.writing import upsert

_OF_SOURCE = index_files.c.source_id == bindparam("source")
_FILES = select(*index_files.c["url", "etag", "last_modified", "contents"]).where(_OF_SOURCE)
_FORGET = index_files.delete().where(_OF_SOURCE, index_files.c.url == bindparam("file"))
_MEMORY = select(index_memories.c.contents).where(index_memories.c.source_id == bindparam("source"))


def load_memory(connection: Connection, source: Source) -> Memory:
    """What was learnt under other settings of the source, or cannot be read, is learnt again."""
    files = {row.url: IndexFile(*row) for row in connection.execute(_FILES, {"source": source.id})}
    try:
        settings, stored = orjson.loads(
            zlib.decompress(connection.scalar(_MEMORY, {"source": source.id}) or b"")
        )
        memory = memory_from(stored) if settings == _settings_of(source) else Memory()
    except (zlib.error, ValueError, TypeError, KeyError):
        memory = Memory()
    return replace(memory, files=files)


def save_memory(
    connection: Connection, source: Source, memory: Memory, stored_files: Mapping[str, IndexFile]
) -> None:
    if stale := [{"source": source.id, "file": url} for url in stored_files if url not in memory.files]:
        connection.execute(_FORGET, stale)
    changed = [file for url, file in memory.files.items() if file != stored_files.get(url)]
    upsert(connection, index_files, [asdict(file) | {"source_id": source.id} for file in changed])
    contents = zlib.compress(orjson.dumps([_settings_of(source), replace(memory, files={})]), 1)
    upsert(connection, index_memories, [{"source_id": source.id, "contents": contents}])


def _settings_of(source: Source) -> int:
    return zlib.crc32(orjson.dumps([source.url, source.sitemap_url, source.stock_url, source.url_pattern]))
