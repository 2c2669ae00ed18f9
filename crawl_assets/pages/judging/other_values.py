"""Distances, years and specs that stand on a car's page and are something else's."""

import re
from itertools import takewhile

from crawl_assets.pages.judging.sections import Section
from crawl_assets.pages.judging.sizes import LONGEST_WAY, SHORT_WAY
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.markup.pieces import Piece
from crawl_assets.pages.sense import NO_SENSE
from crawl_assets.vocabulary.countries import AFTER_A_TOWN
from crawl_assets.vocabulary.distances import (
    HAS_UNIT,
    ODOMETER_FIELDS,
    is_a_warrantys,
    is_round,
    labels_another,
)

_NOT_THE_CARS_YEAR = re.compile(
    r"compl|expir|rego|since|establ|award|winner|of the year|warrant|servic|until|due|©|"
    r"weight|mass|tow|postcode|listed|posted|updated|tested|licen[cs]e\b"
)
_YEAR_LABELS = (None, "year", "built", "registered", "model")  # as in "Model: 2015"
_FULL_DATE = re.compile(r"\d\d?[/. -]\w{1,9}[/. -](?:20)?\d\d")
_OF_OTHER_CARS = (Section.REVIEWS, Section.VALUATION, Section.SHORTLIST)
_IN_ANY_SECTION = {None, "price", "written_off", "built", "registered"}  # prices are weighed as figures
_SPECS = ("stock_number", "vin", "transmission", "fuel", "body", "engine", "drivetrain")
_TWO_ROWS = 4  # pieces


def is_in_another_section(subject: Subject, at: int) -> bool:
    """Under "MOT history" or "PCP quote", even a labelled mileage, year or place is something else's."""
    if not (_fields_in(subject.page.pieces[at]) - _IN_ANY_SECTION and (section := subject.sections.of(at))):
        return False
    if section in _OF_OTHER_CARS and subject.sections.is_boxed(at):
        return True
    return not _is_among_specs(subject.page, at)  # which may follow with no heading of their own


def labels_another_distance(page: Outline, at: int) -> bool:
    """Just under any heading that mentions a warranty, a service or a trade, "Kilometres" is theirs."""
    if page.pieces[at].sense.label not in ODOMETER_FIELDS:
        return False
    heading = next((each for each in reversed(page.pieces[max(0, at - 6) : at]) if each.place.heading), None)
    if heading is None or heading.sense.name:
        return False
    is_theirs = any(word in heading.text.lower() for word in ("warranty", "servic", "trade"))
    return is_theirs and not _is_among_specs(page, at)


def is_a_key_fact(page: Outline, at: int, distance: int) -> bool:
    """Among the specs with no caption, a distance too long for a way and too exact for a warranty."""
    beside = page.pieces[max(0, at - _TWO_ROWS) : at + 1 + _TWO_ROWS]
    in_a_table = any(each.sense.label in _SPECS for each in beside)
    has_a_caption = in_a_table and page.before(at)[1] >= page.after(at)[1]
    return distance > LONGEST_WAY and not (is_round(distance) or has_a_caption) and _is_among_specs(page, at)


def _is_among_specs(page: Outline, at: int) -> bool:
    before = takewhile(lambda piece: not piece.place.heading, page.pieces[max(0, at - _TWO_ROWS) : at][::-1])
    beside = (*before, *page.pieces[at : at + 1 + _TWO_ROWS])
    alike = (each for each in beside if each.place.shape == page.pieces[at].place.shape)
    return any(not _fields_in(each).isdisjoint(_SPECS) for each in alike)


def _fields_in(piece: Piece) -> set[str | None]:
    sense = piece.sense
    fields = {sense.label, piece.place.field, *(field for field, _ in (*sense.pairs, *sense.loose))}
    return fields | {"odometer" for _, alone in sense.distances if alone}


def is_another_distance(subject: Subject, at: int) -> bool:
    """One in a service record or a warranty's terms, or a short one after a battery or a town."""
    pieces = subject.page.pieces
    piece, earlier = pieces[at], pieces[max(0, at - 1)]
    (distance, alone), *_ = piece.sense.distances
    lead = f"{earlier.text[-20:]} {piece.text}"
    if distance.number < SHORT_WAY and "kWh" in lead:
        return True
    if alone and distance.number < LONGEST_WAY and AFTER_A_TOWN.search(lead):
        return True
    if alone and earlier.place is piece.place and is_a_warrantys(f"{earlier.text.lower()} ", distance.number):
        return True
    return is_in_a_dated_row(subject.page, at)


def is_in_a_dated_row(page: Outline, at: int) -> bool:
    """In the cell after a date, as in a table of services or of earlier adverts."""
    is_a_later_cell = page.pieces[at].place.tag == "td" and at - 1 in page.row_of(at)[0]
    return is_a_later_cell and _FULL_DATE.fullmatch(page.pieces[at - 1].text) is not None


def is_another_figure(page: Outline, at: int) -> bool:
    """Whether the words beside an unlabelled distance or year make it a range, a warranty or an expiry."""
    piece = page.pieces[at]
    is_year = bool(piece.sense.loose) and piece.sense.loose[0][0] == "loose_year"
    if piece.sense.name or not (piece.sense.distances or is_year):
        return False
    (earlier, before), (later, after) = page.before(at), page.after(at)
    for other, common_depth, rival in ((earlier, before, after), (later, after, before + 1)):
        if other is None or common_depth < rival:
            continue
        beside = page.pieces[other]
        is_unknown_label = beside.sense is NO_SENSE and (beside.place.is_a_term or beside.text.endswith(":"))
        if other == earlier and (is_unknown_label or (is_year and beside.sense.label not in _YEAR_LABELS)):
            return True
        # In a run of features, "5 year warranty" is a neighbour and not a label.
        is_short = not beside.text[0].isdigit() and len(beside.text.split()) <= 3 + 2 * is_year
        may_label = len(page.block(at, common_depth, 3)) == 2 or (beside.place.tag != "li" and is_short)
        words = beside.text.lower()
        has_its_own_figure = HAS_UNIT.search(words) or beside.sense.amounts
        if may_label and not has_its_own_figure and "history" not in words and _labels(words[:60], piece):
            return True
    return False


def _labels(words: str, figure: Piece) -> bool:
    if distances := figure.sense.distances:
        return labels_another(words, distances[0][0].number)
    return _NOT_THE_CARS_YEAR.search(words) is not None
