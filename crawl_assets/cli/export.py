"""`yardwatch export`."""

from typing import Annotated

import typer

from crawl_assets.boards.catalogue import BOARDS, board_named
from crawl_assets.boards.publishing import board_rows
from crawl_assets.cli.output import Format, FormatOption, print_rows
from crawl_assets.listings.queries import EVENT_COLUMNS, LISTING_COLUMNS, event_rows, listing_rows
from crawl_assets.sources.health import SOURCE_COLUMNS, source_rows
from crawl_assets.store.opening import open_store
from resources.settings import Settings

app = typer.Typer(add_completion=False, help="Print every row, in a stated order.")


@app.command()
def sources(output: FormatOption = Format.TABLE) -> None:
    """Every source, by key."""
    with open_store(Settings.from_env()) as database, database.read() as connection:
        print_rows(source_rows(connection), SOURCE_COLUMNS, output)


@app.command()
def listings(output: FormatOption = Format.TABLE) -> None:
    """Every listing, live or not, by source key, URL and age."""
    brief = ("source", "status", "year", "make", "model", "odometer_km", "price", "first_seen", "url")
    with open_store(Settings.from_env()) as database, database.read() as connection:
        print_rows(listing_rows(connection), LISTING_COLUMNS, output, brief=brief)


@app.command()
def events(output: FormatOption = Format.TABLE) -> None:
    """Every event, oldest first."""
    with open_store(Settings.from_env()) as database, database.read() as connection:
        print_rows(
            event_rows(connection), EVENT_COLUMNS, output, brief=("at", "source", "kind", "url", "evidence")
        )


@app.command()
def board(
    name: Annotated[str, typer.Argument(help=", ".join(BOARDS))], output: FormatOption = Format.TABLE
) -> None:
    """One board as last published, in the board's own order."""
    chosen, settings = board_named(name), Settings.from_env()
    with open_store(settings) as database:
        print_rows(board_rows(database, settings, chosen.name), chosen.columns, output, brief=chosen.brief)
