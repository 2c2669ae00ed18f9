"""A history and our own crawl make one story, whichever comes first, and nobody is told of it."""

import pytest

from crawl_assets.listings.queries import event_rows
from crawl_assets.store.tables.publishing import watch_news
from tests.dealers import advert

ORDERS = pytest.mark.parametrize("import_first", [True, False], ids=["import first", "crawl first"])


def readings(history, dealer, number, prices, query="?utm_source=old&gclid=1"):
    """`prices` are by days ago, and None is the price that it has now."""
    car, url = advert(number), f"{dealer.url}{dealer.path(number)}{query}"
    facts = {"year": car.year, "make": car.make, "model": car.model, "stock_number": car.stock, "kms": car.km}
    return [
        history.reading(day, price or car.price, source=dealer.key, url=url, **facts)
        for day, price in prices.items()
    ]


def both(history, watch, rows, import_first):
    steps = [lambda: history.take(rows), watch.deep]
    for step in steps if import_first else steps[::-1]:
        step()
        assert watch.lapse() == {}
        assert watch.failing() == set()


def own_events(watch):
    with watch.database.read() as connection:
        return [each["kind"] for each in event_rows(connection) if not each["imported"]]


@ORDERS
def test_the_crawl_and_the_history_agree_on_ages_and_cuts(either_watch, history, import_first):
    watch, dealer = either_watch, either_watch.dealer(5)
    rows = readings(history, dealer, 0, {50: 22_000, 10: None, 1: None})
    rows += readings(history, dealer, 1, {49: None}, query="")  # long unseen, and for sale all the same
    rows += readings(history, dealer, 2, {2: None}, query="?visitor=8f3a91c2d7")
    rows += readings(history, dealer, 3, {30: 21_030, 1: 21_030})  # cut since
    rows += [history.life(48, 20, 19, number=70, source=dealer.key, url=f"{dealer.url}/used-cars/sold-7070")]
    both(history, watch, rows, import_first)
    assert "nothing new" in history.take(rows)

    live = {each["stock_number"]: each for each in history.export("board", "days_on_yard")}
    ages = [(live[advert(n).stock]["days_on_yard"], live[advert(n).stock]["at_least"]) for n in range(5)]
    assert ages == [(50, False), (49, False), (2, False), (30, False), (0, True)]
    assert len(watch.listings()) == 6
    assert [each["drop"] for each in history.export("board", "price_drops")] == [2_000, 1_000]
    assert [each["stock_number"] for each in history.export("board", "new_arrivals")] == [advert(2).stock]
    assert not {"lapsed", "relisted"} & {each["kind"] for each in watch.events()}
    for _ in range(3):
        watch.wait(hours=12)
        watch.rotation(), watch.deep()
        assert watch.failing() == set()
    assert not {"lapsed", "relisted", "delisted"} & {*own_events(watch)}


@ORDERS
def test_a_car_that_went_after_the_history_ends_is_delisted_by_the_crawl(watch, history, import_first):
    dealer = watch.dealer(6)
    rows = [row for number in range(6) for row in readings(history, dealer, number, {9: None, 3: None})]
    dealer.remove(0)
    if not import_first:  # an installation of some age, whose deadlines are all running
        for _ in range(3):
            watch.deep(reread=True), watch.wait(hours=14)
    both(history, watch, rows, import_first)
    watch.rotation()
    assert [each["stock_number"] for each in watch.listings("delisted")] == [advert(0).stock]
    assert watch.failing() == set()


def test_an_imported_car_that_no_crawl_confirms_lapses_in_its_time(watch, history):
    history.take([history.reading(40)])
    watch.wait(days=13)
    assert watch.lapse() == {}
    watch.wait(days=2)
    assert watch.lapse() == {"north-motors": 1}


def test_a_lapsed_car_returns_with_its_age_and_no_other_old_page_is_asked_for(watch, history):
    dealer = watch.dealer(4)
    rows = [row for number in range(4) for row in readings(history, dealer, number, {60: None})]
    rows += [row | {"seen_at": history.ago(30), "status": "lapsed"} for row in rows]
    gone = dealer.remove(0)
    history.take(rows)
    watch.deep()
    assert (own_events(watch), gone in dealer.car_requests()) == (["relisted"] * 3, False)
    assert [each["days_on_yard"] for each in history.export("board", "days_on_yard")] == [60] * 3


def test_a_longer_history_fills_the_gap_before_the_first_crawl(watch, history):
    dealer = watch.dealer(4)
    history.take(readings(history, dealer, 0, {12: 23_000}))
    watch.deep()
    history.take(readings(history, dealer, 0, {12: 23_000, 8: 21_000, 4: None}))
    prices = [each["price"] for each in history.export("prices") if each["odometer_km"] == advert(0).km]
    assert prices == [23_000, 21_000, 20_000]


@ORDERS
def test_a_watch_hears_nothing_of_an_import_and_all_that_follows(watch, history, yardwatch, import_first):
    def news():
        assert yardwatch("run", "boards").status == 0
        return [each.kind for each in watch.rows(watch_news.name)]

    dealer = watch.dealer(4)
    rows = readings(history, dealer, 0, {9: 22_000, 3: None})
    if not import_first:
        watch.deep()
    assert yardwatch("watch", "add", "corollas", "--model", "corolla", "--feed").status == 0
    told = news()
    for part in (rows[:1], rows):
        history.take([*part, history.reading(2)])
        assert news() == told
    history.take([history.reading(1, status="sold")])
    watch.deep()
    assert news() == told
    dealer.edit(0, price=18_000)
    watch.deep()
    assert news()[len(told) :] == ["drop"]


@pytest.mark.parametrize("kind", ["dealer", "marketplace"])
def test_a_history_that_ended_long_ago_rings_nothing_though_most_of_its_cars_have_gone(watch, history, kind):
    dealer = watch.dealer(16, kind)
    history.take([row for n in range(16) for row in readings(history, dealer, n, {70: None, 60: None})])
    for number in range(11):
        dealer.remove(number)
    for _ in range(4):
        assert (watch.lapse(), watch.failing()) == ({}, set())
        watch.deep(), watch.rotation(), watch.wait(hours=12)
    assert (own_events(watch), len(watch.listings("live"))) == (["delisted"] * 11, 5)
