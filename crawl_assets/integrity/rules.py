"""The rules, each declared once for the asset checks, `yardwatch check` and the health messages."""

from collections.abc import Iterable

from crawl_assets.integrity import board_rules, crawl_rules, drift, job_rules, listing_rules
from crawl_assets.integrity.findings import Finding, Rule
from crawl_assets.integrity.runs import unrecorded_deaths
from crawl_assets.integrity.survey import Survey
from resources.database import Database
from resources.settings import Settings

RULES = (
    Rule(
        crawl_rules.queue_complete,
        "error",
        "sitemaps",
        "The last finished deep pass attempted or deferred every source that was enabled at its start.",
        "yardwatch run deep",
    ),
    Rule(
        crawl_rules.source_sync,
        "error",
        "sources",
        "A failed read of the PostgREST source list is followed by a whole one.",
        "yardwatch run deep",
        lambda table: table.deep_deadline,
        of_sources=False,
    ),
    Rule(
        crawl_rules.never_crawled,
        "error",
        "sitemaps",
        "Every source has had an attempt since it was enabled.",
        "yardwatch run deep",
        lambda table: table.deep_deadline,
    ),
    Rule(
        crawl_rules.crawl_freshness,
        "error",
        "sitemaps",
        "Every source's last attempt is recent.",
        "yardwatch run deep",
        lambda table: table.deep_deadline,
    ),
    Rule(
        crawl_rules.index_gone_dark,
        "warn",
        "sitemaps",
        "No source that had stock has failed or been empty on two or more attempts running.",
        "yardwatch explain {}",
        lambda table: table.deep_deadline,
    ),
    Rule(
        listing_rules.partial_runs,
        "warn",
        "listings",
        "Every standing delisting is corroborated.",
        "yardwatch run deep --source {}",
        lambda table: table.deep_deadline,
    ),
    Rule(
        listing_rules.marketplace_freshness,
        "error",
        "listings",
        "A marketplace listing that goes unseen does not stay live.",
        "yardwatch run lapse",
        lambda table: table.marketplace_deadline,
    ),
    Rule(
        listing_rules.page_freshness,
        "warn",
        "listings",
        "Every dealer's live pages have been read recently.",
        "yardwatch run rotation",
        lambda table: table.page_deadline,
    ),
    Rule(
        board_rules.board_freshness,
        "error",
        "boards",
        "Every board has been published recently.",
        "yardwatch run boards",
        lambda table: table.board_deadline,
        of_sources=False,
    ),
    Rule(
        listing_rules.mass_delisting,
        "warn",
        "listings",
        "No hold on a mass delisting is still waiting.",
        "yardwatch holds list",
        lambda table: table.hold_deadline,
    ),
    Rule(
        drift.extraction_drift,
        "warn",
        "listings",
        "Each source's pages give a car, a price and an odometer at least half as often as usual.",
        "yardwatch explain {}",
    ),
    Rule(
        job_rules.pass_freshness,
        "warn",
        "sitemaps",
        "A whole deep pass has finished recently. Rotations and one-source reruns do not count.",
        "yardwatch run deep",
        lambda table: table.deep_deadline,
        of_sources=False,
    ),
    Rule(
        job_rules.job_failures,
        "error",
        "sources",
        "No job has failed or died on two or more runs in a row.",
        "yardwatch run {}",
        of_sources=False,
    ),
)


def evaluate(database: Database, settings: Settings, rules: Iterable[Rule] = RULES) -> list[Finding]:
    """One finding a rule, in the rules' order, all from one snapshot. Changes nothing."""
    dead_runs = unrecorded_deaths(database)
    with database.read() as connection:
        survey = Survey(connection, settings, settings.clock.now(), dead_runs)
        return [rule.examine(survey) for rule in rules]
