"""A car's name in a heading, a title or an address: "Used 2019 Toyota HiLux SR5 for sale"."""

import re
from functools import lru_cache
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.makes import ALIASES, MAKE_BY_KEY, MAKES, name_key
from crawl_assets.vocabulary.models import MAKE_OF_MODEL, known_model, spell
from crawl_assets.vocabulary.places import STATES


class Name(NamedTuple):
    year: int | None
    make: str
    model: str | None
    variant: str | None = None
    condition: str | None = None
    leads: bool = True  # the text begins with the name, as against mentioning it

    def fits(self, other: "Name") -> bool:
        """Whether both could name one car."""
        if self.make != other.make or (self.year and other.year and self.year != other.year):
            return False
        if not self.model or not other.model or self.model == other.model:
            return True
        return self._mentions(other.model) or other._mentions(self.model)

    def rules_out(self, other: "Name | None") -> bool:
        """Whether that is the dated name of another car."""
        return bool(other and other.year and not self.fits(other))

    def _mentions(self, model: str) -> bool:
        return name_key(model.removesuffix("-Class")) in name_key(f"{self.model}{self.variant or ''}")


# These are also ordinary words or places, so they name a make only after a year or before a listed model.
_DOUBTFUL = {
    *("Alpine", "Austin", "DS", "Genesis", "Lincoln", "Lotus", "Lucid", "Mercury", "Mini", "Morgan"),
    *("Morris", "Plymouth", "Ram", "Rover", "Saturn", "Seat", "Smart", "Triumph", "Leyland"),
}
WORDS_OF_MAKES = frozenset(re.split(r"[ -]", name.lower())[0] for name in (*MAKES, *ALIASES)) | {
    *("citroën", "škoda", "landrover", "range", "mazda2", "mazda3", "mazda6", "mg3", "mg4", "mg5")
}
_WORDS = re.compile(r"[^\W_]+")
_YEAR = re.compile(r"\(?(?:\d\d?/)?(19\d\d|20[0-4]\d)(?:/\d\d|\.5)?\)?[,:]?")
_COPYRIGHT = re.compile(r"©|[Cc]opyright")  # its year and its owner read like a car: "© 2027 Midland Kia"
_END = re.compile(
    r" [|•·–—:»-]+ |[|•!*]|, | (?:for sale|for|in|at|near|with|from|on|by|only|stock|vin|für|для)\b|"
    r" (?:used )?(?:cars|vehicles|utes|suvs|trucks|vans)\b|"
    r" ?[$£€#]| \d[\d,. ]{2,9} ?(?:kms?|miles)\b| \(?\d{2,4}\)?[ -]\d{3,4}[ -]\d{3,4}| 0\d{9}|"
    r" \(?(?:sold|call|ph|phone|ring|text|contact|rego|plates?)\b|"
    r" \(?(?:\d[a-z]{3}[ -]?\d{3}|\d[a-z]{2}\d[a-z]{2})\b",  # plates, in shapes that no badge has
    re.IGNORECASE,
)
_CUT_OFF = re.compile(r"[(\[][^)\]]*$")  # a bracket that the name ended inside
_NOT_A_MODEL = re.compile(
    r"(?:dealer\w*|servic\w*|parts|cars?|vehicles?|models?|range|used|new|demo|certified|approved|pre-owned|"
    r"financ\w*|of|and|or|is|the|has|to|warranty|genuine|offers?|specials?|stock|inventory|suvs?|utes|trucks|"
    r"motors?|australia|accessories|cent(?:re|er)|group|owners?|news|reviews?|lease|sales?|"
    rf"{'|'.join(STATES)})$|\W",  # Bentley, WA is a town
    re.IGNORECASE,
)
_A_DEALER = re.compile(r"(?i)[a-z]+ (?:motors|autos|automotive|car sales)\b")  # "Holden Hill Motors"
_LEAD_IN = re.compile(
    r"used|new|demo\w*|certified|pre|owned|approved|sold|buy|for|sale|ex|my\d*|\d+k?|mile|no|reserve|wovr"
)
_AFTER_ANOTHER_NUMBER = {"rego", "mot", "warranty", "cc", "kg", "complied"}
_BEFORE_ANOTHER_DATE = {
    *("until", "till", "til", "to", "since", "expires", "est.", "rego", "mot", "warranty", "complied"),
    *("compliance", "stock", "nsw", "act"),  # postcodes there look like years
}
_SERIES = re.compile(r"(?!G[RT])[A-Z]{2}|[A-Z]*\d\w*", re.IGNORECASE)
_DESCRIPTION = re.compile(  # before the model, as in "Toyota Hybrid Camry"
    r"(?i)(?:(?:(?:turbo )?diesel|petrol|hybrid|manual|auto(?:matic)?|\d\.\dl|my\d\d|"
    r"(?:dual|double|single|extra) cab)(?: |$))++(?=\w)"
)
_BRACKETED_CODE = re.compile(r"\([\w.]{2,6}\)")
_TWO_WORD_MODELS = {"grand", "model", "new", "super", "santa", "town"}


def lower_words(lower: str) -> list[str]:
    return _WORDS.findall(lower)


@lru_cache(maxsize=4096)
def name_in(text: str) -> Name | None:
    """The first car that the text names with a model, else the first that it names by make alone."""
    words = _COPYRIGHT.split(text[:240])[0].replace("_", " ").split()
    first = None
    for at, word in enumerate(words):
        lead = _WORDS.search(word.lower())
        if lead and lead[0] in WORDS_OF_MAKES and (name := _name_at(words, at)):
            if name.model:
                return name
            first = first or name
    return _name_by_model(words) or first


def unlisted_name_in(heading: str) -> Name | None:
    """Takes a leading model for its one make's, else the word after a leading year for a make."""
    words = heading.split(maxsplit=2)
    if words and (maker := MAKE_OF_MODEL.get(name_key(words[0]))):
        return Name(None, maker, *split_model(maker, heading))
    if len(words) < 3 or not _YEAR.fullmatch(words[0]) or _NOT_A_MODEL.match(words[1]):
        return None
    make = normalise.make(words[1])
    return Name(normalise.year(words[0]), make, *split_model(make, words[2])) if make else None


@lru_cache(maxsize=4096)
def split_model(make: str | None, text: str) -> tuple[str | None, str | None]:
    """A model and the badge that follows it."""
    words = _END.split(f" {text.lstrip('-–|: ')}", maxsplit=1)[0].split()
    words = normalise.less_the_make(make, words)
    if not words:
        return None, None
    described = found[0].split() if (found := _DESCRIPTION.match(" ".join(words))) else []
    words = words[len(described) :]
    if words[1:] and _BRACKETED_CODE.fullmatch(words[0]) and not known_model(make, words):  # "Audi (C7) RS6"
        words = words[1:]
    is_second = make and words[1:] and MAKE_OF_MODEL.get(name_key(words[1])) == make
    if is_second and _SERIES.fullmatch(words[0]) and not known_model(make, words):
        words[:2] = words[1], words[0]  # Australians put the series first: "VZ Commodore", "N80 HiLux"
    if known := known_model(make, words):
        model, taken = known
    elif len(words) > 1 and words[0].lower() in _TWO_WORD_MODELS and not _NOT_A_MODEL.match(words[1]):
        model, taken = f"{spell(make, words[0])} {spell(make, words[1])}", 2
    elif _NOT_A_MODEL.match(words[0]) or _A_DEALER.match(" ".join(words)):
        return None, None
    else:
        model, taken = spell(make, words[0].rstrip(".,:;)")), 1
    badge = _CUT_OFF.sub("", " ".join([*described, *words[taken:]]))
    return normalise.text(model, 40), normalise.text(badge.strip(" ,.-"), 100)


def _name_at(words: list[str], at: int) -> Name | None:
    make, taken = _make_at(words, at)
    if make is None:
        return None
    before, after = words[:at], words[at + taken :]
    year = next((int(found[1]) for word in reversed(before[-5:]) if (found := _YEAR.fullmatch(word))), None)
    if after and not year and _YEAR.fullmatch(after[0]) and not known_model(make, after):
        year, after = normalise.year(after[0]), after[1:]
    dated_make = after[1:] if after[:1] in (["-"], ["–"], ["|"]) else words[at + taken :]
    if len(dated_make) > 2 and _YEAR.fullmatch(dated_make[0]) and _make_at(dated_make, 1)[0]:
        return None  # a dealer's name: "Midland Kia - 2019 Toyota HiLux"
    if make in _DOUBTFUL and not year and not any(known_model(make, after[skip:]) for skip in range(3)):
        return None
    model, variant = split_model(make, " ".join(after))
    if model and not year:
        undated = takewhile(lambda pair: pair[0].lower() not in _BEFORE_ANOTHER_DATE, pairwise([*after, ""]))
        dated = [word for word, following in undated if following.lower() not in _AFTER_ANOTHER_NUMBER][1:12]
        year = next((int(found[1]) for word in dated if (found := _YEAR.fullmatch(word))), None)
        variant = normalise.text(_YEAR.sub("", variant), 100) if variant and year else variant
    lead_in = lower_words(" ".join(before).lower())
    leads = sum(not _LEAD_IN.fullmatch(word) for word in lead_in) <= (1 if year else 0)
    condition = normalise.condition(" ".join(before[-4:])) if leads and before else None
    return Name(year, make, model, variant, condition, leads)


def _make_at(words: list[str], at: int) -> tuple[str | None, int]:
    """The make that starts at a word, and how many words to pass before its model."""
    for count in (3, 2, 1):
        run = words[at : at + count]
        if len(run) == count and name_key(run[-1]) and (make := MAKE_BY_KEY.get(name_key("".join(run)))):
            keeps_word = count == 2 and make == "Isuzu" and len(words) == at + 2
            return make, count - keeps_word
    if name_key("".join(words[at : at + 2])) == "rangerover":
        return "Land Rover", 0
    return MAKE_BY_KEY.get(name_key(words[at])[:-1]) if words[at][-1].isdigit() else None, 0


def _name_by_model(words: list[str]) -> Name | None:
    """A year, then a model that only one make has: "Used 2019 Hilux SR5"."""
    words = list(dropwhile(lambda word: word.isalpha() and _LEAD_IN.fullmatch(word.lower()), words))
    if len(words) > 1 and _YEAR.fullmatch(words[0]) and (make := MAKE_OF_MODEL.get(name_key(words[1]))):
        return Name(normalise.year(words[0]), make, *split_model(make, " ".join(words[1:])))
    return None
