import sqlite3
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from slugify import slugify
from sqlalchemy import event, select

from crawl_assets.sources import editing
from crawl_assets.sources.addresses import site_of, web_address
from crawl_assets.sources.entry import key_of, to_entry
from crawl_assets.sources.health import source_rows
from crawl_assets.sources.queries import get_source
from crawl_assets.sources.removal import erase_rows
from crawl_assets.store.tables import sources
from resources.errors import BadInput

NOW = datetime(2027, 3, 1, tzinfo=UTC)


def bring(store, *rows):
    entries = [
        to_entry(f"line {line}", dict(zip(("name", "url", "kind"), row, strict=False)))
        for line, row in enumerate(rows, 2)
    ]
    with store.write() as connection:
        return editing.import_sources(connection, entries, NOW)


def stored(store, column="url"):
    with store.read() as connection:
        return {row.key: getattr(row, column) for row in connection.execute(select(sources))}


def test_importing_again_changes_nothing_and_reports_the_absent(either_store):
    assert bring(either_store, ("A", "a.example"), ("B", "b.example", "Marketplace")).added == ["a", "b"]
    report = bring(either_store, ("B", "b.example"))
    assert (report.added, report.changed, report.unchanged, report.absent) == ([], {}, ["b"], ["a"])
    assert stored(either_store, "kind") == {"a": "dealer", "b": "marketplace"}
    assert stored(either_store, "enabled") == {"a": True, "b": True}


def test_a_query_stays_out_of_the_name_and_key_of_a_source_with_no_name(store):
    rows = [(name, f"f.example/stock?token=secret{number}") for number, name in enumerate(("", "", "★"))]
    assert len(bring(store, *rows).added) == 3
    assert "secret" not in str(stored(store, "name"))
    assert len(bring(store, *rows).unchanged) == 3


def test_two_names_with_one_slug_are_refused(store):
    with pytest.raises(BadInput, match=r"line 3.*line 2.*'a-b-motors'"):
        bring(store, ("A&B Motors", "one.example"), ("A B Motors", "two.example"))
    assert stored(store) == {}


def test_a_lookalike_name_does_not_take_over_a_known_dealer(store):
    bring(store, ("A&B Motors", "one.example"))
    with pytest.raises(BadInput, match="belongs to 'A&B Motors'"):
        bring(store, ("New", "new.example"), ("A B Motors", "two.example"))
    assert stored(store) == {"a-b-motors": "https://one.example"}


def test_one_site_under_two_names_is_refused(store):
    with pytest.raises(BadInput, match=r"line 3.*same URL.*line 2"):
        bring(store, ("North", "http://www.group.example/"), ("South", "GROUP.example"))


def test_two_yards_may_share_a_host(store):
    assert len(bring(store, ("North", "group.example/north"), ("South", "group.example/south")).added) == 2


def test_a_repeated_row_is_counted_once_and_reported(store):
    report = bring(store, ("A", "a.example"), ("a", "https://a.example/", "marketplace"))
    assert report.summary == "2 rows: 1 added, 0 changed, 0 unchanged, 1 repeated."
    assert stored(store, "kind") == {"a": "marketplace"}


def test_a_repeated_row_that_disagrees_is_refused(store):
    with pytest.raises(BadInput, match="another value for kind"):
        bring(store, ("A", "a.example", "dealer"), ("A", "a.example", "marketplace"))


@pytest.mark.parametrize(("row", "key"), [(("New", "old.example"), "new"), (("Old", "new.example"), "old")])
def test_a_renamed_or_moved_dealer_keeps_its_history_and_is_reported(store, row, key):
    bring(store, ("Old", "old.example"))
    report = bring(store, row)
    assert stored(store, "id") == {key: 1}
    assert "same dealer" in report.changed[key]


def test_history_follows_the_site_when_two_dealers_swap_names(either_store):
    bring(either_store, ("A", "one.example"), ("B", "two.example"))
    ids = stored(either_store, "id")
    bring(either_store, ("B", "one.example"), ("A", "two.example"))
    assert stored(either_store, "id") == {"b": ids["a"], "a": ids["b"]}


def test_a_rename_onto_another_dealers_key_is_refused(store):
    bring(store, ("A", "one.example"), ("B", "two.example"))
    with pytest.raises(BadInput, match="belongs to 'B'"):
        bring(store, ("B", "one.example"))


def test_names_in_any_script_get_keys_of_their_own(either_store):
    rows = [
        ("東京モータース", "a.example"),
        ("Авто Мир", "b.example"),
        ("🚗", "c.example"),
        ("🚙", "d.example"),
    ]
    bring(either_store, *rows)
    names = stored(either_store, "name")
    assert sorted(names.values()) == sorted(name for name, _ in rows)
    assert {"avto-mir", "c-example", "d-example"} < names.keys()
    assert len(bring(either_store, *rows).unchanged) == 4


def test_a_bare_domain_keeps_the_name_and_scheme_already_known(store):
    bring(store, ("Old Yard", "http://www.old.example"))
    assert bring(store, ("", "old.example")).unchanged == ["old-yard"]


@pytest.mark.parametrize(
    "typed",
    [
        "www.Yard.example/",
        " yard.example\u200b",
        "HTTP://yard.example:80",
        "https:// yard.example",
        "//yard.example#x",
    ],
)
def test_one_site_is_recognised_however_it_is_typed(typed):
    assert site_of(web_address(typed)) == "yard.example"


@pytest.mark.parametrize(
    "typed",
    [
        *("n/a", "yard", "ftp://yard.example", "sales@yard.example", "https://", "yard.example:x", "08.9222"),
        *("a.example b.example", "a.example,b.example", "http:/yard.example", "http://[", "a..example"),
    ],
)
def test_what_is_not_a_web_address_is_refused(typed):
    with pytest.raises(BadInput, match="line 2: the URL"):
        to_entry("line 2", {"url": typed})


def test_enabling_restarts_the_deadlines_only_of_a_disabled_source(store):
    bring(store, ("A", "a.example"), ("B", "b.example"))
    later = NOW + timedelta(days=1)
    with store.write() as connection:
        editing.disable_source(connection, "a")
        assert [editing.enable_source(connection, key, later) for key in "ab"] == [True, False]
    assert stored(store, "enabled_at") == {"a": later, "b": NOW}


def test_a_feed_is_created_once(either_store):
    with either_store.write() as connection:
        feed = editing.ensure_feed(connection, "Big Feed", NOW)
        assert (feed.key, feed.kind, feed.url) == ("big-feed", "feed", None)
        assert editing.ensure_feed(connection, "big-feed", NOW) == feed


@pytest.mark.parametrize(
    ("key", "cause"),
    [("a", "dealer"), ("off", "disabled"), ("gone", "removed"), ("The Gone Co", "removed"), ("!", "name")],
)
def test_a_stock_file_needs_an_enabled_feed(store, key, cause):
    bring(store, ("A", "a.example"), ("Off", "", "feed"), ("Gone", "", "feed"))
    with store.write() as connection:
        editing.disable_source(connection, "off")
        erase_rows(connection, get_source(connection, "gone"), NOW)
        with pytest.raises(BadInput, match=cause):
            editing.ensure_feed(connection, key, NOW)


@pytest.mark.parametrize("key", ["nobody", "a\x00", "\udcff"])
def test_an_unknown_key_is_named(either_store, key):
    with either_store.read() as connection, pytest.raises(BadInput, match="No source has the key"):
        get_source(connection, key)


def test_a_long_list_fits_the_smallest_limit_on_bound_values(store):
    store.engine.dispose()
    event.listen(
        store.engine, "connect", lambda raw, _: raw.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
    )
    bring(store, *((f"Yard {n}", f"y{n}.example") for n in range(1044)))
    bring(store, *((f"Lot {n}", f"y{n}.example") for n in range(1044)))
    with store.read() as connection:
        assert [row["key"] for row in source_rows(connection)] == sorted(f"lot-{n}" for n in range(1044))


def test_a_feed_takes_a_url_that_is_nobody_elses(store):
    with store.write() as connection:
        editing.ensure_feed(connection, "a", NOW, "https://f.example/s.csv?token=1")
        assert editing.ensure_feed(connection, "a", NOW).url == "https://f.example/s.csv?token=1"
        assert editing.ensure_feed(connection, "a", NOW, "https://f.example/s.csv?token=2").url[-1] == "2"
        with pytest.raises(BadInput, match="belongs to the source 'a'"):
            editing.ensure_feed(connection, "b", NOW, "https://f.example/s.csv?token=2")


def test_a_word_processors_apostrophe_gives_the_same_key():
    assert key_of("O’Brien Cars", None) == key_of("O'Brien Cars", None)


@given(st.text("aZ09 ,-'&é", max_size=8))
def test_a_key_is_the_slug_of_the_name(name):
    assert key_of(name, None) == slugify(name)
