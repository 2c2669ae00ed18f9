"""Times large imports through the real commands, into an empty installation and then again.

    uv run python benchmarks/imports.py [--sources 20000] [--rows 100000] [--database-url URL]

Every car has its own VIN, stock number, URL, photo and odometer, so little of the work can be shared.
Exits with status 1 if an import loses a row or takes over ten seconds.
"""

import argparse
import csv
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from crawl_assets.listings.stock_files.reading import read_stock_file

LIMIT_SECONDS = 10
YARDWATCH = Path(sys.executable).with_name("yardwatch")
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


def yardwatch(*arguments: object) -> str:
    done = subprocess.run([YARDWATCH, *map(str, arguments)], capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def timed(label: str, *arguments: object) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    cpu, started = spent(), time.perf_counter()
    yardwatch(*arguments)
    wall = time.perf_counter() - started
    print(f"{label:<32}{wall:6.1f} s wall{spent() - cpu:6.1f} s CPU", flush=True)
    return wall


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=int, default=20_000)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--database-url", default="", help="an empty Postgres database; default: SQLite")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        os.environ.update(YARDWATCH_HOME=folder, YARDWATCH_DATABASE_URL=options.database_url)
        dealers = save(home / "dealers.csv", source_list(options.sources))
        stock = save(home / "stock.csv", stock_list(options.rows))
        imports = (
            ("sources", options.sources, ("sources", "import", dealers)),
            ("listings", options.rows, ("listings", "import", stock, "--source", "market")),
        )
        slowest = 0.0
        for what, count, command in imports:
            for turn in ("first", "repeat"):
                slowest = max(slowest, timed(f"{count:,} {what}, {turn}", *command))
            if (held := yardwatch("export", what, "--format", "jsonl").count("\n")) != count:
                sys.exit(f"{held:,} of {count:,} {what} arrived.")
        started = time.process_time()
        read_stock_file(stock)
        print(f"{'reading the stock file alone':<45}{time.process_time() - started:6.1f} s CPU")
    return int(slowest > LIMIT_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
