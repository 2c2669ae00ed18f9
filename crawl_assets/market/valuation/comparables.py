"""Finds the cars most like a car: of its model and about its age, and if possible of the same kind."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial import KDTree

from crawl_assets.listings.identity import TELLING_ODOMETER_KM
from crawl_assets.market.valuation.evidence import COMPARABLE_YEARS
from crawl_assets.market.valuation.ridge import Floats, Indices

MOST_NAMED = 5
FEWEST_NAMED = 3  # cars that do not match are named only to make up this many
SAME_READING_KM = 500  # a car is driven about between one advertisement and the next

# Columns of an appraisal, one of each for every comparable named. `closest_of` reads them.
CLOSEST, ADJUSTED, DIFFERS = (
    [f"{name}_{number}" for number in range(MOST_NAMED)] for name in ("closest", "adjusted", "differs")
)

_MATCHED_ON = {"badge": 3, "drive": 2, "gearbox": 1, "condition": 2}  # as unlike as this many years
_KM_WORTH_A_YEAR = 20_000
_MISMATCH = 1000  # any match comes before any car that differs
_SEARCHES = (tuple(_MATCHED_ON), ("badge",), ())  # what the candidates of each share, besides the model
_CANDIDATES = 9
_NAMES = ("model_key", *_MATCHED_ON, "colour")
_NUMBERS = ("year", "odometer_km", "price")
COMPARED = (*_NAMES, *_NUMBERS, "by_vin", "by_vehicle")

Flags = NDArray[np.bool]
Columns = dict[str, NDArray[Any]]


def closest(cars: pd.DataFrame, others: pd.DataFrame, own: Indices) -> tuple[Indices, Indices]:
    """As `Search.nearest`, but by the index of `others`, in which `own` is each car itself or -1."""
    others = others[list(COMPARED)][others["model_key"].isin(cars["model_key"])]
    # Copies of one new car would crowd out all others.
    others = others.drop_duplicates(["model_key", *_MATCHED_ON, *_NUMBERS, "by_vin"])
    labels, search = np.append(others.index, -1), Search(cars, others)
    listed = (own >= 0) | (cars["by_vehicle"] != 0).to_numpy()

    def is_itself(rows: Indices, found: Indices) -> Flags:
        itself: Flags = (labels[found] == own[rows]) | (listed[rows] & search.may_be_copies(rows, found))
        return itself

    found, differs = search.nearest(MOST_NAMED, is_itself)
    found[:, FEWEST_NAMED:][differs[:, FEWEST_NAMED:] > 0] = -1
    return labels[found], differs


def closest_of(appraisals: pd.DataFrame) -> pd.DataFrame:
    """A row for each `comparable` of each `listing`, closest first, with `adjusted` and `differs`."""
    rows, places = np.nonzero(appraisals[CLOSEST].notna().to_numpy())
    found, adjusted, differs = (
        appraisals[each].to_numpy()[rows, places] for each in (CLOSEST, ADJUSTED, DIFFERS)
    )
    return pd.DataFrame(
        {
            "listing": appraisals.index[rows],
            "comparable": found.astype(np.int64),
            "adjusted": adjusted,
            "differs": in_words(differs.astype(np.int64)),
        }
    )


def in_words(differs: Indices) -> NDArray[np.object_]:
    words = [
        ", ".join(name for bit, name in enumerate(_MATCHED_ON) if flags >> bit & 1)
        for flags in range(2 ** len(_MATCHED_ON))
    ]
    each: NDArray[np.object_] = np.array(words, dtype=object)[differs]
    return each


def lack_its_badge(appraisals: pd.DataFrame) -> "pd.Series[bool]":
    """Of the valued cars, those whose comparables all have another badge."""
    has_it: Flags = (appraisals[DIFFERS] % 2 == 0).to_numpy() & appraisals[CLOSEST].notna().to_numpy()
    return appraisals["estimate"].notna() & pd.Series(has_it.sum(axis=1), appraisals.index).eq(0)


class Search:
    """Among `others`, for cars like each of `cars`. Both have the `COMPARED` columns."""

    def __init__(self, cars: pd.DataFrame, others: pd.DataFrame, within: Sequence[str] = ()) -> None:
        """`within` names further columns that they must share, such as the state."""
        both = pd.concat([each[[*COMPARED, *within]] for each in (cars, others)], ignore_index=True)
        both["model_key"] = both.groupby(["model_key", *within], dropna=False).ngroup()
        both["condition"] = both["condition"].fillna("used")
        columns = {name: both[name].factorize()[0] for name in _NAMES}  # -1 is unknown
        columns |= {name: both[name].to_numpy() for name in (*_NUMBERS, "by_vin")}
        self._cars: Columns = {name: each[: len(cars)] for name, each in columns.items()}
        self._others: Columns = {name: each[len(cars) :] for name, each in columns.items()}

    def nearest(self, count: int, barred: Callable[[Indices, Indices], Flags]) -> tuple[Indices, Indices]:
        """A row a car: the positions of the nearest others, then -1; and how each differs, in bits."""
        rows = np.arange(len(self._cars["year"]))
        everyone, found = rows[:, None], np.full((len(rows), count), -1)
        if not len(self._others["year"]):
            return found, np.zeros_like(found)
        in_full = np.all([self._cars[name] >= 0 for name in _MATCHED_ON], axis=0)
        for shared in _SEARCHES:
            candidates = np.sort(np.hstack([found[rows], self._candidates(rows, shared)]))
            unlike = self._unlike(rows[:, None], candidates)
            is_repeat = np.diff(candidates, prepend=-1) == 0
            unlike[(candidates < 0) | is_repeat | barred(rows[:, None], candidates)] = np.inf
            best = np.argsort(unlike, kind="stable")[:, :count]
            unlike = np.take_along_axis(unlike, best, 1)
            found[rows] = np.where(np.isfinite(unlike), np.take_along_axis(candidates, best, 1), -1)
            rows = rows[(unlike[:, -1] >= _MISMATCH) | ~in_full[rows]]
        differs = sum(self._differ(name, everyone, found) << bit for bit, name in enumerate(_MATCHED_ON))
        return found, np.where(found >= 0, differs, 0)

    def may_be_copies(self, rows: Indices, others: Indices) -> Flags:
        """Listings that nothing links may still be one car, unless their VINs or colours say otherwise."""
        mine, theirs = (
            {name: columns[name][at] for name in (*_NUMBERS, "colour", "by_vin")}
            for columns, at in ((self._cars, rows), (self._others, others))
        )
        apart = np.abs(mine["odometer_km"] - theirs["odometer_km"])
        alike = np.where(
            mine["odometer_km"] > TELLING_ODOMETER_KM,
            apart <= SAME_READING_KM,
            (apart == 0) & (mine["price"] == theirs["price"]),
        )
        for name, unknown in (("colour", -1), ("by_vin", 0)):
            alike &= (mine[name] == theirs[name]) | (mine[name] == unknown) | (theirs[name] == unknown)
        copies: Flags = alike & (mine["year"] == theirs["year"])
        return copies

    def _candidates(self, rows: Indices, shared: tuple[str, ...]) -> Indices:
        """The nearest in age and distance that have the same model and `shared` facts."""
        both = pd.DataFrame(
            {
                name: np.append(self._cars[name][rows], self._others[name])
                for name in ("model_key", *shared, "year", "odometer_km")
            }
        )
        kinds = both.groupby(["model_key", *shared]).ngroup()
        points = np.column_stack([kinds * _MISMATCH, both["year"], both["odometer_km"] / _KM_WORTH_A_YEAR])
        tree = KDTree(points[len(rows) :], balanced_tree=False)
        distances, found = tree.query(
            points[: len(rows)], _CANDIDATES, p=1, distance_upper_bound=_MISMATCH / 2
        )
        return np.where(np.isfinite(distances), found, -1)

    def _unlike(self, rows: Indices, others: Indices) -> Floats:
        years, km = (np.abs(self._cars[name][rows] - self._others[name][others]) for name in _NUMBERS[:2])
        unlike: Floats = np.where(years <= COMPARABLE_YEARS, years + km / _KM_WORTH_A_YEAR, np.inf)
        mismatched = np.zeros(others.shape, bool)
        for name, weight in _MATCHED_ON.items():
            mine = self._cars[name][rows]
            unlike += weight * ((mine >= 0) & (mine != self._others[name][others]))
            mismatched |= self._differ(name, rows, others)
        unlike[mismatched] += _MISMATCH
        return unlike

    def _differ(self, name: str, rows: Indices, others: Indices) -> Flags:
        """What is not stated is no difference, except that a car with no badge is not of this car's badge."""
        mine, theirs = self._cars[name][rows], self._others[name][others]
        differ: Flags = (mine >= 0) & (mine != theirs) & ((theirs >= 0) | (name == "badge"))
        return differ
