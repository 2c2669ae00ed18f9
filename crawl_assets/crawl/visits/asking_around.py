"""The last requests of a visit, which show whether a car that looks gone has moved, or its site is broken."""

from crawl_assets.crawl.visits.page_reader import PageReader
from crawl_assets.listings.answers import Said
from crawl_assets.listings.settlement import WITNESSES, questions, witnesses
from crawl_assets.listings.stock import Stock
from resources.clock import Clock


async def ask_around(stock: Stock, reader: PageReader, clock: Clock) -> None:
    """Reads the other addresses of cars that may have moved, then other cars until one shows."""
    asked: set[str] = set()
    called: set[str] = set()
    while not reader.stopped:
        if unasked := {page.url: page for page in questions(stock, clock.now()) if page.url not in asked}:
            asked |= unasked.keys()
            await reader.read_all(unasked.values())
            continue
        witness = next((page for page in witnesses(stock, clock.now()) if page.url not in called), None)
        if witness is None or len(called) == WITNESSES:
            return
        called.add(witness.url)
        if await reader.read(witness) in (Said.CAR, Said.UNCHANGED) and not witness.redirects_to:
            return
