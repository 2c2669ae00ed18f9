"""All that a car's view shows, in small files that a page loads only when it needs them."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from crawl_assets.boards.site.car_fields import CarFields
from crawl_assets.boards.site.script_values import for_script, write_script
from crawl_assets.market.frames import in_parts, plain_values
from crawl_assets.market.valuation.comparables import closest_of
from crawl_assets.market.valuation.parts import PARTS

CARS_A_FILE = 400
SHELVES_A_FILE = 5_000  # in those that give the shelf of a car whose key has changed
_FILES_AT_ONCE = 50

_LISTING = (
    *("source", "source_name", "url", "is_live", "price", "priced_in", "price_basis", "image_url"),
    *("first_seen", "last_read_at", "in_doubt", "unread_since"),
)
_CAR = (
    *("shelf", "id", "year", "make", "model", "variant", "condition", "odometer_km", "body", "transmission"),
    *("fuel", "drive", "engine", "colour", "suburb", "state", "vin", "stock_number", "reserved"),
    *("written_off", "poa", "stand_in", "price_excl_charges", "drive_away_estimate", "ended_at", "how_gone"),
    *("days_on_yard", "at_least", "estimate", "low", "high", "comparables", "rating", "note", *PARTS),
    *("page", *_LISTING),
)
_COMPARABLE = ("shelf", "id", "year", "variant", "odometer_km", "price", "source_name", "is_live")

Cells = tuple[Any, ...]


def write_car_files(folder: Path, fields: CarFields, zone: tzinfo) -> None:
    folder.mkdir()
    snapshot = fields.snapshot
    batches = in_parts(fields.shelved, CARS_A_FILE * _FILES_AT_ONCE)
    files = (each for cars in batches for each in _files(cars, fields, zone))
    for number, content in enumerate(files):
        write_script(folder / f"{number}.js", snapshot.at, content)
    index = {
        "currency": snapshot.currency,
        "fields": (*_CAR, "changes", "others"),
        "listing": (*_LISTING, "changes"),
        "comparable": _COMPARABLE,
        "firsts": fields.keys(fields.shelved.iloc[::CARS_A_FILE]),
        "shelf_files": _write_shelves(folder, fields),
    }
    write_script(folder / "index.js", snapshot.at, index)


def _files(cars: pd.DataFrame, fields: CarFields, zone: tzinfo) -> Iterator[dict[str, Any]]:
    """Neighbours share most of their comparables, so a file describes each of those once."""
    rows, snapshot = _stories(cars, fields, zone), fields.snapshot
    closest = closest_of(snapshot.appraisals.loc[cars.index[cars.index < len(snapshot.live)]])
    owners = cars.index.get_indexer(pd.Index(closest["listing"]))
    named, codes = np.unique(closest["comparable"], return_inverse=True)
    described = _cells(fields.frame(snapshot.listings[["vehicle"]].iloc[named], _COMPARABLE), zone)
    adjusted, differs = closest["adjusted"].to_numpy().round().astype(np.int64), closest["differs"].tolist()
    for start in range(0, len(rows), CARS_A_FILE):
        these = slice(*np.searchsorted(owners, [start, start + CARS_A_FILE]))
        places, used = pd.factorize(codes[these])
        yield {
            "cars": rows[start : start + CARS_A_FILE],
            "comparables": [described[code] for code in used.tolist()],
            "closest": [owners[these] - start, places, adjusted[these], differs[these]],
        }


def _stories(cars: pd.DataFrame, fields: CarFields, zone: tzinfo) -> list[Cells]:
    """Each car's fields, its price changes, and its other listings with theirs."""
    vehicles, changes = fields.snapshot.listings["vehicle"], fields.snapshot.price_changes
    listings = vehicles[np.isin(vehicles, cars["vehicle"])]
    changes = changes[np.isin(changes["listing"], listings.index)]
    changed = _grouped(changes["listing"], _cells(changes[["at", "previous_price", "price"]], zone))
    others = listings.drop(cars.index).to_frame()
    their_cells = _cells(fields.frame(others, _LISTING), zone, [*map(changed.get, others.index)])
    elsewhere = _grouped(others["vehicle"], their_cells)
    more = [*map(changed.get, cars.index)], [*map(elsewhere.get, cars["vehicle"].tolist())]
    return _cells(fields.frame(cars, _CAR), zone, *more)


def _write_shelves(folder: Path, fields: CarFields) -> int:
    """So that a car's address outlasts a correction of its model or year."""
    cars, files = fields.shelved[["id", "shelf"]], len(fields.shelved) // SHELVES_A_FILE + 1
    for number in range(files):
        these = cars[cars["id"] % files == number]
        content = {"ids": these["id"].to_numpy(), "shelves": these["shelf"].tolist()}
        write_script(folder / f"shelves-{number}.js", fields.snapshot.at, content)
    return files


def _cells(rows: pd.DataFrame, zone: tzinfo, *more: list[Any]) -> list[Cells]:
    return list(zip(*(plain_values(for_script(rows[name], zone)) for name in rows), *more, strict=True))


def _grouped(owners: "pd.Series[int]", rows: list[Cells]) -> dict[int, list[Cells]]:
    groups = defaultdict(list)
    for owner, row in zip(owners.tolist(), rows, strict=True):
        groups[owner].append(row)
    return groups
