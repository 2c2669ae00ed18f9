"""The asking price: the figure shown as such, checked against what the page's data says."""

from typing import NamedTuple

from crawl_assets.pages.judging.claims import Claim, Claims, vote
from crawl_assets.pages.judging.figures import Figure
from crawl_assets.pages.judging.scope import Scope
from crawl_assets.pages.judging.specs import LABEL
from crawl_assets.pages.wording.money import Role, basis_in
from crawl_assets.pages.wording.sense import sense_of

_BASES = {Role.DRIVE_AWAY: "drive_away", Role.EXCL_CHARGES: "excl_charges"}
_LISTED = (Role.LIST, Role.RECOMMENDED)
_MOST_CHARGES = 1.2  # drive-away over the price without government charges


class Price(NamedTuple):
    value: int
    origin: str
    currency: str | None = None
    basis: str | None = None
    excl_charges: int | None = None


def asking_price(scope: Scope, figures: list[Figure], claims: Claims, says_poa: bool) -> Price | None:
    """`says_poa` outranks a figure in the data, and any that is not plainly shown as the price."""
    stated = _stated_prices(scope, figures, claims)
    shown = _best_shown(scope, figures, stated)
    if says_poa and not (shown and shown.strength >= 2):
        return None
    if shown:
        agreeing = dict.fromkeys(claim.origin for claim in stated if claim.value == shown.value)
        value, origin = shown.value, ", ".join(["text", *agreeing])
    elif best := vote(stated, tie_is_unknown=True):
        value, origin = best.value, best.origin
    elif only := _only_figure(figures):
        value, origin = only.value, "text"
    else:
        return None
    return _with_basis(scope, value, origin, figures, claims)


def _stated_prices(scope: Scope, figures: list[Figure], claims: Claims) -> list[Claim]:
    """Prices in data and titles, less any that the page shows only as a repayment or a former price."""
    signed = {figure.value for figure in figures}
    stated = [claim for claim in claims.of("price") if claim.origin != LABEL or claim.value not in signed]
    stated = stated or claims.of("drive_away") or claims.of("excl_charges") or claims.of("list_price")
    for field, origin in (("page_title", "title"), ("summary", "description")):
        for text in scope.page.stated(field):
            amounts = [each for each in sense_of(text).amounts if each.role not in (Role.OTHER, *_LISTED)]
            if len(amounts) == 1 and amounts[0].value >= 1000 and (origin == "title" or stated or figures):
                stated = [*stated, Claim(amounts[0].value, 1.0 if origin == "title" else 0.4, origin)]
    stated = [
        claim._replace(value=claim.value // 100)
        if claim.value / 100 in signed and claim.value > 300_000 and claim.value not in signed
        else claim
        for claim in stated
    ]  # in cents
    refuted = signed - {figure.value for figure in figures if figure.role is not Role.OTHER}
    possible = [
        claim for claim in stated if claim.value not in refuted or _only_in_finance(scope, figures, claim)
    ]
    backed = {claim.value for claim in possible if claim.origin != "description"} | signed
    return [claim for claim in possible if claim.value in backed]


def _only_in_finance(scope: Scope, figures: list[Figure], claim: Claim) -> bool:
    """A loan for the whole price does not make that price a repayment."""
    far = not any(scope.is_near(figure.at) for figure in figures if figure.value == claim.value)
    return far and claim.value >= 2000 and all(figure.strength < 1 for figure in figures)


def _best_shown(scope: Scope, figures: list[Figure], stated: list[Claim]) -> Figure | None:
    backed = {claim.value for claim in stated}
    largest = max((each.value for each in figures if each.strength >= 1 or each.value in backed), default=0)
    best: dict[int, tuple[float, Figure]] = {}
    for figure in figures:
        agreed = figure.value in backed and figure.role is not Role.OTHER
        score = figure.strength + (0.9 if figure.role in _LISTED else 1.6) * agreed
        # An unexplained figure that is a sliver of another is a repayment or an extra.
        if score >= 1 and figure.value * 8 > largest and score > best.get(figure.value, (0,))[0]:
            best[figure.value] = score, figure
    if not best:
        return None
    ranked = sorted(best.values(), key=lambda each: (-each[0], -scope.shared[each[1].at]))
    (score, first), *rest = ranked
    if backed and first.value not in backed and first.strength < 2:
        # The data may be stale or hold a repayment, but a much smaller figure in view is something else.
        return first if first.strength > 1 and not rest and first.value > 0.7 * min(backed) else None
    if rest and rest[0][0] == score and scope.shared[rest[0][1].at] == scope.shared[first.at]:
        second = rest[0][1]
        if first.role is Role.SALE and second.role is Role.SALE:
            return min(first, second, key=lambda figure: figure.value)
        if not (first.role in _BASES and second.role in _BASES and first.role is not second.role):
            return None
    return first


def _only_figure(figures: list[Figure]) -> Figure | None:
    """With nothing else to go on, a page's one sizeable figure."""
    possible = [each for each in figures if each.role is not Role.OTHER and each.value >= 1000]
    fair = [each for each in possible if each.strength >= 0.8]
    return fair[0] if len({each.value for each in fair}) == 1 else None


def _with_basis(scope: Scope, value: int, origin: str, figures: list[Figure], claims: Claims) -> Price:
    same = [figure for figure in figures if figure.value == value and figure.role is not Role.OTHER]
    currency = next((figure.currency for figure in same if figure.currency), None)
    role = next((figure.role for figure in same if figure.role in _BASES), None) or _basis(
        scope, value, figures, claims
    )
    without = [figure.value for figure in figures if figure.role is Role.EXCL_CHARGES] + claims.values(
        "excl_charges"
    )
    if role is Role.EXCL_CHARGES:
        # Where the page shows both, the drive-away price is the headline and the other is kept beside it.
        for figure in figures:
            if (
                figure.role is Role.DRIVE_AWAY
                and figure.strength >= 3
                and 1 < figure.value / value < _MOST_CHARGES
            ):
                return Price(figure.value, "text", currency, "drive_away", value)
        return Price(value, origin, currency, "excl_charges", value)
    lower = next((each for each in without if 1 < value / each < _MOST_CHARGES), None)
    return Price(value, origin, currency, _BASES[role] if role else None, lower)


def _basis(scope: Scope, value: int, figures: list[Figure], claims: Claims) -> Role | None:
    page = scope.page
    taken = {figure.role for figure in figures if figure.value != value}
    for figure in figures:
        notes = page.pieces[figure.at + 1 : figure.at + 5] if figure.value == value else []
        for note in notes:
            role = basis_in(note.text.lower()) if len(note.text) < 60 and not note.sense.amounts else None
            if role and role not in taken and not note.place.link:
                return role
    if stated := claims.first("basis"):
        return Role(stated.value)
    if value in claims.values("drive_away") or True in claims.values("is_drive_away"):
        return Role.DRIVE_AWAY
    if value in claims.values("excl_charges"):
        return Role.EXCL_CHARGES
    for text in (*page.stated("page_title"), *page.stated("summary")):
        for amount in sense_of(text).amounts:
            if amount.value == value and amount.role in _BASES:
                return amount.role
    return None
