"""Chooses which listings are evidence, values cars from them, and declines where there is no sound basis."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from crawl_assets.boards.valuation.features import SPECS, squashed
from crawl_assets.boards.valuation.pricing import Pricing
from crawl_assets.boards.valuation.ridge import Indices
from crawl_assets.model import CAR_FIELDS, Car

COLUMNS = ("estimate", "low", "high", "comparables", "note")

HOME_CURRENCY = "AUD"
FEWEST_LISTINGS = 20  # in one currency: with fewer, there are too few errors to size a range from
FEWEST_COMPARABLES = 2
COMPARABLE_YEARS = 5
WIDEST_RANGE = 1.85  # high over low
KM_BEYOND_THE_EVIDENCE = 200_000
MOST_KM = 1_000_000

_LEAST_PRICE, _MOST_PRICE = 500, 50_000_000
_PLACEHOLDERS = (1_234, 12_345, 123_456, 1_234_567, 111_111, 999_999, 9_999_999)


def is_real_price(cars: pd.DataFrame, column: str = "price") -> "pd.Series[bool]":
    """Sites that must fill in a price put $1 or $999,999 for "ask us"."""
    return cars[column].between(_LEAST_PRICE, _MOST_PRICE) & ~cars[column].isin(_PLACEHOLDERS)


def usual_currency(cars: pd.DataFrame) -> str:
    """The commonest stated, or "". A few foreign listings do not name the currency of a silent majority."""
    counts = cars["currency"].value_counts().sort_index()
    credible = counts[(counts.index == HOME_CURRENCY) | (counts * 10 >= cars["currency"].isna().sum())]
    return "" if credible.empty else str(credible.idxmax())


def currencies(cars: pd.DataFrame) -> "pd.Series[str]":
    return cars["currency"].fillna(usual_currency(cars))


def car_frame(cars: Iterable[Car]) -> pd.DataFrame:
    frame = pd.DataFrame([[getattr(car, name) for name in CAR_FIELDS] for car in cars], columns=CAR_FIELDS)
    numbers = dict.fromkeys(("year", "price", "price_excl_charges", "odometer_km"), "float64")
    flags = dict.fromkeys(("poa", "reserved", "written_off"), "bool")
    return frame.astype(dict.fromkeys(CAR_FIELDS, "str") | numbers | flags)


class Valuer:
    def __init__(self, listings: pd.DataFrame) -> None:
        self._usual_currency = usual_currency(listings) or HOME_CURRENCY
        cars = self._described(listings)
        wrecks = cars.loc[cars["written_off"], "vehicle_id"].dropna()
        sound = (
            _is_described(cars)
            & is_real_price(cars)
            & ~cars["written_off"]
            & ~cars["vehicle_id"].isin(wrecks)
        )
        # In a fixed order, so that the same listings give the same estimates on any database.
        cars = cars[sound].sort_values(["price", "odometer_km", "year", "vehicle_id"])
        for identity in _identities(cars):
            cars = cars[~(identity.notna() & identity.duplicated()).loc[cars.index]]
        self._evidence = {str(name): part.reset_index(drop=True) for name, part in cars.groupby("currency")}

    def appraise(self, cars: pd.DataFrame) -> pd.DataFrame:
        """A row for each car, on its index. Where there is no estimate, `note` says why."""
        cars = self._described(cars)
        result = pd.DataFrame(np.nan, cars.index, COLUMNS[:3]).assign(comparables=0, note=None)
        described = _is_described(cars)
        result.loc[~described, "note"] = "needs a year, make, model and odometer"
        for currency, asked in cars[described].groupby("currency"):
            evidence = self._evidence.get(str(currency), cars.iloc[:0])
            # The matrices are small: beside a crawl, threads that wait for each other triple the time.
            with threadpool_limits(1):
                result.loc[asked.index] = _appraise(asked, evidence)
        result.loc[cars["written_off"], "note"] = "written off"
        prices = list(COLUMNS[:3])
        result[prices] = result[prices].where(result["note"].isna()).round(-1)
        return result

    def _described(self, cars: pd.DataFrame) -> pd.DataFrame:
        make, model = squashed(cars["make"]), squashed(cars["model"])
        km = cars["odometer_km"]
        return cars[list(CAR_FIELDS)].assign(
            vehicle_id=cars.get("vehicle_id", pd.Series(index=cars.index, dtype="str")),
            model_key=(make + " " + model).where((make != "") & (model != "")),
            currency=cars["currency"].fillna(self._usual_currency),
            odometer_km=km.mask(km.isna() & (cars["condition"] == "new"), 0),
        )


def _is_described(cars: pd.DataFrame) -> "pd.Series[bool]":
    return (
        cars["model_key"].notna() & cars["year"].between(1900, 2200) & cars["odometer_km"].between(0, MOST_KM)
    )


def _identities(cars: pd.DataFrame) -> Iterator["pd.Series[str]"]:
    """Ways to know a car again. Erring towards "the same" only costs one comparable."""
    yield cars["vehicle_id"]
    yield cars["vin"]
    km = cars["odometer_km"]
    alike = cars["model_key"] + " " + cars["year"].astype("str") + " " + km.astype("str")
    yield alike + " " + cars["stock_number"]
    yield alike.where((km > 1000) & (km % 100 != 0))  # a round reading is often a guess, and many share it


def _appraise(cars: pd.DataFrame, evidence: pd.DataFrame) -> pd.DataFrame:
    own = _own_rows(cars, evidence)
    comparables = _count_comparables(cars, evidence, own)
    result = pd.DataFrame(np.nan, cars.index, COLUMNS[:3]).assign(comparables=comparables, note=None)
    if len(evidence) < FEWEST_LISTINGS:
        return result.assign(note=f"{len(evidence)} of the {FEWEST_LISTINGS} priced listings needed are held")
    enough = comparables >= FEWEST_COMPARABLES
    result.loc[~enough, "note"] = f"too few of this model within {COMPARABLE_YEARS} years of its age"
    furthest = cars["model_key"].map(evidence.groupby("model_key")["odometer_km"].max())
    beyond = enough & (cars["odometer_km"] > furthest + KM_BEYOND_THE_EVIDENCE)
    result.loc[beyond, "note"] = "driven far more than any listed car of this model"
    # A car described in less detail is priced by a fit that was told as little, so its range is as honest.
    has_variant, has_specs = cars["variant"].notna(), cars[list(SPECS)].notna().any(axis="columns")
    for variant in (True, False):
        for specs in (True, False):
            these = enough & ((has_variant == variant) & (has_specs == specs)).to_numpy()
            if these.any():
                pricing = Pricing(evidence, variant=variant, specs=specs)
                result.loc[these, list(COLUMNS[:3])] = pricing.price(cars[these], own[these])
    result.loc[result["high"] > result["low"] * WIDEST_RANGE, "note"] = "prices of such cars vary too widely"
    return result


def _own_rows(cars: pd.DataFrame, evidence: pd.DataFrame) -> Indices:
    """Where each car is itself among the evidence, or -1."""
    own = np.full(len(cars), -1)
    for asked, held in zip(_identities(cars), _identities(evidence), strict=True):
        known = held.dropna()
        rows = np.append(known.index.to_numpy(), -1)[pd.Index(known).get_indexer(pd.Index(asked))]
        own = np.where(own < 0, rows, own)
    same_model = np.append(evidence["model_key"].to_numpy(object), "")[own] == cars["model_key"].to_numpy(
        object
    )
    return np.where(same_model, own, -1)


def _count_comparables(cars: pd.DataFrame, evidence: pd.DataFrame, own: Indices) -> Indices:
    """Other cars of the same model and about the same age."""
    models, _ = pd.concat([cars["model_key"], evidence["model_key"]]).factorize()
    places = models * 10_000 + np.concatenate([cars["year"], evidence["year"]])
    asked, held = places[: len(cars)], places[len(cars) :]
    line = np.sort(held)
    near = np.searchsorted(line, asked + COMPARABLE_YEARS, "right") - np.searchsorted(
        line, asked - COMPARABLE_YEARS
    )
    counts: Indices = near - (np.abs(np.append(held, np.inf)[own] - asked) <= COMPARABLE_YEARS)
    return counts
