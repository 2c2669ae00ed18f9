"""`yardwatch history`."""

from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import typer

from crawl_assets.cli.output import say
from crawl_assets.history.columns import history_layout
from crawl_assets.history.dates import DateOrder
from crawl_assets.history.importing import Report, import_history
from crawl_assets.history.reading import History
from crawl_assets.store.opening import open_store
from resources.counts import counted, first_few
from resources.errors import BadInput
from resources.settings import Settings

MOST_NAMED = 20

app = typer.Typer(add_completion=False)


@app.callback()
def history() -> None:
    """Bring in what was recorded before this installation."""


@app.command("import")
def import_files(
    origins: Annotated[
        list[str],
        typer.Argument(metavar="FILE|URL...", help="CSV, a workbook, JSON, Parquet, or a PostgREST table."),
    ],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would change, and store nothing.")
    ] = False,
    columns: Annotated[
        str | None, typer.Option(help="The history's own headings, as in seen_at=crawl_time,url=href.")
    ] = None,
    dates: Annotated[
        DateOrder | None, typer.Option(case_sensitive=False, help="How to read 01/02/2026, if no date shows.")
    ] = None,
    timezone: Annotated[
        str | None, typer.Option(help="Of times that name none, such as UTC. Default: YARDWATCH_TIMEZONE.")
    ] = None,
    order: Annotated[
        str | None, typer.Option(help="The unique column to page a PostgREST table by. Default: id.")
    ] = None,
) -> None:
    """Take another crawler's history, or our own exports, whole or not at all. It is safe to repeat."""
    settings, layout = Settings.from_env(), history_layout(columns)
    read = History(settings.clock.now(), _zone(timezone) if timezone else settings.timezone, dates)
    for origin in origins:
        if origin.lower().startswith(("http://", "https://")):
            from resources.postgrest import key_for

            read.read_postgrest(origin, key_for(origin, settings), order, layout)
        else:
            read.read_file(Path(origin), layout)
    with open_store(settings) as database:
        report = import_history(database, read, dry_run, lambda: say("Waiting for a crawl to end."))
    notes = list(dict.fromkeys(read.notes))
    if notes[MOST_NAMED:]:
        notes[MOST_NAMED:] = [f"Those are {MOST_NAMED} of {len(notes):,} remarks."]
    for line in (*notes, *_summary(report, read.rows, dry_run)):
        say(line)


def _summary(report: Report, rows: int, dry_run: bool) -> list[str]:
    counts, lines = report.counts, []
    if added := report.added:
        sources = f"{'Would add' if dry_run else 'Added'} {counted(len(added), 'source')}"
        lines.append(f"{sources}, to be crawled from now on: {first_few(added, MOST_NAMED)}.")
    if report.removed:
        lines.append(
            f"Left out the rows of sources that were removed: {first_few(report.removed, MOST_NAMED)}."
        )
    if never := counts["never_for_sale"]:
        lines.append(f"Left out {counted(never, 'car')} that no row shows for sale.")
    changes = (
        f"{counted(counts['new'], 'new listing')}, {counts['extended']:,} extended, "
        f"{counted(counts['events'], 'event')}"
    )
    outcome = changes if counts["new"] or counts["extended"] or counts["events"] else "nothing new"
    lines.append(f"Read {counted(rows, 'row')} of {counted(report.sources, 'source')}: {outcome}.")
    return lines + ["This was a dry run, and nothing was stored."] * dry_run


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo("UTC" if name.lower() == "utc" else name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise BadInput(f"--timezone {name!r} is not a zone such as UTC or Australia/Perth.") from None
