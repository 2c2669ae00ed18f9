"""The last good copy of each of a source's sitemap files, for when it answers 304."""

from collections.abc import Mapping

from sqlalchemy import Connection, bindparam, select

from crawl_assets.sitemaps.index_files import IndexFile
from crawl_assets.store.tables import index_files
from crawl_assets.store.writing import upsert

_FIELDS = ("url", "etag", "last_modified", "contents")
_OF_SOURCE = index_files.c.source_id == bindparam("source")
_FILES = select(*(index_files.c[name] for name in _FIELDS)).where(_OF_SOURCE)
_FORGET = index_files.delete().where(_OF_SOURCE, index_files.c.url == bindparam("file"))


def remembered_files(connection: Connection, source_id: int) -> dict[str, IndexFile]:
    return {row.url: IndexFile(*row) for row in connection.execute(_FILES, {"source": source_id})}


def remember_files(
    connection: Connection, source_id: int, before: Mapping[str, IndexFile], after: Mapping[str, IndexFile]
) -> None:
    if stale := [{"source": source_id, "file": url} for url in before if url not in after]:
        connection.execute(_FORGET, stale)
    changed = [file for url, file in after.items() if file != before.get(url)]
    rows = [{name: getattr(file, name) for name in _FIELDS} | {"source_id": source_id} for file in changed]
    upsert(connection, index_files, rows)
