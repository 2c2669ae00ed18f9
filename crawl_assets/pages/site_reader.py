"""Reads one site's pages by two shortcuts, and drops either when it gives another answer than the long way.

One passes over the middle of long lists. The other passes over "similar cars", once a page has shown that
this site reads the same without them.
"""

from crawl_assets.model import Reading, Verdict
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
        # Whether each shortcut gives the right answer here, once that has been checked.
        self._past_other_cars: bool | None = None
        self._past_lists: bool | None = None

    def read(self, body: bytes, url: str | None = None, charset: str | None = None) -> Reading:
        if self._past_lists is False:
            return read_page(body, url, charset)
        self._pages += 1
        source = as_utf8(body, charset)
        passes = bool(self._past_other_cars and self._pages % _CHECK_OTHER_CARS_EVERY)
        is_a_check = not passes and self._past_other_cars is not False
        found = self._scanner.scan(source, past_other_cars=passes)
        reading = judge(Outline(found), source, url)
        if not _is_plainly_for_sale(reading):
            if self._scanner.passed_other_cars:
                found = self._scanner.scan(source, past_other_cars=False)
                reading = judge(Outline(found), source, url)
        elif is_a_check and len(own := _less_other_cars(found)) < len(found):
            self._past_other_cars = judge(Outline(own), source, url) == reading
        is_due = not self._pages % _CHECK_LISTS_EVERY or (self._past_lists is None and _lacks_a_fact(reading))
        if is_due and any(isinstance(each, Piece) and not each.text for each in found):
            skimmed, reading = reading, read_page(body, url, charset)
            self._past_lists = skimmed == reading
        return reading


def _lacks_a_fact(reading: Reading) -> bool:
    car = reading.car
    if car is None or reading.verdict is not Verdict.VEHICLE:
        return False
    return car.year is None or car.odometer_km is None or (car.price is None and not car.poa)


def _is_plainly_for_sale(reading: Reading) -> bool:
    """Other cars' cards are what tell a list from a car, except on a page that is as clear as this."""
    if reading.verdict is not Verdict.VEHICLE or _lacks_a_fact(reading):
        return False
    origins = reading.origins
    return "heading" in origins["year"] and any(seen in origins["odometer_km"] for seen in IN_VIEW)


def _less_other_cars(found: list[Piece | Script]) -> list[Piece | Script]:
    return [each for each in found if isinstance(each, Script) or not each.place.other_cars]
