"""The price index and the plain median against the truth, on simulated markets of one model.

python -m benchmarks.price_index
"""

import tempfile
from pathlib import Path
from statistics import mean

from crawl_assets.market.frames import plain_rows
from crawl_assets.market.spells import read_spells
from crawl_assets.market.trend import trend
from crawl_assets.store.opening import open_store
from resources.settings import Settings
from tests.boards.market import Market
from tests.market.drifting import drifting_market, errors

DRIFTS, SEEDS = (-0.015, 0, 0.01), range(10)


def main() -> None:
    found: dict[tuple[str, str], list[list[float]]] = {}
    for drift, seed in ((drift, seed) for drift in DRIFTS for seed in SEEDS):
        with tempfile.TemporaryDirectory() as home, open_store(settings := Settings(Path(home))) as database:
            market = Market(database, settings)
            level = drifting_market(market, drift, seed=seed + 100 * DRIFTS.index(drift))
            with database.read() as connection:
                spells = read_spells(connection, market.now, {})
        for by in ("month", "week"):
            rows = list(plain_rows(trend(spells, by, market.now, settings.timezone)))
            for column in ("index", "median_price"):
                found.setdefault((by, column), []).append([*map(abs, errors(market, level, rows, column))])
    print("by     figure        mean error  worst in a market, on average  worst of all  periods within 2")
    for (by, column), markets in found.items():
        every = [each for market in markets for each in market[1:]]
        worst, within = mean(map(max, markets)), mean(each <= 2 for each in every)
        print(f"{by:<6} {column:<13} {mean(every):>10.1f} {worst:>30.1f} {max(every):>13.1f} {within:>17.0%}")


if __name__ == "__main__":
    main()
