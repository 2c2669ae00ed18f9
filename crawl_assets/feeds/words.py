"""Names, numbers and addresses in a stock file, in our spelling. None is a word that we do not know."""

import re
from collections.abc import Callable

from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.makes import MAKES, name_key
from crawl_assets.vocabulary.models import known_model

Naming = tuple[str | None, str | None, str | None]

_MANGLED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+")
_FORMATTED_NUMBER = re.compile(r"(\d{1,3}(?:[,'’\s]\d{3})+|\d+)(?:[.,]00?)?")
_WITHOUT_SCHEME = re.compile(r"(?://)?((?:[\w-]+\.)+[a-z]{2,}(?::\d+)?/.*)", re.IGNORECASE)
_NEXT_ADDRESS = re.compile(r"[\s,;|]+(?=https?://)")
_CONDITION_LETTERS = {"u": "used", "n": "new", "d": "demo"}
_PLAIN_STOCK_NUMBER = re.compile(r"(?!ST)[A-Z]{0,4}0*[1-9][0-9]{0,15}")
_MAKES = frozenset(map(name_key, MAKES))


def naming(make: str, model: str, variant: str, series: str) -> Naming:
    """Make, model and variant, wherever the file divides them: "Land", "Rover", "Defender 110"."""
    badge = " ".join(filter(None, map(long_text, (variant, series)))).split()
    if make and name_key(model) and name_key(f"{make}{model}") in _MAKES:
        make, model, badge = f"{make} {model}", " ".join(badge[:1]), badge[1:]
    our_make = normalise.make(make)
    our_model = normalise.model(our_make, model)
    words = [*(our_model or "").split(), *badge]
    if our_model and (known := known_model(our_make, words)):
        our_model, badge = known[0], words[known[1] :]
    return our_make, our_model, " ".join(badge) or None


def stock_number(cell: str) -> str | None:
    if _PLAIN_STOCK_NUMBER.fullmatch(cell):
        return cell  # no two rows share this work, so the usual case must be cheap
    if _MANGLED_NUMBER.fullmatch(cell):
        raise ValueError("was rounded by a spreadsheet: format the column as text")
    if formatted := _FORMATTED_NUMBER.fullmatch(cell):
        cell = re.sub(r"\D", "", formatted[1])  # or restyling the column would end every listing
    return normalise.stock_number(cell)


def condition(cell: str) -> str | None:
    return _CONDITION_LETTERS.get(cell.lower()) or normalise.condition(cell)


def address(cell: str) -> str | None:
    if not cell.startswith("https://") and (bare := _WITHOUT_SCHEME.fullmatch(cell)):
        cell = f"https://{bare[1]}"
    return normalise.web_address(cell)


def _first_address(cell: str) -> str | None:
    return address(_NEXT_ADDRESS.split(cell)[0] if cell.count("://") > 1 else cell)


def long_text(cell: str) -> str | None:
    return normalise.text(cell, 200)


# The fields that one cell settles.
READERS: dict[str, Callable[[str], str | None]] = {
    "vin": normalise.vin,
    "body": normalise.body,
    "transmission": normalise.transmission,
    "fuel": normalise.fuel,
    "drivetrain": normalise.drivetrain,
    "engine": normalise.text,
    "colour": normalise.colour,
    "location": long_text,
    "image_url": _first_address,
}
