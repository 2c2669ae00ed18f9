"""Prints how often Yardwatch and extruct read each field of labelled pages rightly, and our cost.

    python -m benchmarks.accuracy [FOLDER...]

A folder holds saved pages and a manifest.jsonl, as docs/reading.md describes.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import process_time
from typing import Any

import extruct
from w3lib.encoding import html_to_unicode

from crawl_assets.pages.reader import read_page
from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.distances import KM_IN
from crawl_assets.vocabulary.values import value_of
from tests.pages.labelled import FIELDS, MAIN_FIELDS, LabelledPage, labelled_pages

SAVED_PAGES = Path(__file__).parents[2] / "shared" / "data" / "pages"

Values = dict[str, Any]


def by_yardwatch(page: LabelledPage) -> tuple[str, Values]:
    reading = read_page(page.file.read_bytes(), page.url)
    return reading.verdict, {field: getattr(reading.car, field, None) for field in FIELDS}


def first_page_costs(pages: list[LabelledPage]) -> list[float]:
    """One car's page from each site, before any other of that site has been read."""
    firsts = {page.file.name.rpartition("-")[0]: page for page in reversed(pages) if page.kind == "vehicle"}
    costs = []
    for page in firsts.values():
        body, started = page.file.read_bytes(), process_time()
        read_page(body, page.url)
        costs.append(1000 * (process_time() - started))
    return costs


def by_extruct(page: LabelledPage) -> tuple[str, Values]:
    """A page is a car when its JSON-LD or microdata has one. Its values get our spelling."""
    html = html_to_unicode(None, page.file.read_bytes())[1].encode()
    data = extruct.extract(html, syntaxes=["json-ld", "microdata"], uniform=True, errors="ignore")
    items = [item for item in _objects(data) if "offers" in item or "mileageFromOdometer" in item]
    cars = [item for item in items if any(kind in str(item.get("@type")) for kind in ("Car", "Vehicle"))]
    products = [item for item in items if "Product" in str(item.get("@type"))]
    if len(cars or products) != 1:
        return "not_vehicle", dict.fromkeys(FIELDS)
    car = (products[0] if len(products) == 1 else {}) | (cars or products)[0]
    offer = next(_objects(car.get("offers")), {})
    make = normalise.make(_plain(car.get("brand") or car.get("manufacturer")))
    dates = ("vehicleModelDate", "modelDate", "productionDate", "dateVehicleFirstRegistered")
    sold = any(word in str(offer.get("availability")) for word in ("SoldOut", "OutOfStock"))
    return "sold" if sold else "vehicle", {
        "year": next((year for key in dates if (year := normalise.year(car.get(key)))), None),
        "make": make,
        "model": normalise.model(make, _plain(car.get("model"))),
        "price": value_of("price", str(offer.get("price")))[1],
        "odometer_km": _kilometres(car.get("mileageFromOdometer"), offer.get("priceCurrency")),
        "currency": offer.get("priceCurrency"),
        "vin": normalise.vin(car.get("vehicleIdentificationNumber")),
        "stock_number": normalise.stock_number(car.get("sku")),
    }


def _objects(value: object) -> Iterator[Values]:
    if isinstance(value, dict):
        yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _objects(each)


def _plain(value: object) -> object:
    return value.get("name", value.get("value")) if isinstance(value, dict) else value


def _kilometres(quantity: object, currency: object) -> int | None:
    distance = value_of("odometer", str(_plain(quantity)))[1]
    code = str(quantity.get("unitCode") or quantity.get("unitText")) if isinstance(quantity, dict) else ""
    local = "miles" if currency in ("USD", "GBP") else "km"
    return distance and round(distance.number * KM_IN[distance.unit or value_of("unit", code)[1] or local])


def score(pages: list[LabelledPage], results: list[tuple[str, Values]]) -> dict[str, str]:
    right: Counter[str] = Counter()
    wrong: Counter[str] = Counter()
    stated: Counter[str] = Counter()
    for page, (verdict, values) in zip(pages, results, strict=True):
        stated["verdict"] += 1
        (right if verdict == page.verdict else wrong)["verdict"] += 1
        if page.verdict != "vehicle":
            continue
        stated["all five"] += 1
        right["all five"] += all(page.is_right(field, values[field]) for field in MAIN_FIELDS)
        for field in FIELDS:
            on_page = page.right_values[field] != [None]
            stated[field] += on_page
            right[field] += on_page and page.is_right(field, values[field])
            wrong[field] += values[field] is not None and not page.is_right(field, values[field])
    return {
        row: f"{right[row]} of {stated[row]}" + (f", {wrong[row]} wrong" if wrong[row] else "")
        for row in (*FIELDS, "all five", "verdict")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Accuracy by field, beside extruct's.")
    parser.add_argument("folders", nargs="*", type=Path, default=[SAVED_PAGES])
    folders = parser.parse_args().folders
    if missing := [folder for folder in folders if not (folder / "manifest.jsonl").is_file()]:
        parser.error(f"{missing[0]} has no manifest.jsonl")
    pages = [page for folder in folders for page in labelled_pages(folder) if page.file.suffix == ".html"]
    costs = first_page_costs(pages)
    ours, theirs = (score(pages, list(map(read, pages))) for read in (by_yardwatch, by_extruct))
    print(f"{'':14}{'Yardwatch':22}extruct")
    for row in ours:
        print(f"{row:14}{ours[row]:22}{theirs[row]}")
    print(f"\nCPU ms, a first page: median {median(costs):.1f}, from {min(costs):.1f} to {max(costs):.1f}")


if __name__ == "__main__":
    main()
