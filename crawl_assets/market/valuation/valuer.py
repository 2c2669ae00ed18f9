"""Values cars from the listings held, and declines where there is no sound basis."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from crawl_assets.market.prices import HOME_CURRENCY, usual_currency
from crawl_assets.market.valuation import comparables
from crawl_assets.market.valuation.comparables import ADJUSTED, CLOSEST, COMPARED, DIFFERS
from crawl_assets.market.valuation.evidence import (
    COMPARABLE_YEARS,
    IDENTITIES,
    Evidence,
    described,
    is_hardly_driven,
    sound_evidence,
)
from crawl_assets.market.valuation.features import SPECS
from crawl_assets.market.valuation.parts import PARTS, in_dollars
from crawl_assets.market.valuation.pricing import Pricing
from crawl_assets.market.valuation.rating import ratings
from crawl_assets.market.valuation.ridge import Floats, Indices

FEWEST_LISTINGS = 20  # in one currency: with fewer, there are too few errors to size a range from
FEWEST_COMPARABLES = 2
WIDEST_RANGE = 1.6  # high over low
WIDEST_VAGUE_RANGE = 1.75  # for a car whose variant or specs are not known
# Cheap cars differ more in condition, and a range of $5,000 to $10,000 still tells a buyer something.
WIDEST_CHEAP_RANGE, FEW_DOLLARS = 2.25, 7_500
KM_BEYOND_THE_EVIDENCE = 200_000
LEAST_KM_A_YEAR = 200
USUALLY_STATED = 0.8  # of listings, past which too few lack a spec to show what such a car asks
MOST_FITTED = 100_000  # in one currency; past this, only the commonest models are thinned
MOST_FITTED_WITHOUT_BADGES = 25_000  # the unknown badge is most of such an error, so more would add little

_PRICES = ["estimate", "low", "high"]
_AS_EVIDENCE = ["model_key", "year", "odometer_km", *IDENTITIES]
_TO_COMPARE = [*_AS_EVIDENCE, "variant", "has_specs"]
_FIGURES = [*_PRICES, *PARTS, *ADJUSTED, *CLOSEST, *DIFFERS]
_PRICED_AT_ONCE = 25_000


class Valuer:
    def __init__(self, listings: pd.DataFrame) -> None:
        self._usual_currency = usual_currency(listings) or HOME_CURRENCY
        self._held = described(listings, self._usual_currency)
        self._this_year = float(self._held["year"].quantile(0.99))
        sound = sound_evidence(self._held)
        self._sound = sound[~is_hardly_driven(self._held, self._this_year, LEAST_KM_A_YEAR).loc[sound]]
        counts = self._held["currency"].loc[self._sound].value_counts()
        self.priced, self.fitted = int(counts.sum()), int(counts.clip(upper=MOST_FITTED).sum())

    def appraise(self, cars: pd.DataFrame) -> pd.DataFrame:
        """A row for each car, on its index. `note` says why there is no estimate, or a weak one."""
        return self._appraise_all(described(cars, self._usual_currency))

    def appraise_first(self, count: int) -> pd.DataFrame:
        """The same for the first of the listings held, without a second copy of them."""
        return self._appraise_all(self._held.iloc[:count])

    def _appraise_all(self, cars: pd.DataFrame) -> pd.DataFrame:
        cars = cars.assign(has_specs=self._has_specs(cars))
        result = _unvalued(cars).assign(note="needs a year, make, model and odometer")
        for asked, evidence in self._by_currency(cars):
            # The matrices are small: beside a crawl, threads that wait for each other triple the time.
            with threadpool_limits(1):
                result.loc[asked.index] = self._appraise(asked, evidence, cars)
        hardly_driven = is_hardly_driven(cars, self._this_year, LEAST_KM_A_YEAR)
        result.loc[hardly_driven, "note"] = "the odometer is too low for its age to believe"
        result.loc[cars["written_off"], "note"] = "written off"
        result.loc[result["note"].notna(), _FIGURES] = np.nan
        result.loc[comparables.lack_its_badge(result), "note"] = "none of its comparables has this badge"
        return result.assign(rating=ratings(result.assign(price=cars["price"])))

    def _has_specs(self, cars: pd.DataFrame) -> "pd.Series[bool]":
        """A car that lacks a usual one would be priced like the odd few that also lack it."""
        stated = cars[list(SPECS)].notna()
        usual = [name for name in SPECS if self._held[name].notna().mean() >= USUALLY_STATED]
        return stated.any(axis="columns") & stated[usual].all(axis="columns")

    def _by_currency(self, cars: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, Evidence]]:
        for currency in cars["currency"][cars["complete"]].unique():
            asked = cars[_TO_COMPARE][cars["complete"] & (cars["currency"] == currency)]
            held = self._sound[self._held["currency"].loc[self._sound] == currency]
            yield asked, Evidence(self._held[_AS_EVIDENCE].loc[held])

    def _appraise(self, cars: pd.DataFrame, evidence: Evidence, in_full: pd.DataFrame) -> pd.DataFrame:
        own = evidence.own_rows(cars)
        result = _unvalued(cars).assign(comparables=evidence.count_comparables(cars, own))
        if (held := len(evidence.cars)) < FEWEST_LISTINGS:
            return result.assign(note=f"{held} of the {FEWEST_LISTINGS} priced listings needed are held")
        enough = (result["comparables"] >= FEWEST_COMPARABLES).to_numpy()
        result.loc[~enough, "note"] = f"too few of this model within {COMPARABLE_YEARS} years of its age"
        furthest = cars["model_key"].map(evidence.cars.groupby("model_key")["odometer_km"].max())
        result.loc[furthest.isna(), "note"] = "no priced listing of this make and model is held"
        beyond = enough & (cars["odometer_km"] > furthest + KM_BEYOND_THE_EVIDENCE)
        result.loc[beyond, "note"] = "driven far more than any listed car of this model"

        figures = np.full((len(cars), len(_FIGURES)), np.nan)
        for variant, specs, batches in _by_detail(cars, enough):
            chosen = _thinned(evidence.cars, MOST_FITTED if variant else MOST_FITTED_WITHOUT_BADGES)
            fitted = self._held.loc[evidence.cars.index[chosen]]
            own_in_fit = pd.Index(chosen).get_indexer(pd.Index(own))
            pricing = Pricing(fitted, variant=variant, specs=specs)
            for rows in batches:
                figures[rows] = _figures(in_full.loc[cars.index[rows]], own_in_fit[rows], fitted, pricing)
            del pricing  # before the next is fitted
        result[_FIGURES] = figures
        alone = enough & (result[CLOSEST].count(axis="columns") < FEWEST_COMPARABLES)
        result.loc[alone, "note"] = "too few other cars of this model have a believable price"
        widest = np.where(cars["variant"].notna() & cars["has_specs"], WIDEST_RANGE, WIDEST_VAGUE_RANGE)
        widest[result["high"] - result["low"] <= FEW_DOLLARS] = WIDEST_CHEAP_RANGE
        result.loc[result["high"] > result["low"] * widest, "note"] = "prices of such cars vary too widely"
        return result


def _figures(cars: pd.DataFrame, own: Indices, fitted: pd.DataFrame, pricing: Pricing) -> Floats:
    """The `_FIGURES` of cars whose own rows among the `fitted` are `own`."""
    others = fitted[list(COMPARED)].reset_index(drop=True).iloc[pricing.believable]
    closest, differs = comparables.closest(cars, others, own)
    priced = pricing.price(cars, own, closest)
    prices, labels = priced.prices.round(-1), np.append(fitted.index, np.nan)[closest]
    parts = in_dollars(priced.steps, prices[:, 0])
    return np.hstack([prices, parts, priced.adjusted.round(-1), labels, differs])


def _by_detail(cars: pd.DataFrame, wanted: NDArray[np.bool]) -> Iterator[tuple[bool, bool, list[Indices]]]:
    """A car described in less detail is priced by a fit told as little, so its range is as honest."""
    by_model = np.argsort(cars["model_key"].factorize()[0], kind="stable")
    for variant, specs in product((True, False), repeat=2):
        these = wanted & ((cars["variant"].notna() == variant) & (cars["has_specs"] == specs)).to_numpy()
        if these.any():
            batches = these.sum() // _PRICED_AT_ONCE + 1
            yield variant, specs, np.array_split(by_model[these[by_model]], batches)


def _unvalued(cars: pd.DataFrame) -> pd.DataFrame:
    note = pd.Series(index=cars.index, dtype="str")
    return pd.DataFrame(np.nan, cars.index, _FIGURES).assign(comparables=0, note=note)


def _thinned(evidence: pd.DataFrame, most: int) -> Indices:
    """The rows to fit: models take turns to put in a car, in a seeded order, until the fit is full."""
    shuffled = np.random.default_rng(0).permutation(len(evidence))
    models = pd.Series(evidence["model_key"].factorize()[0][shuffled])
    turns = models.groupby(models).cumcount().to_numpy()
    return np.sort(shuffled[np.argsort(turns, kind="stable")[:most]])
