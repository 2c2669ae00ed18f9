"""What a vehicle is when it is not a car. In doubt it is a car, since only cars reach the boards."""

import re

from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.makes import CAR_MAKES, OTHER_MAKES, WORDLIKE_MAKES, name_key
from crawl_assets.vocabulary.models import MAKE_OF_MODEL, known_model

_TYPE_WORDS = {
    "boat": r"boats?|vessel|watercraft|jet ?skis?|pwc|yacht|dinghy|bowrider|(?:half|cuddy) cabin",
    "caravan": r"caravans?|camper\w*|motor ?homes?|rvs?|recreational vehicles?|fifth wheel\w*|travel trailer",
    "motorcycle": r"motor ?(?:cycle|bike)s?|(?:road|dirt|trail|sports?) ?bikes?|bikes?|scooters?|moped",
    "other": r"atvs?|utvs?|quad bike|side by side|powersports?|trailers?|tractors?|forklifts?|machinery",
    "truck": r"trucks?|prime mover|tipper|pantech|lorry",
}
_TYPES = re.compile("|".join(rf"\b(?P<{name}>{words})\b" for name, words in _TYPE_WORDS.items()))
_ALSO_CARS = re.compile(r"\b(?:cars?|utes?|suvs?|pick ?ups?|(?:crew|dual|double|extended|regular) cab)\b")
_GOOGLE_CATEGORIES = {"919": "motorcycle", "920": "caravan"}

# The models that are not cars, of makers that also build cars.
_MODELS = {
    "BMW": ("motorcycle", r"(?:[FGKR] ?\d{3,4}|[SM] ?1000|C ?(?:400|650))[a-z]*|R ?nine ?T|R ?1[28]"),
    "Honda": (
        "motorcycle",
        r"(?:CB[FRX]?|CRF|CMX|CTX?|GL|NC|NSC|NSS|PCX|TRX|VFR|VT[RX]?|X[LR]V?)[ -]?\d{2,4}[a-z-]*|CBR|CRF|"
        r"Africa Twin|Fireblade|Gold ?wing|Grom|Hornet|Monkey|Rebel|Shadow",
    ),
    "Suzuki": (
        "motorcycle",
        r"GSX[\w-]*|(?:DL|DR-?Z?|GS[FR]?|RM-?Z?|SV|VL|VZR?)[ -]?\d{2,4}[a-z]*|V-?Strom|Bandit|Boulevard|"
        r"Burgman|Hayabusa|Intruder|Katana",
    ),
    "Triumph": (
        "motorcycle",
        r"Bonneville|Daytona|Rocket|Scrambler|Speed\w*|Street|Thruxton|Thunderbird|Tiger|Trident",
    ),
    "Foton": ("truck", r"Aumark|Auman"),
    "Hyundai": ("truck", r"Trucks?|Mighty|Pavise|Xcient"),
    "Isuzu": ("truck", r"(?:N[HKLMNPQ][RS]|F[RSTVXY][A-Z])(?:\d{2,4})?|[NF][ -]Series|Elf|Forward|Giga"),
    "Iveco": ("truck", r"Acco|Eurocargo|Powerstar|Stralis|Trakker|[STX]-Way|Daily (?:E6 )?[4-7]\dC\w*"),
    "Mercedes-Benz": ("truck", r"Actros|Arocs|Atego|Axor|Econic|Unimog"),
    "Mitsubishi": ("truck", r"Canter|Fighter|Fuso"),
    "Nissan": ("truck", r"Atlas|Cabstar|Condor|UD"),
    "Toyota": ("truck", r"Dyna|ToyoAce"),
    "Volvo": ("truck", r"F[EHLM]X?\d*|VN[LR]\d*"),
}
_OTHER_MODELS = {make: (kind, re.compile(rf"(?:{names})\b", re.I)) for make, (kind, names) in _MODELS.items()}
_CARS_OF_OTHER_MAKES = {("ktm", "xbow"), ("international", "scout"), ("international", "travelall")}
_MOTORHOME_BASES = {"coaster", "crafter", "daily", "ducato", "master", "sprinter", "transit"}
_CATEGORY_OF_MAKE = {
    name_key(make): kind for table in (OTHER_MAKES, WORDLIKE_MAKES) for kind in table for make in table[kind]
}


def category_named(raw: object) -> str | None:
    """What a seller's word for a type says, unless it could cover a car, as "car_truck" does."""
    words = re.sub(r"[\W_]+", " ", normalise.text(raw) or "").lower()
    found = None if _ALSO_CARS.search(words) else _TYPES.search(words)
    return found.lastgroup if found else _GOOGLE_CATEGORIES.get(words)


def category(make: str | None, model: str | None, variant: str | None, body: str | None, stated: str) -> str:
    """`stated` is the seller's own word. It cannot overrule a car's name: Americans call a ute a truck."""
    first_word = name_key((model or "").partition(" ")[0])
    if make in CAR_MAKES:
        kind, models = _OTHER_MODELS.get(make or "", ("car", None))
        if stated == "caravan" and first_word in _MOTORHOME_BASES:
            return stated
        if models and models.match(f"{model} {variant}"):
            return kind
        unlisted = not body and not known_model(make, (model or "").split())
        return stated if stated == kind == "motorcycle" and unlisted else "car"
    key = name_key(make or "")
    by_make = _CATEGORY_OF_MAKE.get(key) or _CATEGORY_OF_MAKE.get(key + first_word)
    if by_make is None and (first_word in MAKE_OF_MODEL or body not in (None, "Truck")):
        return "car"
    if (key, first_word) in _CARS_OF_OTHER_MAKES:
        return "car"
    return stated if stated != "car" else by_make or ("truck" if body else "car")
