"""Everything that the boards need from the database, read at one moment."""

from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from functools import cached_property
from typing import Any

import pandas as pd
from sqlalchemy import ColumnElement, Connection, Select, select

from crawl_assets.boards.catalogue import ARRIVALS_WINDOW, TURNOVER_WINDOW
from crawl_assets.listings.queries import SURVIVOR
from crawl_assets.market import vehicles
from crawl_assets.market.asking_prices import read_asking_prices
from crawl_assets.market.inventory import Inventory, is_current, read_inventory
from crawl_assets.market.model_trends import INDEX_WINDOW, ModelTrends, model_trends
from crawl_assets.market.query_frames import read_frame
from crawl_assets.market.spells import OF_THE_CAR, Offers, offers_of, on_offer_since
from crawl_assets.market.trend import period_starts
from crawl_assets.market.valuation.valuer import Valuer
from crawl_assets.market.windows import HISTORY_WINDOW
from crawl_assets.model import EventKind, Status
from crawl_assets.store.tables import events, listings, sources
from resources.database import Database

# Only shown or compared, and of few values: a code for each row takes less room than its text.
_CODED = (
    *("status", "body", "transmission", "fuel", "drivetrain", "drive", "colour", "location"),
    *("source_name", "evidence"),
)


@dataclass(frozen=True)
class Snapshot(Inventory):
    """Its listings also have `evidence`, `last_alive_at` and `relisted`, from their events."""

    price_changes: pd.DataFrame  # real ones, oldest first; `listing` is an index of `listings`
    offers: Offers  # in `weeks`
    weeks: pd.DatetimeIndex  # when each week of the price index begins

    @cached_property
    def cars(self) -> pd.DataFrame:
        return vehicles.fates(self.listings)

    @cached_property
    def for_sale(self) -> pd.DataFrame:
        return vehicles.for_sale(self.live, self.at)

    @cached_property
    def model_trends(self) -> ModelTrends:
        return model_trends(self.offers, self.weeks, self.at - TURNOVER_WINDOW)

    @cached_property
    def valuer(self) -> Valuer:
        return Valuer(self.listings)

    @cached_property
    def appraisals(self) -> pd.DataFrame:
        """An estimate for each live listing, made without its own car's price."""
        return self.valuer.appraise_first(len(self.live))


def take_snapshot(database: Database, at: datetime, zone: tzinfo = UTC) -> Snapshot:
    weeks = period_starts(at - INDEX_WINDOW, "week", at, zone)
    with database.read() as connection:
        inventory = read_inventory(connection, at)
        cars = inventory.listings
        ids = pd.Index(cars["listing_id"])

        def read_events(kind: EventKind, *columns: str, within: ColumnElement[bool]) -> pd.DataFrame:
            found = read_frame(connection, _events(kind, columns).where(within))
            found["listing"] = ids.get_indexer(pd.Index(found.pop("listing_id")))
            return found[found["listing"] >= 0]

        recent, this_week = (events.c.at >= at - window for window in (HISTORY_WINDOW, ARRIVALS_WINDOW))
        delistings = read_events(EventKind.DELISTED, "evidence", "last_alive_at", within=recent)
        returns = read_events(EventKind.RELISTED, within=this_week)
        offers = _offers(connection, inventory, weeks[0])
    latest = delistings.drop_duplicates("listing", keep="last").set_index("listing")
    cars[["evidence", "last_alive_at"]] = latest[["evidence", "last_alive_at"]].reindex(cars.index)
    delisted = cars["status"] == Status.DELISTED
    cars["last_alive_at"] = cars["last_alive_at"].where(delisted).fillna(cars["last_seen"])
    cars["relisted"] = cars.index.isin(returns["listing"])
    for name in _CODED:
        cars[name] = cars[name].astype("category")
    changes = offers.changes[offers.changes["listing"] < len(cars)]
    return Snapshot(at, inventory.currency, inventory.sources, cars, changes, offers, weeks)


def _offers(connection: Connection, inventory: Inventory, since: datetime) -> Offers:
    """Of the inventory's listings in their order, and then of older ones and disabled sources'."""
    at = inventory.at
    among = [listings.c.category == "car", on_offer_since(since), ~sources.c.enabled | ~is_current(at)]
    others = read_inventory(connection, at, OF_THE_CAR, among)
    cars = pd.concat([each.listings[[*OF_THE_CAR, "vehicle_id"]] for each in (inventory, others)])
    cars = cars.assign(vehicle=cars.pop("vehicle_id").factorize()[0], priced=True)
    prices = read_asking_prices(connection, cars, [], at)
    return offers_of(connection, cars, prices, inventory.sources["source"], at)


def _events(kind: EventKind, columns: tuple[str, ...]) -> Select[Any]:
    return (
        select(SURVIVOR.label("listing_id"), *(events.c[name] for name in columns))
        .join_from(events, listings, events.c.listing_id == listings.c.id)
        .where(events.c.kind == kind)
        .order_by(events.c.at, events.c.id)
    )
