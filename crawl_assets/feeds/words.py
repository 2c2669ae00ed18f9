"""Names, numbers and addresses in a stock file, in our spelling. None is a word that we do not know."""

import re

from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.availability import says_gone, says_reserved, status_named
from crawl_assets.vocabulary.families import Naming
from crawl_assets.vocabulary.makes import MAKES, name_key

_MANGLED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+")
_FORMATTED_NUMBER = re.compile(r"(\d{1,3}(?:[,'’\s]\d{3})+|\d+)(?:[.,]00?)?")
_WITHOUT_SCHEME = re.compile(r"(?://)?((?:[\w-]+\.)+[a-z]{2,}(?::\d+)?/.*)", re.IGNORECASE)
_NEXT_ADDRESS = re.compile(r"[\s,;|]+(?=https?://)")
_CONDITION_LETTERS = {"u": "used", "n": "new", "d": "demo"}
_CHASSIS_NUMBER = re.compile(r"[A-Za-z][A-Za-z\d]{1,7}[- ]\d{5,8}")
_PART_OF_AN_ADDRESS = re.compile(r"""(city|region)["']?\s*:\s*["']?([^,"}]*?)["']?\s*[,}]""")
_PLACEHOLDER = re.compile(r"(?<=[?&])\w+=\{\w+\}&?")
_MAKES = frozenset(map(name_key, MAKES))


def naming(make: str | None, model: str | None, variant: str | None, series: str | None) -> Naming:
    """Make, model and variant, wherever the file divides them: "Land", "Rover", "Defender 110"."""
    badge = " ".join(filter(None, (variant, series))).split()
    if make and model and name_key(model) and name_key(f"{make}{model}") in _MAKES:
        make, model, badge = f"{make} {model}", " ".join(badge[:1]), badge[1:]
    our_make = normalise.make(make)
    return our_make, normalise.model(our_make, model), " ".join(badge) or None


def stock_number(cell: str) -> str | None:
    if _MANGLED_NUMBER.fullmatch(cell):
        raise ValueError("was rounded by a spreadsheet: format the column as text")
    if formatted := _FORMATTED_NUMBER.fullmatch(cell):
        cell = re.sub(r"\D", "", formatted[1])  # or restyling the column would end every listing
    return normalise.stock_number(cell)


def condition(cell: str) -> str | None:
    return _CONDITION_LETTERS.get(cell.lower()) or normalise.condition(cell)


def status(cell: str) -> str | None:
    """Some files give a car's condition under that heading."""
    is_known = status_named(cell) or says_gone(cell) or says_reserved(cell) or normalise.condition(cell)
    return cell if is_known else None


def chassis_number(cell: str) -> str | None:
    return cell.upper() if _CHASSIS_NUMBER.fullmatch(cell) else None


def fuel_alone(cell: str) -> str | None:
    """Google's feeds give the fuel under the heading "engine"."""
    return None if re.search(r"\d", cell) else normalise.fuel(cell)


def engine(cell: str) -> str | None:
    return None if fuel_alone(cell) else normalise.text(cell)


def town(cell: str) -> str | None:
    """Meta's CSV may hold a whole address in one cell: {addr1: '1 Main St', city: 'Perth', region: 'WA'}."""
    if cell.startswith("{"):
        parts = dict(_PART_OF_AN_ADDRESS.findall(cell[:1000]))
        return place(long_text(parts.get("city", "")), state(parts.get("region", "")))
    return long_text(cell)


def state(cell: str) -> str | None:
    return normalise.text(cell, 30)


def place(town: str | None, state: str | None) -> str | None:
    return f"{town}, {state}" if town and state and "," not in town and not town.endswith(state) else town


def address(cell: str, base: str | None = None) -> str | None:
    if "{" in cell:  # Google's link_template
        cell = _PLACEHOLDER.sub("", cell).rstrip("?&")
    if base and cell.startswith("/") and not cell.startswith("//"):
        cell = base + cell
    if bare := _WITHOUT_SCHEME.fullmatch(cell):
        cell = f"https://{bare[1]}"
    return normalise.web_address(cell)


def first_address(cell: str) -> str | None:
    return address(_NEXT_ADDRESS.split(cell)[0] if cell.count("://") > 1 else cell)


def long_text(cell: str) -> str | None:
    return normalise.text(cell, 200)
