"""The listings as they stood at a past moment."""

from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Select, case, literal, null

from crawl_assets.listings.price_history import histories
from crawl_assets.listings.queries import SURVIVOR, changed_when, select_events
from crawl_assets.model import EventKind, Status
from crawl_assets.store.tables import Moment, events, listings


def as_at(query: Select[Any], at: datetime) -> Select[Any]:
    """The listings that had begun, less what we learnt later without an event. `undone` has the rest."""
    in_doubt = listings.c.doubt_since <= at
    as_then = {
        **{
            each.name: case((each < at, each), else_=literal(at, Moment))
            for each in listings.c["last_seen", "last_read_at"]
        },
        "doubt": case((in_doubt, listings.c.doubt)),
        "doubt_since": case((in_doubt, listings.c.doubt_since)),
        "reserved": case(
            (listings.c.reserved & (listings.c.last_read_at > at), null()), else_=listings.c.reserved
        ),
    }
    query = query.where(listings.c.first_seen <= at)
    columns = (as_then.get(name, each).label(name) for name, each in query.selected_columns.items())
    return query.with_only_columns(*columns)


def undone(connection: Connection, at: datetime) -> dict[str, dict[str, Any]]:
    """By listing id, the fields that events have changed since, as they were."""
    as_they_were = {}
    for history in histories(connection, listings.c.first_seen <= at, changed_when(events.c.at > at)):
        spell = history.at(at) or history.spells[0]
        fields = {name: getattr(spell.ask, name) for name in ("price", "price_basis", "currency", "poa")}
        fields["status"] = spell.status.value
        fields["ended_at"] = None if spell.status is Status.LIVE else spell.since
        if spell is not history.spells[-1]:
            fields["ended_because"] = None
        if spell.ask.price != history.spells[-1].ask.price:
            fields["price_excl_charges"] = None
        as_they_were[history.listing_id] = fields
    moves = select_events().where(events.c.kind == EventKind.MOVED, events.c.at > at)
    for listing_id, url in reversed(
        connection.execute(moves.with_only_columns(SURVIVOR, events.c.previous_url)).all()
    ):
        if url and listing_id in as_they_were:
            as_they_were[listing_id]["url"] = url
    return as_they_were
