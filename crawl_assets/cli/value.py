"""`yardwatch value`: estimates asking prices from the listings held."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from crawl_assets.cli.amounts import amount_option
from crawl_assets.cli.output import Format, FormatOption, Row, print_rows, say
from crawl_assets.feeds.reading import read_cars
from crawl_assets.market.filters import MOST_KM
from crawl_assets.model import Car
from crawl_assets.store.opening import open_store
from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.places import state_of
from crawl_assets.vocabulary.typed import divided_name
from crawl_assets.vocabulary.values import MOST_PRICE
from resources.errors import BadInput
from resources.settings import Settings

app = typer.Typer(add_completion=False)

_CAR = ("year", "make", "model", "variant", "odometer_km", "price")
_VALUE = ("estimate", "low", "high", "comparables", "rating")
_PARTS = ("typical", "for_age", "for_distance", "for_badge", "for_rest")
COLUMNS = ("line", "stock_number", "vin", *_CAR, "currency", *_VALUE, "note", *_PARTS, "closest")
BRIEF = (*_CAR, *_VALUE, "note")
_AGAINST_MARKET = ("estimate", "gap", "gap_percent", "days_listed", "cheaper_rivals", "nearest_rival")
REPORT_BRIEF = (*_CAR, *_AGAINST_MARKET, "url")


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
    source: Annotated[
        str | None, typer.Option(metavar="KEY", help="Report on every live car of this source.")
    ] = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Estimate the asking price of one car, or of each car of a file or a source, with an 80% range."""
    settings = Settings.from_env()
    needed = {"--year": year, "--make": make, "--model": model, "--km": km}
    has_details = any(given is not None for given in (*needed.values(), variant, price, state))
    if source is not None:
        if file is not None or has_details:
            raise BadInput("Give --source alone, without a FILE or one car's details.")
        _print_report(settings, source, output)
        return
    cars: list[tuple[int | None, Car]]
    if file is None:
        if missing := [name for name, given in needed.items() if given is None]:
            raise BadInput(
                f"Give a FILE, --source, or --year, --make, --model and --km. Missing: {', '.join(missing)}."
            )
        if state is not None and state_of(state) is None:
            raise BadInput(f"--state must be an Australian state or territory, such as WA, not {state!r}.")
        car = _named_car(make, model, variant)
        cars = [(None, replace(car, year=year, odometer_km=km, price=price, location=state))]
    elif has_details:
        raise BadInput("Give either a FILE or one car's details, not both.")
    else:
        in_file = read_cars(file, settings.clock.now())
        cars = [(row.line, row.car) for row in in_file]
        for note in in_file.notes:
            say(note)

    # Imported here, so that help and mistakes do not wait for pandas.
    from crawl_assets.market.valuing import value_cars

    with open_store(settings) as database:
        rows = value_cars(database, settings, [car for _, car in cars])
    numbered = [row | {"line": line} for row, (line, _) in zip(rows, cars, strict=True)]
    print_rows(numbered, COLUMNS, output, brief=BRIEF)
    if file:
        say(f"Valued {sum(row['estimate'] is not None for row in rows):,} of {len(rows):,} cars.")
    elif output is Format.TABLE and rows[0]["estimate"] is not None:
        _print_reasons(rows[0])


def _print_reasons(car: Row) -> None:
    moves = ", ".join(f"{name.removeprefix('for_')} {car[name]:+,}" for name in _PARTS[1:])
    print(f"\nFrom {car['typical']:,} for a typical {car['model']}: {moves}.")
    print(f"\nThe closest {len(car['closest'])} of {car['comparables']:,} comparables, adjusted to this car:")
    print_rows(car["closest"], list(car["closest"][0]), Format.TABLE)


def _print_report(settings: Settings, key: str, output: Format) -> None:
    from crawl_assets.market.valuing import REPORT_COLUMNS, value_source

    with open_store(settings) as database:
        cars, beside = value_source(database, settings, key)
    shown = [car | {"nearest_rival": _nearest(car["rivals"])} for car in cars]
    print_rows(shown, REPORT_COLUMNS, output, brief=REPORT_BRIEF)
    if not cars:
        say(f"{key} has no cars for sale.")
    elif output is Format.TABLE:
        print("\nThe yard beside the market:")
        figures = [{"figure": name, "yard": beside[0][name], "market": beside[1][name]} for name in beside[0]]
        print_rows(figures, list(figures[0]), output)


def _nearest(rivals: list[Row]) -> str | None:
    if not rivals:
        return None
    price, source, adjusted = (rivals[0][name] for name in ("price", "source", "adjusted"))
    return f"{price} at {source}" + (f" ({adjusted} adjusted)" if adjusted else "")


def _named_car(make: str | None, model: str | None, variant: str | None) -> Car:
    our_make = normalise.make(make)
    if our_make is None:
        raise BadInput(f"--make must be a make's name, such as Toyota, not {make!r}.")
    if (named := divided_name(our_make, model, variant)) is None:
        raise BadInput(f"--model must be a model's name, such as HiLux, not {model!r}.")
    return Car(make=our_make, model=named[0], variant=named[1])
