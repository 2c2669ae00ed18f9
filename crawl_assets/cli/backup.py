"""`yardwatch backup`."""

from pathlib import Path
from typing import Annotated

import typer

from crawl_assets.cli.output import say
from crawl_assets.sources.opt_outs import note_opt_outs
from crawl_assets.store.archive import Manifest
from crawl_assets.store.backup import back_up
from crawl_assets.store.opening import open_store
from resources.counts import counted
from resources.errors import BadInput
from resources.settings import Settings

app = typer.Typer(add_completion=False)


@app.command()
def backup(
    path: Annotated[Path, typer.Argument(help="A .zip file, or a folder to put a dated one in.")] = Path(),
    replace: Annotated[bool, typer.Option("--replace", help="Write over the file if it exists.")] = False,
) -> None:
    """Save the database and the saved pages as one zip file. It is safe during a crawl."""
    settings = Settings.from_env()
    now = settings.clock.now()
    try:
        if path.is_dir() or not (path.suffix or path.exists()):
            path.mkdir(exist_ok=True)
            path /= f"yardwatch-{now.astimezone(settings.timezone):%Y-%m-%d-%H%M%S}.zip"
        if path.exists() and not (replace and path.is_file()):
            raise BadInput(f"{path} exists. Name another file, or pass --replace to write over a backup.")
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None
    with open_store(settings) as database:
        manifest = back_up(database, settings.home, path, now)
        with database.read() as connection:
            note_opt_outs(connection, settings.home)
    say(f"Saved {contents(manifest)} to {path} ({path.stat().st_size / 1e6:,.1f} MB).")


def contents(manifest: Manifest) -> str:
    rows = (counted(manifest["tables"][f"{noun}s"]["rows"], noun) for noun in ("source", "listing", "event"))
    return f"{', '.join(rows)} and {counted(manifest['saved_pages'], 'saved page')}"
