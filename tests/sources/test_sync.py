import json
from dataclasses import replace

import pytest
from sqlalchemy import select

from crawl_assets.sources.editing import disable_source
from crawl_assets.sources.health import source_rows
from crawl_assets.sources.queries import get_source
from crawl_assets.sources.removal import erase_rows
from crawl_assets.sources.sync import fetch_entries, sync_sources
from crawl_assets.store.tables import source_syncs
from resources import postgrest as client
from tests.sources.postgrest_double import Postgrest, dealers, serving

KEY = "sb_secret_abc123"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(client, "RETRY_PAUSES", (0, 0))
    with serving(Postgrest(dealers(7), cap=3)) as double:
        yield double


@pytest.fixture
def sync(store, settings, server):
    def run(query="", key=KEY):
        return sync_sources(store, replace(settings, postgrest_url=server.url + query, postgrest_key=key))

    return run


def listed(store):
    with store.read() as connection:
        return {row["key"]: row["enabled"] for row in source_rows(connection)}


def test_nothing_is_synced_without_a_url(store, settings):
    assert sync_sources(store, settings) is None


@pytest.mark.parametrize(
    ("query", "counted", "status", "span", "rows"),
    [
        ("", False, 200, "0-999/*", 1000),
        ("limit=5000", False, 200, "0-999/*", 1000),
        ("", True, 206, "0-999/1037", 1000),
        ("offset=1000", True, 206, "1000-1036/1037", 37),
        ("offset=1037", True, 206, "*/1037", 0),
        ("offset=1038", True, 416, "*/1037", None),
        ("offset=2000", False, 200, "*/*", 0),
        ("id=eq.1", True, 200, "*/0", 0),
    ],
)
def test_the_double_answers_as_postgrest_does(query, counted, status, span, rows):
    reply = Postgrest(dealers(1037)).answer(f"/?{query}", {"Prefer": "count=exact"} if counted else {})
    assert reply[:2] == (status, {"Content-Range": span})
    assert rows is None or len(json.loads(reply[2])) == rows


def test_the_double_shuffles_what_is_not_ordered():
    double = Postgrest(dealers(20))
    assert double.answer("/", {}) != double.answer("/", {})


@pytest.mark.parametrize("cap", [1000, 100, 7])
@pytest.mark.parametrize("count", [999, 1000, 1001, 1002, 1044, 20_000])
def test_every_row_arrives_whatever_the_cap(server, count, cap):
    server.rows, server.cap = dealers(count), cap
    assert [entry.name for entry in fetch_entries(server.url, None)] == [row["name"] for row in server.rows]


def test_a_function_is_read_whole_like_a_table(server):
    assert len(fetch_entries(f"{server.origin}/rest/v1/rpc/dealers", None)) == 7


def test_each_try_is_recorded(either_store, either_settings, server):
    settings = replace(either_settings, postgrest_url=server.url)
    assert sync_sources(either_store, settings).whole
    server.rows[0]["url"] = "not a url"
    assert not sync_sources(either_store, settings).whole
    with either_store.read() as connection:
        tries = connection.execute(select(source_syncs).order_by(source_syncs.c.id)).all()
    assert [each.whole for each in tries] == [True, False]
    assert "7 added" in tries[0].note
    assert "id 3" in tries[1].note


def test_columns_filters_and_order_can_be_named_in_the_url(sync, server, store):
    server.rows = [
        {"no": n, "trading_as": f"Y{n}", "home": f"y{n}.example", "state": "WA" if n else "SA"}
        for n in range(6)
    ]
    assert "--order" in sync().note
    assert "--columns" in sync("?order=no").note
    assert sync("?select=no,name:trading_as,url:home&state=eq.WA&order=no.desc").whole
    assert list(listed(store)) == ["y1", "y2", "y3", "y4", "y5"]


def test_an_order_with_ties_fails_and_changes_nothing(sync, store):
    report = sync("?order=created_at")
    assert not report.whole
    assert "unique" in report.note
    assert listed(store) == {}


def test_a_tie_across_two_pages_is_caught_by_the_count(sync, server):
    server.rows[3]["id"] = server.rows[2]["id"]
    assert "6 of the 7" in sync().note


def test_a_row_added_behind_the_reader_fails_the_read(sync, server):
    late = {"id": 1, "name": "Late", "url": "late.example"}
    server.interfere = lambda number, _: server.rows.append(late) if number == 3 else None
    assert "7 of the 8" in sync().note


def test_a_server_that_gives_no_count_proves_nothing(sync, server):
    server.counts = False
    assert "no exact count" in sync().note


def test_a_server_that_ignores_paging_does_not_hold_us_for_ever(sync, server):
    server.interfere = lambda *_: (200, {"Content-Range": "0-2/7"}, json.dumps(server.rows[:3]))
    assert not sync().whole


@pytest.mark.parametrize(
    "reply",
    [
        (500, {}, "{}"),
        (200, {}, "<html>Sign in</html>"),
        (200, {}, '[{"id": 99, "na'),
        (200, {"Content-Length": 500}, "[]"),
        (200, {}, "[]"),
        (200, {}, "[1, 2]"),
        (302, {"Location": "mailto:x@yard.example"}, ""),
        (302, {"Location": "/again"}, ""),
    ],
)
def test_a_read_that_breaks_off_keeps_the_last_good_list(sync, server, store, reply):
    sync()
    before, asked = listed(store), len(server.requests)
    server.rows = dealers(9)
    server.rows[0]["name"] = "Renamed"
    server.interfere = lambda number, _: reply if number > asked + 2 else None
    assert not sync().whole
    assert listed(store) == before


@pytest.mark.parametrize("status", [503, 520])
def test_one_failed_request_is_tried_again(sync, server, status):
    server.interfere = lambda number, _: (status, {}, "") if number == 3 else None
    assert sync().whole


def test_an_empty_list_is_a_fault_rather_than_a_list(sync, server):
    server.rows = []
    assert "Row-level security" in sync().note


def test_a_limit_in_the_url_is_refused(sync):
    assert "`limit`" in sync("?limit=5000").note


@pytest.mark.parametrize(("key", "bearer"), [(KEY, None), ("a.b.c", "Bearer a.b.c")])
def test_the_key_is_sent_as_its_kind_requires(sync, server, key, bearer):
    sync(key=key)
    assert {(each["apikey"], each.get("authorization")) for each in server.requests} == {(key, bearer)}
    assert "Mozilla" not in server.requests[0]["user-agent"]


def test_the_key_never_follows_a_redirect_to_another_origin(sync, server):
    with serving(Postgrest(dealers(2))) as other:
        server.interfere = lambda *_: (307, {"Location": other.url}, "")
        assert "another origin" in sync().note
    assert other.requests == []


def test_a_redirect_within_the_origin_is_followed(sync, server):
    server.interfere = lambda _, path: "/v1/" in path and (308, {"Location": path.replace("v1", "v2")}, "")
    assert sync().whole


def test_a_key_that_the_server_repeats_is_not_printed(sync, server):
    server.interfere = lambda *_: (401, {}, json.dumps({"message": f"Invalid key {KEY}"}))
    note = sync(f"?apikey={KEY}").note
    assert "401" in note
    assert KEY not in note


def test_a_sync_never_undoes_what_the_operator_did(sync, server, store, settings):
    for row in server.rows:
        row["enabled"] = row["id"] != 9
    sync()
    with store.write() as connection:
        disable_source(connection, "yard-1")
        erase_rows(connection, get_source(connection, "yard-2"), settings.clock.now())
    server.rows[1]["name"] = "Yard Two"
    del server.rows[-1]
    report = sync()
    assert listed(store) == {"yard-1": False, "yard-3": False} | {f"yard-{n}": True for n in range(4, 8)}
    assert "Absent from the list: yard-7." in report.details


def test_the_settings_name_the_columns_and_the_order(store, settings, server):
    server.rows = [{"no": n, "name": "Jo", "as": f"Y{n}", "home": f"y{n}.example"} for n in range(5)]
    named = replace(settings, postgrest_url=server.url, postgrest_order="no")
    assert (
        "no column named 'shop'"
        in sync_sources(store, replace(named, postgrest_columns="name=shop,url=home")).note
    )
    assert sync_sources(store, replace(named, postgrest_columns="name=as, url=home")).whole
    assert list(listed(store)) == ["y0", "y1", "y2", "y3", "y4"]


def test_a_key_in_the_url_travels_as_a_header_and_is_never_logged(sync, server, caplog):
    caplog.set_level("INFO")
    assert sync(f"?apikey={KEY}", key=None).whole
    assert {each["apikey"] for each in server.requests} == {KEY}
    assert "/rest/v1/dealers" in caplog.text
    assert KEY not in caplog.text


def test_the_key_is_not_shown_to_a_proxy(sync, monkeypatch):
    with serving(Postgrest(dealers(2))) as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.origin)
        assert sync().whole
    assert proxy.requests == []
