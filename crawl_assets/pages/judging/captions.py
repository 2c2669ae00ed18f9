"""What the elements on either side of an amount say that it is.

Words between two amounts could belong to either, as "Now" does in "$48,990 Now $45,990". They go with the one
that they share the deeper element with. In a flat run, a label leads and a note such as "per week" trails.
"""

import re
from collections.abc import Callable

from crawl_assets.pages.judging.sizes import LARGEST_SAVING
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.sense import NO_SENSE
from crawl_assets.vocabulary.notices import Notice
from crawl_assets.vocabulary.numbers import BOUNDS
from crawl_assets.vocabulary.roles import (
    BADGE,
    BASES,
    LARGEST_EXTRA,
    PERIOD,
    Role,
    basis_in,
    role_after,
    role_before,
    role_of_small,
)

Neighbour = tuple[int | None, int]  # a piece, and the depth of the element that it shares

_MOST_HIDDEN = 8
LONGEST_CAPTION = 48
_LONGEST_NOTE = 24
_ALWAYS_TRAILS = ("per", "/", "p/", "pw", "p.w", "pm", "pcm", "a ", "mtl", "off", "due ")
_NAMES_ANOTHER_FIGURE = ("was", "you save", "total sav", "market", "est", "original", "previous")
_NAMES_A_PRICE = (Role.SALE, Role.PRICE, Role.LIST, Role.RECOMMENDED)
_IS_ONLY_A_LABEL = re.compile(r"(?i)\S+|\w+ bid|down payment|you save|total \w+")  # as against a slogan
_OPENS_A_PHRASE = re.compile(r"(?!(?i:with|after|when|if|only|rrp|price (?:only|with|after|when|if)) )[A-Z]")
_OF_A_SLIDER = re.compile(rf"(?i)\b(?:{BOUNDS}|min(?:imum)? price|loan amount)")
_FOOTNOTE_MARK = re.compile(r"\w")
_ON_CONDITION = re.compile(r"(?i)\W*(?:price )?(?:only )?(?:when|if) you (?:\w+ )?(?:financ|trade)[^$]*\. ")


def role_in_context(subject: Subject, at: int, role: Role, value: int) -> Role:
    """`role` is what the amount's own text makes of it."""
    page = subject.page
    (earlier, before), (later, after) = _shown(page, at, page.before), _shown(page, at, page.after)
    if role is Role.BARE and (headed := _role_from_column(page, at, earlier, later)):
        return headed
    if later is not None and _FOOTNOTE_MARK.fullmatch(page.pieces[later].text):
        later, after = _shown(page, later, page.after)
    has_label = _is_label(page, earlier)
    label = note = None
    if later is not None and not page.pieces[later].sense.amounts:
        note = _role_from_later(page, later, after, closer=after > before, has_label=has_label, value=value)
    elif later is not None and _ON_CONDITION.match(page.pieces[later].text):
        note = Role.OTHER  # the sentence gives this price's condition, and then the price without it
    if note is Role.OTHER:
        return note
    if earlier is not None and has_label and role is Role.BARE and earlier != subject.anchor:
        label = _role_from_earlier(page, earlier, before, closer=before >= after, value=value)
    if label and (label is Role.OTHER or (label in BASES and note in BASES and before >= after)):
        return label
    if note and note in BASES and role not in BASES:
        return note
    return (label or note or role) if role is Role.BARE else role


def _shown(page: Outline, at: int, beside: Callable[[int], Neighbour]) -> Neighbour:
    """Passes hidden texts. One that a script decides on may show, but may as well be the other basis."""
    other, depth = beside(at)
    for _ in range(_MOST_HIDDEN):
        if other is None or page.shows_with(at, other):
            break
        piece = page.pieces[other]
        if piece.place.scripted == piece.place.hidden and not basis_in(piece.text.lower()):
            break
        other, onward = beside(other)
        depth = min(depth, onward)
    return other, depth


def _role_from_column(page: Outline, at: int, *neighbours: int | None) -> Role | None:
    """For a row of amounts under a row of headings: "Was", "Now", "Save"."""
    if not any(other is not None and page.pieces[other].sense.amounts for other in neighbours):
        return None
    above = page.in_line_with(at, above=True)
    if above is None or above in neighbours or page.amounts(page.row_of(above)[0]):
        return None
    if not all(page.pieces[other].sense.amounts for other in page.row_of(at)[0]):
        return None
    role = role_before(page.pieces[above].text)
    return None if role in (Role.BARE, Role.VAGUE) else role


def _is_label(page: Outline, at: int | None) -> bool:
    if at is None:
        return False
    piece = page.pieces[at]
    names_a_car = piece.sense.name and "price" not in piece.text.lower()  # but "Jarrah Toyota price" is one
    return len(piece.text) <= LONGEST_CAPTION and not piece.sense.amounts and not names_a_car


def _role_from_later(
    page: Outline, later: int, depth: int, closer: bool, has_label: bool, value: int
) -> Role | None:
    piece = page.pieces[later]
    words, is_large = piece.text.lower(), value > LARGEST_EXTRA
    following, onward = page.after(later)
    leads_a_figure = following is not None and bool(page.pieces[following].sense.amounts)
    if words.endswith(":") or (leads_a_figure and onward > depth):
        return None
    if leads_a_figure and onward == depth and is_large and PERIOD.match(words):  # $45,990, Per month, $1,050
        return None
    note, rest = role_after(words)
    if note in BASES or (note and words.startswith(_ALWAYS_TRAILS) and not (is_large and rest)):
        return note
    is_a_button = piece.place.control or piece.place.link  # "Deposit now"
    is_a_badge = BADGE.fullmatch(words)
    if is_a_button or (is_a_badge and value > LARGEST_SAVING):
        return None
    is_a_title = _OPENS_A_PHRASE.match(piece.text) and (piece.place.heading or (is_large and rest))
    if note is Role.OTHER and is_a_title and not (closer or is_a_badge):  # "Trade in your car"
        return None
    if note:
        heads_the_next = (leads_a_figure and onward == depth) or onward > depth
        return None if heads_the_next or (has_label and not closer) or len(words) > _LONGEST_NOTE else note
    if not closer or onward >= depth or len(words) > LONGEST_CAPTION:
        return None
    role = role_before(words)  # a caption under its figure
    is_other = role is Role.OTHER and len(words.split()) <= 2 and words.startswith(_NAMES_ANOTHER_FIGURE)
    return role if is_other or role in _NAMES_A_PRICE else None


def _role_from_earlier(page: Outline, earlier: int, depth: int, closer: bool, value: int) -> Role | None:
    piece = page.pieces[earlier]
    previous, backward = page.before(earlier)
    has_colon = piece.text.endswith(":")
    if previous is not None and page.pieces[previous].sense.amounts and not has_colon:
        trails = role_after(piece.text)[0] and not _is_label(page, page.before(previous)[0])
        if backward > depth or (backward == depth and trails):
            return None
    role = role_before(piece.text)
    role = role if value >= LARGEST_EXTRA else role_of_small(role, piece.text)
    # The label opens an element that holds the figure, or is the term of a list.
    paired = (backward < depth or piece.place.is_a_term) and closer
    if role is Role.OTHER:
        is_a_status = piece.sense.notice not in (None, Notice.FRAGMENT)
        is_plain = (has_colon or _IS_ONLY_A_LABEL.fullmatch(piece.text)) and backward <= depth
        is_a_sliders = piece.place.tag == "label" and _OF_A_SLIDER.search(piece.text)
        is_a_button = piece.place.link or (piece.place.control and not is_a_sliders)
        if is_a_button or is_a_status or not (paired or is_plain):
            return None
        if BADGE.fullmatch(piece.text.lower()):
            return None if value > LARGEST_SAVING else Role.VAGUE
        return role
    if role is Role.VAGUE:
        return role if paired and piece.is_set_as_a_label and piece.sense is NO_SENSE else None
    return None if role is Role.BARE else role
