"""The `source_health` asset. The crawl's step materialises it, after a whole pass or any part of one."""

from collections import Counter
from datetime import tzinfo
from logging import Logger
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
    "reason": "A short code for the cause. The list above the table says what to do about each.",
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
    description="Every source, worst first, with its trouble and its coverage: open `sources` below. "
    "The plots show sources by health, live cars, and each rule's headroom: the hours left before it fails. "
    "Materialised alone, it crawls nothing.",
    group_name="crawl",
    kinds={"python"},
    metadata=metadata.column_schema(COLUMNS, meanings=COLUMNS),
    skippable=True,
)


def source_health(installation: Installation, rows: list[dict[str, Any]], log: Logger) -> dict[str, Any]:
    """The asset's metadata. `rows` are every source's, worst first."""
    # A run cannot say whether its own job keeps failing.
    rules = [rule for rule in RULES if rule.name != "job_failures"]
    findings = evaluate(installation.database, installation.settings, rules)
    with installation.database.read() as connection:
        groups = [{"suggestion": str(each)} for each in suggested_groups(connection)]
    healths = Counter(row["health"] for row in rows)
    log.info(summary := _summary(rows, findings))
    return {
        "summary": summary,
        **metadata.first_rows("in_trouble", [row for row in rows if row["trouble"]], ("key", "trouble")),
        "sources": dg.MetadataValue.md(_report(rows, installation.settings.timezone)),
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
    }


def _summary(rows: list[dict[str, Any]], findings: list[Finding]) -> str:
    troubled = sum(bool(row["trouble"]) for row in rows)
    failing = ", ".join(each.rule for each in findings if not each.passed) or "none"
    return f"In trouble: {troubled:,} of {counted(len(rows), 'source')}. Failing rules: {failing}."


def _report(rows: list[dict[str, Any]], zone: tzinfo) -> str:
    """Markdown, which the UI opens in a wide dialog. It would squeeze a table of records into a margin."""
    causes = [
        f"- **{cause['reason'] or 'other'}** ({counted(cause['sources'], 'source')}, "
        f"{counted(cause['cars'], 'car')}): {cause['meaning']} {cause['remedy']}"
        for cause in by_cause(rows)
    ]
    return "\n".join([*causes, "", metadata.markdown_table(rows, list(COLUMNS), zone)])
