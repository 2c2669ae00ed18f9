"""Values any cars from the listings that the boards would be built from now."""

from collections.abc import Sequence

from crawl_assets.market.frames import Row, plain_rows
from crawl_assets.market.inventory import read_inventory
from crawl_assets.market.valuation.evidence import VALUED_FROM, car_frame
from crawl_assets.market.valuation.valuer import Valuer
from crawl_assets.model import Car
from resources.database import Database
from resources.settings import Settings

COMPARABLE_COLUMNS = ("year", "model", "variant", "odometer_km", "price", "state", "status", "source", "url")


def value_cars(database: Database, settings: Settings, cars: Sequence[Car]) -> list[Row]:
    """A row for each car, in order: its fields, its estimate or why it has none, and the `closest` cars."""
    with database.read() as connection:
        inventory = read_inventory(connection, settings.clock.now(), only=(*VALUED_FROM, *COMPARABLE_COLUMNS))
    valuer, asked = Valuer(inventory.listings), car_frame(cars)
    if inventory.currency:
        asked["currency"] = asked["currency"].fillna(inventory.currency)
    closest = valuer.closest(asked)
    named = sorted({listing for each in closest.values() for listing in each})
    details = plain_rows(inventory.listings[list(COMPARABLE_COLUMNS)].loc[named])
    comparables = dict(zip(named, details, strict=True))
    rows = plain_rows(asked.join(valuer.appraise(asked)))
    return [
        row | {"closest": [comparables[listing] for listing in closest.get(number, ())]}
        for number, row in enumerate(rows)
    ]
