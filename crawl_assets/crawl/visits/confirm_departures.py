"""The last requests of a visit, which show whether a car that looks gone has moved, or its site is broken."""

from crawl_assets.crawl.visits.page_reader import PageReader
from crawl_assets.listings import witnesses
from crawl_assets.listings.indexing import Index
from crawl_assets.listings.settlement import reconcile
from crawl_assets.listings.stock import Stock
from resources.clock import Clock


async def confirm_departures(stock: Stock, index: Index, reader: PageReader, clock: Clock) -> None:
    """Reads the other addresses of cars that may have moved, then other cars until one shows, then home."""
    asked: set[str] = set()
    called: set[str] = set()
    while not reader.stopped:
        pairing = reconcile(stock, index, clock.now())
        addresses = witnesses.other_addresses(stock, pairing)
        if unasked := {page.url: page for page in addresses if page.url not in asked}:
            asked |= unasked.keys()
            await reader.read_all(unasked.values())
            continue
        if not (gone := witnesses.undecided(pairing.leavers, index)):
            return
        witness = next((each for each in witnesses.other_cars(stock) if each.url not in called), None)
        if witness and len(called) < witnesses.WITNESSES and not witnesses.has_witness(stock, gone):
            called.add(witness.url)
            witness.fresh_at = None
            await reader.read(witness)
            continue
        if witnesses.is_small_yard(stock) and any(witnesses.has_long_looked_gone(each, 2) for each in gone):
            await reader.read_home()
        return
