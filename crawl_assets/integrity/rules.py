"""The rules, each declared once for the asset checks, `yardwatch check` and the health messages."""

from collections.abc import Iterable

from crawl_assets.integrity import board_rules, coverage_rule, crawl_rules, drift, job_rules, listing_rules
from crawl_assets.integrity.findings import Finding, Rule, Step
from crawl_assets.integrity.runs import unrecorded_deaths
from crawl_assets.integrity.survey import Survey
from crawl_assets.reasons import Reason
from crawl_assets.sources.troubles import CAUSES
from resources.database import Database
from resources.settings import Settings

_NOT_RUNNING = "Check that the daemon and the {0} schedule are running, and then run the {0} job."
_DEEP_IS_LATE = _NOT_RUNNING.format("deep")

RULES = (
    Rule(
        crawl_rules.queue_complete,
        "error",
        "sitemaps",
        "The last finished deep pass attempted or deferred every source that was enabled at its start.",
        "Run the deep job again. If it leaves sources out again, report that as a bug.",
        lambda _: Step("deep"),
    ),
    Rule(
        crawl_rules.source_sync,
        "error",
        "sources",
        "A failed read of the PostgREST source list is followed by a whole one.",
        "The crawl goes on with the last good list. Mend the fault that is named, and run the deep job.",
        lambda _: Step("deep"),
        lambda table: table.deep_deadline,
        of_sources=False,
    ),
    Rule(
        crawl_rules.never_crawled,
        "error",
        "sitemaps",
        "Every source has had an attempt since it was enabled.",
        _DEEP_IS_LATE,
        lambda _: Step("deep"),
        lambda table: table.deep_deadline,
    ),
    Rule(
        crawl_rules.crawl_freshness,
        "error",
        "sitemaps",
        "Every source's last attempt is recent.",
        _DEEP_IS_LATE,
        lambda _: Step("deep"),
        lambda table: table.deep_deadline,
    ),
    Rule(
        crawl_rules.index_gone_dark,
        "warn",
        "sitemaps",
        "No source that had stock keeps failing, or listing no cars without having sold out.",
        "Open the site in a browser.",
        lambda key: Step("explain", key),
        lambda table: table.deep_deadline,
    ),
    Rule(
        listing_rules.partial_runs,
        "warn",
        "listings",
        "Every delisting has a second witness: a whole index without the car, or a later reading.",
        "Rerun the source. If its index cannot be read whole, mend that first.",
        lambda key: Step("deep", key),
        lambda table: table.deep_deadline,
    ),
    Rule(
        listing_rules.marketplace_freshness,
        "error",
        "listings",
        "A marketplace listing that goes unseen does not stay live.",
        _NOT_RUNNING.format("lapse"),
        lambda _: Step("lapse"),
        lambda table: table.marketplace_deadline,
    ),
    Rule(
        listing_rules.page_freshness,
        "warn",
        "listings",
        "Every dealer's live pages have been read recently, or as recently as politeness allows.",
        _NOT_RUNNING.format("rotation") + " If it runs out of time, raise its budget.",
        lambda _: Step("rotation"),
        lambda table: table.page_deadline,
    ),
    Rule(
        board_rules.board_freshness,
        "error",
        "boards",
        "Every board has been published recently.",
        _NOT_RUNNING.format("boards"),
        lambda _: Step("boards"),
        lambda table: table.board_deadline,
        of_sources=False,
    ),
    Rule(
        listing_rules.mass_delisting,
        "warn",
        "listings",
        "When many of a source's cars look gone at once they are held, not delisted. No hold waits for long.",
        CAUSES[Reason.HELD].remedy,
        lambda key: Step("holds", key),
        lambda table: table.hold_deadline,
    ),
    Rule(
        drift.extraction_drift,
        "warn",
        "listings",
        "Each source's pages give a car, a price and an odometer at least half as often as usual, "
        "and the rules taught for it still match.",
        "The site has probably changed. Open a car's page, and teach Yardwatch its values again, "
        "or have it forget a rule that no longer matches.",
        lambda key: Step("explain", key),
    ),
    Rule(
        coverage_rule.source_coverage,
        "warn",
        "listings",
        "Every source gives cars, most with a price and an odometer, nearly as many as it states, "
        "and few in doubt.",
        "Open the site in a browser.",
        lambda key: Step("explain", key),
        lambda table: table.deep_deadline,
    ),
    Rule(
        job_rules.pass_freshness,
        "warn",
        "sitemaps",
        "A whole deep pass has finished recently. Rotations and one-source reruns do not count.",
        _DEEP_IS_LATE,
        lambda _: Step("deep"),
        lambda table: table.deep_deadline,
        of_sources=False,
    ),
    Rule(
        job_rules.job_failures,
        "error",
        "sources",
        "No job has failed or died on two or more runs in a row.",
        "Read the last run's log, mend the cause, and run the job again.",
        Step,
        of_sources=False,
    ),
)


def evaluate(database: Database, settings: Settings, rules: Iterable[Rule] = RULES) -> list[Finding]:
    """One finding a rule, in the rules' order, all from one snapshot. Changes nothing."""
    dead_runs = unrecorded_deaths(database)
    with database.read() as connection:
        survey = Survey(connection, settings, settings.clock.now(), dead_runs)
        return [rule.examine(survey) for rule in rules]
