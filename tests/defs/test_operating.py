"""What an operator sees in the UI: a run's log and tags, the sources' health, and refusals."""

import threading
from datetime import UTC

import dagster as dg
import pytest

from crawl_assets.crawl import progress_log
from crawl_assets.crawl.watching import Watcher, watched_by
from crawl_assets.definitions import defs
from crawl_assets.defs import ops
from crawl_assets.defs.config import crawl_config
from crawl_assets.defs.metadata import as_words, markdown_table
from crawl_assets.store.tables import sources
from resources.locks import CRAWL_LOCK, Locks
from tests.webserver import Response


@pytest.fixture
def launch(instance):
    def launch(job, config=None):
        result = defs.resolve_job_def(job).execute_in_process(config, instance=instance)
        entries = instance.all_logs(result.run_id)
        launch.tags, launch.events = instance.get_run_by_id(result.run_id).tags, str(entries)
        return "\n".join(each.user_message for each in entries if not each.is_dagster_event)

    return launch


def latest(instance, asset):
    made = instance.get_latest_materialization_event(dg.AssetKey(asset)).asset_materialization
    return {name: each.value for name, each in made.metadata.items()}


def test_a_crawl_logs_its_wait_its_progress_and_its_problems(watch, launch, monkeypatch):
    monkeypatch.setattr(progress_log, "FIRST_GAP_SECONDS", 0)
    slow, down, heard = watch.dealer(1), watch.dealer(), threading.Event()
    down.everything = Response(503)
    slow.site.routes[slow.path(0)] = lambda request: heard.wait(60) and slow.cars[request.path].html()
    with Locks(watch.database) as locks:
        locks.try_acquire(CRAWL_LOCK)
        watcher = Watcher(lambda tally: tally.visiting and heard.set(), lambda _: locks.release(CRAWL_LOCK))
        with watched_by(watcher):
            log = launch("deep")
    for words in (
        "Waiting for it to end",
        "of 2 sources done",
        "Visiting yard-1",
        "503",
        "1 of 2 sources had",
    ):
        assert words in log


def test_a_workers_traceback_is_in_the_log(watch, launch, monkeypatch):
    monkeypatch.setenv("YARDWATCH_WORKERS", "2")
    watch.dealer()
    with watch.database.write() as connection:
        connection.execute(sources.update().values(url_pattern="(unclosed"))
    assert "Yardwatch failed on yard-1:\nTraceback" in launch("deep", crawl_config("deep", resume=True))


@pytest.mark.parametrize(
    ("job", "words"),
    [
        ("rotation", "Asked for"),
        ("lapse", "0 listings lapsed"),
        ("boards", "market ("),
        ("health", "board_freshness fails"),
    ],
)
def test_every_job_logs_what_it_did(watch, launch, job, words):
    watch.crawled_dealer(1)
    watch.wait(hours=16)
    assert words in launch(job)


@pytest.mark.parametrize("reread", [False, True])
def test_a_resumed_pass_says_so_and_counts_all_its_sources_and_a_reread_starts_afresh(
    watch, launch, instance, monkeypatch, reread
):
    finished = watch.dealer(2)
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr("crawl_assets.crawl.run_pass.finish_pass", lambda *_: 1 / 0)
        watch.deep()
    finished.car_requests()
    watch.dealer(3)
    log = launch("deep", crawl_config("deep", reread=reread))
    assert ("stopped with 1 of 2 sources finished" in log, bool(finished.car_requests())) == (
        not reread,
        reread,
    )
    assert [latest(instance, "sitemaps")[name] for name in ("sources", "indexes_complete")] == [2, 2]


def test_a_failing_dealer_is_found_traced_and_seen_to_recover(watch, launch, instance):
    watch.dealer(2)
    failing = watch.dealer(3)
    launch("deep")
    failing.everything = Response(503)
    for _ in range(3):
        watch.wait(hours=12)
        launch("deep")
    facts = latest(instance, "source_health")
    cause, _, _, _, worst, sound = facts["sources"].splitlines()
    assert cause.startswith("- **server_error** (1 source, 3 cars)") and "|1.0|1.0|1.0|" in sound
    assert worst.startswith(f"|{failing.key}|failed|server_error|") and "AWST" in worst
    assert facts["headroom_hours_index_gone_dark"] < 0
    assert (facts["sources_failed"], facts["sources_healthy"], facts["live_cars"]) == (1, 1, 5)

    checks = (
        defs.resolve_job_def("health").execute_in_process(instance=instance).get_asset_check_evaluations()
    )
    (dark,) = (each.description for each in checks if each.check_name == "index_gone_dark")
    assert f"launch the explain_source job with `source: {failing.key}`" in dark and "yardwatch " not in dark
    for job in ("explain_source", "probe_source"):
        assert "503" in launch(job, {"source": failing.key})
        assert launch.tags["yardwatch/source"] == failing.key

    failing.everything = None
    launch("rerun_source", {"source": failing.key})
    assert (launch.tags["yardwatch/source"], latest(instance, "source_health")["sources_healthy"]) == (
        failing.key,
        2,
    )


def test_a_source_is_explained_with_advice_and_its_latest_entries_first(
    watch, launch, yardwatch, monkeypatch
):
    monkeypatch.setattr(ops, "MOST_ENTRIES", 2)
    dealer = watch.dealer(3)
    watch.deep()
    dealer.everything = Response(403)
    watch.wait(hours=12)
    watch.deep()
    advice, _, _, newest, *_, count = launch("explain_source", {"source": dealer.key}).splitlines()
    assert "was failed" in newest and count == "Those are the latest 2 of 5 entries."
    assert "The site refuses crawlers" in advice
    assert yardwatch("explain", dealer.key).out.splitlines()[-1] == advice


def test_a_sites_words_stay_words_in_markdown():
    words = "a|b` ![](x)\n<i>"
    assert markdown_table([{"note": words}], ["note"], UTC).splitlines()[2:] == ["|`a b  ![](x) <i>`|"]
    assert as_words(words) == "a|b` !\\[](x)\n\\<i>"


def test_a_rerun_through_deep_names_its_source_skips_nothing_and_unsyncs_nothing(
    watch, launch, instance, yardwatch
):
    dealer = watch.dealer(2)
    yardwatch("run", "deep")
    before = watch.rows("job_states")
    yardwatch("run", "deep", "--source", dealer.key)
    assert watch.rows("job_states") == before
    launch("deep", crawl_config("deep", sources=[dealer.key]))
    assert launch.tags["yardwatch/source"] == dealer.key and "STEP_SKIPPED" not in launch.events
    made = instance.fetch_materializations(dg.AssetKey("sources"), limit=9).records
    assert len({each.asset_materialization.tags["dagster/data_version"] for each in made}) == 1


@pytest.mark.parametrize(
    ("job", "config", "words"),
    [
        ("deep", crawl_config("deep", sources=["yadr-1"]), "Did you mean yard-1?"),
        ("deep", crawl_config("deep", budget_minutes=0), "more than 0"),
        ("deep", crawl_config("deep", sources=["yard-1"], only_new=True), "not both"),
        ("rotation", crawl_config("rotation", sources=["yadr-1"]), "Did you mean yard-1?"),
        ("probe_source", {}, "Give `source` a key"),
        *(
            (f"{job}_source", {"source": "yadr-1"}, "Did you mean yard-1?")
            for job in ("explain", "probe", "rerun")
        ),
    ],
)
def test_a_mistake_in_the_launchpad_is_refused_before_any_run_exists(
    watch, launch, instance, job, config, words
):
    watch.add_source("yard-1", "https://yard-1.example")
    with pytest.raises(dg.DagsterError, match=words):
        launch(job, config)
    assert instance.get_runs() == []
