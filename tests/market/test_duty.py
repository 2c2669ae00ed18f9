from datetime import date

import pytest

from crawl_assets.market.duty import duties
from crawl_assets.market.valuation.evidence import car_frame
from crawl_assets.model import Car

TODAY = date(2027, 1, 2)


def duty(state, *prices, day=TODAY, **car):
    return duties(car_frame(Car(price=each, **car) for each in prices).assign(state=state), day).tolist()


@pytest.mark.parametrize(
    ("state", "day", "published"),
    [
        ("NSW", TODAY, [600, 1164, 4600]),
        ("VIC", TODAY, [840, 1629.6, 7700]),
        ("QLD", TODAY, [600, 1164, 5500]),
        ("WA", TODAY, [549.7, 1863.85, 7150]),
        ("WA", date(2020, 1, 1), [549.7, 1863.85, 7150]),
        ("SA", TODAY, [740, 1492, 4340]),
        ("TAS", TODAY, [600, 1468, 4400]),
        ("ACT", date(2027, 1, 31), [634, 1229.96, 5793.5]),
        ("ACT", date(2027, 2, 1), [744, 1443.36, 6328]),
        ("NT", TODAY, [600, 1164, 3300]),
    ],
)
def test_each_state_charges_what_the_public_calculators_give(state, day, published):
    assert duty(state, 19_990, 38_750, 110_000, day=day) == pytest.approx(published, abs=0.05)


@pytest.mark.parametrize(
    ("state", "car", "charged"),
    [
        ("QLD", {"engine": "6 cyl, 3.5 L"}, 6050),
        ("QLD", {"engine": "5.0L V8"}, 6600),
        ("QLD", {"engine": "V6", "fuel": "Hybrid"}, 4400),
        ("VIC", {"body": "Ute", "condition": "used"}, 4620),
        ("VIC", {"fuel": "Electric"}, 4620),
        ("ACT", {"fuel": "Electric", "day": date(2027, 3, 1)}, 4925),
        ("NT", {"fuel": "Electric"}, 1800),
        ("NT", {"fuel": "Electric", "day": date(2027, 7, 1)}, 3300),
    ],
)
def test_some_cars_have_scales_of_their_own(state, car, charged):
    assert duty(state, 110_000, **car) == pytest.approx([charged])


def test_a_board_estimates_only_australian_prices_that_leave_duty_out(market):
    market.car("plus", price=38_750, price_basis="excl_charges", location="Midland WA")
    market.car("all-in", price=38_750, price_basis="drive_away")
    market.car("nowhere", price=38_750)
    market.car("abroad", price=38_750, currency="GBP", location="Richmond")
    market.car("ask", price=1, location="Midland WA")
    estimates = {row["listing_id"]: row["drive_away_estimate"] for row in market.board("days_on_yard")}
    assert estimates == {"plus": 40_614, "all-in": 38_750, "nowhere": None, "abroad": None, "ask": None}
