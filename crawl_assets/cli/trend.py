"""`yardwatch trend`."""

from datetime import datetime
from typing import Annotated, Literal

import typer

from crawl_assets.cli.destination import Destination, FileFormatOption, OutputOption
from crawl_assets.cli.filter_options import taking_filters
from crawl_assets.cli.output import say
from crawl_assets.cli.times import time_option
from crawl_assets.market.filters import Filters
from crawl_assets.store.opening import open_store
from resources.counts import counted
from resources.settings import Settings

app = typer.Typer(add_completion=False)

COLUMNS = (
    *("period", "live_cars", "arrived", "gone", "median_price", "index", "days_supply"),
    *("priced_cars", "index_cars", "index_margin", "sources", "undated"),
)


@app.command()
@taking_filters
def trend(
    filters: Filters,
    by: Annotated[Literal["week", "month"], typer.Option(case_sensitive=False)] = "week",
    since: Annotated[datetime | None, time_option("Begin with the period of this time.")] = None,
    form: FileFormatOption = None,
    output: OutputOption = None,
) -> None:
    """Stock, turnover and a like-for-like price index, a row a period."""
    settings, destination = Settings.from_env(), Destination(form, output)
    # Imported here, so that help and mistakes do not wait for pandas.
    from crawl_assets.market import trend as trends
    from crawl_assets.market.frames import plain_rows
    from crawl_assets.market.spells import read_offers

    now, start = settings.clock.now(), since and trends.period_start(since, by, settings.timezone)
    with open_store(settings) as database, database.read() as connection:
        offers = read_offers(connection, now, filters, start)
    destination.write(plain_rows(trends.trend(offers, by, settings.timezone, start)), COLUMNS)
    if offers.undecided:  # they may be all that have gone, as when an imported history names no places
        say(f"Left out {counted(offers.undecided, 'listing')} for not stating all that the filters ask.")
    if offers.spells.empty:
        say("No car matches. If you expected some, check the spelling and the limits.")
