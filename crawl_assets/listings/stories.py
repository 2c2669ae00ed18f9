"""The story of a listing, a vehicle or a source: every change with its evidence, and where things stand."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

from sqlalchemy import Connection, Row, func, or_, select

from crawl_assets.cadence import HOLD_AT_LEAST
from crawl_assets.listings.evidence import Evidence, Shelf
from crawl_assets.listings.lookup import find_listings, find_pages, source_at, source_named, tidied
from crawl_assets.listings.queries import select_events
from crawl_assets.model import EventKind, SourceKind, Status
from crawl_assets.store.tables import events, listings, pages, traversals
from crawl_assets.store.views import is_unreadable
from resources.errors import BadInput


@dataclass(frozen=True, slots=True)
class Entry:
    at: datetime
    source: str
    url: str | None
    kind: str  # an event's kind, or "traversal", "held", "in_doubt", "looks_gone", "last_read" or "last_try"
    evidence: str
    price: int | None = None
    corroboration: str | None = None
    saved_page: str | None = None


@dataclass(frozen=True, slots=True)
class Story:
    title: str
    standing: str
    entries: list[Entry]


def stories(connection: Connection, evidence: Evidence, subject: str) -> list[Story]:
    """`subject` is a source's key, a URL, a VIN, a stock number, or a listing's or vehicle's id."""
    subject = tidied(subject)
    if source := source_named(connection, subject):
        return [_source_story(connection, evidence, source)]
    if found := find_listings(connection, subject):
        return [_listing_story(connection, evidence, listing) for listing in found]
    if source := source_at(connection, subject):
        return [_source_story(connection, evidence, source)]
    if unlisted := find_pages(connection, subject):
        return [_page_story(evidence, page) for page in unlisted]
    raise BadInput(f"No source, listing or VIN matches {subject!r}.")


def story_lines(story: Story, zone: tzinfo) -> list[str]:
    lines = [story.title, story.standing]
    for entry in story.entries:
        price = (
            f" ({entry.price:,})" if entry.price and entry.kind in ("listed", "relisted", "last_read") else ""
        )
        lines.append(
            f"  {entry.at.astimezone(zone):%Y-%m-%d %H:%M %Z}  {entry.kind:<13}  {entry.evidence}{price}"
        )
        details = {
            "at": entry.url if entry.url and not story.title.endswith(entry.url) else None,
            "corroboration": entry.corroboration,
            "saved page": entry.saved_page,
        }
        lines += [f"{'':40}{label}: {text}" for label, text in details.items() if text]
    return lines


def _listing_story(connection: Connection, evidence: Evidence, listing: Row[Any]) -> Story:
    its_own = or_(listings.c.id == listing.id, listings.c.merged_into == listing.id)
    happened = connection.execute(
        select_events().where(events.c.source_id == listing.source_id, its_own)
    ).all()
    last_delisting = next((each for each in reversed(happened) if each.kind == EventKind.DELISTED), None)
    entries = [
        _event_entry(
            each, _saved(evidence, "gone", listing.source_id, each.url) if each is last_delisting else None
        )
        for each in happened
    ]
    entries += _present_entries(connection, evidence, listing)
    name = " ".join(
        str(part) for part in (listing.year, listing.make, listing.model, listing.variant) if part
    )
    labels = (listing.vin and f"VIN {listing.vin}", listing.stock_number and f"stock {listing.stock_number}")
    title = ", ".join(filter(None, (name or "A car", *labels)))
    entries.sort(key=lambda each: each.at)
    return Story(f"{title}, at {listing.key}: {listing.url}", _standing(listing), entries)


def _event_entry(event: Row[Any], saved_page: str | None = None) -> Entry:
    corroboration = event.corroboration or (
        "not yet corroborated" if event.kind == EventKind.DELISTED else None
    )
    evidence = f"{event.evidence} (imported)" if event.imported else event.evidence
    return Entry(
        event.at, event.source, event.url, event.kind, evidence, event.price, corroboration, saved_page
    )


def _present_entries(connection: Connection, evidence: Evidence, listing: Row[Any]) -> Iterator[Entry]:
    here = (listing.key, listing.url)
    yield Entry(
        listing.last_read_at, *here, "last_read", "the last time that it was shown for sale", listing.price
    )
    if listing.gone_since:
        saved = _saved(evidence, "gone", listing.source_id, listing.url)
        yield Entry(listing.gone_since, *here, "looks_gone", listing.gone_evidence, saved_page=saved)
    if listing.doubt:
        yield Entry(listing.doubt_since, *here, "in_doubt", listing.doubt)
    if listing.held_since:
        yield Entry(listing.held_since, *here, "held", listing.hold_reason)
    its_page = select(pages).where(pages.c.source_id == listing.source_id, pages.c.url == listing.url)
    page = connection.execute(its_page.where(pages.c.listing_id == listing.id)).first()
    if page and page.failures:
        saved = _saved(evidence, "unread", listing.source_id, listing.url)
        words = f"no clear answer (failed tries running: {page.failures}), so nothing changed: {page.note}"
        yield Entry(page.tried_at, *here, "last_try", words, saved_page=saved)
    elif page and listing.status == Status.DELISTED and page.tried_at > listing.ended_at:
        yield Entry(page.tried_at, *here, "last_try", f"read again, and still gone: {page.note}")


def _standing(listing: Row[Any]) -> str:
    if listing.held_since:
        hours = HOLD_AT_LEAST.total_seconds() / 3600
        return (
            f"Still {listing.status}. It looks gone, but is held for at least {hours:g} h, until confirmed."
        )
    if listing.status == Status.DELISTED:
        return "Delisted: taken down by its source. That is all we know; it need not have been sold."
    if listing.status == Status.LAPSED:
        return "Lapsed: we lost sight of it. It is not counted as sold."
    if listing.doubt:
        return f"In doubt: {listing.doubt}. It stays live, and is asked about at each deep pass."
    return "Live, and reserved." if listing.reserved else "Live."


def _page_story(evidence: Evidence, page: Row[Any]) -> Story:
    if page.arrival_at:
        standing = "It shows a car that may have moved here, and is listed once that is settled."
    elif page.tried_at:
        standing = "It has never shown a car for sale."
    elif page.wanted:
        standing = "It is in the index, and waiting to be read."
    else:
        standing = "It is in the index, but was not read: other URLs of its shape were not cars."
    saved = _saved(evidence, "unread", page.source_id, page.url)
    tries = [Entry(page.tried_at, page.key, page.url, "last_try", page.note or "", saved_page=saved)]
    return Story(f"A page of {page.key}: {page.url}", standing, tries if page.tried_at else [])


def _source_story(connection: Connection, evidence: Evidence, source: Row[Any]) -> Story:
    if source.removed_at:
        return Story(f"{source.name} ({source.key})", "Removed, and its history erased.", [])
    walks = select(traversals).where(traversals.c.source_id == source.id).order_by(traversals.c.id)
    entries = [
        Entry(walk.at, source.key, None, "traversal", _walk_words(walk)) for walk in connection.execute(walks)
    ]
    entries += map(_event_entry, connection.execute(select_events().where(events.c.source_id == source.id)))
    its_own = (listings.c.source_id == source.id, listings.c.merged_into.is_(None))
    held = connection.execute(
        select(listings).where(*its_own, listings.c.held_since.is_not(None)).order_by(listings.c.url)
    )
    holds = [
        Entry(each.held_since, source.key, each.url, "held", f"{each.gone_evidence}; {each.hold_reason}")
        for each in held
    ]
    doubted = select(listings).where(*its_own, listings.c.doubt.is_not(None), listings.c.held_since.is_(None))
    doubts = [
        Entry(each.doubt_since, source.key, each.url, "in_doubt", each.doubt)
        for each in connection.execute(doubted.order_by(listings.c.url))
    ]
    unread = connection.execute(
        select(pages).where(pages.c.source_id == source.id, is_unreadable()).order_by(pages.c.url)
    )
    tries = [
        Entry(
            page.tried_at,
            source.key,
            page.url,
            "last_try",
            f"no clear answer: {page.note}",
            saved_page=_saved(evidence, "unread", source.id, page.url),
        )
        for page in unread
    ]
    by_status = select(listings.c.status, func.count()).where(*its_own).group_by(listings.c.status)
    counts = [
        f"{count:,} {status}" for status, count in connection.execute(by_status.order_by(listings.c.status))
    ]
    troubles = {"held": holds, "in doubt": doubts, "unreadable": tries}
    counts += [f"{len(some):,} {words}" for words, some in troubles.items() if some]
    address = "a feed" if source.kind == SourceKind.FEED else source.url  # a feed's URL may hold a token
    state = "Enabled" if source.enabled else "Disabled"
    standing = f"{state} {source.kind}. Listings: {', '.join(counts) or 'none'}."
    return Story(
        f"{source.name} ({source.key}): {address}",
        standing if entries else f"{standing} It has never been crawled.",
        sorted([*entries, *holds, *doubts, *tries], key=lambda each: each.at),
    )


def _walk_words(walk: Row[Any]) -> str:
    cars = f"{walk.car_urls:,} of {walk.urls:,} URLs taken for cars"
    found = f"traversal {walk.id} was {walk.outcome} ({walk.method}): {cars}"
    return f"{found}; {walk.note}" if walk.note else found


def _saved(evidence: Evidence, shelf: Shelf, source_id: int, url: str) -> str | None:
    path = evidence.path(shelf, source_id, url)
    return str(path) if path.exists() else None
