"""What the valuation knows of a car, as terms that add up to the log of its price."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from crawl_assets.boards.valuation.ridge import Floats, Indices

Keys = NDArray[np.uint64]

SPECS = ("body", "transmission", "fuel", "drivetrain", "engine")

# How far each kind of term may be expected to move the log of a price: the ridge's penalties.
SIZES = {
    "level": 1.0,
    "age curve": 0.1,
    "km curve": 0.05,
    "age by km": 0.03,
    "condition": 0.05,
    "basis": 0.03,
    "make": 0.3,
    "make age": 0.05,
    "make km": 0.02,
    "model": 0.2,
    "model age": 0.06,
    "model km": 0.03,
    "model era": 0.06,
    "model year": 0.02,
    "model condition": 0.03,
    "spec": 0.05,
    "spec age": 0.03,
    "spec km": 0.02,
    "litres": 0.3,
    "model spec": 0.03,
    "model engine": 0.05,
    "word": 0.04,
    "make word": 0.04,
    "model word": 0.04,
    "model word age": 0.02,
    "badge": 0.03,
    "badge year": 0.02,
}
_AGE_KNOTS = (1, 2, 4, 7, 10, 13, 16, 20, 25)
_KM_KNOTS = (1_000, 10_000, 30_000, 60_000, 100_000, 150_000, 200_000, 300_000)
_ERA_YEARS = 4
_MOST_WORDS = 12
_WORD = re.compile(r"[^\W_]+(?:[.-][^\W_]+)*\+?")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Term:
    """One kind of feature. Cars with the same key share a coefficient, which multiplies their value."""

    rows: Indices
    keys: Keys
    values: Floats
    per_model: bool
    fewest_cars: int


def squashed(names: "pd.Series[Any]") -> "pd.Series[str]":
    """Names as keys: "CX-5", "cx 5" and "CX5" are one, and unknown is ""."""
    codes, distinct = names.factorize()
    keys = np.array([*(re.sub(r"[\W_]+", "", name.casefold()) for name in distinct), ""], dtype=object)
    return pd.Series(keys[codes], index=names.index, dtype="str")


def terms(cars: pd.DataFrame, newest_year: float, *, variant: bool, specs: bool) -> list[Term]:
    """The location is left out: it stands in for the dealer, and would explain a cheap yard away."""
    everyone = np.arange(len(cars))
    year, km = cars["year"].to_numpy(float), cars["odometer_km"].to_numpy(float)
    age = newest_year - year
    aged, driven = (np.minimum(age, 25) - 6) / 5, np.sqrt(km / 100_000) * 2 - 1.8
    make, model = _hashed(squashed(cars["make"])), _hashed(cars["model_key"])
    found: list[Term] = []

    def add(
        kind: str, *by: Keys, value: Floats | float = 1.0, rows: Indices = everyone, fewest: int = 1
    ) -> None:
        keys = np.full(len(rows), zlib.crc32(f"{kind} {len(found)}".encode()), np.uint64)
        for part in by:
            keys = (keys ^ (keys >> np.uint64(29))) * _MIXER + part
        values = np.broadcast_to(value * SIZES[kind], len(rows))
        found.append(Term(rows, keys, values, kind.startswith(("model", "badge")), fewest))

    add("level")
    for curve, value in (("age curve", aged), ("km curve", driven)):
        add(curve, value=value * 3)
    for knot in _AGE_KNOTS:
        add("age curve", value=np.maximum(age - knot, 0) / 5)
    for knot in _KM_KNOTS:
        add("km curve", value=np.maximum(np.sqrt(km / 100_000) - np.sqrt(knot / 100_000), 0) * 2)
    add("age by km", value=aged * driven)
    condition = _hashed(cars["condition"].fillna("used"))
    add("condition", condition)
    add(
        "basis",
        value=cars["price_basis"].map({"drive_away": 0.5, "excl_charges": -0.5}).fillna(0).to_numpy(float),
    )
    for level, keys in (("make", make), ("model", model)):
        add(level, keys)
        add(f"{level} age", keys, value=aged)
        add(f"{level} km", keys, value=driven)
    # Each year leans on the two eras around it, which lets a model's price bend at a new generation.
    era, along = np.divmod(year / _ERA_YEARS, 1)
    eras = np.concatenate([era, era + 1]).astype(np.uint64)
    add(
        "model era",
        np.tile(model, 2),
        eras,
        value=np.concatenate([1 - along, along]),
        rows=np.tile(everyone, 2),
    )
    add("model year", model, year.astype(np.uint64))
    add("model condition", model, condition)
    if specs:
        litres = (
            cars["engine"]
            .str.extract(r"(?i)(?<![\d.])(\d(?:\.\d)?)\s*(?:l\b|lit)", expand=False)
            .astype(float)
        )
        add("litres", value=np.log(litres.clip(lower=0.6) / 2.2).fillna(0).to_numpy())
        for name in SPECS:
            spec = _hashed(squashed(cars[name]))
            add("spec", spec)
            if name == "engine":
                add("model engine", model, spec)
            else:
                add("spec age", spec, value=aged)
                add("spec km", spec, value=driven)
                add("model spec", model, spec)
    if variant:
        rows, word = _words(cars["variant"])
        add("word", word, rows=rows, fewest=3)
        add("make word", make[rows], word, rows=rows, fewest=3)
        add("model word", model[rows], word, rows=rows)
        add("model word age", model[rows], word, value=aged[rows], rows=rows, fewest=3)
        badge = _hashed(squashed(cars["variant"]))
        add("badge", model, badge)
        add("badge year", model, badge, year.astype(np.uint64), fewest=2)
    return found


def _hashed(names: "pd.Series[Any]") -> Keys:
    return pd.util.hash_array(names.to_numpy(object))


def _words(variants: "pd.Series[Any]") -> tuple[Indices, Keys]:
    codes, distinct = variants.fillna("").factorize()
    words = pd.Series([list(_distinct_words(variant)) for variant in distinct], dtype=object)
    each = words.take(codes).reset_index(drop=True).explode().dropna()
    return each.index.to_numpy(), _hashed(each)


def _distinct_words(variant: str) -> Iterator[str]:
    words = [word.replace("-", "") for word in _WORD.findall(variant.casefold())]
    return iter(dict.fromkeys(words[:_MOST_WORDS]))
