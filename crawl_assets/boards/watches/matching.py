"""Which cars for sale pass a watch's filters."""

from datetime import datetime

import numpy as np
import pandas as pd
from sqlalchemy import Connection

from crawl_assets.boards.filters import CAR_FILTERS
from crawl_assets.boards.inventory import Inventory, read_inventory
from crawl_assets.boards.prices import is_real_price
from crawl_assets.boards.vehicles import CHOOSING, each_car_once
from crawl_assets.boards.watches.saved import Filters


class CarsForSale:
    """Each at its cheapest listing, as the site's search has them."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        cars = each_car_once(inventory.live[CHOOSING])[["price"]]
        self._cars = cars.assign(price=cars["price"].where(is_real_price(cars)))

    def matching(self, filters: Filters) -> pd.DataFrame:
        if {"min_price", "max_price"} & filters.keys():
            filters = {"currency": self._inventory.currency, **filters}
        cars = self._cars
        for each in CAR_FILTERS:
            if each.parameter in filters:
                codes, values = self._inventory.widened(cars, each.field)[each.field].factorize()
                passes = [each.passes(value, filters[each.parameter]) for value in values]
                cars = cars[np.array([*passes, False])[codes]]
        return cars


def count_matches(connection: Connection, filters: Filters, at: datetime) -> int:
    fields = [*CHOOSING, *(each.field for each in CAR_FILTERS if each.parameter in filters)]
    return len(CarsForSale(read_inventory(connection, at, only=fields)).matching(filters))
