"""Bytes to a verdict and a car."""

import json
import re

from w3lib.encoding import html_to_unicode

from crawl_assets.model import Car, PageKind, Reading, Verdict
from crawl_assets.pages import normalise

_JSON_LD = re.compile(r"ld\+json[^>]{0,200}>([^<]*)")


def read_page(body: bytes, url: str | None = None, charset: str | None = None) -> Reading:
    html = html_to_unicode(f"charset={charset}" if charset else None, body)[1]
    cars = []
    for block in _JSON_LD.findall(html):
        try:
            data = json.loads(block, strict=False)
            for item in data if isinstance(data, list) else data.get("@graph", [data]):
                if "offers" in item and re.search("Car|Vehicle", str(item.get("@type"))):
                    brand = item.get("brand")
                    make = normalise.make(brand.get("name") if isinstance(brand, dict) else brand)
                    odometer = item.get("mileageFromOdometer", {}).get("value")
                    price = item["offers"].get("price")
                    cars.append(
                        Car(
                            year=normalise.year(item.get("vehicleModelDate")),
                            make=make,
                            model=normalise.model(make, item.get("model")),
                            price=int(float(price)) if price else None,
                            odometer_km=int(odometer) if odometer else None,
                            vin=normalise.vin(item.get("vehicleIdentificationNumber")),
                            stock_number=normalise.stock_number(item.get("sku")),
                        )
                    )
        except (ValueError, AttributeError, TypeError, RecursionError):
            continue
    if len(cars) == 1:
        return Reading(Verdict.VEHICLE, cars[0])
    kind = PageKind.STOCK_LIST if cars else PageKind.OTHER
    return Reading(Verdict.NOT_VEHICLE, kind=kind, evidence=f"{len(cars)} cars in JSON-LD")
