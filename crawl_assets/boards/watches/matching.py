"""Which cars for sale pass a watch's filters."""

from datetime import datetime

import pandas as pd
from sqlalchemy import Connection

from crawl_assets.market.filters import Filters
from crawl_assets.market.inventory import Inventory, read_inventory
from crawl_assets.market.prices import is_real_price
from crawl_assets.market.selection import fields_for, passing
from crawl_assets.market.vehicles import CHOOSING, each_car_once


class CarsForSale:
    """Each at its cheapest listing, as the site's search has them."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        cars = each_car_once(inventory.live[CHOOSING])[["price"]]
        self._cars = cars.assign(price=cars["price"].where(is_real_price(cars)))

    def matching(self, filters: Filters) -> pd.DataFrame:
        return passing(self._inventory, self._cars, filters)


def count_matches(connection: Connection, filters: Filters, at: datetime) -> int:
    inventory = read_inventory(connection, at, only=[*CHOOSING, *fields_for(filters)])
    return len(CarsForSale(inventory).matching(filters))
