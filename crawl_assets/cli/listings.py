"""`yardwatch listings`."""

from pathlib import Path
from typing import Annotated

import typer

from crawl_assets.cli.output import say
from crawl_assets.listings.feeds import import_stock
from crawl_assets.listings.stock_file import read_stock_file
from crawl_assets.sources.editing import ensure_feed
from crawl_assets.store.opening import open_store
from resources.settings import Settings

app = typer.Typer(add_completion=False)


@app.callback()
def listings() -> None:
    """Bring in listings that are not crawled."""


@app.command("import")
def import_file(
    file: Path, source: Annotated[str, typer.Option(metavar="KEY", help="The feed, created if need be.")]
) -> None:
    """Take a stock file as the whole current stock of a feed source."""
    settings = Settings.from_env()
    rows = read_stock_file(file)
    with open_store(settings) as database:
        with database.write() as connection:
            feed = ensure_feed(connection, source, settings.clock.now())
        happened = import_stock(database, settings.clock, feed, rows)
    changes = ", ".join(f"{count:,} {kind.replace('_', ' ')}" for kind, count in happened.items() if count)
    say(f"{feed.key} has {len(rows):,} cars in its file: {changes or 'no changes'}.")
    if happened["held"]:
        say(f"Over half of its cars are missing. If they really are gone: yardwatch holds release {feed.key}")
