"""The five jobs."""

from collections.abc import Mapping
from typing import Any

import dagster as dg

from crawl_assets.defs.checks import integrity_rules
from crawl_assets.defs.ops import lapse_unseen, rotate

_CRAWL_STEPS = {"deep": "crawl_sites", "rotation": "rotate"}

deep = dg.define_asset_job(
    "deep",
    # A run cannot say whether its own job keeps failing.
    dg.AssetSelection.groups("crawl")
    - dg.AssetSelection.checks(dg.AssetCheckKey(dg.AssetKey("sources"), "job_failures")),
    description="Walks every source's index, then reads the pages that are new, changed or missing.",
)

boards = dg.define_asset_job(
    "boards", dg.AssetSelection.groups("boards"), description="Builds the boards and publishes the site."
)

health = dg.define_asset_job(
    "health",
    dg.AssetSelection.checks(integrity_rules),
    config={"ops": {"integrity_rules": {"config": {"send": True}}}},
    description="Evaluates the integrity rules, sends what has changed, and pings the heartbeat.",
)


@dg.job(description="Crawls new sources, takes up what a pass left, and re-reads the oldest live pages.")
def rotation() -> None:
    rotate()


@dg.job(description="Lapses the live listings that have not been seen for 14 days.")
def lapse() -> None:
    lapse_unseen()


JOBS: dict[str, Any] = {job.name: job for job in (deep, rotation, lapse, boards, health)}


def crawl_config(job: str, **config: object) -> dict[str, Any]:
    """Run config for `deep` or `rotation`."""
    return {"ops": {_CRAWL_STEPS[job]: {"config": config}}}


def crawl_options(job: str, run_config: Mapping[str, Any]) -> dict[str, Any]:
    """What `crawl_config` was given."""
    return dict(run_config.get("ops", {}).get(_CRAWL_STEPS[job], {}).get("config") or {})
