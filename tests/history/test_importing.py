"""What a history's rows come to, however often and in whatever parts it is imported."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.sources.postgrest_double import Postgrest, serving


def test_readings_become_a_listing_with_its_age_its_cuts_and_its_end(either_settings, history):
    rows = [history.reading(*each) for each in ((50, 20_000), (45, 20_000), (30, 19_000), (12, 19_000))]
    rows += [history.reading(10, "", status="sold"), history.reading(3, 31_000, number=2)]
    said = history.take(rows[::-1])
    assert "Read 6 rows of 1 source: 2 new listings, 0 extended, 4 events." in said
    expected = [("listed", 20_000), ("price_changed", 19_000), ("delisted", 19_000), ("listed", 31_000)]
    assert history.kinds() == expected
    assert all(each["imported"] for each in history.export("events"))
    [gone], [new] = (history.export("board", name) for name in ("recently_gone", "new_arrivals"))
    assert (gone["days_on_yard"], gone["at_least"], new["price"]) == (38, False, 31_000)

    before = history.everything()
    assert "nothing new" in history.take(rows)
    assert history.everything() == before


@pytest.mark.parametrize(
    ("row", "status", "kinds"),
    [
        ({"ended": 5}, "delisted", ["listed", "delisted"]),
        ({"ended": 5, "status": "lapsed"}, "lapsed", ["listed", "lapsed"]),
        ({"status": "Sold"}, "delisted", ["listed", "delisted"]),
        ({"active": "false"}, "delisted", ["listed", "delisted"]),
        ({"status": "live"}, "live", ["listed"]),
        ({}, "lapsed", ["listed", "lapsed"]),  # the other car was seen for weeks after it
    ],
)
def test_a_row_may_be_a_whole_listing(history, row, status, kinds):
    rows = [history.life(60, 20, **row), history.life(59, 1, number=2)]
    history.take(rows)
    listing = history.export("listings")[0]
    assert listing["status"] == status
    assert [each["kind"] for each in history.export("events") if each["url"] == listing["url"]] == kinds
    assert "nothing new" in history.take(rows)


def test_silence_is_a_lapse_only_where_every_sighting_was_recorded(history):
    changes = [history.reading(40), *(history.reading(day, 30_000 + day, 2) for day in (30, 20, 10, 1))]
    history.take(changes)
    assert [each["status"] for each in history.export("listings")] == ["live", "live"]
    history.take([*changes, *(history.reading(day, 30_010, 2) for day in (9, 8, 7, 6, 5))])
    assert [each["status"] for each in history.export("listings")] == ["lapsed", "live"]


def test_a_move_is_one_listing_and_a_reused_address_is_two(history):
    other = {"make": "Ford", "model": "Ranger", "stock_number": "U900"}
    history.take(
        [
            history.reading(9, url="https://north.example/old/1?utm_source=mail"),
            history.reading(8, url="http://www.north.example/old/1/"),
            history.reading(7),
            history.reading(7, url="https://north.example/old/1", status="404"),
            history.reading(5, 40_000, **other),
        ]
    )
    assert [kind for kind, _ in history.kinds()] == ["listed", "moved", "listed", "delisted"]
    assert [(each["make"], each["status"]) for each in history.export("listings")] == [
        ("Toyota", "delisted"),
        ("Ford", "live"),
    ]


@pytest.mark.parametrize(("cars", "opening"), [(4, False), (5, True)])
def test_only_a_crowd_on_the_first_day_is_opening_stock(history, cars, opening):
    history.take([*(history.reading(3, number=n) for n in range(cars)), history.reading(2, number=9)])
    assert [each["opening_stock"] for each in history.export("listings")] == [opening] * cars + [False]
    assert len(history.export("board", "new_arrivals")) == (1 if opening else cars + 1)


@settings(max_examples=12)
@given(
    said=st.lists(st.sampled_from([20_000, 20_000, 19_000, 1_900, "POA", "SOLD"]), min_size=1, max_size=8),
    cut=st.integers(0, 8),
    plan=st.sampled_from(["longer", "next part", "earlier part"]),
)
def test_a_history_in_parts_gives_the_prices_of_the_whole(history, said, cut, plan):
    history.sources = getattr(history, "sources", 0) + 1
    prices, said = [], [21_000, *said]
    for name in (f"whole{history.sources}", f"parts{history.sources}"):
        where = {"source": name, "url": f"https://{name}.example/1"}
        rows = [history.reading(30 - 3 * day, price, **where) for day, price in enumerate(said)]
        first, second = rows[:cut], rows[cut:]
        if plan == "earlier part":  # a part that begins with a sale has no car to end
            first, second = (second, rows) if second and second[0]["price"] != "SOLD" else ([], rows)
        for part in [rows] if name.startswith("whole") else [first, rows if plan == "longer" else second]:
            history.take(part) if part else None
        assert "nothing new" in history.take(rows)
        found = (each for each in history.export("prices") if each["source"] == name)
        prices.append([(each["price"], each["began_at"], each["ended_at"]) for each in found])
    assert prices[0] == prices[1]


def test_readings_mend_the_first_price_that_a_listings_row_left_open(history):
    history.take([history.life(20, 1, price=18_000)])
    history.take([history.reading(20, 20_000), history.reading(5, 18_000)])
    assert [each["price"] for each in history.export("prices")] == [20_000, 18_000]
    assert [each["drop"] for each in history.export("board", "price_drops")] == [2_000]


def test_a_dry_run_says_the_same_and_stores_nothing(either_settings, history):
    said = history.take([history.reading(3)], "--dry-run")
    assert "Would add 1 source" in said and "1 new listing" in said
    assert history.everything() == [[], [], [], []]


def test_rows_find_their_source_by_key_name_or_site_and_a_removed_one_stays_away(history, yardwatch):
    for name in ("North Motors", "South Cars", "West Autos"):
        yardwatch("sources", "add", f"https://{name.split()[0].lower()}.example", "--name", name)
    assert yardwatch("sources", "remove", "west-autos", "--yes").status == 0
    rows = [
        ("north-motors", "north"),
        ("NORTH MOTORS", "north"),
        ("", "www.south"),
        ("Southern", "south"),
        ("East Yard", "east"),
        ("West Autos", "west"),
        ("Another Name", "www.west"),
    ]
    said = history.take(
        [
            history.reading(3, number=n, source=name, url=f"https://{site}.example/{n}")
            for n, (name, site) in enumerate(rows)
        ]
    )
    assert "from now on: east-yard." in said and "removed: west-autos." in said
    assert [(each["key"], each["live_listings"]) for each in history.export("sources")] == [
        ("east-yard", 1),
        ("north-motors", 2),
        ("south-cars", 2),
    ]


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        ({"seen_at": "soon"}, "line 3: seen_at 'soon' is not a date"),
        ({"seen_at": "03/04/2025"}, "--dates day-first"),
        ({"seen_at": "2099-01-01"}, "in the future"),
        ({"seen_at": ""}, "line 3: it has no date"),
        ({"status": "wibble"}, "line 3: the status 'wibble'"),
        ({"url": "/cars/2"}, "line 3: '/cars/2' is not a whole web address"),
        ({"url": "https://elsewhere.example/2"}, "sources add"),
        ({"source": "Another Yard"}, "sources add"),
    ],
)
def test_one_bad_row_stops_it_all_with_its_cause(history, fault, named):
    result = history.attempt([history.reading(3), history.reading(2, number=2) | fault])
    assert (result.status, result.err.count("\n"), named in result.err) == (2, 1, True), result.err
    assert history.everything() == [[], [], [], []]


def test_a_failure_while_storing_leaves_nothing(either_settings, history, monkeypatch):
    monkeypatch.setattr("crawl_assets.history.importing._corroborate", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        history.attempt([history.reading(3)])
    assert history.everything() == [[], [], [], []]


def test_a_capped_postgrest_is_read_whole_or_not_at_all(history, yardwatch):
    rows = [history.reading(9 - n % 3, number=n // 3, stock_number=None, id=n + 1) for n in range(30)]
    with serving(Postgrest(rows, cap=7)) as server:
        server.interfere = lambda number, _: server.rows.pop() and None if number == 3 else None
        assert yardwatch("history", "import", server.url).status == 1
        assert history.export("listings") == []
        assert "Read 29 rows" in yardwatch("history", "import", server.url).err
    assert [each["stock_number"] for each in history.export("listings")] == [None] * 10


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_a_file_is_read_in_batches_as_if_at_once(history, yardwatch, monkeypatch, tmp_path, ending):
    monkeypatch.setattr("crawl_assets.tabular.batches.ROWS_AT_ONCE", 3)
    rows = [history.reading(20 - day, 20_000 - 500 * (day // 4)) for day in range(9)]
    rows.append(history.reading(2, status="sold"))
    path = history.file(rows)
    if ending == "jsonl":
        path.write_text("\n".join(map(str, rows)).replace("'", '"'))
    whole = path.read_text()
    path.write_text(whole[:-30])
    assert "cut off" in yardwatch("history", "import", path).err
    path.write_text(whole)
    assert yardwatch("history", "import", path).status == 0
    assert [price for _, price in history.kinds()] == [20_000, 19_500, 19_000, 19_000]


def test_each_longer_file_of_listings_adds_its_new_price(history):
    for last, price in ((20, 20_000), (10, 19_000), (1, 19_000), (1, 19_000)):
        history.take([history.life(30, last, price=price)])
    assert history.kinds() == [("listed", 20_000), ("price_changed", 19_000)]


def test_a_row_for_each_price_dates_the_cut_from_its_first_sighting(history):
    history.take([history.life(30, 11), history.life(10, 1, price=19_000)])
    assert [each["price"] for each in history.export("listings", "--at", history.ago(9))] == [19_000]


def test_readings_of_a_page_left_up_do_not_relist_a_car_that_has_ended(history):
    history.take([history.reading(day, ended_at=history.ago(5)) for day in (9, 4, 3)])
    assert history.kinds() == [("listed", 20_000), ("delisted", 20_000)]


@pytest.mark.parametrize("is_its_server", [True, False])
def test_the_source_lists_key_goes_to_no_other_server(history, yardwatch, monkeypatch, is_its_server):
    with serving(Postgrest([history.reading(1, id=1)])) as server:
        monkeypatch.setenv("YARDWATCH_POSTGREST_KEY", "sb_secret")
        monkeypatch.setenv("YARDWATCH_POSTGREST_URL", server.url if is_its_server else "https://db.example/x")
        assert yardwatch("history", "import", f"{server.origin}/rest/v1/readings").status == 0
    assert ("apikey" in server.requests[0]) == is_its_server


def test_headings_dates_and_zones_can_be_named(history):
    row = {"href": "https://north.example/1", "when": "03/04/2025 10:00", "title": "2019 Kia Rio"}
    assert "--columns" in history.attempt([row | {"url": row["href"]}]).err
    history.take([row], "--columns", "url=href,seen_at=when", "--dates", "month-first", "--timezone", "utc")
    [listing] = history.export("listings")
    assert (listing["first_seen"], listing["model"]) == ("2025-03-04T18:00:00+08:00", "Rio")
