"""Times `history import` of a long history, into an empty installation and then again.

    uv run python -m benchmarks.history [--readings 1000000] [--each 20] [--sources 500] [--postgres [URL]]

The file is in order of time, and no two readings have one time. Every car has its own VIN, stock number, URL
and photo. A third are cut, and those whose readings end before the last day are sold.
Exits with status 1 if an import loses a listing, takes over two minutes or needs over 1 GB.
"""

import argparse
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from benchmarks.imports import save, stock_list
from benchmarks.timing import COST_HEADINGS, machine, positive, print_table, verdict
from benchmarks.trial import add_postgres_option, trial

LIMIT_SECONDS, LIMIT_MB = 120, 1000
ARRIVAL_DAYS = 100


def history(cars: int, each: int, sources: int) -> Iterator[tuple[object, ...]]:
    headings, *stock = stock_list(cars)
    price, link, days = headings.index("Price"), headings.index("Link"), ARRIVAL_DAYS + each - 1
    start = datetime.now(UTC).replace(microsecond=0) - timedelta(days=days)
    yield "Source", "Seen at", "Status", *headings
    for day in range(days):
        for arrival in range(max(day - each + 1, 0), min(day + 1, ARRIVAL_DAYS)):
            for number in range(arrival, cars, ARRIVAL_DAYS):
                row, yard = list(stock[number]), number // ARRIVAL_DAYS % sources
                row[link] = f"https://yard{yard}.example/used-cars/for-sale/{number}"
                if number % 3 == 0 and day - arrival >= each // 2:
                    row[price] = int(str(row[price])[1:].replace(",", "")) - 500
                is_sold = 0 < day - arrival == each - 1 and day < days - 1
                at = start + timedelta(days=day, seconds=number % 80_000)
                yield f"Yard {yard}", at.isoformat(), "sold" if is_sold else "live", *row


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readings", type=positive, default=1_000_000)
    parser.add_argument("--each", type=positive, default=20, help="readings of each car")
    parser.add_argument("--sources", type=positive, default=500)
    add_postgres_option(parser)
    options = parser.parse_args()
    cars = options.readings // options.each
    with trial(options.postgres) as yardwatch:
        file = save(yardwatch.folder / "history.csv", history(cars, options.each, options.sources))
        megabytes = file.stat().st_size / 1e6
        costs = {turn: yardwatch.run("history", "import", file) for turn in ("first", "again")}
        yardwatch.run("export", "listings", "--format", "jsonl")
        if (held := yardwatch.out.read_bytes().count(b"\n")) != cars:
            sys.exit(f"{held:,} of {cars:,} listings arrived.")
    within = {turn: cost.seconds < LIMIT_SECONDS and cost.peak_mb < LIMIT_MB for turn, cost in costs.items()}
    print(f"{cars * options.each:,} readings of {cars:,} cars, {megabytes:.0f} MB")
    print(f"{'Postgres' if options.postgres else 'SQLite'}; {machine()}")
    print_table(
        ("Import", *COST_HEADINGS, "Within limits"),
        ([turn, *cost.cells, verdict(within[turn])] for turn, cost in costs.items()),
    )
    return int(not all(within.values()))


if __name__ == "__main__":
    sys.exit(main())
