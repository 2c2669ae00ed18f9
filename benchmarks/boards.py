"""Times `yardwatch run boards` on a store with a year's history, and the site's search in a browser.

uv run --group peers python -m benchmarks.boards --sources 10000
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.large_store import ENDED, LIVE, fill, large_market
from benchmarks.timing import COST_HEADINGS, measure
from crawl_assets.store.opening import open_store
from resources.settings import Settings

YARDWATCH = str(Path(sys.executable).with_name("yardwatch"))
COMMANDS = ("run boards", "export board best_value --format jsonl")
# Sets a control and gives the milliseconds until the page has its new rows.
CHANGE = """([name, value]) => {
    const input = document.forms.controls.elements[name], started = performance.now();
    input.value = value;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    return performance.now() - started;
}"""


def time_commands(home: Path) -> None:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("YARDWATCH_")}
    environment |= {"YARDWATCH_HOME": str(home), "DAGSTER_HOME": str(home / "dagster")}
    print(f"| Command | {' | '.join(COST_HEADINGS)} |\n|---|--:|--:|--:|")
    for command in COMMANDS:
        cost = measure([YARDWATCH, *command.split()], environment, home / "out")
        print(f"| `{command}` | {' | '.join(cost.cells)} |", flush=True)


def time_search(page_file: Path) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route("http*://**", lambda route: route.abort())  # the photos of invented dealers
        started = time.perf_counter()
        page.goto(page_file.as_uri(), timeout=0)
        tally = page.get_by_role("status").text_content()
        seconds, megabytes = time.perf_counter() - started, page_file.stat().st_size / 1e6
        print(f"\n{tally}: {megabytes:.1f} MB, open in {seconds:.1f} s")
        for change in (("sort", "price"), ("make", "Toyota"), ("max_price", "45000"), ("q", "hilux auto")):
            print(f"{'='.join(change)}: {page.evaluate(CHANGE, list(change)):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sources", type=int, default=2000)
    parser.add_argument("--live", type=int, default=LIVE, help="live listings of each source")
    parser.add_argument("--ended", type=int, default=ENDED, help="listings of each that ended in the year")
    parser.add_argument("--home", type=Path, help="keep the store here, and use it again if it is there")
    parser.add_argument("--no-browser", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(home=(options.home or Path(folder)).resolve())
        if not (settings.home / "yardwatch.db").exists():
            market = large_market(options.sources, options.live, settings.clock.now().replace(microsecond=0))
            with open_store(settings) as database:
                fill(database, market, lambda yard: f"https://{yard.key}.invalid/", options.ended)
            del market
        time_commands(settings.home)
        if not options.no_browser:
            time_search(settings.home / "site" / "search.html")


if __name__ == "__main__":
    main()
