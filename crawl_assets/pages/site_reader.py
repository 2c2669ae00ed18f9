"""Reads one site's pages by two shortcuts, and drops either when it gives another answer than the long way.

One skims long lists. The other skips "similar cars", once a page has shown that this site reads the same
without them.
"""

from crawl_assets.model import PageKind, Reading, Verdict
from crawl_assets.pages.data.scripts import Script
from crawl_assets.pages.judging.claims import IN_VIEW
from crawl_assets.pages.judging.verdict import judge
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.markup.scanner import Piece
from crawl_assets.pages.markup.site_scanner import SiteScanner
from crawl_assets.pages.reader import as_utf8, read_page

_CHECK_OTHER_CARS_EVERY, _CHECK_LISTS_EVERY = 64, 256  # pages


class SiteReader:
    """Make one for each visit to a site."""

    def __init__(self) -> None:
        self._scanner = SiteScanner()
        self._pages = 0
        self._may_skim = True
        self._may_skip_other_cars: bool | None = None  # until a page has shown it

    def read(self, body: bytes, url: str | None = None, charset: str | None = None) -> Reading:
        if not self._may_skim:
            return read_page(body, url, charset)
        self._pages += 1
        reading, page = self._skim(as_utf8(body, charset), url)
        is_due = not self._pages % _CHECK_LISTS_EVERY or _may_have_missed_something(reading, page)
        if is_due and not all(piece.text for piece in page.pieces):  # blanks stand for what was left out
            skimmed, reading = reading, read_page(body, url, charset)
            self._may_skim = (skimmed.verdict, skimmed.car) == (reading.verdict, reading.car)
        return reading

    def _skim(self, source: bytes, url: str | None) -> tuple[Reading, Outline]:
        if self._may_skip_other_cars and self._pages % _CHECK_OTHER_CARS_EVERY:
            page = Outline(self._scanner.scan(source, skip_other_cars=True))
            reading = judge(page, source, url)
            if not self._scanner.skipped_other_cars or _is_plainly_for_sale(reading, page):
                return reading, page
        page = Outline(found := self._scanner.scan(source, skip_other_cars=False))
        reading = judge(page, source, url)
        can_tell = self._may_skip_other_cars is not False and _is_plainly_for_sale(reading, page)
        if can_tell and len(own := _less_other_cars(found)) < len(found):
            self._may_skip_other_cars = judge(Outline(own), source, url) == reading
        return reading, page


def _may_have_missed_something(reading: Reading, page: Outline) -> bool:
    match reading.verdict:
        case Verdict.VEHICLE:
            return _lacks_a_fact(reading)
        case Verdict.SOLD:  # on the word of its data alone, which a status in view would outrank
            return all(piece.text != reading.evidence for piece in page.pieces)
    return reading.kind is PageKind.OTHER and any(piece.sense.name for piece in _in_top_headings(page))


def _lacks_a_fact(reading: Reading) -> bool:
    car = reading.car
    return not car or car.year is None or car.odometer_km is None or (car.price is None and not car.poa)


def _is_plainly_for_sale(reading: Reading, page: Outline) -> bool:
    """Other cars' cards are what tell a list from a car, except on a page that is as clear as this."""
    if reading.verdict is not Verdict.VEHICLE or _lacks_a_fact(reading):
        return False
    # A class such as "recently-reduced" on the car's own wrapper marks no other cars.
    heading = _in_top_headings(page)
    is_apart = any(piece.sense.name for piece in heading) and not any(
        each.place.other_cars for each in heading
    )
    origins = reading.origins
    return (
        is_apart and "heading" in origins["year"] and any(seen in origins["odometer_km"] for seen in IN_VIEW)
    )


def _in_top_headings(page: Outline) -> list[Piece]:
    return [piece for piece in page.pieces if piece.place.heading == 1]


def _less_other_cars(found: list[Piece | Script]) -> list[Piece | Script]:
    return [each for each in found if isinstance(each, Script) or not each.place.other_cars]
