"""Work that changes the listings without making them fresh, so it is observed and not materialised."""

import dagster as dg

from crawl_assets.crawl.plan import Work
from crawl_assets.defs import metadata
from crawl_assets.defs.assets.crawl import LISTINGS, CrawlConfig
from crawl_assets.defs.installation import Installation
from crawl_assets.listings.lapse import lapse


@dg.op(out=dg.Out(dg.Nothing))
def rotate(
    context: dg.OpExecutionContext, config: CrawlConfig, installation: dg.ResourceParam[Installation]
) -> None:
    from crawl_assets.crawl.run_pass import crawl

    work = Work(
        config.budget(installation, "rotation"), walk=False, rotate=True, keys=config.keys(installation)
    )
    tally = crawl(installation.database, installation.settings, work, context.run.run_id)
    if tally is None:
        facts = {"summary": "Another crawl is running, so this rotation skipped its turn."}
    else:
        facts = metadata.of_readings(tally)
    context.log_event(dg.AssetObservation(LISTINGS, description="rotation", metadata=facts))


@dg.op(out=dg.Out(dg.Nothing))
def lapse_unseen(context: dg.OpExecutionContext, installation: dg.ResourceParam[Installation]) -> None:
    lapsed = lapse(installation.database, installation.settings.clock)
    count = sum(lapsed.values())
    facts = {"summary": f"{count:,} listings lapsed, at {len(lapsed):,} sources.", "lapsed": count}
    context.log_event(dg.AssetObservation(LISTINGS, description="lapse", metadata=facts))  # type: ignore[arg-type]
