"""Which names are one model. Some makers name a car for its engine: a 320i and a 330d are both a 3 Series."""

import re

from crawl_assets.market.filters import plain_key

_LETTERS_THEN_ENGINE = re.compile(r"([a-z]{1,3}?)(?:\d|class$|$)")
_FAMILIES = {
    "audi": re.compile(r"(?:rs|s|a)?(q?\d)$"),
    "bmw": re.compile(r"m?(\d)(?:\d\d[a-z]*|series|)$"),
    "lexus": _LETTERS_THEN_ENGINE,
    "mercedesbenz": _LETTERS_THEN_ENGINE,
}


def family_key(make: str | None, model: str | None) -> str | None:
    make, model = plain_key(make), plain_key(model)
    if not make or not model:
        return None
    found = _FAMILIES[make].match(model) if make in _FAMILIES else None
    return f"{make} {found[1]}*" if found else f"{make} {model}"
