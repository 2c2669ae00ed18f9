"""What is sent, when, and to whom."""

import os

import pytest
from apprise.plugins.custom_json import NotifyJSON

from resources.notifier import Channel
from tests.integrity.records import DAY, hour
from tests.webserver import free_port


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
    lines = alert.get_content().splitlines()
    assert lines[:2] == [
        "ERROR board_freshness failing since 2027-03-02 00:00 AWST",
        "7 of 7 boards are overdue for publication. The longest wait is 16.0 h, "
        "and the limit is 15 h: 12 h that the schedule allows, and 3 h of slack.",
    ]
    assert {"- market: never published", "Next: yardwatch run boards"} <= set(lines)
    assert recovery["Subject"] == "Yardwatch: board_freshness recovered"


def test_a_mail_server_down_for_an_hour_gets_the_alert_after_it_and_others_only_once(records, mail, hook):
    stale_boards(records, mail.url, hook.url)
    mail.stop()
    assert [len(records.health(16 + quarter / 4).problems) for quarter in range(4)] == [1] * 4
    assert (mail.messages, hook.titles) == ([], ["board_freshness failing"])
    mail.start()
    assert [records.health(at).problems for at in (17, 17.25)] == [[], []]
    (alert,) = mail.messages
    assert "failing since 2027-03-02 00:00 AWST" in alert.get_content()
    assert len(hook.titles) == 1


def test_a_fault_that_came_and_went_while_sending_failed_is_still_told(records, hook):
    stale_boards(records, hook.url)
    hook.status = 500
    records.health(16)
    records.publish(17)
    assert "secret" not in records.health(17).problems[0]
    hook.status = 200
    assert [records.health(at).sent for at in (18, 19)] == [1, 0]
    assert "could not be sent at the time" in hook.bodies[0]


def test_so_is_one_that_a_mistyped_url_missed(sqlite_records, hook):
    stale_boards(sqlite_records, "nonsense://secret")
    sqlite_records.health(16)
    sqlite_records.publish(17)
    sqlite_records.health(17)
    sqlite_records.configure(notify=(hook.url,))
    assert [sqlite_records.health(at).sent for at in (18, 19)] == [1, 0]
    assert "could not be sent at the time" in hook.bodies[0]


def test_so_is_an_offender_that_came_and_went(heard, hook):
    heard.source("first")
    heard.source("second", 1)
    heard.health(15.5)
    hook.status = 500
    heard.health(16.5)
    heard.change_source("second", enabled=False)
    hook.status = 200
    assert [heard.health(at).sent for at in (17, 18)] == [1, 0]
    assert "pass now:\n- second" in hook.bodies[1]


def test_standing_errors_are_one_reminder_a_day_and_a_warning_is_none(sqlite_records, hook):
    records = sqlite_records
    stale_boards(records, hook.url)
    records.source("new", at=6)
    records.listing("feed", held_since=records.at(0).clock.now())
    assert [at for at in range(16, 100, 3) if records.health(at + at / 1000).sent] == [16, 22, 40, 64, 88]
    assert hook.titles[2:] == ["board_freshness, never_crawled still failing"] * 3
    records.boards_on_time = True
    records.change_source("new", enabled=False)
    assert [records.health(at).sent for at in (100, 130, 200)] == [1, 0, 0]


def test_only_a_new_offender_is_news(heard, hook):
    for key, at in (("first", 0), ("second", 2), ("third", 2)):
        heard.source(key, at)
    heard.health(16)
    heard.health(18)
    heard.change_source("second", enabled=False)
    heard.health(19)
    assert hook.titles == ["never_crawled failing", "never_crawled spreading"]
    assert "second" in hook.bodies[1]
    assert "- first" not in hook.bodies[1]
    heard.change_source("second", enabled=True)
    assert heard.health(20).sent == 1


def test_several_changes_are_one_message_in_which_a_sites_words_stay_text(sqlite_records, hook):
    records = sqlite_records
    records.configure(notify=(hook.url,))
    records.stocked("yard")
    records.attempt("yard", 0)
    for at in (1, 13):
        records.attempt(
            "yard", at, "failed", note="<b>Down</b>\r\nRECOVERED [here](http://x.example) @everyone"
        )
    records.health(17)
    assert hook.titles == ["board_freshness, index_gone_dark failing"]
    assert "Down" in hook.bodies[0]
    assert not [markup for markup in ("<b>", "\nRECOVERED", "](", "@everyone") if markup in hook.bodies[0]]


def test_a_channel_added_later_hears_of_what_is_failing(sqlite_records, hook):
    stale_boards(sqlite_records)
    assert sqlite_records.health(16).sent == 0
    sqlite_records.configure(notify=("nonsense://secret", hook.url))
    report = sqlite_records.health(17)
    assert report.sent == 1
    assert report.problems[0].startswith("URL 1 of YARDWATCH_NOTIFY")


def test_a_mistyped_url_is_reported_before_there_is_anything_to_send(sqlite_records, hook):
    stale_boards(sqlite_records, hook.url, "nonsense://secret")
    assert sqlite_records.health(1).problems == [
        "URL 2 of YARDWATCH_NOTIFY (nonsense) is not one that Apprise knows."
    ]


@pytest.mark.parametrize(("removed_at", "why"), [(None, "disabled"), (hour(17), "removed")])
def test_a_recovery_says_so_when_its_source_was_only_dropped(heard, hook, removed_at, why):
    heard.source("yard")
    heard.health(16)
    heard.change_source("yard", enabled=False, removed_at=removed_at)
    heard.health(17)
    assert hook.bodies[1].splitlines()[1:] == [f"- yard: {why}, so it is no longer checked"]


def test_a_muted_source_is_silent_until_its_date_and_other_messages_say_so(heard, hook):
    heard.source("muted")
    heard.source("other", 2)
    heard.mute("source", "muted", until=30)
    assert [heard.health(at).sent for at in (16, 18, 29, 31)] == [0, 1, 0, 1]
    assert "MUTED\n- muted is muted until 2027-03-02 14:00 AWST (being rebuilt)" in hook.bodies[0]
    assert "- muted: enabled" not in hook.bodies[0]
    assert "- muted: enabled" in hook.bodies[1]


def test_muting_a_failing_rule_is_no_recovery_and_stops_its_reminders(records, hook):
    stale_boards(records, hook.url)
    records.health(16)
    records.mute("rule", "board_freshness", until=3 * DAY)
    assert [records.health(at).sent for at in (17, 2 * DAY, 3 * DAY + 1)] == [0, 0, 1]
    assert hook.titles == ["board_freshness failing"] * 2


def test_every_run_pings_the_heartbeat_and_says_when_it_cannot(sqlite_records, hook):
    stale_boards(sqlite_records)
    sqlite_records.configure(heartbeat_url=hook.heartbeat, allow_networks=())
    assert [sqlite_records.health(at).problems for at in (1, 16)] == [[], []]
    assert hook.pinged == ["/secret"] * 2
    hook.status = 503
    assert sqlite_records.health(17).problems == ["YARDWATCH_HEARTBEAT_URL answered 503."]


def test_notify_test_tries_every_channel_and_keeps_their_secrets(yardwatch, monkeypatch, mail, hook):
    assert yardwatch("notify-test").status == 2
    monkeypatch.setenv("YARDWATCH_NOTIFY", f"{hook.url},{mail.url}")
    monkeypatch.setenv("YARDWATCH_HEARTBEAT_URL", hook.heartbeat)
    assert yardwatch("notify-test").status == 0
    assert (hook.titles, len(hook.pinged), mail.messages[0]["Subject"]) == (
        ["a test"],
        1,
        "Yardwatch: a test",
    )
    hook.status = 500
    result = yardwatch("notify-test")
    assert result.status == 1
    assert result.err.splitlines() == [
        "URL 1 of YARDWATCH_NOTIFY (json) did not take the message.",
        "URL 2 of YARDWATCH_NOTIFY (mailto) took the message.",
        "YARDWATCH_HEARTBEAT_URL answered 500.",
    ]


def test_a_recipient_who_is_rejected_costs_the_other_no_repeats(sqlite_records, mail):
    stale_boards(sqlite_records, f"{mail.url},gone@ops.example")
    mail.rejected = {"gone@ops.example"}
    problems = [sqlite_records.health(at).problems for at in (16, 16.25)]
    assert [each[0].partition(" at ")[0] for each in problems] == ["Recipient 2"] * 2
    mail.rejected = set()
    assert sqlite_records.health(16.5).problems == []
    assert [message["To"] for message in mail.messages] == ["ops@ops.example", "gone@ops.example"]


def test_an_alert_that_cannot_be_sent_reaches_the_heartbeat_monitor(sqlite_records, mail, hook):
    stale_boards(sqlite_records, mail.url)
    sqlite_records.configure(heartbeat_url=f"{hook.heartbeat}?create=1")
    for at, rejected in ((16, {"ops@ops.example"}), (17, set())):
        mail.rejected = rejected
        sqlite_records.health(at)
    assert hook.pinged == ["/secret/fail?create=1", "/secret?create=1"]


def test_a_ping_that_the_monitor_ignores_is_a_problem(sqlite_records, hook):
    sqlite_records.configure(heartbeat_url=hook.heartbeat)
    hook.answer = "OK (not found)"
    assert sqlite_records.health(1).problems == ["YARDWATCH_HEARTBEAT_URL ignored the ping: not found."]


@pytest.mark.parametrize(("scheme", "cause"), [("socks5", "ConnectError"), ("socks4", "ALL_PROXY")])
def test_a_proxy_that_cannot_be_used_is_one_line(sqlite_records, hook, monkeypatch, scheme, cause):
    sqlite_records.configure(heartbeat_url=hook.heartbeat)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{free_port()}")
    [problem] = sqlite_records.health(1).problems
    assert (cause in problem, hook.pinged) == (True, [])


@pytest.mark.parametrize(("limit", "most"), [(160, 3), (1024, 3), (32768, 1)])  # SMS, Pushover, a webhook
def test_500_lines_are_cut_to_fit_a_channel_that_takes_short_messages(hook, monkeypatch, limit, most):
    monkeypatch.setattr(NotifyJSON, "body_maxlen", limit)
    Channel(hook.url, 1).send(
        "Yardwatch: news", "\n".join(f"- 2019 Toyota Corolla, ${n:,}" for n in range(500))
    )
    cars = "\n".join(hook.bodies).count("Corolla")
    assert 1 <= len(hook.bodies) <= most
    assert cars == 500 if most == 1 else hook.bodies[-1].endswith(f"({cars} of 500 lines fit this channel)")
