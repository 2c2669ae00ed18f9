"""The price index and the plain median against the truth, on simulated markets of one model.

python -m benchmarks.price_index
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from benchmarks.timing import positive, print_table
from crawl_assets.market.frames import plain_rows
from crawl_assets.market.spells import read_offers
from crawl_assets.market.trend import trend
from crawl_assets.store.opening import open_store
from resources.settings import Settings
from tests.boards.market import Market
from tests.market.drifting import KINDS, Kind, drifting_market, errors

DRIFTS = (-0.015, 0, 0.01)  # a month
HEADINGS = ("Market", "By", "Mean error", "Worst", "Within 2", "Within its margin", "Median's mean error")


def measure(kind: Kind, seeds: range) -> dict[str, list[tuple[float, float, float]]]:
    """For each period but the first: the index's error, its stated margin, and the median's error."""
    found = defaultdict(list)
    for seed in seeds:
        with tempfile.TemporaryDirectory() as home, open_store(settings := Settings(Path(home))) as database:
            market = Market(database, settings)
            level = drifting_market(market, DRIFTS[seed % len(DRIFTS)], kind, seed=seed)
            with database.read() as connection:
                offers = read_offers(connection, market.now, {})
        for by in ("month", "week"):
            rows = plain_rows(trend(offers, by, settings.timezone))
            rows = [row if row["index"] else row | {"median_price": None} for row in rows]
            margins = [row["index_margin"] for row in rows if row["index"]]
            index, median = (
                map(abs, errors(market, level, rows, name)) for name in ("index", "median_price")
            )
            found[by] += list(zip(index, margins, median, strict=False))[1:]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--markets", type=positive, default=30, help="of each kind")
    parser.add_argument("--first-seed", type=int, default=1000)
    options = parser.parse_args()
    rows = []
    for name, kind in KINDS.items():
        for by, found in measure(
            kind, range(options.first_seed, options.first_seed + options.markets)
        ).items():
            index, _, median = zip(*found, strict=True)
            shares = mean(each <= 2 for each in index), mean(error <= margin for error, margin, _ in found)
            figures = [f"{mean(index):.1f}", f"{max(index):.1f}", *(f"{each:.0%}" for each in shares)]
            rows.append([name, by, *figures, f"{mean(median):.1f}"])
    print_table(HEADINGS, rows)


if __name__ == "__main__":
    main()
