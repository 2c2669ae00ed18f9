"""The `source_health` asset. The crawl's step materialises it, after a whole pass or any part of one."""

from collections import Counter
from typing import Any

import dagster as dg

from crawl_assets.defs import metadata
from crawl_assets.defs.installation import Installation
from crawl_assets.integrity.findings import Finding
from crawl_assets.integrity.rules import RULES, evaluate
from crawl_assets.listings.groups import suggested_groups
from crawl_assets.sources.health import Health
from crawl_assets.sources.troubles import by_cause
from resources.counts import counted

COLUMNS = {
    "key": "What explain_source, probe_source and rerun_source ask for.",
    "health": "One word for how the source stands.",
    "reason": "A short code for the cause. The table of causes says what to do about each.",
    "trouble": "What is wrong, in words.",
    "since": "When that began.",
    "live_listings": "Its cars for sale.",
    "stated_cars": "How many cars the site says it has.",
    "price_share": "The share of its cars with a price, from 0 to 1.",
    "odometer_share": "The share with an odometer.",
    "vin_share": "The share with a VIN.",
    "last_attempt_at": "When its index was last asked for.",
}
SOURCE_HEALTH = dg.AssetSpec(
    "source_health",
    deps=["listings"],
    description="Every source, worst first, with its trouble and its coverage. The plots show sources by "
    "health, live cars, and each rule's headroom: the hours left before it fails. Materialised alone, it "
    "crawls nothing.",
    group_name="crawl",
    kinds={"python"},
    metadata=metadata.column_schema(COLUMNS, meanings=COLUMNS),
    skippable=True,
)


def source_health(
    context: dg.AssetExecutionContext, installation: Installation, rows: list[dict[str, Any]]
) -> dg.MaterializeResult[None]:
    """`rows` are every source's, worst first."""
    # A run cannot say whether its own job keeps failing.
    rules = [rule for rule in RULES if rule.name != "job_failures"]
    findings = evaluate(installation.database, installation.settings, rules)
    with installation.database.read() as connection:
        groups = [{"suggestion": str(each)} for each in suggested_groups(connection)]
    causes = [cause | {"worst": ", ".join(cause["worst"])} for cause in by_cause(rows)]
    healths = Counter(row["health"] for row in rows)
    context.log.info(summary := _summary(rows, findings))
    return dg.MaterializeResult(
        asset_key=SOURCE_HEALTH.key,
        metadata={
            "summary": summary,
            **metadata.first_rows(
                "causes", causes, ("reason", "sources", "cars", "worst", "meaning", "remedy")
            ),
            "sources": metadata.table(rows, list(COLUMNS), installation.settings.timezone),
            **metadata.first_rows("possible_dealer_groups", groups, ("suggestion",)),
            "live_cars": sum(row["live_listings"] for row in rows),
            **{f"sources_{health.name.lower()}": healths[health] for health in Health},
            **{
                f"headroom_hours_{each.rule}": float(each.headroom_hours)
                for each in findings
                if each.headroom_hours is not None
            },
            "dagster/row_count": len(rows),
            **metadata.column_schema(COLUMNS, rows, COLUMNS),
        },
    )


def _summary(rows: list[dict[str, Any]], findings: list[Finding]) -> str:
    troubled = sum(bool(row["trouble"]) for row in rows)
    failing = (f"{each.rule} is failing: {each.summary}" for each in findings if not each.passed)
    return " ".join([f"In trouble: {troubled:,} of {counted(len(rows), 'source')}.", *failing])
