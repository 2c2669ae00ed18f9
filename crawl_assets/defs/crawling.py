"""Runs a pass as a step: tagged, logged as it goes, and stopped when its run is cancelled."""

import time

import dagster as dg

from crawl_assets.cadence import spelled
from crawl_assets.crawl.plan import Tally, Work
from crawl_assets.crawl.progress_log import ProgressLog
from crawl_assets.crawl.watching import Watcher, watched_by
from crawl_assets.defs import tags
from crawl_assets.defs.installation import Installation
from resources.counts import first_few

CANCEL_CHECK_SECONDS = 3.0
MOST_KEYS = 3  # in a tag

_CANCELLED = (dg.DagsterRunStatus.CANCELING, dg.DagsterRunStatus.CANCELED)


def crawl_as_step(
    context: dg.AssetExecutionContext | dg.OpExecutionContext, installation: Installation, work: Work
) -> Tally | None:
    from crawl_assets.crawl.run_pass import crawl

    run_id, keys = context.run.run_id, first_few(work.keys, MOST_KEYS)
    context.instance.add_run_tags(run_id, {tags.PASS: work.job} | ({tags.SOURCE: keys} if keys else {}))
    if work.job == "rerun":
        installation.leave_unrecorded()
    scope = keys or ("the sources never crawled" if work.only_new else "every enabled source")
    context.log.info(f"Crawling {scope}, for up to {spelled(work.budget)}.")
    progress, checked_at = ProgressLog(context.log), time.monotonic()

    def hear(tally: Tally) -> None:
        nonlocal checked_at
        progress.hear(tally)
        # The UI cannot signal a run that a command started, or one in another container.
        if time.monotonic() - checked_at > CANCEL_CHECK_SECONDS:
            checked_at, run = time.monotonic(), context.instance.get_run_by_id(run_id)
            if run and run.status in _CANCELLED:
                raise dg.DagsterExecutionInterruptedError

    with watched_by(Watcher(hear, context.log.info)):
        tally = crawl(installation.database, installation.settings, work, run_id)
    if tally:
        progress.finish(tally)
    return tally
