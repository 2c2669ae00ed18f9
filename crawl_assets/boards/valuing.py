"""Values any cars from the listings that the boards would be built from now."""

from collections.abc import Sequence

from crawl_assets.boards.building import Row, plain_rows, rounded
from crawl_assets.boards.snapshot import take_snapshot
from crawl_assets.boards.valuation.valuer import car_frame, usual_currency
from crawl_assets.model import Car
from resources.database import Database
from resources.settings import Settings


def value_cars(database: Database, settings: Settings, cars: Sequence[Car]) -> list[Row]:
    """A row for each car, in order: its own fields, and its estimate or a note on why it has none."""
    snapshot = take_snapshot(database, settings.clock.now())
    asked = car_frame(cars)
    if usual := usual_currency(snapshot.listings):
        asked["currency"] = asked["currency"].fillna(usual)
    return list(plain_rows(rounded(asked.join(snapshot.valuer.appraise(asked)))))
