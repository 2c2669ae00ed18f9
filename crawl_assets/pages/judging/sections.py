"""Parts of a car's page whose headings or rows say that their figures and marks are not the car's own."""

import re
from bisect import bisect_left
from enum import Enum, auto

from crawl_assets.pages.judging.subject import Subject


class Section(Enum):
    FINANCE = auto()  # its price may be the car's or an example's
    HISTORY = auto()
    EXTRAS = auto()
    REVIEWS = auto()
    UPKEEP = auto()  # services and warranties
    SHORTLIST = auto()  # cars that the visitor has saved or is comparing


STOCK = r"(?:cars|vehicles|stock|inventory|utes|suvs|trucks|vans|listings|results)"
SHORTLIST = rf"(?:saved {STOCK}|shortlist|watchlist|favou?rites|compare)\b"
_HEADINGS = re.compile(
    r"(?:[\w-]+ ){0,2}(?:(?P<FINANCE>(?:representative|finance) example|repayments|calculator|estimator|"
    r"(?:estimate|calculate) (?:\w+ ){0,2}payments?)"
    r"|(?P<UPKEEP>(?<!full )servic(?:e|ing)(?: history| records?)?|warranty)"
    r"|(?P<HISTORY>(?<!service )history|price changes|(?:previous|recent|past) sales|results)"
    r"|(?P<REVIEWS>reviews|testimonials|our \w+ say|happy \w+|\d+ comments|comments (?:&|and) bids|questions|"
    r"recent deliveries|how it works|sell your \w+)"
    rf"|(?P<SHORTLIST>{SHORTLIST}(?: cars| vehicles)?(?: \(\d+\))?)"
    r"|(?P<EXTRAS>accessories|extras|pack(?:age)?s?|protection|add.?ons|upgrades))\W*"
)
_REACH = 14  # pieces, but other people's words run on to the next heading
_TERM_OF_A_LOAN = re.compile(
    r"(?:[\w%-]+ ){0,2}(deposit|apr|(?:interest|comparison) rate|rate of interest|term|(?:re)?payments?|"
    r"balloon|amount (?:payable|financed|of credit))\b[^\d$£€]{0,12}"
)
_FEWEST_TERMS = 3


def heading_over(subject: Subject, at: int) -> tuple[str, int]:
    """The nearest heading that stands over a piece, on its side of the car's name, and how far back it is."""
    page = subject.page
    nearest = bisect_left(page.headed, at) - 1
    if nearest < 0:
        return "", 0
    heading = page.pieces[above := page.headed[nearest]]
    if above <= subject.anchor <= at and (subject.headline or heading.place.heading == 1):
        return "", 0
    stands_over = page.depth_holding(above, at) >= heading.place.heading_depth - 1
    return heading.text if stands_over else "", at - above


def section_of(subject: Subject, at: int) -> Section | None:
    heading, distance = heading_over(subject, at)
    found = _HEADINGS.fullmatch(heading[:60].lower())
    section = Section[found.lastgroup or ""] if found else None
    if section in (Section.EXTRAS, Section.UPKEEP) and _is_a_subtitle(subject, at - distance):
        return None
    return section if distance < _REACH or section is Section.REVIEWS else None


def _is_a_subtitle(subject: Subject, at: int) -> bool:
    """As "M Sport Package" is, straight after the car's name and beside it."""
    page = subject.page
    earlier, depth = page.before(at)
    name, own = page.pieces[subject.anchor].place, page.pieces[at].place
    follows = earlier is not None and subject.shared[earlier] >= (name.heading_depth or name.depth)
    return follows and depth == own.heading_depth - 1


def is_in_a_loan(subject: Subject, at: int) -> bool:
    """A finance example with no heading is known by its other rows."""
    page = subject.page
    depth = max(page.row_of(at)[1] - 1, subject.shared[at] + 1)
    rows = (page.pieces[on].text[:60].lower() for on in page.block(at, depth, _REACH))
    return len({term[1] for term in map(_TERM_OF_A_LOAN.fullmatch, rows) if term}) >= _FEWEST_TERMS
