"""Takes a stock file as the whole current stock of a feed source."""

from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote

from crawl_assets.listings import ledger
from crawl_assets.listings.answers import Answer, Said, record
from crawl_assets.listings.paperwork import (
    Paperwork,
    corroborate_by_traversal,
    file_traversal,
    finish_pass,
    paperwork_of,
    record_pass,
)
from crawl_assets.listings.settlement import settle
from crawl_assets.listings.stock import Page
from crawl_assets.listings.stock_file import StockRow
from crawl_assets.listings.vehicles import link_unless_crawling
from crawl_assets.model import Outcome, Source, Status, Traversal
from resources.clock import Clock
from resources.database import Database

_ABSENT = Answer(Said.NOTHING_THERE, "it is no longer in the stock file")


def import_stock(database: Database, clock: Clock, source: Source, rows: Sequence[StockRow]) -> Counter[str]:
    """All of it or none. Gives the events by kind, and the cars held."""
    cars = {_address(source, row): row.car for row in rows}
    with ledger.editing(database, source) as stock:
        now = clock.now()
        with database.write() as connection:
            opening = paperwork_of(connection, source.id, now).opening
            stock.pass_id = pass_id = record_pass(connection, "import", now)
        for url, car in cars.items():
            page = stock.pages.get(url) or Page(url, pass_id, opening)
            page.in_index = True
            record(stock, page, Answer(Said.CAR, car=car), now)
        for page in [page for page in stock.pages.values() if page.url not in cars]:
            listing = stock.listing_at(page)
            if listing is None:
                stock.forget(page)
            elif listing.status is not Status.DELISTED:
                page.in_index = False
                record(stock, page, _ABSENT, now)
        settle(stock, Paperwork(last_complete_at=now), now)
        traversal = Traversal(Outcome.COMPLETE, "feed", len(cars), len(cars))
        with ledger.saving(database, [stock]) as connection:
            traversal_id = file_traversal(connection, source.id, pass_id, traversal, now)
            corroborate_by_traversal(connection, source.id, traversal_id, traversal, now)
            finish_pass(connection, pass_id, now)
    link_unless_crawling(database)
    return stock.happenings


def _address(source: Source, row: StockRow) -> str:
    return row.url or f"feed:{source.key}/{quote(row.car.vin or row.car.stock_number or '', safe='')}"
