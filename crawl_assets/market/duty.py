"""Each state's duty on a car, from the scales in `duty.toml`, and so its price on the road."""

import re
import tomllib
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from crawl_assets.market.frames import derived
from crawl_assets.market.prices import HOME_CURRENCY, is_real_price

ESTIMATED_FROM = ("price", "price_basis", "fuel", "engine", "body", "condition")

_CYLINDERS = re.compile(r"\b(?:[vwi]-?(\d{1,2})\b(?!\.)|(\d{1,2})[ -]?cyl)", re.IGNORECASE)

Table = dict[str, Any]


def drive_away_estimates(cars: pd.DataFrame, at: datetime) -> "pd.Series[float]":
    """In whole dollars, before transfer fees. A price that does not say is taken to leave duty out."""
    day = at.astimezone(ZoneInfo("Australia/Sydney")).date()
    is_australian = (cars["priced_in"] == HOME_CURRENCY) | ((cars["priced_in"] == "") & cars["state"].notna())
    price = cars["price"].where(is_real_price(cars) & is_australian)
    return price.where(cars["price_basis"] == "drive_away", (price + duties(cars, day)).round())


def duties(cars: pd.DataFrame, day: date) -> "pd.Series[float]":
    cylinders = derived(cars[["engine"]], cylinders_of).astype(float).fillna(4)
    is_used_ute = (cars["body"] == "Ute") & (cars["condition"] != "new")
    values, duty = cars["price"].to_numpy(float), np.full(len(cars), np.nan)
    for scale in _in_force(day):
        fits = (cars["state"] == scale["state"]) & (cylinders >= scale.get("least_cylinders", 0))
        if "fuels" in scale:
            fits &= cars["fuel"].isin(scale["fuels"])
        if "used_utes" in scale:
            fits &= is_used_ute
        for band in scale["bands"]:
            within = fits.to_numpy() & (values > band["above"])
            duty[within] = _charged(values[within], band, scale.get("per", 100))
    return pd.Series(duty, index=cars.index)


def _charged(values: np.ndarray, band: Table, per: int) -> Any:
    excess = values - band["above"]
    if "percent" in band:
        return values * (band["percent"] + excess / band.get("point_per", np.inf)).round(2) / 100
    units = np.ceil((values if band.get("whole") else excess) / per)
    return band.get("base", 0) + band.get("rate", 0) * units


def _in_force(day: date) -> list[Table]:
    """A day before all of a state's scales goes by its first."""
    first = {scale["state"]: scale["from"] for scale in reversed(_scales())}
    return [
        each
        for each in _scales()
        if each["from"] <= max(day, first[each["state"]]) <= each.get("until", date.max)
    ]


@cache
def _scales() -> list[Table]:
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    return list(tomllib.loads(text)["scale"])


def cylinders_of(engine: str | None) -> str | None:
    found = _CYLINDERS.search(engine or "")
    return (found[1] or found[2]) if found else None
