"""Every yard's pricing report, as data for one page: a marketplace's has too many cars to draw at once."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from crawl_assets.boards import wording
from crawl_assets.boards.reports.addresses import yard_page
from crawl_assets.boards.site.car_fields import CarFields
from crawl_assets.boards.site.rendering import Pages
from crawl_assets.boards.site.script_values import write_script
from crawl_assets.boards.summary_boards import FEWEST_FOR_A_RATE
from crawl_assets.market.frames import ROWS_AT_ONCE, Row, derived, plain_rows, plain_values, rounded
from crawl_assets.market.pricing_report import PricingReport, pricing_report

CARS_A_FILE = 500  # and the rest of the yard that passes that

_OF_ANY_CAR = ("key", "name", "odometer_km", "price", "priced_in")
_CAR = (*_OF_ANY_CAR, "days_listed", "at_least", "estimate", "gap", "gap_percent", "rating", "note", "unsure")
_RIVAL = (*_OF_ANY_CAR, "source_name", "adjusted", "differs", "distance_km")


def write_yard_pages(pages: Pages, cars: CarFields) -> list[Row]:
    """Gives a row for each yard."""
    snapshot, folder = cars.snapshot, pages.folder / "yards"
    report = pricing_report(snapshot, snapshot.appraisals)
    # In the order of the report's cars, so that a file's cars are a slice of them.
    order = pd.concat([report.cars["source"], snapshot.sources["source"]]).drop_duplicates()
    yards = (
        snapshot.sources.set_index("source").loc[order, ["name", "url", "suburb", "state"]].join(report.yards)
    )
    counts = yards["live_cars"].fillna(0).astype(int)
    yards = yards.assign(live_cars=counts, file=(counts.cumsum() - counts) // CARS_A_FILE).reset_index()
    files: dict[int, list[Row]] = defaultdict(list)
    for yard in plain_rows(yards):
        files[yard["file"]].append(yard)
    folder.mkdir()
    rows = _rows(report, cars)
    for number, its_yards in files.items():
        content = [yard | {"cars": list(islice(rows, yard["live_cars"]))} for yard in its_yards]
        write_script(folder / f"{number}.js", snapshot.at, content)
    index = {
        "files": list(zip(yards["source"], yards["file"].tolist(), strict=True)),
        "market": next(plain_rows(report.market.astype(float).to_frame().T)),
        "currency": snapshot.currency,
        "car": (*_CAR, "rivals"),
        "rival": _RIVAL,
        "fewest_valued": FEWEST_FOR_A_RATE,
    }
    write_script(folder / "index.js", snapshot.at, index)
    pages.write("yard.html", "yard.html", ("loading", "cars", "yard"))
    return [
        {"name": yard["name"], "cars": yard["live_cars"], "page": yard_page(yard["source"])}
        for its_yards in files.values()
        for yard in its_yards
    ]


def _rows(report: PricingReport, cars: CarFields) -> Iterator[tuple[Any, ...]]:
    """Each of the report's cars in its order, with its rivals last."""
    live = cars.snapshot.live
    named = live[["odometer_km", "price", "priced_in", "source_name", "unsure"]].assign(
        key=pd.array(cars.keys(live[["vehicle"]]), "str"),
        name=derived(live[["year", "make", "model", "variant"]], _name),
    )
    place = report.cars.index.get_indexer(pd.Index(report.rivals["listing"]))
    for start in range(0, len(report.cars), ROWS_AT_ONCE):
        own = report.cars.iloc[start : start + ROWS_AT_ONCE]
        theirs = report.rivals.iloc[np.flatnonzero((place >= start) & (place < start + ROWS_AT_ONCE))]
        rivals = defaultdict(list)
        for listing, rival in zip(
            theirs["listing"].tolist(), _cells(theirs, theirs["rival"], named, _RIVAL), strict=True
        ):
            rivals[listing].append(rival)
        for listing, car in zip(own.index.tolist(), _cells(own, own.index, named, _CAR), strict=True):
            yield (*car, rivals.get(listing, ()))


def _cells(
    rows: pd.DataFrame, listings: Any, named: pd.DataFrame, fields: tuple[str, ...]
) -> Iterator[tuple[Any, ...]]:
    columns = (rows[name] if name in rows else named[name].take(listings) for name in fields)
    return zip(*(plain_values(rounded(column)) for column in columns), strict=True)


def _name(year: float | None, make: str | None, model: str | None, variant: str | None) -> str:
    return wording.car_name({"year": year and int(year), "make": make, "model": model, "variant": variant})
