"""`yardwatch status`."""

import typer

from crawl_assets.cli.output import Format, FormatOption, print_rows, say
from crawl_assets.crawl.status import CONCERN_COLUMNS, concerns, last_passes
from crawl_assets.listings.queries import status_counts
from crawl_assets.store.opening import open_store
from resources.settings import Settings

app = typer.Typer(add_completion=False)


@app.command()
def status(output: FormatOption = Format.TABLE) -> None:
    """Show holds, deferred work, and the sources that are failing, partial or empty."""
    settings = Settings.from_env()
    with open_store(settings) as database, database.read() as connection:
        counts, passes = status_counts(connection), last_passes(connection)
        rows = concerns(connection, settings.clock.now())
    say(f"Listings: {', '.join(f'{count:,} {name}' for name, count in counts.items())}.")
    for each in passes:
        ending = "finished" if each.finished_at else "has not finished"
        began = each.started_at.astimezone(settings.timezone)
        say(f"The last {each.job} pass began {began:%Y-%m-%d %H:%M}, and {ending}.")
    if rows or output is not Format.TABLE:
        print_rows(rows, CONCERN_COLUMNS, output)
    else:
        say("No source needs attention.")
