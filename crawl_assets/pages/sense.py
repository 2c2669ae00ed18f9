"""Everything that one piece of text could be saying, worked out once however often a site repeats it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.countries import country_in
from crawl_assets.vocabulary.distances import (
    HAS_UNIT,
    LONE_UNIT,
    Distance,
    distances_in,
    distances_in_name,
)
from crawl_assets.vocabulary.labels import field_of_label
from crawl_assets.vocabulary.money import HAS_SIGN, LONE_SIGN, Amount, amounts_in
from crawl_assets.vocabulary.names import WORDS_OF_MAKES, Name, lower_words, name_in
from crawl_assets.vocabulary.notices import Notice, notice_in

LONGEST_TEXT = 1500  # any more of one run of text is not read
LONGEST_NAME = 160
LONGEST_LABEL = 32


@dataclass(slots=True)
class Sense:
    """Not changed once `sense_of` has given it."""

    label: str | None = None  # the text is this field's label
    pairs: tuple[tuple[str, str], ...] = ()  # fields with their values: "Mileage: 53,561"
    loose: tuple[tuple[str, str], ...] = ()  # values that need no label: "Automatic"
    amounts: tuple[Amount, ...] = ()
    distances: tuple[tuple[Distance, bool], ...] = ()
    name: Name | None = None
    notice: Notice | None = None
    country: str | None = None
    fragment: bool = False  # a sign, a unit or ",990", whose number is in another element


NO_SENSE = Sense()

THOUSANDS = re.compile(r"[,.]\d{3}\W?")
_PART_OF_A_FIGURE = re.compile(f"{LONE_SIGN.pattern}|(?i:{LONE_UNIT.pattern})|{THOUSANDS.pattern}")
_BULLETS = ":•|·▪●►➤✓✔✅\ufe0f "
_DIGIT = re.compile(r"\d")
_CLAUSES = re.compile(r"[|•·;] ?|, | (?:[|•·;] ?|(?<!\d )[-–/] |[-–/] (?![\d$]))")
_LABEL_THEN_NUMBER = re.compile(
    r"([a-z][a-z .()]{1,20}?) ?#? ?((?:\b[a-z]{1,4}-?)?\d.*|\b\w{17})", re.IGNORECASE
)
_YEAR_ALONE = re.compile(r"\d{4}(?: ?\(\d\d(?: reg| plate)?\)|/[0-7]\d reg)?", re.I)  # or with its plate
_ENDS_A_DATE_OR_ADDRESS = re.compile(r"(?:[A-Z][a-z]{2,8} \d\d?|NSW|ACT), 20\d\d$")
_KINDS_OF_EQUIPMENT = ("body colour", "trim", "engine")  # as in "Body Colour - Door Handles"
_HOW_A_PART_WORKS = re.compile(r"\D+(?:[;,]| [-–]) (?:electric|manual|auto(?:matic)?)")  # "Seats - Manual"
_NUMBERED_FIELDS = {"stock_number", "vin", "odometer", "km", "miles", "year", "built"}
_LOOSE = {
    word: field
    for field, words in {
        "transmission": "automatic, auto, manual, cvt, sports automatic",
        "fuel": "petrol, diesel, hybrid, electric, gasoline, unleaded, plug-in hybrid, premium unleaded",
        "body": "suv, sedan, hatchback, hatch, wagon, ute, utility, coupe, convertible, van, estate, saloon",
        "drivetrain": "awd, 4wd, 4x4, fwd, rwd, 4x2, all wheel drive, front wheel drive, rear wheel drive",
        "condition": "used, demo, used car, used vehicle, demonstrator, pre-owned, dealer: used, dealer used",
    }.items()
    for word in words.split(", ")
}


def tidied(text: str) -> str:
    """One line, without the bullet, dash or colon that leads to it."""
    return normalise.one_line(text).lstrip(_BULLETS).removeprefix("– ").removeprefix("- ")


@lru_cache(maxsize=16384)
def sense_of(text: str) -> Sense:
    lower = text.lower()
    words, has_digits = lower_words(lower), bool(_DIGIT.search(text))
    sense = _figures_and_values(text, lower, has_digits)
    sense.notice = notice_in(lower, words)
    if len(text) <= LONGEST_NAME and (text[:2] in ("19", "20") or not WORDS_OF_MAKES.isdisjoint(words)):
        sense.name = name_in(text)
    if sense.name and sense.name.year:
        sense.distances = sense.distances or (distances_in_name(lower) if sense.name.leads else ())
    elif len(text) <= 2 * LONGEST_NAME:
        sense.country = country_in(text, words, has_digits)
    sense.fragment = _PART_OF_A_FIGURE.fullmatch(text) is not None
    return NO_SENSE if sense == NO_SENSE else sense


def _figures_and_values(text: str, lower: str, has_digits: bool) -> Sense:
    sense = Sense()
    if len(text) <= LONGEST_LABEL:
        sense.label = field_of_label(lower)
    if has_digits and HAS_SIGN.search(text):
        sense.amounts = amounts_in(text)
    if has_digits and HAS_UNIT.search(lower):
        sense.distances = distances_in(lower)
    if not sense.label and len(text) <= 2 * LONGEST_NAME:
        label, dash, value = text.replace(" – ", " - ").partition(" - ")
        labelled = dash and label.lower() not in _KINDS_OF_EQUIPMENT and field_of_label(label)
        for clause in _CLAUSES.split(f"{label}: {value}" if labelled else text):
            if len(clause) <= LONGEST_LABEL and (loose := _loose_value(clause)):
                if loose[0] != "loose_year" or not _ENDS_A_DATE_OR_ADDRESS.search(text):
                    sense.loose += (loose,)
            elif ":" in clause or (has_digits and len(clause) <= 2 * LONGEST_LABEL):
                sense.pairs += tuple(_pairs_in(clause))
    if len(sense.loose) == 1 and not sense.pairs and _HOW_A_PART_WORKS.fullmatch(lower):
        sense.loose = ()
    return sense


def _loose_value(clause: str) -> tuple[str, str] | None:
    if field := _LOOSE.get(clause.lower().replace(" x ", "x")):
        return field, clause
    if len(clause) == 17 and " " not in clause and clause.isupper() and normalise.vin(clause):
        return "vin", clause
    return ("loose_year", clause) if clause[:2] in ("19", "20") and _YEAR_ALONE.fullmatch(clause) else None


def _pairs_in(clause: str) -> list[tuple[str, str]]:
    """Reads "Stock #U123", "Colour: Red" and "Year: 2019 Odometer: 84,000 km"."""
    if ":" not in clause:
        found = _LABEL_THEN_NUMBER.fullmatch(clause)
        field = field_of_label(found[1]) if found else None
        is_a_code = clause.isalnum() and field != "stock_number"  # "KM0482" is no odometer
        return [(field, found[2])] if found and field in _NUMBERED_FIELDS and not is_a_code else []
    first, *parts = clause.split(":")
    pairs = []
    field = field_of_label(first)
    for at, part in enumerate(parts, 1):
        value, following = (part, None) if at == len(parts) else _less_its_label(part)
        if field and value.strip():
            pairs.append((field, value.strip()))
        field = following
    return pairs


def _less_its_label(part: str) -> tuple[str, str | None]:
    words = part.split()
    for count in (3, 2, 1):
        may_be_label = len(words) > count and words[-count][0].isalpha()
        if may_be_label and (field := field_of_label(" ".join(words[-count:]))):
            return " ".join(words[:-count]), field
    return " ".join(words[:-1]), None
