"""Times every command that ends by itself, on a small store and one of the usual size, on both databases.

uv run --group peers python -m benchmarks.commands
"""

import argparse
import sys
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

from benchmarks.scale import year_old
from benchmarks.timing import Cost, machine, positive, print_table
from benchmarks.trial import OWN_SERVER, Trial, trial
from crawl_assets.cli.main import COMMANDS
from crawl_assets.practice.indexes import SITEMAP_PATHS
from crawl_assets.practice.web import PracticeWeb

SERVICES = ("dev", "serve", "daemon", "ui", "worker")  # they run until stopped
LIGHT_SECONDS = 0.5

# In an order that leaves each what it needs. A word in capitals stands for something in the store.
RESTORE = "restore BACKUP"  # which is how each database gets the store
ON_A_STORE = (
    *(RESTORE, "sources list", "sources import SOURCES", "sources add NEW_SITE", "sources disable KEY"),
    *("sources enable KEY", "listings import STOCK --source feed", "status", "holds list"),
    *("mute KEY --until 3d", "watch add --make Toyota", "watch list", "explain URL", "explain KEY"),
    *("reread URL", "teach KEY URL YEAR", "run lapse", "run deep --source KEY", "sources remove KEY --yes"),
    *("run boards", "run health", "check", "backup NEW_BACKUP"),
    *("export sources --format csv", "export listings --format csv", "export events --format jsonl"),
    *("export board best_value --format csv", "value --year 2019 --make Toyota --model HiLux --km 90000"),
    *("value --source OTHER_KEY", "trend --model HiLux", "trend", "export prices --format csv"),
    *("export listings --at LAST_MONTH --format csv", "export listings --format parquet --output PARQUET"),
    "history import HISTORY",
)
ON_NO_STORE = (
    *("--help", "extract PAGE", "sitemap SITEMAP", "probe SITE", "notify-test"),
    "demo --days 1 --yards 6",
)
STATUSES = {"check": (0, 1), "notify-test": (0, 1, 2)}  # a rule may fail, and there is no channel to test


def stand_ins(original: Trial, web: PracticeWeb) -> dict[str, object]:
    yard, folder = web.market.yards[0], original.folder
    original.run("backup", folder / "backup.zip")
    cars = web.market.stock(yard, web.now)
    url = web.car_url(yard, cars[0])
    web.write_sources(folder / "sources.csv")
    rows = (f"{car.stock_number},{car.year},{car.make},{car.model},{car.first_price or ''}\n" for car in cars)
    (folder / "stock.csv").write_text("stock_number,year,make,model,price\n" + "".join(rows))
    other, last_month = web.market.yards[1], (web.now - timedelta(days=30)).date()
    rows = (f"{other.key},{web.url(other)}old/{n},{last_month},sold,2019,Kia,Rio,9990\n" for n in range(100))
    (folder / "history.csv").write_text("source,url,seen_at,status,year,make,model,price\n" + "".join(rows))
    return {
        "KEY": yard.key,
        "OTHER_KEY": other.key,
        "YEAR": f"year={cars[0].year}",
        "LAST_MONTH": last_month,
        "HISTORY": folder / "history.csv",
        "PARQUET": folder / "listings.parquet",
        "URL": url,
        "SITE": web.url(yard),
        "NEW_SITE": urljoin(web.url(yard), "/another-yard/"),
        "SOURCES": folder / "sources.csv",
        "STOCK": folder / "stock.csv",
        "BACKUP": folder / "backup.zip",
        "PAGE": _save(url, folder / "page.html"),
        "SITEMAP": _save(urljoin(web.url(yard), SITEMAP_PATHS[yard.index_style]), folder / "sitemap.xml"),
    }


def _save(url: str, path: Path) -> Path:
    with build_opener(ProxyHandler({})).open(url) as reply:
        path.write_bytes(reply.read())
    return path


def time_lines(yardwatch: Trial, lines: list[str], words: dict[str, object]) -> Iterator[tuple[str, Cost]]:
    words = words | {"NEW_BACKUP": yardwatch.folder / "backup.zip"}
    for line in lines:
        arguments = [words.get(word, word) for word in line.split()]
        if line.startswith("run") and not Path(yardwatch.environment["DAGSTER_HOME"]).exists():
            yardwatch.run("run", "lapse")  # Dagster makes its own tables on first use
        cost = yardwatch.run(*arguments, statuses=STATUSES.get(line, (0,)))
        print(f"{line}: {cost}", file=sys.stderr)
        yield line, cost


def time_columns(options: argparse.Namespace, dagster_home: str) -> dict[str, dict[str, Cost]]:
    def is_chosen(line: str) -> bool:
        return not options.only or line == RESTORE or line.split()[0] in options.only

    columns: dict[str, dict[str, Cost]] = {}
    for sources in options.sources:
        with year_old(sources, postgres=None) as (original, web):
            words = stand_ins(original, web)
            for database in dict.fromkeys(options.databases):
                lines = list(filter(is_chosen, (*(() if columns else ON_NO_STORE), *ON_A_STORE)))
                with trial(options.postgres if database == "postgres" else None) as yardwatch:
                    yardwatch.set_time(original.settings.clock.now())
                    yardwatch.environment["DAGSTER_HOME"] = dagster_home
                    columns[f"{database}, {sources:,} sources"] = dict(time_lines(yardwatch, lines, words))
    return columns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=positive, nargs="+", default=[10, 1000], help="100 listings each")
    parser.add_argument(
        "--databases", nargs="+", choices=("sqlite", "postgres"), default=["sqlite", "postgres"]
    )
    parser.add_argument("--postgres", default=OWN_SERVER, metavar="URL", help="instead of a throwaway server")
    parser.add_argument("--only", nargs="+", choices=COMMANDS, metavar="COMMAND")
    with TemporaryDirectory() as folder:
        columns = time_columns(parser.parse_args(), f"{folder}/dagster")

    print(f"Seconds (CPU seconds, peak MB), without the database server's own; {machine()}")
    first = next(iter(columns.values()))
    print_table(
        ("Command", *columns),
        ([f"`{line}`", *(_cell(each.get(line)) for each in columns.values())] for line in first),
    )
    quick = sum(cost.seconds < LIGHT_SECONDS for cost in first.values())
    print(f"\n{quick} of {len(first)} took under {LIGHT_SECONDS} s in the first column.")
    print("Once there is a site, `sources remove` also publishes it, as `run boards` does.")
    untimed = set(COMMANDS) - {line.split()[0] for line in (*ON_A_STORE, *ON_NO_STORE)} - set(SERVICES)
    if untimed:
        sys.exit(f"This benchmark has no line for: {', '.join(sorted(untimed))}.")


def _cell(cost: Cost | None) -> str:
    return f"{cost.seconds:.2f} ({cost.cpu_seconds:.2f}, {cost.peak_mb:.0f})" if cost else ""


if __name__ == "__main__":
    main()
