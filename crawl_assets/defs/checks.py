"""The integrity rules as asset checks. The health job runs them too, and sends what has changed."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import dagster as dg
from pydantic import Field

from crawl_assets.cadence import timetable
from crawl_assets.defs.assets.boards import BOARD_KEYS
from crawl_assets.defs.installation import Installation
from crawl_assets.defs.metadata import MOST_ROWS, table
from crawl_assets.integrity.findings import Finding, Rule
from crawl_assets.integrity.health import run_health
from crawl_assets.integrity.rules import RULES, evaluate
from resources.settings import Settings

_SEVERITY = {"warn": dg.AssetCheckSeverity.WARN, "error": dg.AssetCheckSeverity.ERROR}


class ChecksConfig(dg.Config):
    send: bool = Field(default=False, description="Send what has changed, and ping the heartbeat.")


def _assets(rule: Rule) -> list[dg.AssetKey]:
    return list(BOARD_KEYS.values()) if rule.asset == "boards" else [dg.AssetKey(rule.asset)]


def _described(rule: Rule) -> str:
    deadline = f" Deadline: {rule.deadline(timetable(Settings.from_env()))}." if rule.deadline else ""
    return rule.description + deadline


@dg.multi_asset_check(
    specs=[
        dg.AssetCheckSpec(rule.name, asset=key, description=_described(rule))
        for rule in RULES
        for key in _assets(rule)
    ],
    can_subset=True,
)
def integrity_rules(
    context: dg.AssetCheckExecutionContext, config: ChecksConfig, installation: dg.ResourceParam[Installation]
) -> Iterator[dg.AssetCheckResult]:
    keys = context.selected_asset_check_keys
    if not config.send:
        yield from _results(keys, _evaluated(keys, installation))
        return
    report = run_health(installation.database, installation.settings)
    context.log.info(f"Messages sent: {report.sent}.")
    yield from _results(keys, report.findings)
    if report.problems:
        raise dg.Failure(" ".join(report.problems))


def report_planned_checks(context: dg.AssetExecutionContext, installation: Installation) -> None:
    """For a step that materialises nothing: Dagster would show the run's checks as skipped or failed."""
    planned = context.instance.all_logs(
        context.run.run_id, dg.DagsterEventType.ASSET_CHECK_EVALUATION_PLANNED
    )
    if not (keys := [each.get_dagster_event().asset_check_planned_data.asset_check_key for each in planned]):
        return
    for result in _results(keys, _evaluated(keys, installation)):
        assert result.asset_key and result.check_name
        evaluation = dg.AssetCheckEvaluation(
            asset_key=result.asset_key,
            check_name=result.check_name,
            passed=result.passed,
            metadata=result.metadata,
            severity=result.severity,
            description=result.description,
        )
        context.log_event(evaluation)


def _evaluated(keys: Collection[dg.AssetCheckKey], installation: Installation) -> list[Finding]:
    names = {key.name for key in keys}
    rules = [rule for rule in RULES if rule.name in names]
    return evaluate(installation.database, installation.settings, rules)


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
        summary="This board is fresh." if finding.offenders and not offenders else finding.summary,
        worst_age_hours=age,
        headroom_hours=round((finding.headroom_hours or 0) + spared, 2),
    )


def _result(key: dg.AssetCheckKey, finding: Finding) -> dg.AssetCheckResult:
    facts = {
        "offenders": len(finding.offenders),
        "muted": len(finding.muted),
        "deadline": finding.deadline,
        "worst_age_hours": finding.worst_age_hours,
        "headroom_hours": finding.headroom_hours,
        "next": finding.advice,
        **_listed("which", finding.offenders, finding),
        **_listed("which_muted", finding.muted, finding),
    }
    return dg.AssetCheckResult(
        passed=finding.passed,
        asset_key=key.asset_key,
        check_name=key.name,
        severity=_SEVERITY[finding.severity],
        description=finding.summary,
        metadata={name: fact for name, fact in facts.items() if fact is not None},
    )


def _listed(label: str, names: list[str], finding: Finding) -> dict[str, Any]:
    if not (rows := [{"offender": name, "note": finding.notes.get(name)} for name in names[:MOST_ROWS]]):
        return {}
    return {label: table(rows, ("offender", "note")), f"{label}_shown": f"{len(rows):,} of {len(names):,}"}
