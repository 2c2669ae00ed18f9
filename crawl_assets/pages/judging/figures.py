"""Every amount shown for the page's own car, with what its surroundings say that it is."""

from typing import NamedTuple

from crawl_assets.pages.judging.scope import Scope
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.wording.money import Amount, Role, role_after, role_before
from crawl_assets.pages.wording.sense import NO_SENSE
from crawl_assets.pages.wording.values import LEAST_PRICE, MOST_PRICE, value_of

_LONGEST_LABEL = 48
_LONGEST_PRICE_LINE = 160
_LARGEST_REPAYMENT = 5000
_BASES = (Role.DRIVE_AWAY, Role.EXCL_CHARGES)


class Figure(NamedTuple):
    at: int
    value: int
    currency: str | None
    role: Role
    strength: float  # how plainly it is shown as the asking price; below 1 it needs support


def figures_in(scope: Scope) -> list[Figure]:
    figures, page = [], scope.page
    for at in scope.own:
        piece = page.pieces[at]
        amounts = piece.sense.amounts or (_unsigned(page, at) if piece.place.field == "price" else ())
        for value, currency, role in amounts:
            if LEAST_PRICE <= value <= MOST_PRICE:
                if piece.place.struck > scope.shared[at] and not piece.place.current:
                    role = Role.OTHER
                elif len(amounts) == 1 and role is not Role.OTHER:
                    role = _role_among_neighbours(scope, at, role)
                figures.append(Figure(at, value, currency, role, _strength(scope, at, value, role)))
    return figures


def _unsigned(page: Outline, at: int) -> tuple[Amount, ...]:
    """A figure whose sign is drawn by the style sheet."""
    piece = page.pieces[at]
    is_year = piece.sense.loose and not piece.place.microdata
    value = (
        value_of("price", piece.text)[1] if len(piece.text) < 14 and not piece.field and not is_year else None
    )
    return (Amount(value, None, Role.BARE),) if value else ()


def _role_among_neighbours(scope: Scope, at: int, role: Role) -> Role:
    page = scope.page
    (earlier, before), (later, after) = page.before(at), page.after(at)
    label = suffix = None
    if later is not None and not page.pieces[later].sense.amounts:
        suffix = _role_from_later(page, later, after, after > before, has_label=_is_label(page, earlier))
    if suffix is Role.OTHER:
        return suffix
    if earlier is not None and role is Role.BARE and _is_label(page, earlier) and earlier != scope.anchor:
        label = _role_from_earlier(page, earlier, before, before >= after)
    if label is Role.OTHER or (label in _BASES and suffix in _BASES and before >= after):
        return label
    if role in _BASES:
        return role
    if suffix in _BASES:
        return suffix
    return label or (suffix if role is Role.BARE else None) or role


def _is_label(page: Outline, at: int | None) -> bool:
    if at is None:
        return False
    piece = page.pieces[at]
    return (
        len(piece.text) <= _LONGEST_LABEL
        and not piece.sense.amounts
        and (not piece.sense.name or "price" in piece.text.lower())
    )


def _role_from_later(page: Outline, later: int, joint: int, closer: bool, has_label: bool) -> Role | None:
    """Words after a figure may be its note, or the label of the next figure."""
    text = page.pieces[later].text
    following, onward = page.after(later)
    leads_a_figure = following is not None and bool(page.pieces[following].sense.amounts)
    if text.endswith(":") or (leads_a_figure and onward > joint) or _is_call_to_action(page, later):
        return None
    if suffix := role_after(text)[0]:
        if suffix is not Role.OTHER:
            return suffix
        # "Weekly repayments" heads what follows it, where "per week" belongs to what it follows.
        heads = (leads_a_figure and onward == joint) or (not closer and has_label) or onward > joint
        return suffix if _trails(text) or not (heads or len(text) > 24) else None
    if closer and onward < joint and len(text) <= _LONGEST_LABEL and not page.pieces[later].place.control:
        role = role_before(text)
        is_caption = (
            len(text.split()) <= 2 and not page.pieces[later].place.link and "financ" not in text.lower()
        )
        return (
            role
            if role in (Role.SALE, Role.PRICE, Role.LIST, Role.RECOMMENDED)
            or (is_caption and role is Role.OTHER and _names_a_figure(text))
            else None
        )
    return None


def _is_call_to_action(page: Outline, at: int) -> bool:
    place = page.pieces[at].place
    return (
        (place.control or bool(place.link))
        and role_after(page.pieces[at].text)[0] not in _BASES
        and not _trails(page.pieces[at].text)
    )


def _trails(text: str) -> bool:
    return text.lower().startswith(("per", "/", "p/", "pw", "p.w", "pm", "pcm", "a ", "mtl", "off"))


def _names_a_figure(text: str) -> bool:
    return text.lower().startswith(("was", "you save", "total sav", "market", "est", "original", "previous"))


def _role_from_earlier(page: Outline, earlier: int, joint: int, closer: bool) -> Role | None:
    piece = page.pieces[earlier]
    previous, backward = page.before(earlier)
    follows_a_figure = previous is not None and bool(page.pieces[previous].sense.amounts)
    if follows_a_figure and not piece.text.endswith(":"):
        if backward > joint or (
            backward == joint
            and role_after(piece.text)[0]
            and not _is_label(page, page.before(previous or 0)[0])
        ):
            return None
    role = role_before(piece.text)
    paired = backward < joint and closer  # the label opens an element that holds the figure
    if role is Role.OTHER:
        is_badge = (
            piece.place.link or piece.place.control or piece.sense.notice or "drop" in piece.text.lower()
        )
        plainly = piece.text.endswith(":") or len(piece.text.split()) == 1
        return role if not is_badge and (paired or (plainly and backward <= joint)) else None
    if role is Role.VAGUE:
        in_cell = piece.place.element.tag in ("td", "th", "dt") or piece.text.endswith(":")
        return role if paired and in_cell and piece.sense is NO_SENSE else None
    return None if role is Role.BARE else role


def _strength(scope: Scope, at: int, value: int, role: Role) -> float:
    piece = scope.page.pieces[at]
    place, near = piece.place, scope.is_near(at)
    if role is Role.OTHER:
        return 0
    if len(piece.text) > _LONGEST_PRICE_LINE or scope.in_fine_print(at):
        return 0.5
    in_headline = scope.headline is not None and piece.text in scope.headline.text and near
    classed = place.field == "price"
    if role in (Role.SALE, *_BASES) or (classed and place.current):
        strength = 3.0
    elif role is Role.PRICE or in_headline or (classed and role is Role.BARE):
        strength = 2.0
    elif role is Role.BARE:
        strength = 1.0 if near or place.heading else 0.8
    elif role is Role.LIST:
        strength = 0.9
    else:
        strength = 1.0 if classed and role is Role.VAGUE and near else 0.5
    heads_page = 0 < at - scope.anchor <= 2 and value >= _LARGEST_REPAYMENT and classed
    if place.finance > scope.shared[at] and heads_page:
        strength = min(strength, 1.0)
    elif place.finance > scope.shared[at] or (value < 1000 and strength < 2):
        strength = min(strength - 0.2, 1.5 if value >= 1000 and strength == 3 else 0.9)
    if not scope.in_view(at) or (scope.in_link(at) and not classed):
        strength = min(strength, 0.9)
    return strength + 0.5 * (near and strength >= 1)
