"""A source's `stock_url`, when it is a JSON call or a stock file and not a page."""

import re
from dataclasses import replace

from crawl_assets.model import Car
from crawl_assets.reasons import Reason
from crawl_assets.sitemaps.calls.batches import read_batch
from crawl_assets.sitemaps.calls.called_list import CalledList
from crawl_assets.sitemaps.calls.record_links import learn_link
from crawl_assets.sitemaps.calls.stock_call import StockCall
from crawl_assets.sitemaps.lists.list_page import absolute
from crawl_assets.sitemaps.lists.listed_cars import ListedCars
from crawl_assets.sitemaps.lists.paged_list import fetch_list_page
from crawl_assets.sitemaps.lists.stock_list import End, StockList
from crawl_assets.sitemaps.shortfalls import Shortfall
from crawl_assets.sitemaps.spellings import without_page
from resources.errors import BadInput
from resources.fetcher import Call, Reply

_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf|\s|<\?xml[^>]*+>|<!--.*?-->)*+"
    rb"<(?:!doctype html|html|head|meta|title|link|style|script|body|main|section|div|ul|a)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


def is_a_page(reply: Reply) -> bool:
    return bool(_PAGE.match(reply.body))


async def data_list(listed: ListedCars, url: str, reply: Reply) -> StockList:
    """Its cars' links and prices are taken as the site's own front page would take them."""
    site = listed.scope.url
    is_json = reply.body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"["))
    with listed.seen.working():
        cars = read_batch(reply, site).stock.cars if is_json else []
    _, front = await fetch_list_page(listed.seen, site)
    currency = front.currency if front else None
    if cars:
        link = learn_link(cars, list(listed.spellings.named), site)
        called = CalledList(listed, site, StockCall(Call(url), link=link, currency=currency))
        called.has_scripts = False
        await called.open(reply=reply)
        return called
    return _stock_file(listed, url, reply, currency)


def _stock_file(listed: ListedCars, url: str, reply: Reply, currency: str | None) -> StockList:
    # Its readers take a while to load, and few sources have a file.
    from crawl_assets.feeds.reading import parse_stock

    name, site = url.partition("?")[0], listed.scope.url
    found = StockList(name, set(), end=End.SHORT)
    try:
        with listed.seen.working():
            rows = parse_stock(reply.body, url)
    except BadInput as error:
        found.why = Shortfall(Reason.BAD_FEED, str(error))
        return found
    cars = {
        _url_of(row.url, row.car, site): replace(row.car, currency=row.car.currency or currency)
        for row in rows
    }
    found.cars = listed.vouch_for(
        {car_url: car for car_url, car in cars.items() if listed.is_wanted(car_url, url)}
    )
    if rows.skipped or rows.is_part:
        found.why = Shortfall(Reason.BAD_FEED, " ".join(rows.notes[-2:]))
    else:
        found.end = End.REAL
    return found


def _url_of(link: str | None, car: Car, site: str) -> str:
    return (link and absolute(site, link)) or without_page(site, car.vin or car.stock_number or "")
