import pytest

from crawl_assets.feeds.reading import read_cars
from crawl_assets.market.valuation.badges import badge_of
from crawl_assets.market.valuation.comparables import closest_of
from crawl_assets.market.valuation.evidence import car_frame
from crawl_assets.market.valuation.parts import PARTS
from crawl_assets.market.valuation.rating import ABOVE_MARKET, BELOW_MARKET
from crawl_assets.market.valuation.valuer import Valuer
from tests.boards.market import fair_price, ordinary_cars
from tests.market.test_valuation import HILUX, appraise, frame

UTE = HILUX | {"drivetrain": "4WD", "transmission": "Automatic", "condition": "used", "price": 34_000}


def comparables_of(car, *others):
    """The first listing's comparables, by their place among `others`, in a market of other models."""
    rest = [each for each in ordinary_cars(150) if each["model"] != "HiLux"]
    closest = closest_of(Valuer(frame([car, *others, *rest])).appraise_first(1))
    return dict(zip(closest["comparable"] - 1, closest["differs"], strict=True))


def driven(*readings, **facts):
    return [UTE | {"odometer_km": km} | facts for km in readings]


@pytest.mark.parametrize(
    ("unlike", "named"),
    [
        ({"variant": "Luxury"}, "badge"),
        ({"drivetrain": "RWD"}, "drive"),
        ({"drivetrain": None, "variant": "Sport (4X2)"}, "drive"),
        ({"transmission": "Manual"}, "gearbox"),
        ({"condition": "demo"}, "condition"),
    ],
)
def test_a_car_that_differs_is_a_comparable_only_when_too_few_match_and_says_how(unlike, named):
    near, far = driven(82_000, 83_000, **unlike), driven(120_000, 130_000, 140_000)
    assert comparables_of(UTE, *near, *far) == {2: "", 3: "", 4: ""}
    assert comparables_of(UTE, *near, *far[:2]) == {2: "", 3: "", 0: named}


def test_specs_written_beside_a_badge_make_no_other_badge():
    assert badge_of("SR5 (4X4)") == badge_of("KUN26R SR5 Utility Double Cab 4dr Auto 4sp 4x4 3.0DT") == "sr5"
    assert len({badge_of(each) for each in ("SR", "SR5", "SR5+", "2.5i", "2.0D", "(4x4)")}) == 6


@pytest.mark.parametrize(
    ("copy", "is_another"),
    [
        ({}, False),
        ({"price": 35_000}, False),
        ({"price": 35_000, "odometer_km": 80_350, "colour": None}, False),
        ({"price": 35_000, "colour": "Red"}, True),
        ({"vin": "MR0FZ22G001234500"}, True),
    ],
)
def test_a_cars_duplicate_is_no_comparable_though_nothing_links_them(copy, is_another):
    car = UTE | {"colour": "White"} | ({"vin": "MR0FZ22G001234599"} if "vin" in copy else {})
    assert (0 in comparables_of(car, car | copy, *driven(90_000, 95_000, 99_000))) == is_another


def test_a_deposit_is_no_comparable():
    assert set(comparables_of(UTE, *driven(81_000, price=2_000), *driven(90_000, 95_000, 99_000))) == {
        1,
        2,
        3,
    }


def test_each_comparable_is_adjusted_to_this_car():
    held = frame(ordinary_cars(150, scatter=0.005))
    closest = closest_of(Valuer(held).appraise(frame([HILUX])))
    assert held["price"][closest["comparable"]].tolist() != pytest.approx([fair_price()] * 5, rel=0.05)
    assert closest["adjusted"].tolist() == pytest.approx([fair_price()] * 5, rel=0.025)


def test_a_cars_own_price_does_not_move_its_adjusted_comparables():
    rare = HILUX | {"variant": "Rogue", "stock_number": "U1"}
    cheap, dear = (
        closest_of(Valuer(frame([rare | {"price": price}, *ordinary_cars(300)])).appraise_first(1))
        for price in (31_000, 40_000)
    )
    assert cheap["adjusted"].tolist() == pytest.approx(dear["adjusted"].tolist(), rel=0.01)


def test_the_parts_say_what_moves_the_estimate_and_add_up_to_it():
    changes = {
        "for_age": {"year": 2015},
        "for_distance": {"odometer_km": 180_000},
        "for_badge": {"variant": "Base"},
    }
    usual, *changed = appraise(ordinary_cars(400), HILUX, *(HILUX | each for each in changes.values()))
    for part, row in zip(changes, changed, strict=True):
        assert sum(row[name] for name in PARTS) == row["estimate"]
        assert row["typical"] == usual["typical"]
        assert row[part] - usual[part] == pytest.approx(row["estimate"] - usual["estimate"], rel=0.25)


def test_no_real_car_is_rated_without_comparables_or_against_them_all(shared_data):
    cars = car_frame(row.car for row in read_cars(shared_data / "prices" / "australia-2023.csv"))
    cars = cars[cars["make"].isin(["Holden", "BMW", "Nissan"])]
    values = Valuer(cars).appraise_first(len(cars))
    adjusted = closest_of(values).groupby("listing")["adjusted"].agg(["min", "max", "size"])
    rated = cars.join(values).join(adjusted).dropna(subset="rating")
    assert len(rated) > 1_500
    assert rated["size"].between(2, 5).all()
    assert (rated["price"] < rated["max"])[rated["rating"].isin(BELOW_MARKET)].all()
    assert (rated["price"] > rated["min"])[rated["rating"].isin(ABOVE_MARKET)].all()
