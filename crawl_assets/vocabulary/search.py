"""What the words that buyers type mean, as a table that a browser can look them up in."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.families import make_of_badge
from crawl_assets.vocabulary.makes import CAR_MAKES, MAKE_BY_KEY, name_key
from crawl_assets.vocabulary.models import listed_models
from crawl_assets.vocabulary.places import STATES

Meaning = dict[str, str]  # values by a car's field

# Each word is spelt as a page's would be, so the values are declared only there.
_WORDS: dict[str, tuple[Callable[[str], str | None], str]] = {
    "body": (
        normalise.body,
        "ute, utility, pickup, dual cab, suv, convertible, cabriolet, people mover, mpv, hatch, hatchback, "
        "wagon, station wagon, sedan, coupe, van, bus, minibus",
    ),
    "transmission": (normalise.transmission, "auto, automatic, cvt, manual"),
    "fuel": (normalise.fuel, "petrol, unleaded, diesel, hybrid, phev, plug-in hybrid, electric, ev, lpg"),
    "drivetrain": (
        normalise.drivetrain,
        "4x4, 4wd, four wheel drive, awd, all wheel drive, fwd, front wheel drive, rwd, rear wheel drive, "
        "2wd, 4x2, two wheel drive",
    ),
    "condition": (normalise.condition, "used, second hand, pre-owned, demo, demonstrator, new"),
}
_NICKNAMES: dict[str, Meaning] = {
    "cruiser": {"make": "Toyota", "model": "LandCruiser"},
    "lc200": {"make": "Toyota", "model": "LandCruiser", "variant": "200"},
    "lc300": {"make": "Toyota", "model": "LandCruiser", "variant": "300"},
    **{
        f"{series}series": {"make": "Toyota", "model": "LandCruiser", "variant": str(series)}
        for series in (70, 76, 78, 79, 80, 100, 105, 200, 300)
    },
    "troopy": {"make": "Toyota", "model": "LandCruiser", "variant": "Troopcarrier"},
    "gwmute": {"make": "GWM", "model": "Cannon"},
    "rav": {"make": "Toyota", "model": "RAV4"},
    "rangie": {"make": "Land Rover", "model": "Range Rover"},
    "disco": {"make": "Land Rover", "model": "Discovery"},
    "subie": {"make": "Subaru"},
    "mitsi": {"make": "Mitsubishi"},
    "jag": {"make": "Jaguar"},
    "lambo": {"make": "Lamborghini"},
}
# Someone who types a capital's name means all of it, and not the suburb at its centre.
_CAPITALS = (
    "Sydney NSW, Melbourne VIC, Brisbane QLD, Perth WA, Adelaide SA, Hobart TAS, Darwin NT, Canberra ACT"
)
# These are no suburb's name, so each stands for its main town.
_COASTS = {"goldcoast": "Southport QLD", "sunshinecoast": "Maroochydore QLD", "centralcoast": "Gosford NSW"}


@cache
def search_terms() -> dict[str, Meaning]:
    """By the `name_key` of one word or of several together, so that "i 30" and "mazda3" are both found."""
    terms: dict[str, Meaning] = {}
    of_models: dict[str, list[Meaning]] = {}
    for make, key, model in listed_models():
        meaning = {"make": make, "model": model}
        terms[name_key(make) + key] = meaning
        if len(key) > 2 and not key.isdigit():  # "3" and "2008" need their make
            of_models.setdefault(key, []).append(meaning)
    terms |= {key: meanings[0] for key, meanings in of_models.items() if len(meanings) == 1}
    terms |= {key: {"make": make} for key, make in MAKE_BY_KEY.items() if make in CAR_MAKES}
    del terms["haval"]  # as a word of a model's name it finds the Havals alone
    for field, (spelt, words) in _WORDS.items():
        for word in words.split(", "):
            plural = f"{word}es" if word.endswith("ch") else f"{word}s"
            terms[name_key(word)] = terms[name_key(plural)] = {field: spelt(word) or word}
    return terms | _NICKNAMES


def market_terms(names: Iterable[tuple[str | None, str | None, str | None]]) -> dict[str, dict[str, Any]]:
    """`search_terms`, with places and the names in a market: each a make, a model and a variant."""
    spellings: dict[str, set[str]] = defaultdict(set)
    for key, make in MAKE_BY_KEY.items():
        spellings[make].add(key)
    held = {(make, model, _badge(make, variant)) for make, model, variant in names if make and model}
    terms: dict[str, dict[str, Any]] = {name_key(make): {"make": make} for make, _, _ in sorted(held)}
    bare: dict[str, list[Meaning]] = defaultdict(list)
    for key, meaning in _held_terms(held):
        for make in sorted(spellings[meaning["make"]] | {name_key(meaning["make"])}):
            terms.setdefault(make + key, meaning)
        if len(key) > 1 and meaning not in bare[key]:
            bare[key].append(meaning)
    general = search_terms()
    for key, meanings in bare.items():
        if key not in terms and (key not in general or "make" in general[key]):
            # A Colorado is a Holden or an HSV.
            terms[key] = (
                meanings[0] if len(meanings) == 1 else {"model": [each["model"] for each in meanings]}
            )
    havals = sorted({model for _, model, _ in held if model.startswith("Haval ")})
    terms["haval"] = {"make": "GWM", "model": havals or ["Haval"]}
    places = {name_key(city.split()[0]): {"near": city} for city in _CAPITALS.split(", ")}
    places |= {key: {"near": town} for key, town in _COASTS.items()}
    places |= {name_key(name): {"state": code} for code, state in STATES.items() for name in (code, state)}
    return {**general, **terms, **places}


def _held_terms(held: set[tuple[str, str, str]]) -> Iterator[tuple[str, Meaning]]:
    """A model's own name comes before its short forms, and those before badges."""
    models = sorted({(make, model) for make, model, _ in held})
    for make, model in models:
        yield name_key(model), {"make": make, "model": model}
    for make, key, model in listed_models():
        if (make, model) in models:
            yield key, {"make": make, "model": model}
    for make, model in models:
        if (short := model.removeprefix("Haval ").removesuffix(" Series").removesuffix("-Class")) != model:
            yield name_key(short), {"make": make, "model": model}
    for make, model, badge in sorted(held):
        if badge:
            yield name_key(badge), {"make": make, "model": model, "variant": badge}


def _badge(make: str, variant: str | None) -> str:
    """One that people name a car by, as they do a 320i or a C200."""
    first = (variant or "").removeprefix("AMG ").partition(" ")[0]
    return first if make_of_badge(first) == make else ""
