"""What the words that buyers type mean, as a table that a browser can look them up in."""

from collections.abc import Callable
from functools import cache

from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.makes import CAR_MAKES, MAKE_BY_KEY, name_key
from crawl_assets.vocabulary.models import listed_models

Meaning = dict[str, str]  # values by a car's field

# Each word is spelt as a page's would be, so the values are declared only there.
_WORDS: dict[str, tuple[Callable[[str], str | None], str]] = {
    "body": (
        normalise.body,
        "ute, utility, pickup, dual cab, suv, convertible, cabriolet, people mover, mpv, hatch, hatchback, "
        "wagon, station wagon, sedan, coupe, van",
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
    "rav": {"make": "Toyota", "model": "RAV4"},
    "rangie": {"make": "Land Rover", "model": "Range Rover"},
    "disco": {"make": "Land Rover", "model": "Discovery"},
    "subie": {"make": "Subaru"},
    "mitsi": {"make": "Mitsubishi"},
    "jag": {"make": "Jaguar"},
    "lambo": {"make": "Lamborghini"},
}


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
