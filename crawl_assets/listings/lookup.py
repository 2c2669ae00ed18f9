"""Finds a source, listings or pages by whatever the operator has to hand."""

from typing import Any
from urllib.parse import unquote, urldefrag

from sqlalchemy import ColumnElement, Connection, Row, func, or_, select

from crawl_assets.store.tables import events, listings, pages, sources


def tidied(subject: str) -> str:
    """Without the characters that no stored value has, and that the drivers refuse."""
    return "".join(filter(str.isprintable, subject)).strip()


def source_named(connection: Connection, name: str) -> Row[Any] | None:
    """By its key or its name."""
    named = or_(sources.c.key == name.lower(), func.lower(sources.c.name) == func.lower(name))
    return connection.execute(select(sources).where(named).order_by(sources.c.id)).first()


def source_at(connection: Connection, url: str) -> Row[Any] | None:
    there = sources.c.url.in_(_spellings(url))
    return connection.execute(select(sources).where(there).order_by(sources.c.id)).first()


def find_listings(connection: Connection, subject: str) -> list[Row[Any]]:
    """A URL finds each listing that has ever been at it; the rest find every listing of the vehicle."""
    if ":" in subject:
        urls = _spellings(subject)
        redirected = select(pages.c.redirects_to).where(_any_source(), pages.c.url.in_(urls))
        once_there = select(events.c.listing_id).where(
            or_(events.c.url.in_(urls), events.c.url.in_(redirected))
        )
        survivors = select(func.coalesce(listings.c.merged_into, listings.c.id)).where(
            listings.c.id.in_(once_there)
        )
        matches: ColumnElement[bool] = listings.c.id.in_(survivors.correlate(None))
    else:
        labelled = or_(
            listings.c.vin == subject.upper(),
            func.lower(listings.c.stock_number) == func.lower(subject),
            listings.c.id == subject,
            listings.c.vehicle_id == subject,
        )
        matches = listings.c.vehicle_id.in_(select(listings.c.vehicle_id).where(labelled).correlate(None))
    query = select(listings, sources.c.key).join(sources).where(matches, listings.c.merged_into.is_(None))
    return list(connection.execute(query.order_by(listings.c.first_seen, listings.c.id)))


def find_pages(connection: Connection, url: str) -> list[Row[Any]]:
    query = select(pages, sources.c.key).join(sources).where(_any_source(), pages.c.url.in_(_spellings(url)))
    return list(connection.execute(query.order_by(sources.c.key, pages.c.url)))


def _any_source() -> ColumnElement[bool]:
    """Lets a look-up by URL use the pages' key, which starts with the source."""
    return pages.c.source_id.in_(select(sources.c.id).correlate(None))


def _spellings(url: str) -> list[str]:
    """A URL as it arrives in a dealer's mail: with tracking parameters, a fragment, or another last slash."""
    whole = urldefrag(url).url
    forms = (whole, unquote(whole), whole.split("?utm_")[0].split("&utm_")[0])
    return [url, *(form.rstrip("/") + end for form in forms for end in ("", "/"))]
