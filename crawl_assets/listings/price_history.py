"""Each listing's asking prices over time, and its real cuts and rises, rebuilt from its events."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from crawl_assets.listings.asks import (
    PriceChange,
    are_a_slip_apart,
    classify,
    continues,
    is_placeholder,
    real_changes,
)
from crawl_assets.listings.queries import SURVIVOR
from crawl_assets.model import Ask, EventKind, Status
from crawl_assets.store.tables import events, listings

_ENDINGS = {EventKind.DELISTED: Status.DELISTED, EventKind.LAPSED: Status.LAPSED}
_BEGINNINGS = (EventKind.LISTED, EventKind.RELISTED)
_TERMS = ("price", "price_basis", "currency", "poa")


@dataclass(frozen=True, slots=True)
class Spell:
    """A stretch of time in which a listing's status and asking price stood still."""

    status: Status
    ask: Ask
    until: datetime | None = None  # None while it lasts
    corrected: bool = False  # it began with a change in our own reading, or one that we cannot account for
    new_terms: bool = False  # it began with other terms, although the last ones may not be on record

    @property
    def since(self) -> datetime:
        return self.ask.since


@dataclass(frozen=True, slots=True)
class History:
    listing_id: str
    spells: list[Spell]  # oldest first, with no gaps

    def at(self, moment: datetime) -> Spell | None:
        """None before the listing began."""
        return next((each for each in reversed(self.spells) if each.since <= moment), None)

    def changes(self, now: datetime) -> list[PriceChange]:
        """The seller's cuts and rises up to `now`. Figures from before a correction of ours prove none."""
        asks: list[Ask] = []
        for spell in self.spells:
            if spell.since > now:
                break
            seems_a_change = (
                spell.new_terms and asks and classify(asks, spell.ask)[0] is EventKind.PRICE_CHANGED
            )
            if spell.corrected or seems_a_change:
                asks = [spell.ask]
            elif not asks or not continues(asks[-1], spell.ask):
                asks.append(spell.ask)
        return real_changes(asks, now)

    def is_slip(self, spell: Spell) -> bool:
        """A stand-in, or a slip away from at least half of its prices. Leave it out of statistics."""
        if (price := spell.ask.price) is None or is_placeholder(price):
            return price is not None
        prices = [
            each.ask.price for each in self.spells if each.ask.price and not is_placeholder(each.ask.price)
        ]
        return 2 * sum(are_a_slip_apart(price, each) for each in prices) >= len(prices)


def histories(connection: Connection, *conditions: ColumnElement[bool]) -> Iterator[History]:
    """By listing id, streamed. `conditions` are on `listings`; merged listings' events go to the survivor."""
    survivor = listings.alias("survivor")
    query = (
        select(
            survivor.c.id,
            *(events.c[name] for name in ("kind", "at", "pass_id", "previous_price", *_TERMS)),
            survivor.c.last_read_at,
            *(survivor.c[name].label(f"last_{name}") for name in _TERMS),
        )
        .join_from(events, listings, listings.c.id == events.c.listing_id)
        .join(survivor, survivor.c.id == SURVIVOR)
        .order_by(survivor.c.id, events.c.id)
    )
    if conditions:
        chosen = select(select(listings.c.id).where(*conditions).cte())  # so that its values are sent once
        # By the events' own listing, and not by `SURVIVOR`, so that indexes serve.
        is_own = listings.c.id.in_(chosen) & listings.c.merged_into.is_(None)
        theirs = select(listings.c.id).where(is_own | listings.c.merged_into.in_(chosen)).correlate(None)
        query = query.where(events.c.listing_id.in_(theirs))
    rows = connection.execute(query.execution_options(yield_per=5000))
    for listing_id, happened in groupby(rows, key=lambda row: row.id):
        yield History(listing_id, _spells(list(happened)))


def _spells(happened: list[Any]) -> list[Spell]:
    spells: list[Spell] = []
    status = Status.LIVE
    for at, event in _in_time_order(happened):
        status = Status.LIVE if event.kind in _BEGINNINGS else _ENDINGS.get(event.kind, status)
        ask = Ask(at, event.price, event.price_basis, event.currency, event.poa)
        ours = event.kind == EventKind.CORRECTED and event.previous_price is not None
        _extend(spells, Spell(status, ask, corrected=ours, new_terms=event.kind == EventKind.TERMS_CHANGED))
    # Events from the first store format hold no terms, and none was written when only those changed.
    last = happened[-1]
    since = spells[-1].since if status is not Status.LIVE else max(last.last_read_at, spells[-1].since)
    ask = Ask(since, last.last_price, last.last_price_basis, last.last_currency, last.last_poa)
    _extend(spells, Spell(status, ask, corrected=ask.price not in (None, spells[-1].ask.price)))
    return spells


def _in_time_order(happened: list[Any]) -> list[tuple[datetime, Any]]:
    """No event is later than one that a pass wrote after it, whatever a wrong clock stamped on it."""
    timed, latest = [], max(each.at for each in happened)
    for event in reversed(happened):
        timed.append((at := min(event.at, latest), event))
        if event.pass_id is not None:
            latest = at
    timed.reverse()
    return sorted(timed, key=lambda each: each[0])


def _extend(spells: list[Spell], new: Spell) -> None:
    last = spells[-1] if spells else None
    if last and last.since == new.since:
        spells[-2:] = [replace(each, until=None) for each in spells[-2:-1]]
        corrected, new_terms = new.corrected or last.corrected, new.new_terms or last.new_terms
        _extend(spells, replace(new, corrected=corrected, new_terms=new_terms))
    elif last and last.status is new.status and continues(last.ask, new.ask):
        spells[-1] = replace(last, ask=replace(new.ask, since=last.since))
    else:
        spells[-1:] = [replace(last, until=new.since), new] if last else [new]
