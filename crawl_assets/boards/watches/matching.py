"""Which cars for sale pass a watch's filters."""

from datetime import datetime

import pandas as pd
from sqlalchemy import Connection

from crawl_assets.market.filters import Filters
from crawl_assets.market.inventory import Inventory, read_inventory
from crawl_assets.market.prices import is_real_price
from crawl_assets.market.selection import fields_for, passing
from crawl_assets.market.vehicles import CHOOSING, each_car_once

_OF_A_LISTING = ("yard", "source")


class CarsForSale:
    """Each at the listing that speaks for it, as the site's search has them, less those long in doubt."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._listings = inventory.live[CHOOSING][~inventory.live["long_in_doubt"]]
        cars = each_car_once(self._listings)[["price", "vehicle"]]
        self._cars = cars.assign(price=cars["price"].where(is_real_price(cars)))

    def matching(self, filters: Filters) -> pd.DataFrame:
        """A car is at every yard that lists it."""
        yards = {name: wanted for name, wanted in filters.items() if name in _OF_A_LISTING}
        cars = passing(self._inventory, self._cars, {name: filters[name] for name in filters.keys() - yards})
        return cars[cars["vehicle"].isin(passing(self._inventory, self._listings, yards)["vehicle"])]


def count_matches(connection: Connection, filters: Filters, at: datetime) -> int:
    inventory = read_inventory(connection, at, only=[*CHOOSING, *fields_for(filters)])
    return len(CarsForSale(inventory).matching(filters))
