"""`yardwatch sources`: keeps the source list."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from sqlalchemy import Connection

from crawl_assets.cli.output import Format, FormatOption, print_rows, say
from crawl_assets.model import Source
from crawl_assets.sources import editing, places
from crawl_assets.sources.addresses import without_secrets
from crawl_assets.sources.entries import read_entries
from crawl_assets.sources.entry import to_entry
from crawl_assets.sources.health import SOURCE_COLUMNS, source_rows
from crawl_assets.sources.opt_outs import note_opt_outs
from crawl_assets.sources.queries import get_source
from crawl_assets.store.opening import open_store
from resources.counts import first_few
from resources.database import Database
from resources.errors import BadInput
from resources.locks import Locks
from resources.settings import Settings

MOST_NAMED = 20
BRIEF = (
    *("key", "kind", "health", "reason", "failing", "last_attempt_at"),
    *("cars", "prices", "odometers", "vins", "platform", "url", "trouble"),
)

app = typer.Typer(add_completion=False, help="Keep the list of dealers, marketplaces and feeds.")

Key = Annotated[str, typer.Argument(help="The source's key, as `sources list` shows it.")]


@app.command("import")
def import_list(
    origin: Annotated[
        str,
        typer.Argument(
            metavar="FILE|URL", help="A spreadsheet, JSON or GeoJSON file, or a PostgREST table or function."
        ),
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change, and stop.")] = False,
    columns: Annotated[
        str | None, typer.Option(help="The list's own headings, as in name=trading_as,url=home.")
    ] = None,
    order: Annotated[
        str | None, typer.Option(help="The unique column to page a PostgREST list by. Default: id.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Name every source, however many.")] = False,
) -> None:
    """Add or update sources. The columns are url, and optionally name, kind, group and stock_url."""
    settings = Settings.from_env()
    if origin.lower().startswith(("http://", "https://")):
        from crawl_assets.sources.sync import fetch_entries
        from resources.postgrest import key_for

        if origin == settings.postgrest_url:
            columns, order = columns or settings.postgrest_columns, order or settings.postgrest_order
        where = without_secrets(origin)
        entries = fetch_entries(origin, key_for(origin, settings), columns, order)
    elif order:
        raise BadInput("--order is for a PostgREST URL. A file is read in its own order.")
    elif places.is_geojson(Path(origin)):
        if columns:
            raise BadInput("--columns is for a spreadsheet or PostgREST. A GeoJSON file has no headings.")
        where, entries = origin, places.read_places(Path(origin))
    else:
        where, entries = origin, read_entries(Path(origin), columns)
    with _changing(settings) as connection:
        try:
            bring = places.import_places if entries.are_finds else editing.import_sources
            report = bring(connection, entries, settings.clock.now())
        except BadInput as error:
            raise BadInput(f"{where}, {error}") from None
        if dry_run:
            connection.rollback()
    most = sys.maxsize if everything else MOST_NAMED
    added = (
        [f"{'Would add' if dry_run else 'Added'} {first_few(report.added, most)}."] if report.added else []
    )
    for line in [*added, *report.details(most), *entries.notes, report.summary]:
        say(line)
    if dry_run:
        say("This was a dry run: nothing was changed.")


@app.command()
def add(
    url: Annotated[str | None, typer.Argument(help="The site's address. A feed may have none.")] = None,
    name: Annotated[str | None, typer.Option(help="Its slug is the key. Default: the address.")] = None,
    kind: Annotated[str | None, typer.Option(help="dealer (the default), marketplace or feed.")] = None,
    sitemap_url: Annotated[str | None, typer.Option(help="The sitemap to walk. '' clears it.")] = None,
    stock_url: Annotated[
        str | None, typer.Option(help="Its stock list, stock file or JSON call. '' clears it.")
    ] = None,
    group: Annotated[
        str | None, typer.Option(help="Branches of one group may list each other's cars. '' clears it.")
    ] = None,
    url_pattern: Annotated[
        str | None, typer.Option(help="A regular expression found in cars' URLs. '' clears it.")
    ] = None,
    suburb: str | None = None,
    state: str | None = None,
    postcode: str | None = None,
    moved: Annotated[
        bool, typer.Option("--moved", help="The source with this --name has a new URL.")
    ] = False,
) -> None:
    """Add a source, change the one at this URL, or list a removed one again."""
    settings = Settings.from_env()
    given = {"url": url, "name": name, "kind": kind, "sitemap_url": sitemap_url, "url_pattern": url_pattern}
    given |= {"stock_url": stock_url, "group": group, "suburb": suburb, "state": state, "postcode": postcode}
    entry = to_entry("sources add", {field: text for field, text in given.items() if text is not None})
    with _changing(settings) as connection:
        source, done = editing.add_source(connection, entry, settings.clock.now(), moved=moved)
    say(done if source.enabled else f"{done} It is disabled: `sources enable {source.key}` enables it.")


@contextmanager
def _changing(settings: Settings) -> Iterator[Connection]:
    with open_store(settings) as database:
        with database.write() as connection:
            yield connection
        _follow_up(database, settings)


def _follow_up(database: Database, settings: Settings) -> None:
    """Notes the opt-outs, and links again the cars of any source that has gone or changed its group."""
    from crawl_assets.listings.vehicles import link_unless_crawling

    with database.read() as connection:
        note_opt_outs(connection, settings.home)
    link_unless_crawling(database)


@app.command("list")
def list_sources(output: FormatOption = Format.TABLE) -> None:
    """Show every source with its health and coverage, ordered by key."""
    settings = Settings.from_env()
    with open_store(settings) as database:
        with database.read() as connection:
            rows = source_rows(connection)
        if output is Format.TABLE:
            failing = _failing_rules(database, settings)
            for row in rows:
                row.update(_in_brief(row), failing=failing.get(row["key"]))
    print_rows(rows, SOURCE_COLUMNS, output, brief=BRIEF)


def _in_brief(row: dict[str, Any]) -> dict[str, str | None]:
    stated = "" if row["stated_cars"] is None else f" of {row['stated_cars']:,}"
    shares = {f"{name}s": row[f"{name}_share"] for name in ("price", "odometer", "vin")}
    return {
        "url": row["url"] and without_secrets(row["url"]),
        "cars": f"{row['live_listings']:,}{stated}",
        **{name: None if share is None else f"{share:.0%}" for name, share in shares.items()},
    }


def _failing_rules(database: Database, settings: Settings) -> dict[str, list[str]]:
    from crawl_assets.integrity.rules import RULES, evaluate

    failing: dict[str, list[str]] = {}
    for finding in evaluate(database, settings, [rule for rule in RULES if rule.asset != "boards"]):
        for key in finding.subjects:
            failing.setdefault(key, []).append(finding.rule)
    return failing


@app.command()
def enable(key: Key) -> None:
    """Crawl a disabled source again."""
    settings = Settings.from_env()
    with _changing(settings) as connection:
        changed = editing.enable_source(connection, key, settings.clock.now())
    say(f"Enabled {key}." if changed else f"{key} was already enabled.")


@app.command()
def disable(key: Key) -> None:
    """Stop crawling a source. It keeps its history."""
    with _changing(Settings.from_env()) as connection:
        changed = editing.disable_source(connection, key)
    say(f"Disabled {key}." if changed else f"{key} was already disabled.")


@app.command()
def remove(key: Key, yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False) -> None:
    """Erase a dealer who opts out: its listings, history and saved pages. No import brings it back."""
    from crawl_assets.listings.ledger import SOURCE_LOCK
    from crawl_assets.sources import removal

    settings = Settings.from_env()
    with open_store(settings) as database:
        with database.read() as connection:
            source = get_source(connection, key, even_removed=True)  # to finish one that was interrupted
        if not yes:
            _ask_before_erasing(source)
        waiting = partial(say, f"Waiting for the work on {key} to end.")
        with Locks(database) as locks, locks.holding(SOURCE_LOCK, source.id, waiting):
            with database.write() as connection:
                removal.erase_rows(connection, source, settings.clock.now())
            removal.erase_saved_pages(settings.home, source)
        _follow_up(database, settings)
        if (settings.home / "site").exists():
            from crawl_assets.boards.publishing import publish

            say("Publishing the boards without it.")
            publish(database, settings, erase_earlier=True)
        removal.scrub(database)
    say(f"Removed {key} and erased its data. Only `sources add` lists it again.")


def _ask_before_erasing(source: Source) -> None:
    say(f"This erases every listing, event and saved page of {source.name}, and cannot be undone.")
    say(f"`sources disable {source.key}` would keep them. Erase {source.key}? [y/N]")
    answer = ""
    with suppress(OSError, UnicodeError):
        answer = sys.stdin.readline() if sys.stdin else ""
    if answer.strip().lower() not in ("y", "yes"):
        raise BadInput(f"{source.key} was not removed. Answer yes, or pass --yes in a script.")
