import signal
import subprocess
import sys
from dataclasses import replace

import pytest
from dagster import TableMetadataValue
from lxml import etree

from crawl_assets.boards.snapshot import take_snapshot
from crawl_assets.boards.watches import sending
from crawl_assets.boards.watches.news import record_news
from crawl_assets.defs.assets.boards import BOARD_KEYS
from crawl_assets.defs.instance import dagster_instance
from crawl_assets.store.tables import listings, sources
from tests.integrity.channels import Mailbox
from tests.webserver import Response, serving

KILLED_WHILE_SENDING = """
import os, signal
from crawl_assets.boards.publishing import publish
from crawl_assets.boards.watches.sending import send_news
from crawl_assets.store.opening import open_store
from resources.notifier import Channel
from resources.settings import Settings

Channel.send = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
database = open_store(Settings.from_env())
publish(database, Settings.from_env(), ["yards"])
send_news(database, Settings.from_env())
"""
WANTED = {"transmission": "Automatic", "drivetrain": "4WD", "location": "Cannington WA 6107"}
HILUX = "--model hilux --drive 4x4 --gearbox auto --min-year 2016 --max-price 45000 --state wa"


@pytest.fixture
def mail(monkeypatch):
    mailbox = Mailbox()
    mailbox.start()
    monkeypatch.setenv("YARDWATCH_NOTIFY", mailbox.url)
    yield mailbox
    mailbox.stop()


def bodies(mail):
    """Of the messages since this was last asked."""
    texts = [message.get_body(("plain",)).get_content() for message in mail.messages]
    mail.messages.clear()
    return [text.splitlines() for text in texts]


def refresh(market, *urls):
    record_news(market.database, take_snapshot(market.database, market.now))
    return sending.send_news(market.database, replace(market.settings, notify=urls))


def change(market, name, **fields):
    with market.database.write() as connection:
        connection.execute(listings.update().where(listings.c.id == name), fields)


def cut(market, name, before, after):
    change(market, name, price=after)
    market.repriced(name, 0, before, after)


def test_each_match_drop_and_exit_is_told_once(either_market, yardwatch, mail):
    market = either_market
    yardwatch("watch", "add", "Ute", *HILUX.split())
    market.car("wanted", **WANTED, price=44_000)
    market.car("dear", **WANTED, price=46_000, variant="SR5")
    for miss in ({"year": 2015}, {"price": 1}, {"price": None}, {"currency": "GBP"}, {"location": None}):
        market.car(**WANTED | miss)
    refresh(market, mail.url)
    assert bodies(mail) == [
        [
            "Ute: 1 new match",
            "- 2019 Toyota HiLux Sport · $44,000 · 80,000 km · North, Cannington, WA · https://north.example/wanted",
        ]
    ]
    cut(market, "wanted", 44_000, 43_000)
    cut(market, "dear", 46_000, 45_000)
    refresh(market, mail.url)
    assert mail.messages[0]["Subject"] == "Yardwatch: 1 new match, 1 price drop"
    [lines] = bodies(mail)
    assert ("SR5 · $45,000" in lines[1], "$43,000 · was $44,000" in lines[4]) == (True, True)
    change(market, "wanted", status="delisted", ended_at=market.now)
    market.event("wanted", "delisted", 0, evidence="404 Not Found")
    change(market, "dear", status="lapsed", ended_at=market.now)
    for _ in range(2):
        refresh(market, mail.url)
    assert bodies(mail) == [
        [
            "Ute: 2 exits",
            "- 2019 Toyota HiLux SR5 · 80,000 km · North: we lost sight of it, "
            "which is not evidence of a sale",
            "- 2019 Toyota HiLux Sport · 80,000 km · North: its page was taken down",
        ]
    ]


def test_a_second_listing_a_move_or_another_basis_is_no_news(market, yardwatch, mail):
    yardwatch("watch", "add", "--make", "Toyota")
    for name in ("linked", "merged", "rebased"):
        market.car(name)
    refresh(market, mail.url)
    assert len(bodies(mail)) == 1
    change(market, "linked", vehicle_id="by its vin")
    market.car(vehicle_id="by its vin", source="south", price=29_000)
    change(market, "merged", merged_into=market.car())
    change(market, "rebased", price=28_000, price_basis="excl_charges")
    refresh(market, mail.url)
    assert bodies(mail) == []


@pytest.mark.parametrize(
    ("days_unseen", "told"), [(21, []), (14.2, ["Yardwatch: 1 exit", "Yardwatch: 1 car back in sight"])]
)
def test_a_car_that_lapsed_is_never_new_and_is_no_news_if_we_were_offline(
    market, yardwatch, mail, days_unseen, told
):
    yardwatch("watch", "add", "--make", "Toyota")
    market.car("old")
    lapsed = {"status": "lapsed", "ended_at": market.now, "last_seen": market.ago(days_unseen)}
    for fields in (
        {"status": "live"},
        lapsed,
        lapsed,
        {"status": "live", "ended_at": None, "last_seen": market.now},
    ):
        change(market, "old", **fields)
        refresh(market, mail.url)
    assert [message["Subject"] for message in mail.messages] == ["Yardwatch: 1 new match", *told]


def test_a_car_leaves_after_two_days_in_doubt(market, yardwatch, mail):
    yardwatch("watch", "add", "--make", "Toyota")
    market.car("doubted")
    for days in (1.9, 2.1, 2.6):
        change(market, "doubted", doubt="its index lacks it", doubt_since=market.ago(days))
        refresh(market, mail.url)
    assert [lines[1].rpartition(": ")[2] for lines in bodies(mail)[1:]] == ["in doubt (its index lacks it)"]


def test_a_car_is_found_under_every_yard_that_lists_it(market, yardwatch):
    market.car(vehicle_id="v")
    market.car(vehicle_id="v", source="south", price=31_000)
    assert "1 car matches" in yardwatch("watch", "add", "--yard", "South", "--max-price", "30k").err


def test_each_destination_gets_its_own_news_alone_and_stays_a_secret(either_market, yardwatch, mail):
    market = either_market
    market.cars([{"make": make} for make in ("Toyota", "Ford", "Kia")])
    with serving() as hook:
        hook.routes |= {"/hunter2": Response(200), "/hunter3": Response(500)}
        said = yardwatch("watch", "add", "Mine", "--make", "Toyota").err
        for make, path in (("Ford", "hunter2"), ("Kia", "hunter3")):
            said += yardwatch(
                "watch", "add", "--make", make, "--to", f"json://127.0.0.1:{hook.port}/{path}"
            ).err
        said += yardwatch("watch", "add", "--make", "MG", "--to", "hunter4").err
        said += yardwatch("run", "boards").err + yardwatch("watch", "list", "--format", "jsonl").out
        heard = {
            each.path: [make for make in ("Toyota", "Ford", "Kia") if make.encode() in each.body]
            for each in hook.requests
        }
    assert heard == {"/hunter2": ["Ford"], "/hunter3": ["Kia"]}
    assert [[line[:13] for line in lines] for lines in bodies(mail)] == [["Mine: 1 new m", "- 2019 Toyota"]]
    site = b"".join(path.read_bytes() for path in (market.settings.home / "site").glob("*.*"))
    assert ("watch 'Kia' failed" in said, "hunter" in said, b"hunter" in site) == (True, False, False)


def test_a_feed_is_published_only_if_asked_for_and_keeps_its_entries(market, yardwatch):
    yardwatch("watch", "add", "Private", "--make", "Toyota")
    yardwatch("watch", "add", "<Utes>", "--make", "Toyota", "--feed")
    market.car("first", variant="<b>SR5</b>")
    yardwatch("run", "boards")
    cut(market, "first", 30_000, 28_000)
    yardwatch("run", "boards")
    [file] = (market.settings.home / "site" / "feeds").iterdir()
    assert yardwatch("watch", "list", "--format", "jsonl").rows[0]["feed"] == f"feeds/{file.name}"
    entries = etree.parse(file).findall("{*}entry")
    assert [each.findtext("{*}title").split(" · ")[:2] for each in entries] == [
        ["Price drop: 2019 Toyota HiLux <b>SR5</b>", "$28,000"],
        ["New match: 2019 Toyota HiLux <b>SR5</b>", "$30,000"],
    ]
    assert {each.find("{*}link").get("href") for each in entries} == {"https://north.example/first"}


def test_a_disabled_sources_cars_leave_and_are_not_called_gone(market, yardwatch, mail):
    yardwatch("watch", "add", "--make", "Toyota")
    market.car()
    refresh(market, mail.url)
    with market.database.write() as connection:
        connection.execute(sources.update(), {"enabled": False})
    refresh(market, mail.url)
    assert bodies(mail)[1][1].endswith("no longer followed at any enabled source")


def test_a_channel_that_was_down_hears_it_all_later_and_no_other_hears_it_twice(
    either_market, yardwatch, mail
):
    market = either_market
    yardwatch("watch", "add", "--make", "Toyota")
    with serving() as hook:
        both = (f"json://127.0.0.1:{hook.port}/", mail.url)
        hook.otherwise = Response(500)
        market.car("brief")
        assert "URL 1 of YARDWATCH_NOTIFY" in refresh(market, *both)[0]
        change(market, "brief", status="delisted", ended_at=market.now)
        refresh(market, *both)
        hook.otherwise = Response(200)
        hook.requests.clear()
        assert refresh(market, *both) == refresh(market, *both) == []
        [told] = hook.requests
    assert b"1 new match, 1 exit" in told.body
    assert [message["Subject"] for message in mail.messages] == [
        "Yardwatch: 1 new match",
        "Yardwatch: 1 exit",
    ]


def test_news_outlives_a_crash_and_is_told_once(market, yardwatch, mail):
    yardwatch("watch", "add", "--make", "Toyota")
    market.car()
    assert (
        subprocess.run([sys.executable, "-c", KILLED_WHILE_SENDING], check=False).returncode
        == -signal.SIGKILL
    )
    for _ in range(2):
        refresh(market, mail.url)
    assert [len(lines) for lines in bodies(mail)] == [2]


def test_a_long_list_says_how_much_of_it_is_shown(market, yardwatch, mail):
    yardwatch("watch", "add", "--make", "Toyota")
    market.cars([{"odometer_km": None}] * 501)
    refresh(market, mail.url)
    assert bodies(mail)[-1][-1] == "(500 of 501 shown. On the site: search.html?make=Toyota)"


def test_the_job_sends_a_dealers_markup_as_text_and_outlasts_a_failed_send(
    market, yardwatch, mail, monkeypatch
):
    monkeypatch.setenv("YARDWATCH_NOTIFY", f"nonsense://x {mail.url}")
    yardwatch("watch", "add", "--make", "Toyota")
    market.car(variant="<script>alert(1)</script>\n[x](javascript:1)", url="javascript:alert(2)")
    result = yardwatch("run", "boards")
    assert (result.status, len(market.board("days_on_yard"))) == (0, 1)
    assert "URL 1 of YARDWATCH_NOTIFY" in result.err
    for part in mail.messages[0].walk():
        if not part.is_multipart():
            assert "alert(1)" in part.get_content()
            assert not any(active in part.get_content() for active in ("<script", "](", "alert(2)"))

    with dagster_instance(market.settings) as instance:
        made = instance.get_latest_materialization_event(BOARD_KEYS["days_on_yard"]).asset_materialization
    preview = made.metadata["preview"]
    assert isinstance(preview, TableMetadataValue)  # whose cells the UI shows as text, unlike Markdown
    assert preview.records[0].data["url"] == "javascript:alert(2)"
