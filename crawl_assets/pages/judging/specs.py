"""Claims from the page's own text and attributes: labelled specs, class names and values that stand alone."""

import re
from itertools import pairwise, starmap

from crawl_assets.pages.judging.claims import CLASS_NAME, LABEL, TEXT, FieldClaims
from crawl_assets.pages.judging.other_values import (
    is_a_key_fact,
    is_another_distance,
    is_another_figure,
    is_in_another_section,
    labels_another_distance,
)
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.pages.markup.attributes import ODOMETER_ICON
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.markup.pieces import Piece
from crawl_assets.pages.sense import sense_of
from crawl_assets.vocabulary.values import value_of

_WEIGHTS = {"microdata": 2.5, "data attribute": 1.5, "form field": 1.0, "meta": 2.0}
_SUMMARIES = {"page_title": "title", "summary": "description"}
_LEADING_YEAR = re.compile(
    r"(?:(?:used|new|demo) |.{0,80}\((?=\d{4}(?:/\d\d)?\)))?"
    r"(19\d\d|20[0-4]\d)(?:$|[/)]| (?!k[mi]|mi|cc)[a-z|•(/])",
    re.IGNORECASE,
)
_WITHHELD = re.compile(r"(?i)(?:please )?(?:call|contact|[ei]nquire|ask|tba|on (?:application|request))")
_OTHER_UNITS = frozenset(("cc", "kg", "kw", "hp", "nm", "mm"))
_ALSO_VARIANTS = ("style", "yr")
_LONGEST_VALUE = 120
_LONGEST_RUN = 12


def claims_in_text(subject: Subject) -> FieldClaims:
    claims, page = FieldClaims(), subject.page
    for at in subject.own:
        piece = page.pieces[at]
        sense, place = piece.sense, piece.place
        if piece.field:
            _add_fact(claims, page, at)
            continue
        shared = subject.shared[at]
        if place.fine_print > shared or is_in_another_section(subject, at):
            continue
        # A finance quote or a dialog may have figures of its own, and a hidden tab counts for a little less.
        weight = 1.0 if max(place.finance, place.dialog) > shared else 3.0 if place.hidden <= shared else 2.5
        if sense.label:
            # A dial stands for an engine too, and a road for a range.
            is_icon = place.tag == "svg" or (place.tag == "i" and ODOMETER_ICON.search(place.selectors))
            weight, origin = (0.9, TEXT) if is_icon else (weight, LABEL)
            value = _value_for_label(page, at)
            if value is not None and not subject.in_card(value) and not labels_another_distance(page, at):
                _add(claims, sense.label, page.pieces[value].text, weight, origin)
            continue
        for field, raw in sense.pairs:
            _add(claims, field, raw, weight, LABEL)
        has_a_label = sense.pairs or ": " in piece.text
        if place.field and place.field != "price" and not has_a_label and not is_another_figure(page, at):
            origin = "microdata" if place.microdata else CLASS_NAME
            _add(claims, place.field, piece.text, min(weight, _WEIGHTS.get(origin, 1.5)), origin)
        is_plain = weight == 3.0 and not place.control and not subject.in_link(at)
        if (sense.loose or sense.distances) and is_plain and not is_another_figure(page, at):
            _add_unlabelled(claims, subject, at)
    _add_year_beside_name(claims, subject)
    _add_page_facts(claims, page)
    return claims


def _add_unlabelled(claims: FieldClaims, subject: Subject, at: int) -> None:
    sense, near = subject.page.pieces[at].sense, subject.is_near(at)
    for field, raw in sense.loose:
        _add(claims, field, raw, 0.6 if near else 0.5, TEXT)
    if sense.distances and not subject.page.is_template(at) and not is_another_distance(subject, at):
        is_whole_text = subject.page.pieces[at].text.count(" ") < 2
        closeness = 0.2 * near + (subject.shared[at] + is_whole_text / 2) / 1000
        for distance, alone in sense.distances:
            claims.add("odometer", distance, (1.0 if alone else 0.5) + closeness, TEXT)
            if alone and near and is_a_key_fact(subject.page, at, distance.number):
                _add_value(claims, "odometer", distance, 3.0, LABEL)


def _add(claims: FieldClaims, field: str, raw: str, weight: float, origin: str) -> None:
    if field == "price" and origin == LABEL and weight > 2.6 and _WITHHELD.match(raw):
        claims.add("poa", True, weight, origin)
    elif field == "image_url":
        claims.add(field, raw, weight, origin)
    elif len(raw) <= _LONGEST_VALUE:
        field, value = value_of(field, raw)
        _add_value(claims, field, value, weight, origin)


def _add_value(claims: FieldClaims, field: str, value: object, weight: float, origin: str) -> None:
    # Where a label comes twice, the later is a history's or a form's.
    later = origin == LABEL and any(each.origin == LABEL for each in claims.of(field))
    claims.add(field, value, weight - 0.1 * later, origin)


def _add_fact(claims: FieldClaims, page: Outline, at: int) -> None:
    piece = page.pieces[at]
    field, origin = piece.field or "", piece.origin or ""
    if field == "value" or (field == "name" and piece.place.microdata):  # inside the property that it gives
        field = piece.place.field or ""
    if not (field == "price" and piece.place.finance):
        _add(claims, field, piece.text, _WEIGHTS[origin], origin)


def _add_year_beside_name(claims: FieldClaims, subject: Subject) -> None:
    """A line above or below a heading that has no year: "Used 2019", "2019 SR5", "SR5 (2019/69)"."""
    page, headline = subject.page, subject.headline
    place = page.pieces[subject.anchor].place if page.pieces else None
    if place is None or (headline.name.year if headline else place.heading != 1):
        return
    span = page.block(subject.anchor, place.heading_depth or place.depth, 12)
    for at, _ in (page.before(span.start), page.after(span.stop - 1)):
        text = "" if at is None or subject.in_link(at) else page.pieces[at].text
        if found := _LEADING_YEAR.match(text):
            claims.add("loose_year", int(found[1]), 0.8, TEXT)


def _add_page_facts(claims: FieldClaims, page: Outline) -> None:
    for field in page.about:
        for text in page.stated(field)[:2]:
            if field not in _SUMMARIES:
                _add(claims, field, text, _WEIGHTS["meta"], "meta")
            elif not (claims.of("odometer") and claims.of("stock_number")):  # else the body has said it all
                sense = sense_of(text)
                for distance, _ in sense.distances:
                    claims.add("odometer", distance, 0.9, _SUMMARIES[field])
                for stated, raw in (*sense.pairs, *sense.loose):
                    if stated not in ("price", "loose_year"):
                        _add(claims, stated, raw, 0.9, _SUMMARIES[field])


def _value_for_label(page: Outline, at: int) -> int | None:
    pieces = page.pieces
    (earlier, before), (later, after) = page.before(at), page.after(at)
    if later is not None and pieces[at].sense.label == "variant" and _is_a_variant(page, later, after):
        return later
    if under := _value_in_next_row(page, at) or _value_in_next_run(page, at):
        return under
    # <b>84,500</b><small>Kilometres</small>: the value comes first, and a figure may have an icon before it.
    if earlier is not None and before > after:
        rest = pieces[page.block(at, before, 12).start : at]
        texts = [each for each in rest if each.text and not each.field]
        has_an_icon = len(texts) == 2 and pieces[earlier].text[-1].isdigit()
        alone = (len(texts) == 1 or has_an_icon) and not any(each.sense.label for each in texts)
        return earlier if alone and not pieces[at].text.endswith(":") else None
    is_flat = earlier is not None and before == after and not pieces[at].is_set_as_a_label
    if is_flat and _values_lead(page, page.block(at, after, 2 * _LONGEST_RUN)):
        return earlier
    if later is not None and ".material-" in pieces[later].place.selectors:  # an icon's name
        later = page.after(later)[0]
    if later is None or pieces[later].sense.pairs:
        return None
    following, onward = page.after(later)
    if following is not None and onward > after and pieces[following].text.lower() in _OTHER_UNITS:
        return None
    if pieces[at].place.control and pieces[later].place.control:  # a form's labels, with inputs between
        return None
    if pieces[at].sense.label == "variant" and _heads_a_list(page, at, later):
        return None  # "Trim", over the car's equipment
    return None if pieces[later].sense.label and not pieces[later].sense.loose else later


def _is_a_variant(page: Outline, at: int, depth: int) -> bool:
    """A few are labels too, but not in the cell of a label that shares that depth with them."""
    is_a_cell = page.pieces[at].place.tag == "dd" or depth > page.after(at)[1]
    return is_a_cell and page.pieces[at].text.lower() in _ALSO_VARIANTS


def _values_lead(page: Outline, run: range) -> bool:
    """In a flat run of values and labels, by the side on which more of the labels fit."""
    texts = [each for each in page.pieces[run.start : run.stop] if not each.field]
    leading, following = (sum(starmap(_fits, pairwise(each))) for each in (texts[::-1], texts))
    return leading > max(1, following)


def _fits(label: Piece, value: Piece) -> bool:
    return bool(label.sense.label and value_of(label.sense.label, value.text)[1])


def _heads_a_list(page: Outline, at: int, first: int) -> bool:
    """A heading does even over one item. Any other label needs two."""
    place, depth, second = page.pieces[first].place, page.depth_holding(at, first), page.after(first)[0]
    is_an_item = any(each.tag == "li" and each.depth > depth for each in place.ancestry(3))
    if page.pieces[at].place.heading:
        return is_an_item
    are_alike = second is not None and page.pieces[second].place is place
    return are_alike and place.tag == "li" != page.pieces[at].place.tag


def _value_in_next_row(page: Outline, at: int) -> int | None:
    """For a table whose first row holds the labels, or a column of labels beside one of values."""
    row = page.row_of(at)[0]
    labels = sum(bool(page.pieces[other].sense.label) for other in row)
    return page.in_line_with(at, above=False) if labels >= 2 and 2 * labels > len(row) else None


def _value_in_next_run(page: Outline, at: int) -> int | None:
    """Site builders lay text out by position, and may write three or more labels and then their values."""
    pieces, start, stop = page.pieces, at, at + 1
    while start > 0 and at - start < _LONGEST_RUN and pieces[start - 1].sense.label:
        start -= 1
    while stop < len(pieces) and stop - at < _LONGEST_RUN and pieces[stop].sense.label:
        stop += 1
    pairs = list(zip(pieces[start:stop], pieces[stop : 2 * stop - start], strict=False))
    return at + len(pairs) if len(pairs) == stop - start >= 3 and all(starmap(_fits, pairs)) else None
