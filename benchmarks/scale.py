"""Times the jobs on a year-old store of ten times the usual size, beside the same at a tenth.

uv run --group peers python -m benchmarks.scale
"""

import argparse
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from sqlalchemy import func, select

from benchmarks.large_store import BETWEEN_PASSES, ENDED, LIVE, fill, large_market
from benchmarks.timing import COST_HEADINGS, Cost, machine, positive, print_table, verdict
from benchmarks.trial import Trial, add_postgres_option, trial
from benchmarks.truth import moment_when_changed, score
from crawl_assets.model import Status
from crawl_assets.practice.web import PracticeWeb
from crawl_assets.store.opening import open_store
from crawl_assets.store.tables import events, listings

MOST_MB = {"deep": 1000, "rotation": 1000, "boards": 2000}
CHANGED_SHARE = 0.03
IN_PROPORTION = 12  # times the time, at most, for ten times the work


@contextmanager
def year_old(
    sources: int, postgres: str | None, live: int = LIVE, ended: int = ENDED
) -> Iterator[tuple[Trial, PracticeWeb]]:
    """An installation and its web, when its next deep pass is due and 3% of the cars have changed."""
    market, started = large_market(sources, live), time.perf_counter()
    with trial(postgres) as yardwatch, PracticeWeb(market) as web:
        web.set_time(moment_when_changed(market, CHANGED_SHARE))
        with open_store(yardwatch.settings) as database, ThreadPoolExecutor() as threads:
            threads.submit(web.warm)
            fill(database, market, web.url, ended)
            with database.read() as connection:
                held = [
                    connection.scalar(select(func.count()).select_from(each)) for each in (listings, events)
                ]
        print(
            f"Made {sources:,} sources, {held[0]:,} listings ({sources * live:,} live) and {held[1]:,} "
            f"events in {time.perf_counter() - started:.0f} s.",
            file=sys.stderr,
        )
        yardwatch.set_time(market.start + BETWEEN_PASSES)
        yield yardwatch, web


def time_jobs(sources: int, options: argparse.Namespace) -> dict[str, Cost]:
    costs = {}
    with year_old(sources, options.postgres, options.live, options.ended) as (yardwatch, web):
        yardwatch.run("run", "lapse")  # Dagster makes its own tables on first use
        for job in options.jobs:
            costs[job] = yardwatch.run("run", job)
            print(f"{job}: {costs[job]}", file=sys.stderr)
            if job == "deep":
                _check_cars(yardwatch, web)
    return costs


def _check_cars(yardwatch: Trial, web: PracticeWeb) -> None:
    facts = listings.c["url", "year", "make", "model", "price", "odometer_km", "stock_number"]
    with open_store(yardwatch.settings) as database, database.read() as connection:
        live = connection.execute(select(*facts).where(listings.c.status == Status.LIVE))
        found = score(web, live.mappings(), web.market.start)
    print(f"After the pass at {len(web.market.yards):,} sources, {found} cars were right.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=positive, default=10_000)
    parser.add_argument("--live", type=positive, default=LIVE, help="listings of each source")
    parser.add_argument("--ended", type=int, default=ENDED, help="listings of each source")
    parser.add_argument("--jobs", nargs="+", choices=MOST_MB, default=["deep", "boards"])
    add_postgres_option(parser)
    options = parser.parse_args()
    sizes = max(options.sources // 10, 1), options.sources
    print(
        f"{options.live} live and {options.ended} ended listings a source; "
        f"{'Postgres' if options.postgres else 'SQLite'}; {machine()}"
    )
    tenth, whole = (time_jobs(sources, options) for sources in sizes)
    print_table(
        ("Job", "Sources", *COST_HEADINGS),
        (
            [job, f"{size:,}", *costs[job].cells]
            for job in whole
            for size, costs in zip(sizes, (tenth, whole), strict=True)
        ),
    )
    rows = []
    for job, cost in whole.items():
        growth = cost.seconds / tenth[job].seconds
        rows.append(
            [
                job,
                f"{growth:.1f}",
                verdict(growth <= IN_PROPORTION),
                f"{cost.peak_mb:,.0f} of {MOST_MB[job]:,}",
                verdict(cost.peak_mb < MOST_MB[job]),
            ]
        )
    print_table(("Job", "Times the time, for ten times the work", "", "MB", ""), rows)


if __name__ == "__main__":
    main()
