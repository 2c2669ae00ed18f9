import io
import sqlite3
import threading
from contextlib import closing

import pytest

from crawl_assets.boards.publishing import publish
from crawl_assets.cli import sources as commands
from crawl_assets.listings.ledger import SOURCE_LOCK
from crawl_assets.store.tables import metadata
from resources.locks import Locks
from tests.dealers import advert
from tests.store.stored_formats import dump_of


@pytest.fixture
def bring(yardwatch, tmp_path):
    def run(*rows):
        (tmp_path / "list.csv").write_text("\n".join(["name,url", *rows]))
        return yardwatch("sources", "import", tmp_path / "list.csv")

    return run


@pytest.fixture
def keys(yardwatch):
    return lambda: [row["key"] for row in yardwatch("sources", "list", "--format", "jsonl").rows]


def files_holding(home, text):
    return [path for path in home.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def test_removal_erases_one_dealer_everywhere_and_no_other(either_watch, yardwatch, keys):
    watch, home = either_watch, either_watch.settings.home
    leaving, staying = watch.dealer(), watch.dealer([advert(number) for number in range(10, 14)])
    watch.deep()
    sold = leaving.url + leaving.remove(0)
    staying.remove(10)
    watch.deep()
    publish(watch.database, watch.settings)
    owned = [name for name, table in metadata.tables.items() if "source_id" in table.c]
    others = {name: [row for row in watch.rows(name) if row.source_id == 2] for name in owned}
    assert len(watch.rows("corroborations")) == 2
    assert files_holding(home / "editions", advert(1).vin)
    assert sorted(folder.name for folder in home.glob("evidence/*/*")) == ["1", "2"]

    assert yardwatch("sources", "remove", leaving.key, "--yes").status == 0

    assert {name: watch.rows(name) for name in owned} == others
    assert len(watch.rows("corroborations")) == 1
    assert [folder.name for folder in home.glob("evidence/*/*")] == ["2"]
    assert files_holding(home / "editions", advert(11).vin)
    assert keys() == [staying.key]
    leaving.site.requests.clear()
    watch.deep()
    assert (leaving.site.paths, watch.failing()) == ([], set())
    # Last, since reading SQLite's files drops this process's locks on them.
    assert files_holding(home, advert(1).vin) + files_holding(home, sold) == []


def test_removal_erases_the_news_that_has_a_dealers_former_name(either_watch, yardwatch):
    leaving, staying = either_watch.dealer([advert(0), advert(8)]), either_watch.dealer([advert(4)])
    either_watch.deep()
    yardwatch("watch", "add", "Corollas", "--make", "Toyota", "--feed")
    yardwatch("run", "boards")
    leaving.remove(0)
    either_watch.deep()
    yardwatch("run", "boards")
    assert [each.url is None for each in either_watch.rows("watch_news")].count(True) == 1
    assert yardwatch("sources", "add", leaving.url, "--name", "Renamed").status == 0
    assert yardwatch("sources", "remove", "renamed", "--yes").status == 0
    assert [each.url.startswith(staying.url) for each in either_watch.rows("watch_news")] == [True]


def test_removal_erases_the_news_that_the_first_format_left_unsent(settings, yardwatch):
    settings.home.mkdir()
    with closing(sqlite3.connect(settings.home / "yardwatch.db")) as old:
        old.executescript(dump_of("0001").read_text("utf-8"))
        key, name = old.execute("SELECT key, name FROM sources ORDER BY id").fetchone()
        lines = [(f"2019 Kia Rio · {yard}: sold",) for yard in (name, "Another Yard")]
        old.executemany("INSERT INTO watch_news VALUES (NULL, 'cheap', 'exit', ?, '[]')", lines)
        old.execute("INSERT INTO watches VALUES ('cheap', 'cheap', '{}', '2026-01-01 00:00:00')")
        old.commit()
    assert yardwatch("sources", "remove", key, "--yes").status == 0
    with closing(sqlite3.connect(settings.home / "yardwatch.db")) as new:
        assert new.execute("SELECT words FROM watch_news").fetchall() == lines[1:]


@pytest.mark.parametrize(
    ("answer", "status", "cars"), [("", 2, 4), ("\n", 2, 4), ("no\n", 2, 4), ("Y\n", 0, 0)]
)
def test_removal_asks_first(watch, yardwatch, keys, monkeypatch, answer, status, cars):
    dealer = watch.crawled_dealer()
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    assert yardwatch("sources", "remove", dealer.key).status == status
    assert (len(watch.listings()), keys()) == (cars, [dealer.key] if cars else [])


def test_removal_waits_for_a_visit_to_end(watch, monkeypatch):
    dealer, waiting = watch.crawled_dealer(), threading.Event()
    monkeypatch.setattr(commands, "say", lambda words: "Waiting" in words and waiting.set())
    removing = threading.Thread(target=commands.remove, args=(dealer.key, True))
    with Locks(watch.database) as locks, locks.holding(SOURCE_LOCK, 1):
        removing.start()
        assert waiting.wait(30)
        assert len(watch.listings()) == 4
    removing.join()
    assert watch.listings() == []


@pytest.mark.parametrize(
    "row",
    [
        "A&B Motors,ab.example/used",
        "Other Name,HTTP://WWW.AB.example/Used/",
        ",ab.example",
        ",ab.example/index.html",
        "Other Name,ab.example/used/utes?utm_source=x",
        "Other Name,m.ab.example/used",
        "a & b MOTORS,moved.example",
        "The A and B Motors Pty. Ltd.,moved.example",
        "AB Motors,moved.example",
    ],
)
def test_no_spelling_brings_a_removed_dealer_back(yardwatch, bring, keys, row):
    bring("A&B Motors,ab.example/used")
    yardwatch("sources", "remove", "a-b-motors", "--yes")
    result = bring(row, "A&B Motors,ab.example/used", "Next Door,ab.example/used-utes", "Cab,cab.example")
    assert "Left removed: a-b-motors (line 2)" in result.err
    assert keys() == ["cab", "next-door"]


def test_only_add_lists_a_removed_dealer_again(watch, yardwatch, keys):
    dealer = watch.crawled_dealer()
    for _ in range(2):
        assert yardwatch("sources", "remove", dealer.key, "--yes").status == 0
    assert (yardwatch("sources", "enable", dealer.key).status, keys()) == (2, [])
    assert "starts afresh" in yardwatch("sources", "add", dealer.url).err
    watch.deep()
    assert [event["kind"] for event in watch.events()] == ["listed"] * 4
