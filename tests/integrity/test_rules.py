from crawl_assets.boards.catalogue import BOARD_NAMES
from crawl_assets.integrity.rules import RULES, evaluate
from tests.integrity.records import DAY, hour


def test_an_empty_installation_passes_every_rule(records):
    findings = evaluate(records.database, records.at(100 * DAY))
    assert [finding.passed for finding in findings] == [True] * 14
    assert [finding.rule for finding in findings] == [rule.name for rule in RULES]


def test_a_cut_queue_names_the_missing_and_calls_no_yard_dark(records):
    for key in ("walked", "deferred", "visited-only", "dropped"):
        records.source(key)
        records.attempt(key, 0)
    records.source("feed", kind="feed")
    records.source("off", enabled=False)
    records.source("added-since", at=12.5)
    done = records.deep_pass(12)
    records.attempt("walked", 12, "failed", in_pass=done)
    records.visit("deferred", done, "0 of 81 pages")
    records.visit("visited-only", done, None)
    records.deep_pass(24, finished=False)
    assert records.offenders("queue_complete", 40) == ["dropped", "visited-only"]
    assert records.offenders("index_gone_dark", 40) == []


def test_a_feed_with_a_url_is_held_to_the_crawls_deadlines(records):
    records.source("fetched", kind="feed", url="https://feeds.example/stock.csv")
    records.source("by-hand", kind="feed")
    records.deep_pass(1)
    assert [records.offenders(rule, 15.1) for rule in ("never_crawled", "queue_complete")] == [
        ["fetched"]
    ] * 2
    for key in ("fetched", "by-hand"):
        records.listing(key)
        for at, cars in ((0, 81), (1, 0), (2, 0)):
            records.attempt(key, at, cars=cars)
    rules = ("crawl_freshness", "index_gone_dark", "page_freshness")
    assert [records.offenders(rule, 40) for rule in rules] == [["fetched"], ["fetched"], []]


def test_walks_by_rotations_do_not_hide_that_the_deep_pass_has_stopped(records):
    records.source("yard")
    records.deep_pass(0)
    records.attempt("yard", 14)
    assert records.finding("pass_freshness", 15.9).passed
    assert [records.offenders(rule, 16.1) for rule in ("pass_freshness", "crawl_freshness")] == [["deep"], []]


def test_an_operators_schedule_moves_the_rules_deadline(sqlite_records):
    sqlite_records.configure(timing=(("YARDWATCH_DEEP_SCHEDULE", "0 10,22 * * 1-5"),))
    sqlite_records.source("yard")
    sqlite_records.attempt("yard", 0)
    monday, late = (sqlite_records.finding("crawl_freshness", at) for at in (62, 63.5))
    assert (monday.passed, monday.headroom_hours, monday.advice) == (True, 1, None)
    assert (late.offenders, late.deadline, late.worst_age_hours) == (["yard"], "2 d 12 h + 3 h", 63.5)
    assert (late.headroom_hours, late.advice) == (-0.5, "yardwatch run deep")


def test_a_failed_sync_has_until_the_next_pass_to_heal(records):
    records.configure(postgrest_url="http://127.0.0.1/dealers")
    for at, whole in [(0, False), (12, True), (24, False), (36, False)]:
        records.add("source_syncs", at=hour(at), whole=whole, note="The server answered 500.")
    assert records.finding("source_sync", 38.9).passed
    assert "answered 500" in records.finding("source_sync", 39.1).summary
    assert not records.finding("source_sync", 39.1).passed
    records.configure(postgrest_url=None)
    assert records.finding("source_sync", 39.1).passed


def test_a_new_source_is_not_late_until_a_deadline_has_passed(records):
    for key in ("new", "failing"):
        records.source(key)
    records.source("feed", kind="feed")
    records.attempt("failing", 1, "failed")
    assert records.offenders("never_crawled", 14.9) == []
    assert records.offenders("never_crawled", 15.1) == ["new"]


def test_a_source_attempted_on_time_is_fresh(records):
    records.source("yard")
    records.attempt("yard", 0)
    records.attempt("yard", 12, "failed")
    quiet, loud = records.finding("crawl_freshness", 26), records.finding("crawl_freshness", 27.1)
    assert (quiet.passed, quiet.deadline, round(quiet.headroom_hours)) == (True, "12 h + 3 h", 1)
    assert loud.offenders == ["yard"]


def test_a_host_that_asked_us_to_wait_is_not_late_for_it(records):
    for key in ("new", "old"):
        records.source(key)
        records.add("host_waits", host=f"{key}.example:443", not_before=hour(48))
    records.attempt("old", 0)
    rules = ("never_crawled", "crawl_freshness")
    assert [records.offenders(rule, 62.9) for rule in rules] == [[], []]
    assert [records.offenders(rule, 63.1) for rule in rules] == [["new"], ["old"]]


def test_a_yard_is_dark_only_when_it_had_stock_and_keeps_failing(records):
    histories = {
        "dark": [("complete", 81), ("failed", 0), ("complete", 0)],
        "failed-once": [("complete", 81), ("failed", 0)],
        "back": [("complete", 81), ("failed", 0), ("failed", 0), ("partial", 12)],
        "never-had-stock": [("complete", 0), ("failed", 0), ("failed", 0)],
    }
    for key, history in histories.items():
        records.source(key)
        if key != "never-had-stock":
            records.listing(key)
        for number, (outcome, cars) in enumerate(history):
            records.attempt(key, 12 * number, outcome, cars)
    assert records.offenders("index_gone_dark", 26.9) == []
    assert records.offenders("index_gone_dark", 27.1) == ["dark"]


def test_a_delisting_has_a_pass_and_some_slack_to_be_corroborated(records):
    records.source("yard")
    unfiled, again, filed = (records.listing("yard", status="delisted") for _ in range(3))
    relisted, merged = records.listing("yard"), records.listing("yard", status="delisted", merged_into=filed)
    records.delisting("yard", again, 0, corroborated=True)
    for url in (unfiled, again, filed, relisted, merged):
        records.delisting("yard", url, 1)
    records.delisting("yard", filed, 2, corroborated=True)
    assert records.offenders("partial_runs", 15.9) == []
    assert records.offenders("partial_runs", 16.1) == [unfiled, again]


def test_listings_waiting_for_the_next_lapse_are_not_stale(records):
    records.source("market", kind="marketplace")
    records.source("yard")
    waiting = [records.listing("market", seen=n / 16) for n in range(77)]
    records.listing("market", status="lapsed")
    records.listing("market", merged_into=waiting[0])
    records.listing("market", seen=10 * DAY)
    records.listing("yard")
    assert records.offenders("marketplace_freshness", 14.2 * DAY) == []
    assert sorted(records.offenders("marketplace_freshness", 15.3 * DAY)) == sorted(waiting)


def test_a_dealers_page_is_late_after_a_day_and_its_slack(records):
    for key in ("unread", "held", "looks-gone", "sold"):
        records.source(key)
    records.source("market", kind="marketplace")
    records.listing("unread", last_seen=hour(29))
    records.listing("unread", seen=29)
    records.listing("held", gone_since=hour(0), held_since=hour(0))
    records.listing("looks-gone", gone_since=hour(20), gone_read_at=hour(20))
    records.listing("sold", status="delisted")
    records.listing("market")
    assert records.offenders("page_freshness", 29.9) == []
    assert records.offenders("page_freshness", 30.1) == ["unread"]
    assert records.finding("page_freshness", 30.1).notes["unread"].startswith("1 of 2 pages")


def test_a_board_refreshed_on_time_is_not_stale(records):
    records.source("yard")
    assert records.offenders("board_freshness", 14.9) == []
    assert records.offenders("board_freshness", 15.1) == sorted(BOARD_NAMES)
    records.publish(20)
    assert records.offenders("board_freshness", 32.23) == []
    records.publish(32, set(BOARD_NAMES) - {"market"})
    assert records.offenders("board_freshness", 35.1) == ["market"]


def test_a_hold_may_wait_for_the_pass_that_settles_it(records):
    for key, kind, status in [
        ("feed", "feed", "live"),
        ("old", "dealer", "lapsed"),
        ("done", "dealer", "delisted"),
    ]:
        records.source(key, kind=kind)
        records.listing(key, status=status, held_since=hour(1), hold_reason="12 of 20 look gone")
    assert records.offenders("mass_delisting", 21.9) == []
    assert records.offenders("mass_delisting", 22.1) == ["feed", "old"]


def test_a_disabled_source_raises_nothing_and_gets_new_deadlines_when_enabled(records):
    for key, kind in (("yard", "dealer"), ("market", "marketplace")):
        records.source(key, kind=kind)
        records.listing(key)
        records.listing(key, held_since=hour(0))
        records.delisting(key, records.listing(key, status="delisted"), 0)
        for at, cars in enumerate((81, 0, 0)):
            records.attempt(key, at, cars=cars)
    records.deep_pass(12)
    records.publish(20 * DAY)

    def failing(**change):
        for key in ("yard", "market"):
            records.change_source(key, **change)
        return [
            each.rule for each in evaluate(records.database, records.at(20 * DAY + 14)) if not each.passed
        ]

    assert len(failing(enabled=True)) == 8
    assert failing(enabled=False) == []
    assert failing(enabled=True, enabled_at=hour(20 * DAY)) == []


def test_a_dealer_too_large_to_read_in_a_day_has_as_long_as_politeness_needs(sqlite_records):
    records = sqlite_records
    for key, delay in (("slow", 60), ("brisk", 1)):
        records.source(key, crawl_delay=delay)
        for _ in range(850):
            records.listing(key)
    assert records.offenders("page_freshness", 30.1) == ["brisk"]
    assert records.offenders("page_freshness", 51) == ["brisk"]
    assert "politeness allows it 21 h 20 min more" in records.finding("page_freshness", 52).notes["slow"]


def test_a_pass_with_the_clock_30_days_ahead_raises_nothing_and_blinds_no_rule(records):
    records.source("yard")
    records.listing("yard")
    records.crawl(0, "yard")
    ahead = 12 + 30 * DAY
    records.crawl(ahead, "yard")
    records.read_pages("yard", ahead)
    records.publish(ahead)
    records.source("added-since", 13, kind="feed", url="https://feeds.example/stock.csv")
    records.attempt("added-since", 40)

    def failing(at):
        return {each.rule for each in evaluate(records.database, records.at(at)) if not each.passed}

    assert failing(26.9) == set()
    assert failing(42.1) == {"crawl_freshness", "pass_freshness", "page_freshness", "board_freshness"}


def test_a_crawl_keeps_the_delay_that_page_freshness_goes_by(watch):
    dealer = watch.dealer(1)
    dealer.site.routes["/robots.txt"] = f"User-agent: *\nCrawl-delay: 0.01\nSitemap: {dealer.url}/sitemap.xml"
    watch.deep()
    assert [row.crawl_delay for row in watch.rows("sources")] == [0.01]
