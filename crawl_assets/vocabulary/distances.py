"""Distances, and which of them can be an odometer's."""

import re
from itertools import islice
from typing import NamedTuple

from crawl_assets.vocabulary.numbers import BOUNDS, NUMBER, machine_number, whole

KM_IN = {"km": 1, "miles": 1.609344, "mil": 10}  # a Scandinavian mil is 10 km
ODOMETER_FIELDS = ("odometer", *KM_IN)
MOST = 2_000_000
ROUND_STEPS = _OF_A_PLAN, _OF_A_WARRANTY = 500, 5000
_MOST_DISTANCES = 6


class Distance(NamedTuple):
    number: int
    unit: str | None


UNIT = r"(?:kilomet(?:re|er)s?|kl?m['’]?s?|км|miles?|mi|mls)"
_TRUE = r" ?(?:(?:original|actual|genuine|indicated|highway|country) )?"
_READING = re.compile(
    rf"(?:only |approx(?:\.|imately)? |about |circa |showing |[~≈] ?)?({NUMBER}){_TRUE}({UNIT}|ks?)?\.?\*?"
    r"(?: (?:only|indicated|showing|approx\.?|tmu|shown|warranted|from new|odo|odometer)| ?\([^()]{1,40}\)"
    rf"| / {NUMBER} ?{UNIT}|(?<=[ms]) (?:with|as (?:at|of)) .*)?"
)
_A_RATE = r"/| / (?:\d+[ -]?(?:y|mo|mth)|h|l\b|y|day|week|month|charge|tank)"
_IN_PROSE = re.compile(rf"({NUMBER}){_TRUE}({UNIT})\b(?!{_A_RATE})")
_SAYS_ODOMETER_BEFORE = re.compile(
    r"(?:travell?ed|driven|done|covered|odometer|odo|mileage|showing)"
    r"(?: (?:of|is|reads|shows|indicates|only|just|a|low|genuine|about|approx))*:? [~≈]?$"
)
_HINTS_BEFORE = re.compile(r"\b(?:with|has|shows|only|just|low|genuine|verified) [~≈]?$")
_LEADS_ON = re.compile(r" (?:from|to|of|ago|since|left|remaining|old|on (?:a|one|new|its))\b")
_MORE_THAN_A_BULLET = re.compile(r"[\w<>≤≥±+/$£€(]")
# After any other word, "Turbo" is a badge.
_A_PART = r"(?:engine|motor|gearbox|clutch|chain|t[yi]res|brakes|injectors|transmission|(?:^|(?<=the ))turbo)"
_PART_OF_THE_WAY = re.compile(  # in a clause with "#" for its distance
    rf"\b(?:(?:{_A_PART}|i|we|most)(?:'ve| has| have)?(?: only)? (?:done|driven|travell?ed|covered)|"
    r"bought|purchased|drove|similar cars)\b.*#|"
    rf"\b(?:{_A_PART} ha(?:s|ve)|(?:(?:new|recon\w+|replacement) {_A_PART}|imported) with)(?: only)? #|"
    rf" since (?!new)|# (?:on the {_A_PART}|(?:last|this|each|every) year|yearly|in the last|in my (?:own|"
    r"care|time)|in 20\d\d|when (?:i|we|bought|purchased)\b)"
)
_CLOSES_A_READING = ("", "only", "driven", "genuine", "original", "verified")
_ITEM_END = re.compile(r"[|•·!;]|\. ")
_SAYS_ODOMETER_AFTER = re.compile(r" (?:on (?:the )?(?:clock|odo|dash)|from new|odo(?:meter)?\b(?!:| ?\d))")
_TERM = r"\d[ -]?(?:year|yr|month)s?\W+"
_AFTER_A_TERM = re.compile(rf"{_TERM}$")
_THEN_A_WARRANTY = re.compile(rf"(?: [-–—] |\W+\d?{_TERM})(?:\w+ ){{0,2}}(?:warranty|protection|guarantee)")
_CLAUSE_END = re.compile(
    r"[|•·!;]|[.,] | [-–—/] |\b(?:auto(?:matic)?|manual|diesel|petrol|\d\.\dl)\b|"
    rf"^ \(~?{NUMBER} ?{UNIT}\)"  # the same distance in the other unit
)
_NOT_AN_ODOMETER = re.compile(
    rf"\b(?:warrant|{BOUNDS}|servic(?:e[sd]?|ing)\b|interval|"
    r"(?<!drive.)away\b|from you|within|per\b|annual|a year|average|median|typical|expected|contract|"
    r"mot mileage|limit(?!ed(?! to))|up to(?! date)|under\b|less than|over\b|below\b|above|radius|distance|"
    r"deliver(?! \d\b)|tank\b(?! \d00)|charge\b|wltp|nedc|replaced|due\b|allowance|guarantee|whichever|"
    r"roadside|protection|cover\b|location|nearest|rebuilt|fitted at)|belts?\b|reichweite|(?:years?|yrs?|"
    r"months?|\d ?l|kwh) ?/"
)
_SELLING_POINT = re.compile(
    r"(?:^|, ) ?(?:(?:fully|well) serviced|full (?:\w+ )?service history|"
    r"capped.price servicing|roadside assist(?:ance)?|free \w+|\w+ (?:included|available)|"
    r"(?:under|unlimited km|\d+ (?:year|month)s?) warranty)(?=,? ?$)"
)
LONE_UNIT = re.compile(UNIT, re.IGNORECASE)
HAS_UNIT = re.compile(rf"\d{_TRUE}(?:k[mli]|км|mi|mls)")


def unit_named(word: object) -> str | None:
    """The unit behind a word or a UN/CEFACT code."""
    name = word.lower() if isinstance(word, str) else ""
    if name.startswith(("k", "км")):
        return "km"
    return "miles" if name.startswith(("mi", "smi", "mls")) else "mil" if name == "10km" else None


def reading(raw: object) -> Distance | None:
    """A value that is one distance and nothing else. A range or a rounded "61k" is none."""
    number, unit = machine_number(raw), None
    if number is None and isinstance(raw, str) and (found := _READING.fullmatch(raw.lower())):
        number, unit = whole(found[1]), unit_named(found[2])
        if found[2] in ("k", "ks") and number < 1000:
            return None
    return Distance(number, unit) if number is not None and number <= MOST else None


def distances_in(lower: str) -> tuple[tuple[Distance, bool], ...]:
    """Those that stand alone in a clause (True), or that a sentence gives as the odometer's (False)."""
    distances = []
    for found in islice(_IN_PROSE.finditer(lower), _MOST_DISTANCES):
        before = _CLAUSE_END.split(lower[max(0, found.start() - 50) : found.start()])[-1]
        after = _CLAUSE_END.split(lower[found.end() : found.end() + 24])[0]
        number = whole(found[1])
        alone = not _MORE_THAN_A_BULLET.search(before) and after.strip(" .*") in _CLOSES_A_READING
        if alone and before.rstrip().endswith(("~", "≈")):  # a small one is a range, or the way there
            said = number >= 1000 and not _NOT_AN_ODOMETER.search(lower[: found.start()][-30:])
        elif alone:  # but "Warranty: 5 years, 100,000 km" runs on from its label
            lead = lower[max(0, found.start() - 30) : found.start()]
            is_cover = is_a_warrantys(lead, number, lower[found.end() :])
            said = not is_cover and not labels_another(_ITEM_END.split(lead)[-1], number)
        elif _SAYS_ODOMETER_BEFORE.search(before) or _SAYS_ODOMETER_AFTER.match(after):
            clause = f"{before.rpartition(' and ')[2]}#{after.partition(' and ')[0]}"
            said = not _NOT_AN_ODOMETER.search(clause) and not _PART_OF_THE_WAY.search(clause)
        elif not before and after.startswith(" with "):
            said = number >= 1000 and "warrant" not in after
        else:
            hinted = number >= 1000 and _HINTS_BEFORE.search(before) and not _LEADS_ON.match(after)
            said = bool(hinted) and not (
                _NOT_AN_ODOMETER.search(before + after) or _PART_OF_THE_WAY.search(f"{before}#{after}")
            )
        if said and number <= MOST:
            distances.append((Distance(number, unit_named(found[2])), alone))
    return tuple(distances)


def labels_another(words: str, number: int) -> bool:
    """The terms of a warranty or a plan are round, so "Fully serviced" only stands beside an exact figure."""
    is_exact = number >= 1000 and not is_round(number, _OF_A_PLAN)
    return bool(_NOT_AN_ODOMETER.search(words)) and not (is_exact and _SELLING_POINT.search(words))


def is_a_warrantys(before: str, number: int, after: str = "") -> bool:
    """A round distance beside a term, as in "3 years, 175,000 km"."""
    return is_round(number) and bool(_AFTER_A_TERM.search(before) or _THEN_A_WARRANTY.match(after))


def is_round(number: int, step: int = _OF_A_WARRANTY) -> bool:
    return number % step == 0


def distances_in_name(lower: str) -> tuple[tuple[Distance, bool], ...]:
    """Reads "2019 Kia Rio 84,500km". A small figure there is an electric car's range."""
    found = _IN_PROSE.search(lower)
    number = whole(found[1]) if found and " " not in found[1] and not _NOT_AN_ODOMETER.search(lower) else 0
    return ((Distance(number, unit_named(found[2])), False),) if found and 1000 <= number <= MOST else ()
