"""All that a car's view shows, in small files that a page loads only when it needs them.

A car's key is its shelf (model and year) and then its id, so it outlasts a publication. The files hold the
cars in that order, which puts comparables side by side. They are scripts, since a page on disk cannot fetch.
"""

from collections import defaultdict
from datetime import tzinfo
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

from crawl_assets.boards import car_boards
from crawl_assets.boards.site.script_values import for_script, script_safe_json
from crawl_assets.boards.snapshot import Snapshot
from crawl_assets.market.frames import derived, in_order, in_parts, plain_values
from crawl_assets.market.prices import is_real_price
from crawl_assets.market.valuation.families import family_key

CARS_A_FILE = 400
_FILES_AT_ONCE = 50

_PLACE = ("source_name", "url", "is_live", "price", "priced_in", "price_basis", "last_read_at", "image_url")
_FIELDS = (
    *("shelf", "id", "year", "make", "model", "variant", "condition", "odometer_km", "body", "transmission"),
    *("fuel", "drive", "engine", "colour", "suburb", "state", "vin", "stock_number", "reserved"),
    *("written_off", "poa", "stand_in", "price_excl_charges", "first_seen", "ended_at", "evidence"),
    *("days_on_yard", "at_least"),
    *("estimate", "low", "high", "comparables", "rating", "note", *_PLACE),
)


class CarFiles:
    """Of every car that is for sale or lately gone."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.for_sale = in_order(snapshot.for_sale, "-first_seen")
        kept = ["vehicle", "days_on_yard", "at_least"]
        cars = pd.concat([self.for_sale[kept], car_boards.recently_gone(snapshot)[kept]])
        named = snapshot.widened(cars[[]], "make", "model", "year", "vehicle_id")
        hashes = pd.util.hash_array(named.pop("vehicle_id").to_numpy(object), categorize=False)
        cars = cars.assign(shelf=derived(named, _shelf), id=(hashes >> 24).astype(np.int64))
        self._cars = in_order(cars, "shelf", "id")
        self._row_of = pd.Index(self._cars["vehicle"])
        self._listed = np.bincount(snapshot.live["vehicle"], minlength=len(snapshot.listings))

    def column(self, rows: pd.DataFrame, name: str) -> "pd.Series[Any]":
        """Any field that a page shows, for these rows of the listings."""
        if name in ("price", "stand_in"):
            priced = self.snapshot.widened(rows[[]], "price")
            return priced["price"].where(is_real_price(priced) == (name == "price")).rename(name)
        if name in rows:
            return rows[name]
        if name in self.snapshot.listings:
            return self.snapshot.listings[name].iloc[rows.index]
        if name == "other_sites":
            return pd.Series((self._listed[rows["vehicle"]] - 1).clip(0), rows.index, name=name)
        if name in self._cars:
            return self._cars[name].take(self._row_of.get_indexer(pd.Index(rows["vehicle"])))
        return self.snapshot.appraisals[name].reindex(rows.index)

    def keys(self, rows: pd.DataFrame) -> list[str]:
        parts = zip(self.column(rows, "shelf"), self.column(rows, "id"), strict=True)
        return [f"{shelf}{number:010x}" for shelf, number in parts]

    def write(self, folder: Path, zone: tzinfo) -> None:
        folder.mkdir()
        for batch, cars in enumerate(in_parts(self._cars, CARS_A_FILE * _FILES_AT_ONCE)):
            frame = pd.DataFrame({name: self.column(cars, name) for name in _FIELDS})
            cells = _cells(frame, zone)
            others, changes = self._other_listings(cars, zone), self._price_changes(cars, zone)
            rows = [
                (*row, others.get(vehicle), changes.get(listing))
                for row, vehicle, listing in zip(cells, cars["vehicle"].tolist(), cars.index, strict=True)
            ]
            for number, start in enumerate(range(0, len(rows), CARS_A_FILE), batch * _FILES_AT_ONCE):
                _write_script(folder, str(number), rows[start : start + CARS_A_FILE])
        index = {
            "built": self.snapshot.at.timestamp(),
            "currency": self.snapshot.currency,
            "fields": (*_FIELDS, "others", "changes"),
            "place": _PLACE,
            "firsts": self.keys(self._cars.iloc[::CARS_A_FILE]),
        }
        _write_script(folder, "index", index)

    def _other_listings(self, cars: pd.DataFrame, zone: tzinfo) -> dict[int, list[tuple[Any, ...]]]:
        vehicles = self.snapshot.listings["vehicle"]
        others = vehicles[np.isin(vehicles, cars["vehicle"])].drop(cars.index)
        return _grouped(others, self.snapshot.widened(others.to_frame()[[]], *_PLACE), zone)

    def _price_changes(self, cars: pd.DataFrame, zone: tzinfo) -> dict[int, list[tuple[Any, ...]]]:
        changes = self.snapshot.price_changes
        changes = changes[np.isin(changes["listing"], cars.index)]
        return _grouped(changes["listing"], changes[["at", "previous_price", "price"]], zone)


def _shelf(make: str | None, model: str | None, year: float | None) -> str:
    return f"{crc32((family_key(make, model) or '').encode()):08x}{int(year or 0):04d}"


def _cells(rows: pd.DataFrame, zone: tzinfo) -> list[tuple[Any, ...]]:
    return list(zip(*(plain_values(for_script(rows[name], zone)) for name in rows), strict=True))


def _grouped(owners: "pd.Series[int]", rows: pd.DataFrame, zone: tzinfo) -> dict[int, list[tuple[Any, ...]]]:
    groups = defaultdict(list)
    for owner, row in zip(owners.tolist(), _cells(rows, zone), strict=True):
        groups[owner].append(row)
    return groups


def _write_script(folder: Path, name: str, content: object) -> None:
    (folder / f"{name}.js").write_bytes(b"document.currentScript.content=" + script_safe_json(content))
