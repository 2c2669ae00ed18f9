import random

import pytest
from sqlalchemy import func, select

from crawl_assets.integrity.drift import KEPT_VISITS
from crawl_assets.store.tables import yields

GOOD, UNREADABLE = (30, 30, 30, 30), (30, 0, 0, 0)


def drifts(records):
    return not records.finding("extraction_drift", 1).passed


def test_thirty_good_pages_turning_unreadable_flag_that_source_alone(records):
    for key, second_crawl in (("rebuilt", UNREADABLE), ("steady", GOOD)):
        records.source(key)
        records.readings(key, GOOD, second_crawl)
    notes = records.finding("extraction_drift", 1).notes
    assert notes == {"rebuilt": "0 of its last 30 readings gave a car, against 100% before"}


@pytest.mark.parametrize(
    ("visits", "rings"),
    [
        ([GOOD, (9, 0, 0, 0)], False),
        ([GOOD, (9, 0, 0, 0), (1, 0, 0, 0)], True),
        ([(10, 10, 10, 10), (10, 0, 0, 0)], True),
        ([GOOD, (30, 30, 15, 30)], False),
        ([GOOD, (30, 30, 14, 30)], True),
        ([GOOD, (30, 30, 30, 0)], True),
        ([(30, 30, 30, 0)] * 3, False),
        ([UNREADABLE], False),
        ([GOOD, UNREADABLE, (10, 10, 10, 10)], False),
        ([GOOD, UNREADABLE, GOOD, UNREADABLE], True),
        ([GOOD, *[UNREADABLE] * 9, (10, 6, 6, 6)], True),
        ([GOOD, *[UNREADABLE] * 9, (50, 30, 30, 30)], False),
    ],
)
def test_it_takes_ten_readings_at_under_half_the_usual_level(sqlite_records, visits, rings):
    sqlite_records.source("yard")
    sqlite_records.readings("yard", *visits)
    assert drifts(sqlite_records) == rings


def test_broken_readings_never_become_the_usual_level(records):
    for key, since in (("broken", (2, 2, 0, 2)), ("steady", (2, 2, 2, 2))):
        records.source(key)
        records.readings(key, GOOD, *[since] * 1000)
    records.health(1)
    assert records.offenders("extraction_drift", 1) == ["broken"]
    with records.database.read() as connection:
        assert connection.scalar(select(func.count()).select_from(yields)) == 1001 + KEPT_VISITS


def test_a_dealer_who_seldom_states_an_odometer_does_not_ring_by_luck(sqlite_records):
    chance = random.Random(1)
    sqlite_records.source("yard")
    for _ in range(100):
        sqlite_records.readings("yard", (5, 5, 5, sum(chance.random() < 0.35 for _ in range(5))))
        assert not drifts(sqlite_records)
    sqlite_records.readings("yard", (40, 40, 40, 0))
    assert drifts(sqlite_records)


def test_a_taught_rule_that_has_stopped_matching_rings(sqlite_records):
    records = sqlite_records
    for number, (key, misses) in enumerate((("rebuilt", 5), ("one-poa", 1)), 1):
        records.source(key)
        rule = {"field": "price", "place": "//b", "kind": "xpath", "nth": 0, "misses": misses}
        records.add("taught_rules", source_id=number, **rule)
    assert records.finding("extraction_drift", 1).notes == {
        "rebuilt": "the rule taught for its price found nothing on the last 5 pages"
    }
