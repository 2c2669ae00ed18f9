"""`yardwatch watch`: saved searches."""

import uuid
from typing import Annotated

import typer

from crawl_assets.boards.watches.saved import Watch, add_watch, remove_watch, saved_watches
from crawl_assets.cli.filter_options import taking_filters
from crawl_assets.cli.output import Format, FormatOption, print_rows, say
from crawl_assets.market.filters import Filters, each_of
from crawl_assets.store.opening import open_store
from crawl_assets.vocabulary import normalise
from resources.counts import counted
from resources.errors import BadInput
from resources.notifier import Channel
from resources.settings import Settings

app = typer.Typer(
    add_completion=False, help="Saved searches. After each refresh, a message tells what changed."
)

_LONGEST_NAME = 80


@app.command()
@taking_filters
def add(
    filters: Filters,
    name: Annotated[str | None, typer.Argument(help="What to call it. Its filters, by default.")] = None,
    to: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="An Apprise URL that gets its news, in place of yours."),
    ] = None,
    feed: Annotated[
        bool, typer.Option("--feed", "--atom", help="Also publish its news as an Atom feed on the site.")
    ] = False,
) -> None:
    """Save a search. Its first message lists the cars that match then."""
    if not filters:
        raise BadInput("Give at least one filter, such as --make Toyota --max-price 45000.")
    if name is None:
        name = " ".join(
            f"{key}={value}" if isinstance(value, int) else _either(value) for key, value in filters.items()
        )
    elif not (0 < len(name := name.strip()) <= _LONGEST_NAME and name.isprintable()):
        raise BadInput(f"A watch's name must be one line of 1 to {_LONGEST_NAME} characters.")
    destinations = [each.strip() for each in to or ()]
    if any(Channel(each, 1).fault() for each in destinations):
        raise BadInput("--to must be a URL that Apprise knows, such as mailtos://user:password@mail.example.")
    settings = Settings.from_env()
    watch = Watch(uuid.uuid4().hex, name, filters, settings.clock.now(), destinations, feed)
    with open_store(settings) as database:
        with database.write() as connection:
            add_watch(connection, watch)
        say(f"Watching {name!r}. On the site, it is {watch.search}")
        from crawl_assets.boards.watches.matching import count_matches  # loads pandas

        with database.read() as connection:
            found = count_matches(connection, filters, watch.added_at)
    if found:
        say(f"{counted(found, 'car matches', 'cars match')} now.")
    else:
        say("No car matches now. If you expected some, check the spelling and the limits.")
    if watch.feed:
        say(f"From the next refresh, its feed is {watch.feed} on the site.")
    elif not (settings.notify or destinations):
        say("YARDWATCH_NOTIFY is not set here. Messages start once it is set where the boards are refreshed.")


@app.command("list")
def list_watches(output: FormatOption = Format.TABLE) -> None:
    """Every watch, by name."""
    with open_store(Settings.from_env()) as database, database.read() as connection:
        saved = saved_watches(connection)
    rows = [vars(watch) | _addresses(watch) for watch in saved]
    if output is Format.TABLE:
        for row, watch in zip(rows, saved, strict=True):
            row["filters"] = {name: _either(wanted) for name, wanted in watch.filters.items()}
    print_rows(
        rows,
        ("name", "filters", "added_at", "search", "to", "feed"),
        output,
        brief=("name", "filters", "to", "added_at"),
    )


def _either(wanted: object) -> str:
    return " or ".join(map(str, each_of(wanted)))


def _addresses(watch: Watch) -> dict[str, object]:
    """Of a destination, only its service: the rest is a secret."""
    services = [each.partition("://")[0] for each in watch.destinations]
    return {"search": watch.search, "feed": watch.feed, "to": services or None}


@app.command()
def remove(name: str) -> None:
    """Forget a watch, and any news of it that has not been sent."""
    with open_store(Settings.from_env()) as database, database.write() as connection:
        remove_watch(connection, normalise.storable(name.strip()))
    say(f"Removed {name!r}.")
