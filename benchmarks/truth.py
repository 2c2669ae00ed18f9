"""What a crawler should have found on the practice web."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from crawl_assets.practice.cars import PracticeCar
from crawl_assets.practice.market import Market
from crawl_assets.practice.web import PracticeWeb

_CARS_SAMPLED = 20_000


class Score(NamedTuple):
    right: int
    cars: int  # that are for sale, or were reported to be

    @property
    def perfect(self) -> bool:
        return self.right == self.cars

    def __str__(self) -> str:
        return f"{self.right:,} of {self.cars:,}"


def moment_when_changed(market: Market, share: float) -> datetime:
    """When that share of the cars has arrived, sold, been cut or been reserved since the start."""
    yards = market.yards[: max(_CARS_SAMPLED // market.yards[0].size, 1)]
    soon = market.start + timedelta(days=1)
    changes = sorted(
        change
        for yard in yards
        for car in market.cars(yard, soon)
        if (change := car.last_changed(soon)) > market.start
    )
    return [*changes, soon][min(round(share * sum(yard.size for yard in yards)), len(changes))]


def score(web: PracticeWeb, rows: Iterable[Mapping[str, Any]], last_read: datetime | None = None) -> Score:
    """Compares the cars that a crawler has for sale with those that are.

    With `last_read`, a car may be as it was then if its site's index gives no sign of the change.
    """
    found = {row["url"]: row for row in rows}
    right = cars = 0
    for yard in web.market.yards:
        for car in web.market.cars(yard, web.now):
            moments = [web.now]
            known = last_read and car.for_sale_at(last_read)
            if (
                known
                and not yard.has_lastmod
                and (car.for_sale_at(web.now) or not yard.sold_urls_leave_index)
            ):
                moments.append(last_read)
            row = found.pop(web.car_url(yard, car), None)
            if row or car.for_sale_at(web.now):
                cars += 1
                right += row is not None and any(_describes(row, car, moment) for moment in moments)
    return Score(right, cars + len(found))


def _describes(row: Mapping[str, Any], car: PracticeCar, moment: datetime) -> bool:
    title = row.get("title") or f"{row['year']} {row['make']} {row['model']}"
    return (
        car.for_sale_at(moment)
        and all(word.casefold() in title.casefold() for word in (str(car.year), car.make, car.model))
        and (row["price"], row["odometer_km"]) == (car.price_at(moment), car.odometer_km)
        and row["stock_number"] == car.stock_number
    )
