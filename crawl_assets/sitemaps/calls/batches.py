"""What one reply to a stock call holds: cars as records, or as cards of HTML. No I/O."""

import re
from dataclasses import dataclass, replace
from typing import Any

import orjson

from crawl_assets.pages.data.stock import Stock, stock_in, stock_in_page
from crawl_assets.pages.tree import load
from crawl_assets.sitemaps.calls.places import Place, leaves, name_of
from crawl_assets.sitemaps.lists.list_page import ListPage, is_car_link
from crawl_assets.sitemaps.lists.totals import Total
from crawl_assets.sitemaps.url_traits import Promise, traits_of
from resources.fetcher import Reply

_TOTAL_HEADERS = ("x-wp-total", "x-total-count", "content-range")
_TOTAL_NAME = re.compile(r"total(_?(count|results|cars|vehicles))?|found(_?posts)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Batch:
    data: Any  # None if it is not JSON
    stock: Stock
    cards: ListPage | None
    total: Total | None

    @property
    def keys(self) -> set[str]:
        """One for each car, before it is known how they link to their pages."""
        links = (link.url for link in self.cards.links) if self.cards else ()
        return {car.key for car in self.stock.cars} or {
            url for url in links if traits_of(url).promise >= Promise.POSSIBLE
        }

    @property
    def is_an_error(self) -> bool:
        return isinstance(self.data, dict) and bool(self.data.get("error") or self.data.get("errors"))

    def values(self) -> dict[Place, Any]:
        """Where a cursor may be: anywhere but in the cars before the last."""
        return dict(leaves(_last_items(self.data)))


def read_batch(reply: Reply, page_url: str, currency: str | None = None) -> Batch:
    """Links are taken as the page at `page_url` would take them."""
    try:
        data = orjson.loads(reply.body.removeprefix(b"\xef\xbb\xbf"))
    except ValueError:
        if "javascript" in reply.headers.get("content-type", ""):
            script = b"<script>" + reply.body.replace(b"</script", b"") + b"</script>"
            return Batch(None, stock_in_page(load(script, reply.charset), currency=currency), None, None)
        cards = ListPage(replace(reply, url=page_url)) if b"<" in reply.body else None
        return Batch(None, Stock(), cards, cards.total if cards else None)
    stock, cards = stock_in(data, is_car_link, currency), None
    totals = [
        stock.total,
        *(_count(reply.headers.get(name, "").rpartition("/")[2]) for name in _TOTAL_HEADERS),
    ]
    # Beside whole records, a bare link is to something else, such as an offer.
    stock.cars = [each for each in stock.cars if each.car] or stock.cars
    if not stock.cars:
        values = dict(leaves(data))
        if html := "".join(value for value in values.values() if isinstance(value, str) and "href" in value):
            cards = ListPage(Reply(page_url, 200, html.encode(), "utf-8"))
        totals += [_count(value) for place, value in values.items() if _TOTAL_NAME.fullmatch(name_of(place))]
    total = next((Total(cars) for cars in totals if cars is not None), cards.total if cards else None)
    return Batch(data, stock, cards, total)


def _count(value: object) -> int | None:
    return int(text) if (text := str(value)).isdecimal() and len(text) < 8 else None


def _last_items(value: Any, depth: int = 8) -> Any:
    if isinstance(value, list):
        value = {-1: value[-1]} if value else {}
    if isinstance(value, dict):
        return {key: _last_items(inner, depth - 1) for key, inner in value.items()} if depth else {}
    return value
