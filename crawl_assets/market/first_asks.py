"""The level of each week's first asking prices, by one robust regression of their logs.

Beside the levels stands all that a changing mix could pass off as a movement. Twenty arrivals say little of
their week, so each level leans on its neighbours, except across a step that the prices show beyond chance.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator, cg
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from crawl_assets.market.common_moves import BEYOND_CHANCE, WEEK
from crawl_assets.market.frames import codes_of
from crawl_assets.market.spells import SPECS

ALLOWED_FOR = ("make", "model", "variant", "year", "odometer_km", *SPECS, "state", "source_added")
OUTLYING = 2.5  # times the scatter, beyond which a price counts for less

# How far a log price is expected to differ for a cause: the standard deviation of the effect's prior.
_ANY, _MUCH, _SOME, _LITTLE = 1.0, 0.2, 0.06, 0.03
# The same for the level from week to week: by chance, and by a drift that lasts for about `_DRIFT_WEEKS`.
_WANDER, _DRIFT, _DRIFT_WEEKS = 0.002, 0.003, 52
_SCATTER = 0.08  # of like cars' prices, until a market has shown its own
_MOST_STEPS = 4
_FEWEST_BESIDE_A_STEP = 15  # asks on each side of it, or three odd cars could move the latest level

Term = tuple[np.ndarray, np.ndarray | float, np.ndarray | float]  # each row's level, value and prior


def weekly_levels(asks: pd.DataFrame, known: np.ndarray, weeks: int) -> tuple[np.ndarray, np.ndarray]:
    """Each market's log levels, net of what is `known` of each ask, and their covariance."""
    market, yard, week = asks["market"].to_numpy(), asks["yard"].to_numpy(), asks["day"].to_numpy(int) // WEEK
    cars, cell = np.bincount(market), market * weeks + week
    cells, yard = len(cars) * weeks, pd.factorize(yard)[0]
    target = np.log(asks["price"].to_numpy()) - known
    target -= (np.bincount(market, target) / cars)[market]
    design, held = _design(cell, cells, [(yard, 1.0, _SOME), *_terms(asks, week)])
    effects, steps = np.zeros(len(held)), np.tile(_steps(weeks), (len(cars), 1, 1))
    weight = np.full(len(asks), _SCATTER**-2)
    before = np.bincount(cell, minlength=cells).reshape(-1, weeks).cumsum(axis=1)[:, :-1]
    may_step = np.minimum(before, cars[:, None] - before) >= _FEWEST_BESIDE_A_STEP
    for _ in range(3):
        effects = _solved(design, weight, target, held, steps, effects)
        levels, used = effects[:cells].reshape(-1, weeks), steps
        errors = target - design @ effects
        # A yard with one car takes half of that car's error for its own.
        errors += (effects[cells : cells + yard.max() + 1] / np.bincount(yard))[yard]
        typical = 1.5 * pd.Series(np.abs(errors)).groupby(market).median().to_numpy()
        scatter = np.sqrt(typical**2 + 10 * _SCATTER**2 / cars).clip(0.02)[market]
        weight = np.maximum(scatter, np.abs(errors) / OUTLYING) ** -2
        evidence = np.bincount(cell, weight, cells).clip(1e-3).reshape(-1, weeks)
        means = levels + np.bincount(cell, weight * errors, cells).reshape(-1, weeks) / evidence
        steps = _with_real_steps(means, evidence, may_step)
    return levels, np.linalg.inv(_smoothness(used) + evidence[:, :, None] * np.eye(weeks))


def _terms(asks: pd.DataFrame, week: np.ndarray) -> list[Term]:
    def level(*columns: str, within: np.ndarray) -> np.ndarray:
        return codes_of(asks[list(columns)].assign(within=within))

    def centred(values: "pd.Series[float]") -> np.ndarray:
        return (values - values.groupby(model).transform("mean")).to_numpy()

    market = asks["market"].to_numpy()
    model = level("make", "model", within=market)
    age, distance = centred(asks["year"] / 5), centred(asks["odometer_km"] / 100_000)
    # Cars that had waited were cut by we know not what, so only the first of them say anything of their week.
    is_first = week == pd.Series(week).groupby(market).transform("min").to_numpy()
    return [
        *((model, values, _ANY) for values in (1.0, age, distance)),
        *((model, centred(pd.Series(values**2)), _SOME) for values in (age, distance)),
        (level("year", within=model), 1.0, _LITTLE),
        (level("variant", within=model), 1.0, _MUCH),
        *((level(spec, within=model), 1.0, _SOME) for spec in SPECS),
        *((level(name, within=market), 1.0, _SOME) for name in ("price_basis", "state", "source_added")),
        (level("market", within=week), asks["waited"].to_numpy(float), np.where(is_first, _LITTLE, _ANY)),
        (market, asks["arrived_unseen"].to_numpy(float), _LITTLE),
    ]


def _design(cell: np.ndarray, cells: int, terms: Sequence[Term]) -> tuple[sparse.csr_array, np.ndarray]:
    """A column for each week's level and then for each effect, and how hard each is held at nothing."""
    columns, values = np.empty((len(cell), len(terms) + 1), np.int32), np.ones((len(cell), len(terms) + 1))
    columns[:, 0], held = cell, [np.zeros(cells)]
    for place, (level, value, prior) in enumerate(terms, 1):
        columns[:, place], values[:, place] = sum(map(len, held)) + level, value
        held.append(np.ones(level.max() + 1))
        held[-1][level] = np.power(prior, -2.0)
    rows = np.arange(len(cell) + 1, dtype=np.int32) * (len(terms) + 1)
    design = sparse.csr_array((values.ravel(), columns.ravel(), rows), (len(cell), sum(map(len, held))))
    return design, np.concatenate(held)


def _solved(
    design: sparse.csr_array,
    weight: np.ndarray,
    target: np.ndarray,
    held: np.ndarray,
    steps: np.ndarray,
    guess: np.ndarray,
) -> np.ndarray:
    smoothness = sparse.block_diag([sparse.coo_array(each) for each in _smoothness(steps)], format="csr")
    smoothness.resize(len(held), len(held))
    prior = smoothness + sparse.diags_array(held)
    weighted = sparse.diags_array(weight) @ design
    normal = aslinearoperator(design.T) @ aslinearoperator(weighted) + aslinearoperator(prior)
    scale = sparse.diags_array(1 / (design.power(2).T @ weight + prior.diagonal()).clip(1))
    with threadpool_limits(1):  # threads only wait on each other, over sums as short as these
        return np.asarray(cg(normal, design.T @ (weight * target), guess, rtol=1e-5, M=scale)[0])


def _steps(weeks: int) -> np.ndarray:
    """The prior covariance of the moves from each week to the next."""
    apart = np.abs(np.subtract.outer(*[np.arange(weeks - 1)] * 2))
    return np.asarray(_DRIFT**2 * np.exp(-apart / _DRIFT_WEEKS) + _WANDER**2 * (apart == 0))


def _smoothness(steps: np.ndarray) -> np.ndarray:
    """The same prior, as the precision of the levels."""
    differences = np.diff(np.eye(steps.shape[1] + 1), axis=0)
    return np.asarray(differences.T @ np.linalg.inv(steps) @ differences)


def _with_real_steps(means: np.ndarray, evidence: np.ndarray, may_step: np.ndarray) -> np.ndarray:
    """Each market's prior, with the moves set free that it cannot account for, the plainest first."""
    markets, weeks = means.shape
    differences = np.diff(np.eye(weeks), axis=0)
    noise = differences / evidence[:, None, :] @ differences.T
    steps = np.tile(_steps(weeks), (markets, 1, 1))
    for _ in range(_MOST_STEPS if weeks > 1 else 0):
        precision = np.linalg.inv(steps + noise)
        surprise = np.abs(np.matvec(precision, np.diff(means))) / np.sqrt(precision.diagonal(0, 1, 2))
        surprise *= may_step
        (found,), week = np.nonzero(surprise.max(axis=1) > BEYOND_CHANCE), surprise.argmax(axis=1)
        steps[found, week[found], week[found]] += _MUCH**2
    return steps
