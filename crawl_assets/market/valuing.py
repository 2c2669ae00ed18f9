"""Values any cars, or a source's, from the listings that the boards would be built from now."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from crawl_assets.market.frames import Row, plain_rows
from crawl_assets.market.inventory import Inventory, read_inventory
from crawl_assets.market.pricing_report import pricing_report
from crawl_assets.market.valuation.comparables import closest_of
from crawl_assets.market.valuation.evidence import VALUED_FROM, car_frame
from crawl_assets.market.valuation.valuer import Valuer
from crawl_assets.model import Car
from crawl_assets.sources.queries import get_source
from resources.database import Database
from resources.errors import BadInput
from resources.settings import Settings

_CAR = ("year", "make", "model", "variant", "odometer_km", "price")
_COMPARABLE = ("year", "model", "variant", "odometer_km", "price", "adjusted", "differs", "state")
_LISTED = ("listing_id", "stock_number", "vin", *_CAR, "currency", "url")
REPORT_COLUMNS = (
    *(*_LISTED, "days_listed", "at_least", "estimate", "low", "high", "comparables"),
    *("gap", "gap_percent", "rating", "note", "cheaper_rivals", "rivals"),
)


def value_cars(database: Database, settings: Settings, cars: Sequence[Car]) -> list[Row]:
    """A row for each car, in order: its fields, its estimate or why it has none, and the `closest` cars."""
    with database.read() as connection:
        inventory = read_inventory(connection, settings.clock.now(), only=VALUED_FROM)
    asked = car_frame(cars)
    if inventory.currency:
        asked["currency"] = asked["currency"].fillna(inventory.currency)
    appraisals = Valuer(inventory.listings).appraise(asked)
    closest = _others(closest_of(appraisals).set_index("comparable"), inventory, "status")
    return [row | {"closest": closest[n]} for n, row in enumerate(plain_rows(asked.join(appraisals)))]


def value_source(database: Database, settings: Settings, key: str) -> tuple[list[Row], list[Row]]:
    """Its cars with their `rivals`, the most overpriced first; and its figures, and then the market's."""
    with database.read() as connection:
        source = get_source(connection, key)
        if not source.enabled:
            raise BadInput(f"{source.key} is disabled, so its cars are not valued. Enable it first.")
        also = ("first_seen", "opening_stock", "reserved")
        inventory = read_inventory(connection, settings.clock.now(), only=(*VALUED_FROM, *also))
    appraisals = Valuer(inventory.listings).appraise_first(len(inventory.live))
    report = pricing_report(inventory, appraisals, source.key)
    rivals = _others(report.rivals.set_index("rival"), inventory, "distance_km")
    cars = inventory.widened(report.cars, *_LISTED).join(appraisals["comparables"])
    rows = [row | {"rivals": rivals[label]} for label, row in zip(cars.index, plain_rows(cars), strict=True)]
    return rows, list(plain_rows(pd.concat([report.yards, report.market.to_frame().T])))


def _others(pairs: pd.DataFrame, inventory: Inventory, also: str) -> defaultdict[int, list[Row]]:
    """By each `listing`, the listings that index its rows."""
    shown = [*_COMPARABLE, also, "source", "url"]
    pairs = inventory.widened(pairs, *shown).assign(differs=pairs["differs"].replace("", None))
    others = defaultdict(list)
    for listing, other in zip(pairs["listing"], plain_rows(pairs[shown]), strict=True):
        others[listing].append(other)
    return others
