"""Times `yardwatch run boards` on a store with a year's history, and the site in a browser.

uv run --group peers python -m benchmarks.boards --sources 10000
"""

import argparse
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.large_store import ENDED, LIVE
from benchmarks.scale import year_old
from benchmarks.timing import COST_HEADINGS, machine, positive, print_table
from benchmarks.trial import add_postgres_option

COMMANDS = ("run boards", "export board best_value --format jsonl")
CHANGES = (("sort", "price"), ("q", "hilux auto"), ("make", "Toyota"), ("max_price", "45000"), ("q", ""))
# Sets a control and gives the milliseconds until the page has its new rows.
CHANGE = """([name, value]) => {
    const input = document.forms.controls.elements[name], started = performance.now();
    input.value = value;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    return performance.now() - started;
}"""


def time_site(page: Page, site: Path) -> Iterator[tuple[str, str]]:
    def opening(address: str, shown: str) -> str:
        started = time.perf_counter()
        page.goto(f"{site.as_uri()}/{address}", timeout=0)
        page.wait_for_function(f"document.querySelector('{shown}')", timeout=0)
        return f"{time.perf_counter() - started:.2f}"

    page.route("http*://**", lambda route: route.abort())  # the photos of invented dealers
    yield "Open the front page", opening("index.html", "li")
    seconds, megabytes = opening("search.html", "#rows tr"), (site / "search.html").stat().st_size / 1e6
    yield f"Open the search: {page.text_content('#tally')}, {megabytes:.1f} MB", seconds
    for change in CHANGES:
        yield f"`{'='.join(change)}`", f"{page.evaluate(CHANGE, list(change)) / 1000:.2f}"
    yield "Open a car", opening(page.get_attribute("#rows a", "href"), "#car section")
    yield "Open the market", opening("market.html", "#plots svg")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=positive, default=2000)
    parser.add_argument("--live", type=positive, default=LIVE, help="listings of each source")
    parser.add_argument("--ended", type=int, default=ENDED, help="listings of each source")
    parser.add_argument("--no-browser", action="store_true")
    add_postgres_option(parser)
    options = parser.parse_args()
    with year_old(options.sources, options.postgres, options.live, options.ended) as (yardwatch, _):
        yardwatch.run("run", "lapse")  # Dagster makes its own tables on first use
        print(machine())
        print_table(
            ("Command", *COST_HEADINGS),
            ([f"`{command}`", *yardwatch.run(*command.split()).cells] for command in COMMANDS),
        )
        if not options.no_browser:
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                print_table(("In Chromium", "Seconds"), time_site(page, yardwatch.settings.home / "site"))


if __name__ == "__main__":
    main()
