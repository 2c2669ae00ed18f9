"""`yardwatch sources`: keeps the source list."""

from pathlib import Path
from typing import Annotated

import typer

from crawl_assets.cli.output import Format, FormatOption, print_rows, say
from crawl_assets.sources import editing
from crawl_assets.sources.entries import read_entries, to_entry
from crawl_assets.sources.queries import SOURCE_COLUMNS, source_rows
from crawl_assets.store.opening import open_store
from resources.errors import BadInput
from resources.settings import Settings

app = typer.Typer(add_completion=False, help="Keep the list of dealers, marketplaces and feeds.")

Key = Annotated[str, typer.Argument(help="The source's key, as `sources list` shows it.")]


@app.command("import")
def import_list(
    origin: Annotated[
        str,
        typer.Argument(metavar="FILE|URL", help="A spreadsheet, or a PostgREST table or function."),
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change, and stop.")] = False,
) -> None:
    """Add or update sources from a list with the columns name, url and, optionally, kind."""
    settings = Settings.from_env()
    if origin.lower().startswith(("http://", "https://")):
        from crawl_assets.sources.sync import fetch_entries, public_name

        where, entries = public_name(origin), fetch_entries(origin, settings.postgrest_key)
    else:
        where, entries = origin, read_entries(Path(origin))
    with open_store(settings) as database, database.write() as connection:
        try:
            report = editing.import_sources(connection, entries, settings.clock.now())
        except BadInput as error:
            raise BadInput(f"{where}, {error}") from None
        if dry_run:
            connection.rollback()
    for line in [*(f"Would add {key}." for key in report.added if dry_run), *report.details, report.summary]:
        say(line)
    if dry_run:
        say("This was a dry run: nothing was changed.")


@app.command()
def add(
    url: Annotated[str | None, typer.Argument(help="The site's address. A feed may have none.")] = None,
    name: Annotated[str | None, typer.Option(help="Its slug is the key. Default: the address.")] = None,
    kind: Annotated[str | None, typer.Option(help="dealer (the default), marketplace or feed.")] = None,
    sitemap_url: Annotated[str | None, typer.Option(help="The sitemap to walk. '' clears it.")] = None,
    url_pattern: Annotated[
        str | None, typer.Option(help="A regular expression found in cars' URLs. '' clears it.")
    ] = None,
    moved: Annotated[
        bool, typer.Option("--moved", help="The source with this --name has a new URL.")
    ] = False,
) -> None:
    """Add a source, change the one at this URL, or restore a removed one."""
    settings = Settings.from_env()
    given = {"url": url, "name": name, "kind": kind, "sitemap_url": sitemap_url, "url_pattern": url_pattern}
    entry = to_entry("sources add", {field: text for field, text in given.items() if text is not None})
    with open_store(settings) as database, database.write() as connection:
        source, done = editing.add_source(connection, entry, settings.clock.now(), moved=moved)
    say(done if source.enabled else f"{done} It is disabled: `sources enable {source.key}` enables it.")


@app.command("list")
def list_sources(output: FormatOption = Format.TABLE) -> None:
    """Show every source and how its last crawl went, ordered by key."""
    with open_store(Settings.from_env()) as database, database.read() as connection:
        rows = source_rows(connection)
    brief = ("key", "kind", "enabled", "last_outcome", "last_attempt_at", "live_listings", "url", "last_note")
    print_rows(rows, SOURCE_COLUMNS, output, brief=brief)


@app.command()
def enable(key: Key) -> None:
    """Crawl a disabled source again."""
    settings = Settings.from_env()
    with open_store(settings) as database, database.write() as connection:
        changed = editing.enable_source(connection, key, settings.clock.now())
    say(f"Enabled {key}." if changed else f"{key} was already enabled.")


@app.command()
def disable(key: Key) -> None:
    """Stop crawling a source. It keeps its history."""
    with open_store(Settings.from_env()) as database, database.write() as connection:
        changed = editing.disable_source(connection, key)
    say(f"Disabled {key}." if changed else f"{key} was already disabled.")


@app.command()
def remove(key: Key) -> None:
    """Take a source off the list. It keeps its history, and only `sources add` brings it back."""
    settings = Settings.from_env()
    with open_store(settings) as database, database.write() as connection:
        editing.remove_source(connection, key, settings.clock.now())
    say(f"Removed {key}. Its history is kept, and `sources add` restores it.")
