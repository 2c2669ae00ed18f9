"""Freshness policies, from the same deadlines as the integrity rules."""

import dagster as dg

from crawl_assets.cadence import Deadline


def freshness(deadline: Deadline) -> dg.FreshnessPolicy:
    # No warning window: one would light up for a schedule that is doing what it says.
    return dg.FreshnessPolicy.time_window(fail_window=deadline.limit)
