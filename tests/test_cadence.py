from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise

import pytest
from cronsim import CronSim
from hypothesis import given, settings
from hypothesis import strategies as st

from crawl_assets.cadence import DEEP, Cadence, Deadline, hours, timetable
from resources.errors import BadInput
from resources.settings import Settings


def table(**variables):
    return timetable(Settings.from_env({f"YARDWATCH_{name}": text for name, text in variables.items()}))


@pytest.mark.parametrize(
    "zone", ["Australia/Perth", "Australia/Sydney", "Australia/Lord_Howe", "Europe/Dublin"]
)
def test_the_usual_deadlines_read_like_their_reasons(zone):
    usual = table(TIMEZONE=zone)
    names = ("deep", "board", "page", "hold", "marketplace")
    assert [str(getattr(usual, f"{name}_deadline")) for name in names] == [
        "12 h + 3 h",
        "12 h + 3 h",
        "24 h + 6 h",
        "6 h + 12 h + 3 h",
        "14 d + 6 h + 18 h",
    ]
    assert usual.marketplace_deadline.limit == timedelta(days=15)


@pytest.mark.parametrize(
    ("cron", "gap"),
    [
        ("*/15 * * * *", 0.25),
        ("*/7 * * * *", 7 / 60),
        ("0 6,10,22 * * *", 12),
        ("*/5 9-16 * * *", 16 + 5 / 60),
        ("0 10,22 * * 1-5", 60),
        ("* 9-16 * * MON-FRI", 64 + 1 / 60),
        ("0 3 1 * *", 31 * 24),
        ("0 3 31 * *", 61 * 24),
        ("0 3 1 * 1", 7 * 24),
        ("0 3 * * 1#1", 35 * 24),
        ("0 3 * 2-11 *", 63 * 24),
        ("0 3 29 2 *", 1461 * 24),
    ],
)
def test_a_period_is_the_longest_gap_of_any_schedule(cron, gap):
    assert table(LAPSE_SCHEDULE=cron).jobs["lapse"].period == hours(gap)


def some_of(last, most):
    return st.sets(st.integers(0, last), min_size=1, max_size=most).map(lambda each: ",".join(map(str, each)))


@settings(max_examples=30)
@given(some_of(59, 3), some_of(23, 4), some_of(6, 7))
def test_it_agrees_with_stepping_through_the_schedule(minutes, hours_of_day, weekdays):
    cron = f"{minutes} {hours_of_day} * * {weekdays}"
    ticks = islice(CronSim(cron, datetime(2027, 1, 1, tzinfo=UTC)), 170)
    assert Cadence(cron).period == max(later - earlier for earlier, later in pairwise(ticks))


def test_an_operators_schedule_budget_and_slack_move_the_deadline():
    changed = table(DEEP_SCHEDULE="0  10 * * 1-5", DEEP_BUDGET="3h 30min", DEEP_SLACK="4.5 hours")
    assert changed.jobs["deep"] == Cadence("0 10 * * 1-5", hours(3.5), hours(4.5))
    assert (str(changed.deep_deadline), str(changed.board_deadline)) == ("3 d + 4 h 30 min", "12 h + 3 h")


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"BOARDS_SLACK": "0"}, "up to 12 h apart, so a deadline of 12 h + 0 h would ring"),
        ({"LAPSE_SLACK": "0h"}, "YARDWATCH_LAPSE_SLACK leaves no slack"),
        (
            {"DEEP_BUDGET": "4h"},
            "12 h between runs + 4 h (its budget) = 16 h, against a deadline of 12 h + 3 h = 15 h",
        ),
        ({"DEEP_SLACK": "2h"}, "Raise YARDWATCH_DEEP_SLACK above 2 h."),
        (
            {"DEEP_SLACK": "150m", "TIMEZONE": "Australia/Sydney"},
            "+ 1 h (daylight saving in Australia/Sydney) = 15 h",
        ),
        ({"BOARDS_SLACK": "30m", "TIMEZONE": "Europe/Dublin"}, "Raise YARDWATCH_BOARDS_SLACK above 1 h."),
        (
            {"ROTATION_SLACK": "2h"},
            "30 min (its budget) + 2 h (a deep pass that it gives way to) = 3 h 30 min",
        ),
        ({"DEEP_BUDGET": "0"}, "must be more than nothing"),
        ({"DEEP_SLACK": "3"}, "such as 45m, 3h or 1d12h"),
        ({"DEEP_SLACK": "-3h"}, "such as 45m, 3h or 1d12h"),
        ({"DEEP_SLACK": "9999999999999d"}, "such as 45m, 3h or 1d12h"),
        ({"DEEP_SCHEDULE": "twice a day"}, "five-field cron schedule"),
        ({"DEEP_SCHEDULE": "0 0 10,22 * * *"}, "five-field cron schedule"),
        ({"DEEP_SCHEDULE": "0 25 * * *"}, "(bad hour)"),
        ({"DEEP_SCHEDULE": "0 0 30 2 *"}, "(bad day-of-month)"),
        ({"DEEP_SCHEDULE": "0 3 * * 1/2"}, "schedulers read differently"),
        ({"DEEP_SCHEDULE": "0 3 */2 * 1"}, "schedulers read differently"),
        ({"DEEP_SCHEDULE": "0 3 LW * *"}, "schedulers read differently"),
        ({"BOARD_SLACK": "3h"}, "YARDWATCH_BOARD_SLACK is not a setting"),
        ({"BOARDS_BUDGET": "1h"}, "YARDWATCH_BOARDS_BUDGET is not a setting"),
    ],
)
def test_timing_that_cannot_work_is_refused_with_its_arithmetic(variables, words):
    with pytest.raises(BadInput) as refusal:
        table(**variables)
    assert words in str(refusal.value)


def test_a_slack_too_short_for_daylight_saving_is_enough_without_it():
    assert table(DEEP_SLACK="150m").deep_deadline.limit == hours(14.5)


def test_no_deadline_can_be_made_without_slack():
    with pytest.raises(ValueError, match="no slack"):
        Deadline(DEEP.period, slack=timedelta(0))


@pytest.mark.parametrize(("since_start", "budget"), [(0.5, 1.5), (1.9, 0.5), (2.5, 0.25), (9, 2)])
def test_a_resumed_pass_ends_inside_the_slack_unless_that_has_gone(since_start, budget):
    assert DEEP.budget_to_resume(hours(since_start)) == hours(budget)
