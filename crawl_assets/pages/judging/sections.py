"""Parts of a car's page whose headings say that their figures and marks are not the car's own."""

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


_HEADINGS = re.compile(
    r"(?:[\w-]+ ){0,2}(?:(?P<FINANCE>(?:representative|finance) example|repayments|calculator|estimator)"
    r"|(?P<UPKEEP>(?<!full )servic(?:e|ing)(?: history| records?)?|warranty)"
    r"|(?P<HISTORY>(?<!service )history|price changes|(?:previous|recent|past) sales|results)"
    r"|(?P<REVIEWS>reviews|testimonials|our \w+ say|happy \w+|\d+ comments|comments (?:&|and) bids|questions)"
    r"|(?P<EXTRAS>accessories|extras|pack(?:age)?s?|protection|add.?ons|upgrades))\W*"
)
_REACH = 14  # pieces, but other people's words run on to the next heading


def section_of(subject: Subject, at: int) -> Section | None:
    """By the nearest heading between the car's name and a piece, if that heading stands over the piece."""
    page = subject.page
    nearest = bisect_left(page.headed, at) - 1
    if nearest < 0 or (above := page.headed[nearest]) <= subject.anchor:
        return None
    heading = page.pieces[above]
    found = _HEADINGS.fullmatch(heading.text[:60].lower())
    if not found or page.depth_holding(above, at) < heading.place.heading_depth - 1:
        return None
    section = Section[found.lastgroup or ""]
    return section if at - above < _REACH or section is Section.REVIEWS else None
