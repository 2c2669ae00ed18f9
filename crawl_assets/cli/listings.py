"""`yardwatch listings`."""

from pathlib import Path
from typing import Annotated

import typer

from crawl_assets.cli.output import say
from crawl_assets.feeds.reading import StockRows, read_stock_file
from crawl_assets.listings.feeds import import_stock
from crawl_assets.sources.editing import ensure_feed
from crawl_assets.store.opening import open_store
from crawl_assets.store.waits import stored_waits
from resources.counts import counted
from resources.errors import BadInput
from resources.settings import Settings

app = typer.Typer(add_completion=False)


@app.callback()
def listings() -> None:
    """Bring in listings that are not crawled."""


@app.command("import")
def import_file(
    origin: Annotated[str, typer.Argument(metavar="FILE|URL", help="Each deep pass fetches a URL again.")],
    source: Annotated[str, typer.Option(metavar="KEY", help="The feed, created if need be.")],
) -> None:
    """Take a stock file as the whole current stock of a feed source."""
    settings = Settings.from_env()
    url = origin if origin.lower().startswith(("http://", "https://")) else None
    rows = _download(settings, url) if url else read_stock_file(Path(origin), settings.clock.now())
    with open_store(settings) as database:
        with database.write() as connection:
            feed = ensure_feed(connection, source, settings.clock.now(), url)
        happened = import_stock(database, settings.clock, feed, rows)
    for note in rows.notes:
        say(note)
    changes = ", ".join(
        f"{count:,} {kind.replace('_', ' ').replace('doubted', 'in doubt')}"
        for kind, count in happened.items()
        if count
    )
    say(f"{feed.key} has {counted(len(rows), 'car')} in its file: {changes or 'no changes'}.")
    if happened["doubted"]:
        say(
            "The last file's final rows are missing, so this one may have been cut off. "
            "Those cars stay live, in doubt, until another import lacks them too."
        )
    if happened["held"]:
        say(f"Over half of its cars are missing. If they really are gone: yardwatch holds release {feed.key}")


def _download(settings: Settings, url: str) -> StockRows:
    import asyncio

    from crawl_assets.crawl.visits.feed_visit import fetch_stock
    from resources.fetcher import Fetcher, FetchError

    async def fetch() -> StockRows:
        async with Fetcher(settings, stored_waits(settings)) as fetcher:
            return await fetch_stock(fetcher, url, settings.clock.now())

    try:
        return asyncio.run(fetch())
    except FetchError as error:
        raise BadInput(f"The stock file could not be fetched: {error}.") from None
