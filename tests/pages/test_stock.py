import json

import pytest

from crawl_assets.pages.data.stock import stock_in, stock_in_page
from crawl_assets.pages.tree import load
from tests.pages.making import hilux, json_ld, page


def rio(number, **changes):
    return {"id": 100 + number, "year": 2019, "make": "Kia", "model": "Rio", "price": 9000 + number} | changes


TWO = [rio(1, url="/car/101"), rio(2, url="/car/102")]


@pytest.mark.parametrize(
    ("name", "total"),
    [
        ("algolia-dealerinspire.json", 19),
        ("dealercom-getinventory.json", 5),
        ("imotor-pagedata-excerpt.json", 137),
    ],
)
def test_real_replies_give_their_cars_links_and_total(shared_data, name, total):
    entries = map(json.loads, (shared_data / "feeds/manifest.jsonl").read_text().splitlines())
    expected = next(entry for entry in entries if entry["file"] == name)
    stock = stock_in(json.loads((shared_data / "feeds" / name).read_bytes()))
    assert (len(stock.cars), stock.total) == (expected["cars"], total)
    for found, right in zip(stock.cars, expected["first_cars"], strict=False):
        km = right["odometer"] and round(
            right["odometer"] * (1.609344 if right["odometer_unit"] == "mi" else 1)
        )
        car = found.car
        assert (car.year, car.make, car.model.lower()) == (
            right["year"],
            right["make"],
            right["model"].lower(),
        )
        assert (car.price, car.odometer_km, car.vin, found.link) == (
            right["price"],
            km,
            right["vin"],
            right["url"],
        )


@pytest.mark.parametrize(
    "reply",
    [
        {"results": [{"hits": TWO, "estimatedTotalHits": 40}]},
        {"hits": [{"document": car} for car in TWO], "found": 40},
        {"hits": {"total": {"value": 40}, "hits": [{"_source": car} for car in TWO]}},
        {"data": {"listings": TWO}, "meta": {"total": "40"}},
        {"data": {"cars": {"edges": [{"node": car} for car in TWO], "totalCount": 40}}},
        {"value": TWO, "@odata.count": 40},
        {"filters": {"make": "Kia", "model": "Rio", "price": 9000}, "filteredCars": TWO, "total": 40},
        {"vehicles": TWO, "featured": TWO[:1], "total_vehicle_count": 40},
    ],
)
def test_each_kind_of_search_reply_gives_its_cars_and_total(reply):
    stock = stock_in(reply)
    assert [(each.link, each.car.price) for each in stock.cars] == [("/car/101", 9001), ("/car/102", 9002)]
    assert stock.total == 40


def test_a_list_in_json_ld_gives_cars_and_bare_links():
    items = [
        {"@type": "ListItem", "position": 1, "url": "/car/101", "item": hilux()},
        {"@type": "ListItem", "position": 2, "url": "/car/102"},
        {"@type": "ListItem", "position": 3, "url": "/finance"},
    ]
    tree = load(page(json_ld({"@type": "ItemList", "numberOfItems": 9, "itemListElement": items})))
    stock = stock_in_page(tree, lambda link: link.startswith("/car/"))
    assert [(each.link, each.car and each.car.price) for each in stock.cars] == [
        ("/car/101", 45990),
        ("/car/102", None),
    ]
    assert stock.total == 9


def test_a_sold_car_is_marked_and_a_reserved_one_is_not_sold():
    cars = stock_in([rio(1, status="Sold"), rio(2, status="reserved"), rio(3, status="live")]).cars
    assert [(each.sold, each.car.reserved) for each in cars] == [(True, False), (False, True), (False, False)]


def test_an_odometer_without_a_unit_follows_the_currency():
    assert stock_in([rio(1, odometer=1000)]).cars[0].car.odometer_km == 1000
    assert stock_in([rio(1, odometer=1000)], currency="USD").cars[0].car.odometer_km == 1609


def test_cars_without_links_take_the_pattern_of_the_pages_own():
    stock = stock_in([rio(1), rio(2)])
    assert stock.links(["https://a.example/kia/rio/101/"], "https://a.example/stock") == [
        "https://a.example/kia/rio/101/",
        "https://a.example/kia/rio/102/",
    ]
    assert stock.links([], "https://a.example/stock") == [None, None]


def test_data_past_the_limit_is_reported():
    cars = [rio(number) for number in range(20)]
    assert stock_in(cars, most_objects=10).is_too_large
    assert not stock_in(cars).is_too_large


def test_an_empty_reply_states_its_total_and_a_pages_unfilled_state_does_not():
    empty = {"total": 0, "vehicles": [], "price": None}
    assert stock_in(empty).total == 0
    assert stock_in_page(load(page(f"<script>{json.dumps(empty)}</script>"))).total is None


def test_cards_in_a_flight_stream_give_their_own_figures_and_links():
    card = {"listingPrice": "$a2", "odometer": "$a3", "emiDetails": "$a4", "year": 2024, "make": "Kia"}
    card |= {"model": "Rio", "appointmentId": "2402", "deepLinkUrl": "https://a.example/buy-2402/"}
    rows = {
        "a2": {"strikeThrough": {"displayText": "$$19,490"}, "value": 18490},
        "a3": {"display": "17k kms", "value": 17521},
        "a4": {"frequency": "/week", "displayText": "$$89"},
        "a1": card,
        "a0": {"carCard": "$a1"},
    }
    stream = "".join(f"{name}:{json.dumps(row)}\n" for name, row in rows.items())
    chunks = (
        f"<script>self.__next_f.push([1,{json.dumps(part)}])</script>"
        for part in (stream[:150], stream[150:])
    )
    (found,) = stock_in_page(load(page("".join(chunks)))).cars
    assert (found.car.price, found.car.odometer_km, found.link) == (18490, 17521, card["deepLinkUrl"])


def test_a_car_named_twice_comes_once_and_cars_that_share_a_dealers_id_stay_apart():
    assert len(stock_in({"analytics": [rio(1), rio(2)], "results": TWO}).cars) == 2
    cars = [{"dealerId": 7, "make": "Kia", "model": "Rio", "price": 9000, "km": km} for km in (100, 200)]
    assert len(stock_in(cars).cars) == 2


def test_a_car_with_no_price_is_listed_from_its_own_script():
    car = {"@type": "Vehicle", "name": "2019 Kia Rio", "url": "/car/101"}
    assert stock_in_page(load(page(json_ld(car)))).addresses([], "https://a.example/") == ["/car/101"]
