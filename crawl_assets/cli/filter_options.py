"""The options by which a watch, an export and a trend choose cars."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from crawl_assets.cli.amounts import amount_option
from crawl_assets.market.filters import FILTERS, MOST_KM, NEARBY_KM, Filter, Filters, plain_key
from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.gazetteer import place_typed
from crawl_assets.vocabulary.places import state_of
from crawl_assets.vocabulary.typed import divided_name
from crawl_assets.vocabulary.values import MOST_PRICE
from resources.errors import BadInput

_PANEL = "Filters (one given twice means either)"
_CATEGORIES = ("car", "motorcycle", "truck", "caravan", "boat", "other")
# How each is put in our spelling, and what it takes.
_WORDS: dict[str, tuple[Callable[[str], str | None], str]] = {
    "make": (normalise.make, "a make, such as Toyota"),
    "model": (normalise.text, "a model's name, such as HiLux"),
    "badge": (normalise.text, "words of a badge, such as SR5"),
    "body": (normalise.body, "a body, such as ute, SUV or hatchback"),
    "condition": (normalise.condition, "used, demo or new"),
    "gearbox": (normalise.transmission, "automatic or manual"),
    "drive": (normalise.drivetrain, "4x4, AWD, FWD, RWD or 2WD"),
    "fuel": (normalise.fuel, "a fuel, such as petrol, diesel, hybrid or electric"),
    "state": (state_of, "an Australian state or territory, such as WA"),
    "suburb": (normalise.text, "a suburb's name"),
    "yard": (lambda name: normalise.text(name, 200), "a source's name"),
    "source": (lambda key: normalise.text(key, 200), "a source's key"),
    "category": (
        lambda word: word.lower() if word.lower() in _CATEGORIES else None,
        f"one of {', '.join(_CATEGORIES)}",
    ),
    "currency": (
        lambda code: code.upper() if len(code) == 3 and code.isalpha() else None,
        "a code, such as AUD",
    ),
    "near": (lambda words: place_typed(words).label, "a suburb or a postcode, such as 'Midland WA' or 6056"),
}


def taking_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command an option for each filter, in place of its `filters` argument."""
    options = {name: _annotation(each) for name, each in FILTERS.items()} | {
        "near": _words_option("near"),
        "within": Annotated[
            int | None, amount_option(1, 5000, f"Kilometres from --near; {NEARBY_KM} by default.", _PANEL)
        ],
    }

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: value for name in options if (value := arguments.pop(name)) not in (None, [])}
        command(filters=_checked(given), **arguments)

    own = [each for each in inspect.signature(command).parameters.values() if each.name != "filters"]
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in options.items()
    ]
    run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in (*own, *added)}
    return run


def _annotation(each: Filter) -> object:
    if each.parameter in _WORDS:
        return _words_option(each.parameter)
    if each.field == "year":
        years = typer.Option(
            min=normalise.FIRST_YEAR, max=normalise.LAST_YEAR, metavar="YEAR", rich_help_panel=_PANEL
        )
        return Annotated[int | None, years]
    most, example = (MOST_KM, "80000 or 80k") if each.field == "odometer_km" else (MOST_PRICE, "45000 or 45k")
    return Annotated[int | None, amount_option(0, most, f"Such as {example}.", _PANEL)]


def _words_option(name: str) -> object:
    takes = _WORDS[name][1]
    return Annotated[
        list[str] | None, typer.Option(help=f"{takes[0].upper()}{takes[1:]}.", rich_help_panel=_PANEL)
    ]


def _checked(given: dict[str, Any]) -> Filters:
    """In our spelling, since a filter that no car can pass would stay silent for ever."""
    filters = {
        name: [_spelt(name, each) for each in value] if name in _WORDS else value
        for name, value in given.items()
    }
    if "model" in filters:
        filters |= _models_and_badges(filters.get("make", []), filters["model"], filters.get("badge", []))
    for name, least in filters.items():
        if name.startswith("min_") and least > filters.get(most := name.replace("min_", "max_"), least):
            raise BadInput(f"--{name} is more than --{most}, so no car could match.".replace("_", "-"))
    if "within" in filters and "near" not in filters:
        raise BadInput("--within needs --near, to say where from.")
    return {name: _one_or_several(value) for name, value in filters.items()}


def _spelt(name: str, typed: str) -> str:
    spell, takes = _WORDS[name]
    if not plain_key(spelt := spell(typed.strip())):
        raise BadInput(f"--{name} must be {takes}, not {typed!r}.")
    return str(spelt)


def _models_and_badges(makes: list[str], models: list[str], badges: list[str]) -> dict[str, list[str]]:
    named = []
    for model in models:
        for badge in badges or [""]:
            if (name := divided_name(makes[0] if len(makes) == 1 else None, model, badge)) is None:
                raise BadInput(f"--model must be {_WORDS['model'][1]}, not {model!r}.")
            named.append(name)
    badges = [badge for _, badge in named if badge]
    if 0 < len(badges) < len(named):
        raise BadInput(f"The badge {badges[0]} would narrow every --model. Give each model one, or none.")
    return {"model": [model for model, _ in named]} | ({"badge": badges} if badges else {})


def _one_or_several(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    distinct = list(dict.fromkeys(value))
    return distinct if len(distinct) > 1 else distinct[0]
