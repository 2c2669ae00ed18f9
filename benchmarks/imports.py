"""Times large imports through the real commands, into an empty installation and then again.

    uv run python -m benchmarks.imports [--sources 20000] [--rows 100000] [--postgres [URL]]

Every car has its own VIN, stock number, URL, photo and odometer, so little of the work can be shared.
Exits with status 1 if an import loses a row or takes over ten seconds.
"""

import argparse
import csv
import random
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.timing import COST_HEADINGS, Cost, machine, positive, print_table, verdict
from benchmarks.trial import Trial, add_postgres_option, trial

LIMIT_SECONDS = 10
MODELS = (("Toyota", "Hilux"), ("MAZDA", "CX-5"), ("Ford", "Ranger"), ("Kia", "Cerato"), ("Hyundai", "i30"))


def source_list(count: int) -> Iterator[tuple[object, ...]]:
    yield "Dealer Name", "Website", "Suburb", "State", "Postcode"
    for number in range(count):
        yield f"Yard {number} Motors", f"www.yard{number}.example", "Bentley", "WA", 6000 + number % 800


def stock_list(count: int) -> Iterator[tuple[object, ...]]:
    draw = random.Random(1)
    yield (
        *("Stock No", "VIN", "Year", "Make", "Model", "Badge", "Price", "Odometer"),
        *("Body", "Transmission", "Fuel", "Colour", "Suburb", "Link", "Photo"),
    )
    for number in range(count):
        yield (
            *(f"U{number + 1}", f"JTNBA3HK7{number + 10_472_901}", draw.randint(2005, 2026)),
            *draw.choice(MODELS),
            f"{draw.choice(('GX', 'SR5', 'Sport', 'Active'))} Series {draw.randint(1, 200)}",
            f"${draw.randint(500, 9000) * 10:,}",
            f"{draw.randint(10, 300_000):,} km",
            draw.choice(("Ute", "SUV", "Sedan", "Hatch")),
            draw.choice(("Auto", "Manual")),
            draw.choice(("Diesel", "Unleaded")),
            draw.choice(("White", "Silver", "Black")),
            f"Suburb {draw.randint(1, 500)}, WA",
            f"https://market.example/cars/{number}",
            f"https://photos.example/{number}/1.jpg",
        )


def save(path: Path, rows: Iterable[tuple[object, ...]]) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def time_imports(yardwatch: Trial, sources: int, rows: int) -> Iterator[tuple[str, Cost]]:
    dealers = save(yardwatch.folder / "dealers.csv", source_list(sources))
    stock = save(yardwatch.folder / "stock.csv", stock_list(rows))
    for what, count, arguments in (
        ("sources", sources, [dealers]),
        ("listings", rows, [stock, "--source", "market"]),
    ):
        for turn in ("first", "again"):
            yield f"{count:,} {what}, {turn}", yardwatch.run(what, "import", *arguments)
        yardwatch.run("export", what, "--format", "jsonl")
        if (held := yardwatch.out.read_bytes().count(b"\n")) != count:
            sys.exit(f"{held:,} of {count:,} {what} arrived.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=positive, default=20_000)
    parser.add_argument("--rows", type=positive, default=100_000)
    add_postgres_option(parser)
    options = parser.parse_args()
    with trial(options.postgres) as yardwatch:
        costs = dict(time_imports(yardwatch, options.sources, options.rows))
    print(f"{'Postgres' if options.postgres else 'SQLite'}; {machine()}")
    print_table(
        ("Import", *COST_HEADINGS, f"Under {LIMIT_SECONDS} s"),
        ([name, *cost.cells, verdict(cost.seconds < LIMIT_SECONDS)] for name, cost in costs.items()),
    )
    return int(any(cost.seconds >= LIMIT_SECONDS for cost in costs.values()))


if __name__ == "__main__":
    sys.exit(main())
