"""What another crawler, calling once a day, would have recorded of a practice market."""

import csv
from collections.abc import Iterator
from datetime import timedelta
from math import ceil
from operator import attrgetter
from pathlib import Path

from crawl_assets.practice.cars import PracticeCar
from crawl_assets.practice.web import PracticeWeb

DAY = timedelta(days=1)

_FACTS = (
    *("year", "make", "model", "variant", "odometer_km", "vin", "stock_number", "body", "transmission"),
    *("fuel", "drivetrain", "engine", "colour", "price_basis", "location"),
)


def write_history(web: PracticeWeb, path: Path) -> Path:
    """A file for `yardwatch history import`, from the market's start until the web's present."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(("source", "url", "seen_at", "status", "price", "condition", "currency", *_FACTS))
        for yard in web.market.yards:
            for car in web.market.cars(yard, web.now):
                url, facts = web.car_url(yard, car), attrgetter(*_FACTS)(car)
                writer.writerows(
                    (yard.name, url, *each, "used", "AUD", *facts) for each in _readings(web, car)
                )
    return path


def _readings(web: PracticeWeb, car: PracticeCar) -> Iterator[tuple[str, str, object]]:
    """Each change, and the last sighting."""
    start, said = web.market.start, None
    at = start + DAY * max(ceil((car.arrived_at - start) / DAY), 0)
    while at <= web.now and car.for_sale_at(at):
        says = "reserved" if car.is_reserved_at(at) else "live", car.price_shown_at(at) or "POA"
        if says != said or at + DAY > web.now or not car.for_sale_at(at + DAY):
            yield at.isoformat(), *says
        at, said = at + DAY, says
    if said and at <= web.now:
        yield at.isoformat(), "sold", None
