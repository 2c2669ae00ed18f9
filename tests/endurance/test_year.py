from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from tests.endurance.year import live, with_no_slack

FAULTS = ("cut queue", "stopped crawler", "never works")


def test_two_weeks_over_a_change_of_clocks_send_nothing_and_each_fault_sends_one_alert(settings):
    sydney = replace(settings, timezone=ZoneInfo("Australia/Sydney"))
    year, outcomes = live(sydney, days=14, start=datetime(2027, 3, 25, tzinfo=UTC), seed=2, faults=FAULTS)
    assert year.messages == []
    assert all(
        year.counts[each] for each in ("deep deaths", "rotations skipped", "sources disabled", "delisted")
    )
    assert with_no_slack(year.verdicts)[0] > 50
    assert {name: outcome for name, outcome in outcomes.items() if not outcome.is_right} == {}
