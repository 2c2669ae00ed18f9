import pytest

from tests.boards.market import Market, fair_price, ordinary_cars

HILUX = ("--year", 2019, "--make", "Toyota", "--model", "HiLux", "--km", 80_000)


@pytest.fixture
def market(store, settings):
    market = Market(store, settings)
    market.cars(ordinary_cars(200))
    return market


def test_one_car_gets_an_estimate_inside_its_range(market, yardwatch):
    [row] = yardwatch("value", *HILUX, "--variant", "Luxury", "--format", "jsonl").rows
    assert row["estimate"] == pytest.approx(fair_price(variant="Luxury"), rel=0.05)
    assert row["low"] < row["estimate"] < row["high"]
    assert row["comparables"] > 20
    assert (row["currency"], row["note"]) == ("AUD", None)


def test_a_price_is_rated_and_the_closest_cars_are_named(market, yardwatch):
    market.car("twin", price=fair_price(), odometer_km=80_100)
    asked = ("value", *HILUX, "--variant", "Sport", "--price", round(fair_price() * 1.2))
    [row] = yardwatch(*asked, "--format", "jsonl").rows
    assert (row["rating"], len(row["closest"])) == ("well above market", 5)
    assert row["closest"][0]["url"] == "https://north.example/twin"
    assert f"The closest 5 of {row['comparables']} comparables" in yardwatch(*asked).out


def test_a_badge_that_no_comparable_has_gets_a_note(market, yardwatch):
    [row] = yardwatch("value", *HILUX, "--variant", "Banana", "--format", "jsonl").rows
    assert row["note"] == "none of its comparables has this badge"
    assert {each["differs"] for each in row["closest"]} == {"badge"}


def test_a_source_gets_a_pricing_report(market, yardwatch):
    market.car("cheap", source="south", price=round(fair_price() * 0.8))
    market.car("dear", source="south", price=round(fair_price(year=2020) * 1.3), year=2020, age=70)
    dear, cheap = yardwatch("value", "--source", "south", "--format", "jsonl").rows
    assert (dear["listing_id"], dear["days_listed"], cheap["listing_id"]) == ("dear", 70, "cheap")
    assert dear["gap"] == dear["price"] - dear["estimate"] > 0 > cheap["gap"]
    assert [rival["source"] for rival in dear["rivals"]] == ["north"] * 3
    assert ["live_cars", "2", "202"] in map(
        str.split, yardwatch("value", "--source", "south").out.splitlines()
    )


def test_a_source_with_nothing_to_report_says_why(market, yardwatch):
    market.source("empty")
    market.source("off", enabled=False)
    results = [yardwatch("value", "--source", key) for key in ("empty", "off", "nroth")]
    assert [result.status for result in results] == [0, 2, 2]
    for result, said in zip(results, ("no cars for sale", "disabled", "Did you mean north?"), strict=True):
        assert said in result.err


def test_names_may_be_spelt_and_divided_as_people_do(market, yardwatch):
    loose = yardwatch("value", "--year", 2019, "--make", "TOYOTA", "--model", "hi-lux Luxury", "--km", "80k")
    assert loose.out == yardwatch("value", *HILUX, "--variant", "Luxury").out


def test_a_file_gives_a_row_a_car_in_its_order_with_nulls_where_there_is_no_basis(
    market, yardwatch, tmp_path
):
    file = tmp_path / "cars.csv"
    cx5 = "2015,Mazda,CX5,Base,120000"
    file.write_text(
        f"year,make,model,variant,odometer_km\n{cx5}\n2019,Bugatti,Chiron,,900\n2019,Toyota,HiLux,,-\n{cx5}\n"
    )
    result = yardwatch("value", file, "--format", "jsonl")
    mazda = pytest.approx(fair_price("Mazda", "CX-5", "Base", 2015, 120_000), rel=0.05)
    assert [(row["line"], row["estimate"]) for row in result.rows] == [
        (2, mazda),
        (3, None),
        (4, None),
        (5, mazda),
    ]
    assert "2 of 4" in result.err


def test_a_listed_car_is_valued_as_on_the_best_value_board(market, yardwatch, tmp_path):
    market.car(price=round(fair_price() * 0.75), stock_number="U1")
    file = tmp_path / "cars.csv"
    file.write_text("stock_number,year,make,model,variant,odometer_km\nU1,2019,Toyota,HiLux,Sport,80000\n")
    [row] = yardwatch("value", file, "--format", "jsonl").rows
    best = market.board("best_value")[0]
    assert all(row[name] == best[name] for name in ("stock_number", "estimate", "low", "high", "comparables"))


def test_an_empty_database_gives_nulls_and_says_why(either_settings, yardwatch):
    result = yardwatch("value", *HILUX, "--format", "jsonl")
    [row] = result.rows
    assert (result.status, row["estimate"], row["low"], row["high"], row["comparables"]) == (
        0,
        None,
        None,
        None,
        0,
    )
    assert "0 of the 20" in row["note"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ((), "FILE"),
        (HILUX[:-2], "Missing: --km"),
        ((*HILUX, "--km", -1), "--km"),
        ((*HILUX, "--km", "lots"), "--km"),
        ((*HILUX, "--year", 19), "--year"),
        ((*HILUX, "--make", " "), "--make"),
        ((*HILUX, "--model", "?"), "--model"),
        ((*HILUX, "--state", "Texas"), "--state"),
        (("cars.csv", *HILUX), "not both"),
        (("--source", "north", *HILUX), "--source alone"),
        (("no-such-file.csv",), "no-such-file.csv"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(yardwatch, settings, arguments, named):
    result = yardwatch("value", *arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert named in result.err
    assert not settings.home.exists()
