"""The rows of a history as adverts, read by the rules of a stock file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from crawl_assets.feeds import amounts
from crawl_assets.feeds.cells import Cells
from crawl_assets.feeds.records import Sheet
from crawl_assets.feeds.rows import RowReader, sold_rows
from crawl_assets.history.entries import Advert
from crawl_assets.model import Car, Event, EventKind, Status
from crawl_assets.sitemaps.parameters import without_tracking
from crawl_assets.sources.entry import key_of
from crawl_assets.tabular import Table, quoted
from crawl_assets.vocabulary import availability
from resources.errors import BadInput

FEED_ADDRESS = "feed:"

_FREE_TEXT = ("engine", "colour", "location")  # which a stock file's rules would tidy a second time
_LAPSED = re.compile(r"lapsed|stale|lost|missing|unseen")
_GONE = re.compile(r"gone|ended|closed|dead|offline|not.found|404|410|false|no|0")
_LIVE = re.compile(
    r"(?:re)?listed|repriced|ok|200|304|seen|new|used|demo|open|current|online|published|true|yes|1"
)
_NO_ANSWER = re.compile(r"error|failed|blocked|timeout|timed.out|40[13]|429|5\d\d")


def read_adverts(origin: str, table: Table, now: datetime, notes: list[str]) -> list[Advert | None]:
    """One for each row, and None for a request that got no answer."""
    urls = table.columns.get("url") or [""] * len(table.lines)
    if "url" in table.columns:
        web_only = ["" if url.startswith(FEED_ADDRESS) else url for url in urls]
        table = replace(table, columns=table.columns | {"url": web_only})
    sheet = Sheet(table)
    reader, cells = RowReader(origin, sheet, now), Cells(table)
    rows = zip(
        reader.rows(),
        urls,
        cells.first(str, "source"),
        cells.first(str, "status", "ended_as"),
        cells.first(lambda cell: amounts.yes_or_no(cell) is False, "is_active"),
        sold_rows(sheet),
        _our_own(table),
        strict=True,
    )
    notes += reader.notes()
    adverts: list[Advert | None] = []
    for row, written, source, status, inactive, sold, own in rows:
        try:
            if status and _NO_ANSWER.fullmatch(status.lower()):
                adverts.append(None)
                continue
            stated = _status(status, bool(sold or inactive))
            url = _address(row.url, written, source, row.car)
            adverts.append(_as_exported(Advert(source or "", url, row.car, stated), own))
        except ValueError as error:
            raise BadInput(f"{origin}, line {row.line}: {error}.") from None
    return adverts


def lasting_url(url: str) -> str:
    """Less its tracking values. A fragment may be all that tells the cars of a one-page site apart."""
    address, mark, fragment = url.partition("#")
    return without_tracking(address) + (mark + fragment if re.search(r"\d", fragment) else "")


@lru_cache
def _status(cell: str | None, is_gone: bool) -> Status | None:
    word = (cell or "").lower()
    if _LAPSED.fullmatch(word):
        return Status.LAPSED
    if is_gone or availability.says_gone(word) or _GONE.fullmatch(word):
        return Status.DELISTED
    if amounts.is_blank(word):
        return None
    if availability.status_named(word) or availability.says_reserved(word) or _LIVE.fullmatch(word):
        return Status.LIVE
    raise ValueError(f"the status {quoted(word)} is not one such as live, reserved, sold, delisted or lapsed")


def _address(url: str | None, written: str, source: str | None, car: Car) -> str:
    if url:
        return lasting_url(url)
    if written.startswith(FEED_ADDRESS):
        return written
    if not amounts.is_blank(written):
        raise ValueError(f"{quoted(written)} is not a whole web address")
    if source and (label := car.vin or car.stock_number):
        return f"{FEED_ADDRESS}{key_of(source, None)}/{quote(label, safe='')}"
    raise ValueError("it has no URL")


def _our_own(table: Table) -> Iterator[dict[str, str]]:
    """Another crawler's `listing_id` or `kind` need not mean what ours does."""
    is_ours = "listing_id" in table.columns and ("vehicle_id" in table.columns or "evidence" in table.columns)
    return (row.cells for row in table.rows) if is_ours else ({} for _ in table.lines)


def _as_exported(advert: Advert, cells: dict[str, str]) -> Advert:
    if not (listing_id := cells.get("listing_id")):
        return advert
    as_read: dict[str, Any] = {name: cells[name] for name in _FREE_TEXT if name in cells}
    opening = cells.get("opening_stock")
    return replace(
        advert,
        car=replace(advert.car, **as_read),
        listing_id=listing_id,
        names_the_vehicle=cells.get("vehicle_id") == listing_id,
        opening_stock=amounts.yes_or_no(opening) if opening else None,
        doubt=cells.get("doubt"),
        ended_because=cells.get("ended_because"),
        corrected=bool(amounts.yes_or_no(cells.get("corrected", ""))),
        event=_event(advert, cells) if "kind" in cells else None,
    )


def _event(advert: Advert, cells: dict[str, str]) -> Event:
    if (kind := cells["kind"].lower()) not in tuple(EventKind):
        raise ValueError(f"{quoted(kind)} is not a kind of event")
    try:
        previous = amounts.price(cells["previous_price"]) if "previous_price" in cells else None
    except ValueError as error:
        raise ValueError(f"previous_price {quoted(cells['previous_price'])} {error}") from None
    car = advert.car
    return Event(
        listing_id="",
        url=advert.url,
        kind=EventKind(kind),
        at=datetime.min,  # noqa: DTZ901 (each row has its own)
        evidence=cells.get("evidence", ""),
        price=car.price,
        previous_price=previous.amount if previous else None,
        previous_url=cells.get("previous_url"),
        price_basis=car.price_basis,
        currency=car.currency,
        poa=car.poa,
    )
