"""Tells the part of a page that is about its own car from menus and from other cars' cards."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from crawl_assets.pages.judging import headline
from crawl_assets.pages.judging.headline import Mention, depth_of_cards
from crawl_assets.pages.judging.sections import Sections
from crawl_assets.pages.markup.outline import OF_THE_PAGE, Outline
from crawl_assets.pages.markup.places import Place
from crawl_assets.vocabulary.makes import name_key
from crawl_assets.vocabulary.names import Name, name_in
from crawl_assets.vocabulary.notices import OF_THIS_CAR_TOO, Notice

_LARGEST_CARD = 30
_NEAR = 25
_FULL_STOP = re.compile(r" [a-z]{4,}\.$")  # as against the dot of "o.n.o."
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
        groups = headline.repeated(page, self.mentions)
        self.headline = headline.choose_headline(page, self.mentions, groups, self.titled, expected)
        self.name = self.headline.name if self.headline else self.titled
        self.anchor = self.headline.at if self.headline else self._first_content()
        self.shared = page.depths_shared_with(self.anchor) if page.pieces else []
        self.sections = Sections(page, self.anchor, self.shared, is_named=self.headline is not None)
        self._wrapper_depth = self._deepest_wrapper()
        self.cards: list[range] = []
        self._foreign = bytearray(len(page.pieces))
        self._find_cards(groups)
        pieces, foreign = page.pieces, self._foreign
        outside_menus = [at for at in page.notable if pieces[at].place.aside <= self.shared[at]]
        self.sidelines: list[range] = []  # sections headed "Similar vehicles" and the like
        for at in outside_menus:
            is_own = self.top_heading and at == self.anchor  # "Just arrived! 2019 Kia Rio"
            if pieces[at].sense.notice is Notice.OTHER_CARS and not foreign[at] and not is_own:
                self.sidelines.append(self._section_under(at))
                self._set_aside(self.sidelines[-1])
        self.own = [at for at in outside_menus if not foreign[at] and pieces[at].origin not in OF_THE_PAGE]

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

    def _find_cards(self, groups: list[list[Mention]]) -> None:
        for group in groups:
            depth = depth_of_cards(self.page, [each.at for each in group])
            for mention in group:
                if mention != self.headline:
                    self._add_card(mention, self._around(mention.at, depth))
        for mention in self.mentions:
            if mention == self.headline or self._foreign[mention.at]:
                continue
            smallest = self._depth_of_card(mention.at)
            if smallest and self._heads_a_card(mention, card := self._around(mention.at, smallest)):
                self._add_card(mention, card)
        self._find_cards_beside()
        self._find_unnamed_cards()
        self._find_hidden_cars()
        if self.headline:
            self._find_other_goods()

    def _find_cards_beside(self) -> None:
        """One whose name we do not know is a card too, next to one that opens with a like link."""
        page = self.page
        for card in self.cards:  # which grows
            for at, edge in ((card.start - 1, card.start), (card.stop, card.stop)):
                if 0 <= at < len(page.pieces) and not self._foreign[at] and (link := self._first_link(card)):
                    block = page.block(at, page.common_ancestor_depths[edge] + 1, _LARGEST_CARD)
                    is_alike = self._first_link(block) is link and len(block) <= len(card) + 2
                    if is_alike and self.has_figures(block) and not self._may_be_its_own(block):
                        self.cards.append(block)
                        self._set_aside(block)

    def _may_be_its_own(self, block: range) -> bool:
        """The car's own box holds its name, or is the first after it with figures."""
        above = range(self.anchor, block.start)
        return self.anchor in block or bool(self.headline and above and not self.has_figures(above))

    def _first_link(self, card: range) -> Place | None:
        """Where it stands, if that is above the card's figures."""
        above = takewhile(lambda at: not self.has_figures(range(at, at + 1)), card)
        return next((self.page.pieces[at].place for at in above if self.in_link(at)), None)

    def _find_unnamed_cards(self) -> None:
        """Like blocks, each with an odometer. Beside a headline, each must have a link too."""
        for cards in self._like_blocks(
            at for at in self.page.notable if self.page.pieces[at].sense.distances
        ):
            are_apart = (self.anchor not in card and any(map(self.in_link, card)) for card in cards)
            if not self.headline or all(are_apart):
                self.cards += cards
                self._set_aside(*cards)

    def _find_hidden_cars(self) -> None:
        """A hidden box whose labels give a make and a model that the car's name lacks."""
        page, own = self.page, self.headline
        for at in page.notable:
            if own and page.pieces[at].sense.label == "make" and not self.in_view(at):
                box = page.hidden_with(at, _LARGEST_CARD)
                values = {page.pieces[on - 1].sense.label: page.pieces[on].text for on in box[1:]}
                name = name_in(f"{values.get('make')} {values.get('model', '')}")
                is_another_make = name and name.make != own.name.make
                if name and is_another_make and name_key(name.model or "") not in name_key(own.text):
                    self._set_aside(box)

    def _find_other_goods(self) -> None:
        """Like blocks, each with a heading that links to its own page, as a shop's are."""
        for cards in self._like_blocks(filter(self.in_link, self.page.headed)):
            if not any(self.anchor in card for card in cards):
                self._set_aside(*cards)

    def _like_blocks(self, marked: Iterable[int]) -> Iterator[list[range]]:
        """The priced blocks around those of these pieces that differ, and are laid out alike."""
        page, alike = self.page, defaultdict(list)
        for at in marked:
            if not self._foreign[at]:
                alike[page.pieces[at].place].append(at)
        for group in alike.values():
            if len({page.pieces[at].text for at in group}) > 1:
                depth = depth_of_cards(page, group)
                cards = [page.block(at, depth, _LARGEST_CARD) for at in group]
                if all(map(page.amounts, cards)):
                    yield cards

    def _around(self, at: int, depth: int) -> range:
        """The element at that depth, or the largest below it that leaves out the headline."""
        return self.page.block(at, max(depth, self.shared[at] + 1) if self.headline else depth)

    def _heads_a_card(self, mention: Mention, card: range) -> bool:
        """For a name that is in no list. "Toyota Safety Sense" and a breadcrumb read like names too."""
        pieces, name, linked = self.page.pieces, mention.name, self.in_link(mention.at)
        place = pieces[mention.at].place
        if not (name.year or linked):
            return False
        if self.name is None or not self.name.fits(name._replace(year=None)):
            return True
        if linked and self.has_figures(self.page.block(mention.at, place.link)):
            return True
        if self.name.fits(name):
            ends_a_trail = mention.at > card.start and pieces[mention.at - 1].place is place
            return linked and name.year is not None and not ends_a_trail
        # A page's own car may be named again by its model year.
        a_year_apart = abs((name.year or 0) - (self.name.year or 0)) == 1
        return not a_year_apart or any(map(self.in_link, card))

    def _add_card(self, mention: Mention, card: range) -> None:
        if mention.name.year or self.in_link(mention.at) or self.page.amounts(card):
            self._set_aside(card)
            if self.has_figures(card):
                self.cards.append(card)

    def _depth_of_card(self, at: int) -> int | None:
        """The depth of the smallest element around a name that also holds a price or an odometer."""
        place = self.page.pieces[at].place
        floor = self.shared[at] if self.headline or at != self.anchor else 0
        found = None
        for depth in range(place.link or place.depth, max(floor, place.depth - 8), -1):
            card = self.page.block(at, depth, _LARGEST_CARD)
            if len(card) > _LARGEST_CARD:
                break
            if self.page.amounts(card):
                return depth
            if found is None and self.has_figures(card):
                found = depth
        return found

    def _section_under(self, at: int) -> range:
        """What a heading such as "Similar vehicles" stands over."""
        page, place = self.page, self.page.pieces[at].place
        if (place.link or place.control) and not place.heading:
            return range(0)
        ahead = enumerate(page.pieces[at + 1 : at + 12], at + 1)
        first = next((other for other, piece in ahead if piece.sense.name or piece.sense.amounts), None)
        if first is None or (self.headline and at < self.anchor <= first):
            return range(0)
        if not place.heading and sum(bool(piece.sense.label) for piece in page.pieces[at:first]) > 1:
            return range(0)  # a remark among the car's own specs
        if self._is_a_badge(at, first):
            return range(0)
        stop = page.block(at, page.depth_holding(at, first), 2000).stop
        stop = min(stop, self.anchor) if at < self.anchor else stop
        may_have_a_subheading = place.heading or page.after(at)[1] >= page.before(at)[1]
        for other in range(at + (2 if may_have_a_subheading else 1), stop):
            piece = page.pieces[other]
            outranks = 0 < piece.place.heading <= (place.heading or 3) and not self._foreign[other]
            if outranks and not (self.in_link(other) or piece.sense.name or piece.sense.amounts):
                return range(at, other)
        return range(at, stop)

    def _is_a_badge(self, at: int, first: int) -> bool:
        """As "Just arrived" is above the car's price or in its description, where no other car is `first`."""
        pieces, name = self.page.pieces, self.page.pieces[first].sense.name
        if not self.headline or at < self.anchor:
            return False
        is_plain, is_worded = not pieces[at].place.heading, bool(OF_THIS_CAR_TOO.search(pieces[at].text))
        is_a_second_price = (
            first > self.sections.first_price and not name
        )  # unless it is in a sentence itself
        lines = pieces[first if is_a_second_price else at + 1 : first + 1]
        sentences = (one.is_prose or _FULL_STOP.search(one.text) for one in lines)
        in_prose = is_plain and is_worded and any(sentences)
        above_the_price = (is_plain or is_worded) and at < self.sections.first_price
        is_marked = any(each.sense.notice is Notice.SOLD_MARK for each in pieces[at : first + 2])
        is_named = name and (name.leads or name.year) and not self.headline.name.fits(name)
        is_another = is_marked or is_named or self.in_card(first) or self.in_link(first)
        return (in_prose or above_the_price) and not is_another

    def _set_aside(self, *spans: range) -> None:
        for span in spans:
            self._foreign[span.start : span.stop] = b"\1" * len(span)
