"""Parts of a car's page whose headings or rows say that their figures and marks are not the car's own."""

import re
from bisect import bisect_left
from enum import Enum, auto
from typing import NamedTuple

from crawl_assets.pages.judging.subject import Subject


class Section(Enum):
    FINANCE = auto()  # its price may be the car's or an example's
    HISTORY = auto()
    EXTRAS = auto()
    REVIEWS = auto()
    UPKEEP = auto()  # services, warranties and running costs
    SUNDRY = auto()  # a part of the car, or its delivery
    SHORTLIST = auto()  # cars that the visitor has saved or is comparing
    VALUATION = auto()  # of the visitor's car, or of others like this one


class Heading(NamedTuple):
    text: str = ""
    at: int = 0
    has_a_box: bool = False  # it opens an element that leaves out the car's name


STOCK = r"(?:cars|vehicles|stock|inventory|utes|suvs|trucks|vans|listings|results)"
SHORTLIST = rf"(?:saved {STOCK}|shortlist|watchlist|favou?rites|compare)\b"
_HEADINGS = re.compile(
    r"(?!\w+ to )"  # "Add to watchlist" and "Back to results" are buttons
    r"(?:[\w-]+ ){0,2}(?:(?P<FINANCE>(?:representative|finance|pcp|hp) (?:example|quote)|novated lease|"
    r"repayments|calculator|estimator|"
    r"(?:estimate|calculate) (?:\w+ ){0,2}payments?)"
    r"|(?P<UPKEEP>(?<!full )servic(?:e|ing)(?: history| records?)?|warranty|recalls?|running costs|"
    r"mot(?: tests?)?)"
    r"|(?P<SUNDRY>interior|tyres|tires|battery|safety rating|delivery|shipping)"
    r"|(?P<HISTORY>(?<!service )history|price changes|(?:previous|recent|past) (?:sales|listings)|results)"
    r"|(?P<VALUATION>trade.?in|(?:market|price) (?:comparison|analysis|average|guide)|when new|"
    r"(?:car|price|it) compares)"
    r"|(?P<REVIEWS>reviews|testimonials|our \w+ say|happy \w+|\d+ comments|comments (?:&|and) bids|questions|"
    r"recent deliveries|how it works|sell your \w+)"
    rf"|(?P<SHORTLIST>{SHORTLIST}(?: cars| vehicles)?)"
    r"|(?P<EXTRAS>accessories|extras|pack(?:age)?s?|protection|add.?ons|upgrades))"
    r"(?: (?:details|information|summary|report|check|cover|plan|(?:&|and) options|for this \w+|\(\d+\)))?\W*"
)
_MAY_BE_A_FEATURE = (Section.EXTRAS, Section.UPKEEP, Section.SUNDRY)
_REACH = 14  # pieces, for a heading with no box of its own. Other people's words run on to the next heading.
_TERM_OF_A_LOAN = re.compile(
    r"(?:[\w%-]+ ){0,2}(deposit|apr|(?:interest|comparison) rate|rate of interest|term|(?:re)?payments?|"
    r"balloon|amount (?:payable|financed|of credit))\b[^\d$£€]{0,12}"
)
_FEWEST_TERMS = 3


def heading_over(subject: Subject, at: int) -> Heading:
    """The nearest heading that stands over a piece, on its side of the car's name."""
    page = subject.page
    nearest = bisect_left(page.headed, at) - 1
    if nearest < 0:
        return Heading()
    heading = page.pieces[above := page.headed[nearest]]
    if above <= subject.anchor <= at and (subject.headline or heading.place.heading == 1):
        return Heading()
    span = page.whole_heading(above)
    before, after = page.common_ancestor_depths[span.start], page.common_ancestor_depths[span.stop]
    has_a_box = after > max(before, subject.shared[at])  # however many elements wrap the heading alone
    stands_over = page.depth_holding(above, at) >= (after if has_a_box else heading.place.heading_depth - 1)
    return Heading(heading.text, above, has_a_box) if stands_over else Heading()


def section_of(subject: Subject, at: int) -> Section | None:
    return _section_by_heading(subject, at) or (Section.FINANCE if _is_in_a_loan(subject, at) else None)


def _section_by_heading(subject: Subject, at: int) -> Section | None:
    heading = heading_over(subject, at)
    found = _HEADINGS.fullmatch(heading.text[:60].lower())
    section = Section[found.lastgroup or ""] if found else None
    if section in _MAY_BE_A_FEATURE and _is_a_subtitle(subject, heading.at):
        return None
    return section if at - heading.at < _REACH or heading.has_a_box or section is Section.REVIEWS else None


def _is_a_subtitle(subject: Subject, at: int) -> bool:
    """As "M Sport Package" is, straight after the car's name and beside it."""
    page = subject.page
    earlier, depth = page.before(at)
    name, own = page.pieces[subject.anchor].place, page.pieces[at].place
    follows = earlier is not None and subject.shared[earlier] >= (name.heading_depth or name.depth)
    return follows and depth == own.heading_depth - 1


def _is_in_a_loan(subject: Subject, at: int) -> bool:
    """A finance example with no heading is known by its other rows, which are laid out as this one is."""
    page = subject.page
    depth = max(page.row_of(at)[1] - 1, subject.shared[at] + 1)
    own = {page.pieces[on].place.shape for on in (max(0, at - 1), at)}  # a value's, and its label's
    box = (page.pieces[on] for on in page.block(at, depth, _REACH))
    rows = (each.text[:60].lower() for each in box if each.place.shape in own)
    return len({term[1] for term in map(_TERM_OF_A_LOAN.fullmatch, rows) if term}) >= _FEWEST_TERMS
