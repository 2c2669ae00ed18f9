"""Every stretch of time in which a listing was on offer at one price, as a frame."""

from datetime import datetime

import numpy as np
import pandas as pd
from sqlalchemy import ColumnElement, Connection

from crawl_assets.listings.price_history import histories
from crawl_assets.listings.queries import changed_when
from crawl_assets.market.filters import Filters
from crawl_assets.market.inventory import read_inventory
from crawl_assets.market.prices import is_real_price
from crawl_assets.market.selection import fields_for, narrowing, passing
from crawl_assets.model import EventKind, Status
from crawl_assets.store.tables import events, listings

OF_THE_CAR = (
    *(
        "vehicle",
        "source",
        "make",
        "model",
        "variant",
        "year",
        "odometer_km",
        "drive",
        "transmission",
        "fuel",
    ),
    *("body", "condition", "written_off", "priced_in", "opening_stock", "first_seen", "last_seen", "status"),
)
_OF_THE_SPELL = ("since", "until", "price", "price_basis", "sold")
# A listing with no other event has had one spell, which its own row tells.
_PLAIN = (EventKind.LISTED, EventKind.MOVED, EventKind.DELISTED)


def read_spells(
    connection: Connection, now: datetime, filters: Filters, since: datetime | None = None
) -> pd.DataFrame:
    """Of the cars that pass, at any source. `until` is null while a spell lasts, and `sold` says that it
    ended in a delisting. `price` is null for POA, a slip, a write-off and another currency than the usual.
    """
    among = narrowing(connection, filters) + ([] if "category" in filters else [listings.c.category == "car"])
    if since:
        among.append(listings.c.ended_at.is_(None) | (listings.c.ended_at >= since))
    wanted = (*OF_THE_CAR, *fields_for(filters), "ended_at", "price_basis")
    inventory = read_inventory(connection, now, only=wanted, among=among)
    cars = passing(inventory, inventory.listings, filters)
    eventful = _eventful(connection, among, pd.Index(cars["listing_id"]))
    plain = cars.assign(
        since=cars["first_seen"], until=cars["ended_at"], sold=cars["status"] == Status.DELISTED
    )
    plain = plain[list(_OF_THE_SPELL)].reset_index(drop=True).drop(eventful.index.unique())
    spells = pd.concat([plain, eventful.astype(plain.dtypes)])
    spells = spells.join(cars[list(OF_THE_CAR)].reset_index(drop=True)).reset_index(names="listing")
    # Nothing reads a disabled source's pages, so its cars are known only until they were last seen.
    is_followed = spells["source"].isin(inventory.sources["source"])
    spells["until"] = spells["until"].fillna(
        spells[["since", "last_seen"]].max(axis="columns").mask(is_followed)
    )
    currency = filters["currency"] if isinstance(filters.get("currency"), str) else inventory.currency
    counts = is_real_price(spells) & ~spells["written_off"] & (spells["priced_in"] == currency)
    return spells.assign(price=spells["price"].where(counts))


def _eventful(connection: Connection, among: list[ColumnElement[bool]], ids: "pd.Index[str]") -> pd.DataFrame:
    """Indexed by each listing's place in `ids`."""
    rows, owners = [], []
    for history in histories(connection, *among, changed_when(events.c.kind.not_in(_PLAIN))):
        for spell, following in zip(history.spells, [*history.spells[1:], None], strict=True):
            if spell.status is Status.LIVE:
                price = None if history.is_slip(spell) else spell.ask.price
                sold = following is not None and following.status is Status.DELISTED
                rows.append((spell.since, spell.until, price, spell.ask.price_basis, sold))
                owners.append(history.listing_id)
    places = ids.get_indexer(pd.Index(owners, dtype="str"))
    return pd.DataFrame(rows, index=places, columns=list(_OF_THE_SPELL)).iloc[np.flatnonzero(places >= 0)]
