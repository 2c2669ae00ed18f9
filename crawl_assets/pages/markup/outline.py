"""A scanned page, and the questions that a tree would answer about it."""

import re

from crawl_assets.pages.data.scripts import Script
from crawl_assets.pages.markup.scanner import Piece
from crawl_assets.pages.sense import NO_SENSE, sense_of
from crawl_assets.vocabulary.distances import LONE_UNIT
from crawl_assets.vocabulary.money import Amount

MOST_NOTABLE = 6000
_FIGURE = re.compile(r"\d[\d,.'’ ]{0,12}")
_THOUSANDS = re.compile(r"[,.]\d{3}")
_SPLIT = re.compile(r"\D+(?:\d\d?,?|\d{3},) \d{3}")  # <b>45</b><b>,</b><b>990</b>
_CELLS = ("th", "td")
_WIDEST_TABLE = 12
_PAGE_ORIGINS = ("meta", "title")


def _least_so_far(depths: list[int]) -> list[int]:
    least = depths[0] if depths else 0
    return [least := depth if depth < least else least for depth in depths]


class Outline:
    def __init__(self, found: list[Piece | Script]) -> None:
        self.scripts = [each for each in found if type(each) is Script]
        self.pieces = pieces = [each for each in found if type(each) is Piece]
        self.joints = [piece.joint for piece in pieces]
        self.joints.append(-1)  # nothing follows the last piece
        # Only these can tell us anything by themselves; the rest matter only as their neighbours.
        self.notable = [
            at
            for at, piece in enumerate(pieces)
            if piece.sense is not NO_SENSE or piece.field or piece.place.field or 0 < piece.place.heading < 3
        ][:MOST_NOTABLE]
        self.about: dict[str, list[Piece]] = {}  # what the title and meta tags say, by field
        self._mended: set[int] = set()
        for at in self.notable:
            piece = pieces[at]
            if piece.origin in _PAGE_ORIGINS:
                self.about.setdefault(piece.field or "", []).append(piece)
            elif piece.sense.fragment:
                self._mend(at)
        if self._mended:
            self.notable = sorted(self._mended.union(self.notable))

    def stated(self, field: str) -> list[str]:
        return [piece.text for piece in self.about.get(field, ())[:4]]

    def block(self, at: int, depth: int, most: int = 400) -> range:
        """The pieces inside the element at that depth above a piece, looking at most `most` each way."""
        joints, start, stop = self.joints, at, at + 1
        while start > 0 and joints[start] >= depth and at - start < most:
            start -= 1
        while joints[stop] >= depth and stop - at < most:
            stop += 1
        return range(start, stop)

    def text(self, span: range) -> str:
        return " ".join([piece.text for piece in self.pieces[span.start : span.stop] if not piece.field])

    def amounts(self, span: range) -> list[Amount]:
        return [amount for piece in self.pieces[span.start : span.stop] for amount in piece.sense.amounts]

    def before(self, at: int) -> tuple[int | None, int]:
        """The nearest text before a piece, and the depth of the deepest element that holds both."""
        joint = self.joints[at]
        if at > 0 and (piece := self.pieces[at - 1]).text and not piece.field:
            return at - 1, joint
        for other in range(at - 1, max(-1, at - 12), -1):
            if not self.pieces[other].field and self.pieces[other].text:
                return other, joint
            joint = min(joint, self.joints[other])
        return None, -1

    def after(self, at: int) -> tuple[int | None, int]:
        joint = self.joints[at + 1]
        if joint >= 0 and (piece := self.pieces[at + 1]).text and not piece.field:
            return at + 1, joint
        for other in range(at + 1, min(len(self.pieces), at + 12)):
            joint = min(joint, self.joints[other])
            if not self.pieces[other].field and self.pieces[other].text:
                return other, joint
        return None, -1

    def row_of(self, at: int) -> tuple[range, int]:
        """A piece with those closest to it, as a table's row or a column of lines, and their depth."""
        place = self.pieces[at].place
        cell = place if place.element.tag in _CELLS else place.parent
        in_table = cell is not None and cell.element.tag in _CELLS
        depth = cell.depth - 1 if cell and in_table else max(self.joints[at], self.joints[at + 1])
        row = self.block(at, depth, _WIDEST_TABLE)
        alike = in_table or all(self.pieces[other].place is place for other in row)
        return row if alike else range(at, at + 1), depth

    def in_line_with(self, at: int, *, above: bool) -> int | None:
        """The piece in the same column of the next row or of the last, if the rows are as wide."""
        row, depth = self.row_of(at)
        start = row.start - 1 if above else row.stop
        if len(row) < 2 or not 0 <= start < len(self.pieces):
            return None
        other = self.block(start, depth, _WIDEST_TABLE)
        return other[at - row.start] if len(other) == len(row) else None

    def depths_shared_with(self, at: int) -> list[int]:
        """For every piece, the depth of the deepest element that holds both it and this one."""
        earlier, later = _least_so_far(self.joints[at:0:-1]), _least_so_far(self.joints[at + 1 : -1])
        return [*reversed(earlier), self.pieces[at].place.depth, *later]

    def headings(self, deepest: int) -> list[str]:
        """Those in view, down to a level."""
        spans = {
            self.block(at, place.heading_depth, 12): None
            for at in self.notable
            if 0 < (place := self.pieces[at].place).heading <= deepest and not place.hidden
        }
        return [self.text(span) for span in spans]

    def _mend(self, at: int) -> None:
        """Joins a sign or a unit to its figure: <sup>$</sup>27,990 and <b>84,000</b> km."""
        pieces = self.pieces
        (earlier, before), (later, after) = self.before(at), self.after(at)
        follows = earlier is not None and _FIGURE.fullmatch(pieces[earlier].text)
        leads = later is not None and pieces[later].text[0].isdigit()
        if LONE_UNIT.fullmatch(pieces[at].text):
            is_label = pieces[at].sense.label and leads and after >= before
            if earlier is not None and follows and before >= after and not is_label:
                self._replace(earlier, f"{pieces[earlier].text} {pieces[at].text}", at)
        elif later is not None and leads and not (follows and before > after):
            self._replace(later, f"{pieces[at].text}{pieces[later].text}", at)
            rest, joint = self.after(later)
            if rest and _THOUSANDS.fullmatch(pieces[rest].text):
                self._replace(later, pieces[later].text + pieces[rest].text, rest)
            elif rest and joint >= after and _SPLIT.fullmatch(f"{pieces[later].text} {pieces[rest].text}"):
                self._replace(later, f"{pieces[later].text.rstrip(',')},{pieces[rest].text}", rest)
        elif earlier is not None and follows:
            self._replace(earlier, f"{pieces[earlier].text} {pieces[at].text}", at)

    def _replace(self, at: int, text: str, emptied: int) -> None:
        # Pieces are shared between a site's pages, so they are replaced and never changed.
        kept, gone = self.pieces[at], self.pieces[emptied]
        self.pieces[at] = Piece(text, kept.place, kept.joint, sense_of(text))
        self.pieces[emptied] = Piece("", gone.place, gone.joint)
        self._mended.add(at)
