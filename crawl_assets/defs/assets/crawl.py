"""The `sitemaps` and `listings` assets.

They share a step so that each source's pages follow its own index at once, under one hold of the crawl lock,
without waiting for the slowest site's sitemap. Either can still be run alone.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import dagster as dg

from crawl_assets.cadence import timetable
from crawl_assets.crawl.plan import Tally
from crawl_assets.defs import metadata
from crawl_assets.defs.assets.source_health import SOURCE_HEALTH, source_health
from crawl_assets.defs.config import DeepConfig
from crawl_assets.defs.crawling import crawl_as_step
from crawl_assets.defs.freshness import freshness
from crawl_assets.defs.installation import Installation
from crawl_assets.listings.queries import LISTING_COLUMNS, status_counts
from crawl_assets.sources.health_record import record_health
from crawl_assets.store.tables import traversals
from resources.settings import Settings

SITEMAPS, LISTINGS = dg.AssetKey("sitemaps"), dg.AssetKey("listings")

_WHOLE_PASS = (
    "Only a whole pass, over both sitemaps and listings for every source, materialises it. "
    "Anything less is shown as an observation, and does not make it fresh."
)


def _spec(key: dg.AssetKey, after: str, columns: Iterable[str], description: str) -> dg.AssetSpec:
    return dg.AssetSpec(
        key,
        deps=[after],
        description=f"{description} {_WHOLE_PASS}",
        group_name="crawl",
        kinds={"python"},
        metadata=metadata.column_schema(columns),
        freshness_policy=freshness(timetable(Settings.from_env()).deep_deadline),
        skippable=True,
    )


@dg.multi_asset(
    specs=[
        _spec(SITEMAPS, "sources", traversals.c.keys(), "Each walk of a source's sitemaps and stock lists."),
        _spec(
            LISTINGS, "sitemaps", LISTING_COLUMNS, "Every car, from the pages that are new, changed or gone."
        ),
        SOURCE_HEALTH,
    ],
    can_subset=True,
    description="Crawls the sources, and then says how each stands.",
)
def crawl_sites(
    context: dg.AssetExecutionContext, config: DeepConfig, installation: Installation
) -> Iterator[dg.MaterializeResult[None] | dg.AssetObservation]:
    selected = context.selected_asset_keys
    with installation.step():
        with installation.database.read() as connection:
            work = config.work(installation.settings, connection)
        work = replace(work, walk=SITEMAPS in selected, read=LISTINGS in selected)
        tally = crawl_as_step(context, installation, work) if work.walk or work.read else None
        rows = record_health(installation.database, installation.settings.clock.now())
        if tally:
            report = dg.MaterializeResult if work.job == "deep" else dg.AssetObservation
            for key, facts in _facts(installation, tally).items():
                if key in selected:
                    yield report(asset_key=key, metadata=facts | metadata.of_problems(tally, rows))
        if SOURCE_HEALTH.key in selected:
            facts = source_health(installation, rows, context.log)
            yield dg.MaterializeResult(asset_key=SOURCE_HEALTH.key, metadata=facts)


def _facts(installation: Installation, tally: Tally) -> dict[dg.AssetKey, dict[str, Any]]:
    with installation.database.read() as connection:
        counts = status_counts(connection)
    totals = {"dagster/row_count": sum(counts.values()), **{f"total_{name}": counts[name] for name in counts}}
    return {SITEMAPS: metadata.of_walks(tally), LISTINGS: metadata.of_readings(tally) | totals}
