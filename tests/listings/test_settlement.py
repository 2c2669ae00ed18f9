"""Settling a visit costs in proportion to its cars."""

import sys
from datetime import UTC, datetime, timedelta

import pytest

from crawl_assets.listings.answers import Answer, Said, record
from crawl_assets.listings.indexing import Index
from crawl_assets.listings.settlement import Inquiry, settle
from crawl_assets.listings.stock import Page, Stock
from crawl_assets.model import Car, Source

START = datetime(2027, 1, 4, tzinfo=UTC)


def twins_whose_old_urls_go(cars, twin_url):
    """Gives the stock, and how many lines of Python the last settlement ran."""
    stock = Stock(Source(1, "yard", "Yard", "https://yard.example"))
    old, new = ([form.format(n) for n in range(cars)] for form in ("https://yard.example/car/{}", twin_url))
    for day, urls in enumerate((old, new)):
        for number, url in enumerate(urls):
            car = Car(2019, "Kia", "Rio", stock_number=f"U{number}", odometer_km=20_000 + number)
            record(stock, Page(url, day + 1, False, in_index=True), Answer(Said.CAR, car=car), START)
        if not day or "?" not in twin_url:
            settle(stock, Index(START, dict.fromkeys(stock.pages)), Inquiry(), START)
    now, lines = START + timedelta(days=1), []
    for url in old:
        record(stock, stock.pages[url], Answer(Said.NOTHING_THERE, "HTTP 404"), now)
    for url in new:
        page = stock.pages[url]
        record(stock, page, Answer(Said.CAR, car=stock.car_at(url) or page.arrival.car), now)

    def count(*_):
        lines.append(None)
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        settle(stock, Index(now, dict.fromkeys(new), complete=True), Inquiry(), now)
    finally:
        sys.settrace(before)
    return stock, len(lines)


@pytest.mark.parametrize("twin_url", ["https://yard.example/stock/{}", "https://yard.example/car/{}?v=2"])
def test_ten_times_the_twins_take_ten_times_the_work(twin_url):
    (_, few), (stock, many) = (twins_whose_old_urls_go(cars, twin_url) for cars in (40, 400))
    assert (len(stock.live()), stock.happenings["moved"], stock.happenings["delisted"]) == (400, 400, 0)
    assert many < 11 * few
