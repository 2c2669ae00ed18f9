"""What like cars were asked in each period, by one robust regression of log price.

Each period has a level. Beside it stands all that a changing mix could pass off as a movement: the model
year, the odometer, the badge and its specs, the source, the price's basis, and how long the car has waited.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg

FEWEST_CARS = 15  # in a period
MOST_CARS = 100_000  # of a larger market, an even sample
OUTLYING = 2.5  # typical errors, beyond which a price counts for less
DAYS_LISTED = (0, 14, 30, 60, 120, 240)  # where the curve of discounting may bend

# How many cars' worth of evidence holds an effect at nothing. What the mix shifts most is hardly held.
_FREE, _HELD = 0.001, 1.0

Term = tuple[np.ndarray, np.ndarray | float, float]  # each row's level and value, and how hard it is held


def price_index(asks: pd.DataFrame) -> pd.DataFrame:
    """`index` and `index_cars` by period, from spells cut at the periods' edges."""
    asks = _sampled(asks.dropna(subset=["price", "model", "year", "odometer_km"]))
    cars = asks.groupby("period")["vehicle"].nunique()
    asks = _linked_to_the_first(asks[asks["period"].isin(cars.index[cars >= FEWEST_CARS])])
    if asks.empty:
        return pd.DataFrame({"index": np.nan, "index_cars": cars})
    period, periods = pd.factorize(asks["period"], sort=True)
    levels = _fitted(
        [(period, 1.0, 0), *_terms(asks)], np.log(asks["price"].to_numpy()), asks["weight"].to_numpy()
    )
    index = pd.Series(100 * np.exp(levels[: len(periods)] - levels[0]), periods)
    return pd.DataFrame({"index": index, "index_cars": cars})


def _sampled(asks: pd.DataFrame) -> pd.DataFrame:
    car, cars = pd.factorize(asks["vehicle"])
    return asks.iloc[np.flatnonzero(car % (len(cars) // MOST_CARS + 1) == 0)]


def _linked_to_the_first(asks: pd.DataFrame) -> pd.DataFrame:
    """Two periods can be compared only through a source that has cars in both, or a chain of such."""
    if asks.empty:
        return asks
    (period, periods), (source, sources) = (
        pd.factorize(asks["period"], sort=True),
        pd.factorize(asks["source"]),
    )
    nodes = len(periods) + len(sources)
    links = sparse.coo_array((np.ones(len(asks)), (period, len(periods) + source)), shape=(nodes, nodes))
    chain = connected_components(links, directed=False)[1]
    return asks.iloc[np.flatnonzero(chain[period] == chain[0])]


def _terms(asks: pd.DataFrame) -> list[Term]:
    def level(*columns: str) -> np.ndarray:
        return asks.groupby(list(columns), dropna=False, sort=False, observed=True).ngroup().to_numpy()

    def centred(values: "pd.Series[float]") -> np.ndarray:
        return (values - values.groupby(model).transform("mean")).to_numpy()

    model, everyone, name = level("make", "model"), np.zeros(len(asks), int), ("make", "model")
    age, distance = centred(asks["year"] / 5), centred(asks["odometer_km"] / 100_000)
    return [
        (model, 1.0, _FREE),
        *((model, values, _FREE) for values in (age, distance)),
        *((model, values, _HELD) for values in (age**2, distance**2)),
        (level(*name, "year"), 1.0, _HELD),
        (level(*name, "variant"), 1.0, _FREE),
        *(
            (level(*name, spec), 1.0, _HELD)
            for spec in ("drive", "transmission", "fuel", "body", "condition")
        ),
        (level("source"), 1.0, _FREE),
        (level("price_basis"), 1.0, _FREE),
        # Opening stock has waited for longer than we know.
        (everyone, asks["opening_stock"].to_numpy(float), _HELD),
        *((everyone, (asks["days"].to_numpy() - bend).clip(0) / 100, _HELD) for bend in DAYS_LISTED),
    ]


def _fitted(terms: Sequence[Term], target: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Each level's effect, term after term."""
    rows = np.arange(len(target))
    blocks = [
        sparse.csc_array((np.broadcast_to(value, rows.shape), (rows, level))) for level, value, _ in terms
    ]
    design = sparse.hstack(blocks, format="csr")
    held = sparse.diags_array(
        np.repeat([float(term[2]) for term in terms], [each.shape[1] for each in blocks])
    )
    target, trust, effects = target - target.mean(), weight, None
    for _ in range(3):
        weighted = design.T.multiply(trust).tocsr()
        normal = weighted @ design + held
        effects = cg(
            normal, weighted @ target, effects, rtol=1e-7, M=sparse.diags_array(1 / normal.diagonal())
        )[0]
        errors = np.abs(target - design @ effects)
        bound = OUTLYING * max(1.5 * float(np.median(errors)), 0.02)
        trust = weight * (bound / np.maximum(errors, bound)) ** 2
    return np.asarray(effects)
