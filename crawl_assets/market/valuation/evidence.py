"""Which listings are evidence of a price, and how a car is known again among them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from crawl_assets.listings.identity import TELLING_ODOMETER_KM
from crawl_assets.market.filters import MOST_KM, plain_key
from crawl_assets.market.frames import derived, plain_keys
from crawl_assets.market.inventory import drive_of
from crawl_assets.market.prices import is_real_price
from crawl_assets.market.valuation.badges import badge_of
from crawl_assets.market.valuation.features import SPECS
from crawl_assets.market.valuation.ridge import Indices
from crawl_assets.model import CAR_FIELDS, Car
from crawl_assets.vocabulary.places import state_of, suburb_of

COMPARABLE_YEARS = 5

_FACTS = ("year", "make", "model", "variant", "condition", "price", "price_basis", "written_off", *SPECS)
# And from the place and the vehicle, which every inventory has.
VALUED_FROM = (*_FACTS, "currency", "odometer_km", "vin", "stock_number", "colour")
IDENTITIES = ("by_vehicle", "by_vin", "by_stock_number", "by_odometer", "by_price")
_UNKNOWN = 0
_WHEELS = {"4WD": "4", "AWD": "4", "FWD": "2", "RWD": "2", "2WD": "2"}  # sellers mix up each group's names
_YEARS_UNSOLD = 2  # a new car may wait this long for its first owner


def car_frame(cars: Iterable[Car]) -> pd.DataFrame:
    frame = pd.DataFrame([[getattr(car, name) for name in CAR_FIELDS] for car in cars], columns=CAR_FIELDS)
    numbers = dict.fromkeys(("year", "price", "price_excl_charges", "odometer_km"), "float64")
    flags = dict.fromkeys(("poa", "reserved", "written_off"), "bool")
    frame = frame.astype(dict.fromkeys(CAR_FIELDS, "str") | numbers | flags)
    location = frame[["location"]]
    return frame.assign(state=derived(location, state_of), suburb=derived(location, suburb_of))


def described(cars: pd.DataFrame, usual_currency: str) -> pd.DataFrame:
    """What the valuation reads, with ways to know a car again. Erring to "the same" costs one comparable."""
    km = cars["odometer_km"].mask(cars["odometer_km"].isna() & (cars["condition"] == "new"), 0)
    model_key = derived(cars[["make", "model"]], model_key_of)
    alike = pd.util.hash_pandas_object(pd.concat([model_key, cars["year"], km], axis=1), index=False)
    vin = _hashed(cars["vin"])
    return cars[[*_FACTS, "state", "suburb"]].assign(
        badge=derived(cars[["variant"]], badge_of),
        drive=derived(cars[["drivetrain", "variant"]], lambda *told: _WHEELS.get(drive_of(*told) or "")),
        gearbox=cars["transmission"].astype("str"),
        colour=plain_keys(cars["colour"]).replace("", None),
        model_key=model_key,
        currency=cars["currency"].fillna(usual_currency),
        odometer_km=km,
        complete=model_key.notna() & cars["year"].between(1900, 2200) & km.between(0, MOST_KM),
        by_vehicle=cars["vehicle"] + 1 if "vehicle" in cars else _UNKNOWN,
        by_vin=vin,
        by_stock_number=(alike + _hashed(cars["stock_number"])).where(cars["stock_number"].notna(), _UNKNOWN),
        # A round reading is often a guess, and many share it.
        by_odometer=alike.where((km > TELLING_ODOMETER_KM) & (km % 100 != 0), _UNKNOWN),
        by_price=(alike + pd.util.hash_pandas_object(cars["price"], index=False) + vin).where(
            (km > TELLING_ODOMETER_KM) & cars["price"].notna(), _UNKNOWN
        ),
    )


def is_hardly_driven(cars: pd.DataFrame, this_year: float, km_a_year: int) -> "pd.Series[bool]":
    """An old car with 340 km has done 340,000, or its seller has left the odometer out."""
    return cars["odometer_km"] < km_a_year * (this_year - cars["year"] - _YEARS_UNSOLD)


def sound_evidence(cars: pd.DataFrame) -> "pd.Index[int]":
    """Each car with a real price, once, in a fixed order that gives the same estimates on any database."""
    vehicles = cars["by_vehicle"]
    wrecked = cars["written_off"] | (vehicles.isin(vehicles[cars["written_off"]]) & (vehicles != _UNKNOWN))
    kept = cars[["year", "odometer_km", "price", *IDENTITIES]]
    kept = kept[cars["complete"] & is_real_price(cars) & ~wrecked]
    kept = kept.sort_values(["price", "odometer_km", "year"])
    repeated = pd.Series(False, kept.index)
    for name in IDENTITIES:
        identity = kept[name].mask(repeated, _UNKNOWN)
        repeated |= (identity != _UNKNOWN) & identity.duplicated()
    return kept.index[~repeated]


class Evidence:
    """The sound listings in one currency."""

    def __init__(self, cars: pd.DataFrame) -> None:
        self.cars = cars
        self._models = pd.Index(cars["model_key"].unique())
        self._places = self._places_of(cars)

    def own_rows(self, cars: pd.DataFrame) -> Indices:
        """Where each car is itself among the evidence, or -1."""
        own = np.full(len(cars), -1)
        for name in IDENTITIES:
            rows = np.flatnonzero(self.cars[name] != _UNKNOWN)
            found = pd.Index(self.cars[name].to_numpy()[rows]).get_indexer(pd.Index(cars[name]))
            own = np.where(own < 0, np.append(rows, -1)[found], own)
        same_model = np.append(self._places, 0)[own] // 10_000 == self._places_of(cars) // 10_000
        return np.where(same_model, own, -1)

    def count_comparables(self, cars: pd.DataFrame, own: Indices) -> Indices:
        """Other cars of the same model and about the same age."""
        line, places = np.sort(self._places), self._places_of(cars)
        start = np.searchsorted(line, places - COMPARABLE_YEARS)
        stop = np.searchsorted(line, places + COMPARABLE_YEARS, "right")
        itself = np.abs(np.append(self._places, np.inf)[own] - places) <= COMPARABLE_YEARS
        counts: Indices = stop - start - itself
        return counts

    def _places_of(self, cars: pd.DataFrame) -> Indices:
        """Cars on one line, with each model's years together and far from any other model's."""
        models = self._models.get_indexer(pd.Index(cars["model_key"]))
        places: Indices = models * 10_000 + cars["year"].to_numpy(np.int64)
        return places


def model_key_of(make: str | None, model: str | None) -> str | None:
    names = plain_key(make), plain_key(model)
    return " ".join(names) if all(names) else None


def _hashed(names: "pd.Series[str]") -> "pd.Series[int]":
    hashes = pd.util.hash_array(names.fillna("").to_numpy(object), categorize=False)
    return pd.Series(hashes, names.index).where(names.notna(), _UNKNOWN)
