"""`yardwatch mute`."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import typer
from sqlalchemy import Connection

from crawl_assets.cli.output import Format, FormatOption, print_rows, say
from crawl_assets.cli.times import time_typed
from crawl_assets.integrity.mutes import Mute, lift_mute, mutes_in_force, set_mute
from crawl_assets.integrity.rules import RULES
from crawl_assets.sources.queries import get_source
from crawl_assets.store.opening import open_store
from resources.errors import BadInput
from resources.settings import Settings

app = typer.Typer(add_completion=False)

COLUMNS = ("kind", "name", "until", "reason")


@app.command()
def mute(
    name: Annotated[
        str | None, typer.Argument(metavar="[RULE|KEY]", help="Without it, lists the mutes.")
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="WHEN", help='A date, "2027-03-01 17:00", or a length such as 3d.')
    ] = None,
    reason: Annotated[str, typer.Option(help="Shown wherever the mute is.")] = "",
    lift: Annotated[bool, typer.Option("--lift", help="End the mute now.")] = False,
    output: FormatOption = Format.TABLE,
) -> None:
    """Silence a rule or a source until a date. Checks and messages say that it is muted."""
    settings = Settings.from_env()
    now = settings.clock.now()
    if name is None and (until or reason or lift):
        raise BadInput("Name the rule or the source, as in `yardwatch mute page_freshness --until 3d`.")
    if name is not None and lift == (until is not None):
        raise BadInput("Give either --until WHEN or --lift: a mute always has an end.")
    if not reason.isprintable():
        raise BadInput("--reason must be one line of plain text.")
    end = None if until is None else _end(until, settings, now)
    with open_store(settings) as database:
        if name is None:
            with database.read() as connection:
                print_rows(map(asdict, mutes_in_force(connection, now)), COLUMNS, output)
            return
        with database.write() as connection:
            kind = _kind(connection, name)
            if end:
                set_mute(connection, muted := Mute(kind, name, end, reason))
            elif not lift_mute(connection, kind, name, now):
                raise BadInput(f"{name} is not muted. `yardwatch mute` lists what is.")
    say(f"{muted.described(settings.timezone)}." if end else f"{name} is no longer muted.")


def _kind(connection: Connection, name: str) -> str:
    if any(rule.name == name for rule in RULES):
        return "rule"
    try:
        get_source(connection, name)
    except BadInput as error:
        raise BadInput(f"{error} Nor is it a rule: `yardwatch check` shows those.") from None
    return "source"


def _end(text: str, settings: Settings, now: datetime) -> datetime:
    if not (end := time_typed(text, settings, ahead=True)):
        raise BadInput(
            '--until must be a date such as 2027-03-01, "2027-03-01 17:00", or a length such as 3d.'
        )
    end = end.astimezone(settings.timezone)
    if end <= now:
        raise BadInput(f"--until must be in the future, and {end:%F %R %Z} is not.")
    return end
