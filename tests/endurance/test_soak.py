from tests.endurance.soak import MISHAPS, soak


def test_days_of_faults_give_no_false_event_no_late_sale_and_no_false_alarm(settings):
    report = soak(settings, yards=17, days=4, cars=12, page_kb=10, mean_stay_days=12)
    assert report.mishaps >= len(MISHAPS)
    assert report.sales["on a reachable yard"] > 20
    assert report.events["moved"] > 10
    assert report.events["price_changed"] > 0
    assert (report.false, report.late_sales, report.missed_cars, report.false_alarms) == ({}, [], [], [])
