"""A model is its family. A name that tells the engine is a badge: a 320i is a 3 Series."""

import re
from collections.abc import Callable

from crawl_assets.vocabulary.makes import name_key
from crawl_assets.vocabulary.models import known_model

Naming = tuple[str | None, str | None, str | None]  # make, model and variant

_BMW_BADGE = re.compile(r"M?([1-8])\d\d(?:[a-z]{1,3})?(?!\w)", re.I)
_BMW_FAMILY = re.compile(r"([1-8])(?:[ -]?Series|er)?(?![\w.])|([XZM][1-8])(?!\w)", re.I)
_MERCEDES = re.compile(
    r"(AMG )?(CL[ACEKS]?|GL[ABCEKS]?|SL[CK]?|EQ[ABCESV]|ML|[ABCEGMRSVX])(?:[ -]?(?:Class|Klasse))?"
    r"(?: ?(?:\2 ?)?(\d{3}[a-z]{0,3}|3[256]|4[35]|5[35]|6[35]))?(?![\w.])",
    re.I,
)
_LEXUS = re.compile(
    r"(CT|ES|G[SX]|HS|IS|L[CMSX]|NX|R[CXZ]|SC|UX)(?: ?(?:\1 ?)?(\d{3}[a-z]{0,2}))?(?!\w)", re.I
)
_HAVAL = re.compile(r"(?:Haval )?(Jolion|H6 ?GT|H[1-9])(?!\w)", re.I)
_GREAT_WALLS = re.compile(r"[VX]2[04]0", re.I)  # which look like a Mercedes-Benz's badges


def family(make: str | None, model: str | None, variant: str | None) -> Naming:
    """The names with the family as the model, wherever they were divided: "Pajero", "Sport GLS"."""
    words = f"{model} {variant or ''}".split()
    if model and (known := known_model(make, words)):
        model, variant = known[0], _less_the_model(known[0].split(), words[known[1] :])
    if make in _RULES and model and (found := _RULES[make](f"{model} {variant or ''}".strip())):
        return make, found[0], found[1].strip() or None
    return make, model, variant


def _less_the_model(model: list[str], badge: list[str]) -> str | None:
    """A badge may repeat the end of its model: "LandCruiser Prado", "Prado GXL"."""
    if badge and not badge[0].isdigit():  # "Tiggo 7", "7 seat"
        for count in range(min(len(model), len(badge)), 0, -1):
            if name_key("".join(model[-count:])) == name_key("".join(badge[:count])):
                return " ".join(badge[count:]) or None
    return " ".join(badge) or None


def make_of_badge(badge: str) -> str | None:
    """The make that a badge gives away, as "320i", "C200" and "RX350" do. A bare "323" is also a Mazda."""
    if _BMW_BADGE.fullmatch(badge) and not badge.isdigit():
        return "BMW"
    if (found := _MERCEDES.fullmatch(badge)) and found[3] and not _GREAT_WALLS.fullmatch(badge):
        return "Mercedes-Benz"
    return "Lexus" if (found := _LEXUS.fullmatch(badge)) and found[2] else None


def _bmw(name: str) -> tuple[str, str] | None:
    if badge := _BMW_BADGE.match(name):
        return f"{badge[1]} Series", name
    if found := _BMW_FAMILY.match(name):
        return f"{found[1]} Series" if found[1] else found[2].upper(), name[found.end() :]
    return None


def _mercedes(name: str) -> tuple[str, str] | None:
    if not (found := _MERCEDES.match(name)):
        return None
    letters = found[2].upper()
    model = {"ML": "M-Class", "GL": "GL-Class"}.get(letters, letters if letters[1:] else f"{letters}-Class")
    badge = f"{'ML' if letters == 'M' else letters}{found[3].lower()}" if found[3] else ""
    return model, f"{'AMG ' if found[1] else ''}{badge}".strip() + name[found.end() :]


def _lexus(name: str) -> tuple[str, str] | None:
    if not (found := _LEXUS.match(name)):
        return None
    model = found[1].upper()
    return model, (f"{model}{found[2].lower()}" if found[2] else "") + name[found.end() :]


def _gwm(name: str) -> tuple[str, str] | None:
    if found := _HAVAL.match(name):
        model = found[1].replace(" ", "").upper().replace("JOLION", "Jolion")
        return f"Haval {model}", name[found.end() :]
    return ("Cannon", name[3:]) if name.partition(" ")[0] == "Ute" else None


_RULES: dict[str | None, Callable[[str], tuple[str, str] | None]] = {
    "BMW": _bmw,
    "Mercedes-Benz": _mercedes,
    "Lexus": _lexus,
    "GWM": _gwm,
}
