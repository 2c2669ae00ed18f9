"""The rules, each declared once for the asset checks, `yardwatch check` and the health messages."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Literal

from crawl_assets import cadence
from crawl_assets.cadence import Deadline
from crawl_assets.integrity import board_rules, crawl_rules, drift, listing_rules
from crawl_assets.integrity.survey import Result, Survey
from resources.database import Database
from resources.settings import Settings

Severity = Literal["warn", "error"]
Asset = Literal["sources", "sitemaps", "listings", "boards"]

_HOUR = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    severity: Severity
    asset: Asset
    description: str
    advice: str  # what to run when it fails
    look: Callable[[Survey], Result]
    deadline: Deadline | None = None


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    passed: bool
    severity: Severity
    offenders: list[str]  # all of them, sorted
    summary: str
    advice: str = ""
    deadline: str | None = None  # such as "12 h + 3 h"
    worst_age_hours: float | None = None  # the longest wait, late or not
    headroom_hours: float | None = None  # what is left of the deadline; negative once it has passed
    subjects: list[str] = field(default_factory=list)  # the offenders, or their sources if they are listings
    notes: Mapping[str, str] = field(default_factory=dict)  # what is known of each offender


def _timed(
    look: Callable[[Survey, Deadline], Result],
    deadline: Deadline,
    severity: Severity,
    asset: Asset,
    description: str,
    advice: str,
) -> Rule:
    described = f"{description} Deadline: {spelled(deadline)}."
    return Rule(
        look.__name__, severity, asset, described, advice, lambda survey: look(survey, deadline), deadline
    )


def spelled(deadline: Deadline) -> str:
    def span(length: timedelta) -> str:
        if length.days < 2:
            return f"{length / _HOUR:g} h"
        return f"{length.days} d {length.seconds / 3600:g} h".removesuffix(" 0 h")

    return f"{span(deadline.allowed)} + {span(deadline.slack)}"


RULES = (
    Rule(
        "queue_complete",
        "error",
        "sitemaps",
        "The last finished deep pass attempted or deferred every source that was enabled at its start.",
        "yardwatch run deep",
        crawl_rules.queue_complete,
    ),
    _timed(
        crawl_rules.source_sync,
        cadence.DEEP_DEADLINE,
        "error",
        "sources",
        "A failed read of the PostgREST source list is followed by a whole one.",
        "yardwatch run deep",
    ),
    _timed(
        crawl_rules.never_crawled,
        cadence.DEEP_DEADLINE,
        "error",
        "sitemaps",
        "Every source has had an attempt since it was enabled.",
        "yardwatch run rotation",
    ),
    _timed(
        crawl_rules.crawl_freshness,
        cadence.DEEP_DEADLINE,
        "error",
        "sitemaps",
        "Every source's last attempt is recent.",
        "yardwatch run deep",
    ),
    _timed(
        crawl_rules.index_gone_dark,
        cadence.DEEP_DEADLINE,
        "warn",
        "sitemaps",
        "No source that had stock has failed or been empty on two or more attempts running.",
        "yardwatch explain KEY",
    ),
    _timed(
        listing_rules.partial_runs,
        cadence.DEEP_DEADLINE,
        "warn",
        "listings",
        "Every standing delisting is corroborated.",
        "yardwatch explain URL",
    ),
    _timed(
        listing_rules.marketplace_freshness,
        cadence.MARKETPLACE_DEADLINE,
        "error",
        "listings",
        "A marketplace listing that goes unseen does not stay live.",
        "yardwatch run lapse",
    ),
    _timed(
        listing_rules.page_freshness,
        cadence.PAGE_DEADLINE,
        "warn",
        "listings",
        "Every dealer's live pages have been read recently.",
        "yardwatch run rotation",
    ),
    _timed(
        board_rules.board_freshness,
        cadence.BOARD_DEADLINE,
        "error",
        "boards",
        "Every board has been published recently.",
        "yardwatch run boards",
    ),
    _timed(
        listing_rules.mass_delisting,
        cadence.HOLD_DEADLINE,
        "warn",
        "listings",
        "No hold on a mass delisting is still waiting.",
        "yardwatch holds list",
    ),
    Rule(
        "extraction_drift",
        "warn",
        "listings",
        "Each source's pages give a car, a price and an odometer at least half as often as usual.",
        "yardwatch probe URL",
        drift.extraction_drift,
    ),
)


def evaluate(database: Database, settings: Settings, rules: Iterable[Rule] = RULES) -> list[Finding]:
    """One finding a rule, in the rules' order, all from one snapshot. Changes nothing."""
    with database.read() as connection:
        survey = Survey(connection, settings, settings.clock.now())
        return [_finding(rule, survey) for rule in rules]


def _finding(rule: Rule, survey: Survey) -> Finding:
    result = rule.look(survey)
    offenders = sorted(result.offenders)
    age = max(survey.now - result.oldest, timedelta(0)) if result.oldest else timedelta(0)
    summary = result.summary
    if offenders and rule.deadline:
        summary += f" The longest wait is {age / _HOUR:,.1f} h, against {spelled(rule.deadline)}."
    return Finding(
        rule=rule.name,
        passed=not offenders,
        severity=rule.severity,
        offenders=offenders,
        summary=summary,
        advice=rule.advice,
        deadline=spelled(rule.deadline) if rule.deadline else None,
        worst_age_hours=round(age / _HOUR, 2) if result.oldest else None,
        headroom_hours=round((rule.deadline.limit - age) / _HOUR, 2) if rule.deadline else None,
        subjects=sorted(result.sources) or offenders,
        notes={offender: result.notes[offender] for offender in offenders if offender in result.notes},
    )
