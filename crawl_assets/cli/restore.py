"""`yardwatch restore`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from sqlalchemy import Connection

from crawl_assets.cli.backup import contents
from crawl_assets.cli.output import say
from crawl_assets.model import Source
from crawl_assets.sources.opt_outs import FOLDER, keeping_opt_outs
from crawl_assets.sources.removal import erase_saved_pages, scrub
from crawl_assets.store.opening import open_store
from crawl_assets.store.restore import Backup, holds_data
from resources.errors import BadInput
from resources.locks import CRAWL_LOCK, Locks
from resources.settings import Settings

app = typer.Typer(add_completion=False)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="What `yardwatch backup` wrote, on either database.")],
    replace: Annotated[bool, typer.Option("--replace", help="Erase the data held now.")] = False,
) -> None:
    """Load a backup into SQLite or Postgres, whole or not at all."""
    settings, backup = Settings.from_env(), Backup(file)
    erased: list[Source] = []
    disabled: list[str] = []

    def refuse_unasked(connection: Connection) -> None:
        if not replace and holds_data(connection):
            raise BadInput(f"{database.name} already holds data. Pass --replace to erase it and restore.")

    @contextmanager
    def around(connection: Connection) -> Iterator[None]:
        refuse_unasked(connection)
        with keeping_opt_outs(connection, settings.home, erased.append, disabled.append):
            yield

    with open_store(settings) as database, Locks(database) as locks:
        with database.read() as connection:
            refuse_unasked(connection)  # at once, and not only after a crawl of hours
        with locks.holding(CRAWL_LOCK, on_wait=lambda: say("A crawl is running. Waiting for it to end.")):
            backup.restore(database, settings.home, around)
        made = backup.made_at.astimezone(settings.timezone)
        say(f"Restored {contents(backup.manifest)}, as of {made:%F %R %Z}, to {database.name}.")
        for source in erased:
            erase_saved_pages(settings.home, source)
            say(f"{source.key} was removed after that backup, so its data is erased again.")
        if erased:
            scrub(database)
    for key in disabled:
        say(f"{key} was disabled after that backup, and stays so.")
    if not replace:
        say(
            f"Opt-outs since the backup are known only from {settings.home / FOLDER}. If you have not "
            "kept that folder, remove or disable those dealers again before you crawl."
        )
    say("Next: `yardwatch run deep` to catch up, then `yardwatch run boards` to publish the site.")
