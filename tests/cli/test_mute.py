import pytest

from tests.integrity.records import Records


@pytest.fixture(autouse=True)
def two_late_sources(store, settings, monkeypatch):
    """It is 2027-03-02 06:00 in Perth."""
    records = Records(store, settings)
    monkeypatch.setenv("YARDWATCH_CLOCK_OFFSET", str(records.at(22).clock_offset.total_seconds()))
    records.source("first")
    records.source("second")
    records.publish(20)


def never_crawled(yardwatch):
    result = yardwatch("check", "--format", "jsonl")
    (row,) = [row for row in result.rows if row["rule"] == "never_crawled"]
    return result.status, row["offenders"], row["muted"]


def test_a_muted_source_is_set_aside_in_plain_view(yardwatch):
    said = yardwatch("mute", "first", "--until", "2027-03-09", "--reason", "moving house").err
    assert said == "first is muted until 2027-03-09 00:00 AWST (moving house).\n"
    assert never_crawled(yardwatch) == (1, ["second"], ["first"])
    assert "first is muted until 2027-03-09 00:00 AWST (moving house)" in yardwatch("check").out
    assert yardwatch("mute", "--format", "jsonl").rows == [
        {"kind": "source", "name": "first", "until": "2027-03-09T00:00:00+08:00", "reason": "moving house"}
    ]


def test_a_muted_rule_does_not_fail_check_until_the_mute_is_lifted(yardwatch):
    assert "until 2027-03-03 18:00" in yardwatch("mute", "never_crawled", "--until", "1d12h").err
    assert never_crawled(yardwatch) == (0, [], ["first", "second"])
    assert ["never_crawled", "muted"] in [line.split()[:2] for line in yardwatch("check").out.splitlines()]
    assert yardwatch("mute", "never_crawled", "--lift").status == 0
    assert never_crawled(yardwatch) == (1, ["first", "second"], [])


@pytest.mark.parametrize(
    "arguments",
    [
        ["first"],
        ["--until", "3d"],
        ["third", "--until", "3d"],
        ["first", "--until", "2027-03-02"],
        ["first", "--until", "next week"],
        ["first", "--until", "2027-02-30"],
        ["first", "--until", "0001-01-01"],
        ["first", "--until", ""],
        ["first", "--until", "3d", "--lift"],
        ["first", "--until", "3d", "--reason", "two\nlines"],
        ["first", "--lift"],
    ],
)
def test_a_mistake_is_one_line_and_mutes_nothing(yardwatch, arguments):
    result = yardwatch("mute", *arguments)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert yardwatch("mute", "--format", "jsonl").rows == []
