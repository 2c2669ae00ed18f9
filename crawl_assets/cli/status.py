"""`yardwatch status`."""

from typing import Annotated

import typer

from crawl_assets.cli import status_screen
from crawl_assets.cli.output import Format, FormatOption, print_rows, say
from crawl_assets.sources.concerns import CONCERN_COLUMNS, sources_status
from crawl_assets.store.opening import open_store
from resources.settings import Settings

app = typer.Typer(add_completion=False)


@app.command()
def status(
    output: FormatOption = Format.TABLE,
    everything: Annotated[bool, typer.Option("--all", help="List every source's concerns too.")] = False,
) -> None:
    """Show the daemon, the last and next runs, the sources' troubles by cause, open incidents and headroom.

    As CSV or JSON lines it gives a row for each concern with a source.
    """
    settings = Settings.from_env()
    with open_store(settings) as database:
        if output is Format.TABLE:
            status_screen.show(database, settings, everything=everything)
            return
        with database.read() as connection:
            now = settings.clock.now()
            say(status_screen.daemon_line(connection, settings))
            print_rows(sources_status(connection, now, settings.timezone).concerns, CONCERN_COLUMNS, output)
