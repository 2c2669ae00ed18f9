"""`yardwatch value`: estimates asking prices from the listings held."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from crawl_assets.cli.amounts import amount_option
from crawl_assets.cli.output import Format, FormatOption, print_rows, say
from crawl_assets.feeds.reading import read_cars
from crawl_assets.market.filters import MOST_KM, MOST_PRICE
from crawl_assets.model import Car
from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.places import state_of
from crawl_assets.vocabulary.typed import divided_name
from resources.errors import BadInput
from resources.settings import Settings

app = typer.Typer(add_completion=False)

_CAR = ("year", "make", "model", "variant", "odometer_km", "price")
_VALUE = ("estimate", "low", "high", "comparables", "rating")
COLUMNS = ("line", "stock_number", "vin", *_CAR, "currency", *_VALUE, "note", "closest")
BRIEF = (*_CAR, *_VALUE, "note")


@app.command()
def value(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A spreadsheet of cars, like a stock file.")
    ] = None,
    year: Annotated[int | None, typer.Option(min=normalise.FIRST_YEAR, max=normalise.LAST_YEAR)] = None,
    make: Annotated[str | None, typer.Option(help="Such as Toyota.")] = None,
    model: Annotated[str | None, typer.Option(help="Such as HiLux.")] = None,
    km: Annotated[int | None, amount_option(0, MOST_KM, "The odometer reading, such as 80k.")] = None,
    variant: Annotated[str | None, typer.Option(help="The badge, such as SR5 4x4.")] = None,
    price: Annotated[int | None, amount_option(1, MOST_PRICE, "Its asking price, to rate.")] = None,
    state: Annotated[str | None, typer.Option(help="Where it is for sale, such as WA.")] = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Estimate the asking price of one car, or of each car in a file, with an 80% range."""
    needed = {"--year": year, "--make": make, "--model": model, "--km": km}
    cars: list[tuple[int | None, Car]]
    if file is None:
        if missing := [name for name, given in needed.items() if given is None]:
            raise BadInput(
                f"Give a FILE, or --year, --make, --model and --km. Missing: {', '.join(missing)}."
            )
        if state is not None and state_of(state) is None:
            raise BadInput(f"--state must be an Australian state or territory, such as WA, not {state!r}.")
        car = _named_car(make, model, variant)
        cars = [(None, replace(car, year=year, odometer_km=km, price=price, location=state))]
    elif any(given is not None for given in (*needed.values(), variant, price, state)):
        raise BadInput("Give either a FILE or one car's details, not both.")
    else:
        in_file = read_cars(file)
        cars = [(row.line, row.car) for row in in_file]
        for note in in_file.notes:
            say(note)

    # Imported here, so that help and mistakes do not wait for pandas.
    from crawl_assets.market.valuing import COMPARABLE_COLUMNS, value_cars
    from crawl_assets.store.opening import open_store

    settings = Settings.from_env()
    with open_store(settings) as database:
        rows = value_cars(database, settings, [car for _, car in cars])
    numbered = [row | {"line": line} for row, (line, _) in zip(rows, cars, strict=True)]
    print_rows(numbered, COLUMNS, output, brief=BRIEF)
    if file:
        say(f"Valued {sum(row['estimate'] is not None for row in rows):,} of {len(rows):,} cars.")
    elif output is Format.TABLE and (closest := rows[0]["closest"]):
        print(f"\nThe closest {len(closest)} of {rows[0]['comparables']:,} comparables:")
        print_rows(closest, COMPARABLE_COLUMNS, output)


def _named_car(make: str | None, model: str | None, variant: str | None) -> Car:
    our_make = normalise.make(make)
    if our_make is None:
        raise BadInput(f"--make must be a make's name, such as Toyota, not {make!r}.")
    if (named := divided_name(our_make, model, variant)) is None:
        raise BadInput(f"--model must be a model's name, such as HiLux, not {model!r}.")
    return Car(make=our_make, model=named[0], variant=named[1])
