import pytest

from tests.dealers import advert


@pytest.fixture
def send(tmp_path, yardwatch):
    def import_cars(cars):
        rows = [f"{car.stock},{car.year},{car.make},{car.model},{car.km},{car.price}" for car in cars]
        (tmp_path / "stock.csv").write_text("\n".join(["Stock No,Year,Make,Model,Odometer,Price", *rows]))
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
