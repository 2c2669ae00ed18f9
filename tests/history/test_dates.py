from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from crawl_assets.history.dates import DateOrder, moment, order_of

PERTH, NOW = ZoneInfo("Australia/Perth"), datetime(2027, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    "cell",
    [
        *("2026-03-05T09:30:00Z", "2026-03-05 09:30:00.123456+00", "2026-03-05 17:30", "2026/3/5 17:30:00"),
        *("2026-03-05 09:30:00 UTC", "2026-03-05 20:30 AEDT", "5/3/2026 17:30", "05.03.26 5:30 PM"),
        *("5 March 2026, 5:30pm", "Mar 5th, 2026 17:30", "Thu, 05 Mar 2026 09:30:00 GMT", "05-Mar-26 17:30"),
        *("46086.7291666667", "46086,7291666667", "1772703000", "1772703000000", "1,772,703,000.5"),
    ],
)
def test_one_moment_as_people_and_programs_write_it(cell):
    assert moment(cell, DateOrder.DAY_FIRST, PERTH, NOW) == datetime(2026, 3, 5, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize("cell", ["2026-03-05", "20260305", "46086", "3/5/2026", "Thursday, 5 March 2026"])
def test_a_bare_date_is_its_first_moment(cell):
    assert moment(cell, DateOrder.MONTH_FIRST, PERTH, NOW) == datetime(2026, 3, 5, tzinfo=PERTH)


@pytest.mark.parametrize(
    ("cells", "order"),
    [
        (["1/2/2026", "13/2/2026"], DateOrder.DAY_FIRST),
        (["1/2/26 14:00", "Fri 2/13/26"], DateOrder.MONTH_FIRST),
        (["1/2/2026", "2026-02-13", "2026/02/13", "46086.25"], None),
    ],
)
def test_any_date_in_the_file_may_show_its_order(cells, order):
    assert order_of(cells) is order


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("2/13/2026", "read day-first like the others"),
        ("5/3/2026 25:00", "time of day"),
        ("1970-01-01", "before 1995"),
        ("1.77E+09", "rounded by a spreadsheet"),
        ("9" * 24, "not a date"),
        ("March 2026", "not a date"),
    ],
)
def test_what_is_no_date_is_refused_with_its_cause(cell, cause):
    with pytest.raises(ValueError, match=cause):
        moment(cell, DateOrder.DAY_FIRST, PERTH, NOW)
