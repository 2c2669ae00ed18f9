"""What the valuation knows of a car, as terms that add up to the log of its price."""

import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from crawl_assets.market.duty import cylinders_of
from crawl_assets.market.frames import derived, plain_keys
from crawl_assets.market.valuation.badges import words_of
from crawl_assets.market.valuation.parts import Part
from crawl_assets.market.valuation.ridge import Floats, Indices

Keys = NDArray[np.uint64]

SPECS = ("body", "transmission", "fuel", "drivetrain", "engine")

# How far each kind of term may be expected to move the log of a price: the ridge's penalties.
SIZES = {
    "level": 1.0,
    "age curve": 0.06,
    "km curve": 0.06,
    "age by km": 0.01,
    "condition": 0.05,
    "basis": 0.03,
    "make": 0.5,
    "make age": 0.08,
    "make km": 0.015,
    "make era": 0.12,
    "model": 0.45,
    "model age": 0.06,
    "model km": 0.025,
    "model era": 0.06,
    "model year": 0.03,
    "model condition": 0.04,
    "state": 0.03,
    "state age": 0.015,
    "state km": 0.015,
    "litres": 0.3,
    "spec": 0.07,
    "spec age": 0.04,
    "spec km": 0.015,
    "make spec": 0.045,
    "model spec": 0.03,
    "model spec age": 0.04,
    "model engine": 0.07,
    "model engine age": 0.04,
    "spec mix": 0.03,
    "spec mix age": 0.03,
    "word": 0.06,
    "make word": 0.06,
    "model word": 0.06,
    "model word age": 0.04,
    "model first word": 0.04,
    "badge": 0.03,
    "badge year": 0.015,
}
_AGE_KNOTS = (1, 2, 4, 7, 10, 13, 16, 20, 25)
_KM_KNOTS = (1_000, 10_000, 30_000, 60_000, 100_000, 150_000, 200_000, 300_000)
_ERA_YEARS = {"make": 8, "model": 4}
_USUAL_LITRES = 2.2
_FEWEST_SUBURBS = 5
_LITRES = re.compile(r"(?<![\d.])(\d(?:\.\d)?)\s*(?:l\b|lit)", re.IGNORECASE)


@dataclass(frozen=True)
class Term:
    """One kind of feature. Cars with the same key share a coefficient, which multiplies their value."""

    rows: Indices
    keys: Keys
    values: Floats
    per_model: bool
    fewest_cars: int
    part: Part = Part.REST


def state_shares(cars: pd.DataFrame) -> dict[str, float]:
    """The states that are a market. With few suburbs a state is a yard, and would explain its prices away."""
    suburbs = cars.groupby("state")["suburb"].nunique()
    markets = cars["state"][cars["state"].isin(suburbs.index[suburbs >= _FEWEST_SUBURBS])]
    shares = markets.value_counts(normalize=True).sort_index()
    return {str(state): share for state, share in shares.items()} if len(shares) > 1 else {}


def terms(
    cars: pd.DataFrame, newest_year: float, states: dict[str, float], *, variant: bool, specs: bool
) -> list[Term]:
    """The suburb is left out: it stands in for the dealer, and would explain a cheap yard away."""
    listed = _Terms(cars, newest_year)
    listed.add_wear()
    listed.add_names()
    listed.add_states(states)
    if specs:
        listed.add_specs()
    if variant:
        listed.add_variant()
    return listed.found


class _Terms:
    def __init__(self, cars: pd.DataFrame, newest_year: float) -> None:
        self.found: list[Term] = []
        self._cars, self._everyone = cars, np.arange(len(cars))
        self._year = cars["year"].to_numpy(np.uint64)
        self._age = newest_year - cars["year"].to_numpy(float)
        self._distance = _distance(cars["odometer_km"].to_numpy(float))
        # Centred on a typical used car, so that a slope says little about a level.
        self._aged, self._driven = (np.minimum(self._age, 25) - 6) / 5, self._distance - 1.8
        self._make, self._model = _hashed(plain_keys(cars["make"])), _hashed(cars["model_key"])
        self._condition = _hashed(cars["condition"].fillna("used"))

    def add_wear(self) -> None:
        """The whole market's curves for age and distance, each a line that may bend at its knots."""
        self._add("level")
        self._add("age curve", value=self._aged * 3)
        for years in _AGE_KNOTS:
            self._add("age curve", value=np.maximum(self._age - years, 0) / 5)
        self._add("km curve", value=self._driven * 3)
        for knot in _distance(np.array(_KM_KNOTS)):
            self._add("km curve", value=np.maximum(self._distance - knot, 0))
        self._add("age by km", value=self._aged * self._driven)
        self._add("condition", self._condition)
        basis = self._cars["price_basis"].map({"drive_away": 0.5, "excl_charges": -0.5})
        self._add("basis", value=basis.fillna(0).to_numpy(float))

    def add_names(self) -> None:
        twice = np.tile(self._everyone, 2)
        for level, name in (("make", self._make), ("model", self._model)):
            self._add(level, name)
            self._add(f"{level} age", name, value=self._aged)
            self._add(f"{level} km", name, value=self._driven)
            # Each year leans on the two eras around it, which lets prices bend at a new generation.
            era, along = np.divmod(self._year / _ERA_YEARS[level], 1)
            eras, leaning = np.append(era, era + 1).astype(np.uint64), np.append(1 - along, along)
            self._add(f"{level} era", name[twice], eras, value=leaning, rows=twice)
        self._add("model year", self._model, self._year)
        self._add("model condition", self._model, self._condition)

    def add_states(self, shares: dict[str, float]) -> None:
        """Each against the whole market, which is what a car from anywhere else is priced in."""
        known = self._cars["state"].isin(shares).to_numpy()
        for state, share in shares.items():
            against = (self._cars["state"] == state).to_numpy() - known * share
            self._add("state", value=against)
            self._add("state age", value=against * self._aged)
            self._add("state km", value=against * self._driven)

    def add_specs(self) -> None:
        codes, engines = self._cars["engine"].fillna("").factorize()
        self._add("litres", value=np.array([_engine_size(engine) for engine in engines])[codes])
        cylinders = _hashed(derived(self._cars[["engine"]], cylinders_of).fillna(""))
        self._add("spec", cylinders)
        self._add("spec age", cylinders, value=self._aged)
        spelt = self._cars[list(SPECS)].assign(engine=derived(self._cars[["engine"]], _engine_kind))
        specs = {name: _hashed(plain_keys(spelt[name])) for name in SPECS}
        mix = specs["body"], specs["fuel"], _hashed(self._cars["drive"].fillna(""))
        self._add("spec mix", *mix, fewest=10)
        self._add("spec mix age", *mix, value=self._aged, fewest=10)
        for name, spec in specs.items():
            self._add("spec", spec)
            if name == "engine":
                self._add("model engine", self._model, spec)
                self._add("model engine age", self._model, spec, value=self._aged, fewest=3)
            else:
                self._add("spec age", spec, value=self._aged)
                self._add("spec km", spec, value=self._driven)
                self._add("make spec", self._make, spec, fewest=10)
                self._add("model spec", self._model, spec)
                self._add("model spec age", self._model, spec, value=self._aged, fewest=3)

    def add_variant(self) -> None:
        rows, word = _words(self._cars["variant"])
        self._add("word", word, rows=rows, fewest=3)
        self._add("make word", self._make[rows], word, rows=rows, fewest=3)
        self._add("model word", self._model[rows], word, rows=rows)
        self._add("model word age", self._model[rows], word, value=self._aged[rows], rows=rows, fewest=3)
        first = np.diff(rows, prepend=-1) > 0
        self._add("model first word", self._model[rows[first]], word[first], rows=rows[first])
        badge = _hashed(plain_keys(self._cars["variant"]))
        self._add("badge", self._model, badge)
        self._add("badge year", self._model, badge, self._year, fewest=2)

    def _add(
        self, kind: str, *by: Keys, value: Floats | float = 1.0, rows: Indices | None = None, fewest: int = 1
    ) -> None:
        rows = self._everyone if rows is None else rows
        keys = np.array([len(self.found)], np.uint64)
        for part in by:
            keys = pd.util.hash_array(keys) + part
        keys = np.broadcast_to(keys, len(rows))
        values = np.broadcast_to(np.asarray(value * SIZES[kind], np.float32), len(rows))
        self.found.append(Term(rows, keys, values, kind.startswith(("model", "badge")), fewest, _part(kind)))


def _part(kind: str) -> Part:
    words = set(kind.split())
    if words & {"word", "badge"}:
        return Part.BADGE
    if words & {"spec", "state", "engine"}:
        return Part.REST
    if "km" in words:
        return Part.DISTANCE
    return Part.AGE if words & {"age", "era", "year"} else Part.REST


def _distance(km: Floats) -> Floats:
    """The first kilometres cost the most."""
    return 2 * np.sqrt(km / 100_000)


def _engine_size(engine: str) -> float:
    """Against a usual engine, which is what an unknown one counts as."""
    found = _LITRES.search(engine)
    return math.log(max(float(found[1]), 0.6) / _USUAL_LITRES) if found else 0.0


def _engine_kind(engine: str | None) -> str | None:
    """Its litres, however they are put. A spelling would tell of the site, and explain its prices away."""
    found = _LITRES.search(engine or "")
    return f"{float(found[1]):.1f}" if found else engine


def _hashed(names: "pd.Series[Any]") -> Keys:
    return pd.util.hash_array(names.to_numpy(object))


def _words(variants: "pd.Series[Any]") -> tuple[Indices, Keys]:
    codes, distinct = variants.fillna("").factorize()
    words = pd.Series([words_of(variant) for variant in distinct], dtype=object)
    each = words.take(codes).reset_index(drop=True).explode().dropna()
    return each.index.to_numpy(), _hashed(each)
