"""A check says what is wrong, who is worst, and what will help."""

from crawl_assets.integrity.findings import Step
from crawl_assets.reasons import Reason
from crawl_assets.sources.health import source_rows
from crawl_assets.sources.troubles import CAUSES, by_cause
from tests.integrity.records import DAY


def test_every_reason_has_a_remedy():
    assert set(Reason) <= CAUSES.keys()


def test_a_dealer_that_answers_503_is_named_before_its_deadline_and_no_rotation_is_advised(records):
    for key in ("down", "unread"):
        records.source(key)
        records.listing(key)
    records.crawl(0, "down", "unread")
    records.crawl(1, "unread", dark=["down"])
    assert records.finding("index_gone_dark", 2).summary.endswith("Each has had one such attempt: down.")
    records.crawl(13, "unread", dark=["down"])
    assert records.finding("index_gone_dark", 14).summary == (
        "1 of 2 sources had stock, and now fail or list none, but not yet for long enough to ring. Nearest "
        "the limit of 15 h is down, at 13.0 h (2 attempts since 2027-03-01 09:00 AWST: HTTP 503)."
    )
    stale = records.finding("page_freshness", 34)
    assert [stale.step_for(key) for key in stale.offenders] == [Step("explain", "down"), Step("rotation")]
    assert stale.remedies[0].startswith("1 source: The site's server is failing.")
    assert "run the rotation job" in stale.remedies[1]
    assert "yardwatch" not in " ".join(stale.remedies)


def test_a_new_outage_leads_and_then_the_largest(sqlite_records):
    records = sqlite_records
    for key, cars, fails_at in (("a-small", 1, 1), ("b-large", 3, 1), ("z-new", 2, 5 * DAY)):
        records.source(key)
        for _ in range(cars):
            records.listing(key)
        records.attempt(key, 0, cars=cars)
        for at in (fails_at, 5 * DAY + 12):
            records.attempt(key, at, "failed", 0, reason="robots" if key == "z-new" else "blocked")
    records.source("a-new")
    assert records.offenders("index_gone_dark", 6 * DAY) == ["z-new", "b-large", "a-small"]
    with records.database.read() as connection:
        rows = source_rows(connection, worst_first=True)
    assert [row["key"] for row in rows] == ["z-new", "b-large", "a-small", "a-new"]
    assert [(each["reason"], each["sources"], each["cars"]) for each in by_cause(rows)] == [
        ("blocked", 2, 4),
        ("robots", 1, 2),
    ]
