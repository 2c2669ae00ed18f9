from datetime import UTC, datetime
from pathlib import Path

import dagster as dg
import pytest
from sqlalchemy import text

from crawl_assets.definitions import defs
from crawl_assets.defs import housekeeping
from crawl_assets.defs.instance import dagster_instance
from crawl_assets.defs.launching import run_job


@pytest.mark.parametrize("folders", [set(), {"runs", "storage"}], ids=["our settings", "Dagster's own"])
def test_old_runs_go_with_their_files_and_check_results_but_not_the_last_or_anothers(
    settings, monkeypatch, tmp_path, folders
):
    if folders:
        (tmp_path / "dagster").mkdir()
        (tmp_path / "dagster" / "dagster.yaml").write_text("telemetry: {enabled: false}")
    monkeypatch.setattr(housekeeping, "RUNS_AT_ONCE", 1)

    @dg.job
    def anothers():
        pass

    with dagster_instance(settings) as instance:
        run_job(instance, defs, "health")
        stranger = anothers.execute_in_process(instance=instance).run_id
        run_job(instance, defs, "health")
        last, _, old = (run.run_id for run in instance.get_runs())
        home = Path(instance.root_directory)
        assert {path.parent.name for path in home.rglob(f"{old}*")} == folders
        list(housekeeping.forget_runs(instance, datetime.now(UTC)))
        assert [run.run_id for run in instance.get_runs()] == [last, stranger]
        assert list(home.rglob(f"{old}*")) == []
        assert folders or instance.all_logs(old) == []
        with instance.event_log_storage.index_connection() as connection:
            assert set(connection.scalars(text("SELECT run_id FROM asset_check_executions"))) == {last}


def test_retention_needs_no_setting_and_no_daemon(watch, yardwatch):
    watch.crawled_dealer(1)
    watch.rotation()
    watch.wait(days=2)
    watch.rotation()
    watch.wait(days=89)
    watch.rotation()
    assert yardwatch("run", "lapse").status == 0
    assert [each.id for each in watch.rows("passes")] == [1, 3, 4]
