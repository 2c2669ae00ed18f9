"""Every amount shown for the page's own car, and how plainly each is its asking price."""

import re
from itertools import pairwise
from typing import NamedTuple

from crawl_assets.pages.judging.captions import role_in_context
from crawl_assets.pages.judging.sections import Section
from crawl_assets.pages.judging.sizes import CHEAP_CAR, SMALL_AMOUNT, is_a_part
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.markup.pieces import Piece
from crawl_assets.pages.markup.style_sheets import struck_by_style_sheet
from crawl_assets.vocabulary.distances import ODOMETER_FIELDS
from crawl_assets.vocabulary.money import Amount
from crawl_assets.vocabulary.roles import BASES, LARGEST_EXTRA, Role, role_before
from crawl_assets.vocabulary.values import may_be_a_price, value_of

# How plainly a figure is shown as the asking price.
NAMED = 3.0  # "Now", "Our price", "Drive away"
LABELLED = 2.0  # "Price", by label or class name, or in the heading
PLAIN = 1.0  # alone, near the car's name
POSSIBLE = 0.8  # good only as the page's one figure, or when its data agrees
DOUBTFUL = 0.5  # good only when its data agrees
NEAR_THE_NAME = 0.5  # added to a plain figure or better

_EXAMPLE = re.compile(r"(?i)\b(?:(?:finance|pcp|hp|representative) example|finance representative)\W*$")
_LONGEST_PRICE_LINE = 160
_MOST_RIVALS = 8
_STACK = 6  # pieces: three rows of a label and its figure


class Figure(NamedTuple):
    at: int
    value: int
    currency: str | None
    role: Role
    strength: float

    @property
    def is_possible(self) -> bool:
        """Whether it would do as the page's one figure."""
        return self.strength >= POSSIBLE and self.value >= SMALL_AMOUNT


def figures_in(subject: Subject) -> list[Figure]:
    figures, pieces = [], subject.page.pieces
    for at in subject.own:
        piece = pieces[at]
        amounts = piece.sense.amounts or (_unsigned(subject, at) if piece.place.field == "price" else ())
        for value, currency, role in amounts:
            if not may_be_a_price(value) or _is_a_reference(piece, f"{currency}{value}", role):
                continue
            if piece.place.struck > subject.shared[at] and not piece.place.current:
                role = Role.OTHER
            elif len(amounts) == 1 and role is not Role.OTHER:
                role = role_in_context(subject, at, role, value)
            is_labelled = role in (Role.PRICE, Role.SALE, *BASES) or piece.place.field == "price"
            if not is_labelled and subject.page.is_template(at):
                continue
            strength = 0 if role is Role.OTHER else _strength(subject, at, value, role)
            figures.append(Figure(at, value, currency, role, strength))
    return _less_the_items(subject.page, _less_those_struck(subject, figures))


def _is_a_reference(piece: Piece, spelling: str, role: Role) -> bool:
    """A stock number such as USD8949 looks like an amount: only a price's label or class makes it one."""
    return spelling in piece.text and role in (Role.BARE, Role.VAGUE) and piece.place.field != "price"


def _less_those_struck(subject: Subject, figures: list[Figure]) -> list[Figure]:
    """A former price stands just before or after the lower one that replaces it."""
    for index, pair in enumerate(pairwise(figures[:_MOST_RIVALS])):
        low, high = sorted(pair, key=lambda figure: figure.value)
        are_rivals = low.strength and high.strength and low.value < high.value and abs(high.at - low.at) <= 2
        if are_rivals and struck_by_style_sheet(subject.page.pieces[high.at].place, subject.page.tree):
            figures[index + pair.index(high)] = high._replace(role=Role.OTHER, strength=0)
    return figures


def _less_the_items(page: Outline, figures: list[Figure]) -> list[Figure]:
    """Beside a retail or total price, an unnamed figure of under half its size is a tax, a fee or a cut.

    That price also shows on which side the captions stand, where a figure's own markup left it in doubt.
    """
    for total in [each for each in figures[:_MOST_RIVALS] if each.role is Role.LIST and each.is_possible]:
        sides = [side for side in (page.before, page.after) if _caption(page, side(total.at)[0]) is Role.LIST]
        for index, figure in enumerate(figures):
            if abs(figure.at - total.at) <= _STACK and figure.role is Role.BARE:
                captions = [_caption(page, side(figure.at)[0]) for side in sides]
                if is_a_part(figure.value, total.value) or Role.OTHER in captions:
                    figures[index] = figure._replace(strength=min(figure.strength, DOUBTFUL))
    return figures


def _caption(page: Outline, at: int | None) -> Role | None:
    return None if at is None or page.pieces[at].sense.amounts else role_before(page.pieces[at].text)


def _unsigned(subject: Subject, at: int) -> tuple[Amount, ...]:
    """A figure whose sign is drawn by the style sheet. The price's box may hold the odometer too."""
    piece, earlier = subject.page.pieces[at], subject.page.before(at)[0]
    if earlier is not None and subject.page.pieces[earlier].sense.label in ODOMETER_FIELDS:
        return ()
    is_year = piece.sense.loose and not piece.place.microdata
    value = None if piece.field or is_year or len(piece.text) > 14 else value_of("price", piece.text)[1]
    return (Amount(value, None, Role.BARE),) if value else ()


def _strength(subject: Subject, at: int, value: int, role: Role) -> float:
    piece = subject.page.pieces[at]
    place, near = piece.place, subject.is_near(at)
    if subject.in_fine_print(at) or place.dialog > subject.shared[at] or _is_a_promotion(subject, at):
        return DOUBTFUL
    if len(piece.text) > _LONGEST_PRICE_LINE:
        return POSSIBLE if role is Role.PRICE and place.finance <= subject.shared[at] else DOUBTFUL
    classed = place.field == "price"
    strength = _strength_of_wording(subject, piece, value, role, near)
    if section := subject.sections.of(at):
        is_boxed = subject.sections.is_boxed(at)  # else the car's own price may follow the section
        is_apart = _is_in_an_example(subject, at) if section is Section.FINANCE else is_boxed
        may_be_the_cars = value >= LARGEST_EXTRA and not is_apart
        if is_boxed or strength < NAMED:
            return min(strength, POSSIBLE if may_be_the_cars else DOUBTFUL)
    if place.finance > subject.shared[at]:
        # The headline price often shares a box with the finance offer.
        follows_the_name = classed and 0 < at - subject.anchor <= 2 and value >= LARGEST_EXTRA
        is_named = strength == NAMED and value >= SMALL_AMOUNT
        at_best = PLAIN if follows_the_name or is_named else POSSIBLE if near or classed else DOUBTFUL
        strength = min(strength, at_best)
    is_aside = not subject.in_view(at) or (subject.in_link(at) and not classed)
    if is_aside or (value < SMALL_AMOUNT and strength < LABELLED):
        strength = min(strength, POSSIBLE)
    return strength + NEAR_THE_NAME if near and strength >= PLAIN else strength


def _is_in_an_example(subject: Subject, at: int) -> bool:
    """A loan that calls itself one may be for any car."""
    return any(_EXAMPLE.search(one.text) for one in subject.page.pieces[max(0, at - _STACK) : at])


def _is_a_promotion(subject: Subject, at: int) -> bool:
    """A line that names another car with its price, or a sentence above this car's name."""
    piece, own = subject.page.pieces[at], subject.name
    if own and (name := piece.sense.name) and name.model and "price" not in piece.text.lower():
        return not own.fits(name)
    return at < subject.anchor and piece.is_prose


def _strength_of_wording(subject: Subject, piece: Piece, value: int, role: Role, near: bool) -> float:
    classed = piece.place.field == "price"
    if role is Role.SALE or role in BASES or (classed and piece.place.current):
        return NAMED
    in_headline = near and subject.headline is not None and piece.text in subject.headline.text
    if role is Role.PRICE or in_headline or (classed and role is Role.BARE):
        return LABELLED
    if role is Role.BARE or (role is Role.MINOR and value >= CHEAP_CAR):
        return PLAIN if near or piece.place.heading else POSSIBLE
    if role is Role.LIST:
        return POSSIBLE
    return PLAIN if classed and near and role in (Role.VAGUE, Role.MINOR) else DOUBTFUL
