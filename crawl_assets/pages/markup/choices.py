"""A search form's sliders and lists of figures, which read like a car's price, odometer or year."""

import re
from collections.abc import Iterator
from itertools import takewhile

from crawl_assets.pages.markup.pieces import Piece
from crawl_assets.vocabulary.distances import ODOMETER_FIELDS, UNIT
from crawl_assets.vocabulary.normalise import FIRST_YEAR, LAST_YEAR
from crawl_assets.vocabulary.numbers import NUMBER, whole

_CHOICE = re.compile(rf"([$£€]?) ?({NUMBER}) ?({UNIT})?\+?", re.IGNORECASE)
_FIELDS = {"price", "year", *ODOMETER_FIELDS}
_MOST_CHOICES = 40
_NARROWEST = 3  # a slider's far end over its near one: a price and the one it replaces are closer


def choices_in(pieces: list[Piece]) -> Iterator[Piece]:
    """Each label that has a run of like figures after it, and those figures."""
    for at, label in enumerate(pieces):
        if (field := label.sense.label) in _FIELDS and not pieces[at - 1].sense.label:
            texts = (piece.text for piece in pieces[at + 1 : at + _MOST_CHOICES])
            run = list(takewhile(lambda text: text == "to" or _CHOICE.fullmatch(text), texts))
            found = list(filter(None, map(_CHOICE.fullmatch, run)))
            is_alike = len(found) > 1 and len({each.group(1, 3) for each in found}) == 1
            if is_alike and _spans_a_range(field, [whole(each[2]) for each in found]):
                yield from pieces[at : at + 1 + len(run)]


def _spans_a_range(field: str | None, numbers: list[int]) -> bool:
    are_years = [FIRST_YEAR <= number <= LAST_YEAR for number in numbers]
    if field == "year":
        return all(are_years) and max(numbers) - min(numbers) > 1
    is_wide = len(numbers) > 2 or _NARROWEST * numbers[0] < numbers[-1]
    return is_wide and not any(are_years) and numbers == sorted(set(numbers))
