"""The `sources` asset."""

import dagster as dg

from crawl_assets.defs.installation import Installation
from crawl_assets.sources.health import source_rows


@dg.asset(group_name="crawl", kinds={"python"})
def sources(
    context: dg.AssetExecutionContext, installation: dg.ResourceParam[Installation]
) -> dg.MaterializeResult[None]:
    """The dealers, marketplaces and feeds that we follow, synced from PostgREST first when that is set up."""
    sync = (
        _synced(context, installation) if installation.settings.postgrest_url else "no PostgREST list is set"
    )
    with installation.database.read() as connection:
        rows = source_rows(connection)
    enabled = [row["kind"] for row in rows if row["enabled"]]
    return dg.MaterializeResult(
        metadata={
            "dagster/row_count": len(rows),
            "enabled": len(enabled),
            **{f"{kind}s": enabled.count(kind) for kind in sorted(set(enabled))},
            "sync": sync,
        }
    )


def _synced(context: dg.AssetExecutionContext, installation: Installation) -> str:
    from crawl_assets.sources.sync import sync_sources

    sync = sync_sources(installation.database, installation.settings)
    assert sync
    if not sync.whole:
        context.log.warning(f"The source list was not synced, so the stored one is used: {sync.note}")
    if sync.details:
        context.log.info("\n".join(sync.details))
    return sync.note
