"""A page's own car, and where each piece stands from its name. `other_cars.subject_of` makes one."""

from itertools import islice

from crawl_assets.pages.judging import headline
from crawl_assets.pages.judging.sections import Sections
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.vocabulary.names import Name
from crawl_assets.vocabulary.notices import Notice

_NEAR = 25
_ON_CARDS = (Notice.SOLD_MARK, Notice.POA, Notice.RESERVED, "vin", "stock_number")


class Subject:
    def __init__(self, page: Outline, url: str | None) -> None:
        self.page, self.url = page, url or ""
        self.titled = expected = headline.name_in_title(page)
        self.addressed = None
        if not (expected and expected.year):
            self.addressed = headline.name_in_address(url or next(iter(page.addresses), None))
            expected = self.addressed if self.addressed and self.addressed.year else expected
        self.mentions = headline.mentions_in(page)
        self.groups = headline.repeated(page, self.mentions)
        self.headline = headline.choose_headline(page, self.mentions, self.groups, self.titled, expected)
        self.name = self.headline.name if self.headline else self.titled
        self.anchor = self.headline.at if self.headline else self._first_content()
        self.shared = page.depths_shared_with(self.anchor) if page.pieces else []
        self.sections = Sections(page, self.anchor, self.shared, is_named=self.headline is not None)
        self._wrapper_depth = self._deepest_wrapper()
        self.cards: list[range] = []
        self.sidelines: list[range] = []  # sections headed "Similar vehicles" and the like
        self._foreign = bytearray(len(page.pieces))
        self.own = [at for at in page.notable if page.pieces[at].place.aside <= self.shared[at]]  # no menus

    def set_aside(self, *spans: range) -> None:
        for span in spans:
            self._foreign[span.start : span.stop] = b"\1" * len(span)

    @property
    def top_heading(self) -> bool:
        """Whether the car's name is the page's h1."""
        return self.headline is not None and self.page.pieces[self.anchor].place.heading == 1

    def in_view(self, at: int) -> bool:
        return self.page.pieces[at].place.hidden <= min(self.shared[at], self._wrapper_depth)

    def in_fine_print(self, at: int) -> bool:
        return self.page.pieces[at].place.fine_print > self.shared[at]

    def in_link(self, at: int) -> bool:
        return self.page.pieces[at].place.link > self.shared[at]

    def main_cards(self) -> list[range]:
        """Those that are the page's content, as against "similar cars"."""
        return [card for card in self.cards if not self.is_sidelined(card[-1])]

    def is_sidelined(self, at: int) -> bool:
        is_aside = self.page.pieces[at].place.aside > self.shared[at]
        return is_aside or any(at in section for section in self.sidelines)

    def has_a_card_for(self, name: Name | None) -> bool:
        named = (each.at for each in self.mentions if name and name.year and name.fits(each.name))
        return any(at in card for at in islice(named, 5) for card in self.cards)

    def in_card(self, at: int) -> bool:
        return bool(self._foreign[at])

    def is_near(self, at: int) -> bool:
        """Whether few pieces of the car's own lie between this one and its name."""
        low, high = (at, self.anchor) if at < self.anchor else (self.anchor, at)
        return high - low - self._foreign.count(1, low, high) <= _NEAR

    def has_figures(self, card: range) -> bool:
        senses = (piece.sense for piece in self.page.pieces[card.start : card.stop])
        return any(
            one.amounts or one.distances or one.pairs or one.notice in _ON_CARDS or one.label in _ON_CARDS
            for one in senses
        )

    def _first_content(self) -> int:
        """With no headline: the first h1, else the first thing said outside menus."""
        pieces = self.page.pieces
        said = [at for at in self.page.notable if not pieces[at].field]
        h1 = next((at for at in said if pieces[at].place.heading == 1), None)
        plain = (at for at in said if not pieces[at].place.aside and not pieces[at].place.hidden)
        return next(plain, 0) if h1 is None else h1

    def _deepest_wrapper(self) -> int:
        """The depth down to which what hides the anchor is taken to show."""
        if not (self.page.pieces and (box := self.page.hidden_with(self.anchor))):
            return 0
        depth = self.page.pieces[self.anchor].place.hidden
        return depth if self.page.shows_on_loading(box) else depth - 1
