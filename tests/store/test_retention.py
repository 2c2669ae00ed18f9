import random
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import func, select

from crawl_assets.integrity.rules import evaluate
from crawl_assets.listings.attempts import file_traversal, finish_pass, past_attempts, record_pass
from crawl_assets.model import Outcome, Traversal
from crawl_assets.sources.concerns import sources_status
from crawl_assets.store import tables
from crawl_assets.store.retention import forget_detail
from resources.clock import Clock
from tests.dealers import advert
from tests.store.history import every_row, live_a_little

KEPT = timedelta(days=30)
WALKS = {
    "stocked": Traversal(Outcome.COMPLETE, "sitemap", 9, 9),
    "empty": Traversal(Outcome.COMPLETE, "sitemap", 9, 0),
    "partial": Traversal(Outcome.PARTIAL, "sitemap", 4, 4),
    "failed": Traversal(Outcome.FAILED, "none", note="HTTP 503"),
}


def forget(watch):
    list(forget_detail(watch.database, watch.settings.clock.now() - KEPT))


def deep_pass(watch, walks, *, synced=True):
    """`walks` gives the kind of walk for each source's id."""
    watch.wait(days=5)
    now = watch.settings.clock.now()
    with watch.database.write() as connection:
        pass_id = record_pass(connection, "deep", now)
        for source, walk in walks.items():
            file_traversal(connection, source, pass_id, WALKS[walk], now)
            visit = {"pass_id": pass_id, "source_id": source, "pages_read": 1, "pages_left": 0}
            connection.execute(tables.visits.insert(), visit)
        finish_pass(connection, pass_id, now)
        connection.execute(
            tables.source_syncs.insert(), {"at": now, "whole": synced, "note": f"sync {pass_id}"}
        )
        connection.execute(tables.host_waits.insert(), {"host": f"host-{pass_id}:80", "not_before": now})


def sizes(watch):
    with watch.database.read() as connection:
        return {
            name: connection.scalar(select(func.count()).select_from(tables.metadata.tables[name]))
            for name in ("passes", "visits", "traversals", "source_syncs", "host_waits")
        }


def test_the_detail_of_passes_levels_off(either_watch):
    either_watch.add_source("acme", "http://127.0.0.1:9")
    counts = []
    for _ in range(2):
        for _ in range(12):
            deep_pass(either_watch, {1: "stocked"})
        forget(either_watch)
        counts.append(sizes(either_watch))
    assert counts == [{"passes": 8, "visits": 6, "traversals": 8, "source_syncs": 6, "host_waits": 6}] * 2


def test_no_rule_and_no_corroboration_can_tell_that_anything_was_forgotten(either_watch, monkeypatch):
    watch, luck = either_watch, random.Random(1)
    sources = range(1, 61)
    for source in sources:
        watch.add_source(f"yard-{source}", f"http://127.0.0.1:9/{source}")
    for source in sources[::2]:  # the others have never given a car
        times = dict.fromkeys(("first_seen", "last_seen", "last_read_at"), watch.settings.clock.now())
        names = dict.fromkeys(("id", "url", "vehicle_id"), str(source))
        car = {"source_id": source, "status": "live", "price": 9000, "odometer_km": 9, **names, **times}
        with watch.database.write() as connection:
            connection.execute(tables.listings.insert(), car)
    deep_pass(watch, dict.fromkeys(sources[::2], "stocked"))
    moods = dict.fromkeys(sources, "failed")
    for turn in range(20):
        moods = {
            each: luck.choice([*WALKS, None]) if luck.random() < 0.2 else moods[each] for each in sources
        }
        deep_pass(watch, {source: mood for source, mood in moods.items() if mood}, synced=turn < 5)

    def conclusions():
        settings = replace(watch.settings, postgrest_url="http://127.0.0.1:9/dealers")
        findings = [
            (each.rule, each.offenders, each.summary, each.notes)
            for each in evaluate(watch.database, settings)
        ]
        with watch.database.read() as connection:
            return (
                findings,
                [past_attempts(connection, each, now) for each in sources],
                sources_status(connection, now),
            )

    for days in (0, 100):  # and again after a stop that outlasts everything
        watch.wait(days=days)
        now = watch.settings.clock.now()
        with monkeypatch.context() as frozen:
            frozen.setattr(Clock, "now", lambda _, now=now: now)
            before, rows = conclusions(), sizes(watch)
            forget(watch)
            assert conclusions() == before
        assert sizes(watch)["traversals"] < rows["traversals"]
    assert {"index_gone_dark", "source_coverage", "source_sync", "queue_complete"} <= {
        each[0] for each in before[0] if each[1]
    }


def test_listings_events_and_the_evidence_for_a_sale_are_kept_for_good(either_watch, yardwatch):
    dealer = live_a_little(either_watch)
    for _ in range(3):
        either_watch.wait(days=200)
        either_watch.deep()
    before, story = every_row(either_watch.database), yardwatch("explain", advert(0).vin).out
    forget(either_watch)
    after = every_row(either_watch.database)
    assert {name for name in before if before[name] != after[name]} == {"passes", "visits", "traversals"}
    assert yardwatch("explain", advert(0).vin).out == story
    assert "complete traversal 2" in story
    assert yardwatch("explain", dealer.key).status == 0
