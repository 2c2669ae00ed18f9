"""The `sources` asset."""

import zlib

import dagster as dg
from sqlalchemy import select

from crawl_assets.defs import metadata
from crawl_assets.defs.installation import Installation
from crawl_assets.store import tables
from resources.counts import counted

_COLUMNS = ("key", "name", "url", "kind", "enabled")
_LISTED = select(*tables.sources.c[_COLUMNS]).where(tables.sources.c.removed_at.is_(None))


@dg.asset(group_name="crawl", kinds={"python"}, metadata=metadata.column_schema(_COLUMNS))
def sources(context: dg.AssetExecutionContext, installation: Installation) -> dg.MaterializeResult[None]:
    """The dealers, marketplaces and feeds that we follow, synced from PostgREST first when that is set up."""
    with installation.step():
        sync = _synced(context, installation)
        with installation.database.read() as connection:
            rows = connection.execute(_LISTED.order_by(tables.sources.c.id)).all()
    enabled = [row.kind for row in rows if row.enabled]
    context.log.info(f"Enabled: {len(enabled):,} of {counted(len(rows), 'source')}. Sync: {sync}")
    return dg.MaterializeResult(
        metadata={
            "dagster/row_count": len(rows),
            "enabled": len(enabled),
            **{f"{kind}s": enabled.count(kind) for kind in sorted(set(enabled))},
            "sync": sync,
        },
        # So that `sitemaps` shows as unsynced only when the list has changed since the last whole pass.
        data_version=dg.DataVersion(f"{zlib.crc32(repr(rows).encode()):08x}"),
    )


def _synced(context: dg.AssetExecutionContext, installation: Installation) -> str:
    from crawl_assets.sources.sync import sync_sources

    if not (sync := sync_sources(installation.database, installation.settings)):
        return "no PostgREST list is set"
    if not sync.whole:
        context.log.warning(f"The source list was not synced, so the stored one is used: {sync.note}")
    if sync.details:
        context.log.info("\n".join(sync.details))
    return sync.note
