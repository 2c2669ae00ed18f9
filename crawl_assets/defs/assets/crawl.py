"""The `sitemaps` and `listings` assets.

They share a step so that each source's pages follow its own index at once, under one hold of the crawl lock,
without waiting for the slowest site's sitemap. Either can still be run alone.
"""

from collections.abc import Iterator
from datetime import timedelta

import dagster as dg
from pydantic import Field

from crawl_assets.cadence import timetable
from crawl_assets.crawl.plan import Work
from crawl_assets.defs import metadata
from crawl_assets.defs.checks import report_planned_checks
from crawl_assets.defs.freshness import freshness
from crawl_assets.defs.installation import Installation, is_rerun
from crawl_assets.listings.queries import status_counts
from crawl_assets.sources.crawlable import check_crawlable
from resources.errors import BadInput
from resources.settings import Settings

SITEMAPS, LISTINGS = dg.AssetKey("sitemaps"), dg.AssetKey("listings")


class CrawlConfig(dg.Config):
    sources: list[str] = Field(default=[], description="Keys of the sources to crawl. Empty means all.")
    budget_minutes: float | None = Field(default=None, gt=0, description="Instead of the job's own budget.")

    def budget(self, installation: Installation, job: str) -> timedelta:
        usual = timetable(installation.settings).jobs[job].budget
        assert usual
        return timedelta(minutes=self.budget_minutes) if self.budget_minutes else usual

    def keys(self, installation: Installation) -> tuple[str, ...]:
        with installation.database.read() as connection:
            check_crawlable(connection, self.sources)
        return tuple(self.sources)


class DeepConfig(CrawlConfig):
    reread: bool = Field(default=False, description="Read every live page, changed or not.")
    only_new: bool = Field(default=False, description="Crawl only the sources that never have been.")
    resume: bool = Field(default=False, description="Carry on the last pass, which died.")


def _spec(key: dg.AssetKey, after: str, description: str) -> dg.AssetSpec:
    return dg.AssetSpec(
        key,
        deps=[after],
        description=description,
        group_name="crawl",
        kinds={"python"},
        freshness_policy=freshness(timetable(Settings.from_env()).deep_deadline),
        skippable=True,
    )


@dg.multi_asset(
    specs=[
        _spec(SITEMAPS, "sources", "Each enabled source's index of URLs, from its sitemaps or stock list."),
        _spec(
            LISTINGS,
            "sitemaps",
            "Every car and its history, from the pages that are new, changed or missing.",
        ),
    ],
    can_subset=True,
)
def crawl_sites(
    context: dg.AssetExecutionContext, config: DeepConfig, installation: dg.ResourceParam[Installation]
) -> Iterator[dg.MaterializeResult[None] | dg.AssetObservation]:
    from crawl_assets.crawl.run_pass import crawl

    try:
        keys = config.keys(installation)
    except BadInput:
        report_planned_checks(context, installation)
        raise
    work = Work(
        config.budget(installation, "deep"),
        walk=SITEMAPS in context.selected_asset_keys,
        read=LISTINGS in context.selected_asset_keys,
        reread=config.reread,
        keys=keys,
        only_new=config.only_new,
        resume=config.resume,
    )
    tally = crawl(installation.database, installation.settings, work, context.run.run_id)
    assert tally
    context.log.info(" ".join(tally.lines()))
    with installation.database.read() as connection:
        held = status_counts(connection)
    totals = {"dagster/row_count": sum(held.values()), **{f"total_{name}": held[name] for name in held}}
    # Crawling some of the sources must not make the whole look fresh.
    rerun = is_rerun(context.run)
    report = dg.AssetObservation if rerun else dg.MaterializeResult
    for key, facts in (
        (SITEMAPS, metadata.of_walks(tally)),
        (LISTINGS, metadata.of_readings(tally) | totals),
    ):
        if key in context.selected_asset_keys:
            yield report(asset_key=key, metadata=facts)
    if rerun:
        report_planned_checks(context, installation)
