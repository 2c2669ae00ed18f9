"""Our own exports, imported into an empty installation, give the same boards."""

import os
from datetime import timedelta
from unittest.mock import patch

import pytest

from crawl_assets.boards.catalogue import BOARD_NAMES
from crawl_assets.cli.main import run
from crawl_assets.store.opening import open_store
from resources.settings import Settings
from tests.dealers import Watch, advert

FORMATS = ("csv", "jsonl", "parquet")


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """Three weeks in which most things happen to two yards and a feed."""
    folder = tmp_path_factory.mktemp("exported")
    own = {"HOME": str(folder / "home"), "ALLOW_NETWORKS": "127.0.0.1/32", "HOST_DELAY": "0"}
    with patch.dict(os.environ, {f"YARDWATCH_{name}": value for name, value in own.items()}):
        settings = Settings.from_env()
        with pytest.MonkeyPatch.context() as patches, open_store(settings) as store:
            with Watch(settings, store, patches) as watch:
                watch.wait(days=-21)
                live_three_weeks(watch, folder)
            for what in ("listings", "events", "prices"):
                for form in FORMATS:
                    assert run(["export", what, "--output", str(folder / f"{what}.{form}")]) == 0
            assert run(["export", "sources", "--output", str(folder / "sources.csv")]) == 0
    return folder


def live_three_weeks(watch, folder):
    north, south = watch.dealer(9), watch.dealer([advert(0), advert(1, vin=None), advert(20), advert(21)])
    feed = folder / "feed.csv"
    feed.write_text(
        "stock,year,make,model,price,type\nA1,2020,Kia,Rio,15990,\nA2,2018,Jayco,Swan,30000,caravan"
    )
    assert run(["listings", "import", str(feed), "--source", "auction"]) == 0
    days = {
        0: lambda: None,
        8: lambda: (north.add(advert(30)), north.edit(2, price=None), north.edit(3, price=2_003)),
        15: lambda: (north.edit(1, price=19_000), north.edit(3, price=19_500), north.remove(4)),
        18: lambda: (
            north.add(advert(31)),
            north.index.remove(north.path(7)),
            north.remove(5),
            north.add(advert(5), "/used-cars/moved-7005"),
        ),
        20: lambda: (north.edit(1, price=18_000), north.remove(30), north.remove(6, stays_in_index=True)),
        21: lambda: (north.add(advert(4)), south.edit(20, basis="drive away", price=21_000)),
    }
    for day, happen in days.items():
        watch.wait(seconds=(timedelta(days=day - 21, hours=-1) - watch.settings.clock_offset).total_seconds())
        happen()
        watch.deep(reread=True), watch.lapse()


def shown(history, monkeypatch, home):
    monkeypatch.setenv("YARDWATCH_HOME", str(home))
    rows = {name: history.export("board", name) for name in BOARD_NAMES}
    for yard in rows["yards"]:
        del yard["last_outcome"]  # which tells of this installation's own crawl
    return rows | {what: history.export(what) for what in ("listings", "prices")}


@pytest.mark.parametrize(
    "commands",
    [
        *(f"listings.{form} events.{form}" for form in FORMATS),
        "listings.csv; events.parquet",
        "events.jsonl; listings.jsonl; prices.jsonl",
    ],
)
def test_listings_and_events_give_the_same_boards(
    exported, history, yardwatch, monkeypatch, tmp_path, commands
):
    assert yardwatch("sources", "import", exported / "sources.csv").status == 0
    for files in commands.split(";"):
        result = yardwatch("history", "import", *(exported / name for name in files.split()))
        assert (result.status, result.err.count("\n")) == (0, 1), result.err
    copy, original = (shown(history, monkeypatch, folder / "home") for folder in (tmp_path, exported))
    assert all(original[name] for name in original if name != "best_value")
    for name, rows in original.items():
        for row, copied in zip(rows, copy[name], strict=True):
            assert copied == row, name


def test_listings_and_prices_give_the_same_cuts_and_ends(exported, history, yardwatch, monkeypatch, tmp_path):
    assert yardwatch("history", "import", exported / "listings.csv", exported / "prices.csv").status == 0
    copy, original = (shown(history, monkeypatch, folder / "home") for folder in (tmp_path, exported))
    assert copy["prices"] == original["prices"]
    assert [each["drop"] for each in copy["price_drops"]] == [
        each["drop"] for each in original["price_drops"]
    ]


def test_an_installation_learns_nothing_from_its_own_exports(exported, yardwatch, monkeypatch):
    monkeypatch.setenv("YARDWATCH_HOME", str(exported / "home"))
    files = (exported / f"{what}.csv" for what in ("listings", "events", "prices"))
    assert "nothing new" in yardwatch("history", "import", *files).err
