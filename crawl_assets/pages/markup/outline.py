"""A page's pieces in order, and which of them stand together."""

import re
from bisect import bisect_left
from collections.abc import Set
from functools import cached_property
from itertools import accumulate

from crawl_assets.pages.data.scripts import scripts_in
from crawl_assets.pages.markup.choices import choices_in
from crawl_assets.pages.markup.pieces import Piece, Walk
from crawl_assets.pages.sense import NO_SENSE, THOUSANDS, sense_of
from crawl_assets.pages.tree import Tree
from crawl_assets.vocabulary.distances import LONE_UNIT
from crawl_assets.vocabulary.money import Amount
from crawl_assets.vocabulary.notices import OF_A_SALE

MOST_NOTABLE = 6000
OF_THE_PAGE = ("meta", "title")  # origins of facts that stand nowhere on it
_FIGURE = re.compile(r"\d[\d,.'’ ]{0,12}")
_SPLIT = re.compile(r"\D+(?:\d\d?,?|\d{3},) \d{3}")  # <b>45</b><b>,</b><b>990</b>
_WIDEST_TABLE = 12
_LARGEST_NOTICE = 8
_PARTS_OF_A_PRICE = 5  # a label, a sign, thousands, hundreds and a note


class Outline:
    """`template_text` holds the `lines` that all of the site's live cars' pages share."""

    def __init__(self, tree: Tree, template_text: Set[str] = frozenset()) -> None:
        walk = Walk(tree.root)
        self.tree, self.template_text = tree, template_text
        self.scripts = [*scripts_in(tree), *walk.data]
        self.pieces = pieces = walk.pieces
        for choice in list(choices_in(pieces)):
            choice.text, choice.sense = "", NO_SENSE
        self.common_ancestor_depths = [*walk.common_ancestor_depths, -1]  # nothing follows the last piece
        # Only these can tell us anything by themselves; the rest matter only as their neighbours.
        self.notable = [
            at
            for at, piece in enumerate(pieces)
            if piece.sense is not NO_SENSE or piece.field or piece.place.field or 0 < piece.place.heading < 3
        ][:MOST_NOTABLE]
        self.about: dict[str, list[Piece]] = {}  # what the title and meta tags say, by field
        for at in self.notable:
            if pieces[at].origin in OF_THE_PAGE:
                self.about.setdefault(pieces[at].field or "", []).append(pieces[at])
        mended = [self._mend(at) for at in self.notable if pieces[at].sense.fragment]
        self.notable = sorted({*self.notable, *(at for at in mended if at is not None)})
        self.headed = [
            at for at, piece in enumerate(pieces) if piece.place.heading and not piece.sense.amounts
        ]
        self.addresses = [*self.stated("canonical_url"), *self.stated("page_url")]

    def stated(self, field: str) -> list[str]:
        return [piece.text for piece in self.about.get(field, ())[:4]]

    def lines(self) -> list[str]:
        """The text in view outside menus and links, so that a menu's "Sold" cannot excuse a ribbon's."""
        texts = (piece for piece in self.pieces if not piece.field)
        return [each.text for each in texts if not (each.place.hidden or each.place.menu or each.place.link)]

    def is_template(self, at: int) -> bool:
        """Whether the site says this on every live car's page, and no label before it makes it a value."""
        if self.pieces[at].text not in self.template_text:
            return False
        earlier = self.before(at)[0]
        labelled = earlier is not None and self.pieces[earlier].sense.label
        return not labelled or self.pieces[at].sense.notice in OF_A_SALE

    def block(self, at: int, depth: int, most: int = 400) -> range:
        """The pieces inside the element at that depth above a piece, looking at most `most` each way."""
        common_ancestor_depths, start, stop = self.common_ancestor_depths, at, at + 1
        while start > 0 and common_ancestor_depths[start] >= depth and at - start < most:
            start -= 1
        while common_ancestor_depths[stop] >= depth and stop - at < most:
            stop += 1
        return range(start, stop)

    def whole_heading(self, at: int) -> range:
        """The pieces of the heading that this one is in, or else itself alone."""
        place = self.pieces[at].place
        return self.block(at, place.heading_depth, 12) if place.heading else range(at, at + 1)

    def hidden_with(self, at: int, most: int = MOST_NOTABLE) -> range:
        """The pieces in the element that hides this one, if any does."""
        depth = self.pieces[at].place.hidden
        return self.block(at, depth, most) if depth else range(0)

    def shows_on_loading(self, box: range) -> bool:
        """A hidden element does if it holds most of the page's text, and is no dialog or mere notice."""
        pieces = self.pieces[box.start : box.stop]
        is_a_notice = len(box) <= _LARGEST_NOTICE and not any(each.sense.label for each in pieces)
        inside = bisect_left(self._texts, box.stop) - bisect_left(self._texts, box.start)
        return 2 * inside > len(self._texts) and not (is_a_notice or all(one.place.dialog for one in pieces))

    @cached_property
    def _texts(self) -> list[int]:
        return [at for at, piece in enumerate(self.pieces) if not (piece.field or piece.place.menu)]

    def text(self, span: range) -> str:
        return " ".join([piece.text for piece in self.pieces[span.start : span.stop] if not piece.field])

    def amounts(self, span: range) -> list[Amount]:
        return [amount for piece in self.pieces[span.start : span.stop] for amount in piece.sense.amounts]

    def before(self, at: int) -> tuple[int | None, int]:
        """The nearest text before a piece, and the depth of the deepest element that holds both."""
        for other in range(at - 1, max(-1, at - 12), -1):
            if self.pieces[other].text and not self.pieces[other].field:
                return other, self.depth_holding(other, at)
        return None, -1

    def after(self, at: int) -> tuple[int | None, int]:
        for other in range(at + 1, min(len(self.pieces), at + 12)):
            if self.pieces[other].text and not self.pieces[other].field:
                return other, self.depth_holding(at, other)
        return None, -1

    def shows_with(self, at: int, other: int) -> bool:
        """Whether the other piece is in view whenever this one is."""
        return self.pieces[other].place.hidden <= self.depth_holding(*sorted((at, other)))

    def row_of(self, at: int) -> tuple[range, int]:
        """A piece with those closest to it, as a table's row or a column of lines, and their depth."""
        place = self.pieces[at].place
        cell = next((each for each in place.ancestry(2) if each.tag in ("th", "td")), None)
        depth = cell.depth - 1 if cell else max(self.common_ancestor_depths[at : at + 2])
        row = self.block(at, depth, _WIDEST_TABLE)
        alike = cell or all(self.pieces[other].place is place for other in row)
        return row if alike else range(at, at + 1), depth

    def in_line_with(self, at: int, *, above: bool) -> int | None:
        """The piece in the same column of the next row or of the last, if the rows are as wide."""
        row, depth = self.row_of(at)
        start = row.start - 1 if above else row.stop
        if len(row) < 2 or not 0 <= start < len(self.pieces):
            return None
        other = self.block(start, depth, _WIDEST_TABLE)
        return other[at - row.start] if len(other) == len(row) else None

    def depth_holding(self, first: int, last: int) -> int:
        """The depth of the deepest element that holds both pieces."""
        return min(self.common_ancestor_depths[first + 1 : last + 1])

    def depths_shared_with(self, at: int) -> list[int]:
        """For every piece, the depth of the deepest element that holds both it and this one."""
        earlier = list(accumulate(self.common_ancestor_depths[at:0:-1], min))
        later = accumulate(self.common_ancestor_depths[at + 1 : -1], min)
        return [*reversed(earlier), self.pieces[at].place.depth, *later]

    def headings(self, deepest: int) -> list[str]:
        """Those in view, down to a level."""
        spans = {
            self.whole_heading(at): None
            for at in self.notable
            if 0 < (place := self.pieces[at].place).heading <= deepest and not place.hidden
        }
        return [self.text(span) for span in spans]

    def _mend(self, at: int) -> int | None:
        """Joins the parts of a figure, as in <sup>$</sup>27<sup>,990</sup>, and gives where it now stands."""
        pieces, part = self.pieces, self.pieces[at].text
        (earlier, before), (later, after) = self.before(at), self.after(at)
        follows = (
            earlier is not None and _FIGURE.fullmatch(pieces[earlier].text) and self._adjoin(earlier, at)
        )
        leads = later is not None and pieces[later].text[0].isdigit() and self._adjoin(at, later)
        if THOUSANDS.fullmatch(part):
            if earlier is not None and pieces[earlier].text[-1].isdigit():
                return self._join(earlier, pieces[earlier].text + part, at)
        elif LONE_UNIT.fullmatch(part):
            is_label = pieces[at].place.is_a_term or (pieces[at].sense.label and leads and after >= before)
            is_unfilled = earlier is not None and pieces[earlier].sense.label == "odometer" and before > after
            if earlier is not None and (is_unfilled or (follows and before >= after and not is_label)):
                return self._join(earlier, f"{pieces[earlier].text} {part}", at)
        elif later is not None and leads and not (follows and before > after):
            if pieces[later].sense.distances:  # the sign's own figure is left for a script to fill in
                return None
            self._join(later, figure := part + pieces[later].text, at)
            rest, common_depth = self.after(later)
            if rest and common_depth >= after and _SPLIT.fullmatch(f"{figure} {pieces[rest].text}"):
                self._join(later, f"{figure.rstrip(',')},{pieces[rest].text}", rest)
            return later
        elif earlier is not None and follows:
            return self._join(earlier, f"{pieces[earlier].text} {part}", at)
        return None

    def _adjoin(self, first: int, last: int) -> bool:
        """A sign or a unit whose own figure is missing must not take one from another part of the page."""
        one, other, depth = self.pieces[first], self.pieces[last], self.depth_holding(first, last)
        if one.sense.loose and one.place is other.place:  # a year, in a row of facts
            return False
        are_siblings = depth >= max(one.place.depth, other.place.depth) - 1
        return are_siblings or len(self.block(first, depth, _PARTS_OF_A_PRICE)) <= _PARTS_OF_A_PRICE

    def _join(self, at: int, text: str, emptied: int) -> int:
        for piece, words in ((self.pieces[at], text), (self.pieces[emptied], "")):
            piece.text, piece.sense = words, sense_of(words)
        return at
