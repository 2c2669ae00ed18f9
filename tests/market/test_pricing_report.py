import pytest

from crawl_assets.boards.snapshot import take_snapshot
from crawl_assets.market.pricing_report import pricing_report
from tests.boards.market import Market, fair_price, ordinary_cars


@pytest.fixture
def market(store, settings):
    market = Market(store, settings)
    market.source("mine", group="Big Motors", suburb="Wangara", state="WA")
    market.source("branch", group="big motors", state="WA")
    market.source("south", suburb="Mandurah", state="WA")
    market.source("east", state="NSW")
    market.source("hub", kind="marketplace")
    return market


def report_of(market):
    snapshot = take_snapshot(market.database, market.now)
    report = pricing_report(snapshot, snapshot.appraisals)
    return report, snapshot.listings["listing_id"]


def rivals(market, name):
    report, names = report_of(market)
    pairs = report.rivals.assign(**{end: report.rivals[end].map(names) for end in ("listing", "rival")})
    return pairs[pairs["listing"] == name].set_index("rival")


def test_a_yards_cars_come_once_each_with_the_most_overpriced_first(market):
    market.cars(ordinary_cars(200))
    for name, km, share in (("fair", 60_000, 1), ("dear", 70_000, 1.25), ("cheap", 90_000, 0.8)):
        price = round(fair_price(odometer_km=km) * share)
        market.car(name, source="mine", odometer_km=km, price=price, age=10)
    market.car("dear again", source="mine", vehicle_id="dear", odometer_km=70_000, price=90_000, age=50)
    market.car("ask us", source="mine", price=1)
    market.gone(source="mine")
    report, names = report_of(market)
    cars = report.cars[report.cars["source"] == "mine"].rename(index=names)
    assert cars.index.tolist() == ["dear", "fair", "cheap", "ask us"]
    assert cars["gap_percent"].tolist()[:3] == pytest.approx([25, 0, -20], abs=5)
    assert cars["days_listed"].tolist() == [50, 10, 10, 40]
    assert cars["cheaper_rivals"][["dear", "cheap"]].tolist() == [3, 0]
    yard = report.yards.loc["mine"]
    assert (yard["live_cars"], round(yard["above_market_percent"]), yard["median_days_listed"]) == (4, 33, 25)
    assert report.market["live_cars"] == 204
    assert report.market["median_gap_percent"] == pytest.approx(0, abs=1.5)


def test_rivals_are_for_sale_at_other_yards_and_are_never_the_dealers_own_cars(market):
    market.car("car", source="mine")
    market.car("stablemate", source="mine", odometer_km=82_000)
    market.car("at a branch", source="branch", odometer_km=83_123)
    market.car("its copy", source="hub", vehicle_id="car", price=29_000, odometer_km=79_000)
    market.car("its unlinked copy", source="south", odometer_km=80_200, price=29_500)
    market.car(
        "the stablemate's copy", source="hub", vehicle_id="stablemate", odometer_km=82_000, price=28_000
    )
    market.car("the branch's unlinked copy", source="hub", odometer_km=83_123, price=28_500)
    market.gone(source="south", odometer_km=84_000)
    market.car("reserved", source="south", odometer_km=85_000, reserved=True)
    market.car("abroad", source="south", odometer_km=86_000, currency="GBP")
    market.car("another badge", source="south", odometer_km=87_000, variant="Luxury")
    market.car("rival", source="south", odometer_km=120_000)
    found = rivals(market, "car")
    assert list(found["differs"].items()) == [("rival", ""), ("another badge", "badge")]
    assert found["distance_km"].tolist() == pytest.approx([83, 83], abs=5)


def test_rivals_in_its_own_state_come_first(market):
    market.car("car", source="mine")
    market.cars({"id": f"far {n}", "source": "east", "odometer_km": 81_000 + n} for n in range(3))
    assert len(rivals(market, "car")) == 3
    market.cars({"id": f"near {n}", "source": "south", "odometer_km": 99_000 + n} for n in range(3))
    assert rivals(market, "car").index.tolist() == ["near 0", "near 1", "near 2"]


def test_a_yard_full_of_one_model_still_finds_its_rival(market):
    market.cars({"id": f"car {n}", "source": "mine", "odometer_km": 80_000 + n} for n in range(40))
    market.car("rival", source="east", year=2016)
    assert rivals(market, "car 7").index.tolist() == ["rival"]


def test_an_empty_market_has_an_empty_report(market):
    report, _ = report_of(market)
    assert (len(report.cars), len(report.rivals), len(report.yards)) == (0, 0, 0)
