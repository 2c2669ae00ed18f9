"""One robust ridge on log price, and how far out it tends to be for each kind of car."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from crawl_assets.market.valuation.design import Design
from crawl_assets.market.valuation.features import state_shares, terms
from crawl_assets.market.valuation.parts import Part
from crawl_assets.market.valuation.rating import MOST_SAVING
from crawl_assets.market.valuation.ridge import Block, Floats, Indices, Ridge

COVERAGE = 0.8

_OPTIMISM = 0.02  # a car left out of the fit has still had a say in its neighbours' weights
_CARS_A_BAND, _MOST_BANDS = 1000, 5
_ROUNDS = 2
_USUAL_ERROR = 0.08  # in log price; the penalties were chosen against it
_MARKUP = 0.04  # how far one suburb's dealers are usually from the market
_LEAST_ERROR = 0.005
_TAILS = 4  # degrees of freedom of the Student's t that discounts a stray price
_STRAY = -np.log(1 - MOST_SAVING)  # a price this far from its own estimate is no comparable
_MODEL_PRIOR_CARS = 15  # a model's own record of errors counts for half once it has this many cars


@dataclass(frozen=True)
class Priced:
    prices: Floats  # a row a car: the estimate, low and high
    steps: Floats  # the price of a typical car of its model, and then as each `Part` but the rest is added
    adjusted: Floats  # its comparables' prices, had they been this car


class Pricing:
    """Fitted to cars in one currency, from their variants and specs or without them."""

    def __init__(self, cars: pd.DataFrame, *, variant: bool, specs: bool) -> None:
        self._knowing = {"variant": variant, "specs": specs}
        self._newest_year = float(cars["year"].quantile(0.99, interpolation="lower"))
        self._states = state_shares(cars)
        self._model_keys = pd.Index(cars["model_key"]).unique()
        self._models = self._model_keys.get_indexer(pd.Index(cars["model_key"]))
        log_prices = np.log(cars["price"].to_numpy(float))
        self._centre = float(np.median(log_prices))
        self._target = target = log_prices - self._centre
        features = terms(cars, self._newest_year, self._states, **self._knowing)
        self._design = Design(features, self._models)
        self._blocks, unexplained = self._design.lay_out(features, self._models)
        del features

        self._ridge: Ridge
        weights = _first_weights(cars, target)
        suburbs = cars["suburb"].factorize()[0]
        local: Floats = np.zeros(len(cars))
        for done in range(_ROUNDS):
            if done:
                del self._ridge  # to make room for the next
            self._ridge = Ridge(self._blocks, self._design.shared_count, target - local, weights)
            fitted, variance = self._ridge.predict(self._blocks, len(cars))
            # Errors are those of the fit without the car itself, or a stray price would vouch for itself.
            self._leverage = weights * variance
            errors = (target - local - fitted) / (1 - self._leverage) + local
            self._own_pull = fitted - (target - errors)
            doubt = variance / (1 - self._leverage) + unexplained
            signs = self._signs(cars, target - errors, doubt)
            spread = self._learn_spread(signs, errors)
            local = _local_markups(suburbs, errors, _weights(errors, spread))
            weights = _weights(errors - local, spread)
        self.believable = np.flatnonzero(np.abs(errors) < _STRAY)  # rows of the fit
        self._bands, *self._ends = _range_ends(target - errors, errors / spread)

    def price(self, cars: pd.DataFrame, own: Indices, closest: Indices) -> Priced:
        """For cars of known models. `own` and `closest` are the rows in the fit of each car and of its
        comparables, or -1."""
        models = self._model_keys.get_indexer(pd.Index(cars["model_key"]))
        features = terms(cars, self._newest_year, self._states, **self._knowing)
        blocks, unexplained = self._design.lay_out(features, models)
        held = own >= 0
        pull = np.where(held, self._own_pull[own], 0)
        steps, theirs = np.empty((len(cars), len(Part) + 1)), np.empty(closest.shape)
        variance = np.empty(len(cars))
        for model, block in blocks.items():
            rows = block.rows
            steps[rows], variance[rows], theirs[rows] = self._explain(model, block, pull[rows], closest[rows])
        mean = steps[:, -1]
        adjusted = np.where(closest >= 0, self._target[closest] + mean[:, None] - theirs, np.nan)
        doubt = variance / (1 - np.where(held, self._leverage[own], 0)) + unexplained
        spread = np.exp(self._signs(cars, mean, doubt) @ self._slopes) * self._record(models, own)
        # No estimate lies outside all of its comparables, so that no rating contradicts them all.
        mean = mean.clip(np.fmin.reduce(adjusted, axis=1), np.fmax.reduce(adjusted, axis=1))
        low, high = (mean + spread * np.interp(mean, self._bands, end) for end in self._ends)
        prices = np.column_stack([mean, low, high])
        return Priced(*(np.exp(each + self._centre) for each in (prices, steps[:, :-1], adjusted)))

    def _explain(
        self, model: int, block: Block, pull: Floats, closest: Indices
    ) -> tuple[Floats, Floats, Floats]:
        """Each car's steps to its prediction, the variance of that, and its comparables' predictions."""
        fitted = self._blocks[model]
        columns = np.union1d(block.columns, fitted.columns)
        coefficients, covariance = self._ridge.solution(model, columns)
        cars, others = block.on(columns).dense(), fitted.on(columns).dense()
        influence = cars @ covariance
        variance = np.vecdot(influence, cars).clip(min=1e-9)
        # A row of coefficients for each car: those that the fit would have had without it.
        without = coefficients.astype(np.float32) - influence * (pull / variance).astype(np.float32)[:, None]
        typical = others.mean(axis=0)
        is_of_part = self._design.parts_of(columns)[:, None] == list(Part)
        parts = ((cars - typical) * without) @ is_of_part.astype(np.float32)
        theirs = [np.vecdot(others[each], without) for each in np.searchsorted(fitted.rows, closest.T)]
        return np.column_stack([without @ typical, parts]).cumsum(axis=1), variance, np.column_stack(theirs)

    def _signs(self, cars: pd.DataFrame, mean: Floats, doubt: Floats) -> Floats:
        """What makes an estimate less sure: little to go on, a cheap or a dear car, age and distance."""
        age = (self._newest_year - cars["year"].to_numpy(float)).clip(0, 30) / 10
        km = np.sqrt(cars["odometer_km"].to_numpy(float) / 100_000)
        unsure = np.log1p(doubt / _USUAL_ERROR**2 * 2)
        return np.column_stack([np.ones(len(cars)), unsure, mean.clip(-3, 0), mean.clip(0, 3), age, km])

    def _learn_spread(self, signs: Floats, errors: Floats) -> Floats:
        """Fits the size of error to expect, and gives it for each car in the fit."""
        sizes = np.abs(errors) + _LEAST_ERROR
        # Drawn towards "the ridge's own doubt, and nothing else" while there are few errors to learn from.
        prior = np.eye(signs.shape[1])[1] / 2
        penalty = np.diag([0.0, *[10.0] * (signs.shape[1] - 1)])
        self._slopes = prior + np.linalg.solve(
            signs.T @ signs + penalty, signs.T @ (np.log(sizes) - signs @ prior)
        )
        expected = np.exp(signs @ self._slopes)
        surprise = np.minimum(sizes / expected, 5)
        self._surprise = surprise / surprise.mean()
        self._slopes[0] += np.log(surprise.mean())
        spread: Floats = expected * surprise.mean() * self._record(self._models, np.arange(len(errors)))
        return spread

    def _record(self, models: Indices, own: Indices) -> Floats:
        """How much larger than expected the errors on other cars of this model are."""
        held = own >= 0
        total = np.bincount(self._models, self._surprise)[models] - np.where(held, self._surprise[own], 0)
        cars = np.bincount(self._models)[models] - held
        record: Floats = (total + _MODEL_PRIOR_CARS) / (cars + _MODEL_PRIOR_CARS)
        return record


def _range_ends(means: Floats, errors: Floats) -> Floats:
    """Bands of price, and the low and the high end in each: a cheap car strays down, and a dear one up."""
    ends = []
    for band in np.array_split(np.argsort(means), np.clip(len(means) // _CARS_A_BAND, 1, _MOST_BANDS)):
        ranked = np.sort(errors[band])
        tail = max(int((len(ranked) + 1) * (1 - COVERAGE - _OPTIMISM) / 2) - 1, 0)
        ends.append((np.median(means[band]), min(ranked[tail], -0.5), max(ranked[-1 - tail], 0.5)))
    return np.array(ends).T


def _first_weights(cars: pd.DataFrame, target: Floats) -> Floats:
    """Before any fit, only a price many times off its model's median is distrusted."""
    usual = pd.Series(target).groupby(cars["model_key"].to_numpy()).transform("median").to_numpy()
    weights: Floats = 1 / (1 + (target - usual) ** 4) / _USUAL_ERROR**2
    return weights


def _local_markups(suburbs: Indices, errors: Floats, weights: Floats) -> Floats:
    """What each car's suburb asks over the market. It leaves the evidence, and enters no estimate."""
    markups = np.bincount(suburbs + 1, weights * errors) / (np.bincount(suburbs + 1, weights) + _MARKUP**-2)
    return np.where(suburbs >= 0, markups[suburbs + 1], 0)


def _weights(errors: Floats, spread: Floats) -> Floats:
    """Less for a stray price, and for a kind of car whose prices scatter for reasons that we cannot see."""
    weights: Floats = (_TAILS + 1) / (_TAILS + (errors / spread) ** 2) / spread**2
    return weights * (np.median(spread) / _USUAL_ERROR) ** 2
