import csv
import json
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from sqlalchemy import select

from crawl_assets.boards.catalogue import BOARDS
from crawl_assets.boards.publishing import publish
from crawl_assets.store.tables import publications
from resources.errors import YardwatchError
from tests.boards.market import ordinary_cars

KILLED_WHILE_WRITING = """
import os, signal
from crawl_assets.boards import publishing
from crawl_assets.boards.site import writing
from crawl_assets.store.opening import open_store
from resources.settings import Settings

writing.page_parts = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
publishing.publish(open_store(Settings.from_env()), Settings.from_env())
"""


def site_of(market):
    return market.settings.home / "site"


def contents(market):
    return {path.name: path.read_bytes() for path in site_of(market).iterdir() if path.is_file()}


def recorded(market):
    with market.database.read() as connection:
        return {row.board: (row.rows, row.at) for row in connection.execute(select(publications))}


def test_the_catalogue_describes_every_board_without_loading_pandas():
    assert all(set(board.brief) <= set(board.columns) for board in BOARDS.values())
    program = "import sys, crawl_assets.boards.catalogue; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_an_empty_database_gives_a_whole_empty_site(either_market):
    published = either_market.publish()
    assert all((each.rows, each.preview) == (0, []) for each in published.values())
    files = contents(either_market)
    assert b"No cars for sale yet" in files["index.html"]
    for name, board in BOARDS.items():
        assert f"{name}.html" in files
        assert files[f"{name}.csv"].decode("utf-8-sig").strip() == ",".join(board.columns)
    assert set(recorded(either_market)) == set(BOARDS)


def test_rows_are_the_same_plain_values_built_previewed_or_read_back(either_market):
    market = either_market
    market.cars(ordinary_cars(60))
    market.repriced(market.car(age=1, colour="Grün <b>\u2028"), 0.5, 31_000, 30_000)
    market.car(age=1, price=None, year=None, odometer_km=None)
    market.gone()
    built = {name: market.board(name) for name in BOARDS}
    assert not site_of(market).exists()
    assert not recorded(market)

    for name, published in market.publish().items():
        rows = market.board(name)
        assert rows == built[name] != []
        assert (published.rows, published.preview) == (len(rows), rows[:10])
        assert recorded(market)[name][0] == len(rows)
        for row in (*rows, *built[name]):
            assert tuple(row) == BOARDS[name].columns
            for column, cell in row.items():
                kinds = (float,) if column.endswith(("_percent", "supply")) else (int, str, bool, datetime)
                assert cell is None or type(cell) in kinds


def test_publishing_some_boards_leaves_the_others_as_they_were(market):
    market.car("first", age=1)
    market.publish()
    before, stamps = contents(market), recorded(market)
    market.car("second", age=0.5)
    assert list(market.publish("new_arrivals")) == ["new_arrivals"]
    assert market.ids("new_arrivals") == ["second", "first"]
    assert market.ids("days_on_yard") == ["first"]
    changed = {name for name, now in contents(market).items() if now != before[name]}
    assert {name.partition(".")[0] for name in changed} & set(BOARDS) == {"new_arrivals"}
    assert recorded(market)["days_on_yard"] == stamps["days_on_yard"]


def test_a_board_never_published_has_a_page_that_says_so(market):
    market.publish("market")
    market.publish("yards")
    assert b"not been published yet" in contents(market)["best_value.html"]
    assert b"not been published yet" not in contents(market)["market.html"]


def test_a_publisher_killed_half_way_leaves_the_old_site_and_no_litter_for_long(market):
    market.car(age=1)
    market.publish()
    before, stamps = contents(market), recorded(market)
    market.car(age=1)
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING], check=False)
    assert killed.returncode == -signal.SIGKILL
    assert (contents(market), recorded(market)) == (before, stamps)
    assert market.publish()["new_arrivals"].rows == 2
    assert len(list((market.settings.home / "editions").iterdir())) == 2


def test_publishers_at_once_lose_none_of_each_others_boards(either_market):
    market = either_market
    market.car(age=1)
    names = ("new_arrivals", "days_on_yard", "market")
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(market.publish, names))
    assert {f"{name}.csv" for name in names} <= set(contents(market))


def test_a_site_restored_from_a_copy_is_taken_over(market, tmp_path):
    market.car("first", age=1)
    market.publish()
    copy = shutil.copytree(site_of(market), tmp_path / "copy")
    site_of(market).unlink()
    copy.rename(site_of(market))
    market.car(age=1)
    market.publish("market")
    assert market.ids("new_arrivals") == ["first"]


def test_someone_elses_folder_is_never_replaced(market):
    site_of(market).mkdir()
    (site_of(market) / "notes.txt").write_text("mine")
    with pytest.raises(YardwatchError, match="Move it out of the way"):
        market.publish()
    assert contents(market) == {"notes.txt": b"mine"}


def test_a_published_board_is_a_json_file_that_is_exported_without_pandas(market):
    market.cars([{}] * 3)
    market.publish("days_on_yard")
    assert len(json.loads(contents(market)["days_on_yard.json"])) == 3
    program = (
        "import sys; from crawl_assets.cli.main import run; "
        "run(['export', 'board', 'days_on_yard', '--format', 'jsonl']); sys.exit('numpy' in sys.modules)"
    )
    exported = subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)
    assert exported.stdout.count(b"\n") == 3


def test_a_board_is_found_as_people_type_it_and_an_unknown_one_is_bad_input(yardwatch):
    assert yardwatch("export", "board", "Best-Value").status == 0
    refused = yardwatch("export", "board", "sold")
    assert (refused.status, "no board called 'sold'" in refused.err) == (2, True)


def test_a_publication_can_erase_the_edition_before_it(market):
    market.publish("yards")
    publish(market.database, market.settings, ["market"], erase_earlier=True)
    assert list((market.settings.home / "editions").iterdir()) == [site_of(market).resolve()]
    assert {"yards.csv", "market.csv"} <= set(contents(market))


def test_the_csv_holds_every_row_in_local_time_and_no_formula(market):
    market.cars([{"variant": '=HYPERLINK("x")'}] * 1_001)
    market.publish("days_on_yard")
    with (site_of(market) / "days_on_yard.csv").open(encoding="utf-8-sig", newline="") as sheet:
        rows = list(csv.DictReader(sheet))
    assert len(rows) == 1_001
    assert (rows[0]["variant"], rows[0]["price"], rows[0]["vin"]) == ('\'=HYPERLINK("x")', "30000", "")
    assert rows[0]["last_seen"] == market.now.astimezone(market.settings.timezone).isoformat(
        timespec="seconds"
    )


@pytest.mark.parametrize(("kind", "shown"), [("dealer", "https://north.example/used"), ("feed", None)])
def test_no_file_of_the_site_holds_a_sources_token(market, kind, shown):
    market.source("north", kind=kind, url="https://north.example/used?key=t0ken")
    market.car()
    market.publish()
    files = [path for path in site_of(market).rglob("*") if path.is_file()]
    assert [path.name for path in files if b"t0ken" in path.read_bytes()] == []
    assert market.board("yards")[0]["url"] == shown
