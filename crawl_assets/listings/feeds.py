"""Takes a stock file as the whole current stock of a feed source."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime
from itertools import takewhile
from urllib.parse import quote

from crawl_assets.feeds.reading import StockRow, StockRows
from crawl_assets.listings import ledger
from crawl_assets.listings.answers import Answer, Said, record
from crawl_assets.listings.attempts import file_traversal, finish_pass, past_attempts, record_pass
from crawl_assets.listings.corroboration import corroborate_by_traversal
from crawl_assets.listings.indexing import Index
from crawl_assets.listings.lifecycle import InIndex, Unchanged, is_settled
from crawl_assets.listings.settlement import Inquiry, settle
from crawl_assets.listings.stock import Page, Stock
from crawl_assets.listings.vehicles import link_unless_crawling
from crawl_assets.listings.wrong_clock import rewind
from crawl_assets.model import Outcome, Source, Status, Traversal
from crawl_assets.reasons import Reason
from resources.clock import Clock
from resources.database import Database
from resources.errors import BadInput

SHORTEST_CUT = 2  # rows

_ABSENT = Answer(Said.NOTHING_THERE, "it is no longer in the stock file")


def import_stock(database: Database, clock: Clock, source: Source, rows: StockRows) -> Counter[str]:
    """An import by hand: all of it or none. Gives the events by kind, and the cars held and in doubt."""
    with ledger.editing(database, source) as stock:
        now = clock.now()
        with database.write() as connection:
            if not ledger.is_enabled(connection, source):
                raise BadInput(f"{source.key} was disabled or removed while its file was being read.")
            opening = past_attempts(connection, source.id, now).opening
            stock.pass_id = pass_id = record_pass(connection, "import", now)
        traversal = take_stock(stock, rows, now, opening=opening)
        with ledger.saving(database, [stock]) as connection:
            traversal_id = file_traversal(connection, source.id, pass_id, traversal, now)
            corroborate_by_traversal(connection, source.id, traversal_id, traversal, now)
            finish_pass(connection, pass_id, now)
    link_unless_crawling(database)
    return stock.happenings


def take_stock(stock: Stock, rows: StockRows, now: datetime, *, opening: bool) -> Traversal:
    """Absence from the file is the evidence. Save the stock together with the traversal that this gives."""
    rewind(stock, now)
    by_url = {_address(stock.source, row): row for row in rows}
    unasked = _cut_off(stock, by_url)
    for position, (url, row) in enumerate(by_url.items()):
        page = stock.pages.get(url) or Page(url, stock.pass_id or 0, opening, in_index=True)
        _take_row(stock, page, row, now)
        _place(stock, page, position)
    for page in [page for page in stock.pages.values() if page.url not in by_url]:
        listing = stock.listing_at(page)
        if listing is None:
            stock.forget(page)
        elif listing.status is not Status.DELISTED and rows.may_hold(listing.url, listing.car):
            unasked.add(page.url)
        else:
            _place(stock, page, None)
            if listing.status is not Status.DELISTED:
                record(stock, page, _ABSENT, now)
    settle(stock, Index(now, dict.fromkeys(by_url), complete=True, unasked=unasked), Inquiry(), now)
    outcome, reason = (Outcome.PARTIAL, Reason.SHORT_OF_TOTAL) if rows.is_part else (Outcome.COMPLETE, None)
    return Traversal(outcome, "feed", len(by_url), len(by_url), " ".join(rows.notes), reason=reason)


def _take_row(stock: Stock, page: Page, row: StockRow, now: datetime) -> None:
    listing = stock.listing_at(page)
    if listing and listing.unindexed_since:
        listing = stock.see(listing, InIndex(), now)
    car = row.over(listing.car) if listing else row.car
    if listing and listing.car == car and listing.status is Status.LIVE and is_settled(listing):
        stock.see(listing, Unchanged(), now)
    else:
        page.in_index = True
        record(stock, page, Answer(Said.CAR, car=car), now)


def _place(stock: Stock, page: Page, position: int | None) -> None:
    if page.position != position:
        page.position = position
        stock.touch(page)


def _cut_off(stock: Stock, urls: Collection[str]) -> set[str]:
    """The last file's last rows, if this one lacks them and so may have been cut between rows."""
    last_file = sorted((page.position, url) for url, page in stock.pages.items() if page.position is not None)
    tail = {url for _, url in takewhile(lambda row: row[1] not in urls, reversed(last_file))}
    return tail if SHORTEST_CUT <= len(tail) < len(last_file) else set()


def _address(source: Source, row: StockRow) -> str:
    return row.url or f"feed:{source.key}/{quote(row.car.vin or row.car.stock_number or '', safe='')}"
