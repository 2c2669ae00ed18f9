import numpy as np
import pytest

from crawl_assets.feeds.reading import read_cars
from crawl_assets.market.valuation import valuer
from crawl_assets.market.valuation.design import Design
from crawl_assets.market.valuation.evidence import car_frame
from crawl_assets.market.valuation.features import Term
from crawl_assets.market.valuation.ridge import Ridge
from crawl_assets.market.valuation.valuer import Valuer
from crawl_assets.model import Car
from tests.boards.market import fair_price, ordinary_cars

HILUX = {"make": "Toyota", "model": "HiLux", "variant": "Sport", "year": 2019, "odometer_km": 80_000}


def frame(cars):
    return car_frame(Car(**car) for car in cars)


def appraise(held, *asked):
    return Valuer(frame(held)).appraise(frame(asked)).to_dict("records")


def test_the_ridge_equals_the_textbook_solution():
    chance = np.random.default_rng(1)
    rows, groups = np.arange(60), np.arange(60) % 4
    shared, own = chance.integers(0, 5, 60), 100 + groups * 10 + chance.integers(0, 3, 60)
    terms = [
        Term(rows, keys.astype(np.uint64), chance.normal(size=60), per_model, 1)
        for keys, per_model in ((shared, False), (own, True))
    ]
    target, weights = chance.normal(size=60), chance.uniform(1, 9, 60)
    design = Design(terms, groups)
    blocks, _ = design.lay_out(terms, groups)
    mean, variance = Ridge(blocks, design.shared_count, target, weights).predict(blocks, 60)

    dense = np.zeros((60, 140))
    for term in terms:
        dense[rows, term.keys] = term.values
    covariance = np.linalg.inv(dense.T * weights @ dense + np.eye(140))
    assert mean == pytest.approx(dense @ covariance @ (dense.T * weights) @ target, abs=1e-5)
    assert variance == pytest.approx(np.diag(dense @ covariance @ dense.T), abs=1e-5)


def test_a_car_that_states_some_specs_is_not_priced_like_the_odd_few_that_lack_the_rest():
    specs = {"transmission": "Automatic", "fuel": "Diesel", "body": "Ute"}
    held = [car | specs for car in ordinary_cars(600)]
    held += [
        car | {"transmission": "Automatic", "price": round(car["price"] * 1.25)}
        for car in ordinary_cars(30, 2)
    ]
    [value] = appraise(held, HILUX | {"transmission": "Automatic"})
    assert value["estimate"] == pytest.approx(fair_price(), rel=0.05)


def test_how_a_site_spells_an_engine_moves_no_estimate():
    held = [car | {"engine": "4 cyl, 2 L"} for car in ordinary_cars(300)]
    held += [
        car | {"engine": "2.0L 4cyl", "price": round(car["price"] * 0.8)} for car in ordinary_cars(100, 2)
    ]
    one, other = appraise(held, HILUX | {"engine": "4 cyl, 2 L"}, HILUX | {"engine": "2.0L 4cyl"})
    assert one["estimate"] == other["estimate"] > 0


@pytest.mark.parametrize("told", [{}, {"variant": None}], ids=["with the badge", "without it"])
def test_four_unseen_prices_in_five_fall_inside_the_range(told):
    unseen = frame(car | told for car in ordinary_cars(1_000, seed=2))
    values = Valuer(frame(ordinary_cars(800))).appraise(unseen)
    assert unseen["price"].between(values["low"], values["high"]).mean() == pytest.approx(0.8, abs=0.04)


def test_the_estimate_follows_the_badge_the_age_and_the_odometer():
    asked = [
        HILUX | change for change in ({}, {"variant": "Luxury"}, {"year": 2014}, {"odometer_km": 180_000})
    ]
    estimates = [row["estimate"] for row in appraise(ordinary_cars(400), *asked)]
    assert estimates == pytest.approx([fair_price(**car) for car in asked], rel=0.04)


def test_absurd_prices_write_offs_and_other_currencies_move_no_estimate():
    strays = [{"price": price} for price in (1, 999_999, 600, 3_500, 350_000, 3_500_000)]
    for km in range(79_985, 80_015):
        strays += [
            {"odometer_km": km} | each
            for each in ({"price": 15_000, "written_off": True}, {"price": 18_000, "currency": "GBP"})
        ]
    held = [*(car | {"currency": "AUD"} for car in ordinary_cars(200)), *(HILUX | stray for stray in strays)]
    usual, british = appraise(held, HILUX, HILUX | {"currency": "GBP"})
    assert usual["estimate"] == pytest.approx(fair_price(), rel=0.04)
    assert british["estimate"] == pytest.approx(18_000, rel=0.02)


def test_an_estimate_is_on_the_cars_own_price_basis():
    held = [car | {"price_basis": "excl_charges"} for car in ordinary_cars(300)]
    held += [
        car | {"price_basis": "drive_away", "price": car["price"] * 1.05}
        for car in ordinary_cars(300, seed=2)
    ]
    bare, drive_away = appraise(
        held, *(HILUX | {"price_basis": basis} for basis in ("excl_charges", "drive_away"))
    )
    assert drive_away["estimate"] / bare["estimate"] == pytest.approx(1.05, abs=0.015)


@pytest.mark.parametrize(
    "known_by", [{"vin": "MR0FZ22G001234599"}, {"stock_number": "U7"}, {"odometer_km": 81_234}]
)
def test_a_car_is_not_its_own_comparable_however_often_it_is_listed(known_by):
    car = HILUX | known_by | {"variant": "Sport Rare Edition", "price": round(fair_price() * 0.88)}
    [unlisted] = appraise(ordinary_cars(150), car)
    [listed] = appraise([*ordinary_cars(150), car, car, car], car)
    assert listed["estimate"] == pytest.approx(unlisted["estimate"], rel=0.01)
    assert listed["comparables"] == unlisted["comparables"]


def test_a_state_has_its_own_prices_unless_it_is_only_one_yard():
    def from_(places, factor, seed):
        cars = enumerate(ordinary_cars(200, seed))
        return [
            car | {"location": places[n % len(places)], "price": car["price"] * factor} for n, car in cars
        ]

    east, west = ([f"{suburb}, {state}" for suburb in "ABCDE"] for state in ("NSW", "WA"))
    held = [*from_(east, 1, 1), *from_(west, 1.1, 2), *from_(["Hobart, TAS"], 0.85, 3)]
    nsw, wa, tas, anywhere = (
        row["estimate"]
        for row in appraise(held, *(HILUX | {"location": at} for at in ("NSW", "WA", "TAS", None)))
    )
    assert wa / nsw == pytest.approx(1.1, abs=0.025)
    assert tas == anywhere


def test_past_its_cap_the_fit_thins_the_common_models_and_keeps_the_rare(monkeypatch):
    monkeypatch.setattr(valuer, "MOST_FITTED", 200)
    rare = HILUX | {"model": "Tundra"}
    held = frame([*ordinary_cars(900), *(rare | {"price": 90_000 + step} for step in range(8))])
    model = Valuer(held)
    estimates = model.appraise(frame([HILUX, rare]))["estimate"].tolist()
    assert (model.fitted, model.priced) == (200, 908)
    assert estimates == pytest.approx([fair_price(), 90_000], rel=0.04)


def test_a_price_is_rated_against_the_cars_own_range():
    factors = (0.5, 0.85, 0.955, 1, 1.05, 1.2, None)
    [fair] = appraise(ordinary_cars(400), HILUX)
    rows = appraise(
        ordinary_cars(400), *(HILUX | {"price": each and fair["estimate"] * each} for each in factors)
    )
    assert [row["rating"] for row in rows[:-1]] == [
        *("too low to believe", "well below market", "below market"),
        *("around market", "above market", "well above market"),
    ]
    assert np.isnan(rows[-1]["rating"])


def test_there_is_no_estimate_without_a_sound_basis_and_a_note_says_why():
    reasons = {
        "no priced listing of this make and model": [{"model": "Century"}, {"make": "Holden"}],
        "too few of this model": [{"year": 1985}],
        "needs a year": [{"year": None}, {"model": None}, {"odometer_km": None}],
        "written off": [{"written_off": True}],
        "0 of the 20": [{"currency": "JPY"}],
        "far more than any": [{"odometer_km": 900_000}],
        "too low for its age": [{"year": 2012, "odometer_km": 340}],
    }
    asked = [(reason, HILUX | change) for reason, changes in reasons.items() for change in changes]
    rows = appraise(ordinary_cars(100), *(car for _, car in asked))
    for (reason, _), row in zip(asked, rows, strict=True):
        assert np.isnan([row["estimate"], row["low"], row["high"]]).all()
        assert reason in row["note"]


def test_a_handful_of_listings_or_wildly_scattered_prices_give_no_estimate():
    assert "19 of the 20" in appraise(ordinary_cars(19), HILUX)[0]["note"]
    assert "vary too widely" in appraise(ordinary_cars(200, scatter=0.5), HILUX)[0]["note"]


def test_a_car_may_be_of_a_year_that_its_model_has_not_shown():
    held = [
        *ordinary_cars(50),
        *(HILUX | {"model": "86", "year": 2016, "price": n} for n in (20_000, 21_000, 22_000)),
    ]
    [row] = appraise(held, HILUX | {"model": "86", "year": 2017})
    assert 20_000 < row["estimate"] < 25_000


def test_a_wide_range_is_given_only_where_it_is_a_few_thousand_dollars():
    dear = list(ordinary_cars(300, scatter=0.25))
    cheap = [car | {"price": car["price"] // 5} for car in dear]
    assert "vary too widely" in appraise(dear, HILUX)[0]["note"]
    assert appraise(cheap, HILUX)[0]["estimate"] == pytest.approx(fair_price() / 5, rel=0.15)


def test_a_cheap_yard_is_not_explained_away():
    held = [car | {"location": f"{'ABCDE'[n % 5]}, WA"} for n, car in enumerate(ordinary_cars(300))]
    held += [
        car | {"location": "Wangara, WA", "price": car["price"] * 0.85} for car in ordinary_cars(40, seed=2)
    ]
    [row] = appraise(held, HILUX | {"location": "Wangara, WA"})
    assert row["estimate"] == pytest.approx(fair_price(), rel=0.04)


def test_identical_listings_give_their_own_price_and_still_a_range():
    [row] = appraise([HILUX | {"price": 30_000, "vin": f"MR0FZ22G0012345{n:02}"} for n in range(25)], HILUX)
    assert row["low"] < row["estimate"] == 30_000 < row["high"]


def test_real_listings_are_valued_closely_and_the_range_holds(shared_data):
    cars = car_frame(row.car for row in read_cars(shared_data / "prices" / "australia-2023.csv"))
    cars = cars[cars["make"].isin(["Toyota", "Mazda", "Holden", "Hyundai"]) & cars["price"].notna()]
    held, unseen = cars[cars.index % 4 > 0], cars[cars.index % 4 == 0]
    valued = unseen.join(Valuer(held).appraise(unseen)).dropna(subset="estimate")
    assert len(valued) > 0.9 * len(unseen)
    assert (valued["estimate"] / valued["price"] - 1).abs().median() < 0.07
    inside = valued["price"].between(valued["low"], valued["high"])
    assert 0.76 < inside.mean() < 0.85
    assert (valued["price"] < 15_000).sum() > 0.7 * (unseen["price"] < 15_000).sum()
    assert 0.7 < inside[valued["price"] < 15_000].mean() < 0.9
