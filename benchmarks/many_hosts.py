"""Times a first crawl of many distant hosts at the default delay, against what politeness and CPU allow.

uv run --group peers python -m benchmarks.many_hosts
"""

import argparse
import os
import sys
from datetime import datetime
from statistics import median

from sqlalchemy import func, select

from benchmarks.timing import COST_HEADINGS, machine, positive, print_table, verdict
from benchmarks.trial import Trial, add_postgres_option, trial
from benchmarks.truth import score
from crawl_assets.practice.market import Market
from crawl_assets.practice.web import PracticeWeb
from crawl_assets.practice.yards import SITEMAP_STYLES
from crawl_assets.store.opening import open_store
from crawl_assets.store.tables import listings, sources
from resources.fetcher import MOST_IN_FLIGHT
from resources.settings import Settings

TARGET = 1.5
SLOW_ONE_IN = 50
DELAY = Settings().host_delay


def polite_seconds(requests: int, latency: float) -> float:
    """The least that one host can take. Its robots.txt and its index must each come before anything else."""
    return 2 * max(DELAY, latency) + (requests - 3) * max(DELAY, latency / MOST_IN_FLIGHT) + latency


def last_readings(yardwatch: Trial) -> dict[str, datetime]:
    latest = select(sources.c.key, func.max(listings.c.last_read_at)).join_from(sources, listings)
    with open_store(yardwatch.settings) as database, database.read() as connection:
        return dict(connection.execute(latest.group_by(sources.c.key)).all())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--yards", type=positive, default=1000)
    parser.add_argument("--cars", type=positive, default=15, help="in each yard")
    parser.add_argument("--latency", type=float, default=0.1, help="in seconds")
    parser.add_argument("--slow-latency", type=float, default=2, help=f"of one host in {SLOW_ONE_IN}")
    add_postgres_option(parser)
    options = parser.parse_args()
    if options.yards < 2:
        parser.error("--yards must be at least 2, since one is slow")
    market = Market(1, options.yards, options.cars, even=True, index_styles=SITEMAP_STYLES)
    slow = market.yards[::SLOW_ONE_IN]
    groups = {
        options.latency: [yard for yard in market.yards if yard.index % SLOW_ONE_IN],
        options.slow_latency: slow,
    }
    with PracticeWeb(market, latency=options.latency) as web, trial(options.postgres) as yardwatch:
        for yard in slow:
            web.set_latency(yard, options.slow_latency)
        web.warm()
        yardwatch.follow(web)
        del yardwatch.environment["YARDWATCH_HOST_DELAY"]
        served_before, started = web.cpu_seconds(), yardwatch.settings.clock.now()
        cost = yardwatch.run("run", "deep")
        serving, traffic = web.cpu_seconds() - served_before, web.stats()
        found, read_at = score(web, yardwatch.live_listings()), last_readings(yardwatch)

    print(
        f"{options.yards:,} hosts of {options.cars} cars, {DELAY:g} s between requests to each; {machine()}"
    )
    by_cpu = (cost.cpu_seconds + serving) / (os.cpu_count() or 1)
    rows, by_politeness = [], 0.0
    for latency, yards in groups.items():
        polite = max(polite_seconds(traffic[yard.index].requests, latency) for yard in yards)
        done = [(read_at[yard.key] - started).total_seconds() for yard in yards if yard.key in read_at]
        by_politeness = max(by_politeness, polite)
        rows.append(
            [
                f"{len(yards):,} at {1000 * latency:,.0f} ms",
                f"{polite:.1f}",
                f"{median(done):.1f}",
                f"{max(done):.1f}",
            ]
        )
    print_table(("Hosts", "Politeness allows, s", "Half were read by", "All were read by"), rows)
    ratio = cost.seconds / max(by_politeness, by_cpu)
    most_in_flight = max(each.most_in_flight for each in traffic.values())
    print_table(
        (
            *COST_HEADINGS,
            "Cars right",
            "Most in flight a host",
            "Politeness allows",
            "CPU allows",
            "Ratio",
            "Target",
            "",
        ),
        [
            [
                *cost.cells,
                found,
                most_in_flight,
                f"{by_politeness:.1f}",
                f"{by_cpu:.1f}",
                f"{ratio:.2f}",
                TARGET,
                verdict(ratio <= TARGET and found.perfect),
            ]
        ],
    )
    if not found.perfect:
        sys.exit("Not every car was right.")


if __name__ == "__main__":
    main()
