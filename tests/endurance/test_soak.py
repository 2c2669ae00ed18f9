from tests.endurance.mishaps import MISHAPS
from tests.endurance.soak import soak


def test_days_of_faults_give_no_false_event_no_late_sale_and_no_false_alarm(settings):
    report = soak(settings, yards=23, days=4, cars=10, page_kb=10, mean_stay_days=12)
    assert report.mishaps >= len(MISHAPS)
    assert report.sales["sound index"] > 10
    assert report.events["moved"] > 10
    assert report.events["price_changed"] > 0
    assert report.faults == {}
