"""Says where a shard's CPU time goes, by sampling the stack during the three crawls of `crawl_speed`.

uv run --group peers python -m benchmarks.crawl_profile [--real-pages FOLDER]
"""

import argparse
import signal
import time
from collections import Counter
from datetime import timedelta
from pathlib import Path
from types import FrameType

import resources.fetcher.wire  # noqa: F401  (or loading it would be sampled)
from benchmarks import real_pages
from benchmarks.crawl_speed import CHANGED_SHARE, bulk_by_yard, market_with_etags
from benchmarks.timing import machine, positive, print_table
from benchmarks.trial import add_postgres_option, trial
from benchmarks.truth import moment_when_changed
from crawl_assets.cadence import REREAD_AFTER
from crawl_assets.crawl.pass_records import begin_pass
from crawl_assets.crawl.plan import Assignment, Plan, Work
from crawl_assets.crawl.queue import source_queue
from crawl_assets.crawl.shards.visit_loop import run_shard
from crawl_assets.practice.web import PracticeWeb
from crawl_assets.store.opening import open_store
from resources.settings import Settings

CARS, PAGE_KB = 50, 200
BUDGET = timedelta(hours=1)
SAMPLE_SECONDS = 0.001
THE_REST = "The visit's own logic, and the event loop"
PARTS = {  # a sample goes to the innermost of these on its stack
    "/crawl_assets/pages/": "Reading pages",
    "/fetcher/unpacking.py": "Gunzip",
    "/aiohttp/": "HTTP, politeness and robots.txt",
    "/resources/fetcher/": "HTTP, politeness and robots.txt",
    "/crawl_assets/sitemaps/": "Sitemaps and URL shapes",
    "/crawl_assets/listings/": "The lifecycle, loading and storing",
    "/sqlalchemy/": "The lifecycle, loading and storing",
}


def part_of(frame: FrameType | None) -> str:
    while frame:
        for path, part in PARTS.items():
            if path in frame.f_code.co_filename:
                return part
        frame = frame.f_back
    return THE_REST


def profile(settings: Settings, work: Work) -> Counter[str]:
    """CPU seconds by part."""
    now, samples = settings.clock.now(), Counter[str]()
    with open_store(settings) as database, database.write() as connection:
        plan = Plan(work, begin_pass(connection, work, None, now), now + BUDGET)
        stops = source_queue(connection, work, plan.pass_id)
    signal.signal(signal.SIGPROF, lambda _, frame: samples.update([part_of(frame)]))
    signal.setitimer(signal.ITIMER_PROF, SAMPLE_SECONDS, SAMPLE_SECONDS)
    began = time.thread_time()
    run_shard(Assignment(settings, plan, stops), lambda _: None)
    signal.setitimer(signal.ITIMER_PROF, 0)
    each = (time.thread_time() - began) / samples.total()
    return Counter({part: count * each for part, count in samples.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--yards", type=positive, default=150, help=f"of {CARS} cars each")
    parser.add_argument("--real-pages", type=Path, metavar="FOLDER", help="as for crawl_speed")
    add_postgres_option(parser)
    options = parser.parse_args()
    market = market_with_etags(1, options.yards, CARS)
    saved = real_pages.car_pages(options.real_pages) if options.real_pages else []
    bulk = bulk_by_yard(saved, options.yards, PAGE_KB)
    with PracticeWeb(market, page_kb=PAGE_KB, bulk=bulk) as web, trial(options.postgres) as yardwatch:
        yardwatch.follow(web)
        first = profile(yardwatch.settings, Work(BUDGET))
        yardwatch.set_time(market.start + REREAD_AFTER + timedelta(minutes=30))
        rotation = profile(yardwatch.settings, Work(BUDGET, walk=False, rotate=True))
        web.set_time(moment_when_changed(market, CHANGED_SHARE))
        yardwatch.set_time(market.start + timedelta(hours=24))
        following = profile(yardwatch.settings, Work(BUDGET))

    print(f"{options.yards:,} yards of {CARS} cars, in one shard; {machine()}")
    columns = (
        (first, options.yards * CARS, 2),
        (rotation, options.yards * CARS, 2),
        (following, options.yards, 1),
    )
    parts = [*dict.fromkeys(PARTS.values()), THE_REST]
    for spent, _, _ in columns:
        spent["In all"] = spent.total()
    print_table(
        ("CPU ms", "First crawl, a car", "Rotation, a page", "Next deep pass, a source"),
        (
            [part, *(f"{1000 * spent[part] / count:.{places}f}" for spent, count, places in columns)]
            for part in (*parts, "In all")
        ),
    )


if __name__ == "__main__":
    main()
