from tests.boards.month import LAST_DAY, live_a_month


def test_every_board_equals_the_practice_webs_truth_over_a_month(settings):
    boards = live_a_month(settings, yards=3, cars=12, checked_on=(0, 15, LAST_DAY))
    assert [name for name, rows in boards.items() if not rows] == []
