"""`yardwatch export`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Annotated

import typer

from crawl_assets.boards.catalogue import BOARDS, board_named
from crawl_assets.boards.publishing import board_rows
from crawl_assets.cli.destination import Destination, FileFormatOption, OutputOption
from crawl_assets.cli.filter_options import taking_filters
from crawl_assets.cli.times import time_option
from crawl_assets.listings.queries import EVENT_COLUMNS
from crawl_assets.market.exports import EXPORTED_LISTING_COLUMNS, PRICE_COLUMNS, Export
from crawl_assets.market.filters import Filters
from crawl_assets.sources.addresses import without_secrets
from crawl_assets.sources.health import SOURCE_COLUMNS, source_rows
from crawl_assets.store.opening import open_store
from resources.errors import BadInput
from resources.settings import Settings

app = typer.Typer(add_completion=False, help="Print every row, in a stated order.")

_ADDRESSES = ("url", "sitemap_url", "stock_url")

Since = Annotated[datetime | None, time_option("Only what has changed since then.")]


@app.command()
def sources(form: FileFormatOption = None, output: OutputOption = None) -> None:
    """Every source, by key."""
    destination = Destination(form, output)
    with open_store(Settings.from_env()) as database, database.read() as connection:
        rows = source_rows(connection)
    if destination.is_table:
        for row in rows:
            row.update({name: without_secrets(row[name]) for name in _ADDRESSES if row[name]})
    destination.write(rows, SOURCE_COLUMNS)


@app.command()
@taking_filters
def listings(
    filters: Filters,
    at: Annotated[datetime | None, time_option("As they stood then.")] = None,
    since: Since = None,
    form: FileFormatOption = None,
    output: OutputOption = None,
) -> None:
    """Every listing, live or not, by source key, URL and age."""
    if at and since and since > at:
        raise BadInput("--since is later than --at, so nothing could have changed between them.")
    destination = Destination(form, output)
    brief = ("source", "status", "year", "make", "model", "odometer_km", "price", "first_seen", "url")
    with _export(filters, since) as export:
        destination.write(export.listings(at), EXPORTED_LISTING_COLUMNS, brief)


@app.command()
@taking_filters
def prices(
    filters: Filters, since: Since = None, form: FileFormatOption = None, output: OutputOption = None
) -> None:
    """Every asking price of every listing, with when it began and ended."""
    destination = Destination(form, output)
    brief = ("source", "year", "make", "model", "price", "price_basis", "began_at", "ended_at", "url")
    with _export(filters, since) as export:
        destination.write(export.prices(), PRICE_COLUMNS, brief)


@app.command()
@taking_filters
def events(
    filters: Filters, since: Since = None, form: FileFormatOption = None, output: OutputOption = None
) -> None:
    """Every event, oldest first."""
    destination = Destination(form, output)
    with _export(filters, since) as export:
        destination.write(export.events(), EVENT_COLUMNS, ("at", "source", "kind", "url", "evidence"))


@app.command()
@taking_filters
def board(
    filters: Filters,
    name: Annotated[str, typer.Argument(help=", ".join(BOARDS))],
    since: Since = None,
    form: FileFormatOption = None,
    output: OutputOption = None,
) -> None:
    """One board as last published, in the board's own order."""
    chosen, settings, destination = board_named(name), Settings.from_env(), Destination(form, output)
    if (filters or since) and "listing_id" not in chosen.columns:
        raise BadInput(f"The rows of {chosen.name} are not cars, so it takes no filter and no --since.")
    with open_store(settings) as database, database.read() as connection:
        export = Export(connection, settings.clock.now(), filters, since)
        destination.write(
            export.on_board(board_rows(database, settings, chosen.name)), chosen.columns, chosen.brief
        )


@contextmanager
def _export(filters: Filters, since: datetime | None) -> Iterator[Export]:
    settings = Settings.from_env()
    with open_store(settings) as database, database.read() as connection:
        yield Export(connection, settings.clock.now(), filters, since)
