"""`yardwatch watch`: saved searches."""

import uuid
from collections.abc import Callable
from typing import Annotated

import typer

from crawl_assets.boards.filters import CAR_FILTERS, MOST_KM, MOST_PRICE, plain_key
from crawl_assets.boards.names import divided_name
from crawl_assets.boards.places import state_of
from crawl_assets.boards.watches.saved import Filters, Watch, add_watch, remove_watch, saved_watches
from crawl_assets.cli.amounts import amount_option
from crawl_assets.cli.output import Format, FormatOption, print_rows, say
from crawl_assets.store.opening import open_store
from crawl_assets.vocabulary import normalise
from resources.counts import counted
from resources.errors import BadInput
from resources.settings import Settings

app = typer.Typer(
    add_completion=False, help="Saved searches. After each refresh, a message tells what changed."
)

Words = Annotated[str | None, typer.Option()]
Price = Annotated[int | None, amount_option(0, MOST_PRICE, "Such as 45000 or 45k.")]
Distance = Annotated[int | None, amount_option(0, MOST_KM, "Such as 80000 or 80k.")]
Year = Annotated[int | None, typer.Option(min=normalise.FIRST_YEAR, max=normalise.LAST_YEAR, metavar="YEAR")]

_LONGEST_NAME = 80
_SPELLINGS: dict[str, tuple[Callable[[str], str | None], str]] = {
    "make": (normalise.make, "a make, such as Toyota"),
    "body": (normalise.body, "a body, such as ute, SUV or hatchback"),
    "gearbox": (normalise.transmission, "automatic or manual"),
    "drive": (normalise.drivetrain, "4x4, AWD, FWD, RWD or 2WD"),
    "fuel": (normalise.fuel, "a fuel, such as petrol, diesel, hybrid or electric"),
    "state": (state_of, "an Australian state or territory, such as WA"),
    "currency": (
        lambda code: code.upper() if len(code) == 3 and code.isalpha() else None,
        "a code, such as AUD",
    ),
}


@app.command()
def add(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="What to call it. Its filters, by default.")] = None,
    make: Words = None,
    model: Words = None,
    badge: Annotated[str | None, typer.Option(help="Words of the badge, such as SR5.")] = None,
    body: Words = None,
    min_year: Year = None,
    max_year: Year = None,
    min_price: Price = None,
    max_price: Price = None,
    min_km: Distance = None,
    max_km: Distance = None,
    gearbox: Annotated[str | None, typer.Option(help="Automatic or manual.")] = None,
    drive: Annotated[str | None, typer.Option(help="4x4, AWD, FWD, RWD or 2WD.")] = None,
    fuel: Words = None,
    state: Words = None,
    suburb: Words = None,
    yard: Annotated[str | None, typer.Option(help="A source's name.")] = None,
    currency: Annotated[str | None, typer.Option(help="Of the prices. The market's own, by default.")] = None,
) -> None:
    """Save a search. Its first message lists the cars that match then."""
    given = {each.parameter: context.params[each.parameter] for each in CAR_FILTERS}
    filters = _checked({parameter: value for parameter, value in given.items() if value is not None})
    if name is None:
        name = " ".join(
            f"{key}={value}" if isinstance(value, int) else value for key, value in filters.items()
        )
    elif not (0 < len(name := name.strip()) <= _LONGEST_NAME and name.isprintable()):
        raise BadInput(f"A watch's name must be one line of 1 to {_LONGEST_NAME} characters.")
    settings = Settings.from_env()
    watch = Watch(uuid.uuid4().hex, name, filters, settings.clock.now())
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
    if not settings.notify:
        say("YARDWATCH_NOTIFY is not set here. Messages start once it is set where the boards are refreshed.")


@app.command("list")
def list_watches(output: FormatOption = Format.TABLE) -> None:
    """Every watch, by name."""
    with open_store(Settings.from_env()) as database, database.read() as connection:
        rows = [vars(watch) | {"search": watch.search} for watch in saved_watches(connection)]
    print_rows(rows, ("name", "filters", "added_at", "search"), output, brief=("name", "filters", "added_at"))


@app.command()
def remove(name: str) -> None:
    """Forget a watch, and any news of it that has not been sent."""
    with open_store(Settings.from_env()) as database, database.write() as connection:
        remove_watch(connection, normalise.storable(name.strip()))
    say(f"Removed {name!r}.")


def _checked(given: Filters) -> Filters:
    """In our spelling, since a filter that no car can pass would stay silent for ever."""
    if not given:
        raise BadInput("Give at least one filter, such as --make Toyota --max-price 45000.")
    filters = dict(given)
    for parameter, value in given.items():
        if isinstance(value, str):
            spell, expected = _SPELLINGS.get(parameter, (lambda words: normalise.text(words, 200), "a name"))
            if not plain_key(spelt := spell(value.strip())):
                raise BadInput(f"--{parameter} must be {expected}, not {value!r}.")
            filters[parameter] = str(spelt)
    if "model" in filters:
        make = str(filters["make"]) if "make" in filters else None
        filters |= _model_and_badge(make, str(filters["model"]), str(filters.get("badge", "")))
    for measure in ("year", "price", "km"):
        least, most = filters.get(f"min_{measure}"), filters.get(f"max_{measure}")
        if isinstance(least, int) and isinstance(most, int) and least > most:
            raise BadInput(f"--min-{measure} is more than --max-{measure}, so no car could match.")
    return filters


def _model_and_badge(make: str | None, model: str, badge: str) -> dict[str, str]:
    if (named := divided_name(make, model, badge)) is None:
        raise BadInput(f"--model must be a model's name, such as HiLux, not {model!r}.")
    return {key: words for key, words in zip(("model", "badge"), named, strict=True) if words}
