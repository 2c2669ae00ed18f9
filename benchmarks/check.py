"""Times `yardwatch check` on a million listings: on time, and three weeks after everything has stopped.

python -m benchmarks.check
"""

import argparse
import json
from datetime import timedelta

from benchmarks.large_store import ENDED, LIVE, fill, large_market
from benchmarks.timing import COST_HEADINGS, machine, positive, print_table, verdict
from benchmarks.trial import OWN_SERVER, Trial, trial
from crawl_assets.boards.catalogue import BOARD_NAMES
from crawl_assets.store.opening import open_store
from crawl_assets.store.tables import publications, yields
from resources.database import Database

TARGET_SECONDS = 3
RUNS = 3


def make_untidy(database: Database) -> None:
    """Sources that read badly are the drift rule's work: one in ten gives no odometer, and one gives half."""
    with database.write() as connection:
        for remainder, odometers in ((0, 0), (1, 1)):
            some = yields.c.source_id % 10 == remainder
            connection.execute(yields.update().where(some).values(odometers=odometers))


def timed(yardwatch: Trial, label: str) -> list[object]:
    costs = [yardwatch.run("check", "--format", "jsonl", statuses=(0, 1)) for _ in range(RUNS)]
    median = sorted(costs, key=lambda cost: cost.seconds)[RUNS // 2]
    rows = [json.loads(line) for line in yardwatch.out.read_text().splitlines()]
    failing, offenders = sum(not row["passed"] for row in rows), sum(len(row["offenders"]) for row in rows)
    return [label, failing, f"{offenders:,}", *median.cells, verdict(median.seconds < TARGET_SECONDS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=positive, default=10_000)
    parser.add_argument("--postgres", nargs="?", const=OWN_SERVER, metavar="URL")
    options = parser.parse_args()
    market = large_market(options.sources)
    print(f"{options.sources * (LIVE + ENDED):,} listings of {options.sources:,} sources, on {machine()}.")
    with trial(options.postgres) as yardwatch:
        with open_store(yardwatch.settings) as database:
            fill(database, market, lambda yard: f"https://{yard.key}.example")
            make_untidy(database)
            with database.write() as connection:
                boards = [{"board": name, "at": market.start, "rows": 0} for name in BOARD_NAMES]
                connection.execute(publications.insert(), boards)
        rows = []
        for label, wait in (("On time", timedelta(hours=1)), ("All stopped", timedelta(days=21))):
            yardwatch.set_time(market.start + wait)
            rows.append(timed(yardwatch, label))
    print_table(("State", "Rules failing", "Offenders", *COST_HEADINGS, f"Under {TARGET_SECONDS} s"), rows)


if __name__ == "__main__":
    main()
