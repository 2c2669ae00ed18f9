"""The pages that one visit has to read, in order, less those whose shape says that they are no cars."""

from collections.abc import Iterator

from crawl_assets.listings.stock import Page, Stock, Wanted
from crawl_assets.sitemaps.shapes import Shapes

_BEFORE_NEW = (Wanted.MISSING, Wanted.RETURNED)


def is_unread(page: Page) -> bool:
    return page.verdict is None and page.listing_id is None


class Agenda:
    def __init__(self, stock: Stock, due: list[Page], shapes: Shapes | None, tried: set[str]) -> None:
        """`tried` grows as pages are read."""
        self._stock, self._shapes, self._tried = stock, shapes, tried
        fresh = [page for page in dict.fromkeys(due) if not page.failures]
        unread = [page.url for page in fresh if is_unread(page)]
        pressing = [page for page in fresh if not is_unread(page) and page.wanted in _BEFORE_NEW]
        ranked = [stock.pages[url] for url in (shapes.ranked(unread) if shapes else unread)]
        unlucky = [page for page in due if is_unread(page) and page.failures == 1]
        self._pages = list(dict.fromkeys([*pressing, *ranked, *unlucky, *due]))

    def __iter__(self) -> Iterator[Page]:
        return (page for page in self._pages if self._is_due(page))

    def left(self) -> list[Page]:
        """What is still to read. A page passed over can come back, once one of its shape has given a car."""
        return list(self)

    def _is_due(self, page: Page) -> bool:
        if page.url in self._tried:
            return False
        if not self._shapes or not is_unread(page):
            return True
        worthwhile = self._shapes.worth_reading(page.url)
        if worthwhile != (page.wanted is not None):
            page.wanted = Wanted.NEW if worthwhile else None
            self._stock.touch(page)
        return worthwhile
