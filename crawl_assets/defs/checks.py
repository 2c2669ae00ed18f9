"""The integrity rules as asset checks. The health job runs them too, and sends what has changed."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import dagster as dg
from pydantic import Field

from crawl_assets.cadence import CADENCES, timetable
from crawl_assets.defs.assets.boards import BOARD_KEYS
from crawl_assets.defs.installation import Installation
from crawl_assets.defs.metadata import as_words, first_rows
from crawl_assets.integrity.findings import Finding, Rule, Step
from crawl_assets.integrity.health import HealthReport, run_health
from crawl_assets.integrity.rules import RULES, evaluate
from resources.settings import Settings

_SEVERITY = {"warn": dg.AssetCheckSeverity.WARN, "error": dg.AssetCheckSeverity.ERROR}


class ChecksConfig(dg.Config):
    send: bool = Field(default=False, description="Send what has changed, and ping the heartbeat.")


def checks_config(*, send: bool) -> dict[str, Any]:
    """Run config for `health`."""
    return {"ops": {"integrity_rules": {"config": {"send": send}}}}


def _assets(rule: Rule) -> list[dg.AssetKey]:
    return list(BOARD_KEYS.values()) if rule.asset == "boards" else [dg.AssetKey(rule.asset)]


@dg.multi_asset_check(
    specs=[
        dg.AssetCheckSpec(rule.name, asset=key, description=rule.explained(timetable(Settings.from_env())))
        for rule in RULES
        for key in _assets(rule)
    ],
    can_subset=True,
    description="Evaluates the integrity rules, from one snapshot of the database.",
)
def integrity_rules(
    context: dg.AssetCheckExecutionContext, config: ChecksConfig, installation: Installation
) -> Iterator[dg.AssetCheckResult]:
    keys, database, settings = context.selected_asset_check_keys, installation.database, installation.settings
    with installation.step():
        if config.send:
            report = run_health(database, settings)
        else:
            names = {key.name for key in keys}
            report = HealthReport(
                evaluate(database, settings, [rule for rule in RULES if rule.name in names])
            )
    log = context.log.info if all(each.passed for each in report.findings) else context.log.warning
    log("\n".join(report.lines()))
    yield from _results(keys, report.findings)
    if report.problems:
        raise dg.Failure(" ".join(report.problems))


def _results(keys: Collection[dg.AssetCheckKey], findings: list[Finding]) -> list[dg.AssetCheckResult]:
    by_rule = {finding.rule: finding for finding in findings}
    return [_result(key, _for_asset(key.asset_key, by_rule[key.name])) for key in sorted(keys)]


def _for_asset(asset: dg.AssetKey, finding: Finding) -> Finding:
    """Each board has a check of its own, which another board's lateness does not fail."""
    if asset not in BOARD_KEYS.values():
        return finding
    board = asset.path[-1]
    offenders, muted = ([board] if board in names else [] for names in (finding.offenders, finding.muted))
    age = finding.ages_hours.get(board)
    spared = (finding.worst_age_hours or 0) - (age or 0)
    return replace(
        finding,
        passed=not offenders,
        offenders=offenders,
        muted=muted,
        summary=finding.summary
        if offenders or muted
        else f"This board has waited {age or 0:,.1f} h for its next publication.",
        worst_age_hours=age,
        headroom_hours=round((finding.headroom_hours or 0) + spared, 2),
    )


def _result(key: dg.AssetCheckKey, finding: Finding) -> dg.AssetCheckResult:
    advice = [*finding.remedies, _in_the_ui(finding.step)] if finding.step else []
    facts = {
        "offenders": len(finding.offenders),
        "muted": len(finding.muted),
        "worst_age_hours": finding.worst_age_hours,
        "headroom_hours": finding.headroom_hours,
        **_listed("which", finding.offenders, finding),
        **_listed("which_muted", finding.muted, finding),
    }
    return dg.AssetCheckResult(
        passed=finding.passed,
        asset_key=key.asset_key,
        check_name=key.name,
        severity=_SEVERITY[finding.severity],
        description="\n\n".join([as_words(finding.summary), *advice]),
        metadata={name: fact for name, fact in facts.items() if fact is not None},
    )


def _in_the_ui(step: Step) -> str:
    if step.source is None:
        return f"Next, launch the {step.job} job."
    job = "rerun_source" if step.job in CADENCES else "explain_source"
    return f"Next, launch the {job} job with `source: {step.source}`."


def _listed(label: str, names: list[str], finding: Finding) -> dict[str, Any]:
    rows = [{"offender": name, "note": finding.notes.get(name)} for name in names]
    return first_rows(label, rows, ("offender", "note"))
