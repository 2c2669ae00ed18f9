from datetime import UTC, datetime

import dagster as dg

from crawl_assets.definitions import defs
from crawl_assets.defs import housekeeping
from crawl_assets.defs.launching import run_job


def test_old_runs_go_with_their_logs_but_not_the_last_or_anothers(instance, monkeypatch):
    monkeypatch.setattr(housekeeping, "RUNS_AT_ONCE", 1)

    @dg.job
    def anothers():
        pass

    run_job(instance, defs, "lapse")
    stranger = anothers.execute_in_process(instance=instance).run_id
    run_job(instance, defs, "lapse")
    last, _, old = (run.run_id for run in instance.get_runs())
    list(housekeeping.forget_runs(instance, datetime.now(UTC)))
    assert [run.run_id for run in instance.get_runs()] == [last, stranger]
    assert instance.all_logs(old) == []


def test_retention_needs_no_setting_and_no_daemon(watch, yardwatch):
    watch.crawled_dealer(1)
    watch.rotation()
    watch.wait(days=2)
    watch.rotation()
    watch.wait(days=89)
    watch.rotation()
    assert yardwatch("run", "lapse").status == 0
    assert [each.id for each in watch.rows("passes")] == [1, 3, 4]
