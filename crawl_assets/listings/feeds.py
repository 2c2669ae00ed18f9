"""Takes a stock file as the whole current stock of a feed source."""

from collections import Counter
from datetime import datetime
from urllib.parse import quote

from crawl_assets.feeds.reading import StockRow, StockRows
from crawl_assets.listings import ledger
from crawl_assets.listings.answers import Answer, Said, record
from crawl_assets.listings.lifecycle import Unchanged
from crawl_assets.listings.paperwork import Paperwork, file_traversal, finish_pass, paperwork_of, record_pass
from crawl_assets.listings.settlement import settle
from crawl_assets.listings.stock import Page, Stock
from crawl_assets.listings.vehicles import link_unless_crawling
from crawl_assets.model import Outcome, Source, Status, Traversal
from resources.clock import Clock
from resources.database import Database
from resources.errors import BadInput

_ABSENT = Answer(Said.NOTHING_THERE, "it is no longer in the stock file")


def import_stock(database: Database, clock: Clock, source: Source, rows: StockRows) -> Counter[str]:
    """An import by hand: all of it or none. Gives the events by kind, and the cars held."""
    with ledger.editing(database, source) as stock:
        now = clock.now()
        with database.write() as connection:
            if not ledger.is_enabled(connection, source):
                raise BadInput(f"{source.key} was disabled or removed while its file was being read.")
            paperwork = paperwork_of(connection, source.id, now)
            stock.pass_id = pass_id = record_pass(connection, "import", now)
        traversal = take_stock(stock, rows, paperwork, now)
        with ledger.saving(database, [stock]) as connection:
            file_traversal(connection, source.id, pass_id, traversal, now)
            finish_pass(connection, pass_id, now)
    link_unless_crawling(database)
    return stock.happenings


def take_stock(stock: Stock, rows: StockRows, paperwork: Paperwork, now: datetime) -> Traversal:
    """Absence from the file is the evidence. Save the stock together with the traversal that this gives."""
    cars = {_address(stock.source, row): row.car for row in rows}
    for url, car in cars.items():
        page = stock.pages.get(url) or Page(url, stock.pass_id or 0, paperwork.opening, in_index=True)
        listing = stock.listing_at(page)
        if listing and listing.car == car and listing.status is Status.LIVE and not listing.gone_since:
            stock.see(listing, Unchanged(), now)
        else:
            record(stock, page, Answer(Said.CAR, car=car), now)
    for page in [page for page in stock.pages.values() if page.url not in cars]:
        listing = stock.listing_at(page)
        if listing is None:
            stock.forget(page)
        elif listing.status is not Status.DELISTED:
            record(stock, page, _ABSENT, now)
    settle(stock, Paperwork(last_complete_at=now), now)
    return Traversal(Outcome.COMPLETE, "feed", len(cars), len(cars), " ".join(rows.notes))


def _address(source: Source, row: StockRow) -> str:
    return row.url or f"feed:{source.key}/{quote(row.car.vin or row.car.stock_number or '', safe='')}"
