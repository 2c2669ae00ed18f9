"""What one text or record says of a car, by the same parsers as the judge's. Nothing here weighs a clue."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from crawl_assets.model import CAR_FIELDS
from crawl_assets.pages.data.records import Record
from crawl_assets.pages.judging.captions import LONGEST_CAPTION
from crawl_assets.pages.markup.attributes import words_of_picture
from crawl_assets.pages.sense import sense_of, tidied
from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.availability import status_named, yes_or_no
from crawl_assets.vocabulary.distances import KM_IN, LONE_UNIT, MOST
from crawl_assets.vocabulary.money import Amount, amounts_in
from crawl_assets.vocabulary.names import Name, lower_words, name_in
from crawl_assets.vocabulary.notices import Notice, notices_in_title
from crawl_assets.vocabulary.numbers import PLACEHOLDERS
from crawl_assets.vocabulary.roles import BADGE, Role, basis_in, role_after, role_before, role_of_small
from crawl_assets.vocabulary.values import may_be_a_price, value_of

STATUS, PRICE, ODOMETER = "status", "price", "odometer_km"
CAPTION, COUNTRY = "caption", "country"  # of a price

# Fields that the judge settles together share a topic. Any other field of a car is a topic by itself.
TOPICS = {field: field for field in CAR_FIELDS} | {
    **dict.fromkeys(("built", "registered", "loose_year"), "year"),
    **dict.fromkeys(("price_excl_charges", "list_price", "drive_away", "excl_charges"), PRICE),
    **dict.fromkeys(("price_basis", "basis", "is_drive_away", "currency", "poa"), PRICE),
    **dict.fromkeys(("odometer", "unit", *KM_IN), ODOMETER),
    **dict.fromkeys(("status", "is_sold", "sold_on", "is_active", "reserved", "written_off"), STATUS),
    **{"series": "variant", "sku": "stock_number"},
}
# These have few values, and which one it is can sway the judge.
CHOICES = frozenset(
    ("basis", "is_drive_away", "unit", "price_basis", "currency", "poa", "condition", "category")
)
CHOICES |= {field for field, topic in TOPICS.items() if topic == STATUS}


class Clue(NamedTuple):
    topic: str
    kind: str  # how it was said. A choice is all in its kind, and has no value.
    value: Any = None


Clues = tuple[Clue, ...]
A_NAME = Clue("make", "a car's name")


def clues_of_value(field: str, value: Any) -> Clues:
    if value is None or field not in TOPICS:
        return ()
    topic = TOPICS[field]
    if field in CHOICES:
        return (Clue(topic, f"{field}={value}"),)
    if topic != ODOMETER:
        return (Clue(topic, field, value),)
    may_be_the_year = not value.unit and normalise.year(value.number)
    if may_be_the_year or value.number in PLACEHOLDERS or not 1 < value.number <= MOST / KM_IN["miles"]:
        return (Clue(topic, f"doubtful {min(value.number, 2)}"),)
    units = dict.fromkeys(("km", value.unit or "miles"))  # the judge weighs the number as it is written
    return tuple(Clue(topic, f"{value.unit} as {unit}", round(value.number * KM_IN[unit])) for unit in units)


def _of_name(name: Name | None) -> Iterator[Clue]:
    for field in ("year", "make", "model", "variant", "condition") if name else ():
        yield from clues_of_value(field, getattr(name, field))


def _of_amounts(amounts: tuple[Amount, ...]) -> Iterator[Clue]:
    for value, currency, role in amounts:
        if role is not Role.OTHER and may_be_a_price(value):
            yield Clue(PRICE, f"{role.name} {currency}", value)


@lru_cache(maxsize=16384)
def clues_in(text: str, field: str) -> Clues:
    """In a text taken for this field, or for a "name". With no field, for what its own labels say."""
    text = tidied(text)
    if field == "name":
        return (*_of_name(name_in(text)), *_of_amounts(amounts_in(text)))
    if field == "image_url":
        return (Clue(field, field, text),) if text and "logo" not in text.lower() else ()
    if field == CAPTION:
        caption = len(text) <= LONGEST_CAPTION and as_caption(text.encode().translate(MASK))
        return (Clue(PRICE, caption),) if caption else ()
    if field == STATUS:
        return (*_of_notices(text), *clues_of_value(*value_of(field, text)))
    if field == PRICE and (amounts := amounts_in(text)):
        return tuple(_of_amounts(amounts))
    if field and (clues := clues_of_value(*value_of(field, text))):
        return clues
    sense = sense_of(text)
    said = [value_of(*each) for each in (*sense.pairs, *(sense.loose if field else ()))]
    said += [("odometer", distance) for distance, _ in sense.distances if field == "odometer"]
    found = (clue for each in said for clue in clues_of_value(*each))
    return tuple(clue for clue in found if not field or clue.topic == TOPICS.get(field))


def clues_in_records(records: list[Record]) -> Iterator[Clue]:
    """A record in a list is another car's, unless it has the id of one that stands alone."""
    own_ids = {record.values.get("id") for record in records if not record.listed} - {None}
    for record in records:
        values = record.values
        if not record.reviewed and (not record.listed or values.get("id") in own_ids):
            yield from _of_name(record.name)
            for field, value in values.items():
                yield from clues_in(value, field) if field == "image_url" else clues_of_value(field, value)
        elif record.is_sold or values.get("status") == "reserved":  # in case the judge takes it for this car
            yield Clue(STATUS, "listed as sold")


def _of_notices(text: str) -> Iterator[Clue]:
    lower, sense = text.lower(), sense_of(text)
    for notice in (sense.notice, *(notices_in_title(lower, lower_words(lower)) if len(text) < 200 else ())):
        if notice:
            yield Clue(PRICE if notice is Notice.POA else STATUS, notice.name)


def _with_digits(masked: bytes) -> str:
    return tidied(masked.decode().replace("4444", "2014"))


MASK = bytes.maketrans(b"0123456789", b"4444444444")


@lru_cache(maxsize=32768)
def kinds_in(masked: bytes) -> Clues:
    """The kinds of clue in a text from anywhere on a page.

    Its digits do not change them, so `MASK` has made each a 4, and most texts have been seen before.
    """
    text = _with_digits(masked)
    sense = sense_of(text)
    clues = [*_of_notices(text), *_of_amounts(sense.amounts)]
    clues += [Clue(TOPICS[sense.label], f"label {sense.label}")] if sense.label in TOPICS else []
    clues += clues_in(text, "") if sense.pairs else ()
    clues += [clue for field, raw in sense.loose if field in CAR_FIELDS for clue in clues_in(raw, field)]
    clues += [Clue(ODOMETER, f"distance {alone}") for _, alone in sense.distances]
    clues += [A_NAME] if sense.name and sense.name.year and sense.name.leads else []
    clues += [Clue(COUNTRY, sense.country)] if sense.country else []
    clues += [Clue(ODOMETER if LONE_UNIT.fullmatch(text) else PRICE, text)] if sense.fragment else []
    return tuple(Clue(clue.topic, clue.kind) for clue in clues)


@lru_cache(maxsize=8192)
def kinds_in_attribute(masked: bytes) -> Clues:
    """A page's meta tags and pictures can say that its car is sold or reserved."""
    text = _with_digits(masked)
    mark = status_named(text) or yes_or_no(text) or words_of_picture("img", {"alt": text})
    return (*_of_notices(text), *([Clue(STATUS, f"attribute {mark}")] if mark else ()))


@lru_cache(maxsize=16384)
def label_in(masked: bytes) -> str | None:
    """The field that the text is a label of, or "" if it has labels and values of its own."""
    sense = sense_of(_with_digits(masked))
    if A_NAME in kinds_in(masked) and not sense.pairs:
        return A_NAME.kind
    return "" if sense.pairs else None if sense.loose else sense.label


@lru_cache(maxsize=8192)
def as_caption(masked: bytes) -> str:
    """What a text would make of a price beside it: "Was", "per week", "Drive away"."""
    text = _with_digits(masked).lower()
    label = role_before(text)
    roles = label, role_of_small(label, text), role_after(text)[0], basis_in(text)
    names = [role.name for role in roles if role and role not in (Role.BARE, Role.VAGUE)]
    return " ".join(names + ["badge"] * bool(names and BADGE.fullmatch(text)))
