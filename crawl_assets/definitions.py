"""Every asset, check, job, schedule and sensor, put together. It is what `workspace.yaml` loads."""

import dagster as dg

from crawl_assets.defs.assets.boards import boards
from crawl_assets.defs.assets.crawl import crawl_sites
from crawl_assets.defs.assets.sources import sources
from crawl_assets.defs.checks import integrity_rules
from crawl_assets.defs.housekeeping import housekeeping
from crawl_assets.defs.installation import Installation
from crawl_assets.defs.jobs import JOBS
from crawl_assets.defs.schedules import schedules
from crawl_assets.defs.sensors import dead_runs, new_sources, recheck

defs = dg.Definitions(
    assets=[sources, crawl_sites, boards],
    asset_checks=[integrity_rules],
    jobs=JOBS,
    schedules=schedules(),
    sensors=[new_sources, recheck, dead_runs, housekeeping],
    resources={"installation": Installation()},
    # A process for each step would add seconds to every run. A crawl's shards have processes of their own.
    executor=dg.in_process_executor,
)
