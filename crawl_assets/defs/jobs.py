"""The five scheduled jobs, and three that an operator launches for one source."""

from typing import Any

import dagster as dg

from crawl_assets.cadence import LAPSE_AFTER
from crawl_assets.defs import ops, tags
from crawl_assets.defs.checks import checks_config, integrity_rules
from crawl_assets.defs.config import (
    DeepConfig,
    RerunConfig,
    RotationConfig,
    SourceConfig,
    checked_crawl,
    for_one_source,
)
from crawl_assets.sources.crawlable import check_crawlable
from crawl_assets.sources.queries import get_source

# It holds no checks, which Dagster would skip or fail with the crawl. `recheck` runs them after.
deep = dg.define_asset_job(
    "deep",
    dg.AssetSelection.groups("crawl").without_checks(),
    config=checked_crawl("deep", DeepConfig),
    description="Walks every source's index, then reads the pages that are new, changed or missing.",
    tags={tags.JOB: "deep"},
)

boards = dg.define_asset_job(
    "boards",
    dg.AssetSelection.groups("boards"),
    description="Builds the boards and publishes the site.",
    tags={tags.JOB: "boards"},
)

health = dg.define_asset_job(
    "health",
    dg.AssetSelection.checks(integrity_rules),
    config=checks_config(send=True),
    description="Evaluates the integrity rules, sends what has changed, and pings the heartbeat monitor.",
    # Nothing limits how many health runs there are, so one that hangs is ended before the next.
    tags={tags.JOB: "health", "dagster/priority": "10", "dagster/max_runtime": "600"},
)


@dg.job(
    config=checked_crawl("rotation", RotationConfig),
    description="Crawls new sources, takes up what a pass left, and re-reads the oldest live pages.",
    tags={tags.JOB: "rotation"},
)
def rotation() -> None:
    ops.rotate()


@dg.job(
    description=f"Lapses the live listings that have not been seen for {LAPSE_AFTER.days} days.",
    tags={tags.JOB: "lapse"},
)
def lapse() -> None:
    ops.lapse_unseen()


@dg.job(
    config=for_one_source("explain", SourceConfig, get_source),
    description="Logs how one source stands, what to do about it, and its history. Asks its site nothing.",
    tags={tags.JOB: "explain_source"},
)
def explain_source() -> None:
    ops.explain()


@dg.job(
    config=for_one_source("probe", SourceConfig, ops.site_to_probe),
    description="Logs what one source's site gives now: its index, and a few of its cars. Stores nothing.",
    tags={tags.JOB: "probe_source"},
)
def probe_source() -> None:
    ops.probe()


@dg.job(
    config=for_one_source("rerun", RerunConfig, lambda connection, key: check_crawlable(connection, [key])),
    description="Crawls one source, as soon as no other crawl is running.",
    tags={tags.JOB: "rerun_source"},
)
def rerun_source() -> None:
    ops.rerun()


SCHEDULED: dict[str, Any] = {job.name: job for job in (deep, rotation, lapse, boards, health)}
JOBS = [*SCHEDULED.values(), explain_source, probe_source, rerun_source]
