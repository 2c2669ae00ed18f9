"""The sources' troubles by cause, and what to do about each. The words suit a shell and Dagster's UI."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection

from crawl_assets.reasons import Reason
from crawl_assets.sources.health import diagnose
from crawl_assets.sources.standings import standings


class Cause(NamedTuple):
    meaning: str
    remedy: str


CAUSES: Mapping[str | None, Cause] = {
    Reason.UNREACHABLE: Cause(
        "The site does not answer.", "Open it in a browser. Give it its new URL, or disable it if it closed."
    ),
    Reason.CERTIFICATE: Cause(
        "Its certificate cannot be trusted.", "Try its address with or without www, or tell the dealer."
    ),
    Reason.PRIVATE_ADDRESS: Cause(
        "It is at a private address.", "If that is right, add the address to YARDWATCH_ALLOW_NETWORKS."
    ),
    Reason.SERVER_ERROR: Cause(
        "The site's server is failing.", "Each pass tries again. If it lasts, tell the dealer or mute it."
    ),
    Reason.BLOCKED: Cause(
        "The site refuses crawlers.", "Ask the dealer to let Yardwatch in or for a feed, or disable it."
    ),
    Reason.RATE_LIMITED: Cause(
        "The site asks us to slow down.", "We wait as it asks. If it lasts, raise YARDWATCH_HOST_DELAY."
    ),
    Reason.ROBOTS: Cause(
        "Its robots.txt forbids its stock.", "Ask the dealer to allow Yardwatch or for a feed, or disable it."
    ),
    Reason.NO_INDEX: Cause(
        "No sitemap or stock list was found.", "Find its stock in a browser, and set that as its stock_url."
    ),
    Reason.NO_CARS: Cause(
        "It shows no cars.", "If it has stock, set its stock_url or url_pattern. If not, disable or mute it."
    ),
    Reason.NEEDS_BROWSER: Cause(
        "Its stock is loaded by scripts.", "Install the browser extra and Chromium, or set its stock_url."
    ),
    Reason.BROWSER_FAILED: Cause(
        "The browser could not load its stock.", "Probe it to see why, or set its stock_url."
    ),
    Reason.BROKEN_INDEX: Cause(
        "Part of its index is broken.", "Set a sound sitemap_url or stock_url, or tell the dealer."
    ),
    Reason.SHORT_OF_TOTAL: Cause(
        "We find fewer cars than it states.", "Probe it, and set its stock_url to the list of all its cars."
    ),
    Reason.OUR_LIMIT: Cause(
        "A limit or budget of ours cut it short.", "Narrow it with a sitemap_url, or raise the job's budget."
    ),
    Reason.BAD_FEED: Cause(
        "Its stock file cannot be read.", "Send the dealer its note, which names the fault."
    ),
    Reason.OUR_FAULT: Cause("Yardwatch failed on it.", "Report the traceback in the run's log as a bug."),
    Reason.UNREADABLE_PAGES: Cause(
        "Its cars' pages give no clear answer.", "Open one. If it shows a car, teach Yardwatch that page."
    ),
    Reason.FEW_PRICES: Cause(
        "Few prices are read.", "Open a car's page. If it has a price, teach it; if not, mute the source."
    ),
    Reason.FEW_ODOMETERS: Cause(
        "Few odometers are read.", "Open a car's page. If it has one, teach it; if not, mute the source."
    ),
    Reason.IN_DOUBT: Cause(
        "Many of its cars may have gone.", "They stay live, marked, until that is clear. Open one to see."
    ),
    Reason.HELD: Cause(
        "Many cars look gone at once, so they are held, not delisted.",
        "Look at the site, then release the hold if they sold, or dismiss it.",
    ),
    None: Cause("Its last attempt went wrong.", "Its note says how."),
}


def advice_on(connection: Connection, source_id: int) -> str | None:
    """What is wrong with one source and what to do about it, if anything is."""
    for standing in standings(connection, source_id):
        if (found := diagnose(standing)).trouble:
            return f"{standing.key} ({found.health}): {found.trouble}. {' '.join(CAUSES[found.reason])}"
    return None


def by_cause(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A row for each cause among `source_rows`, the largest loss first."""
    troubled = defaultdict(list)
    for row in rows:
        if row["trouble"]:
            troubled[row["reason"]].append(row)
    causes = [
        {
            "reason": reason,
            "sources": len(its_rows),
            "cars": sum(row["cars_at_stake"] for row in its_rows),
            **CAUSES[reason]._asdict(),
        }
        for reason, its_rows in troubled.items()
    ]
    return sorted(causes, key=lambda cause: (-cause["cars"], -cause["sources"]))
