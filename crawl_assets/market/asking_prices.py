"""What many listings asked and when, as frames.

Most listings have a simple story: listed, cut a few times, gone. Those are read straight from their events,
which is ten times quicker. Every other goes through `histories`, and a test holds the two to one answer.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import pandas as pd
from sqlalchemy import ColumnElement, Connection, Select, select

from crawl_assets.listings.asks import STAND_IN_RATIO
from crawl_assets.listings.price_history import History, histories
from crawl_assets.market.frames import in_parts
from crawl_assets.market.prices import is_real_price
from crawl_assets.market.query_frames import read_frame
from crawl_assets.model import EventKind, Status
from crawl_assets.store.tables import events, listings

ASKED_FROM = ("listing_id", "status", "first_seen", "ended_at", "price", "price_basis", "currency")

_IN_THE_LISTING = (EventKind.LISTED, EventKind.MOVED, EventKind.DELISTED, EventKind.LAPSED)
_TIME = "datetime64[us, UTC]"
_SPELL = {"listing": "int64", "since": _TIME, "until": _TIME, "price": "float64"}
_SPELL |= {"price_basis": "str", "sold": "bool"}
_CHANGE = {"listing": "int64", "at": _TIME, "previous_price": "float64", "price": "float64"}


@dataclass(frozen=True)
class AskingPrices:
    """Both are by `listing`, which is a place among the cars given, and then oldest first."""

    # On offer at one price, which is null for POA or a slip. `until` is null while it lasts, and `sold` says
    # that it ended in a delisting. A car that we lost sight of and found again was on offer in between.
    spells: pd.DataFrame
    changes: pd.DataFrame  # the seller's real cuts and rises


def read_asking_prices(
    connection: Connection, cars: pd.DataFrame, among: Sequence[ColumnElement[bool]], now: datetime
) -> AskingPrices:
    """`among` are conditions on `listings` that all of `cars` meet. Give none for most of a store."""
    cars = cars[list(ASKED_FROM)].reset_index(drop=True)
    happened = read_frame(connection, _events(among))
    places = pd.Index(cars["listing_id"]).get_indexer(pd.Index(happened.pop("listing_id")))
    happened = happened.assign(listing=places)[places >= 0].sort_values(["listing", "at"], ignore_index=True)
    is_complex = cars.index.isin(happened["listing"][~_is_simple(happened, cars, now)])
    survivors = select(listings.c.merged_into).where(listings.c.merged_into.is_not(None))
    is_complex |= cars["listing_id"].isin(connection.scalars(survivors).all()).to_numpy()
    changes = happened[~is_complex[happened["listing"]]]
    more_spells: list[tuple[Any, ...]] = []
    more_changes: list[tuple[Any, ...]] = []
    for part in in_parts(cars[is_complex]):
        place_of = dict(zip(part["listing_id"], part.index, strict=True))
        for history in histories(connection, listings.c.id.in_(list(place_of))):
            place = place_of[history.listing_id]
            more_spells += [(place, *each) for each in _spells_in(history)]
            more_changes += [
                (place, each.at, each.previous_price, each.price) for each in history.changes(now)
            ]
    return AskingPrices(
        _together(_simple_spells(cars[~is_complex], changes), more_spells, _SPELL),
        _together(changes, more_changes, _CHANGE),
    )


def _events(among: Sequence[ColumnElement[bool]]) -> Select[Any]:
    """Those that a listing's own row does not tell of."""
    query = select(
        *events.c["listing_id", "kind", "at", "previous_price", "price", "price_basis", "currency"]
    )
    chosen = [events.c.listing_id.in_(select(listings.c.id).where(*among))] if among else []
    return query.where(events.c.kind.not_in(_IN_THE_LISTING), *chosen)


def _is_simple(happened: pd.DataFrame, cars: pd.DataFrame, now: datetime) -> "pd.Series[bool]":
    """A modest change of price on the same terms, from the price before it to the price after it."""
    car = cars.drop(columns="listing_id").take(happened["listing"].to_numpy()).reset_index(drop=True)
    steps = happened[["at", "previous_price", "price"]].groupby(happened["listing"])
    before, after = steps.shift(), steps.shift(-1)
    ratio = happened["price"] / happened["previous_price"]
    same_basis, same_currency = (
        happened[name].isna() | (happened[name] == car[name]) for name in ("price_basis", "currency")
    )
    return (
        (happened["kind"] == EventKind.PRICE_CHANGED)
        & (same_basis & same_currency)
        & (is_real_price(happened) & is_real_price(happened, "previous_price"))
        & (ratio.between(1 / STAND_IN_RATIO, STAND_IN_RATIO, inclusive="neither") & (ratio != 1))
        & (happened["price"] == after["previous_price"].fillna(car["price"]))
        & (happened["price"] != before["previous_price"])  # a return may be a flap
        & (happened["at"] > before["at"].fillna(car["first_seen"]))
        & (happened["at"] <= car["ended_at"].fillna(now))
    )


def _simple_spells(cars: pd.DataFrame, changes: pd.DataFrame) -> pd.DataFrame:
    """Each change ends a spell, and the listing's own row tells of its last."""
    cut_short = changes[["listing"]].assign(until=changes["at"], price=changes["previous_price"], sold=False)
    last = cars[["price"]].assign(
        listing=cars.index, until=cars["ended_at"], sold=cars["status"] == Status.DELISTED
    )
    spells = pd.concat([cut_short, last]).sort_values("listing", kind="stable", ignore_index=True)
    spells = spells.join(cars[["first_seen", "price_basis"]], on="listing")
    return spells.assign(since=spells.groupby("listing")["until"].shift().fillna(spells["first_seen"]))


def _spells_in(history: History) -> list[tuple[Any, ...]]:
    known = [each for each in history.spells if each.status is not Status.LAPSED]
    return [
        (
            spell.since,
            following.since if following else spell.until,
            None if history.is_slip(spell) else spell.ask.price,
            spell.ask.price_basis,
            following is not None and following.status is Status.DELISTED,
        )
        for spell, following in zip(known, [*known[1:], None], strict=False)
        if spell.status is Status.LIVE
    ]


def _together(simple: pd.DataFrame, others: list[tuple[Any, ...]], types: dict[str, str]) -> pd.DataFrame:
    parts = [simple[list(types)], pd.DataFrame(others, columns=list(types))]
    whole = pd.concat([part.astype(types) for part in parts])
    return whole.sort_values("listing", kind="stable", ignore_index=True)
