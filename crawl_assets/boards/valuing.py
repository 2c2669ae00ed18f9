"""Values any cars from the listings that the boards would be built from now."""

from collections.abc import Sequence

from crawl_assets.boards.catalogue import Row
from crawl_assets.boards.frames import plain_rows, rounded
from crawl_assets.boards.snapshot import take_snapshot
from crawl_assets.boards.valuation.evidence import car_frame
from crawl_assets.model import Car
from resources.database import Database
from resources.settings import Settings

MOST_NAMED = 5
COMPARABLE_COLUMNS = ("year", "model", "variant", "odometer_km", "price", "state", "status", "source", "url")


def value_cars(database: Database, settings: Settings, cars: Sequence[Car]) -> list[Row]:
    """A row for each car, in order: its fields, its estimate or why it has none, and the `closest` cars."""
    snapshot = take_snapshot(database, settings.clock.now())
    asked = car_frame(cars)
    if snapshot.currency:
        asked["currency"] = asked["currency"].fillna(snapshot.currency)
    closest = snapshot.valuer.closest(asked, MOST_NAMED)
    named = sorted({listing for each in closest.values() for listing in each})
    details = plain_rows(rounded(snapshot.listings[list(COMPARABLE_COLUMNS)].loc[named]))
    comparables = dict(zip(named, details, strict=True))
    rows = plain_rows(rounded(asked.join(snapshot.valuer.appraise(asked))))
    return [
        row | {"closest": [comparables[listing] for listing in closest.get(number, ())]}
        for number, row in enumerate(rows)
    ]
