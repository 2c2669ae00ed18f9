"""Every asset, check, job, schedule and sensor, put together. It is what `workspace.yaml` loads."""

import dagster as dg

from crawl_assets.defs.assets.boards import boards
from crawl_assets.defs.assets.crawl import crawl_sites
from crawl_assets.defs.assets.sources import sources
from crawl_assets.defs.checks import integrity_rules
from crawl_assets.defs.housekeeping import housekeeping
from crawl_assets.defs.installation import installation
from crawl_assets.defs.jobs import JOBS
from crawl_assets.defs.schedules import schedules
from crawl_assets.defs.sensors import dead_runs, new_sources

defs = dg.Definitions(
    assets=[sources, crawl_sites, boards],
    asset_checks=[integrity_rules],
    jobs=JOBS.values(),
    schedules=schedules(),
    sensors=[new_sources, dead_runs, housekeeping],
    resources={"installation": installation},
    # A crawl starts its own workers, which load far faster than a Dagster step's process.
    executor=dg.in_process_executor,
)
