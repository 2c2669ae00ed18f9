"""`yardwatch explain`."""

from dataclasses import asdict, fields
from typing import Annotated

import typer

from crawl_assets.cli.output import Format, FormatOption, print_rows
from crawl_assets.listings.evidence import Evidence
from crawl_assets.listings.lookup import source_named, tidied
from crawl_assets.listings.stories import Entry, stories, story_lines
from crawl_assets.sources.troubles import advice_on
from crawl_assets.store.opening import open_store
from resources.plain_text import plain
from resources.settings import Settings

app = typer.Typer(add_completion=False)


@app.command()
def explain(
    subject: Annotated[
        str, typer.Argument(metavar="URL|VIN|KEY", help="A stock number or an id will do too.")
    ],
    output: FormatOption = Format.TABLE,
) -> None:
    """Tell the history of a listing, a vehicle or a source, with the evidence for each change."""
    settings = Settings.from_env()
    with open_store(settings) as database, database.read() as connection:
        found = stories(connection, Evidence(settings), subject)
        source = source_named(connection, tidied(subject))
        advice = source and advice_on(connection, source.id)
    if output is Format.TABLE:
        print("\n\n".join("\n".join(map(plain, story_lines(story, settings.timezone))) for story in found))
        if advice:
            print(plain(advice))
    else:
        rows = (asdict(entry) for story in found for entry in story.entries)
        print_rows(rows, [each.name for each in fields(Entry)], output)
