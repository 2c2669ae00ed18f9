"""Tells the part of a page that is about its own car from menus and from other cars' cards."""

from itertools import pairwise

from crawl_assets.pages.judging.headline import (
    Mention,
    choose_headline,
    mentions_in,
    name_in_title,
    repeated,
)
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.wording.names import Name
from crawl_assets.pages.wording.notices import Notice

_LARGEST_CARD = 30
_NEAR = 25


class Scope:
    def __init__(self, page: Outline, addressed: Name | None) -> None:
        self.page = page
        self.titled = name_in_title(page)
        self.mentions = mentions_in(page)
        groups = repeated(page, self.mentions)
        self.headline = choose_headline(page, self.mentions, groups, self.titled, addressed)
        self.name = self.headline.name if self.headline else self.titled
        self.anchor = self.headline.at if self.headline else self._first_content()
        self.shared = page.depths_shared_with(self.anchor) if page.pieces else []
        self.cards: list[range] = []
        self._foreign = bytearray(len(page.pieces))
        self._find_cards(groups)
        pieces, shared, foreign = page.pieces, self.shared, self._foreign
        outside_menus = [at for at in page.notable if pieces[at].place.aside <= shared[at]]
        self.sidelines: list[range] = []  # sections headed "Similar vehicles" and the like
        for at in outside_menus:
            if pieces[at].sense.notice is Notice.OTHER_CARS and not foreign[at]:
                self.sidelines.append(self._section_under(at))
                self._set_aside(self.sidelines[-1])
        self.own = [
            at for at in outside_menus if not foreign[at] and pieces[at].origin not in ("meta", "title")
        ]

    def in_view(self, at: int) -> bool:
        return self.page.pieces[at].place.hidden <= self.shared[at]

    def in_fine_print(self, at: int) -> bool:
        return self.page.pieces[at].place.fine_print > self.shared[at]

    def in_link(self, at: int) -> bool:
        return self.page.pieces[at].place.link > self.shared[at]

    def is_near(self, at: int) -> bool:
        """Whether few pieces of the car's own lie between this one and its name."""
        low, high = sorted((at, self.anchor))
        return high - low - self._foreign.count(1, low, high) <= _NEAR

    def _first_content(self) -> int:
        """With no headline: the first h1, else the first thing said outside menus."""
        pieces = self.page.pieces
        said = [at for at in self.page.notable if not pieces[at].field]
        h1 = next((at for at in said if pieces[at].place.heading == 1), None)
        plain = (at for at in said if not pieces[at].place.aside and not pieces[at].place.hidden)
        return next(plain, 0) if h1 is None else h1

    def _find_cards(self, groups: list[list[Mention]]) -> None:
        for group in groups:
            others = [each for each in group if each != self.headline]
            depths = [min(self.page.joints[one.at + 1 : two.at + 1]) for one, two in pairwise(group)]
            for mention in others:
                self._add_card(mention, max(depths) + 1, in_list=True)
        for mention in self.mentions:
            if mention != self.headline and not self._foreign[mention.at] and self._may_head_a_card(mention):
                self._add_card(mention, self._depth_of_card(mention.at), in_list=False)

    def _may_head_a_card(self, mention: Mention) -> bool:
        """ "Toyota Safety Sense" and a link to "Toyota HiLux" read like names, and head no car."""
        at, link = mention.at, self.page.pieces[mention.at].place.link
        if mention.name.year:
            return True
        return bool(link) and (
            not self.name or not self.name.fits(mention.name) or self._has_figures(self.page.block(at, link))
        )

    def _add_card(self, mention: Mention, depth: int | None, in_list: bool) -> None:
        at, page = mention.at, self.page
        same_name = self.name is not None and self.name.fits(mention.name)
        if depth is None or (same_name and not self.in_link(at) and not (in_list and self._differs(mention))):
            return
        card = page.block(at, max(depth, self.shared[at] + 1 if self.headline else 0))
        priced = any(piece.sense.amounts for piece in page.pieces[card.start : card.stop])
        if not (mention.name.year or priced or self.in_link(at)):
            return
        if self._has_figures(card) or not same_name:
            self._set_aside(card)
        if self._has_figures(card):
            self.cards.append(card)

    def _differs(self, mention: Mention) -> bool:
        """Sticky bars and forms repeat the page's own name; a list repeats it beside differing figures."""
        if self.headline is None or mention.text not in self.headline.text:
            return True
        shape = self.page.pieces[mention.at].place.shape
        depths = {
            each.at: self._depth_of_card(each.at) for each in self.mentions[:40] if self._shape(each) == shape
        }
        return len({self.page.text(self.page.block(at, depth)) for at, depth in depths.items() if depth}) > 1

    def _shape(self, mention: Mention) -> str:
        return self.page.pieces[mention.at].place.shape

    def _depth_of_card(self, at: int) -> int | None:
        """The depth of the smallest element around a name that also holds a price or an odometer."""
        place = self.page.pieces[at].place
        floor = self.shared[at] if self.headline or at != self.anchor else 0
        found = None
        for depth in range(place.link or place.depth, max(floor, place.depth - 8), -1):
            card = self.page.block(at, depth, _LARGEST_CARD)
            if len(card) > _LARGEST_CARD:
                break
            if any(piece.sense.amounts for piece in self.page.pieces[card.start : card.stop]):
                return depth
            if found is None and self._has_figures(card):
                found = depth
        return found

    def _has_figures(self, card: range) -> bool:
        return any(
            sense.amounts
            or sense.distances
            or sense.notice in (Notice.SOLD_MARK, Notice.POA, Notice.RESERVED)
            or sense.label in ("vin", "stock_number")
            or sense.pairs
            for sense in (piece.sense for piece in self.page.pieces[card.start : card.stop])
        )

    def _section_under(self, at: int) -> range:
        """What a heading such as "Similar vehicles" stands over."""
        page, place = self.page, self.page.pieces[at].place
        if (place.link or place.control) and not place.heading:
            return range(0)
        ahead = enumerate(page.pieces[at + 1 : at + 12], at + 1)
        first = next((other for other, piece in ahead if piece.sense.name or piece.sense.amounts), None)
        if first is None or (self.headline and at < self.anchor <= first):
            return range(0)
        stop = page.block(at, min(page.joints[at + 1 : first + 1]), 2000).stop
        stop = min(stop, self.anchor) if at < self.anchor else stop
        for other in range(at + 1, stop):
            piece = page.pieces[other]
            outranks = 0 < piece.place.heading <= (place.heading or 3) and not self._foreign[other]
            if outranks and not piece.sense.name and not piece.sense.amounts and other > at + 1:
                return range(at, other)
        return range(at, stop)

    def _set_aside(self, span: range) -> None:
        self._foreign[span.start : span.stop] = b"\1" * len(span)
