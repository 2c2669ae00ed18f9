"""Parts of a car's page whose titles or rows say that their figures and marks are not the car's own."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import islice

from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.sense import NO_SENSE
from crawl_assets.vocabulary.money import Amount
from crawl_assets.vocabulary.notices import Notice
from crawl_assets.vocabulary.roles import LARGEST_EXTRA, Role


class Section(Enum):
    FINANCE = auto()  # its price may be the car's or an example's
    HISTORY = auto()
    EXTRAS = auto()
    REVIEWS = auto()
    UPKEEP = auto()  # services, warranties and running costs
    SUNDRY = auto()  # a part of the car, or its delivery
    SHORTLIST = auto()  # cars that the visitor has saved or is comparing
    VALUATION = auto()  # of the visitor's car, or of others like this one


STOCK = r"(?:cars|vehicles|stock|inventory|utes|suvs|trucks|vans|listings|results)"
SHORTLIST = rf"(?:saved {STOCK}|shortlist|watchlist|favou?rites|compare)\b"
_TITLES = re.compile(
    r"(?!\w+ to )"  # "Add to watchlist" and "Back to results" are buttons
    r"(?:[\w-]+ ){0,2}(?:(?P<FINANCE>(?:representative|finance|pcp|hp) (?:example|quote)|novated lease|"
    r"repayments|calculator|estimator|"
    r"(?:estimate|calculate) (?:\w+ ){0,2}payments?)"
    r"|(?P<UPKEEP>(?<!full )servic(?:e|ing)(?: history| records?)?|warranty|recalls?|running costs|"
    r"mot(?: tests?)?)"
    r"|(?P<SUNDRY>interior|tyres|tires|battery|safety rating|delivery|shipping)"
    r"|(?P<HISTORY>(?<!service )history|(?<!auction )timeline|price changes|"
    r"(?:previous|recent|past|comparable) (?:sales|listings)|results)"
    r"|(?P<VALUATION>trade.?in|(?:market|price) (?:comparison|analysis|average|guide)|when new|"
    r"(?:car|price|it) compares)"
    r"|(?P<REVIEWS>reviews|testimonials|our \w+ say|happy \w+|\d+ comments|comments (?:&|and) bids|questions|"
    r"recent deliveries|how it works|sell your \w+)"
    rf"|(?P<SHORTLIST>{SHORTLIST}(?: cars| vehicles)?)"
    r"|(?P<EXTRAS>accessories|extras|pack(?:age)?s?|protection|add.?ons|upgrades|separately))"
    r"(?: (?:details|information|summary|report|check|cover|plan|(?:&|and) options|for this \w+|\(\d+\)))?\W*"
)
_AND = re.compile(r" (?:&|and) (?!bids|options)")
_OFFERS = re.compile(r"(?i)\d|(?:free|value|read|ask|get|view|see|check|book|write|sell|estimate)\b")
_OF_THE_CAR = re.compile(
    r"spec|technical|detail|overview|feature|descri|about|glance|facts|info|summary|pric"
)
_LONGEST_TITLE, _MOST_TITLES = 60, 100
_LONGEST_HEADER, _FARTHEST = 2, 2000  # pieces
_MAY_BE_A_FEATURE = (Section.EXTRAS, Section.UPKEEP, Section.SUNDRY)
_REACH = 14  # pieces, for a heading with no box of its own. Other people's words run on to the next heading.
_TERM_OF_A_LOAN = re.compile(
    r"(?:[\w%-]+ ){0,2}(deposit|apr|(?:interest|comparison) rate|rate of interest|term|(?:re)?payments?|"
    r"balloon|amount (?:payable|financed|of credit))\b[^\d$£€]{0,12}"
)
_FEWEST_TERMS = 3


@lru_cache(maxsize=8192)
def _section_named(title: str) -> Section | None:
    """Of two matters, as in "MOT & service history", neither may be the car's own."""
    found = [_TITLES.fullmatch(part) for part in _AND.split(title.lower())]
    return Section[found[-1].lastgroup or ""] if found[-1] and all(found) else None


def _may_be_an_extra(amount: Amount) -> bool:
    return amount.value < LARGEST_EXTRA and amount.role in (Role.VAGUE, Role.MINOR)


class Sections:
    """`anchor` is the car's name, and `shared` the depth that each piece has in common with it."""

    def __init__(self, page: Outline, anchor: int, shared: list[int], is_named: bool) -> None:
        self._page, self._anchor, self._shared, self._is_named = page, anchor, shared, is_named
        self._titled: dict[int, tuple[Section, bool]] = {}
        short = (at for at, piece in enumerate(page.pieces) if len(piece.text) <= _LONGEST_TITLE)
        named = ((at, section) for at in short if (section := _section_named(page.pieces[at].text)))
        for at, section in islice((each for each in named if self._is_a_title(*each)), _MOST_TITLES):
            box = self._box_opened_by(at)
            self._titled |= dict.fromkeys(self._under(at, section, box), (section, box > 0))

    def of(self, at: int) -> Section | None:
        if at in self._titled:
            return self._titled[at][0]
        return Section.FINANCE if self._is_in_a_loan(at) else None

    def is_boxed(self, at: int) -> bool:
        """Whether the piece's section has an element of its own. If not, the car's facts may follow."""
        return at in self._titled and self._titled[at][1]

    def heading_over(self, at: int) -> str:
        """The nearest heading that stands over a piece, on its side of the car's name."""
        page = self._page
        nearest = bisect_left(page.headed, at) - 1
        if nearest < 0 or self._passes_the_name(above := page.headed[nearest], at):
            return ""
        depth = self._box_opened_by(above) or page.pieces[above].place.heading_depth - 1
        return page.pieces[above].text if page.depth_holding(above, at) >= depth else ""

    def _passes_the_name(self, title: int, at: int) -> bool:
        return title <= self._anchor <= at and (self._is_named or self._page.pieces[title].place.heading == 1)

    def _is_a_title(self, at: int, section: Section) -> bool:
        page, piece = self._page, self._page.pieces[at]
        if piece.place.heading:
            return not (section in _MAY_BE_A_FEATURE and self._is_a_subtitle(at))
        # Plain words above the car's price are a badge or a button.
        is_a_badge = at <= self.first_price or "badge" in piece.place.selectors or _OFFERS.match(piece.text)
        if piece.field or piece.place.link or is_a_badge:
            return False
        box = self._box_opened_by(at)
        is_bold = piece.place.tag in ("b", "strong") and section in (Section.HISTORY, Section.REVIEWS)
        if section is Section.SHORTLIST or not (box or is_bold) or at + 1 == len(page.pieces):
            return False
        first = page.pieces[at + 1]
        is_a_row = page.common_ancestor_depths[at + 2] < box
        is_a_label = is_a_row and not (first.sense.pairs or first.sense.amounts)
        return not is_a_label and first.place is not piece.place.parent

    @cached_property
    def first_price(self) -> int:
        """Where the first price after the car's name stands, or else the page's end."""
        for at, piece in enumerate(self._page.pieces[self._anchor :], self._anchor):
            amounts = (one for one in piece.sense.amounts if not (piece.is_prose and _may_be_an_extra(one)))
            is_asked = any(one.role is not Role.OTHER for one in amounts)
            if (is_asked and not piece.place.struck) or piece.sense.notice is Notice.POA:
                return at
        return len(self._page.pieces)

    def _is_a_subtitle(self, at: int) -> bool:
        """As "M Sport Package" is, straight after the car's name and beside it."""
        earlier, depth = self._page.before(at)
        name, own = self._page.pieces[self._anchor].place, self._page.pieces[at].place
        follows = earlier is not None and self._shared[earlier] >= (name.heading_depth or name.depth)
        return follows and depth == own.heading_depth - 1

    def _box_opened_by(self, at: int) -> int:
        """The depth of the element that begins with these words and leaves out the car's name, or 0."""
        page, span = self._page, self._page.whole_heading(at)
        floor = max(page.common_ancestor_depths[span.start], self._shared[at])
        depth = page.common_ancestor_depths[span.stop]  # however many elements wrap the title alone
        if depth <= floor or not page.pieces[at].place.heading or at < self.first_price:
            return depth if depth > floor else 0
        header = page.block(span.stop, depth, _LONGEST_HEADER + 1)  # it may hold only a link or a line more
        rest = page.pieces[span.stop : header.stop]
        is_bare = len(rest) <= _LONGEST_HEADER and all(each.sense is NO_SENSE for each in rest)
        outer = page.common_ancestor_depths[header.stop]
        return outer if is_bare and outer > floor else depth

    def _under(self, title: int, section: Section, box: int) -> Iterator[int]:
        page, own, span = self._page, self._page.pieces[title].place, self._page.whole_heading(title)
        reach = _FARTHEST if box or (section is Section.REVIEWS and own.heading) else _REACH
        depth = box or (own.heading_depth - 1 if own.heading else page.common_ancestor_depths[span.stop])
        for at, piece in enumerate(page.pieces[title + 1 : title + reach], title + 1):
            is_outside = page.common_ancestor_depths[at] < depth
            if is_outside or self._passes_the_name(title, at) or (piece.place is own and not own.heading):
                return
            yield at
            if piece.place.heading and at not in span and not piece.sense.amounts:
                is_an_entry = box and title > self.first_price and 0 < own.heading < piece.place.heading
                if not is_an_entry or _OF_THE_CAR.search(piece.text.lower()) or piece.sense.name:
                    return

    def _is_in_a_loan(self, at: int) -> bool:
        """A finance example with no heading is known by its other rows, which are laid out as this one is."""
        page = self._page
        depth = max(page.row_of(at)[1] - 1, self._shared[at] + 1)
        own = {page.pieces[on].place.shape for on in (max(0, at - 1), at)}  # a value's, and its label's
        box = (page.pieces[on] for on in page.block(at, depth, _REACH))
        rows = (each.text[:60].lower() for each in box if each.place.shape in own)
        return len({term[1] for term in map(_TERM_OF_A_LOAN.fullmatch, rows) if term}) >= _FEWEST_TERMS
