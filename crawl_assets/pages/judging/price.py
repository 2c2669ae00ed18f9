"""The asking price: the figure shown as such, checked against what the page's data says."""

import re
from typing import NamedTuple

from crawl_assets.pages.judging.claims import LABEL, TEXT, Claim, FieldClaims, vote
from crawl_assets.pages.judging.figures import LABELLED, NAMED, PLAIN, Figure
from crawl_assets.pages.judging.sizes import (
    CHEAP_CAR,
    SMALL_AMOUNT,
    adds_charges,
    adds_vat,
    is_a_part,
    is_a_sliver,
    is_in_cents,
    is_too_deep_a_cut,
)
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.vocabulary.money import HAS_SIGN, Amount, amounts_in
from crawl_assets.vocabulary.names import name_in
from crawl_assets.vocabulary.notices import Notice
from crawl_assets.vocabulary.roles import BASES, LARGEST_EXTRA, Role, basis_in, role_before
from crawl_assets.vocabulary.values import MOST_PRICE

_LISTED = (Role.LIST, Role.RECOMMENDED)
_AGREEMENT = 1.6  # what the data's agreement adds to a figure's strength
_AGREEMENT_ON_A_LIST_PRICE = 0.9  # less, since data often keeps the price before a discount
_SENTENCE_END = re.compile(r"(?<=[a-z]{4})(?<!excl|incl|govt)\. ")
_EITHER_WAY = re.compile(r"\b(?:if|unless|may|where|when|either|not|marked|or)\b")


class AskingPrice(NamedTuple):
    value: int
    origin: str
    currency: str | None
    basis: str | None
    excl_charges: int | None


def asking_price(
    subject: Subject, figures: list[Figure], claims: FieldClaims, says_poa: bool
) -> AskingPrice | None:
    """`says_poa` outranks a figure in the data, and any that is not plainly shown as the price."""
    stated = _stated_prices(subject, figures, claims)
    values = {claim.value for claim in stated}
    shown = _best_shown(subject, figures, values)
    if says_poa and not (shown and _outranks_poa(subject, shown, values)):
        return None
    if shown:
        agreeing = dict.fromkeys(claim.origin for claim in stated if claim.value == shown.value)
        value, origin = shown.value, ", ".join([TEXT, *agreeing])
    elif best := vote(stated, tie_is_unknown=True):
        value, origin = best.value, best.origin
    elif len(only := {each.value for each in figures if each.is_possible}) == 1:
        value, origin = only.pop(), TEXT
    else:
        return None
    return _with_basis(subject, value, origin, figures, claims)


def _outranks_poa(subject: Subject, shown: Figure, stated: set[int]) -> bool:
    """A price in plain view does, unless the data lacks it and a "POA" has the better place."""
    is_plain = shown.strength > PLAIN and _stands_alone(subject, shown)
    marks = (at for at in subject.own if subject.page.pieces[at].sense.notice is Notice.POA)
    gives_way = shown.value not in stated and any(_is_better_placed(subject, at, shown) for at in marks)
    return (is_plain or shown.strength >= LABELLED) and not gives_way


def _is_better_placed(subject: Subject, at: int, figure: Figure) -> bool:
    """Closer to the car's name, or set as the price ahead of a figure with no label. A button is neither."""
    place = subject.page.pieces[at].place
    if place.control or place.tag == "a" or not subject.in_view(at):
        return False
    leads = place.field == "price" and subject.anchor < at < figure.at and figure.strength < LABELLED
    return leads or subject.shared[at] > subject.shared[figure.at]


def _stated_prices(subject: Subject, figures: list[Figure], claims: FieldClaims) -> list[Claim]:
    """Prices in data and titles, less any that the page shows only as a repayment or a former price."""
    shown = {figure.value for figure in figures}
    stated = [claim for claim in claims.of("price") if claim.origin != LABEL or claim.value not in shown]
    stated = stated or claims.of("drive_away") or claims.of("excl_charges") or claims.of("list_price")
    stated = [claim._replace(value=_out_of_cents(claim.value, shown)) for claim in stated]
    stated += [Claim(amount.value, 1.0, "title") for amount in _amounts_in(subject, "page_title")]
    # A description is as likely to be the site's as the car's, so it can only second another source.
    known = shown | {claim.value for claim in stated}
    seconded = known.intersection(each.value for each in _amounts_in(subject, "summary"))
    stated += [Claim(value, 0.4, "description") for value in seconded]
    refuted = shown - {figure.value for figure in figures if figure.role is not Role.OTHER}
    return [each for each in stated if each.value not in refuted or _is_a_loan(subject, figures, each.value)]


def _out_of_cents(value: int, shown: set[int]) -> int:
    dollars = value // 100
    return dollars if value not in shown and dollars in shown and is_in_cents(dollars, value) else value


def _amounts_in(subject: Subject, field: str) -> list[Amount]:
    """The price in each title or description that has just one."""
    found = []
    for text in filter(HAS_SIGN.search, dict.fromkeys(subject.page.stated(field))):
        amounts = [each for each in amounts_in(text) if each.role not in (Role.OTHER, *_LISTED)]
        if len(amounts) == 1 and SMALL_AMOUNT <= amounts[0].value <= MOST_PRICE:
            found += amounts
    return found


def _is_a_loan(subject: Subject, figures: list[Figure], value: int) -> bool:
    """A loan for the whole price, far down a page that shows no other, does not refute that price."""
    far = not any(subject.is_near(figure.at) for figure in figures if figure.value == value)
    return far and value >= CHEAP_CAR and all(figure.strength < PLAIN for figure in figures)


def _best_shown(subject: Subject, figures: list[Figure], stated: set[int]) -> Figure | None:
    ranked = _ranked(subject, figures, stated | _with_charges(figures, stated))
    if not ranked:
        return None
    (score, first), *rest = ranked
    if stated and first.value not in stated and first.strength < LABELLED:
        # The data may be stale or hold a repayment, but a much smaller figure in view is something else.
        stands_alone = first.strength > PLAIN and not rest
        return first if stands_alone and not is_too_deep_a_cut(first.value, min(stated)) else None
    if first.value not in stated and (headline := _overshadowed(subject, first, [each for _, each in rest])):
        is_marked = headline.strength >= LABELLED or subject.page.pieces[headline.at].place.heading
        return headline if is_marked or headline.value in stated else None
    if not rest or rest[0][0] < score or subject.shared[rest[0][1].at] < subject.shared[first.at]:
        return first
    second = rest[0][1]
    if first.role is second.role is Role.SALE:
        return min(first, second, key=lambda figure: figure.value)
    is_taxed = first.currency == "GBP" and adds_vat(*sorted((first.value, second.value)))
    leads = first.at < second.at and (is_taxed or is_a_part(second.value, first.value))
    return first if leads or {first.role, second.role} == set(BASES) else None


def _with_charges(figures: list[Figure], stated: set[int]) -> set[int]:
    """Data often gives the price before government charges, and so agrees with the drive-away one too."""
    lower = stated - {one.value for one in figures if one.role in (Role.SALE, Role.DRIVE_AWAY)}
    higher = (one.value for one in figures if one.role is Role.DRIVE_AWAY and one.strength >= NAMED)
    return {value for value in higher if any(adds_charges(each, value) for each in lower)}


def _overshadowed(subject: Subject, best: Figure, rivals: list[Figure]) -> Figure | None:
    """The price alone beside the name, where a better worded one is in an advert, a loan or comments."""
    pieces, shared = subject.page.pieces, subject.shared
    headline = min(rivals, key=lambda figure: (-shared[figure.at], figure.at), default=None)
    if headline is None or headline.role in (Role.EXCL_CHARGES, *_LISTED):
        return None
    comes_first = (-shared[headline.at], headline.at) < (-shared[best.at], best.at)
    if not (_stands_alone(subject, headline) and comes_first and subject.is_near(headline.at)):
        return None
    text = pieces[best.at].text
    in_prose = pieces[best.at].is_prose or (
        best.role is Role.DRIVE_AWAY and role_before(text.partition("$")[0]) is Role.VAGUE
    )
    is_an_advert = in_prose or _is_under_another_heading(subject, best) or subject.sections.of(best.at)
    return headline if is_an_advert or is_a_part(best.value, headline.value) else None


def _stands_alone(subject: Subject, figure: Figure) -> bool:
    """With hardly a word, and too large for most extras."""
    return len(subject.page.pieces[figure.at].text.split()) <= 3 and figure.value >= LARGEST_EXTRA


def _is_under_another_heading(subject: Subject, figure: Figure) -> bool:
    """One that names neither this car nor its price."""
    heading = subject.sections.heading_over(figure.at)
    if name := name_in(heading):
        return bool(name.model and subject.name and not subject.name.fits(name))
    return role_before(heading) is Role.VAGUE and "pric" not in heading.lower()


def _ranked(subject: Subject, figures: list[Figure], stated: set[int]) -> list[tuple[float, Figure]]:
    """Each credible value's best showing and its score: the best first, then the closest to the name."""
    largest = max((one.value for one in figures if one.strength >= PLAIN or one.value in stated), default=0)
    best: dict[int, tuple[float, Figure]] = {}
    for figure in figures:
        score = figure.strength
        if figure.value in stated and figure.role is not Role.OTHER:
            score += _AGREEMENT_ON_A_LIST_PRICE if figure.role in _LISTED else _AGREEMENT
        is_credible = score >= PLAIN and not is_a_sliver(figure.value, largest)
        if is_credible and score > best.get(figure.value, (0,))[0]:
            best[figure.value] = score, figure
    return sorted(best.values(), key=lambda each: (-each[0], -subject.shared[each[1].at]))


def _with_basis(
    subject: Subject, value: int, origin: str, figures: list[Figure], claims: FieldClaims
) -> AskingPrice:
    same = [figure for figure in figures if figure.value == value and figure.role is not Role.OTHER]
    currency = next((figure.currency for figure in same if figure.currency), None)
    role = next((figure.role for figure in same if figure.role in BASES), None)
    role = role or _basis_noted(subject, value, figures) or _basis_stated(subject, value, claims)
    role = role or next(filter(None, (_basis_in_footnote(subject, figure.at) for figure in same[:4])), None)
    if role is Role.EXCL_CHARGES:
        # Where the page shows both, the drive-away price is the headline and the other is kept beside it.
        for figure in figures:
            is_drive_away = figure.role is Role.DRIVE_AWAY and figure.strength >= NAMED
            is_aside = subject.page.pieces[figure.at].is_prose and all(figure.at != each.at for each in same)
            if is_drive_away and adds_charges(value, figure.value) and not is_aside:
                return AskingPrice(figure.value, TEXT, currency, "drive_away", value)
        return AskingPrice(value, origin, currency, "excl_charges", value)
    known = [each.value for each in figures if each.role is Role.EXCL_CHARGES] + claims.values("excl_charges")
    lower = next((each for each in known if adds_charges(each, value)), None)
    return AskingPrice(value, origin, currency, "drive_away" if role else None, lower)


def _basis_noted(subject: Subject, value: int, figures: list[Figure]) -> Role | None:
    """A note a few elements after the price, unless it is another figure's."""
    taken = {figure.role for figure in figures if figure.value != value}
    for at in [figure.at for figure in figures if figure.value == value][:4]:
        for on, note in enumerate(subject.page.pieces[at + 1 : at + 5], at + 1):
            is_note = len(note.text) < 60 and not note.sense.amounts and not note.place.link
            role = basis_in(note.text.lower()) if is_note and subject.page.shows_with(at, on) else None
            if role and role not in taken:
                return role
    return None


def _basis_in_footnote(subject: Subject, at: int) -> Role | None:
    """By the first sentence of the note that bears the price's mark, unless that allows for either basis."""
    mark = subject.page.pieces[at].text[-1]
    notes = (each.text for each in subject.page.pieces[at + 1 :] if mark in "*^†#~" and each.text[:1] == mark)
    sentence = _SENTENCE_END.split(next(notes, "").lower())[0]
    return None if _EITHER_WAY.search(sentence) else basis_in(sentence)


def _basis_stated(subject: Subject, value: int, claims: FieldClaims) -> Role | None:
    if stated := claims.first("basis"):
        return Role(stated.value)
    if value in claims.values("drive_away") or True in claims.values("is_drive_away"):
        return Role.DRIVE_AWAY
    if value in claims.values("excl_charges"):
        return Role.EXCL_CHARGES
    amounts = (*_amounts_in(subject, "page_title"), *_amounts_in(subject, "summary"))
    return next((each.role for each in amounts if each.value == value and each.role in BASES), None)
