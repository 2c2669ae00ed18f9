"""Where a car's page is an empty shell, the stock list's record is its reading."""

import json

import pytest

from crawl_assets.store import tables
from tests.dealers import advert
from tests.webserver import Response

SHELL = '<title>Yard</title><div id="root"></div><script src="/app.js"></script>'


@pytest.fixture
def dealer(watch):
    dealer = watch.dealer(6)

    def stock(_):
        cars = [
            {"url": dealer.url + path, "year": car.year, "make": car.make, "model": car.model}
            | {"price": car.price, "odometer": car.km, "vin": car.vin}
            for path, car in dealer.cars.items()
        ]
        return Response(
            200, json.dumps({"total": len(cars), "cars": cars}), {"Content-Type": "application/json"}
        )

    dealer.site.routes |= {"/api/stock": stock, "/sitemap.xml": Response(404)} | dict.fromkeys(
        dealer.cars, SHELL
    )
    with watch.database.write() as connection:
        connection.execute(tables.sources.update().values(stock_url=f"{dealer.url}/api/stock"))
    watch.deep()
    assert watch.news() == ["listed"] * 6
    dealer.car_requests()
    return dealer


def test_a_cut_and_a_sale_are_read_from_the_records_with_no_request_for_a_page(watch, dealer):
    dealer.edit(1, price=18_000)
    dealer.remove(2)
    watch.half_days(4)
    assert (watch.news(), dealer.car_requests(), watch.failing()) == (
        ["price_changed", "delisted"],
        [],
        set(),
    )


def test_the_rotation_walks_for_records_only_when_they_are_a_day_old(watch, dealer):
    dealer.edit(1, price=18_000)
    watch.rotation()
    assert dealer.site.requests == []
    watch.daily_rotation()
    assert watch.news() == ["price_changed"]


def test_a_stock_call_that_fails_delists_nothing(watch, dealer):
    dealer.site.routes["/api/stock"] = Response(500)
    watch.half_days(4)
    assert (watch.news(), watch.listing(1)["price"]) == ([], advert(1).price)


@pytest.mark.parametrize("card", ["<div><p><b>{}</b></p><p>{}</p></div>", "<h3>{}</h3><p>{}</p>"])
def test_cars_with_only_a_card_on_the_list_are_followed_by_it(watch, card):
    dealer, cars = watch.dealer(0), [advert(number) for number in range(5)]
    prices = [f"${car.price:,}" for car in cars]
    dealer.has_list = True
    dealer.stock_list = lambda: (
        "<h1>Used cars</h1>"
        + "".join(
            card.format(f"{car.year} {car.make} {car.model}", f"{car.km:,} km, automatic</p><p>{price}")
            for car, price in zip(cars, prices, strict=True)
        )
    )
    watch.deep()
    assert watch.news() == ["listed"] * 5
    prices[:3] = "$18,500", "SOLD", "Deposit taken"
    watch.half_days(2)
    assert (sorted(watch.news()), watch.listing(1)["status"]) == (["delisted", "price_changed"], "delisted")
    assert watch.failing() == set()
