"""A stock file that is cut off or partly unreadable takes no car away."""

import pytest

from tests.dealers import advert


@pytest.fixture
def send(tmp_path, yardwatch, watch):
    def import_cars(numbers, spoil=lambda text: text):
        cars = map(advert, numbers)
        rows = [
            f"{car.stock},{car.vin},{car.year},{car.make},{car.model},{car.km},{car.price}\n" for car in cars
        ]
        (tmp_path / "stock.csv").write_text(spoil("".join(["Stock,VIN,Year,Make,Model,Km,Price\n", *rows])))
        assert yardwatch("listings", "import", tmp_path / "stock.csv", "--source", "feed").status == 0
        return watch.news()

    import_cars(range(10))
    return import_cars


@pytest.mark.parametrize(("later", "news"), [(range(10), []), (range(6), ["delisted"] * 4)])
def test_cars_missing_from_the_end_wait_for_a_later_file(watch, send, later, news):
    assert (send(range(6)), watch.in_doubt()) == ([], 4)
    assert (send(later), watch.in_doubt()) == (news, 0)
    assert all(each["corroboration"] for each in watch.events() if each["kind"] == "delisted")


@pytest.mark.parametrize("numbers", [range(9), [0, 1, 2, 5, 6, 7, 8, 9]])
def test_the_last_car_or_cars_from_the_middle_go_at_once(send, numbers):
    assert send(numbers) == ["delisted"] * (10 - len(numbers))


def test_an_unreadable_cell_erases_nothing(watch, send):
    assert send(range(10), lambda text: text.replace(f",{advert(3).price}\n", ",see us\n")) == []
    assert watch.listing(3)["price"] == advert(3).price


def test_an_unreadable_row_delists_nothing_but_what_it_cannot_be(watch, send):
    spoilt = send(
        [0, *range(2, 10)], lambda text: text.replace(advert(3).vin, f"{advert(3).vin},extra,cells")
    )
    assert (spoilt, watch.listing(1)["status"]) == (["delisted"], "delisted")


def test_a_mended_vin_is_one_listing(watch, send):
    assert send(range(10), lambda text: text.replace(advert(3).vin, advert(3).vin[:-1] + "7")) == [
        "moved",
        "corrected",
    ]


def test_a_spreadsheet_that_drops_leading_zeros_sells_no_car(tmp_path, yardwatch, watch):
    for zeros in ("00", ""):
        rows = "".join(f"{zeros}{number},2019,Kia,Rio,19990\n" for number in (120, 121, 122))
        (tmp_path / "stock.csv").write_text(f"Stock,Year,Make,Model,Price\n{rows}")
        assert yardwatch("listings", "import", tmp_path / "stock.csv", "--source", "feed").status == 0
        news = watch.news()
    assert set(news) <= {"moved", "corrected"}
    assert watch.in_doubt() == 0
