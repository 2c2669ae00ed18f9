import pytest

from tests.dealers import advert
from tests.webserver import Response, serving


def stock_file(cars):
    rows = [f"{car.stock},{car.year},{car.make},{car.model},{car.km},{car.price}\n" for car in cars]
    return "".join(["Stock No,Year,Make,Model,Odometer,Price\n", *rows])


@pytest.fixture
def send(tmp_path, yardwatch):
    def import_cars(cars):
        (tmp_path / "stock.csv").write_text(stock_file(cars))
        return yardwatch("listings", "import", tmp_path / "stock.csv", "--source", "group-feed")

    return import_cars


def test_a_stock_file_is_the_whole_stock(either_watch, send):
    assert send(map(advert, range(3))).status == 0
    assert either_watch.news() == ["listed"] * 3
    for expected in (["price_changed", "delisted", "listed"], []):
        send([advert(0, price=9_000), advert(2), advert(3)])
        assert either_watch.news() == expected
    assert "complete traversal" in either_watch.events()[-2]["corroboration"]
    send([advert(1)])
    assert sorted(either_watch.news()) == ["delisted", "delisted", "delisted", "relisted"]


def test_a_file_that_loses_over_half_the_stock_is_held_until_another_agrees(watch, send):
    send(map(advert, range(20)))
    watch.news()
    assert "holds release group-feed" in send(map(advert, range(5))).err
    assert (watch.held(), watch.news()) == (15, [])
    watch.wait(hours=6, minutes=1)
    send(map(advert, range(7)))
    assert (watch.held(), watch.news()) == (0, ["delisted"] * 13)


def test_a_feed_is_left_alone_by_the_crawl_and_its_rules(watch, send):
    send(map(advert, range(3)))
    watch.wait(days=3)
    assert (watch.deep().sources, watch.failing()) == (0, set())


def test_each_deep_pass_fetches_a_feed_at_a_url_and_a_bad_reply_changes_nothing(either_watch, yardwatch):
    site = either_watch.enter_context(serving())
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /"
    site.routes["/stock.csv"] = stock_file(map(advert, range(3)))
    url = f"{site.url}/stock.csv?token=secret"
    assert yardwatch("listings", "import", url, "--source", "group-feed").status == 0
    assert either_watch.news() == ["listed"] * 3
    for bad in (Response(503), "<html><h1>Down for maintenance</h1></html>", ""):
        site.routes["/stock.csv"] = bad
        problem = either_watch.deep().problems["group-feed"]
        assert (problem[:7], "secret" in problem, either_watch.news()) == ("failed:", False, [])
    site.routes["/stock.csv"] = stock_file(map(advert, range(1, 4)))
    assert either_watch.rotation().sources == 0
    either_watch.deep()
    assert either_watch.news() == ["delisted", "listed"]
    assert either_watch.events()[-2]["corroboration"]


def test_rows_that_are_not_taken_are_reported(tmp_path, yardwatch):
    (tmp_path / "stock.csv").write_text("stock,make,status\nU1,Kia,for sale\nU2,Kia,sold\n")
    assert "1 of 2 rows" in yardwatch("listings", "import", tmp_path / "stock.csv", "--source", "feed").err


def test_a_feed_that_gains_a_url_was_not_owed_a_visit_by_the_last_pass(watch, send, yardwatch):
    send([advert(1)])
    watch.deep()
    site = watch.enter_context(serving())
    site.routes["/stock.csv"] = stock_file([advert(1)])
    yardwatch("listings", "import", f"{site.url}/stock.csv", "--source", "group-feed")
    assert watch.failing() == set()


def test_an_import_links_the_cars_that_are_listed_elsewhere(either_watch, send):
    either_watch.crawled_dealer([advert(1)])
    send(map(advert, range(3)))
    ids = [row["vehicle_id"] for row in either_watch.listings()]
    assert (len(ids), len(set(ids))) == (4, 3)


@pytest.mark.parametrize(
    "spoilt",
    [
        "U2,MR0HA3CD100412345,2018,Ford,Ranger,70000,Not Priced",
        "U2,MR0HA3CD1004,2018,Ford,Ranger,70000,30000",
        "U2,MR0HA3CD100412345,2018,Ford,Ranger,70000,30,000",
        ",,2018,Ford,Ranger,70000,30000",
    ],
)
def test_a_spoilt_row_is_reported_and_neither_delists_its_car_nor_erases_a_value(
    watch, tmp_path, yardwatch, spoilt
):
    def send(*middle):
        rows = ["U1,,2019,Kia,Rio,85000,19990", *middle, "U3,,2020,MG,ZS,40000,15000"]
        (tmp_path / "stock.csv").write_text("\n".join(["Stock,VIN,Year,Make,Model,Kms,Price", *rows, ""]))
        return yardwatch("listings", "import", tmp_path / "stock.csv", "--source", "feed")

    def rangers():
        return [
            (car["status"], car["price"], car["vin"]) for car in watch.listings() if car["make"] == "Ford"
        ]

    send("U2,MR0HA3CD100412345,2018,Ford,Ranger,70000,30000")
    watch.news()
    assert "line 3" in send(spoilt).err
    assert rangers() == [("live", 30000, "MR0HA3CD100412345")]
    assert watch.news() in ([], ["moved"])  # without its VIN, it is followed by its stock number
    send()
    assert watch.news() == ["delisted"]


def test_a_file_cut_between_rows_says_that_its_missing_cars_are_in_doubt(watch, send):
    send(map(advert, range(9)))
    assert "2 in doubt" in send(map(advert, range(7))).err
