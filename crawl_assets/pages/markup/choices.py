"""A search form's sliders and lists of figures, which read like a car's price, odometer or year."""

import re
from collections.abc import Iterator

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
        # Outside a form, a run of labels may be followed by the run of their values.
        if label.sense.label in _FIELDS and (label.place.control or not pieces[at - 1].sense.label):
            run = list(_like_figures(pieces[at + 1 : at + _MOST_CHOICES]))
            if len(run) > 1 and _spans_a_range(label.sense.label, [number for _, number in run]):
                yield from (label, *(piece for piece, _ in run))


def _like_figures(pieces: list[Piece]) -> Iterator[tuple[Piece, int]]:
    """The first ones, with one sign, one unit and the same kind of element."""
    forms = set()
    for piece in (each for each in pieces if each.text != "to"):
        found = _CHOICE.fullmatch(piece.text)
        forms.add(found and (found[1], found[3], piece.place.shape))
        if found is None or len(forms) > 1:
            return
        yield piece, whole(found[2])


def _spans_a_range(field: str | None, numbers: list[int]) -> bool:
    are_years = [FIRST_YEAR <= number <= LAST_YEAR for number in numbers]
    if field == "year":
        return all(are_years) and max(numbers) - min(numbers) > 1
    is_wide = len(numbers) > 2 or _NARROWEST * numbers[0] < numbers[-1]
    return is_wide and not any(are_years) and numbers == sorted(set(numbers))
