"""The integrity rules as asset checks. The health job runs them too, and sends what has changed."""

from collections.abc import Iterator

import dagster as dg
from pydantic import Field

from crawl_assets.defs.assets.boards import BOARD_KEYS
from crawl_assets.defs.installation import Installation
from crawl_assets.defs.metadata import MOST_ROWS, table
from crawl_assets.integrity.health import run_health
from crawl_assets.integrity.rules import RULES, Finding, Rule, evaluate

_SEVERITY = {"warn": dg.AssetCheckSeverity.WARN, "error": dg.AssetCheckSeverity.ERROR}


class ChecksConfig(dg.Config):
    send: bool = Field(default=False, description="Send what has changed, and ping the heartbeat.")


def _assets(rule: Rule) -> list[dg.AssetKey]:
    return list(BOARD_KEYS.values()) if rule.asset == "boards" else [dg.AssetKey(rule.asset)]


@dg.multi_asset_check(
    specs=[
        dg.AssetCheckSpec(rule.name, asset=key, description=rule.description)
        for rule in RULES
        for key in _assets(rule)
    ],
    can_subset=True,
)
def integrity_rules(
    context: dg.AssetCheckExecutionContext, config: ChecksConfig, installation: dg.ResourceParam[Installation]
) -> Iterator[dg.AssetCheckResult]:
    selected = sorted(context.selected_asset_check_keys)
    problems: list[str] = []
    if config.send:
        report = run_health(installation.database, installation.settings)
        findings, problems = report.findings, report.problems
    else:
        rules = tuple(rule for rule in RULES if any(rule.name == key.name for key in selected))
        findings = evaluate(installation.database, installation.settings, rules)
    by_rule = {finding.rule: finding for finding in findings}
    for key in selected:
        yield _result(key, by_rule[key.name])
    if problems:
        raise dg.Failure(" ".join(problems))


def _result(key: dg.AssetCheckKey, finding: Finding) -> dg.AssetCheckResult:
    passed, summary, offenders = finding.passed, finding.summary, finding.offenders
    if key.asset_key in BOARD_KEYS.values() and not passed and key.asset_key.path[-1] not in offenders:
        passed, summary, offenders = True, "This board is fresh.", offenders[:0]
    facts: dict[str, object] = {"offenders": len(offenders)}
    if shown := offenders[:MOST_ROWS]:
        facts["which"] = table(({"offender": each} for each in shown), ["offender"])
        facts["shown"] = f"{len(shown):,} of {len(offenders):,}"
    return dg.AssetCheckResult(
        passed=passed,
        asset_key=key.asset_key,
        check_name=key.name,
        severity=_SEVERITY[finding.severity],
        description=summary,
        metadata=facts,  # type: ignore[arg-type]
    )
