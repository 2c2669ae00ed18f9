"""Times `yardwatch run boards` on a store with a year's history, and the site on a throttled phone.

uv run --group peers python -m benchmarks.boards --sources 2000
"""

import argparse
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path
from threading import Thread

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.large_store import ENDED, LIVE
from benchmarks.scale import year_old
from benchmarks.timing import COST_HEADINGS, machine, positive, print_table
from benchmarks.trial import add_postgres_option
from crawl_assets.boards.serving import SiteServer

COMMANDS = ("run boards", "export board best_value --format jsonl")
LINE = {"offline": False, "latency": 40, "downloadThroughput": 10e6 / 8, "uploadThroughput": 2e6 / 8}
SLOWER = 4  # times, as Lighthouse slows a computer to stand for a phone
OPENED = ("search.html", "search.html?q=hilux+auto", "search.html?q=hilux+near+perth&sort=distance")
TYPED = ("toyota hilux sr5 auto under 45k", "corola 2018+ near perth")
# Each gives milliseconds: since the page was asked for, and from a keystroke until its rows are drawn.
SHOWN = "(selector) => document.querySelector(selector) && performance.now()"
KEYSTROKE = """async (query) => {
    await new Promise((resolve) => setTimeout(resolve, 120));
    const box = document.forms.controls.elements.q, started = performance.now();
    box.focus();
    box.value = query;
    box.dispatchEvent(new Event("input"));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - started;
}"""


def phone(browser: Browser, slower: int) -> Page:
    """With nothing cached."""
    page = browser.new_page(viewport={"width": 390, "height": 800})
    tools = page.context.new_cdp_session(page)
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", LINE)
    tools.send("Emulation.setCPUThrottlingRate", {"rate": slower})
    return page


def time_site(site: Path, slower: int) -> Iterator[tuple[str, str]]:
    def seconds_until(selector: str) -> str:
        return f"{page.wait_for_function(SHOWN, arg=selector, timeout=0).json_value() / 1000:.2f}"

    with SiteServer(site, "127.0.0.1", 0) as server, sync_playwright() as playwright:
        Thread(target=server.serve_forever, daemon=True).start()
        no_photos = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[no_photos])
        for address in OPENED:
            with phone(browser, slower) as page:
                page.goto(server.url + address, wait_until="commit")
                yield f"`{address}`: first results", seconds_until("#rows tr")
                yield "and all of them", seconds_until("#results[aria-busy=false]")
        with phone(browser, slower) as page:
            page.goto(f"{server.url}search.html?sort=price")
            seconds_until("#results[aria-busy=false]")
            queries = [query[:end] for query in TYPED for end in range(1, len(query) + 1)]
            times = sorted(page.evaluate(KEYSTROKE, query) / 1000 for query in queries)
            yield f"A keystroke: the median of {len(times)}", f"{statistics.median(times):.3f}"
            yield "and the 95th percentile", f"{times[len(times) * 95 // 100]:.3f}"
            page.goto(server.url + page.get_attribute("#rows a", "href"), wait_until="commit")
            yield "A car", seconds_until("#car section")
        server.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=positive, default=2000)
    parser.add_argument("--live", type=positive, default=LIVE, help="listings of each source")
    parser.add_argument("--ended", type=int, default=ENDED, help="listings of each source")
    parser.add_argument("--no-browser", action="store_true")
    parser.add_argument("--site", type=Path, help="time this published site, and publish none")
    parser.add_argument("--slower", type=positive, default=SLOWER, help="times to slow the browser's CPU")
    add_postgres_option(parser)
    options = parser.parse_args()
    print(machine())
    if options.site:
        return print_table(("In Chromium", "Seconds"), time_site(options.site, options.slower))
    with year_old(options.sources, options.postgres, options.live, options.ended) as (yardwatch, _):
        yardwatch.run("run", "lapse")  # Dagster makes its own tables on first use
        print_table(
            ("Command", *COST_HEADINGS),
            ([f"`{command}`", *yardwatch.run(*command.split()).cells] for command in COMMANDS),
        )
        if not options.no_browser:
            print_table(
                ("In Chromium", "Seconds"), time_site(yardwatch.settings.home / "site", options.slower)
            )
    return None


if __name__ == "__main__":
    main()
