"""Raw text and numbers in our spelling. Each function gives None for junk and for placeholders."""

import re
from collections.abc import Callable
from urllib.parse import urljoin, urlsplit

from crawl_assets.vocabulary.makes import MAKE_BY_KEY, name_key
from crawl_assets.vocabulary.models import known_model, spell

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
FIRST_YEAR, LAST_YEAR = 1900, 2049

_UNSTORABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200b-\u200f\ufeff]")
# As most are written. Joining and splitting would leave it as it is, at twenty times the cost.
_PLAIN_ADDRESS = re.compile(r"https?://[a-z0-9.-]+(?::\d+)?/[\w%/.,~+()=-]*(?:\?[\w%/.,&=-]+)?")
_UNSEEN = re.compile(r"[\u00ad\u200b]")  # mark where a word may break
_PLACEHOLDERS = frozenset(
    re.findall(
        r"\w+",
        """na none null nil nan undefined unknown other others tba tbc tbd notspecified unspecified
    notavailable notapplicable notprovided notlisted notstated any all select default true false call ask
    contactus objectobject""",
    )
)
_YEAR = re.compile(r"(?<![\d$£€])(?:19\d\d|20[0-4]\d)(?!\d)")
_VIN = re.compile(r"[A-HJ-NPR-Z0-9]{17}")
_ONLY_A_FINISH = re.compile(r"(?:premium|special|standard|solid|metallic)(?: paint)?", re.IGNORECASE)
_STOCK_PREFIX = re.compile(r"^(?:stock|stk)\b\.? ?(?:number|no\b\.?|id\b)?[ #:]*", re.IGNORECASE)
_STOCK_NUMBER = re.compile(r"[A-Za-z0-9][\w./-]{0,29}(?: \d{1,10})?")


def _named(patterns: dict[str, str]) -> Callable[[object], str | None]:
    """A reader of these names. The first whose words occur wins, so the more particular come first."""
    compiled = {name: re.compile(rf"\b(?:{words})") for name, words in patterns.items()}

    def read(raw: object) -> str | None:
        words = (text(raw, 120) or "").lower().replace("_", " ")
        return next((name for name, pattern in compiled.items() if pattern.search(words)), None)

    return read


condition = _named(
    {
        "demo": r"demo",
        "used": r"used|pre.?owned|second.?hand|certified|cpo\b|(?:near|nearly|as|like).new|refurbished|"
        r"damagedcondition|gebraucht",
        "new": r"new(?:condition)?\b|neuwagen",
    }
)
body = _named(
    {
        "Ute": r"ute\b|(?<!sport.)(?<!sports.)utility|pick.?up|(?:cab|c).chas|tray|truck.*cab|"
        r"(?:dual|double|single|crew|extra|king|space|super|extended|regular|quad|club).?cab",
        "SUV": r"suv|sports?.utility|crossover|off.?road",
        "Convertible": r"convertible|cabrio|roadster|soft.?top|spyder|spider",
        "People mover": r"people.?(?:mover|carrier)|mpv|mini.?van",
        "Hatchback": r"hatch|liftback|sportback",
        "Wagon": r"(?:sports?|station)?wagon|estate|kombi|touring",
        "Sedan": r"sedan|saloon|limousine",
        "Coupe": r"coup[eé]|fastback",
        "Van": r"van\b",
        "Bus": r"(?:mini)?bus\b",
        "Truck": r"truck",
    }
)
transmission = _named(
    {
        "Automatic": r"auto|cvt|dsg|dct|pdk|constantly|continuously|dual.clutch|\w*tronic|a/?t\b|"
        r"reduction gear|single.speed|a$",
        "Manual": r"man(?:ual)?\b|m/?t\b|schalt|m$",
    }
)
fuel = _named(
    {
        "Plug-in hybrid": r"plug.?in|phev",
        "Hybrid": r"hybrid|hev\b|(?:petrol|gas|gasoline|diesel|unleaded|ulp)\W+(?:and )?electric",
        "Electric": r"ele[ck]tr|b?ev\b|battery",
        "Diesel": r"(?:turbo|bio)?diesel",
        "LPG": r"lpg|liquid petroleum|autogas|dual.fuel",
        "Petrol": r"petrol|gas(?:oline)?\b|(?:un)?leaded|p?ulp|premium|benzin|bensin|flex|e10|e85",
        "Hydrogen": r"hydrogen",
    }
)
drivetrain = _named(
    {
        "AWD": r"awd|all.?wheel|4 ?[x×] ?4 (?:constant|on demand)|quattro|xdrive|4matic|4motion|allrad",
        "4WD": r"4 ?wd|4 ?[x×] ?4|four.?wd|4.by.4|(?:four|4).?wheel",
        "FWD": r"fwd|front",
        "RWD": r"rwd|rear",
        "2WD": r"2 ?wd|4 ?[x×] ?2|two.?wd|(?:two|2).?wheel",
    }
)


def text(raw: object, longest: int = 80) -> str | None:
    """One storable line. Text longer than a value can be is prose, and no value."""
    if isinstance(raw, float) and raw.is_integer():
        raw = int(raw)
    if isinstance(raw, int) and not isinstance(raw, bool) and abs(raw) < 10**18:
        raw = str(raw)
    if not isinstance(raw, str) or len(raw) > longest * 20:
        return None
    line = one_line(raw)
    if len(line) > longest or "{{" in line or line.startswith("$") or not _LETTER_OR_DIGIT.search(line):
        return None
    return None if len(line) < 17 and name_key(line) in _PLACEHOLDERS else line


def one_line(words: str) -> str:
    """Storable, with single spaces."""
    return " ".join((words if words.isprintable() else storable(_UNSEEN.sub("", words))).split())


def storable(words: str) -> str:
    """Without control characters or lone surrogates, which a database refuses."""
    return _UNSTORABLE.sub(" ", words)


def make(raw: object) -> str | None:
    name = text(raw, 40)
    if name is None:
        return None
    if known := MAKE_BY_KEY.get(name_key(name)):
        return known
    return " ".join(spell(None, word) for word in name.split()) if name[0].isalpha() else None


def model(make: str | None, raw: object) -> str | None:
    """The whole of `raw` as a model of `make`, which is in our spelling already."""
    words = less_the_make(make, (text(raw, 60) or "").replace("_", " ").split())
    name, taken = known_model(make, words) or ("", 0)
    return " ".join([name, *(spell(make, word) for word in words[taken:])]).strip() or None


def less_the_make(make: str | None, words: list[str]) -> list[str]:
    """A model may begin with its make, or with the rest of one that was split: "Land", "Rover Defender"."""
    if not (make and words):
        return words
    key = name_key(words[0])
    is_the_rest = key in map(name_key, make.split()[1:])
    return words[1:] if is_the_rest or (words[1:] and MAKE_BY_KEY.get(key) == make) else words


def year(raw: object) -> int | None:
    """A year, alone or in a date."""
    found = _YEAR.search(text(raw, 40) or "")
    return int(found[0]) if found else None


def vin(raw: object) -> str | None:
    """An opaque key: most Australian VINs have no check digit, so nothing is decoded."""
    key = one_line(raw[:600]).replace(" ", "").upper() if isinstance(raw, str) else ""
    if not _VIN.fullmatch(key) or key.isdigit() or key.isalpha() or len(set(key)) < 5:
        return None
    return None if "XXXXX" in key or "1234567890" in key or key.endswith("00000000") else key


def stock_number(raw: object) -> str | None:
    number = text(_STOCK_PREFIX.sub("", text(raw, 50) or "").strip("*#: "))
    if number is None or not _STOCK_NUMBER.fullmatch(number) or not number.strip("0"):
        return None
    return number if number.isupper() or any(letter.isdigit() for letter in number) else None


def colour(raw: object) -> str | None:
    name = text(raw, 50)
    if name is None or not name[0].isalpha() or sum(map(str.isdigit, name)) > 7:  # a telephone number
        return None
    if _ONLY_A_FINISH.fullmatch(name):
        return None
    return " ".join(word.capitalize() for word in name.rstrip(".").split()).replace("Gray", "Grey")


def web_address(raw: object, base: str | None = None) -> str | None:
    """An absolute http(s) address."""
    if not isinstance(raw, str) or not 0 < len(raw := raw.strip()) <= 2000 or _UNSTORABLE.search(raw):
        return None
    if _PLAIN_ADDRESS.fullmatch(raw):
        return raw
    try:
        address = urljoin(base or "", raw).replace(" ", "%20")
        parts = urlsplit(address)
    except ValueError:
        return None
    storable = len(address) <= 2000 and not _UNSTORABLE.search(address)
    return address if storable and parts.scheme in ("http", "https") and parts.hostname else None


# The fields of a car that one value settles, read alike from pages, data and stock files.
PLAIN_FIELDS: dict[str, Callable[[object], str | None]] = {
    "vin": vin,
    "body": body,
    "transmission": transmission,
    "fuel": fuel,
    "drivetrain": drivetrain,
    "colour": colour,
}
