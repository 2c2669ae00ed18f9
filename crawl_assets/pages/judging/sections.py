"""Parts of a car's page whose headings say that their figures and marks are not the car's own."""

import re
from enum import Enum, auto
from functools import lru_cache

from crawl_assets.pages.judging.subject import Subject


class Section(Enum):
    FINANCE = auto()  # its price may be the car's or an example's
    HISTORY = auto()
    EXTRAS = auto()
    REVIEWS = auto()
    UPKEEP = auto()  # services and warranties


_HEADINGS = re.compile(
    r"(?:[\w-]+ ){0,2}(?:(?P<FINANCE>(?:representative|finance) example|repayments|calculator)"
    r"|(?P<UPKEEP>(?<!full )servic(?:e|ing)(?: history| records?)?|warranty)"
    r"|(?P<HISTORY>(?<!service )history|price changes|(?:previous|recent|past) sales|results)"
    r"|(?P<REVIEWS>reviews|testimonials|our \w+ say)"
    r"|(?P<EXTRAS>accessories|extras|packages|add.?ons|upgrades))\W*"
)
_REACH = 14
_LONGEST_HEADING = 40


def section_of(subject: Subject, at: int) -> Section | None:
    """By the nearest heading between the car's name and a piece, if that heading stands over the piece."""
    page = subject.page
    for above in range(at - 1, max(subject.anchor, at - _REACH), -1):
        piece = page.pieces[above]
        if piece.place.heading and not piece.sense.amounts:
            section = _section_headed(piece.text) if len(piece.text) <= _LONGEST_HEADING else None
            stands_over = (
                section
                and min(page.common_ancestor_depths[above + 1 : at + 1]) >= piece.place.heading_depth - 1
            )
            return section if stands_over else None
    return None


@lru_cache(maxsize=1024)
def _section_headed(heading: str) -> Section | None:
    found = _HEADINGS.fullmatch(heading.lower())
    return Section[found.lastgroup or ""] if found else None
