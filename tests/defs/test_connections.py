import sqlite3
import threading
from contextlib import closing

import dagster as dg

from crawl_assets.defs.instance import dagster_instance


def test_the_ui_follows_a_run_while_it_is_under_way_and_is_given_every_event(settings):
    heard, has_heard = [], threading.Event()

    def hear(event, _cursor):
        heard.append(event.dagster_event_type)
        if event.user_message == "Halfway.":
            has_heard.set()

    @dg.op
    def work(context):
        context.instance.watch_event_logs(context.run.run_id, None, hear)
        context.log.info("Halfway.")
        assert has_heard.wait(60)

    @dg.job
    def followed():
        work()

    with dagster_instance(settings) as instance:
        assert followed.execute_in_process(instance=instance).success
    assert {dg.DagsterEventType.RUN_START, dg.DagsterEventType.STEP_START} <= set(heard)


def test_a_first_run_killed_while_dagster_made_its_tables_does_not_break_the_next(yardwatch, tmp_path):
    (tmp_path / "dagster").mkdir()
    with closing(sqlite3.connect(tmp_path / "dagster" / "event_log.db")) as connection:
        connection.execute("CREATE TABLE secondary_indexes (id INTEGER)")
    assert yardwatch("run", "lapse").status == 0
