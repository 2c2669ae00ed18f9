"""`yardwatch holds`."""

from collections.abc import Callable
from typing import Annotated

import typer

from crawl_assets.cli.output import Format, FormatOption, print_rows, say
from crawl_assets.listings.holds import HOLD_COLUMNS, dismiss_hold, hold_rows, release_hold
from crawl_assets.sources.queries import get_source
from crawl_assets.store.opening import open_store
from resources.counts import counted
from resources.settings import Settings

app = typer.Typer(add_completion=False, help="See and answer the holds on cars that look gone.")

Key = Annotated[str, typer.Argument(help="The source's key.")]


@app.command("list")
def list_holds(output: FormatOption = Format.TABLE) -> None:
    """Each source with a hold, by key."""
    with open_store(Settings.from_env()) as database, database.read() as connection:
        print_rows(hold_rows(connection), HOLD_COLUMNS, output)


@app.command()
def release(key: Key) -> None:
    """The cars really are gone: delist them now."""
    say(f"Delisted {_answer(key, release_hold)} at {key}.")


@app.command()
def dismiss(key: Key) -> None:
    """The site was at fault: keep the cars, and read their pages again at its next visit."""
    say(f"Kept {_answer(key, dismiss_hold)} at {key}, to be read again.")


def _answer(key: str, action: Callable[..., int]) -> str:
    settings = Settings.from_env()
    with open_store(settings) as database:
        with database.read() as connection:
            source = get_source(connection, key)
        cars = action(database, settings.clock, source, lambda: say(f"{key} is being crawled. Waiting."))
    return counted(cars, "held car")
