import json
import socket
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from aiosmtpd.controller import Controller

from tests.integrity.records import DAY, hour


class Mailbox:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"mailto://127.0.0.1:{self.port}?from=yardwatch@ops.example&to=ops@ops.example"
        self.messages, self._server = [], None

    def start(self):
        self._server = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="localhost")
        self._server.start()

    def stop(self):
        self._server.stop()

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


class Hook(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.pings += 1
        self.send_response(self.server.status)
        self.end_headers()

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.messages.append(message)
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def mail():
    mailbox = Mailbox()
    mailbox.start()
    yield mailbox
    mailbox.stop()


@pytest.fixture
def hook():
    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.status, server.pings, server.messages = 200, 0, []
        server.address = f"127.0.0.1:{server.server_port}/secret"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def titles(hook):
    return [message["title"].removeprefix("Yardwatch: ") for message in hook.messages]


def stale_boards(records, *channels):
    """From hour 15, board_freshness fails and nothing else does."""
    records.configure(notify=channels)
    records.source("feed", kind="feed")


def test_a_fault_is_mailed_once_and_so_is_its_recovery(records, mail):
    stale_boards(records, mail.url)
    assert [records.health(at).sent for at in (14, 16, 16.25, 39)] == [0, 1, 0, 0]
    records.publish(39)
    assert [records.health(39 + at).sent for at in (1, 2, 16)] == [1, 0, 1]
    alert, recovery, _ = mail.messages
    assert alert["Subject"] == "Yardwatch: board_freshness failing"
    assert alert.get_content_type() == "text/plain"
    assert "- market: never published" in alert.get_content()
    assert "Next: yardwatch run boards" in alert.get_content()
    assert recovery["Subject"] == "Yardwatch: board_freshness recovered"


def test_a_mail_server_that_is_down_gets_the_message_later_and_others_only_once(records, mail, hook):
    stale_boards(records, mail.url, f"json://{hook.address}")
    mail.stop()
    assert [len(records.health(at).problems) for at in (16, 16.5)] == [1, 1]
    mail.start()
    assert [records.health(at).problems for at in (17, 18)] == [[], []]
    assert (len(mail.messages), len(hook.messages)) == (1, 1)


def test_a_fault_that_came_and_went_while_sending_failed_is_still_told(records, hook):
    stale_boards(records, f"json://{hook.address}")
    hook.status = 500
    records.health(16)
    records.publish(17)
    assert "secret" not in records.health(17).problems[0]
    hook.status = 200
    assert [records.health(at).sent for at in (18, 19)] == [1, 0]
    assert "could not be sent at the time" in hook.messages[0]["message"]


def test_only_a_new_offender_is_news(records, hook):
    records.configure(notify=(f"json://{hook.address}",))
    for key, at in (("first", 0), ("second", 2), ("third", 2)):
        records.source(key, at)
    records.publish(10)
    records.health(16)
    records.health(18)
    records.change_source("second", enabled=False)
    records.health(19)
    assert titles(hook) == ["never_crawled failing", "never_crawled spreading"]
    assert "second" in hook.messages[1]["message"]
    assert "- first" not in hook.messages[1]["message"]
    records.change_source("second", enabled=True)
    assert records.health(20).sent == 1


def test_a_stopped_lapse_job_is_one_message_however_many_listings_follow(sqlite_records, hook):
    records = sqlite_records
    records.configure(notify=(f"json://{hook.address}",))
    records.source("market", kind="marketplace")
    for seen in [0] * 25 + [1, 2]:
        records.listing("market", seen)
    records.attempt("market", 15 * DAY)
    records.publish(15 * DAY)
    assert [records.health(15 * DAY + at).sent for at in (0.5, 1.5, 2.5)] == [1, 0, 0]
    assert hook.messages[0]["message"].count("/car/") == 20
    assert "20 of 25 shown" in hook.messages[0]["message"]


@pytest.mark.parametrize(("catches_up", "afterwards"), [(True, []), (False, ["page_freshness failing"])])
def test_a_stopped_crawler_is_one_alert_and_one_recovery(records, hook, catches_up, afterwards):
    records.configure(notify=(f"json://{hook.address}",))
    records.publish(100)
    for key, at in (("early", 0), ("late", 1.5)):
        records.source(key)
        records.attempt(key, at)
    records.listing("early")
    for at in (14, 15.25, 17, 31, 47):
        records.health(at)
    for key, at in (("early", 48), ("late", 49)):
        records.attempt(key, at)
        records.health(at + 0.25)
    if catches_up:
        records.change_source("early", enabled=False)
    records.health(55)
    assert titles(hook) == ["crawl_freshness failing", "crawl_freshness recovered", *afterwards]
    assert "The crawler stopped" in hook.messages[0]["message"]


def test_several_changes_are_one_message_in_which_a_sites_words_stay_text(sqlite_records, hook):
    records = sqlite_records
    records.configure(notify=(f"json://{hook.address}",))
    records.source("yard")
    records.attempt("yard", 0)
    for at in (1, 13):
        records.attempt(
            "yard", at, "failed", note="<b>Down</b>\r\nRECOVERED [here](http://x.example) @everyone"
        )
    records.health(17)
    assert titles(hook) == ["board_freshness, index_gone_dark failing"]
    body = hook.messages[0]["message"]
    assert "Down" in body
    assert not [markup for markup in ("<b>", "\nRECOVERED", "](", "@everyone") if markup in body]


def test_a_channel_added_later_hears_of_what_is_failing(sqlite_records, hook):
    stale_boards(sqlite_records)
    assert sqlite_records.health(16).sent == 0
    sqlite_records.configure(notify=("nonsense://secret", f"json://{hook.address}"))
    report = sqlite_records.health(17)
    assert report.sent == 1
    assert report.problems[0].startswith("URL 1 of YARDWATCH_NOTIFY")


def test_every_run_pings_the_heartbeat_and_says_when_it_cannot(sqlite_records, hook):
    sqlite_records.configure(heartbeat_url=f"http://{hook.address}", allow_networks=())
    sqlite_records.add("publications", board="market", at=hour(0), rows=0)
    assert [sqlite_records.health(at).problems for at in (1, 16)] == [[], []]
    assert hook.pings == 2
    hook.status = 503
    assert sqlite_records.health(17).problems == ["YARDWATCH_HEARTBEAT_URL answered 503."]
